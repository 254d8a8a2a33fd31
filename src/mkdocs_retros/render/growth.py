"""The geometry of a file's growth in words; `parts/rules.html` draws it. Both axes run from 0 to 100."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from mkdocs_retros.model.rule import Edit


@dataclass(frozen=True)
class Growth:
    """A line that steps at each day with a commit."""

    points: str
    start: str
    end: str
    first: int  # words
    most: int
    last: int


def growth(edits: Sequence[Edit], span: tuple[str, str]) -> Growth | None:
    """Over the days of `span`, so that files can be compared. None when there is only one day to show."""
    by_day = dict(sorted({edit.commit.at[:10]: edit.words for edit in edits}.items()))
    if len(by_day) < 2:
        return None
    start, end = map(date.fromisoformat, span)
    counts = list(by_day.values())
    points, height = [], 100.0
    for day, words in by_day.items():
        x = round(100 * (date.fromisoformat(day) - start).days / max((end - start).days, 1), 1)
        points.append(f"{x:g},{height:g}")
        height = round(100 - 100 * words / max(*counts, 1), 1)
        points.append(f"{x:g},{height:g}")
    return Growth(" ".join([*points, f"100,{height:g}"]), *span, counts[0], max(counts), counts[-1])
