"""A postmortem: a retro of an incident, with its timeline, its causes and how long it lasted."""

import posixpath
import re
import string
from bisect import bisect_right
from dataclasses import replace
from typing import TypeVar

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry, Stage
from mkdocs_retros.model.incident import Part
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.postmortem.reader import Account
from mkdocs_retros.parse.formats.postmortem.words import is_named, mentions, named, phrases
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.retro.stages import is_staged
from mkdocs_retros.parse.metadata.identity import looks_like_stage
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import normal, tables

AnEntry = TypeVar("AnEntry", bound=Entry)

FEWEST_WORDS, LONGEST_READ = 40, 8000
DECLARED = ("postmortem", "post-mortem", "incident")
GUIDE = Recognition(None, "it is a guide, a runbook or an example, and tells of no incident")
# "RCA: The disk filled", and not "RCA: [Title]"
REPORT_TITLE = re.compile(r"(?P<label>[^:—–]{3,30})[:—–] [^\[<{]+")
# the breaks in "Full disk — Root cause analysis" and "Backup audit (March)"
TITLE_BREAK = re.compile(r"[:—–(]| --? ")
_HINTS = {name: tuple(words) for name, words in tables()["incident_hints"].items()}


def recognise(reading: Reading) -> Recognition | None:
    """A file that is called a postmortem needs some of the shape of one. Any other needs all of it."""
    if (reading.matter.get("kind") or "").lower() in DECLARED:
        return Recognition("retro", "its front matter says so")
    called = _is_called_so(reading)
    if not called and reading.suggested in ("plan", "roadmap"):
        return None
    if not (called or any(is_named(section.title, "timeline", "key_events") for section in reading.outline.sections)):
        return None
    if _is_about_an_issue(reading) or _is_a_work_log(reading):
        return None
    account = reading.account
    reason = _by_shape(account) or (_by_name(reading, account) if called else _by_day(reading, account))
    reason = reason or _by_response(reading)
    if reason is None:
        return None
    objection = None if reading.vouched_for else _objection(reading, account)
    return objection or Recognition("retro", reason)


def _is_about_an_issue(reading: Reading) -> bool:
    """Whether it is an agent's retro of a piece of work, which may well have been to fix an outage."""
    if not is_staged(reading.outline):
        return False
    return bool(reading.matter.get("issue")) or any(
        s.level <= 2 and looks_like_stage(s) for s in reading.outline.sections
    )


def _is_a_work_log(reading: Reading) -> bool:
    if mentions(f"{reading.title} {reading.source.path}", "postmortem"):
        return False
    return mentions(reading.title, "work_log") or _is_titled_as_a_check(reading.title)


def _is_titled_as_a_check(title: str) -> bool:
    """True of "Backup audit, 2026-03-02", and not of "Audit logs were lost" or "Backup audit: restores failed"."""
    endings = tuple(f" {word}" for word in tables()["incident_words"]["check"])
    parts = (f" {normal(part)}".rstrip(string.digits + " ") for part in TITLE_BREAK.split(title))
    return any(part.endswith(endings) for part in parts) and not mentions(title, "trouble")


def _is_titled_as_down(reading: Reading) -> bool:
    """True of "2026-03-02 Search down", and not of "2026-03-02 Scale down"."""
    if reading.suggested in ("plan", "roadmap") or not _is_dated_by_name(reading):
        return False
    endings = tuple(f" {word}" for word in tables()["incident_words"]["down"])
    names = (normal(reading.title), normal(reading.stem))
    return any(name.endswith(endings) for name in names) and not mentions(" ".join(names), "not_down")


def _is_called_so(reading: Reading) -> bool:
    if _is_titled_as_down(reading):
        return True
    if any(named(section.title, "incident_sections") == "incident" for section in reading.outline.sections):
        return True
    folders = reading.source.path.split("/")[-4:-1]
    stated = [reading.matter.get(key) or "" for key in ("type", "category", "layout")]
    return any(mentions(text, "postmortem") for text in (reading.title, reading.stem, *folders, *stated))


def _by_shape(account: Account) -> str | None:
    incident = account.incident
    timed = sum(event.gap is not None for event in incident.events)
    if timed and account.lists_causes:
        return "it has an incident's timeline and causes"
    if timed and (incident.minutes_source == "stated" or incident.severity):
        return "it has an incident's timeline and facts"
    if len(incident.events) > 1 and account.field_keys & {"to_recover", "to_detect"}:
        return "it has a timeline, and a place for the time to detect or to recover"
    return None


def _by_day(reading: Reading, account: Account) -> str | None:
    timed = sum(event.gap is not None for event in account.incident.events)
    is_filed = reading.source.clues.folder == "retro" or (_has_actions(reading) and _is_dated_by_name(reading))
    if timed < 2 or not is_filed:
        return None
    # A meeting's agenda has a timeline and actions too, and may well speak of one failure.
    troubles = set(phrases("trouble").findall(normal(kinds.running_text(reading)[:LONGEST_READ])))
    if len(troubles) > 1 or mentions(reading.title, "trouble"):
        return "it has the timeline of one day's trouble"
    return None


def _by_name(reading: Reading, account: Account) -> str | None:
    incident = account.incident
    if any(event.gap is not None for event in incident.events) or incident.parts:
        return "it is called a postmortem, and has a timeline"
    is_particular = incident.started_at or has_digit(reading.stem)
    has_facts = incident.minutes_source or incident.severity
    if is_particular and has_facts:
        return "it is called a postmortem, and has an incident's facts"
    has_wins = any(section.role == "win" for section in reading.outline.sections)
    if account.lists_causes and is_particular and not has_wins and _lies_among_postmortems(reading):
        return "it lies among postmortems, and has causes"
    # The postmortem of a project or a game is a plain retro.
    text = kinds.running_text(reading)
    if not mentions(f"{reading.title} {text}", "trouble"):
        return None
    is_followed_up = _has_actions(reading) and mentions(reading.title, "postmortem")
    if incident.causes and (is_particular or is_followed_up or reading.source.clues.folder == "retro"):
        return "it is called a postmortem, and has causes"
    is_a_guide = mentions(" ".join(reading.title.split()[-1:]), "guide")
    if _is_dated_by_name(reading) and len(text.split()) >= FEWEST_WORDS and not (has_wins or is_a_guide):
        return "it is called a postmortem, and tells of one day's trouble"
    return None


def _by_response(reading: Reading) -> str | None:
    if not phrases("report").fullmatch(normal(_label_of(reading.title))):
        return None
    steps = {normal(section.title) for section in reading.outline.sections if section is not reading.heading}
    if sum(mentions(step, "response") for step in steps) > 1:
        return "it is called a postmortem, and tells of the response to a fault"
    return None


def _label_of(title: str) -> str:
    """The "RCA" of "RCA: The disk filled" or of "The disk filled — RCA"."""
    found = REPORT_TITLE.fullmatch(title)
    if found and mentions(found["label"], "report"):
        return found["label"]
    *subject, last = TITLE_BREAK.split(title)
    return last if subject and not title.startswith(("[", "<", "{")) else ""


def _lies_among_postmortems(reading: Reading) -> bool:
    return mentions(posixpath.basename(posixpath.dirname(reading.source.path)), "postmortem")


def _has_actions(reading: Reading) -> bool:
    return any(section.role == "action" for section in reading.outline.sections)


def _is_dated_by_name(reading: Reading) -> bool:
    return bool(find_moment(reading.source.path[-200:]) or find_moment(reading.title))


def _objection(reading: Reading, account: Account) -> Recognition | None:
    """Why a file with the shape of a postmortem only shows or asks for one."""
    is_real = _is_dated_by_name(reading) or bool(account.incident.parts)
    if verdict := kinds.objection(reading, filled=is_real or bool(_by_shape(account))):
        return verdict
    if kinds.is_prompt(reading):
        return kinds.PROMPT
    if kinds.has_blank_title(reading) and not account.incident.started_at:
        return kinds.TEMPLATE
    if is_real:
        return None
    is_reference = kinds.in_a_manual(reading) and not (account.incident.started_at or _by_shape(account))
    return GUIDE if is_reference or _is_called_a_guide(reading, account) else None


def _is_called_a_guide(reading: Reading, account: Account) -> bool:
    """True of "Runbook: a full disk" and "Postmortem process", not of "Process restarts took the API down"."""
    guide = phrases("guide")
    if guide.fullmatch(normal(posixpath.basename(posixpath.dirname(reading.source.path)))):
        return True
    for name in (reading.title.partition(":")[0], reading.title, reading.stem):
        words = normal(name)
        rest = phrases("postmortem").sub("", guide.sub("", words)).split()
        if guide.search(words) and (len(rest) <= 1 or words.startswith("how to") or not account.incident.started_at):
            return True
    return False


def read(reading: Reading, document: Document) -> Document:
    """Add the incident and the usual entries. The document's date is the day on which the incident began."""
    account = reading.account
    for line, doubt in account.doubts:
        reading.report.add(line, "contradictory-times", doubt)
    document = replace(retro.with_findings(reading, document, reading.findings_with_causes), incident=account.incident)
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


_DOWN = "|".join(word.replace(" ", "[-_ ]") for word in tables()["incident_words"]["down"])
# "2026-03-02-api-outage.md", "2026-03-02-search-down.md", "rca/0012-disk.md"
PATH = re.compile(rf"(?<![a-z])(?:outages?|rcas?|after[-_ ]action|is[-_ ]down)(?![a-z])|[-_ ](?:{_DOWN})\.")
HINTS = ((_HINTS["timeline"], _HINTS["facts"]), (_HINTS["name"],))
FORMAT = Format("postmortem", Paths(TEXT_ENDINGS, pattern=PATH, hints=HINTS), recognise=recognise, read=read)
