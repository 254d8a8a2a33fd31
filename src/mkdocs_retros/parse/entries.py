"""The entries of a section, whether its author wrote bullets, sub-headings, table rows or paragraphs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

from markdown_it.token import Token

from mkdocs_retros.parse.notes import is_placeholder, says_nothing
from mkdocs_retros.parse.outline import KNOWN_LINE, LISTS, Block, Outline, Section
from mkdocs_retros.parse.prose import between, flat

# "1. Slow CI", "F2 — Wrong ids", "Challenge 3: Reviews", "🔹 1. …"
NUMBERED = re.compile(r"\W{0,4}(?:[A-Za-z]{1,12}[ -]?)?#?\d{1,3}[.):：]?(?:\s|$)")
# a cell that only numbers its row: "3", "AI-2", "#4"
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{0,3}-?|#)\d{1,4}\.?")
# "Impact: none", "Self-identified after the run failed"
GOES_ON = re.compile(r"(?i)impact\b[^:]{0,20}:|(?:self|user|reviewer)-\w+|(?:owner|action|fix|resolution):")
WORDS_IN_A_GROUP_NAME = 3


@dataclass(eq=False)
class Item:
    """One entry, before anyone knows of what kind."""

    outline: Outline
    line: int
    holder: Token  # the tag that takes its anchor
    lead: Token | None  # its first run of text, where labels stand
    blocks: list[Block]
    cells: dict[str, str] = field(default_factory=dict)  # a table row's other cells, by column

    @classmethod
    def of(cls, outline: Outline, block: Block) -> "Item":
        return cls(
            outline, block.line, block.token, block.lead, [*block.children] if block.kind == "list_item" else [block]
        )

    @cached_property
    def text(self) -> str:
        parts = [block.text for block in self.blocks] + [
            f"{name}: {value}" for name, value in self.cells.items() if value
        ]
        return "\n\n".join(filter(None, parts))

    @property
    def opening(self) -> str:
        """The first run of text, when the entry starts with one."""
        text = str(self.lead.meta["text"]) if self.lead else ""
        return text if self.text.startswith(text) else ""

    @property
    def checked(self) -> bool | None:
        checked: bool | None = self.holder.meta.get("checked")
        return checked

    def html(self, skip: int = 0) -> str:
        """The entry for another page, without its first `skip` characters."""
        prose, out = self.outline.prose, []
        for block in self.blocks:
            if self.lead and block.children and block.children[0].token is self.lead:
                lead = prose.inline(between(self.lead.children or [], skip), self.line)
                out.append(f"<p><strong>{lead}</strong></p>" if block.kind == "heading" else f"<p>{lead}</p>")
            else:
                out.append(prose.html(block.start, block.end))
        if cells := [escape(f"{name}: {value}") for name, value in self.cells.items() if value]:
            out.append(f'<p class="rt-muted">{" · ".join(cells)}</p>')
        return prose.excerpt("".join(out))

    def anchor(self, wanted: str) -> str:
        """Give the entry an anchor on its document's page."""
        anchor = self.outline.prose.claim(wanted)
        self.holder.meta.setdefault("anchors", []).append(anchor)
        return anchor


def entries(outline: Outline, section: Section, is_labelled: Callable[[Item], bool]) -> Iterator[Item]:
    """Everything listed in a section, and in those of its sub-sections that have no meaning of their own."""
    parts = [child for child in section.children if not has_own_meaning(child)]
    as_entries = _are_entries(outline, parts, is_labelled)
    yield from _listed(outline, section, is_labelled, only_lists=bool(parts))
    for part in parts:
        if as_entries and part.heading:
            blocks = [part.heading, *(block for block in part.content() if block.kind != "hr")]
            yield Item(outline, part.line, part.heading.token, part.heading.lead, blocks)
        else:
            yield from entries(outline, part, is_labelled)


def has_own_meaning(section: Section) -> bool:
    """Whether a section inside another is more than one of its entries, as "2. Challenges were met early" is not."""
    if not (section.meaning and section.meaning.whole):
        return False
    # Under "What went wrong", a bold "Impact:" or "Action:" is a field of the entry above it.
    return section.level < KNOWN_LINE or (section.role != "other" and not section.title.lower().endswith("action"))


def is_blank(item: Item) -> bool:
    only_link = item.lead and item.lead.children and item.lead.children[0].type == "link_open"
    return (is_placeholder(item.text.strip()) and not only_link) or says_nothing(item.text, item.outline.words)


def rows(outline: Outline, table: Block) -> Iterator[Item]:
    header, *body = (block for block in table.walk() if block.kind == "tr")
    names = [flat(cell.text) for cell in header.children]
    for row in body:
        cells = list(zip(names, row.children, strict=False))
        wordy = [
            cell
            for name, cell in cells
            if not (ROW_NUMBER.fullmatch(cell.text) or is_placeholder(cell.text))
            and not any(outline.words.means(name, column) for column in ("owner", "status", "date"))
        ]
        if wordy:
            main = next((cell for cell in wordy if len(cell.text.split()) > 2), wordy[0])
            others = {name: flat(cell.text) for name, cell in cells if cell is not main and name != "#"}
            yield Item(outline, row.line, row.token, main.lead, [main], others)


def _are_entries(outline: Outline, parts: list[Section], is_labelled: Callable[[Item], bool]) -> bool:
    """Sub-headings are entries ("1. Slow CI", then prose) or groups of them ("Process", then a list)."""
    votes = 0
    for part in parts:
        first = next((block for block in part.blocks if block.kind != "html_block"), None)
        listed = [Item.of(outline, item) for block in part.blocks if block.kind in LISTS for item in block.children]
        if any(is_labelled(item) or item.checked is not None for item in listed):
            return False
        if first is None:
            votes += -1 if part.children else 1
        elif first.kind in (*LISTS, "table"):
            votes += 1 if NUMBERED.match(part.title) or len(part.title.split()) > WORDS_IN_A_GROUP_NAME else -1
        else:
            votes += -1 if first.text.rstrip().endswith(":") and listed else 1
    return votes > 0


def _listed(outline: Outline, section: Section, is_labelled: Callable[[Item], bool], only_lists: bool) -> list[Item]:
    has_list = any(block.kind in LISTS for block in section.blocks)
    as_prose = not (only_lists or has_list or any(block.kind == "table" for block in section.blocks))
    items: list[Item] = []
    for block in section.blocks:
        if block.kind in LISTS:
            items += [Item.of(outline, child) for child in block.children]
        elif block.kind == "table" and not has_list:
            items += rows(outline, block)
        elif block.kind == "paragraph":
            item = Item.of(outline, block)
            if is_labelled(item):
                items.append(item)
            elif items and (GOES_ON.match(block.text) or (as_prose and not _opens_an_entry(item))):
                items[-1].blocks.append(block)
                vars(items[-1]).pop("text", None)
            elif as_prose and not _is_prompt(item):
                items.append(item)
    return items


def _opens_an_entry(item: Item) -> bool:
    """Paragraphs are one account, unless each begins with words in bold."""
    return bool(item.lead and item.lead.content.startswith(("**", "__")))


def _is_prompt(item: Item) -> bool:
    """A template's question or hint, such as "What have you liked?" or a line in italics."""
    children = (item.lead.children if item.lead else None) or []
    in_italics = bool(children) and children[0].type == "em_open" and children[-1].type == "em_close"
    return in_italics or item.text.rstrip().endswith(("?", "？", ":", "："))
