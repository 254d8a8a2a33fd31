"""Our anchors on a page that the site renders, so that a link to an entry lands on it. Nothing visible is added."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from html.parser import HTMLParser
from itertools import accumulate

from markupsafe import Markup

BLOCKS = {"h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "td", "th", "dt", "dd", "summary"}
# A place is known by this many of the letters that follow it, and is looked for this far past the one before.
LETTERS_COMPARED, LETTERS_SEARCHED = (40, 12), 50_000
ANCHOR = Markup('<span id="{}"></span>')


class _Letters(HTMLParser):
    """A page as its letters and digits alone, which two renderers of one text agree on."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.ids: dict[str, int] = {}  # how many letters come before each
        self.blocks: list[tuple[int, int]] = [(0, 0)]  # the letters before each, and where its start tag ends
        self._parts: list[str] = []
        self._count = 0
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self.feed(html)
        self.close()
        self.letters = "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if name := dict(attrs).get("id"):
            self.ids.setdefault(name, self._count)
        if tag in BLOCKS:
            line, column = self.getpos()
            self.blocks.append(
                (self._count, self._line_starts[line - 1] + column + len(self.get_starttag_text() or ""))
            )

    def handle_data(self, data: str) -> None:
        self._parts.append("".join(filter(str.isalnum, data)))
        self._count += len(self._parts[-1])


def with_anchors(theirs: str, ours: str, anchors: Collection[str]) -> str:
    """The site's HTML with each of `anchors` that it lacks, where the same words stand in our HTML of the text."""
    site, own = _Letters(theirs), _Letters(ours)
    missing = sorted(set(anchors) - site.ids.keys(), key=lambda name: (own.ids.get(name, -1), name))
    added: defaultdict[int, list[str]] = defaultdict(list)
    reached = 0
    for name in missing:
        if name in own.ids:
            reached = _same_place(site.letters, own.letters, own.ids[name], reached)
        block = bisect_right(site.blocks, reached, key=lambda block: block[0]) - 1
        added[site.blocks[block][1]].append(ANCHOR.format(name))
    cuts = sorted(added)
    parts = (theirs[start:end] + "".join(added.get(end, ())) for start, end in zip([0, *cuts], cuts, strict=False))
    return "".join(parts) + theirs[max(cuts, default=0) :]


def _same_place(theirs: str, ours: str, at: int, reached: int) -> int:
    """Where the words at a place in our text are in theirs, or else the last place that was found."""
    for length in LETTERS_COMPARED:
        if (found := theirs.find(ours[at : at + length], reached, reached + LETTERS_SEARCHED)) >= 0:
            return found
    return reached
