"""One entry as it is written, which the readers of retros, roadmaps and incidents all start from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

from markdown_it.token import Token

from mkdocs_retros.parse.formats.retro.blanks import is_placeholder, says_nothing
from mkdocs_retros.parse.markdown.blocks import Block, list_items
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between
from mkdocs_retros.text.strings import flat


@dataclass(eq=False)
class RawEntry:
    """One entry, before anyone knows of what kind."""

    outline: Outline
    line: int
    holder: Token  # the tag that takes its anchor
    lead: Token | None  # its first run of text, where labels stand
    blocks: list[Block]
    cells: dict[str, str] = field(default_factory=dict)  # a table row's other cells, by column

    @classmethod
    def of(cls, outline: Outline, block: Block) -> "RawEntry":
        """The entry that a list item or any one block is."""
        blocks = [*block.children] if block.kind == "list_item" else [block]
        return cls(outline, block.line, block.token, block.lead, blocks)

    @classmethod
    def headed(cls, outline: Outline, heading: Block, below: Iterable[Block] = ()) -> "RawEntry":
        """The entry that a heading is, with the blocks below it."""
        return cls(outline, heading.line, heading.token, heading.lead, [heading, *below])

    @cached_property
    def text(self) -> str:
        """Its blocks and then its other cells, with an empty line between each two."""
        return "\n\n".join(filter(None, [self.prose, *self._named_cells()]))

    @property
    def prose(self) -> str:
        """The text without a row's other cells."""
        return "\n\n".join(filter(None, (block.text for block in self.blocks)))

    def one_line(self, skip: int = 0) -> str:
        """The text without its first `skip` characters, on one line on which a row's cells stay apart."""
        return " · ".join([flat(self.prose[skip:]), *self._named_cells()])

    def _named_cells(self) -> list[str]:
        return [f"{name}: {value}" if name else value for name, value in self.cells.items() if value]

    @property
    def nested(self) -> list["RawEntry"]:
        """The items of the lists inside it."""
        return [RawEntry.of(self.outline, item) for item in list_items(self.blocks[1:])]

    @property
    def opening(self) -> str:
        """The first run of text, when the entry starts with one."""
        text = str(self.lead.meta["text"]) if self.lead else ""
        return text if self.text.startswith(text) else ""

    @property
    def tokens(self) -> list[Token]:
        """The words and markup of the first run of text."""
        return (self.lead.children if self.lead else None) or []

    @property
    def checked(self) -> bool | None:
        """Whether its checkbox is ticked; None when it has none."""
        checked: bool | None = self.holder.meta.get("checked")
        return checked

    def extend(self, block: Block) -> None:
        """Take in a block that goes on from it."""
        if block.kind != "hr":
            self.blocks.append(block)
            vars(self).pop("text", None)

    def html(self, skip: int = 0) -> str:
        """The entry for another page, without its first `skip` characters."""
        prose, out = self.outline.prose, []
        for block in self.blocks:
            if self.lead and block.children and block.children[0].token is self.lead:
                lead = prose.inline(between(self.lead.children or [], skip))
                out.append(f"<p><strong>{lead}</strong></p>" if block.kind == "heading" else f"<p>{lead}</p>")
            else:
                out.append(prose.html(block.start, block.end))
        if cells := [escape(cell) for cell in self._named_cells()]:
            out.append(f'<p class="rt-muted">{" · ".join(cells)}</p>')
        return prose.excerpt("".join(out))


def is_blank(item: RawEntry) -> bool:
    """Whether an entry is a placeholder, or only says that there is nothing to report."""
    only_link = item.tokens and item.tokens[0].type == "link_open"
    return (is_placeholder(item.text.strip()) and not only_link) or says_nothing(item.text, item.outline.words)
