"""A Markdown text, parsed and sorted into its sections, and what readers want drawn on its page."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from markdown_it.token import Token

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.markdown.anchors import Anchors, github_anchor
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LISTS, LONGEST_TITLE, UNKNOWN_LINE, Block, Section
from mkdocs_retros.parse.markdown.extensions import STYLE_OF, without_comments
from mkdocs_retros.parse.markdown.parser import heading_line, parser_for
from mkdocs_retros.parse.markdown.prose import Prose
from mkdocs_retros.parse.markdown.tokens import Settled
from mkdocs_retros.text.headings import ENTRY_ROLES, Vocabulary
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import means

MOST_WORDS_OF_A_MEETING = 5
BOXES = ("box", "alert")
OUTCOMES = ("success", "failure", "danger", "bug")  # the styles of box that are more than an aside


class Outline:
    """A Markdown text, parsed once."""

    def __init__(self, text: str, lines: list[int] | None, words: Vocabulary, report: Report) -> None:
        self.words, self.report = words, report
        text = without_comments(text, report)
        self.env: dict[str, Any] = {"vocabulary": words, "is_document": True}
        self.translated = lines is not None
        self.source = _by_source_line(text.split("\n"), lines)
        tokens = parser_for(text).parse(text, self.env)
        self._check_closed(tokens)
        if lines:
            _map_to_source(tokens, lines)
        settled = Settled(tokens, report, translated=self.translated)
        self.prose, self._names = Prose(settled), Anchors(settled.sorter.anchors)
        self.references, self.footnotes = tuple(settled.references.values()), settled.footnotes
        self.blocks = _blocks(tokens)
        self.root = Section("", 0, 1, None)
        self.sections = [self.root]
        self._sections(self.blocks, self.root)
        self.anchors = frozenset(self._names.taken)  # of the headings, and the author's own

    def html(self, blocks: list[Block]) -> str:
        """Some blocks, as an excerpt for another page."""
        return self.prose.excerpt("".join(self.prose.html(block.start, block.end) for block in blocks))

    def pass_over(self, texts: Collection[str]) -> None:
        """Take the paragraphs and bullets with these words out of their sections. The page still shows them."""
        for section in self.sections if texts else ():
            for block in section.blocks:
                if block.kind in LISTS:
                    block.children = [item for item in block.children if flat(item.text) not in texts]
            section.blocks = [block for block in section.blocks if block.text and flat(block.text) not in texts]

    def _check_closed(self, tokens: list[Token]) -> None:
        """A code block or comment that is never closed swallows the rest of the file."""
        last = tokens[-1] if tokens else None
        if not (last and last.map):
            return
        open_fence = last.type == "fence" and last.map[1] - last.map[0] - last.content.count("\n") < 2
        open_html = last.type == "html_block" and "\n\n#" in last.content and not last.content.rstrip().endswith(">")
        if open_html or (open_fence and "\n#" in last.content):
            what = "code block" if open_fence else "HTML block"
            self.report.add(
                last.map[0] + 1, "unclosed-block", f"this {what} is never closed, so nothing below it is counted"
            )

    def _sections(self, blocks: list[Block], home: Section) -> Section:
        """Sort blocks into sections from `home` on, and give the section that the last of them is in."""
        current = home
        for block, following in zip_longest(blocks, blocks[1:]):
            if block.kind in BOXES and self._holds_entries(block):
                current = self._unboxed(block, current)
            elif section := (
                self._meeting_at(block, following) or self._opened_by(block) or self._opened_by_words(block, following)
            ):
                current = self._add(section, _parent(section, current, home))
            else:
                current.blocks.append(block)
        return current

    def _add(self, section: Section, parent: Section) -> Section:
        section.parent = parent
        if section.heading:
            section.heading.opens = section
        parent.children.append(section)
        self.sections.append(section)
        return section

    def _holds_entries(self, box: Block) -> bool:
        """A box of prose alone is an aside, such as a template's hint, unless its kind or its title says otherwise."""
        kind = box.token.meta["kind"].lower()
        if kind not in STYLE_OF or STYLE_OF[kind] in OUTCOMES:
            return True
        title = _box_title(box)
        if title and title.token.meta.get("named") and self.words.entry_role(flat(title.text)):
            return True
        return any(child.kind in (*LISTS, *BOXES, "table", "heading") for child in box.children)

    def _unboxed(self, box: Block, current: Section) -> Section:
        """A box's title is a heading that lasts as long as the box, if we know it or it states an outcome."""
        title = _box_title(box)
        blocks = box.children[1:] if title else box.children
        inside = current
        if title and title.token.meta.get("named") and (section := self._titled(box, title)):
            inside = self._add(section, _parent(section, current, self.root) if section.meaning else current)
        last = self._sections(blocks, inside)
        return last if any(block.kind == "heading" for block in blocks) else current

    def _titled(self, box: Block, title: Block) -> Section | None:
        words = flat(title.text)[:LONGEST_TITLE]
        if self.words.entry_role(words):
            return Section(words, KNOWN_LINE, title.line, title, meaning=self.words.meaning(words))
        is_outcome = STYLE_OF.get(box.token.meta["kind"]) in OUTCOMES
        if not is_outcome or any(block.kind in (*LISTS, *BOXES, "table") for block in box.children):
            return None
        return Section(words, UNKNOWN_LINE, title.line, title)

    def _meeting_at(self, block: Block, following: Block | None) -> Section | None:
        """A line such as "Sprint 2:" straight above "Start:" is a heading over that one, and those that follow."""
        if not (block.kind == "paragraph" and following and following.kind == "paragraph"):
            return None
        title, below = block.text.rstrip(":： "), heading_line(following.children[0].token.content)
        if not (below and len(title.split()) <= MOST_WORDS_OF_A_MEETING and self.words.entry_role(below)):
            return None
        *_, name, number = ["", "", *title.split()]
        if not (number.lstrip("#").isdecimal() and means(name, "period")) or self.words.meaning(title):
            return None
        return Section(title, KNOWN_LINE - 1, block.line, block, anchor=self._names.claim(github_anchor(title)))

    def _opened_by(self, block: Block) -> Section | None:
        if block.kind == "heading":
            title = flat(block.text)[:LONGEST_TITLE]
            section = Section(title, int(block.token.tag[1]), block.line, block, meaning=self.words.meaning(title))
            section.anchor = self._names.claim(github_anchor(block.token.meta.get("id") or block.typed))
            return section
        if block.kind != "paragraph" or not (line := heading_line(block.children[0].token.content)):
            return None
        meaning = self.words.meaning(line)
        is_bold = not block.children[0].token.content.rstrip(":：").endswith(line)
        # A plain "Two things went wrong in the deploy:" leads into a list, and is no heading.
        if not is_bold and len(line.split()) > (7 if meaning and meaning.role in ENTRY_ROLES else 3):
            return None
        title = flat(block.text).rstrip(":： ")
        return Section(title, KNOWN_LINE if meaning else UNKNOWN_LINE, block.line, block, meaning=meaning)

    def _opened_by_words(self, block: Block, following: Block | None) -> Section | None:
        """A known heading in other dress: as `<summary>` or `<h3>`, or as any line straight above a list."""
        above_list = block.kind == "paragraph" and following is not None and following.kind in LISTS
        if not (above_list or block.kind == "html_block"):
            return None
        title = block.text.strip()
        meaning = None if "\n" in title or title.endswith(".") else self.words.meaning(title)
        is_heading = meaning and (meaning.whole or title.endswith("?"))
        return Section(title, KNOWN_LINE, block.line, block, meaning=meaning) if is_heading else None


def _parent(section: Section, current: Section, home: Section) -> Section:
    """The section that a new one belongs to. Only a real heading leaves `home`, which may be a box."""
    # "Start:" after "Notes:" is its sibling, and so is an unknown "Ideas:" after "Start:".
    while current.parent and current.level >= min(section.level, KNOWN_LINE):
        if current is home and section.is_stand_in:
            break
        current = current.parent
    return current


def _box_title(box: Block) -> Block | None:
    return next((child for child in box.children[:1] if child.kind in ("box_title", "alert_title")), None)


def _map_to_source(tokens: list[Token], lines: list[int]) -> None:
    """Make the tokens of a translation count the lines of the file."""
    for token in tokens:
        if token.map:
            token.map = [lines[token.map[0]] - 1] * 2


def _blocks(tokens: list[Token]) -> list[Block]:
    top: list[Block] = []
    opened: list[Block] = []
    line = 1
    for index, token in enumerate(tokens):
        if token.nesting < 0:
            opened.pop().end = index + 1
            continue
        line = token.map[0] + 1 if token.map else line
        block = Block(token.type.removesuffix("_open"), token, line, index, index + 1)
        (opened[-1].children if opened else top).append(block)
        if token.nesting:
            opened.append(block)
    return top


def _by_source_line(written: list[str], lines: list[int] | None) -> list[str]:
    """For each line of the file, the first line of Markdown that was made of it."""
    if not lines:
        return written
    made = {line: text for line, text in reversed(list(zip(lines, written, strict=False))) if text}
    return [made.get(line, "") for line in range(1, max(lines) + 1)]


@dataclass(frozen=True)
class Chips:
    """The labels in a friction item's first run of text, and the number of the item."""

    labels: tuple[tuple[str, int, int], ...]  # each with where it starts and ends in the text
    inferred: tuple[str, ...]
    item: int | None


class Annotations:
    """Anchors and chips, each beside the token that it belongs to."""

    def __init__(self, outline: Outline) -> None:
        self._names = Anchors(outline.anchors)
        self.anchors: list[tuple[Token, str]] = []
        self.chips: list[tuple[Token, Chips]] = []

    def anchor(self, holder: Token, wanted: str) -> str:
        """Give a tag an anchor that no heading has, as close to `wanted` as can be."""
        anchor = self._names.claim(wanted)
        self.anchors.append((holder, anchor))
        return anchor

    def mark(
        self,
        lead: Token | None,
        labels: Iterable[tuple[str, int, int]] = (),
        inferred: Iterable[str] = (),
        item: int | None = None,
    ) -> None:
        """Draw the labels in a run of text as chips, and end it with the theme of the friction item numbered `item`."""
        if lead is not None:
            self.chips.append((lead, Chips(tuple(labels), tuple(inferred), item)))
