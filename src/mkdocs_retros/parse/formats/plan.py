"""A plan: how one piece of work is to be done."""

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Verdict
from mkdocs_retros.parse.formats.roadmap import with_steps
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.parse.roadmap.shapes import Shape, find_shapes


def recognise(reading: Reading) -> Verdict | None:
    """A file whose path suggests a plan is one, unless its content says otherwise."""
    if reading.suggested != "plan":
        return None
    if verdict := kinds.vouched(reading, "plan") or kinds.objection(reading, filled=False):
        return verdict
    if kinds.lies_in_its_folder(reading, "plan"):
        return Verdict("plan", "it lies in a folder of plans")
    if kinds.is_prompt(reading):
        return kinds.PROMPT
    if kinds.is_titled(reading, "plan") or _shapes(reading):
        return Verdict("plan", "it has a plan's name, and its title or steps")
    return kinds.ONLY_NAMED


def read(reading: Reading, document: Document) -> Document:
    """Add the steps, where the plan tracks any."""
    return with_steps(reading, document, _shapes(reading))


def _shapes(reading: Reading) -> list[Shape]:
    # The numbered steps of one issue's plan are its recipe, not work to be tracked.
    is_task_list = reading.source.path.endswith("tasks.md")
    return find_shapes(reading.outline, reading.heading, formal_only=not is_task_list)


FORMAT = Format("plan", Paths(TEXT_ENDINGS), recognise=recognise, read=read)
