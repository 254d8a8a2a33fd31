"""A roadmap: steps to be tracked, in a file of their own or in one section of an architecture document."""

import re
from dataclasses import replace

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.roadmap.reader import read_roadmap
from mkdocs_retros.parse.formats.roadmap.shapes import Shape, find_shapes
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.metadata import identity
from mkdocs_retros.parse.reading import Reading

# "docs/architecture/history/phase-3.md"
PATHS = Paths(TEXT_ENDINGS, pattern=re.compile("architecture"), hints=((("roadmap",),),))
# "Improvement roadmap — Phase 11"
ROADMAP_HEADING = re.compile(r"(?i)\broad ?map\b|^phase \d")
TITLE_REACH = 1000
STUB = Recognition(None, "it is not written yet")


def recognise(reading: Reading) -> Recognition | None:
    """A roadmap by its path, or steps under a heading that calls them one."""
    if reading.suggested == "roadmap":
        return _by_path(reading)
    if _may_hold_a_roadmap(reading) and _roadmap_heading(reading, _shapes(reading)):
        return Recognition("roadmap", "it has steps under a heading that calls them a roadmap")
    if reading.suggested is None and _is_titled_roadmap(reading):
        return _by_path(reading)
    if reading.suggested or not reading.source.clues.included:
        return None
    if _shapes(reading) and not any(section.role in ("win", "friction") for section in reading.outline.sections):
        return Recognition("roadmap", "the `include` option names it, and it has steps")
    return None


def read(reading: Reading, document: Document) -> Document:
    """Add the steps."""
    return with_steps(reading, document, _shapes(reading))


def with_steps(reading: Reading, document: Document, shapes: list[Shape]) -> Document:
    """Add these steps, with the updates below them and the terms beside them."""
    if not shapes:
        return document
    outline, part = reading.outline, _roadmap_heading(reading, shapes)
    title = part.title if part and part is not reading.heading else None
    roadmap = read_roadmap(outline, shapes)
    reading.annotations.append(roadmap.annotations)
    return replace(
        document,
        steps=roadmap.steps,
        updates=roadmap.updates,
        terms=roadmap.terms,
        roadmap_title=title,
        phase=identity.phase_of(title) or document.phase,
    )


def _by_path(reading: Reading) -> Recognition:
    if verdict := kinds.vouched(reading, "roadmap"):
        return verdict
    has_steps = bool(_shapes(reading))
    if has_steps and PATHS.matches(reading.source.path):
        return Recognition("roadmap", "it has a roadmap's name and steps")
    if verdict := kinds.objection(reading, filled=has_steps and not kinds.has_blank_title(reading)):
        return verdict
    if not has_steps and _is_a_stub(reading):
        return STUB
    if kinds.lies_in_its_folder(reading, "roadmap"):
        return Recognition("roadmap", "it lies in a folder of roadmaps")
    if kinds.is_prompt(reading):
        return kinds.PROMPT
    if has_steps or kinds.is_titled(reading, "roadmap"):
        return Recognition("roadmap", "it has a roadmap's name, and its title or steps")
    return kinds.ONLY_NAMED


def _is_a_stub(reading: Reading) -> bool:
    """Whether it has nothing below its title, or only words such as "Coming soon"."""
    below = [block.text for block in reading.outline.root.content() if block.kind != "hr"]
    said = " ".join(below[1:] if reading.heading else below)
    return not said.strip() or (len(said) < TITLE_REACH and reading.words.means(said, "stub"))


def _is_titled_roadmap(reading: Reading) -> bool:
    """Whether a file with some other name, such as a README, is a roadmap from its title on."""
    if (
        "roadmap"
        not in reading.translation.markdown[:TITLE_REACH].lower() + (reading.matter.get("title") or "").lower()
    ):
        return False
    return kinds.is_titled(reading, "roadmap") and bool(_shapes(reading))


def _may_hold_a_roadmap(reading: Reading) -> bool:
    clues = reading.source.clues
    if reading.suggested is None and clues.included:
        return True
    only_named_plan = reading.suggested == "plan" and not reading.declared and clues.folder != "plan"
    if not (PATHS.matches(reading.source.path) and (reading.suggested is None or only_named_plan)):
        return False
    lowered = reading.translation.markdown.lower()
    return "roadmap" in lowered or "# phase" in lowered


def _shapes(reading: Reading) -> list[Shape]:
    return find_shapes(reading.outline, reading.heading, formal_only=reading.suggested == "plan")


def _roadmap_heading(reading: Reading, shapes: list[Shape]) -> Section | None:
    """The heading that calls these steps a roadmap."""
    if not shapes:
        return None
    first = shapes[0].section
    named = (section for section in (first, *first.ancestors()) if ROADMAP_HEADING.search(section.title))
    return next((section for section in named if "road" in section.title.lower() or section is reading.heading), None)


FORMAT = Format("roadmap", PATHS, recognise=recognise, read=read)
