"""What a file shows of the template that it was written from. `link.series` adds that up over its siblings."""

from collections import Counter

from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.parse.result import SeriesClues
from mkdocs_retros.text.headings import ENTRY_ROLES
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import means

LONGEST_PROMPT = 400


def series_clues(reading: Reading, *, is_template: bool) -> SeriesClues:
    """In a template every line is a prompt. In a retro, only one that could not be a complaint."""
    sections = [section for section in reading.outline.sections if section is not reading.heading]
    points = {section: _points(section) for section in sections}
    if is_template:
        return SeriesClues(tuple(text for texts in points.values() for text in texts), is_template=True)
    listing = [section for section in sections if section.role in ENTRY_ROLES]
    roles = Counter(text for text, _ in {(text, section.role) for section in listing for text in points[section]})
    prompts = [text for texts in points.values() for text in texts if roles[text] > 1 or _asks_for_text(text)]
    prompts += [points[section][0] for section in listing if _has_a_lead_in(section) and points[section]]
    return SeriesClues(tuple(dict.fromkeys(prompts)), day_first=reading.dating.shows_day_first)


def _points(section: Section) -> list[str]:
    parts = (part for block in section.blocks for part in block.points if part.kind in ("paragraph", "list_item"))
    return [flat(part.text) for part in parts if 0 < len(part.text) <= LONGEST_PROMPT]


def _asks_for_text(text: str) -> bool:
    """True of "What slowed you down?", "List up to three." and "Owner: [name]"."""
    first, second, *_ = [*text.split(maxsplit=2), "", ""]
    is_an_order = means(first, "prompts", "opens") or means(f"{first} {second}", "prompts", "opens")
    return is_an_order or text.endswith(("?", "？", "]", ">", "…", "..."))


def _has_a_lead_in(section: Section) -> bool:
    return len(section.blocks) > 1 and section.blocks[0].kind == "paragraph"
