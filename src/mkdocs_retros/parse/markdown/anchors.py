"""The names by which parts of a page are linked to."""

import re
import unicodedata
from collections.abc import Iterable

# the "?" of "Why?"
NOT_IN_ASCII_ANCHOR = re.compile(r"[^\w -]")


class Anchors:
    """The anchors of one page, each of which is given out once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self._counts: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        """`wanted`, or else `wanted-1`, `wanted-2` and so on."""
        anchor, count = wanted, self._counts.get(wanted, 0)
        while anchor in self.taken:
            count += 1
            anchor = f"{wanted}-{count}"
        self._counts[wanted] = count
        self.taken.add(anchor)
        return anchor


def github_anchor(heading: str) -> str:
    """The anchor that GitHub gives a heading: its letters, marks, digits, hyphens and underscores."""
    if heading.isascii():
        kept = NOT_IN_ASCII_ANCHOR.sub("", heading.lower())
    else:
        kept = "".join(filter(_is_in_anchor, heading.lower()))
    anchor = kept.replace(" ", "-")
    # Material's own ids look like "__search" and "__nav_2", and never like "__init__".
    if anchor.startswith("__") and "__" not in anchor.lstrip("_"):
        anchor = anchor.lstrip("_")
    return anchor or "section"


def mkdocs_anchor(anchor: str) -> str:
    """What MkDocs would have made of the same heading, and so what a site's other pages may link to."""
    return "-".join(filter(None, anchor.split("-")))


def _is_in_anchor(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")
