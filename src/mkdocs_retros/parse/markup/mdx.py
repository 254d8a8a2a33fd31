"""MDX: Markdown with imports and components. What a component wraps is kept, and nothing is run."""

import re
from dataclasses import dataclass

from mkdocs_retros.text.fences import remove_from_prose, replace_in_prose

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


@dataclass
class _Open:
    is_drawn: bool
    indent: int | None = None  # of the first line that it wraps


def to_markdown(text: str) -> str:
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
