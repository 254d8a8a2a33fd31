"""A roadmap: steps to be tracked, in a file of their own or in one section of an architecture document."""

import re
from dataclasses import replace

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.roadmap.lists import StepEntry
from mkdocs_retros.parse.formats.roadmap.marks import Marks
from mkdocs_retros.parse.formats.roadmap.reader import with_steps
from mkdocs_retros.parse.formats.roadmap.shapes import Finder
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.metadata import identity
from mkdocs_retros.parse.metadata.dating import date_field
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.vocabulary import means

# "MILESTONES.md"
MILESTONES = re.compile(r"(?:^|/)milestones\.\w+$")
# "docs/architecture/history/phase-3.md"
PATHS = Paths(TEXT_ENDINGS, pattern=re.compile(f"architecture|{MILESTONES.pattern}"), hints=((("roadmap",),),))
# "Improvement roadmap — Phase 11"
ROADMAP_HEADING = re.compile(r"(?i)\broad ?map\b")
# "Phase 4: Split the importer"
PHASE_TITLE = re.compile(r"(?i)phase \d")
LONGEST_STUB = 1000


@once
def whole_file(reading: Reading) -> Finder:
    """The finder of steps in all of a file."""
    title = reading.heading
    is_all_below = title and reading.outline.root.children == [title]
    return Finder(Marks(reading.outline), title if title and is_all_below else reading.outline.root)


@once
def _steps(reading: Reading) -> list[StepEntry]:
    return whole_file(reading).steps()


def _any_steps(reading: Reading) -> list[StepEntry]:
    """Plain bullets count only where the file itself is called a roadmap, and does not just lie among them."""
    is_called_so = reading.declared or reading.source.clues.name or kinds.is_titled(reading, "roadmap")
    return _steps(reading) or (whole_file(reading).plain_steps() if is_called_so else [])


@once
def _part(reading: Reading) -> tuple[Finder, list[StepEntry]] | None:
    """The section that is the roadmap of an architecture document, or of a file that `include` names."""
    clues = reading.source.clues
    is_only_named_plan = reading.suggested == "plan" and not reading.declared and clues.folder != "plan"
    is_architecture = "architecture" in reading.source.path.lower() and (not reading.suggested or is_only_named_plan)
    if not (is_architecture or (clues.included and not reading.suggested)):
        return None
    sections = [section for section in reading.outline.sections if ROADMAP_HEADING.search(section.title)]
    if reading.heading and PHASE_TITLE.match(reading.heading.title):
        sections.append(reading.heading)
    finders = (Finder(whole_file(reading).marks, section) for section in sections)
    return max(((finder, steps) for finder in finders if (steps := finder.steps())), key=_is_fuller, default=None)


def _is_fuller(part: tuple[Finder, list[StepEntry]]) -> tuple[int, int, int]:
    """The section with the most named steps, or else the most steps; of two with the same, the inner one."""
    finder, steps = part
    named = sum(bool(step.name) for step in steps)
    return named, 0 if named else len(steps), finder.top.level


def _is_called_a_roadmap(reading: Reading) -> bool:
    """By its path; or, with steps, by its title, as a README may be, or by the name `MILESTONES.md`."""
    if reading.suggested:
        return reading.suggested == "roadmap"
    if MILESTONES.search(reading.source.path.lower()):
        return bool(_steps(reading))
    has_the_word = "roadmap" in f"{reading.translation.markdown[:LONGEST_STUB]} {reading.matter.get('title')}".lower()
    return has_the_word and kinds.is_titled(reading, "roadmap") and bool(_any_steps(reading))


def _is_included_with_steps(reading: Reading) -> bool:
    if reading.suggested or not reading.source.clues.included:
        return False
    return bool(_steps(reading)) and not any(s.role in ("win", "friction") for s in reading.outline.sections)


def _is_filled(reading: Reading) -> bool:
    """The plain bullets of a README in a folder of roadmaps only list that folder."""
    steps = _steps(reading) if reading.source.clues.folder else _any_steps(reading)
    return bool(steps) and not kinds.has_blank_title(reading)


def _has_just_the_name(reading: Reading) -> bool:
    """True of a `roadmap.md` with plain bullets, whatever the language of its title."""
    return reading.stem.lower() == "roadmap" and bool(_any_steps(reading))


def _is_a_stub(reading: Reading) -> bool:
    """Whether it has nothing below its title, or only words such as "Coming soon"."""
    below = [block.text for block in reading.outline.root.content() if block.kind != "hr"]
    text = " ".join(below[1:] if reading.heading else below)
    return not text.strip() or (len(text) < LONGEST_STUB and means(text, "stub"))


TESTS = (
    (_part, Recognition("roadmap", "it has steps under a heading that calls them a roadmap")),
    (_is_included_with_steps, Recognition("roadmap", "the `include` option names it, and it has steps")),
    (lambda reading: not _is_called_a_roadmap(reading), None),
    (kinds.is_vouched_for, Recognition("roadmap", "its front matter or the `include` option says so")),
    *kinds.objections(_is_filled),
    (_is_a_stub, Recognition(None, "it is not written yet")),
    (
        lambda reading: kinds.lies_in_its_folder(reading, "roadmap"),
        Recognition("roadmap", "it lies in a folder of roadmaps"),
    ),
    (kinds.is_prompt, kinds.PROMPT),
    (_steps, Recognition("roadmap", "it is called a roadmap, and has steps")),
    (_has_just_the_name, Recognition("roadmap", "it has a roadmap's name, and lists work")),
    (lambda reading: kinds.is_titled(reading, "roadmap"), Recognition("roadmap", "its title calls it a roadmap")),
    (lambda _: True, kinds.ONLY_NAMED),
)


def read(reading: Reading, document: Document) -> Document:
    """Add the steps. A roadmap inside a longer file has the title, phase and date of its own section."""
    finder, steps = _part(reading) or (whole_file(reading), _any_steps(reading))
    document = with_steps(reading, document, finder, steps)
    if not _part(reading) or finder.top is reading.heading:
        return document
    title, date = finder.top.title, _own_date(reading, finder.top)
    return replace(
        document,
        roadmap_title=title,
        phase=identity.phase_of(title) or document.phase,
        date=date,
        date_source="stated" if date else None,
    )


def _own_date(reading: Reading, section: Section) -> str | None:
    """The day in a section's heading or date field, or else in the first of its sub-headings that has one."""
    field = date_field([section])
    moments = (field[0] if field else None, *(find_moment(each.title) for each in section.walk()))
    return next((moment.day for moment in moments if moment and moment.day), None)


FORMAT = Format("roadmap", PATHS, tests=TESTS, read=read)
