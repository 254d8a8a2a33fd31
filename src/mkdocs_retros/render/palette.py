"""One colour for each label, the same on every page."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.settings import Label

UNLABELLED = "-"
GREY = "#a9afb8"
# For the labels that have no colour of their own. None is green, since each is a kind of fault.
SPARE = ("#6699cc", "#882255", "#ddaa33", "#5b4bb7", "#cc6677", "#8c613c", "#88ccee", "#aa4499", "#ee8866")


@dataclass(frozen=True)
class Swatch:
    """How a label is shown."""

    id: str
    name: str
    colour: str
    description: str = ""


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
        found[name] = Swatch(name, name, colour, label.description)
    if UNLABELLED in used:
        found[UNLABELLED] = Swatch(UNLABELLED, "no label", GREY, "The author gave no label.")
    return found


def _spare_colour(name: str, taken: set[str]) -> str:
    """Chosen by name, so that a new label seldom moves the colours of the others."""
    wanted = zlib.crc32(name.encode()) % len(SPARE)
    return next((spare for spare in SPARE[wanted:] + SPARE[:wanted] if spare not in taken), SPARE[wanted])
