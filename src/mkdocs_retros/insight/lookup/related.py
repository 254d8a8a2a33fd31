"""The few friction items that bear on a piece of work, for its page. They are found by wording and by file names."""

import heapq
import posixpath
from collections.abc import Iterable, Sequence

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.lookup.passages import COST_WORTH
from mkdocs_retros.insight.lookup.subjects import COMMON_NAMES
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.text.index import Index, Neighbours, Vector, blend
from mkdocs_retros.text.terms import FILE_ENDING, language_of, terms

MOST_SHOWN = 3
LEAST_LIKENESS, FEWEST_SHARED = 0.2, 2
# Beside the words of the work's title, and of an item: the names of its files, and the title of its retro.
FILES_WEIGHT, RETRO_TITLE_WEIGHT = 0.6, 0.5
MOST_FILES = 12
# How many of the items nearest to a piece of work are looked at, and by how many of its terms an item is found.
MOST_COMPARED, TERMS_PER_ITEM = 60, 100


class Related:
    """Finds the friction items that are like an issue or a step. Ask for it as `analysis.derived(Related)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._items = [item for item in analysis.ledger.items if item.entry.cost != "minor"]
        self._language = language_of(item.entry.text for item in self._items)
        texts = [self._terms(item.entry.text) for item in self._items]
        titles = [self._terms(analysis.short_name(item.document)) for item in self._items]
        self._index = Index([*text, *title] for text, title in zip(texts, titles, strict=True))
        self._own_terms = [frozenset(text) for text in texts]
        vectors = [self._mixed(text, title, RETRO_TITLE_WEIGHT) for text, title in zip(texts, titles, strict=True)]
        self._neighbours = Neighbours(vectors, terms_each=TERMS_PER_ITEM)

    def before(self, issue: Issue) -> list[FrictionRecord]:
        """The items that had been written down before the work on an issue began."""
        documents = self._analysis.documents_of(issue)
        days = [day for one in documents for day in (one.date, *(stage.day for stage in one.stages))]
        began = min(filter(None, (*days, *(commit.day for commit in issue.commits))), default=None)
        if began is None:
            return []
        touched = self._analysis.linked.work.files_of(issue.key)
        names = [posixpath.basename(file.path).lower() for file in touched if file.path not in issue.documents]
        vector = self._mixed(self._terms(issue.title), [*filter(_is_telling, names)][:MOST_FILES], FILES_WEIGHT)
        return self._nearest(vector, issue.documents, began)

    def bearing_on(self, roadmap: Document, step: Step) -> list[FrictionRecord]:
        """The items that bear on a step which has not begun."""
        fields = self._terms(" ".join(field.text for field in step.fields))
        return self._nearest(self._mixed(self._terms(step.title), fields, FILES_WEIGHT), [roadmap.path], None)

    def _nearest(self, vector: Vector, own: Sequence[str], before: str | None) -> list[FrictionRecord]:
        best: dict[str, tuple[float, int]] = {}
        for score, place in self._neighbours.near(vector, LEAST_LIKENESS, MOST_COMPARED):
            item = self._items[place]
            is_known = item.document.path not in own and (before is None or (item.date or before) < before)
            if is_known and len(self._own_terms[place] & vector.keys()) >= FEWEST_SHARED:
                ranked = (score * COST_WORTH[item.entry.cost], place)
                best[item.document.path] = max(ranked, best.get(item.document.path, ranked))
        return [self._items[place] for _, place in heapq.nlargest(MOST_SHOWN, best.values())]

    def _mixed(self, main: Iterable[str], more: Iterable[str], share: float) -> Vector:
        return blend((self._index.vector(main), 1), (self._index.vector(more), share))

    def _terms(self, text: str) -> list[str]:
        paths = (word.strip(".,;:()") for word in text.lower().split() if "." in word)
        names = filter(FILE_ENDING.search, (path.rpartition("/")[2] for path in paths))
        return [*terms(text, self._language, numbers=True), *filter(_is_telling, names)]


def _is_telling(name: str) -> bool:
    return not name.startswith(COMMON_NAMES)
