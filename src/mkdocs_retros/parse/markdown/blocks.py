"""The shapes that every reader works on: sections that hold blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it.token import Token

from mkdocs_retros.text.headings import Meaning
from mkdocs_retros.text.strings import flat

# A bold or plain line is a heading below all real ones; one that we do not know is lower still.
KNOWN_LINE, UNKNOWN_LINE = 7, 8
LISTS = ("bullet_list", "ordered_list")
LONGEST_TITLE = 300


@dataclass(eq=False)
class Block:
    """A paragraph, list, item, table or the like, with the blocks inside it."""

    kind: str  # a token's type without "_open"
    token: Token
    line: int
    start: int
    end: int  # one past its last token
    children: list["Block"] = field(default_factory=list)
    opens: "Section | None" = None  # the section whose heading it is

    @cached_property
    def text(self) -> str:
        """Lines are parted by one line end, and blocks by two."""
        if "text" in self.token.meta:
            return str(self.token.meta["text"])
        return self.token.content + "\n\n".join([child.text for child in self.children if child.text])

    @property
    def typed(self) -> str:
        """The words of a heading, from which its anchor is made."""
        return str(self.children[0].token.meta["typed"])[:LONGEST_TITLE]

    def walk(self) -> Iterator["Block"]:
        """This block and all inside it."""
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def rows(self) -> list["Block"]:
        """Of a table, with its header first. Confluence leaves the header empty, and puts the names below it."""
        rows = [row for part in self.children if part.kind in ("thead", "tbody") for row in part.children]
        return rows[1:] if len(rows) > 2 and not rows[0].text and _is_all_bold(rows[1]) else rows

    @property
    def cells(self) -> list[str]:
        """Of a row, the text of each cell on one line."""
        return [flat(cell.text) for cell in self.children]

    @property
    def items(self) -> list["Block"]:
        """Of a list. Any other block has none."""
        return self.children if self.kind in LISTS else []

    @property
    def points(self) -> list["Block"]:
        """The parts that each say one thing: the items of a list, or any other block whole."""
        return self.children if self.kind in LISTS else [self]

    @property
    def lead(self) -> Token | None:
        """The first run of inline text."""
        return self.token if self.kind == "inline" else next(filter(None, (part.lead for part in self.children)), None)


@dataclass(eq=False)
class Section:
    """A heading, or a line that stands in for one, with what lies under it."""

    title: str
    level: int
    line: int
    heading: Block | None
    parent: "Section | None" = None
    meaning: Meaning | None = None
    anchor: str = ""
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def role(self) -> str | None:
        """What its heading says that it holds."""
        return self.meaning.role if self.meaning else None

    @property
    def sure_role(self) -> str | None:
        """The role of a heading that is a known phrase, and does not only have one in it."""
        return self.meaning.role if self.meaning and self.meaning.whole else None

    @property
    def is_stand_in(self) -> bool:
        """Whether its heading is only a line, in bold or with a colon."""
        return self.level >= KNOWN_LINE

    @property
    def opens_with_list(self) -> bool:
        """Whether a list stands straight under its heading."""
        return bool(self.blocks) and self.blocks[0].kind in LISTS

    def walk(self) -> Iterator["Section"]:
        """This section and all below it."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Section"]:
        """The sections around it, nearest first."""
        section = self.parent
        while section:
            yield section
            section = section.parent

    def upwards(self) -> list["Section"]:
        """This section, and then those around it."""
        return [self, *self.ancestors()]

    def content(self) -> list[Block]:
        """Every block below the heading, with those of sub-sections and their headings."""
        blocks = [block for section in self.walk() for block in (section.heading, *section.blocks) if block]
        return blocks[1:] if self.heading else blocks


def list_items(blocks: Iterable[Block]) -> list[Block]:
    """The items of the lists among these blocks."""
    return [item for block in blocks for item in block.items]


def walk_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """These blocks, and all inside them."""
    for block in blocks:
        yield from block.walk()


def _is_all_bold(row: Block) -> bool:
    return all(cell.lead.content.startswith(("**", "__")) for cell in row.children if cell.lead and cell.text)
