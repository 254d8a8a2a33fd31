"""A retro: sections of wins, friction, changes and actions, in one stage or several."""

import re
from dataclasses import replace

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Verdict
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.parse.retro.reader import Findings
from mkdocs_retros.parse.text.dates import find_moment

# how a prompt begins: "You are …", "Write a retro for …"
ORDERS = re.compile(
    r"(?i)(?:you are|you will|your (?:task|job)|please|use this|copy this|fill in|write|run|review|conduct"
    r"|create|generate|analy[sz]e|reflect|summari[sz]e|facilitate|produce|perform|draft|read)\b"
)
# an opening that no retro has, whatever stands in its sections: "You are a facilitator"
ADDRESSES_AN_AGENT = re.compile(r"(?i)you are (?:an?|the) |you will |your (?:task|job) ")
FEWEST_WORDS = 25
MOST_HEADINGS_LISTED = 12


def recognise(reading: Reading) -> Verdict | None:
    """A file whose path suggests a retro is one, unless its content says otherwise."""
    if reading.suggested != "retro" and not reading.source.clues.included:
        return None
    if verdict := kinds.vouched(reading, "retro") or objection(reading):
        return verdict
    if kinds.lies_in_its_folder(reading, "retro"):
        return Verdict("retro", "it lies in a folder of retros")
    if is_prompt(reading):
        return kinds.PROMPT
    if reading.findings.answered:
        return Verdict("retro", "it has a retro's name and sections")
    if kinds.is_titled(reading, "retro") and len(kinds.running_text(reading).split()) >= FEWEST_WORDS:
        return Verdict("retro", "its name and title call it a retro")
    return kinds.ONLY_NAMED


def objection(reading: Reading) -> Verdict | None:
    """Why a file is no retro, wherever it lies."""
    found = reading.findings
    if verdict := kinds.objection(reading, filled=found.answered):
        return verdict
    if found.roles and not found.answered and not _is_started(reading):
        return Verdict(None, "its sections are blank, as in a template")
    return None


def is_prompt(reading: Reading) -> bool:
    """Whether the file asks for a retro, and is not one."""
    if kinds.is_prompt(reading):
        return True
    found = reading.findings
    opening = next((block.text for block in reading.outline.blocks if block.kind == "paragraph"), "")
    if not ORDERS.match(opening) or any(stage.stated_at for stage in found.stages):
        return False
    return not found.answered or bool(ADDRESSES_AN_AGENT.match(opening))


def read(reading: Reading, document: Document) -> Document:
    """Add the stages and entries that stand under known headings."""
    if not reading.findings.recognised:
        _report_nothing_recognised(reading)
    return with_findings(reading, document, reading.findings)


def with_findings(reading: Reading, document: Document, found: Findings) -> Document:
    """Add these stages and entries. A file with no stage headings is one stage, at the file's date."""
    stages = found.stages
    if not stages[0].heading:
        stages = [replace(stages[0], stated_at=reading.date.value if reading.date else None)]
    return replace(
        document,
        stages=tuple(stages),
        wins=tuple(found.wins),
        frictions=tuple(found.frictions),
        changes=tuple(found.changes),
        actions=tuple(found.actions),
        lenses=tuple(found.lenses),
        answers=tuple(getattr(found, "answers", ())),
        serial=not found.staged and len(stages) > 1,
    )


def _is_started(reading: Reading) -> bool:
    """A retro with empty sections already has its issue, its date or its summary. A template has none."""
    if find_moment(reading.source.path) or (reading.heading and find_moment(reading.heading.title)):
        return True
    if (reading.matter.get("issue") or "").lstrip("#0").isdecimal():
        return True
    return any(stage.stated_at or stage.summary for stage in reading.findings.stages)


def _report_nothing_recognised(reading: Reading) -> None:
    seen = dict.fromkeys(section.title for section in reading.outline.sections[1:] if section is not reading.heading)
    listed = ", ".join(quoted(title, 40) for title in list(seen)[:MOST_HEADINGS_LISTED])
    advice = f"headings seen: {listed}; name yours under the `headings` option" if seen else "it has no headings"
    line = reading.findings.stages[0].line
    reading.report.add(line, "nothing-recognised", f"no wins, friction or actions were recognised; {advice}")


FORMAT = Format("retro", Paths(TEXT_ENDINGS), recognise=recognise, read=read)
