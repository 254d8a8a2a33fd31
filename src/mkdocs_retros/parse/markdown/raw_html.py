"""Authors' own HTML: GitHub's harmless subset works, comments vanish, and anything else stays visible as text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import Literal

import nh3

Piece = tuple[Literal["text", "tag"], str]
# Given "link" or "image" and a URL, the attribute that points there, or nothing when the URL is unsafe.
Pointer = Callable[[Literal["link", "image"], str], str]

_TAGS = """a abbr b blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strike strong sub summary sup table tbody td tfoot th
thead tr tt u ul var wbr center picture source"""
TAGS = frozenset(_TAGS.split())
ATTRIBUTES = frozenset({"align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width"})
NEED_NO_END = frozenset({"a", "br", "dd", "dt", "hr", "img", "li", "p", "source", "td", "th", "tr", "wbr"})
MOST_OPEN = 40  # of one name
SCHEMES = {"http", "https", "mailto", "tel"}

# '<img src="a.png" alt="A">', "</details>"; a comment's end is looked for apart, so that an open one costs one pass
MARKUP = re.compile(r"""<!--|<(/?)([A-Za-z][A-Za-z0-9]{0,20})((?:\s(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)?)/?>""")
# 'width="40"', "open"
ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
# the "intro" of <a name="intro">; Material's own ids begin with an underscore
ANCHOR_NAME = re.compile(r"[^\W_][\w.:-]{0,100}")

# The second guard, which also closes what an author left open.
# It admits our own attributes, which the first never passes.
_CLEANER = nh3.Cleaner(
    tags={*TAGS, "input", "section"},
    attributes={"*": {*ATTRIBUTES, "class", "id", "data-ref", "data-label", "data-item", "href", "src", "type"}}
    | {"input": {"checked", "disabled", "aria-label"}, "pre": {"tabindex"}},
    url_schemes=SCHEMES,
    link_rel=None,
)


def balanced(html: str) -> str:
    return _CLEANER.clean(html)


class Sorter:
    """Sorts one document's raw HTML. The names that it defines go in `anchors`."""

    def __init__(self, point: Pointer, anchors: set[str]) -> None:
        self.point, self.anchors = point, anchors
        self._open: Counter[str] = Counter()

    def pieces(self, html: str) -> Iterator[Piece]:
        """Text to show as typed, and tags that are safe."""
        position = 0
        while found := MARKUP.search(html, position):
            yield "text", unescape(html[position : found.start()])
            position = found.end()
            if found[0] == "<!--":
                end = html.find("-->", position)
                if end < 0:
                    position = found.start()
                    break
                position = end + 3
            elif _is_type_argument(found) or found[2].lower() not in TAGS or self._too_deep(found):
                yield "text", found[0]
            elif found[1]:
                yield "tag", f"</{found[2].lower()}>"
            else:
                yield "tag", _opening(found[2].lower(), found[3], self.point, self.anchors)
        yield "text", unescape(html[position:])

    def _too_deep(self, tag: re.Match[str]) -> bool:
        """Count a tag in or out. Closing what was left open costs the square of its depth."""
        name = tag[2].lower()
        if tag[1]:
            self._open[name] = max(self._open[name] - 1, 0)
        elif name not in NEED_NO_END:
            if self._open[name] == MOST_OPEN:
                return True
            self._open[name] += 1
        return False


def _is_type_argument(tag: re.Match[str]) -> bool:
    """`<S>`, `<Table>` and a bare `<source>` are a type or a placeholder, though HTML has tags of those names."""
    return (tag[2].istitle() and not tag[2][-1].isdigit()) or (tag[2] == "source" and not tag[3])


def _opening(name: str, written: str, point: Pointer, anchors: set[str]) -> str:
    given = {
        found[1].lower(): unescape(found[2] or found[3] or found[4] or "") for found in ATTRIBUTE.finditer(written)
    }
    kept = [f'{key}="{escape(value)}"' for key, value in given.items() if key in ATTRIBUTES]
    if name == "img":
        kept = [point("image", given.get("src", "")), *kept, *([] if "alt" in given else ['alt=""'])]
    elif name == "a" and "href" in given:
        kept.insert(0, point("link", given["href"]))
    anchor = given.get("id") or given.get("name") or ""
    if ANCHOR_NAME.fullmatch(anchor) and "href" not in given and anchor not in anchors:
        anchors.add(anchor)
        kept.append(f'id="{anchor}"')
    return f"<{' '.join(filter(None, [name, *kept]))}>"
