"""Authors' own HTML: GitHub's harmless subset works, comments vanish, and anything else stays visible as text."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape

import nh3
from markdown_it.token import Token

from mkdocs_retros.model.body import pointer

SCHEMES = {"http", "https", "mailto", "tel"}
EMBEDDED = tuple(f"data:image/{kind};base64," for kind in ("png", "jpeg", "gif", "webp"))
# "https:", "javascript:"
SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
# what a browser leaves out of a URL before it reads the scheme, such as the tab in "java\tscript:"
URL_NOISE = re.compile(r"[\x00-\x1f]")
# a code span that may name a file: "docs/plans/0012-retry.md", "src/queue.ts:40"
FILE_NAME = re.compile(r"(?=.{3,200}$)([\w.@/-]+\.[A-Za-z]\w{0,8})(?::\d+(?:[-–]\d+)?)?")
_TAGS = """a abbr aside b blockquote br caption cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4
h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strike strong sub summary sup table tbody td
tfoot th thead tr tt u ul var wbr center picture source"""
TAGS = frozenset(_TAGS.split())
ATTRIBUTES = frozenset({"align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width"})
NEED_NO_END = frozenset({"a", "br", "hr", "img", "li", "p", "source", "td", "th", "tr", "wbr"})
MOST_OPEN = 40  # of one name
# These need no end either, but in turn with <li> they nest without limit.
MOST_OPEN_TERMS = {"dd": 200, "dt": 200}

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


def safe_url(url: str) -> str | None:
    """The URL as a browser would read it, or None when following it could run something."""
    url = URL_NOISE.sub("", url).strip()
    scheme = SCHEME.match(url)
    if scheme and scheme[1].lower() not in SCHEMES:
        return None
    return url


def safe_image_url(url: str) -> str | None:
    """As `safe_url`, but a picture may also be embedded, as Google Docs exports it."""
    return url if url.startswith(EMBEDDED) else safe_url(url)


def file_named(code: str) -> str | None:
    """The path in a code span, without a line number."""
    found = FILE_NAME.fullmatch(code) if "." in code else None
    return found[1] if found else None


def balanced(html: str) -> str:
    """The same HTML with every tag closed, and nothing in it that could run."""
    return _CLEANER.clean(html)


class Sorter:
    """Sorts one document's raw HTML into `text` and `tag` tokens.

    A tag's `meta` has the `reference` that it points to and the `anchor` that it defines, if any.
    """

    def __init__(self) -> None:
        self.anchors: set[str] = set()
        self.has_tags = False
        self._open: Counter[str] = Counter()

    def tokens(self, html: str) -> Iterator[Token]:
        """Text to show as typed, and tags that are safe."""
        position = 0
        while found := MARKUP.search(html, position):
            yield _text(unescape(html[position : found.start()]))
            position = found.end()
            if found[0] == "<!--":
                end = html.find("-->", position)
                if end < 0:
                    position = found.start()
                    break
                position = end + 3
            elif _is_type_argument(found) or found[2].lower() not in TAGS or self._too_deep(found):
                yield _text(found[0])
            else:
                self.has_tags = True
                yield self._tag(found)
        yield _text(unescape(html[position:]))

    def _too_deep(self, tag: re.Match[str]) -> bool:
        """Count a tag in or out. Closing what was left open costs the square of its depth."""
        name = tag[2].lower()
        if tag[1]:
            self._open[name] = max(self._open[name] - 1, 0)
        elif name not in NEED_NO_END:
            if self._open[name] == MOST_OPEN_TERMS.get(name, MOST_OPEN):
                return True
            self._open[name] += 1
        return False

    def _tag(self, found: re.Match[str]) -> Token:
        name = found[2].lower()
        if found[1]:
            return Token("tag", name, 0, content=f"</{name}>")
        given = {key.lower(): unescape("".join(value)) for key, *value in ATTRIBUTE.findall(found[3])}
        token = Token("tag", name, 0)
        parts = [name]
        if reference := _reference(name, given):
            token.meta["reference"] = reference
            parts.append(pointer(*reference))
        parts += [f'{key}="{escape(value)}"' for key, value in given.items() if key in ATTRIBUTES]
        if name == "img" and "alt" not in given:
            parts.append('alt=""')
        anchor = given.get("id") or given.get("name") or ""
        if ANCHOR_NAME.fullmatch(anchor) and "href" not in given and anchor not in self.anchors:
            self.anchors.add(anchor)
            token.meta["anchor"] = anchor
        token.content = f"<{' '.join(parts)}>"
        return token


def _text(text: str) -> Token:
    return Token("text", "", 0, content=text)


def _is_type_argument(tag: re.Match[str]) -> bool:
    """`<S>`, `<Table>` and a bare `<source>` are a type or a placeholder, though HTML has tags of those names."""
    return (tag[2].istitle() and not tag[2][-1].isdigit()) or (tag[2] == "source" and not tag[3])


def _reference(name: str, given: dict[str, str]) -> tuple[str, str] | None:
    if name == "img":
        kind, url = "image", safe_image_url(given.get("src", ""))
    elif name == "a" and "href" in given:
        kind, url = "link", safe_url(given["href"])
    else:
        return None
    return None if url is None else (kind, url)
