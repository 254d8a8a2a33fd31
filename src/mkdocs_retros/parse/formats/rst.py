"""reStructuredText, parsed by docutils and written again as Markdown. No other file is read, and no HTML passes."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from typing import NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

# The time that docutils takes grows with the square of the marks in one paragraph.
MOST_MARKS, LONGEST_FILE = 2000, 500_000
SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "line_length_limit": LONGEST_FILE,
}
# what Markdown would take for its own: "*", the "(" of "[a](b)", and the "#" or "1." that begins a line
SPECIAL = re.compile(
    r"[\\`*<&~|]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:]|(?<=\[)\[|^[#>=+!?:-]|(?<=^\d)[.)]", re.MULTILINE
)
# ":ref:`the runbook <runbook>`", a role that only Sphinx knows
ROLE = re.compile(r":[\w:+.-]{1,40}:`(?P<words>[^`<]*)(?:<(?P<target>[^`]*)>)?`")
# ".. toctree::", which only arranges pages
UNSHOWN_DIRECTIVE = re.compile(r"\.\. (?:toctree|contents|index|highlight|currentmodule|tabularcolumns)::")
EMPHASIS = {"emphasis": "*", "title_reference": "*", "strong": "**"}
UNSHOWN = (nodes.comment, nodes.target, nodes.substitution_definition, nodes.pending, nodes.label, nodes.meta)


class Line(NamedTuple):
    """A line of Markdown, and the line of the file that it comes from."""

    text: str
    source: int


def markdown_lines(text: str) -> list[Line] | None:
    """None for a text that docutils cannot read in good time, which is then better read as Markdown than not at all."""
    marks = max(sum(map(paragraph.count, "*`|_:")) for paragraph in text.split("\n\n"))
    if len(text) > LONGEST_FILE or marks > MOST_MARKS:
        return None
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(SETTINGS)
    document = utils.new_document("", settings)
    try:
        Parser().parse(text, document)
        written = list(_Writer(document).blocks(document.children))
    except Exception:  # docutils has no error of its own for nesting that is too deep, or a table that is too odd
        return None
    # Where docutils knows no line, it is that of the text before.
    sources, last = accumulate((max(line.source, 1) for line in written), max), text.count("\n") + 1
    return [Line(line.text, min(source, last)) for line, source in zip(written, sources, strict=True)]


class _Writer:
    def __init__(self, document: nodes.document) -> None:
        self._urls = {name: t["refuri"] for t in document.findall(nodes.target) for name in t["names"] if "refuri" in t}
        # Only plain replacements: the "date" directive would make each build differ.
        defined = document.substitution_defs.items()
        self._replacements = {name: node.astext()[:300] for name, node in defined if "date::" not in node.rawsource}

    def blocks(self, children: Iterable[nodes.Node]) -> Iterator[Line]:
        """Each block, and a blank line after it."""
        for child in children:
            if isinstance(child, nodes.Element) and (lines := list(self._block(child))):
                yield from lines
                if lines[-1].text:
                    yield Line("", 0)

    def _block(self, node: nodes.Element) -> Iterable[Line]:
        if isinstance(node, UNSHOWN) or "contents" in node["classes"]:
            return ()
        if isinstance(node, nodes.Admonition):
            return self._admonition(node)
        if write := getattr(self, f"_{node.tagname}", None):
            return list(write(node))
        if isinstance(node, nodes.FixedTextElement):
            return _code_block(node.astext(), node["classes"][1:2], _line_of(node))
        if isinstance(node, nodes.TextElement | nodes.image):
            lines = self._inline(node).split("\n")
            return [Line(text.strip(), _line_of(node) + number) for number, text in enumerate(lines)]
        return self.blocks(node.children)

    def _title(self, node: nodes.Element) -> Iterator[Line]:
        if not isinstance(node.parent, nodes.section):
            yield from self._rubric(node)
            return
        level = 0
        parent: nodes.Node | None = node.parent
        while isinstance(parent, nodes.section):
            level, parent = level + 1, parent.parent
        # Docutils gives the line of the underline.
        yield Line(f"{'#' * min(level, 6)} {self._one_line(node)}", _line_of(node) - 1)

    def _rubric(self, node: nodes.Element) -> Iterator[Line]:
        yield Line(f"**{self._one_line(node)}**", _line_of(node))

    _term = _rubric

    def _field(self, node: nodes.Element) -> Iterator[Line]:
        name, body = node.children
        label, lines = f"**{self._one_line(name)}:**", list(self.blocks(body.children))
        if body.children and isinstance(body.children[0], nodes.paragraph) and lines:
            yield from (Line(f"{label} {lines[0].text}", _line_of(node)), *lines[1:])
        else:
            yield from (Line(label, _line_of(node)), Line("", 0), *lines)

    def _bullet_list(self, node: nodes.Element) -> Iterator[Line]:
        for number, item in enumerate(node.children, node.get("start", 1)):
            marker = f"{number}. " if isinstance(node, nodes.enumerated_list) else "- "
            lines = list(self.blocks(item.children))[:-1] or [Line("", 0)]
            yield Line(marker + lines[0].text, lines[0].source)
            yield from _indented(lines[1:], " " * len(marker))

    _enumerated_list = _bullet_list

    def _block_quote(self, node: nodes.Element) -> Iterator[Line]:
        """A list that is indented for the eye is not a quotation."""
        if all(isinstance(child, nodes.Sequential) for child in node.children):
            return self.blocks(node.children)
        return (Line(f"> {line.text}", line.source) for line in self.blocks(node.children))

    def _footnote(self, node: nodes.Element) -> Iterator[Line]:
        yield Line(
            f"\\[{_escaped(' '.join(node['names']) or '#')}] {self._one_line(node.children[-1])}", _line_of(node)
        )

    def _transition(self, node: nodes.Element) -> Iterator[Line]:
        yield Line("***", _line_of(node))

    def _system_message(self, node: nodes.Element) -> Iterator[Line]:
        """What docutils would not read, such as a directive of Sphinx or `raw`, is shown as it was typed."""
        for typed in (child.astext() for child in node.findall(nodes.literal_block)):
            if (node["level"] > 2 or typed.startswith("..")) and not UNSHOWN_DIRECTIVE.match(typed):
                yield from _code_block(typed.rstrip(), [], 0)

    def _table(self, node: nodes.Element) -> Iterator[Line]:
        yield from self.blocks(child for child in node.children if isinstance(child, nodes.title))
        groups = (child for child in node.children if isinstance(child, nodes.tgroup))
        rows = [row for group in groups for part in group.children for row in part.children]
        width = max((len(row.children) for row in rows), default=0)
        for number, row in enumerate(rows):
            cells = [" ".join(map(self._one_line, cell.findall(_is_text_block))) for cell in row.children]
            yield Line(f"| {' | '.join(cells + [''] * (width - len(cells)))} |", _line_of(row))
            if number == 0:
                yield Line("|" + " - |" * width, 0)

    def _admonition(self, node: nodes.Element) -> Iterator[Line]:
        opening, children = f"!!! {node.tagname}", node.children
        if children and isinstance(children[0], nodes.title):
            opening, children = f'!!! note "{self._one_line(children[0])}"', children[1:]
        yield Line(opening, _line_of(node))
        yield from _indented(self.blocks(children), "    ")

    def _one_line(self, node: nodes.Node) -> str:
        return " ".join(self._inline(node).split())

    def _inline(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return _escaped(node.astext())
        if isinstance(node, nodes.literal):
            return _code_span(node.astext())
        if isinstance(node, nodes.image):
            return f"![{_escaped(node.get('alt', ''))}](<{node['uri']}>)"
        if isinstance(node, nodes.substitution_reference):
            return _escaped(self._replacements.get(node["refname"], node.rawsource))
        if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
            return f"\\[{_escaped(node.get('refname', '#'))}]"
        if isinstance(node, nodes.problematic) and (role := ROLE.fullmatch(node.astext())):
            return _escaped(role["words"].strip() or role["target"] or "")
        words = "".join(map(self._inline, node.children))
        if isinstance(node, nodes.reference) and (url := node.get("refuri") or self._urls.get(node.get("refname"))):
            return f"[{words}](<{url}>)"
        mark = EMPHASIS.get(node.tagname, "")
        return f"{mark}{words}{mark}"


def _is_text_block(node: nodes.Node) -> bool:
    is_block = isinstance(node, nodes.paragraph | nodes.line | nodes.term | nodes.literal_block)
    return is_block and not isinstance(node.parent, nodes.system_message)


def _line_of(node: nodes.Node) -> int:
    return next((part.line for part in node.findall(nodes.Element) if part.line), 0)


def _escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text)


def _indented(lines: Iterable[Line], indent: str) -> Iterator[Line]:
    return (Line(line.text and indent + line.text, line.source) for line in lines)


def _fence(code: str, least: int) -> str:
    return next(fence for length in count(least) if (fence := "`" * length) not in code)


def _code_span(code: str) -> str:
    fence = _fence(code, 1)
    return f"{fence} {code} {fence}" if "`" in code else f"`{code}`"


def _code_block(code: str, language: list[str], line: int) -> list[Line]:
    fence = _fence(code, 3)
    return [Line(text, line) for text in (fence + "".join(language), *code.split("\n"), fence)]
