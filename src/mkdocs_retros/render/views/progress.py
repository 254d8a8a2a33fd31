"""How far a roadmap has come."""

from dataclasses import dataclass

from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render.views.common import Badge

STATUSES = {
    "done": "Done",
    "in-progress": "In progress",
    "open": "Open",
    "blocked": "Blocked",
    "deferred": "Deferred",
    "dropped": "Dropped",
    "unknown": "Not stated",
}


@dataclass(frozen=True)
class ProgressBar:
    """The steps of a roadmap, by their status."""

    fills: tuple[tuple[str, float], ...]  # a status, and its width in per cent
    is_stated: bool  # for any step
    total: int  # without the dropped
    done: int
    in_progress: int
    unstated: int
    dropped: int
    blocked: int  # as their author says
    deferred: int
    tasks_left: int  # in steps that are done
    uncounted: int  # sections


def progress_bar(progress: Progress) -> ProgressBar:
    """A bar, and the figures beside it."""
    counts = progress.counts
    filled = {"done": counts["done"], "in-progress": counts["in-progress"]}
    return ProgressBar(
        fills=tuple((name, round(100 * count / progress.total, 1)) for name, count in filled.items() if count),
        is_stated=progress.is_stated,
        total=progress.total,
        done=counts["done"],
        in_progress=counts["in-progress"],
        unstated=counts[None],
        dropped=counts["dropped"],
        blocked=len(progress.blocked),
        deferred=len(progress.deferred),
        tasks_left=progress.tasks_left,
        uncounted=len(progress.document.uncounted),
    )


def step_badge(step: Step) -> Badge:
    """A step's status, or that it is held."""
    return status_badge(step.held or step.status or "unknown")


def status_badge(status: str) -> Badge:
    """A status with its name."""
    return Badge(status, STATUSES[status])
