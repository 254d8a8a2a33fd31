"""The note on a heading that we do not know, given where it may hide a retro's entries."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.parse.formats.retro.entries import ENTRY_TITLE
from mkdocs_retros.parse.formats.retro.sections import Roles
from mkdocs_retros.parse.markdown.blocks import LISTS, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.vocabulary import ENTRY_ROLES, Vocabulary

MOST_REPORTED = 20
# a heading that YAML reads as it stands: "Rocks ahead"
PLAIN_IN_YAML = re.compile(r"(?i)(?!(?:yes|no|on|off|true|false|null)$)[^\W\d][\w' -]*")


def report_unknown_headings(outline: Outline, roles: Roles, counts: Counter[Section]) -> None:
    """Note each one that is a slip, has a retro's words, or stands in a row with the sections that are counted."""
    words = outline.words
    unread = [section for section in roles.unread(counts) if _has_entries(section)]
    doubtful = {section for section in unread if not words.has(section.title, "uncounted")}
    parents = {section.parent for section in doubtful if section.parent}
    in_a_row = {section for parent in parents for section in _in_a_row(parent, doubtful, roles)}
    reported = [s for s in unread if s in in_a_row or _speaks_of_a_retro(s, words, is_doubtful=s in doubtful)]
    for section in reported[:MOST_REPORTED]:
        outline.report.add(section.line, "unknown-heading", _advice(section.title, words.misspelling(section.title)))


def _speaks_of_a_retro(section: Section, words: Vocabulary, *, is_doubtful: bool) -> bool:
    return (is_doubtful and words.has(section.title, "reflective")) or bool(words.misspelling(section.title))


def _in_a_row(parent: Section, doubtful: set[Section], roles: Roles) -> Iterator[Section]:
    """Those with no section of another sort between them and a counted one. A report's other chapters lie apart."""
    if {"win", "friction"}.isdisjoint(map(roles.of, parent.children)):
        yield from filter(doubtful.__contains__, parent.children)  # they may be anywhere
        return
    for _, run in groupby(parent.children, lambda section: section in doubtful or roles.of(section) in ENTRY_ROLES):
        row = list(run)
        counted = [index for index, section in enumerate(row) if roles.of(section) in ENTRY_ROLES]
        # What stands above the first is mostly an account of the work, unless a side of the retro is missing.
        has_both_sides = {"win", "friction"} <= set(map(roles.of, row))
        if counted:
            yield from filter(doubtful.__contains__, row[counted[0] if has_both_sides else 0 :])


def _has_entries(section: Section) -> bool:
    """A list or a table of its own, or numbered sub-headings. A bold line above a list is too often only a lead-in."""
    if section.is_stand_in and section.parent and not section.parent.children[-1].is_stand_in:
        return False
    own = [section, *(child for child in section.children if child.is_stand_in)]
    if any(block.kind in (*LISTS, "table") for part in own for block in part.blocks):
        return True
    return any(ENTRY_TITLE.match(child.title) for child in section.children)


def _advice(title: str, slip: tuple[str, str] | None) -> str:
    """The same words for the same heading, in whichever file it stands."""
    name = title if PLAIN_IN_YAML.fullmatch(title) else json.dumps(title, ensure_ascii=False)
    cause = f"{quoted(title)} is not a known heading, so what is listed under it is not counted"
    if slip:
        return f"{cause}; write {quoted(slip[0])}, or add the option `headings: {{{slip[1]}: [{name}]}}`"
    return (
        f"{cause}; add the option `headings: {{friction: [{name}]}}`,"
        " with win, action or change if it is that, or with other to leave it uncounted"
    )
