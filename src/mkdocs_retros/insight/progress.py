"""Where a roadmap stands: what is done, what can start, what is blocked, and its longest chain."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse

from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.roadmaps import FINISHED
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step


class Progress:
    """The steps of one document, by what can be done about them."""

    def __init__(self, document: Document, *, closed: bool = False) -> None:
        """A `closed` piece of work is over, whatever its plan does or does not mark."""
        self.document, self.closed = document, closed
        self.steps = {step.id: step for step in document.steps}
        self.counts = Counter(step.status for step in document.steps)
        self.total = len(self.steps) - self.counts["dropped"]
        left = [] if closed else [step for step in document.steps if step.status in (None, "open")]
        self.active = [step for step in document.steps if step.status == "in-progress"]
        unheld = [step for step in left if not step.held]
        self.waiting = list(filter(self.blockers, unheld))  # for other steps
        self.backlog = [step for step in filterfalse(self.blockers, unheld) if step.backlog]
        free = self._in_turn([step for step in filterfalse(self.blockers, unheld) if not step.backlog])
        self.ready = [step for step in free if step.status == "open"]
        # Nobody has said that these are still to do, so all that is known is that their order allows them.
        self.unhindered = [step for step in free if not step.status and self.is_ordered]
        self.blocked = [step for step in left if step.held == "blocked"]
        self.deferred = [step for step in left if step.held == "deferred"]

    @property
    def is_stated(self) -> bool:
        """Whether any step has a status."""
        return self.counts[None] < len(self.steps)

    @cached_property
    def is_ordered(self) -> bool:
        """Whether any step depends on another."""
        return any(step.depends_on for step in self.document.steps)

    @cached_property
    def tasks_left(self) -> int:
        """The open tasks in those of a roadmap's steps that are marked done. A plan's boxes are seldom kept up."""
        done = (step for step in self.document.steps if step.status == "done")
        return sum(step.tasks_left for step in done) if self.document.kind == "roadmap" else 0

    @property
    def is_open(self) -> bool:
        """Whether any step is left, or any work that is not counted as a step."""
        is_left = self.counts["done"] < self.total or self.tasks_left or self.document.uncounted
        return not self.closed and bool(is_left)

    def _in_turn(self, steps: list[Step]) -> list[Step]:
        """With no dependencies to go by, a group's turn comes when the groups above it have nothing left to start."""
        return steps if self.is_ordered else [step for step in steps if step.group == steps[0].group]

    def needs(self, step: Step) -> list[Step]:
        """The steps that one depends on."""
        return [self.steps[id] for id in step.depends_on]

    def blockers(self, step: Step) -> list[Step]:
        """Those of them that are not finished."""
        return [needed for needed in self.needs(step) if needed.status not in FINISHED]

    @cached_property
    def unblocks(self) -> Mapping[str, list[Step]]:
        """For a step's id, the steps that depend on it."""
        return grouped((id, step) for step in self.document.steps for id in step.depends_on)

    @cached_property
    def longest_chain(self) -> list[str]:
        """The ids of the longest run of steps in which each depends on the one before."""
        needs = acyclic({step.id: step.depends_on for step in self.document.steps})
        length: dict[str, int] = {}
        for id, needed in needs.items():
            length[id] = 1 + max((length[other] for other in needed), default=0)
        chain = [max(self.steps, key=length.__getitem__)]
        while needs[chain[-1]]:
            chain.append(max(needs[chain[-1]], key=length.__getitem__))
        return chain[::-1] if len(chain) > 1 else []


def acyclic(needs: Mapping[str, Iterable[str]]) -> dict[str, Sequence[str]]:
    """The same graph with each step after all that it needs, less any edge that closes a cycle."""
    ordered: dict[str, Sequence[str]] = {}
    seen: set[str] = set()
    for first in needs:
        stack = [] if first in seen else [(first, iter(needs[first]))]
        seen.add(first)
        while stack:
            id, rest = stack[-1]
            if (needed := next((other for other in rest if other not in seen), None)) is None:
                ordered[id] = [other for other in needs[stack.pop()[0]] if other in ordered]
            else:
                seen.add(needed)
                stack.append((needed, iter(needs[needed])))
    return ordered
