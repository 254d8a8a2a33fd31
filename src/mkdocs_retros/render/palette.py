"""One colour and one pair of initials for each label, the same on every page."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.settings import Label

UNLABELLED = "-"
GREY = "#a9afb8"
# Paul Tol's muted colours, for the labels that have none of their own.
SPARE = ("#44aa99", "#882255", "#ddcc77", "#332288", "#cc6677", "#117733", "#88ccee", "#aa4499", "#999933")


@dataclass(frozen=True)
class Swatch:
    """How a label, or another series of a chart, is shown."""

    id: str
    name: str
    colour: str
    description: str = ""
    initials: str = ""

    @property
    def ink(self) -> str:
        """Black or white, whichever can be read on the colour."""
        digits = self.colour.removeprefix("#") if self.colour.startswith("#") else "fff"
        red, green, blue = bytes.fromhex(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
        light = 0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2
        return "#000" if light > 0.18 else "#fff"


def labels_of(item: FrictionRecord) -> tuple[str, ...]:
    """An item's labels, or the one that stands for having none."""
    return item.entry.labels or (UNLABELLED,)


def swatches(declared: tuple[Label, ...], items: Iterable[FrictionRecord]) -> dict[str, Swatch]:
    """The labels in use: declared ones in their order, then the rest by name, then "no label"."""
    used = Counter(label for item in items for label in labels_of(item))
    known = {label.name: label for label in declared}
    names = [*(name for name in known if name in used), *sorted(used.keys() - known.keys() - {UNLABELLED})]
    taken: set[str] = set()
    found = {}
    for name in names:
        label = known.get(name, Label(name))
        colour = label.colour
        if colour is None:
            colour = _spare_colour(name, taken)
            taken.add(colour)
        found[name] = Swatch(name, name, colour, label.description, _initials(name))
    if UNLABELLED in used:
        found[UNLABELLED] = Swatch(UNLABELLED, "no label", GREY, "The author gave no label.")
    return found


def _spare_colour(name: str, taken: set[str]) -> str:
    """Chosen by name, so that a new label seldom moves the colours of the others."""
    wanted = zlib.crc32(name.encode()) % len(SPARE)
    return next((spare for spare in SPARE[wanted:] + SPARE[:wanted] if spare not in taken), SPARE[wanted])


def _initials(name: str) -> str:
    words = name.replace("_", "-").split("-")
    if len(words) == 1:
        return name[:2].upper()
    return (words[0][:1] + words[-1][:1]).upper()
