"""The markers that git leaves in a file when a merge has a conflict."""

import re

from mkdocs_retros.diagnostics import Report

# "<<<<<<< HEAD", "=======" and ">>>>>>> theirs", or the fence of a code block that may quote them
MARKER_OR_FENCE = re.compile(r"^(?:(?P<marker><{7}|>{7})(?: |$)| {0,3}(?:```|~~~))", re.MULTILINE)


def report_conflicts(text: str, report: Report) -> None:
    """Warn of the first conflict that is not quoted in a code block."""
    if "<<<<<<<" not in text:
        return
    in_code, opened = False, None
    for found in MARKER_OR_FENCE.finditer(text):
        if not found["marker"]:
            in_code = not in_code
        elif found["marker"].startswith("<"):
            opened = None if in_code else found.start()
        elif opened is not None:
            line = text.count("\n", 0, opened) + 1
            report.add(
                line, "merge-conflict", "has an unresolved merge conflict, so both sides are counted; resolve it"
            )
            return
