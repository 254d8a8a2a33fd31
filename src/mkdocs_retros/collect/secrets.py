"""Masking of secrets, before a text is read, cached or printed."""

import re

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.settings import Redaction

MASK = "[masked]"
# a GitHub token: "ghp_" and 36 letters or digits
GITHUB_TOKEN = re.compile(r"\bgh[opsur]_[A-Za-z0-9]{36,}")


def mask(text: str, redaction: Redaction, report: Report | None = None) -> str:
    """`text` without its secrets, and with as many lines. `report` is told the line of each."""
    if report:
        for token in GITHUB_TOKEN.finditer(text):
            report.add(text.count("\n", 0, token.start()) + 1, "secret", "a GitHub token was masked; revoke it")
    for pattern in (GITHUB_TOKEN.pattern, *redaction.patterns):
        text = re.sub(pattern, MASK, text)
    return text
