"""MDX, Quarto, ERB and reStructuredText, turned into Markdown by the file's ending. Their code is never run."""

import re
from dataclasses import dataclass

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.reading import Format, Translation
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.markdown import remove_from_prose, replace_in_prose, without_code

# "# <%= current_page.data.title %>", which repeats the title of the front matter
COMPUTED_HEADING = re.compile(r"^#{1,6} +<%=[^%\n]{0,200}%>[ \t]*$", re.MULTILINE)
# "<% if live %>", "<%# a comment %>", "<%= partial 'contact' %>"
TAG = re.compile(r"<%(?P<prints>=?)(?P<ruby>(?:[^%<]|%(?!>)|<(?!%))*+)%>")
_ATTRIBUTES = r"\{(?:[#.]\w|\w{1,20}=|-(?=\}))[^{}\n]{0,300}\}"
# the "{#sec-causes .unnumbered}" that ends a heading, and the "{width=50%}" after an image or a code span
ATTRIBUTES = re.compile(rf"(?<=[)`\0]){_ATTRIBUTES}|(?<![:\s]) {_ATTRIBUTES}[ \t]*$", re.MULTILINE)
# "[requests]{.title-ref}"
SPAN = re.compile(rf"\[([^\[\]]{{1,300}})\]{_ATTRIBUTES}")
# "```{python}", "```{r, echo=FALSE}", "``` {.bash}"
CELL = re.compile(r"^([ \t>]*+`{3,}+) ?\{\.?(\w+)[^{}\n]*\}[ \t]*$", re.MULTILINE)
# "import Tabs from '@theme/Tabs'", "export const meta = {…}", down to the next blank line
STATEMENT = re.compile(
    r"^(?:import (?:[{*'\"]|\w+(?:,| from ))|export (?:const|let|default|function|\{)).*+(?:\n.++)*+", re.MULTILINE
)
# "{/* a comment */}", and the "{#causes}" that ends a heading
UNSHOWN = re.compile(r"\{/\*(?:[^*{]|\*(?!/)|\{(?!/\*))*+\*/\}|(?<=\S) \{#[\w-]{1,100}\}$", re.MULTILINE)
# '<Callout type="warning">', "</Tabs>", "<Chart data={rows} />"
COMPONENT = re.compile(
    r"""<(?P<end>/?)(?P<name>[A-Z][\w.]{0,40})(?=[\s/>])"""
    r"""(?P<attributes>(?:"[^"<]*+"|'[^'<]*+'|=>|[^<>"'/]|/(?!>))*+)(?P<empty>/?)>"""
)
# 'title="Causes"'
ATTRIBUTE = re.compile(r"""\b(\w{1,20})=["']([^"'\n]{0,300})["']""")
# the kind of block that each well-known component draws; any other only groups what it wraps
KINDS = {"tab": "tab", "tabitem": "tab", "accordion": "details", "details": "details", "collapsible": "details"}
KINDS |= {name: name for name in ("note", "tip", "info", "warning", "danger", "caution")}
KINDS |= dict.fromkeys(("admonition", "alert", "aside", "callout", "card"), "note")
# Stand for a component's tags between the two passes. Decoding removes them from every file.
OPENS, CLOSES = "\x02", "\x03"
GAVE_UP = (
    "is too long or too intricate to read as reStructuredText, so it is read as Markdown and entries may be missed;"
    " split the file or its longest paragraph"
)


def from_erb(text: str) -> str:
    """Statements and comments vanish. What a tag would print is unknown, so the tag is shown as code."""
    return replace_in_prose(TAG, _shown, COMPUTED_HEADING.sub("", text))


def _shown(tag: re.Match[str]) -> str:
    return f"`{' '.join(tag[0].replace('`', '').split())}`" if tag["prints"] else ""


def from_quarto(text: str) -> str:
    """The text without Pandoc's attributes, and with cells as plain code blocks."""
    return remove_from_prose(ATTRIBUTES, _without_spans(CELL.sub(r"\1\2", text)))


def _without_spans(text: str) -> str:
    out, position = [], 0
    for span in SPAN.finditer(without_code(text)):
        out += [text[position : span.start()], text[span.start(1) : span.end(1)]]
        position = span.end()
    return "".join(out) + text[position:]


@dataclass
class _Open:
    is_drawn: bool
    indent: int | None = None  # of the first line that it wraps


def from_mdx(text: str) -> str:
    """The text without its code, and with components that stand on lines of their own as `:::` blocks."""
    text = remove_from_prose(UNSHOWN, remove_from_prose(STATEMENT, text))
    opened: list[_Open] = []
    return "\n".join(_line(line, opened) for line in replace_in_prose(COMPONENT, _marked, text).split("\n"))


def _marked(tag: re.Match[str]) -> str:
    given = dict(ATTRIBUTE.findall(tag["attributes"]))
    if tag["empty"]:
        return f"![{given.get('alt', '')}](<{given['src']}>)" if "src" in given else given.get("text", "")
    before, after = tag.string[max(tag.start() - 80, 0) : tag.start()], tag.string[tag.end() : tag.end() + 80]
    if before.rpartition("\n")[2].strip() or after.partition("\n")[0].strip():
        return ""
    if tag["end"]:
        return CLOSES
    kind = KINDS.get(tag["name"].lower(), "")
    if kind == "note" and given.get("type", "").isalpha():
        kind = given["type"]
    return f"{OPENS}{kind} {given.get('title') or given.get('label') or ''}" if kind else OPENS


def _line(line: str, opened: list[_Open]) -> str:
    """MDX has no indented code, so what a component wraps is moved back to the margin."""
    words = line.strip()
    if words.startswith(OPENS):
        opened.append(_Open(is_drawn=words != OPENS))
        return f":::{words[1:]}" if opened[-1].is_drawn else ""
    if words == CLOSES:
        return ":::" if opened and opened.pop().is_drawn else ""
    line = line.replace(OPENS, "").replace(CLOSES, "")
    if not (opened and words):
        return line
    indent = len(line) - len(line.lstrip())
    if opened[-1].indent is None:
        opened[-1].indent = indent
    return line[min(indent, opened[-1].indent) :]


# These leave every line where it was.
LINE_FOR_LINE = {".mdx": from_mdx, ".qmd": from_quarto, ".md.erb": from_erb}


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """The file as Markdown, with the lines that its parts came from."""
    path = source.path.lower()
    if path.endswith(".rst"):
        from mkdocs_retros.parse.formats import rst  # docutils is slow to import

        if written := rst.markdown_lines(text):
            return Translation("\n".join(line.text for line in written), lines=[line.source for line in written])
        if written is None:
            report.add(1, "read-as-markdown", GAVE_UP)
    markdown = next((convert(text) for ending, convert in LINE_FOR_LINE.items() if path.endswith(ending)), text)
    return None if markdown == text else Translation(markdown)


FORMAT = Format("markup", Paths((*LINE_FOR_LINE, ".rst")), translate=translate)
