"""What a reader wants drawn on a document's own page. Each reader fills its own, and returns it."""

from collections.abc import Iterable
from dataclasses import dataclass

from markdown_it.token import Token

from mkdocs_retros.parse.markdown.anchors import Anchors
from mkdocs_retros.parse.markdown.outline import Outline


@dataclass(frozen=True)
class Chips:
    """The labels in a friction item's first run of text, and the number of the item."""

    labels: tuple[tuple[str, int, int], ...]  # each with where it starts and ends in the text
    inferred: tuple[str, ...]
    item: int | None


class Annotations:
    """Anchors and chips, each beside the token that it belongs to."""

    def __init__(self, outline: Outline) -> None:
        self._names = Anchors(outline.anchors)
        self.anchors: list[tuple[Token, str]] = []
        self.chips: list[tuple[Token, Chips]] = []

    def anchor(self, holder: Token, wanted: str) -> str:
        """Give a tag an anchor that no heading has, as close to `wanted` as can be."""
        anchor = self._names.claim(wanted)
        self.anchors.append((holder, anchor))
        return anchor

    def mark(
        self,
        lead: Token | None,
        labels: Iterable[tuple[str, int, int]] = (),
        inferred: Iterable[str] = (),
        item: int | None = None,
    ) -> None:
        """Draw the labels in a run of text as chips, and end it with the theme of the friction item numbered `item`."""
        if lead is not None:
            self.chips.append((lead, Chips(tuple(labels), tuple(inferred), item)))
