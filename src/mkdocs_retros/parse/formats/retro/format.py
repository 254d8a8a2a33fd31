"""A retro: sections of wins, friction, changes and actions, in one stage or several."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.paths import FILE_NAMES, NUMBERED_SPRINT, TEXT_ENDINGS, Paths, name_words
from mkdocs_retros.diagnostics import Refused, diagnose, quoted
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Answer, Place
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.postmortem.causes import causes_of
from mkdocs_retros.parse.formats.postmortem.facts import is_named
from mkdocs_retros.parse.formats.retro.actions import OWN_FATES
from mkdocs_retros.parse.formats.retro.reader import Findings, findings, read_retro, retro_sections, with_findings
from mkdocs_retros.parse.front_matter import (
    yaml_fields,
    yaml_line,
    yaml_list,
    yaml_root,
    yaml_text,
)
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Test
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.statuses import step_status
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, means, normal, tables

SPRINT_STATUS, KEY = "sprint-status.yaml", "action_items"
# "epic-4-retro-2026-03-06.md"
EPIC_RETRO = re.compile(r"(?:^|/)epic-(?P<epic>[\w.-]{1,20}?)-retro[^/]*\.md$")
OWN_HEADINGS = tuple(tables()["retro_heading"]["hints"])
RETRO_HEADINGS = tuple(tables()["retro_heading"]["names"])
HEADING_SETS = [names.split() for names in tables()["retro_heading"]["sets"]]
SET_HINTS = [tuple((name,) for name in names) for names in HEADING_SETS]
# "docs/sprint_7.md", "sprints/07/results.md"
SPRINT_NOTES = re.compile(rf"{NUMBERED_SPRINT}(?:/[^/]+|[^/]*)$")
PATHS = Paths(
    TEXT_ENDINGS,
    pattern=re.compile(f"{EPIC_RETRO.pattern}|{SPRINT_NOTES.pattern}"),
    beside=(SPRINT_STATUS,),
    hints=((OWN_HEADINGS,), (RETRO_HEADINGS,), *SET_HINTS),
)
WORD_OR_NUMBER = re.compile(r"\d+|[^\W\d]+")
# Fewer sections are a retro with a little around it. More are a design document with a retro's words at its end.
MOST_SECTIONS = 12
FEWEST_WORDS, MOST_WORDS_IN_A_NAME = 15, 3
MOST_HEADINGS_LISTED = 12


def tracked(reading: Reading) -> Iterator[Answer]:
    """The status of each action that the file lists for this retro's epic."""
    source, text = reading.source, as_text(dict(reading.source.beside).get(SPRINT_STATUS, b""))
    path, named = posixpath.join(posixpath.dirname(source.path), SPRINT_STATUS), EPIC_RETRO.search(source.path.lower())
    if not named or f"{KEY}:" not in text:
        return
    try:
        items = yaml_list(yaml_fields(yaml_root(text)), KEY)
    except Refused as refusal:
        cause = f"{refusal}, so no action has its status from it"
        reading.report.found.append(diagnose(path, refusal.line, "bad-meta", cause))
        return
    for node in items:
        line, item = yaml_line(node), {key: yaml_text(yaml_fields(node), key) for key in yaml_fields(node)}
        if item.get("epic", "").lower() != named["epic"]:
            continue
        status = OWN_FATES.get(step_status(written := item.get("status", "")))
        if written and not status:
            cause = "this action's status is not a known one; write open, in-progress, done or dropped"
            reading.report.found.append(diagnose(path, line, "unknown-status", cause))
        action, owner, place = item.get("action", ""), item.get("owner"), Place(path, line)
        yield Answer(line=line, text=action, status=status, owner=owner, about=source.path, place=place)


def _is_no_candidate(reading: Reading) -> bool:
    if reading.suggested == "retro" or reading.source.clues.included:
        return False
    if reading.source.clues.sibling and _has_one_side(reading):
        return False  # one side is enough, where the notes of other sprints have both
    is_titled = kinds.is_titled(reading, "retro") and has(reading.title, "retro_names") and find_moment(reading.stem)
    return not (is_titled or _has_a_retros_sections(reading) or _has_a_retro_of_its_period(reading))


def _has_one_side(reading: Reading) -> bool:
    """Under a heading that says so: any report may have "Findings"."""
    is_headed = any(section.role == "friction" for section in reading.outline.sections)
    return bool(findings(reading).wins or (is_headed and findings(reading).frictions))


def _has_a_retros_sections(reading: Reading) -> bool:
    """A "What went well" says so itself. "Pros" and "Problems" must stand under a heading that calls them a retro."""
    sections = reading.outline.sections
    if any(part.role in ("win", "friction") for section in retro_sections(reading) for part in section.walk()):
        is_laid_out = True
    elif any(block.kind == "table" for section in retro_sections(reading) for block in section.blocks):
        is_laid_out = bool(findings(reading).wins)  # a board, with a column for each kind
    elif any(map({normal(section.title) for section in sections}.issuperset, HEADING_SETS)):
        is_laid_out = _is_of_one_period(reading)
    else:
        own = next((s for s in sections if s.role and any(hint in s.title.lower() for hint in OWN_HEADINGS)), None)
        is_main_part = own and (own.parent in (reading.heading, reading.outline.root) or len(sections) <= MOST_SECTIONS)
        has_both_sides = {"win", "friction"} <= {section.role for section in sections}
        is_of_a_sprint = SPRINT_NOTES.search(reading.source.path.lower())
        is_laid_out = has_both_sides and bool(is_of_a_sprint or (own and (is_main_part or _is_of_one_period(reading))))
    return is_laid_out and _kinds_of_entry(findings(reading)) > 1


def _has_a_retro_of_its_period(reading: Reading) -> bool:
    """The notes of sprint 4 may have a "Retrospective" of plain prose, or of actions alone."""
    numbered = (word for word, following in pairwise(_words_of_its_names(reading)) if following.isdigit())
    if not any(means(word, "period") for word in numbered):
        return False
    own = [s for s in retro_sections(reading) if s is reading.heading or len(s.title.split()) <= MOST_WORDS_IN_A_NAME]
    prose = (block.text for section in own for block in section.content())
    return len(" ".join(prose).split()) >= FEWEST_WORDS or bool(own and _kinds_of_entry(findings(reading)))


def _is_of_one_period(reading: Reading) -> bool:
    return bool(find_moment(reading.source.path)) or has(" ".join(_words_of_its_names(reading)), "period")


def _words_of_its_names(reading: Reading) -> list[str]:
    """Those of its title and its path, with the number of `sprint4` as a word of its own."""
    return WORD_OR_NUMBER.findall(normal(f"{reading.title} {reading.source.path}"))


def _kinds_of_entry(found: Findings) -> int:
    return sum(map(bool, (found.wins, found.frictions, found.actions)))


def _is_filled(reading: Reading) -> bool:
    return _kinds_of_entry(findings(reading)) > 1


def _is_a_blank_form(reading: Reading) -> bool:
    """A retro with empty sections already has its issue, its date or its summary. A template has none."""
    found = findings(reading)
    if found.answered or not found.roles or reading.dating.held:
        return False
    has_issue = (reading.matter.get("issue") or "").lstrip("#0").isdecimal()
    return not (has_issue or any(stage.stated_at or stage.summary for stage in found.stages))


def _is_particular(reading: Reading) -> bool:
    return kinds.is_dated(reading) or has_digit(reading.stem)


def _is_about_any_incident(reading: Reading) -> bool:
    """True of `incidents/severities.md`. The report of one has a day or a number, or says what went wrong."""
    if reading.suggested != "retro" or _is_particular(reading):
        return False
    if FILE_NAMES["retro"].search(name_words(f"{reading.source.path} {reading.title}").replace("incident", "")):
        return False
    is_filed = reading.source.clues.folder and (findings(reading).actions or find_moment(kinds.running_text(reading)))
    return "incident" in reading.source.path.lower() and not (is_filed or findings(reading).frictions)


def _is_admitted_by_its_headings(reading: Reading) -> bool:
    return reading.suggested != "retro"


def _is_other_work_of_its_sprint(reading: Reading) -> bool:
    """A story or a design review may list strengths and problems, but not as its main parts."""
    if not reading.rules.series.has_its_retro or kinds.is_titled(reading, "retro"):
        return False
    return not any(section.role == "win" for section in (reading.heading or reading.outline.root).children)


def _has_only_an_everyday_name(reading: Reading) -> bool:
    """A colour theme is "retro" too, and physics has "friction". With no day or number, a retro shows both sides."""
    name = name_words(reading.stem)
    is_bare = means(name, "retro_names", "everyday") and name_words(reading.title) == name
    found = findings(reading)
    return is_bare and not (_is_particular(reading) or found.wins or found.staged or _kinds_of_entry(found) > 1)


def _is_named_for_its_day(reading: Reading) -> bool:
    return kinds.calls_it(reading.stem, "retro") and bool(find_moment(reading.stem))


def _has_its_name_and_sections(reading: Reading) -> bool:
    found = findings(reading)
    is_named = kinds.calls_it(reading.stem.removesuffix("s"), "retro")
    if (found.answered or len(found.stages) > 1) and (is_named or kinds.is_titled(reading, "retro")):
        return True
    if "retro" in reading.title.lower():  # "Design: a retro pipeline" has its problem too, and may name a benefit
        return bool(found.frictions and found.wins[1:])
    return bool(found.frictions and (found.wins or kinds.is_dated(reading)))


def _has_its_name_and_title(reading: Reading) -> bool:
    return kinds.is_titled(reading, "retro") and len(kinds.running_text(reading).split()) >= FEWEST_WORDS


OBJECTIONS: tuple[Test, ...] = (
    *kinds.objections(_is_filled),
    (_is_a_blank_form, kinds.TEMPLATE),
)
TESTS: tuple[Test, ...] = (
    (_is_no_candidate, None),
    (kinds.is_vouched_for, Recognition("retro", "you have said that it is one")),
    *OBJECTIONS,
    (_is_about_any_incident, kinds.GUIDE),
    kinds.by_its_folder("retro"),
    (kinds.is_prompt, kinds.PROMPT),
    (kinds.in_a_manual, kinds.GUIDE),
    (
        _is_other_work_of_its_sprint,
        Recognition(None, "another file in its folder is its sprint's retro", doubtful=True),
    ),
    (_is_admitted_by_its_headings, Recognition("retro", "it has a retro's sections")),
    (_has_only_an_everyday_name, kinds.ONLY_NAMED),
    (_is_named_for_its_day, Recognition("retro", "its name calls it the retro of one day")),
    (_has_its_name_and_sections, Recognition("retro", "it has a retro's name and sections")),
    (_has_its_name_and_title, Recognition("retro", "its name and title call it a retro")),
    (lambda _: True, kinds.ONLY_NAMED),
)


def read(reading: Reading, document: Document) -> Document:
    """Add the stages and entries that stand under known headings."""
    found = findings(reading)
    # The retro of one bug lists neither wins nor friction, and what it calls the root cause is its friction.
    named = (is_named(section.title, "causes") for section in reading.outline.sections if not section.is_stand_in)
    if not (found.staged or found.roles & {"win", "friction"}) and any(named) and causes_of(reading):
        found = read_retro(reading, causes_of(reading))
    if not found.recognised:
        _report_nothing_recognised(reading, found)
    return with_findings(reading, replace(document, tracked=tuple(tracked(reading))), found)


def _report_nothing_recognised(reading: Reading, found: Findings) -> None:
    seen = dict.fromkeys(section.title for section in reading.outline.sections[1:] if section is not reading.heading)
    listed = ", ".join(quoted(title, 40) for title in list(seen)[:MOST_HEADINGS_LISTED])
    advice = f"headings seen: {listed}; name yours under the `headings` option" if seen else "it has no headings"
    cause = f"no wins, friction or actions were recognised; {advice}"
    reading.report.add(found.stages[0].line, "nothing-recognised", cause)


FORMAT = Format("retro", PATHS, tests=TESTS, read=read)
