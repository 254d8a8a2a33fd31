"""A horizontal bar for each part of a whole. `charts.bars` draws them."""

from dataclasses import dataclass

from mkdocs_retros.render.views.common import Chip


@dataclass(frozen=True)
class Bar:
    """One part. A label's bar has its chip in place of its name."""

    name: str
    count: int
    href: str
    colour: str = "var(--rt-bar)"
    chip: Chip | None = None


@dataclass(frozen=True)
class Bars:
    """The parts, and the whole that their shares are of."""

    rows: tuple[Bar, ...]
    total: int

    def width(self, bar: Bar) -> float:
        """In per cent of the longest."""
        return round(100 * bar.count / (max(row.count for row in self.rows) or 1), 1)
