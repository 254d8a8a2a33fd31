"""A retro: sections of wins, friction, changes and actions, in one stage or several."""

import re
from dataclasses import replace

from mkdocs_retros.collect.discovery import FILE_NAMES, name_words
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.postmortem.words import is_named
from mkdocs_retros.parse.formats.retro.reader import Findings
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.metadata.fields import closing_date, end_of_period, signed_date
from mkdocs_retros.parse.metadata.identity import possible_days
from mkdocs_retros.parse.metadata.names import calls_it
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.vocabulary import normal, tables

# how a prompt begins: "You are …", "Write a retro for …"
ORDERS = re.compile(
    r"(?i)(?:you are|you will|your (?:task|job)|please|use this|copy this|fill in|write|run|review|conduct"
    r"|create|generate|analy[sz]e|reflect|summari[sz]e|facilitate|produce|perform|draft|read)\b"
)
# an opening that no retro has, whatever stands in its sections: "You are a facilitator"
ADDRESSES_AN_AGENT = re.compile(r"(?i)you are (?:an?|the) |you will |your (?:task|job) ")
OWN_HEADINGS = tuple(tables()["retro_heading"]["hints"])
RETRO_HEADINGS = tuple(tables()["retro_heading"]["names"])
HEADING_SETS = [names.split() for names in tables()["retro_heading"]["sets"]]
SET_HINTS = [tuple((name,) for name in names) for names in HEADING_SETS]
PATHS = Paths(TEXT_ENDINGS, hints=((OWN_HEADINGS,), (RETRO_HEADINGS,), *SET_HINTS))
EVERYDAY_NAMES = ("retro", "friction")
FEWEST_KINDS = 2
MOST_SECTIONS = 12
FEWEST_WORDS = 25
MOST_HEADINGS_LISTED = 12


def recognise(reading: Reading) -> Recognition | None:
    """A retro by its path, unless its content says otherwise; or by its content alone."""
    if reading.suggested == "retro" or reading.source.clues.included:
        return _by_path(reading)
    if not _has_a_retros_headings(reading):
        return None
    if verdict := objection(reading):
        return verdict
    if is_prompt(reading):
        return kinds.PROMPT
    if kinds.in_a_manual(reading) or _kinds_of_entry(reading.findings) < FEWEST_KINDS:
        return None
    return Recognition("retro", "it has a retro's sections")


def _by_path(reading: Reading) -> Recognition:
    if verdict := kinds.vouched(reading, "retro") or objection(reading):
        return verdict
    if kinds.lies_in_its_folder(reading, "retro"):
        return (
            kinds.ONLY_NAMED
            if _is_help_on_incidents(reading)
            else Recognition("retro", "it lies in a folder of retros")
        )
    if is_prompt(reading):
        return kinds.PROMPT
    if kinds.in_a_manual(reading) or _is_about_any_incident(reading):
        return kinds.GUIDE
    return kinds.ONLY_NAMED if _uses_the_word_otherwise(reading) else _by_name(reading)


def _by_name(reading: Reading) -> Recognition:
    found = reading.findings
    titled = kinds.is_titled(reading, "retro")
    named = calls_it(reading.stem, "retro", reading.words)
    if named and find_moment(reading.stem):
        return Recognition("retro", "its name calls it the retro of one day")
    if found.answered and (titled or named):
        return Recognition("retro", "it has a retro's name and sections")
    if found.frictions and (found.wins or kinds.is_dated(reading)):
        return Recognition("retro", "it has a retro's name and sections")
    if titled and len(kinds.running_text(reading).split()) >= FEWEST_WORDS:
        return Recognition("retro", "its name and title call it a retro")
    return kinds.ONLY_NAMED


def _is_about_any_incident(reading: Reading) -> bool:
    """True of "After an incident". The report of one has a day or a number, or says what went wrong."""
    return not (_says_more_than_incident(reading.stem) or _is_particular(reading) or reading.findings.frictions)


def _says_more_than_incident(name: str) -> bool:
    return bool(FILE_NAMES["retro"].search(name_words(name).replace("incident", "")))


def _is_help_on_incidents(reading: Reading) -> bool:
    """True of `incidents/severities.md` in a product's manual: it tells of no day, and lists nothing."""
    folder = name_words(reading.source.path.rpartition("/")[0].rpartition("/")[2])
    if folder not in ("incident", "incidents") or reading.findings.actions or not _is_about_any_incident(reading):
        return False
    return not (find_moment(kinds.running_text(reading)) or _says_more_than_incident(reading.title))


def _uses_the_word_otherwise(reading: Reading) -> bool:
    """A colour theme is "retro" too, and physics has "friction". With no day or number, a retro shows both sides."""
    found = reading.findings
    if name_words(reading.stem) not in EVERYDAY_NAMES or _is_particular(reading) or _is_of_one_period(reading):
        return False
    if name_words(reading.title) != name_words(reading.stem):
        return False  # "Retrospective", or "Retro: the launch"
    return not (found.wins or found.staged or (found.frictions and found.actions) or found.changes)


def _is_particular(reading: Reading) -> bool:
    return kinds.is_dated(reading) or any(char.isdigit() for char in reading.stem)


def _has_a_retros_headings(reading: Reading) -> bool:
    """A "What went well" says so itself. "Pros" and "Problems" must stand under a heading that calls them a retro."""
    sections = reading.outline.sections
    if any(calls_it(section.title, "retro", reading.words) and _holds_entries(section) for section in sections):
        return True
    titles = {normal(section.title) for section in sections}
    if any(map(titles.issuperset, HEADING_SETS)) and _is_of_one_period(reading):
        return True
    own = [s for s in sections if s.role and any(hint in s.title.lower() for hint in OWN_HEADINGS)]
    if not (own and {"win", "friction"} <= {section.role for section in sections}):
        return False
    # The last words of a design document, under "Lessons learned", do not make a retro of it.
    is_main_part = own[0].parent in (reading.heading, reading.outline.root) or len(sections) <= MOST_SECTIONS
    return is_main_part or _is_of_one_period(reading)


def _is_of_one_period(reading: Reading) -> bool:
    return bool(find_moment(reading.source.path)) or reading.words.has(reading.title, "period")


def _holds_entries(section: Section) -> bool:
    return any(part.role in ("win", "friction") for part in section.walk())


def _kinds_of_entry(found: Findings) -> int:
    return sum(map(bool, (found.wins, found.frictions, found.actions)))


def objection(reading: Reading) -> Recognition | None:
    """Why a file is no retro, wherever it lies."""
    found = reading.findings
    if verdict := kinds.objection(reading, filled=found.answered):
        return verdict
    if found.roles and not found.answered and not _is_started(reading):
        return Recognition(None, "its sections are blank, as in a template")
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
    found = reading.findings_with_causes if _tells_of_one_bug(reading) else reading.findings
    if not found.recognised:
        _report_nothing_recognised(reading)
    document = with_findings(reading, document, found)
    if document.stages[0].heading:
        return document
    if not (end := _closing_day(reading)):
        if document.date:
            return document
        days = possible_days(reading.outline, reading.heading, reading.title)
        return replace(document, stages=(replace(document.stages[0], possible_days=days), *document.stages[1:]))
    stages = (replace(document.stages[0], stated_at=end.value),)
    return replace(document, date=end.day, date_source="stated", stages=stages)


def _tells_of_one_bug(reading: Reading) -> bool:
    """Such a retro lists neither wins nor friction, and what it calls the root cause is its friction."""
    found = reading.findings
    if found.staged or found.roles & {"win", "friction"} or found.frictions:
        return False
    return any(is_named(section.title, "causes") and not section.is_stand_in for section in reading.outline.sections)


def _closing_day(reading: Reading) -> Moment | None:
    """A retro that states no day of its own is held when its period ends."""
    if reading.date:
        return end_of_period(reading.title, reading.date)
    return signed_date(reading.outline) or closing_date(reading.outline)


def with_findings(reading: Reading, document: Document, found: Findings) -> Document:
    """Add these stages and entries. A file with no stage headings is one stage, at the file's date."""
    reading.annotations += filter(None, [found.annotations])
    reading.section_uses += found.sections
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
        answers=tuple(found.answers),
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


FORMAT = Format("retro", PATHS, recognise=recognise, read=read)
