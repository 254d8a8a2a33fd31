"""The entries of a section, whether its author wrote bullets, sub-headings, table rows or paragraphs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

from markdown_it.token import Token

from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, LISTS, Block, Outline, Section
from mkdocs_retros.parse.markdown.prose import between, flat
from mkdocs_retros.parse.retro.blank_entries import is_placeholder, says_nothing

# "1. Slow CI", "F2 — Wrong ids", "Challenge 3: Reviews", "🔹 1. …"
NUMBERED = re.compile(r"\W{0,4}(?:[A-Za-z]{1,12}[ -]?)?#?\d{1,3}[.):：]?(?:\s|$)")
# a cell that only numbers its row: "3", "AI-2", "#4"
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{0,3}-?|#)\d{1,4}\.?")
# "Impact: none", "Self-identified after the run failed"
GOES_ON = re.compile(r"(?i)impact\b[^:]{0,20}:|(?:self|user|reviewer)-\w+|(?:owner|action|fix|resolution):")
# "**Slow CI** …", "✅ **Fast reviews** …"
BOLD_OPENING = re.compile(r"[^\w\s*]{0,3} ?(?:\*\*|__)")
# "1. Slow CI", "F2 — Wrong ids"; not "3 tests failed"
ENTRY_TITLE = re.compile(r"\W{0,4}[A-Z]{0,2}\d{1,3}(?:[.):] | [—–-] )")
# "Deploys were fast."; not "It broke. We waited." or "Then it broke again."
ONE_SENTENCE = re.compile(
    r"(?i)(?!(?:then|this|that|it|they|but|so|and|as a result)\b)(?:[^.!?。\n]|\.\w){1,140}[.!。]?"
)
WORDS_IN_A_GROUP_NAME = 3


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
    def tokens(self) -> list[Token]:
        """The words and markup of the first run of text."""
        return (self.lead.children if self.lead else None) or []

    @property
    def checked(self) -> bool | None:
        checked: bool | None = self.holder.meta.get("checked")
        return checked

    def extend(self, block: Block) -> None:
        if block.kind != "hr":
            self.blocks.append(block)
            vars(self).pop("text", None)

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


def entries(
    outline: Outline, section: Section, is_labelled: Callable[[RawEntry], bool]
) -> Iterator[RawEntry | Section]:
    """Everything listed in a section, at any depth. A sub-section with a meaning of its own is handed back unread."""
    parts = [child for child in section.children if not has_own_meaning(child)]
    as_entries = _are_entries(outline, parts, is_labelled)
    yield from _listed(outline, section, is_labelled, parts)
    for child in section.children:
        if has_own_meaning(child):
            yield child
        elif as_entries and child.heading:
            blocks = [child.heading, *(block for block in child.content() if block.kind != "hr")]
            yield RawEntry(outline, child.line, child.heading.token, child.heading.lead, blocks)
        else:
            yield from entries(outline, child, is_labelled)


def has_own_meaning(section: Section) -> bool:
    """Whether a section inside another is more than one of its entries, as "2. Challenges were met early" is not."""
    if not (section.meaning and section.meaning.whole):
        return False
    # Under "What went wrong", a bold "Impact:" or "Action:" is a field of the entry above it.
    return section.level < KNOWN_LINE or (section.role != "other" and not section.title.lower().endswith("action"))


def is_blank(item: RawEntry) -> bool:
    only_link = item.lead and item.lead.children and item.lead.children[0].type == "link_open"
    return (is_placeholder(item.text.strip()) and not only_link) or says_nothing(item.text, item.outline.words)


def rows(outline: Outline, table: Block, without: int | None = None) -> Iterator[RawEntry]:
    """Each row as an entry, leaving out the column numbered `without`."""
    header, *body = table.rows
    names, means = [flat(cell.text) for cell in header.children], outline.words.means
    kept = {n: name for n, name in enumerate(names) if n != without}
    columns = [n for n, name in kept.items() if not any(means(name, kind) for kind in ("owner", "status", "date"))]
    subjects = [n for n in columns if means(names[n], "subject")]
    for row in body:
        cells = row.children
        wordy = [n for n in columns if not (ROW_NUMBER.fullmatch(cells[n].text) or is_placeholder(cells[n].text))]
        if subjects and not any(cells[n].text for n in subjects):
            continue
        if wordy:
            # The column named for the entry itself, or else the first that holds more than a category.
            main = min(wordy, key=lambda n: (n not in subjects, len(cells[n].text.split()) <= 2))
            others = {name: flat(cells[n].text) for n, name in kept.items() if n != main and name != "#"}
            yield RawEntry(outline, row.line, row.token, cells[main].lead, [cells[main]], others)


def _are_entries(outline: Outline, parts: list[Section], is_labelled: Callable[[RawEntry], bool]) -> bool:
    """Sub-headings are entries ("1. Slow CI", then prose) or groups of them ("Process", then a list)."""
    votes = 0
    for part in parts:
        if _has_sure_entries(outline, part.blocks, is_labelled):
            return False
        votes += 1 if _reads_as_entry(part) else -1
    return votes > 0


def _has_sure_entries(outline: Outline, blocks: list[Block], is_labelled: Callable[[RawEntry], bool]) -> bool:
    """Labelled items and checkboxes are entries, whatever stands above them."""
    listed = (RawEntry.of(outline, item) for block in blocks if block.kind in LISTS for item in block.children)
    return any(is_labelled(item) or item.checked is not None for item in listed)


def _reads_as_entry(part: Section) -> bool:
    first = next((block for block in part.blocks if block.kind != "html_block"), None)
    numbered = bool(NUMBERED.match(part.title))
    if first is None:
        # The bold lines under "1. Slow CI" are its fields, unless they are numbered themselves.
        only_fields = all(child.level >= KNOWN_LINE and not NUMBERED.match(child.title) for child in part.children)
        return not part.children or (numbered and only_fields)
    if first.kind in (*LISTS, "table"):
        return numbered or len(part.title.split()) > WORDS_IN_A_GROUP_NAME
    if _is_numbered_in_bold(first):
        return False
    has_list = any(block.kind in LISTS for block in part.blocks)
    return numbered or not (has_list and first.text.rstrip().endswith(":"))


def _listed(
    outline: Outline, section: Section, is_labelled: Callable[[RawEntry], bool], parts: list[Section]
) -> list[RawEntry]:
    blocks = [inner for block in section.blocks for inner in _unquoted(block)]
    has_list = any(block.kind in LISTS for block in blocks)
    as_prose = not (parts or has_list or any(block.kind == "table" for block in blocks))
    as_account = as_prose and not _are_points(outline, blocks)
    items: list[RawEntry] = []
    in_bold = any(map(_is_numbered_in_bold, blocks)) and not _has_sure_entries(outline, blocks, is_labelled)
    under_bold = False  # what follows "**1. Slow CI** …" explains it
    for block in blocks:
        if in_bold and _is_numbered_in_bold(block):
            items.append(RawEntry.of(outline, block))
            under_bold = True
        elif under_bold:
            items[-1].extend(block)
        elif block.kind in LISTS:
            items += [RawEntry.of(outline, child) for child in block.children]
        elif block.kind == "table" and not has_list:
            items += rows(outline, block)
        elif block.kind == "paragraph":
            item = RawEntry.of(outline, block)
            if is_labelled(item):
                items.append(item)
            elif items and (GOES_ON.match(block.text) or (as_account and not _opens_in_bold(block))):
                # Paragraphs are one account, unless each is one short sentence or begins with words in bold.
                items[-1].extend(block)
            elif as_prose and not _is_prompt(item):
                items.append(item)
    return items


def _are_points(outline: Outline, blocks: list[Block]) -> bool:
    """Whether paragraphs are a list without bullets. What follows "None." only explains it."""
    texts = (block.text for block in blocks if block.kind == "paragraph")
    return all(ONE_SENTENCE.fullmatch(text) and not says_nothing(text, outline.words) for text in texts)


def _unquoted(block: Block) -> list[Block]:
    is_quoted_list = block.kind == "blockquote" and all(child.kind in LISTS for child in block.children)
    return block.children if is_quoted_list else [block]


def _opens_in_bold(block: Block) -> bool:
    return block.kind == "paragraph" and bool(BOLD_OPENING.match(block.children[0].token.content))


def _is_numbered_in_bold(block: Block) -> bool:
    return _opens_in_bold(block) and bool(ENTRY_TITLE.match(block.text))


def _is_prompt(item: RawEntry) -> bool:
    """A template's question or hint, such as "What have you liked?" or a line in italics."""
    children = (item.lead.children if item.lead else None) or []
    in_italics = bool(children) and children[0].type == "em_open" and children[-1].type == "em_close"
    return in_italics or item.text.rstrip().endswith(("?", "？", ":", "："))
