"""A team's template: the headings and the tables that its retros have in common."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.formats.postmortem.facts import named
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.reading import literal
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.headings import ENTRY_ROLES, vocabulary
from mkdocs_retros.text.markdown import split_front_matter
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import means, normal

MOST_COMPARED, DEEPEST, MOST_WORDS_IN_A_TOPIC = 5, 4, 3
RETRO_HEADINGS = ("What went well", "What went wrong", "Action items")
INCIDENT_HEADINGS = ("Summary", "Impact", "Timeline", "Root cause", "What went well", "Action items")
# the " (Epic 8)" of "Follow-through (Epic 8)", or a bare " 8": true of one retro only
LAST_TIME = re.compile(r" ?\((?=[^()]*\d)[^()]*+\)| #?\d+(?:\.\d+)?\b")


@dataclass(frozen=True)
class Part:
    """A heading of a new retro as Markdown, and the table under it. A table may also stand alone, under the title."""

    heading: str
    table: str = ""
    is_review: bool = False


def team_template(series: Sequence[Document], linked: LinkedCorpus, *, incident: bool) -> list[Part]:
    """The team's headings, with the last retro's tables of entries emptied; or else a starter's headings."""
    recent = [one for one in series[-MOST_COMPARED:] if one.serial or not any(stage.heading for stage in one.stages)]
    outlines = [_outline(document, linked) for document in recent]
    sections = _usual([_by_wording(outline, stand_ins=False) for outline in outlines])
    if len(sections) < 2:
        sections = max(sections, _usual([_by_wording(outline, stand_ins=True) for outline in outlines]), key=len)
    tables = _tables(outlines[-1], set(map(_wording, sections))) if outlines else {}
    if len(sections) < 2 and not tables:
        return [Part(f"## {text}") for text in (INCIDENT_HEADINGS if incident else RETRO_HEADINGS)]
    parts = [Part("", tables[""])] if "" in tables else []
    for section in sections:
        above = [other for other in section.ancestors() if other in sections]
        # Left empty, a heading of no known meaning inside a list of actions or the like would be counted as one.
        if section.sure_role in ENTRY_ROLES or not any(other.role in ENTRY_ROLES for other in above):
            heading = f"{'#' * (2 + len(above))} {LAST_TIME.sub('', section.title).strip()}"
            parts.append(Part(heading, tables.get(_wording(section), ""), section.role == "review"))
    return parts


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first row is its header. The cells are Markdown."""
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def cell(text: str) -> str:
    """Plain text as the Markdown of a cell."""
    return literal(flat(text)).replace("|", r"\|")


def _outline(document: Document, linked: LinkedCorpus) -> Outline:
    text = mask(as_text(linked.tree.read(document.path)), linked.settings.redact)
    matter = split_front_matter(text)
    return Outline(matter.body if matter else text, None, vocabulary(linked.settings.headings), Report(document.path))


def _wording(section: Section) -> str:
    return normal(LAST_TIME.sub("", section.title)) or section.title


def _by_wording(outline: Outline, *, stand_ins: bool) -> dict[str, Section]:
    """A document's headings below its title, or the lines that stand in for them. None that is only a day or number."""
    sections = outline.sections[1:]
    if sections and sections[0].level == 1 and not sections[0].sure_role:
        sections = sections[1:]
    found: dict[str, Section] = {}
    for section in sections:
        is_wanted = section.is_stand_in if stand_ins else section.level <= DEEPEST
        if is_wanted and not find_moment(section.title) and not _wording(section).isdigit():
            found.setdefault(_wording(section), section)
    return found


def _usual(documents: list[dict[str, Section]]) -> list[Section]:
    """What most documents share, as the most typical has it. If that is little, what looks standard in the last."""
    uses = Counter(key for document in documents for key in document)
    usual = {key for key, number in uses.items() if number > 1 and number * 2 >= len(documents)}
    typical = max(reversed(documents), key=lambda document: len(usual & document.keys()), default={})
    shared = [section for key, section in typical.items() if key in usual]
    if len(shared) > 2 or not documents:
        return shared
    last = documents[-1].values()
    known = [section for section in last if section.sure_role or named(section.title, "incident_sections")]
    level = min((section.level for section in known), default=0)
    topics = [one for one in last if one.level == level and len(one.title.split()) <= MOST_WORDS_IN_A_TOPIC]
    return max(shared, [section for section in last if section in known or section in topics], key=len)


def _tables(last: Outline, kept: set[str]) -> dict[str, str]:
    """Each table of entries, emptied, by the wording of its heading if that is kept."""
    tables: dict[str, str] = {}
    for section in last.sections:
        place = _wording(section) if _wording(section) in kept else ""
        for table in (block for block in section.blocks if block.kind == "table" and section.role != "review"):
            header, *body = (row.cells for row in table.rows)
            firsts = dict.fromkeys(row[0] for row in body if means(header[0], "kind"))
            labels = list(filter(last.words.entry_role, firsts))
            roles = set(filter(None, map(last.words.entry_role, labels or header)))
            # Away from its heading, a table is read only if it sets what is good beside what is not.
            if (place and roles) or roles > {"win"}:
                rows = [header, *([label, *[""] * (len(header) - 1)] for label in labels or [""])]
                tables.setdefault(place, markdown_table([list(map(cell, row)) for row in rows]))
    return tables
