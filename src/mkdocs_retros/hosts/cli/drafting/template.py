"""A team's template: the headings and the tables that its retros have in common."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.hosts.cli.drafting.naming import DIGITS, WORD
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.formats.postmortem.words import named
from mkdocs_retros.parse.markdown.blocks import Block
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.front_matter import split_front_matter
from mkdocs_retros.text.headings import ENTRY_ROLES, Vocabulary
from mkdocs_retros.text.vocabulary import means, normal

MOST_COMPARED, DEEPEST = 5, 4
RETRO_HEADINGS = ("What went well", "What went wrong", "Action items")
INCIDENT_HEADINGS = ("Summary", "Impact", "Timeline", "Root cause", "What went well", "Action items")
# the " (Epic 8)" of "Follow-through (Epic 8)", or a bare " 8": true of one retro only
LAST_TIME = re.compile(r" ?\((?=[^()]*\d)[^()]*+\)| #?\d+(?:\.\d+)?\b")
# what would end a cell, or be taken for markup in it
CELL_MARKUP = re.compile(r"[|\\<\[*]|(?<!\w)_")

# A document's headings in order, by their wording.
HeadingsByWording = dict[str, Heading]


@dataclass(frozen=True)
class Part:
    """A heading of a new retro, and the empty table under it. A table may also stand alone, under the title."""

    heading: Heading | None
    table: str = ""


def role_of(heading: Heading | None, words: Vocabulary) -> str | None:
    """What a heading's section holds, if the vocabulary knows."""
    meaning = words.meaning(heading.text) if heading else None
    return meaning.role if meaning else None


def team_template(series: Sequence[Document], linked: LinkedCorpus, words: Vocabulary, *, incident: bool) -> list[Part]:
    """The team's headings, or the lines that it uses for headings, with its tables; or else a starter's headings."""
    recent = [document for document in series[-MOST_COMPARED:] if not _is_staged(document)]
    outlines = [_outline(document, linked, words) for document in recent]
    headings = _usual([_by_wording(_headings(document)) for document in recent], words)
    if len(headings) < 2:
        headings = max(headings, _usual([_by_wording(_lines(outline)) for outline in outlines], words), key=len)
    parts = _with_tables(_without_entries(headings, words), outlines[-1]) if outlines else []
    if len(headings) < 2 and not any(part.table for part in parts):
        return [Part(Heading(2, text, "")) for text in (INCIDENT_HEADINGS if incident else RETRO_HEADINGS)]
    return parts


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is its header. The cells are Markdown."""
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def cell(text: str) -> str:
    """Plain text as the Markdown of a cell."""
    return CELL_MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _outline(document: Document, linked: LinkedCorpus, words: Vocabulary) -> Outline:
    text = mask(as_text(linked.tree.read(document.path)), linked.settings.redact)
    front_matter = split_front_matter(text)
    return Outline(front_matter.body if front_matter else text, None, words, Report(document.path))


def _with_tables(headings: list[Heading], last: Outline) -> list[Part]:
    """Each table of entries in the last retro, emptied, under its own heading if that is kept."""
    tables: dict[str, str] = {}
    kept = {_wording(heading.text) for heading in headings}
    for section in last.sections:
        place = _wording(section.title) if _wording(section.title) in kept else ""
        for table in (block for block in section.blocks if block.kind == "table" and section.role != "review"):
            emptied, roles = _emptied(table, last.words)
            # Away from its heading, a table is read only if it sets what is good beside what is not.
            if (place and roles) or roles > {"win"}:
                tables.setdefault(place, emptied)
    alone = [Part(None, tables[""])] if "" in tables else []
    return alone + [Part(heading, tables.get(_wording(heading.text), "")) for heading in headings]


def _emptied(table: Block, words: Vocabulary) -> tuple[str, set[str]]:
    """A table without its entries, and the kinds of entry that its columns, or the labels of its rows, name."""
    header, *body = (row.cells for row in table.rows)
    labels = list(dict.fromkeys(row[0] for row in body)) if means(header[0], "kind") else []
    labels = [label for label in labels if words.entry_role(label)]
    rows = [header, *([label, *[""] * (len(header) - 1)] for label in labels or [""])]
    roles = {role for name in labels or header if (role := words.entry_role(name))}
    return markdown_table([list(map(cell, row)) for row in rows]), roles


def _without_entries(headings: list[Heading], words: Vocabulary) -> list[Heading]:
    """Left empty, a heading of no known meaning inside a list of actions or the like would be counted as one."""
    kept: list[Heading] = []
    for heading in headings:
        in_list = any(role_of(above, words) in ENTRY_ROLES for above in _above(heading, kept))
        meaning = words.meaning(heading.text)
        if not in_list or (meaning and meaning.whole and meaning.role in ENTRY_ROLES):
            kept.append(heading)
    return kept


def _above(heading: Heading, earlier: list[Heading]) -> Iterator[Heading]:
    level = heading.level
    for other in reversed(earlier):
        if other.level < level:
            level = other.level
            yield other


def _usual(documents: list[HeadingsByWording], words: Vocabulary) -> list[Heading]:
    """What most documents share, or if that is little, what looks standard in the last."""
    headings = _shared(documents)
    if len(headings) < 3 and documents:
        return max(headings, _standard(documents[-1], words), key=len)
    return headings


def _headings(document: Document) -> list[Heading]:
    return [heading for heading in document.body.headings if heading.anchor != document.body.title_anchor]


def _lines(outline: Outline) -> list[Heading]:
    """The lines, in bold or with a colon, that stand in for headings."""
    return [Heading(2, section.title, "") for section in outline.sections if section.is_stand_in]


def _is_staged(document: Document) -> bool:
    return not document.serial and any(stage.heading for stage in document.stages)


def _wording(heading: str) -> str:
    text = LAST_TIME.sub("", heading).strip()
    return normal(text) or text


def _by_wording(headings: Sequence[Heading]) -> HeadingsByWording:
    found: HeadingsByWording = {}
    for heading in headings:
        text = LAST_TIME.sub("", heading.text).strip()
        is_of_one_day = find_moment(heading.text) or (DIGITS.search(text) and not WORD.search(text))
        if heading.level <= DEEPEST and not is_of_one_day:
            found.setdefault(_wording(text), Heading(heading.level, text, ""))
    return found


def _shared(documents: list[HeadingsByWording]) -> list[Heading]:
    """In the order of the most typical document."""
    uses = Counter(key for document in documents for key in document)
    usual = {key for key, number in uses.items() if number > 1 and number * 2 >= len(documents)}
    typical = max(reversed(documents), key=lambda document: len(usual & document.keys()), default={})
    return _kept(typical, usual)


def _standard(document: HeadingsByWording, words: Vocabulary) -> list[Heading]:
    """With one document to go by: the headings that the vocabulary knows, and the short ones at their level."""
    known = {key for key, heading in document.items() if _is_known(heading, words)}
    level = min((document[key].level for key in known), default=0)
    short = {key for key, heading in document.items() if heading.level == level and len(heading.text.split()) <= 3}
    return _kept(document, known | short)


def _is_known(heading: Heading, words: Vocabulary) -> bool:
    meaning = words.meaning(heading.text)
    return bool(meaning and meaning.whole) or named(heading.text, "incident_sections") is not None


def _kept(document: HeadingsByWording, keys: set[str]) -> list[Heading]:
    """Each as deep as the kept headings above it make it, so that none falls under a stranger."""
    kept: list[Heading] = []
    above: list[str] = []
    for key, heading in document.items():
        above = [other for other in above if document[other].level < heading.level]
        if key in keys:
            kept.append(Heading(2 + len(above), heading.text, ""))
            above.append(key)
    return kept
