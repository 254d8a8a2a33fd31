"""What other tools add to Markdown: boxes, and Obsidian's hidden comments, wiki links and marks for tasks.

Admonitions, folded blocks, tabs and callouts each become a `box` with a `box_title`, in the markup of Material's
admonitions. A box's `meta` has its `kind`, and its title's says whether the author `named` it.
"""

import re
from dataclasses import dataclass

from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mkdocs_retros.collect.paths import IMAGE_ENDINGS
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.text.markdown import remove_from_prose, without_code

INDENT = 4
# '!!! note', '???+ failure "Details"', '=== "Web"', each above indented lines
INDENTED = re.compile(
    r'(?:(?P<mark>!!!|\?\?\?\+?) ?(?P<kind>[A-Za-z][\w-]{0,30}+)?(?: [a-z]{1,9}){0,3}+|===[+!]{0,2}(?= "))'
    r'(?: +"(?P<title>.*)")?'
)
# ":::tip Title", ":::note[Title]", ":::{tip}", '::: {.callout-note title="Title"}', "/// note | Title"; or a bare ":::"
FENCED = re.compile(r"^[ \t>]*+(?P<mark>:{3,}+|/{3,}+)[ \t]*+(?P<rest>.*)", re.MULTILINE)
# what follows the colons of any of those
FENCED_NAME = re.compile(r"\{?(?:#[\w-]+ )?[.#]?(?:callout-)?(?P<kind>[A-Za-z][\w-]{0,30})(?P<more>.*)")
# the 'title="Causes"' among Pandoc's attributes
TITLE_ATTRIBUTE = re.compile(r'\btitle="([^"]*)"')
# Obsidian's "[!failure]- Title", which opens a quotation
CALLOUT = re.compile(r"\[!(?P<kind>[A-Za-z][\w-]{0,30})\](?P<fold>[+-]?)(?P<title>.*)\n?")

# the kinds that Material has a colour and an icon for, each with its other names
STYLES = {
    "note": (),
    "abstract": ("summary", "tldr"),
    "info": ("todo", "seealso"),
    "tip": ("hint", "important"),
    "success": ("check", "done"),
    "question": ("help", "faq"),
    "warning": ("caution", "attention"),
    "failure": ("fail", "missing"),
    "danger": ("error",),
    "bug": (),
    "example": (),
    "quote": ("cite",),
}
STYLE_OF = {name: style for style, others in STYLES.items() for name in (style, *others)}
_UNMARKED = r"[^%\n]++|%(?!%)"
# "%%not for the site%%". One that begins a line may go on for paragraphs; "50%%" and Mermaid's "%%{init" begin none.
COMMENT = re.compile(
    rf"^[ \t>]{{0,20}}+%%(?!\{{)(?:{_UNMARKED}|\n)*+%%|(?<![\d%\\])%%(?!\{{)(?:{_UNMARKED}|\n(?![ \t]*\n))*+%%",
    re.MULTILINE,
)
# "%%" alone on its line, which hides all that follows when no other does
OPEN_COMMENT = re.compile(r"^%%[ \t]*$", re.MULTILINE)
# "[[Sprint 4]]", "[[Sprint 4#Actions|last time]]", "![[chart.png]]"; not "[[ -f a ]]" or "[[1]](url)"
WIKI_LINK = re.compile(r"(!?)\[\[(?![\s\"']|#\d)([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{1,200}))?\]\](?!\()")
# what each further mark of a task says: "- [/] Half done"
TASK_MARKS = {"[/] ": "in-progress", "[~] ": "in-progress", "[-] ": "dropped", "[>] ": "deferred"}


@dataclass(frozen=True)
class Box:
    """How a box is typed. With a title of None, it is called after its kind; with an empty one, it has none."""

    kind: str
    title: str | None = None
    fold: str = ""  # "-" when it is shut at first, and "+" when it is open

    def opening(self, lines: list[int]) -> list[Token]:
        """The box's opening token, and those of its title."""
        box = Token("box_open", self._tag, 1, map=lines, block=True, meta={"kind": self.kind})
        box.attrs["class"] = self._classes
        if self.fold == "+":
            box.attrs["open"] = ""
        if self.title == "" and not self.fold:
            return [box]
        tag, line = ("summary" if self.fold else "p"), [lines[0], lines[0] + 1]
        title = Token("box_title_open", tag, 1, map=line, block=True, meta={"named": bool(self.title)})
        if not self.fold:
            title.attrs["class"] = "rt-tab-title" if self.kind == "tab" else "admonition-title"
        words = Token("inline", "", 0, map=line, content=self.title or self.kind.capitalize(), children=[], block=True)
        return [box, title, words, Token("box_title_close", tag, -1, block=True)]

    def closing(self) -> Token:
        """The token that ends the box."""
        return Token("box_close", self._tag, -1, block=True)

    @property
    def _tag(self) -> str:
        return "details" if self.fold else "div"

    @property
    def _classes(self) -> str:
        if self.kind == "tab":
            return "rt-tab"
        if self.kind == "group":
            return "rt-div"
        style = STYLE_OF.get(self.kind, "note")
        return style if self.fold else f"admonition {style}"


def indented_box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for `!!!`, `???` and `===`."""
    begin = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith(("!!!", "???", "==="), begin) or state.is_code_block(start):
        return False
    found = INDENTED.fullmatch(state.src[begin : state.eMarks[start]].rstrip())
    if not found or not (found["kind"] or found["title"]):
        return False
    indent = state.sCount[start] + INDENT
    first = state.skipEmptyLines(start + 1)
    # "!!! urgent" above nothing that is indented is only an exclamation.
    if not found["title"] and (first >= end or state.sCount[first] < indent):
        return False
    if silent:
        return True
    last = start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    kind = (found["kind"] or "note").lower() if found["mark"] else "tab"
    _push(state, Box(kind, found["title"], {"???": "-", "???+": "+"}.get(found["mark"], "")), start, last, indent)
    state.line = last
    return True


def fenced_box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The block rule for `:::` and `///`."""
    begin = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith((":::", "///"), begin) or state.is_code_block(start):
        return False
    if "box_ends" not in state.env:
        state.env["box_ends"] = _fence_pairs(state.src)
    last = state.env["box_ends"].get(start, end)
    found = FENCED_NAME.match(state.src[begin : state.eMarks[start]].lstrip(":/ \t"))
    if last >= end or not found:
        return False
    if not silent:
        _push(state, _fenced(found["kind"].lower(), found["more"].strip()), start, last, state.blkIndent)
        state.line = last + 1
    return True


def _fence_pairs(text: str) -> dict[int, int]:
    """The line that closes each line that opens a box."""
    pairs = {}
    opened: list[int] = []
    for number, line in enumerate(without_code(text).split("\n")):
        if found := FENCED.match(line):
            if found["rest"].strip():
                opened.append(number)
            elif opened:
                pairs[opened.pop()] = number
    return pairs


def _fenced(kind: str, more: str) -> Box:
    attributes, brace, words = more.rpartition("}")
    stated = TITLE_ATTRIBUTE.search(attributes)
    title = (stated[1] if stated else words.strip(" |:").removeprefix("[").removesuffix("]")) or None
    if kind in ("details", "dropdown") or 'collapse="true"' in attributes:
        return Box(kind, title, "-")
    if brace and not title and kind not in STYLE_OF:
        return Box("group", "")  # such as Pandoc's "::: {.column}"
    return Box(kind, title)


def _push(state: StateBlock, box: Box, start: int, last: int, indent: int) -> None:
    outer = state.blkIndent, state.lineMax
    state.tokens += box.opening([start, last])
    state.blkIndent, state.lineMax = indent, last
    state.level += 1
    state.md.block.tokenize(state, start + 1, last)
    state.level -= 1
    state.blkIndent, state.lineMax = outer
    state.tokens.append(box.closing())


def callouts(state: StateCore) -> None:
    """The core rule that makes a box of each quotation that opens with `[!kind]`."""
    if "[!" not in state.src:
        return
    tokens: list[Token] = []
    ends: list[Token | None] = []
    for token in state.tokens:
        if token.type == "blockquote_open":
            ends.append(None)
        elif token.type == "blockquote_close":
            tokens.append(ends.pop() or token)
            continue
        tokens.append(token)
        opens_a_quotation = token.type == "paragraph_close" and len(tokens) > 3 and tokens[-4].type == "blockquote_open"
        if opens_a_quotation and (found := CALLOUT.match(tokens[-2].content)):
            box = Box(found["kind"].lower(), found["title"].strip() or None, found["fold"])
            tokens[-4:] = box.opening(tokens[-4].map or [0, 1]) + _rest_of(tokens[-3:], found.end())
            ends[-1] = box.closing()
    state.tokens[:] = tokens


def _rest_of(paragraph: list[Token], start: int) -> list[Token]:
    """A paragraph without its first line."""
    opening, words, closing = paragraph
    if not (rest := words.content[start:].lstrip()):
        return []
    lines = opening.map and [opening.map[0] + 1, opening.map[1]]
    return [opening.copy(map=lines), words.copy(map=lines, content=rest), closing]


def without_comments(text: str, report: Report) -> str:
    """The text without its `%%comments%%`, and with every other line where it was."""
    if "%%" not in text:
        return text
    text = remove_from_prose(COMMENT, text)
    if found := OPEN_COMMENT.search(without_code(text)):
        line = text.count("\n", 0, found.start()) + 1
        report.add(line, "unclosed-block", "this %% comment is never closed, so nothing below it is shown or counted")
        return text[: found.start()] + "\n" * text.count("\n", found.start())
    return text


def wiki_link(state: StateInline, silent: bool) -> bool:
    """The inline rule for `[[name]]`. Its `meta` has the reference, which `link/wiki.py` resolves."""
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    # A silent call looks for the end of an ordinary link's words, in which brackets are only brackets.
    if silent or not found or state.linkLevel or not any(map(str.isalpha, found[2])):
        return False
    name = found[2].strip()
    if found[1] and name.lower().endswith(IMAGE_ENDINGS):
        image = state.push("image", "img", 0)
        image.content, image.meta["reference"] = name, ("embed", name)
    else:
        state.push("link_open", "a", 1).meta["reference"] = ("wiki", name)
        state.push("text", "", 0).content = (found[3] or name.removeprefix("#").replace("#", " > ")).strip()
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def task_marks(state: StateCore) -> None:
    """The core rule that makes an unticked task of `- [/] …`, with what it says as the `mark` of its `meta`."""
    marks = {mark: said for mark, said in TASK_MARKS.items() if mark in state.src}
    if "[+] " in state.src:
        marks.pop("[-] ", None)  # a list of pluses and minuses
    if not marks:
        return
    for index, item in enumerate(state.tokens):
        if item.type == "list_item_open" and state.tokens[index + 1].type == "paragraph_open":
            words = state.tokens[index + 2]
            if "checked" not in item.meta and (mark := marks.get(words.content[:4])):
                item.meta.update(checked=False, mark=mark)
                item.attrs["class"] = f"task-list-item rt-task rt-task-{mark}"
                words.content = words.content[4:].lstrip()
