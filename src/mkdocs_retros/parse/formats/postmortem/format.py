"""A postmortem: a retro of an incident, with its timeline, its causes and how long it lasted."""

import posixpath
import re
import string
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from typing import TypeVar

from mkdocs_retros.collect.paths import FILE_NAMES, TEXT_ENDINGS, Paths, name_words
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage, Statement
from mkdocs_retros.model.incident import Part
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.postmortem.causes import causes_of
from mkdocs_retros.parse.formats.postmortem.facts import ends_with, is_named, mentions, named, phrases
from mkdocs_retros.parse.formats.postmortem.reader import account_of
from mkdocs_retros.parse.formats.retro.reader import read_retro, with_findings
from mkdocs_retros.parse.formats.retro.sections import is_staged
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Test, once
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.sentences import REMARK_START
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, normal, tables

FEWEST_WORDS, LONGEST_READ = 40, 8000
# A file that asks so often what went well is a log of retros.
FEWEST_IN_A_LOG = 4
DECLARED = ("postmortem", "post-mortem", "incident")
GUIDE = Recognition(None, "it is a guide, a runbook or an example, and tells of no incident")
AnEntry = TypeVar("AnEntry", bound=Statement)

_DOWN = "|".join(word.replace(" ", "[-_ ]") for word in tables()["incident_words"]["down"])
# "2026-03-02-api-outage.md", "2026-03-02-search-down.md", "rca/0012-disk.md"
PATH = re.compile(rf"(?<![a-z])(?:outages?|rcas?|after[-_ ]action|is[-_ ]down)(?![a-z])|[-_ ](?:{_DOWN})\.")
_HINTS = {name: tuple(words) for name, words in tables()["incident_hints"].items()}
_STEPS = tuple(map(tuple, tables()["incident_steps"].values()))
HINTS = ((_HINTS["timeline"], _HINTS["facts"]), (_HINTS["name"],), _STEPS)


def _is_declared(reading: Reading) -> bool:
    return (reading.matter.get("kind") or "").lower() in DECLARED


def _is_something_else(reading: Reading) -> bool:
    """An agent's retro of a piece of work, the log of a day or a routine check may all tell of an outage."""
    if reading.suggested in ("plan", "roadmap") and not _is_called_so(reading):
        return True
    if is_staged(reading.outline) and (reading.matter.get("issue") or not _is_called_so(reading)):
        return True
    wins = Counter(section.title for section in reading.outline.sections if section.sure_role == "win")
    if max(wins.values(), default=0) >= FEWEST_IN_A_LOG and not _is_called_so(reading):
        return True
    if mentions(f"{reading.title} {reading.source.path}", "postmortem"):
        return False
    headings = Counter(section.title for section in reading.outline.sections)
    if has(reading.title, "lesson_titles") and max(headings.values()) >= FEWEST_IN_A_LOG:
        return True  # a log of lessons, some of which have a timeline
    parts = (normal(part).rstrip(string.digits + " ") for part in REMARK_START.split(reading.title))
    is_a_check = any(ends_with(part, "check") for part in parts) and not mentions(reading.title, "trouble")
    return is_a_check or mentions(reading.title, "work_log")


@once
def _is_called_so(reading: Reading) -> bool:
    """By its title, its path or a heading such as "Incident summary", or as in "2026-03-02 Search down"."""
    if any(named(section.title, "incident_sections") == "incident" for section in reading.outline.sections):
        return True
    names = (reading.title, reading.stem)
    stated = [reading.matter.get(key) or "" for key in ("type", "category", "layout")]
    if any(mentions(text, "postmortem") for text in (*names, *reading.source.path.split("/")[-4:-1], *stated)):
        return True
    is_down = any(ends_with(name, "down") and not mentions(name, "not_down") for name in names)
    return is_down and _is_dated_by_name(reading) and reading.suggested not in ("plan", "roadmap")


def _has_the_shape(reading: Reading) -> bool:
    if not (_is_called_so(reading) or _has_a_timeline_heading(reading)):
        return False
    account = account_of(reading)
    has_measures = len(account.incident.events) > 1 and account.fact_keys & {"to_recover", "to_detect"}
    # Its days may be ones that only its series can settle.
    is_told = len(account.incident.events) > 1 and account.lists_causes and account.incident.minutes_source == "stated"
    return bool((_gaps(reading) and account.has_facts) or has_measures or is_told)


def _is_called_so_and_has_facts(reading: Reading) -> bool:
    if not _is_called_so(reading):
        return False
    incident = account_of(reading).incident
    has_facts = (incident.minutes_source or incident.severity) and _is_particular(reading)
    return bool(_gaps(reading) or incident.parts or has_facts)


def _is_called_so_and_has_causes(reading: Reading) -> bool:
    """The postmortem of a project or a game has wins and no trouble, and is a plain retro."""
    if not (_is_called_so(reading) and account_of(reading).incident.causes):
        return False
    is_filed = account_of(reading).lists_causes and mentions(_folder(reading), "postmortem")
    if is_filed and _is_particular(reading) and not _has_a_section(reading, "win"):
        return True
    is_followed_up = _has_a_section(reading, "action") and mentions(reading.title, "postmortem")
    is_a_report = _is_particular(reading) or is_followed_up or reading.source.clues.folder == "retro"
    return is_a_report and bool(_troubles(reading))


def _is_called_so_and_tells_of_trouble(reading: Reading) -> bool:
    if not (_is_called_so(reading) and _is_dated_by_name(reading) and _troubles(reading)):
        return False
    folders = posixpath.dirname(reading.source.path)
    if _has_a_section(reading, "friction") and not mentions(folders, "postmortem"):
        return False  # the retro of some work on an "incident dashboard"
    if FILE_NAMES["plan"].search(name_words(folders)):
        return False  # and its plan
    is_told = len(kinds.running_text(reading).split()) >= FEWEST_WORDS
    return is_told and not (_has_a_section(reading, "win") or ends_with(reading.title, "guide"))


def _has_the_timeline_of_trouble(reading: Reading) -> bool:
    """A meeting's agenda has a timeline and actions too, and may well speak of one failure."""
    is_answered = _has_a_section(reading, "action") or "resolution" in _steps(reading)
    is_filed = reading.source.clues.folder == "retro" or (is_answered and _is_dated_by_name(reading))
    if not (is_filed and _has_a_timeline_heading(reading) and _gaps(reading) > 1):
        return False
    return len(_troubles(reading)) > 1 or mentions(reading.title, "trouble")


def _is_titled_as_a_report(reading: Reading) -> bool:
    """True of "RCA: The disk filled" and "The disk filled — RCA", above two steps of a response."""
    first, *rest = REMARK_START.split(reading.title)
    is_titled = rest and any(phrases("report").fullmatch(normal(part)) for part in (first, rest[-1]))
    return bool(is_titled) and not set("[<{") & set(reading.title) and len(_steps(reading)) > 1


def _is_a_dated_report(reading: Reading) -> bool:
    """A design has a proposal, a page of troubleshooting has many symptoms, and a solved problem is a lesson."""
    steps = _steps(reading)
    if set(steps) != {"symptom", "investigation", "resolution"} or steps.count("symptom") > 2 or not reading.date:
        return False
    is_a_lesson = "problem_type" in reading.matter.values or mentions(posixpath.dirname(reading.source.path), "lessons")
    is_a_design = any(is_named(section.title, "design") for section in reading.outline.sections)
    return not (is_a_lesson or is_a_design or reading.suggested or kinds.in_a_manual(reading))


def _is_a_guide(reading: Reading) -> bool:
    """True of "Runbook: a full disk" and "Postmortem process", not of "Process restarts took the API down"."""
    incident, guide = account_of(reading).incident, phrases("guide")
    if _is_dated_by_name(reading) or incident.parts:
        return False
    if kinds.in_a_manual(reading) and not (incident.started_at or _has_the_shape(reading)):
        return True
    for name in map(normal, (reading.title.partition(":")[0], reading.title, reading.stem)):
        rest = phrases("postmortem").sub("", guide.sub("", name)).split()
        if guide.search(name) and (len(rest) <= 1 or name.startswith("how to") or not incident.started_at):
            return True
    return bool(guide.fullmatch(normal(_folder(reading))))


def _is_filled_in(reading: Reading) -> bool:
    incident = account_of(reading).incident
    if kinds.has_blank_title(reading) and not incident.started_at:
        return False
    return bool(_is_dated_by_name(reading) or incident.parts or _has_the_shape(reading))


@once
def _steps(reading: Reading) -> list[str]:
    """For each heading that names a step in the response to a fault, which step."""
    titles = (section.title for section in reading.outline.sections if section is not reading.heading)
    return [
        step
        for title in map(normal, titles)
        for step in tables()["incident_steps"]
        if phrases(step, "incident_steps").match(title)
    ]


def _troubles(reading: Reading) -> set[str]:
    return set(phrases("trouble").findall(normal(f"{reading.title} {kinds.running_text(reading)[:LONGEST_READ]}")))


def _gaps(reading: Reading) -> int:
    return sum(event.gap is not None for event in account_of(reading).incident.events)


def _has_a_timeline_heading(reading: Reading) -> bool:
    return any(is_named(section.title, "timeline", "key_events") for section in reading.outline.sections)


def _has_a_section(reading: Reading, role: str) -> bool:
    return any(section.role == role for section in reading.outline.sections)


def _is_particular(reading: Reading) -> bool:
    return bool(account_of(reading).incident.started_at) or has_digit(reading.stem)


def _is_dated_by_name(reading: Reading) -> bool:
    return bool(find_moment(reading.source.path[-200:]) or find_moment(reading.title))


def _folder(reading: Reading) -> str:
    return posixpath.basename(posixpath.dirname(reading.source.path))


REASONS: tuple[Test, ...] = (
    (_has_the_shape, Recognition("retro", "it has an incident's timeline, with its causes or facts")),
    (_is_called_so_and_has_facts, Recognition("retro", "it is called a postmortem, and has a timeline or facts")),
    (_is_called_so_and_has_causes, Recognition("retro", "it is called a postmortem, and has causes")),
    (_is_called_so_and_tells_of_trouble, Recognition("retro", "it is called a postmortem, and tells of trouble")),
    (_has_the_timeline_of_trouble, Recognition("retro", "it has the timeline of one day's trouble")),
    (_is_titled_as_a_report, Recognition("retro", "it is called a postmortem, and tells of the response to a fault")),
    (_is_a_dated_report, Recognition("retro", "it is a dated report of a symptom, its investigation and its fix")),
)
TESTS: tuple[Test, ...] = (
    (_is_declared, Recognition("retro", "its front matter says so")),
    (lambda reading: reading.rules.series.of_incidents, Recognition("retro", "most of its series are postmortems")),
    (lambda reading: not any(holds(reading) for holds, _ in REASONS), None),
    (_is_something_else, None),
    *kinds.objections(_is_filled_in),
    (kinds.is_prompt, kinds.PROMPT),
    (_is_a_guide, GUIDE),
    *REASONS,
)


def read(reading: Reading, document: Document) -> Document:
    """Add the incident and the usual entries. The document's date is the day on which the incident began."""
    account = account_of(reading)
    for line, doubt in account.doubts:
        reading.report.add(line, "contradictory-times", doubt)
    document = with_findings(reading, document, read_retro(reading, causes_of(reading)))
    document = replace(document, incident=account.incident)
    if account.incident.parts:
        document = _with_a_stage_each(document, account.incident.parts)
    if not (began := account.incident.started_at):
        return document
    if len(document.stages) == 1:
        document = replace(document, stages=(replace(document.stages[0], stated_at=began[:10]),))
    return replace(document, date=began[:10], date_source="stated")


def _with_a_stage_each(document: Document, parts: tuple[Part, ...]) -> Document:
    """So that what each incident taught is counted on its own day."""
    lines = [part.line for part in parts]

    def moved(entries: tuple[AnEntry, ...]) -> tuple[AnEntry, ...]:
        return tuple(replace(entry, stage=max(bisect_right(lines, entry.line) - 1, 0)) for entry in entries)

    return replace(
        document,
        stages=tuple(map(_stage, parts)),
        serial=True,
        wins=moved(document.wins),
        frictions=moved(document.frictions),
        changes=moved(document.changes),
        actions=moved(document.actions),
        lenses=moved(document.lenses),
        answers=moved(document.answers),
    )


def _stage(part: Part) -> Stage:
    began = part.incident.started_at
    return Stage(
        name=part.title,
        line=part.line,
        stated_at=began[:10] if began else None,
        reviewed=bool(part.incident.causes),
        anchor=part.anchor,
    )


FORMAT = Format("postmortem", Paths(TEXT_ENDINGS, pattern=PATH, hints=HINTS), tests=TESTS, read=read)
