"""The documents that a site renders itself: they get the anchors that we link to, and their secrets are masked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from html.parser import HTMLParser
from itertools import accumulate

from markupsafe import Markup
from mkdocs.structure.files import File

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.settings import Redaction

BLOCKS = {"h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "td", "th", "dt", "dd", "summary"}
# A place is known by this many of the letters that follow it, and is looked for this far past the one before.
MOST_COMPARED, FEWEST_COMPARED, MOST_SEARCHED = 40, 6, 50_000
ANCHOR = Markup('<span id="{}"></span>')


class Kept:
    """Their files, and the anchors that we link to in them. It outlives the corpus, so it holds no part of it."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files = set(files)
        self._anchors: dict[File, tuple[str, set[str]]] = {}

    def __contains__(self, file: File) -> bool:
        return file in self._files

    def needs_anchors(self, file: File, our_html: str, anchors: set[str]) -> None:
        """Note the anchors for a file's page, which stand in our own rendering of it."""
        self._anchors[file] = (our_html, anchors)

    def place_anchors(self) -> None:
        """Once the site has rendered its pages, give them those anchors."""
        for file, (our_html, anchors) in self._anchors.items():
            if (page := file.page) and page.content:
                page.content = _with_anchors(page.content, our_html, anchors)
                page.present_anchor_ids = anchors.union(page.present_anchor_ids or ())


def mask_meta(meta: object, redaction: Redaction) -> None:
    """Mask a page's front matter in place: its title is in every page's navigation."""
    if not isinstance(meta, dict | list):
        return
    for key, value in list(meta.items() if isinstance(meta, dict) else enumerate(meta)):
        if isinstance(value, str):
            meta[key] = mask(value, redaction)
        else:
            mask_meta(value, redaction)


def mask_copy(file: File, redaction: Redaction) -> None:
    """Mask a file that MkDocs would copy as it is, such as reStructuredText or YAML."""
    try:
        text = decode(file.content_bytes, Report(file.src_uri))
    except (Refused, OSError):
        return  # it was read a moment ago; the next build will refuse it
    if (masked := mask(text, redaction)) != text:
        file.content_string = masked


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

    def block_at(self, letter: int) -> int:
        """The number of the innermost block that a letter is in."""
        return bisect_right(self.blocks, letter, key=lambda block: block[0]) - 1

    def opening_at(self, letter: int) -> str:
        """The first letters from a place on, within its block."""
        following = self.block_at(letter) + 1
        end = self.blocks[following][0] if following < len(self.blocks) else len(self.letters)
        return self.letters[letter : min(end, letter + MOST_COMPARED)]


def _with_anchors(theirs: str, ours: str, anchors: Collection[str]) -> str:
    """The site's HTML with each of `anchors` that it lacks, where the same words stand in our HTML of the text."""
    site, own = _Letters(theirs), _Letters(ours)
    places = _same_places(site, own)
    added: defaultdict[int, list[str]] = defaultdict(list)
    for name in sorted(set(anchors) - site.ids.keys()):
        place = places[own.ids[name]] if name in own.ids else 0
        added[site.blocks[site.block_at(place)][1]].append(ANCHOR.format(name))
    cuts = sorted(added)
    parts = (theirs[start:end] + "".join(added[end]) for start, end in zip([0, *cuts], cuts, strict=False))
    return "".join(parts) + theirs[max(cuts, default=0) :]


def _same_places(site: _Letters, own: _Letters) -> dict[int, int]:
    """Where each place with an id in our text is in theirs, or else the last place that was found."""
    places, reached = {}, 0
    for at in sorted(set(own.ids.values())):
        opening, end = own.opening_at(at), reached + MOST_SEARCHED
        if (found := site.letters.find(opening, reached, end)) >= 0:
            places[at], reached = found, found + len(opening)
        else:  # a guess, which must not lead the search for the next place astray
            places[at] = max(site.letters.find(opening[:FEWEST_COMPARED], reached, end), reached - 1, 0)
    return places
