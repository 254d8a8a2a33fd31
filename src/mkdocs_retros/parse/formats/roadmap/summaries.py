"""What a document says of its steps away from them: in a list or table of statuses, a summary, or its own status."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.parse.formats.roadmap.comments import is_discussion, term_name
from mkdocs_retros.parse.formats.roadmap.fields import read_fields, texts
from mkdocs_retros.parse.formats.roadmap.names import StepNames
from mkdocs_retros.parse.formats.roadmap.shape import STEP_NAME, Shape, table_shapes
from mkdocs_retros.parse.formats.roadmap.status import STATUS_WORD, Said, is_only_a_status, marked_status, said_status
from mkdocs_retros.parse.formats.roadmap.updates import CLAUSE_END, all_landed, counts_all, is_about_steps
from mkdocs_retros.parse.markdown.blocks import LISTS, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.strings import has_digit, past
from mkdocs_retros.text.vocabulary import normal

# "Status: ✅ Shipped", among the fields at the top of a document
OWN_STATUS = re.compile(r"(?i)(?:^|[·|] )status: (.{1,60})", re.MULTILINE)
# what stands before the first word: the "✅ " of "✅ Shipped"
BEFORE_WORDS = re.compile(r"\W*")


def around(outline: Outline, shapes: Sequence[Shape]) -> list[Section]:
    """The sections that are no step, no part of one, and no comment or condition either."""
    lines = {item.line for shape in shapes for item in (shape.item, *shape.details)}
    return [
        section
        for section in outline.sections
        if not any(
            up.level > 1 and (up.line in lines or is_discussion(up) or term_name(up.title)) for up in section.upwards()
        )
    ]


def listed_statuses(outline: Outline, sections: list[Section], names: StepNames) -> dict[str, Said]:
    """From lines such as "- WP01: done", and from the rows of a table of progress."""
    said: dict[str, Said] = {}
    for section in sections:
        for block in section.blocks:
            if block.kind in LISTS:
                said.update(pair for item in block.children if (pair := _line(item.text, names)))
            elif block.kind == "table":
                said.update(_rows(table_shapes(outline, section, block), names))
    return said


def _line(text: str, names: StepNames) -> tuple[str, Said] | None:
    name = STEP_NAME.match(text) if len(text) < 80 else None
    if not (name and is_only_a_status(text[name.end() :].replace("_", " "))):
        return None
    id, said = names.id(names.written(name)), said_status(text[name.end() :])
    return (id, said) if id and said else None


def _rows(rows: list[Shape], names: StepNames) -> Iterator[tuple[str, Said]]:
    for row in rows:
        id = names.id(row.id) if row.word.lower() in ("", names.word) else None
        if id and (said := said_status(" ".join(texts(read_fields(row.item), "status")))):
            yield id, said


def closed_by_summary(sections: list[Section], steps: Sequence[Step], home: Section) -> set[str]:
    """The steps that a sentence such as "All six steps are closed: #1, #2…" is about. `home` is where they stand."""
    issues: set[str] = set()
    own_sections = set(home.upwards())
    for section, clause in _clauses(sections):
        found = all_landed(clause[:600])
        if not (found and is_about_steps(found)):
            continue
        # A living document tells of earlier phases too, whose issues and headings are not these steps'.
        if named := issue_numbers(clause):
            issues.update(named)
        elif counts_all(found, len(steps)) and _is_beside(section, own_sections):
            return {step.id for step in steps}
    return {step.id for step in steps if step.issues and issues.issuperset(step.issues)}


def _clauses(sections: list[Section]) -> Iterator[tuple[Section, str]]:
    """Those of each paragraph that says "all"."""
    for section in sections:
        for block in section.blocks:
            if block.kind == "paragraph" and "all " in block.text.lower():
                yield from ((section, clause) for clause in CLAUSE_END.split(block.text))


def _is_beside(section: Section, own_sections: set[Section]) -> bool:
    return not any(has_digit(up.title) for up in section.upwards() if up not in own_sections)


def own_status(sections: list[Section]) -> Said | None:
    """The status of the whole document: in its title, in a field at its top, or under a heading "Status"."""
    for section in sections:
        is_top = section.level < 2 or (section.is_stand_in and section.parent in sections[:2])
        if section.level == 1 and (said := marked_status(section.title[1:])):
            return said
        if normal(section.title) in ("status", "current status") and section.blocks:
            return _leading_status(section.blocks[0].text)
        for block in section.blocks[:5] if is_top else ():
            if found := OWN_STATUS.search(block.text[:2000]):
                return _leading_status(found[1])
    return None


def _leading_status(text: str) -> Said | None:
    """Only "Complete" says so, and not "Phase 1 complete" or "Completed Phase 1"."""
    said = said_status(text)
    if said == "open":
        return said
    word = STATUS_WORD.match(text, past(BEFORE_WORDS, text))
    return said if word and not STEP_NAME.match(text[word.end() :].lstrip(" :")) else None
