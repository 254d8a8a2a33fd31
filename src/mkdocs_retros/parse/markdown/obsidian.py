"""What Obsidian adds to Markdown, besides callouts: hidden comments, wiki links and more marks for tasks."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.text.fences import remove_from_prose, without_code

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
# "chart.png"
PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|avif|svg)$")
# what each further mark of a task says: "- [/] Half done"
TASK_MARKS = {"/": "in-progress", "~": "in-progress", "-": "dropped", ">": "deferred"}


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
    if found[1] and PICTURE.search(name):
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
    marks = {mark: said for mark, said in TASK_MARKS.items() if f"[{mark}] " in state.src}
    if "[+] " in state.src:
        marks.pop("-", None)  # a list of pluses and minuses
    if not marks:
        return
    for index, item in enumerate(state.tokens):
        if item.type == "list_item_open" and state.tokens[index + 1].type == "paragraph_open":
            _mark(item, state.tokens[index + 2], marks)


def _mark(item: Token, words: Token, marks: dict[str, str]) -> None:
    text = words.content
    if "checked" not in item.meta and text[:1] == "[" and text[2:4] == "] " and text[1] in marks:
        item.meta.update(checked=False, mark=marks[text[1]])
        item.attrs["class"] = f"task-list-item rt-task rt-task-{marks[text[1]]}"
        words.content = text[4:].lstrip()
