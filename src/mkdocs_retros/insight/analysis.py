"""A linked corpus, with what is concluded from it. Each conclusion is worked out once, when first asked for."""

import posixpath
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review, is_counted, is_written_up
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.themes.catalogue import Themes
from mkdocs_retros.insight.wording import full_name
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.text.strings import has_digit

T = TypeVar("T")


class Analysis:
    """What the pages, the exports and the digest all start from."""

    def __init__(self, linked: LinkedCorpus) -> None:
        self.linked = linked
        self.ledger = Ledger(linked.corpus.documents)
        self._derived: dict[object, Any] = {}

    @cached_property
    def themes(self) -> Themes:
        """The problems that recur."""
        return Themes(self.ledger, self.linked.settings.themes, self.linked.curation, self.cache("themes"))

    def cache(self, purpose: str) -> Cache:
        """Where one kind of conclusion is kept between runs."""
        return Cache(self.linked.settings, purpose)

    def derived(self, conclude: Callable[["Analysis"], T]) -> T:
        """`conclude(self)`, for a conclusion that several pages need and that is not to be worked out twice."""
        if conclude not in self._derived:
            self._derived[conclude] = conclude(self)
        found: T = self._derived[conclude]
        return found

    def record(self, entry: Statement) -> Any:
        """A friction item, a change or an action, with its retro."""
        return self._records[id(entry)]

    def issue_of(self, document: Document) -> Issue | None:
        """The first issue that a document is about."""
        return next(iter(self.linked.issues_of.get(document.path, ())), None)

    def documents_of(self, issue: Issue) -> list[Document]:
        """All that was written for an issue."""
        return [self.linked.documents[path] for path in issue.documents]

    def friction_in(self, *documents: Document) -> list[FrictionRecord]:
        """The items of some documents that every figure counts."""
        return [self.record(item) for document in documents for item in document.frictions if is_counted(item)]

    def is_reviewed(self, *documents: Document) -> bool:
        """Whether any of them has wins or friction written up."""
        return any(map(is_written_up, documents))

    def short_name(self, document: Document) -> str:
        """How a retro is cited beside one of its entries."""
        issue = self.issue_of(document)
        if issue and not document.incident:  # a report is of its incident, whichever issue it names
            return full_name(issue)
        uses = self._titles[document.title]
        if uses <= max(1, len(self.ledger.retros) / 2) and (uses == 1 or " " in document.title):
            return subject(document.title)
        # A title that a template left in most retros names none of them, nor does a bare "Retrospective".
        parts = posixpath.splitext(document.path)[0].split("/")
        return "/".join(parts[max((at for at, part in enumerate(parts) if has_digit(part)), default=-2) :])

    def name_of(self, review: Review) -> str:
        """The same for a retro that may be one of several in its file."""
        return review.meeting.name if review.meeting else self.short_name(review.document)

    @cached_property
    def _titles(self) -> Counter[str]:
        return Counter(retro.title for retro in self.ledger.retros)

    @cached_property
    def progress(self) -> dict[str, Progress]:
        """By the path of each document that has steps."""
        return {d.path: Progress(d, closed=self._is_closed(d)) for d in self.linked.corpus.documents if d.steps}

    @cached_property
    def _records(self) -> dict[int, object]:
        ledger = self.ledger
        return {id(record.entry): record for record in (*ledger.all_items, *ledger.changes, *ledger.actions)}

    def _is_closed(self, document: Document) -> bool:
        issue = self.issue_of(document)
        if not (issue and document.mission):
            return False
        return any(d.kind == "retro" or (d.mission and d.mission.accepted_at) for d in self.documents_of(issue))
