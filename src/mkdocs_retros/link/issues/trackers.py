"""Which tracker a document, a number or a URL belongs to. None stands for the repository's own."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from mkdocs_retros.link.repository import Repository
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.settings import Settings, matcher

# Fewer shared numbers than this share are slips, such as two titles for one issue.
LEAST_SHARED = 0.05
# So many numbers in a row that no two packages share show that one tracker has taken over.
CLEAR_RUN = 10
# "https://github.com/acme/shop/issues/12", "https://acme.atlassian.net/browse/PAY-12"
ISSUE_URL = re.compile(r"(https?://[^\s{}]+/(?:issues?|browse|work_items)/)(?:\d+|[A-Z][A-Z0-9]+-\d+)/?")
# What the address of a tracker has that knows keys and no bare numbers, and of one that knows only numbers.
KEYS_ONLY, NUMBERS_ONLY = ("/browse/", "linear.app", "youtrack"), ("github", "gitlab")


def highest_reused(issues: Iterable[Issue]) -> float:
    """The highest number of the own tracker that packages may have used for different issues; 0 if they never did."""
    packages = defaultdict(set)
    for issue in issues:
        if issue.tracker is None and issue.number and issue.number.isdecimal():
            packages[int(issue.number)].add(issue.package)
    highest, shared, above = 0, 0, 0
    for seen, number in enumerate(sorted(packages), 1):
        is_shared = len(packages[number] - {None}) > 1
        shared += is_shared
        above += 1
        if is_shared and shared >= LEAST_SHARED * seen:
            highest, above = number, 0
    return math.inf if highest and above < CLEAR_RUN else highest


def has_plain_number(issue: Issue, reused: float) -> bool:
    """Whether its number or key means it anywhere in the repository. `reused` is from `highest_reused`."""
    number = issue.number or ""
    return issue.tracker is None and (not number.isdecimal() or int(number) > reused)


def _canonical(url: str) -> str:
    """One spelling for all that a tracker answers to."""
    plain = url.lower().partition("://")[2].removeprefix("www.").partition("#")[0].rstrip("/")
    return plain.replace("/-/", "/").replace("/work_items/", "/issues/")


class Trackers:
    """The trackers that the options name, and the own one, whose address may come from the documents' links."""

    def __init__(
        self,
        settings: Settings,
        web: Repository | None,
        documents: Iterable[Document],
        saved: Mapping[str, TrackedIssue],
    ) -> None:
        self.saved = saved  # the own tracker's list of issues, by number
        self._repository = web.issue_url if web else None
        self._scopes = [(tracker, matcher(tracker.paths)) for tracker in settings.trackers]
        self._templates: dict[str | None, str | None] = {tracker.name: tracker.url for tracker in settings.trackers}
        self._forms = [(name, _form(url)) for name, url in self._templates.items() if url]
        self._templates[None] = own = settings.issue_url or self._repository or self._most_linked(documents)
        self._forms += [(None, _form(own))] if own else []

    def _most_linked(self, documents: Iterable[Document]) -> str | None:
        """The tracker that the documents link to most, of those that the options do not name."""
        urls = (url for document in documents for _, url in document.body.issue_urls)
        defined = Counter(found[1] + "{issue}" for found in map(ISSUE_URL.fullmatch, urls) if found)
        return next((url for url, _ in defined.most_common() if not self.issue_at(url.format(issue=1))), None)

    def of(self, document: Document, date: str | None) -> str | None:
        """The tracker that a document's bare numbers refer to."""
        for tracker, covers in self._scopes:
            in_scope = covers(document.path) if tracker.paths else bool(tracker.until and date)
            if in_scope and not (tracker.until and date and date > tracker.until):
                return tracker.name
        return None

    def issue_at(self, url: str) -> tuple[str | None, str] | None:
        """The tracker and the issue that a URL names."""
        canonical = _canonical(url)
        named = ((name, found[1].upper()) for name, form in self._forms if (found := form.fullmatch(canonical)))
        return next(named, None)

    def url(self, tracker: str | None, issue: str) -> str | None:
        """An issue's page in a tracker, or in another one if that has no issues of this form."""
        template = self._templates[tracker]
        if issue.isdecimal() and _has_any(template, KEYS_ONLY):
            template = self._repository
        elif not issue.isdecimal() and _has_any(template, NUMBERS_ONLY):
            template = next((other for other in self._templates.values() if _has_any(other, KEYS_ONLY)), None)
        return template and template.replace("{issue}", issue)


def _form(template: str) -> re.Pattern[str]:
    before, _, after = _canonical(template).partition("{issue}")
    return re.compile(rf"{re.escape(before)}(\d+|[a-z][a-z0-9]+-\d+){re.escape(after)}(?:\?.*)?")


def _has_any(url: str | None, signs: Iterable[str]) -> bool:
    return any(sign in (url or "") for sign in signs)
