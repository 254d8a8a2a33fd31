"""Documents joined into issues. An issue is a tracker and a number, or a mission's folder."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from mkdocs_retros.diagnostics import diagnose, quoted
from mkdocs_retros.link.issues.trackers import Trackers
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.settings import slug
from mkdocs_retros.text.vocabulary import has, tables

K = TypeVar("K")
V = TypeVar("V")

# the "Retro: #337 — " of "Retro: #337 — Dissolve the runtime", or "Implementation Plan: "
LEAD_IN = re.compile(
    r"(?i)(?:(?:retro(?:spective)?|(?:implementation )?plan|tasks)(?: ?[:—–] ?| - |(?P<serial> (?=#))))?"
    r"(?:(?:issues? )?(?:(?:#\d+|(?-i:[A-Z]{2,10})-\d+)(?:,? and |, | & |[–/+])?)+(?: ?[:—–] ?| - | ))?"
)
KIND_AT_THE_END = re.compile(r"(?i)(?<=\S) [—–-] (?:retro(?:spective)?|(?:implementation )?plan|tasks)$")
# An issue may be filed a little after its work, and clocks differ.
FILED_LATE = timedelta(days=7)
STORY_ORDER = {"roadmap": 0, "plan": 1, "retro": 2}


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """The values of each key, in their order."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def subject(title: str, *, of_an_issue: bool = False) -> str:
    """What a document is about. "Retro #6" stays whole, as "#6" alone would pass for an issue, unless it is one."""
    title = KIND_AT_THE_END.sub("", title) if of_an_issue else title
    found = LEAD_IN.match(title)
    if found is None or (found["serial"] and not of_an_issue) or title.startswith("#", found.end()):
        return title
    return title[found.end() :] or title


class Joined(NamedTuple):
    """The issues, and the tracker that each document's bare numbers belong to."""

    issues: list[Issue]
    tracker_of: dict[str, str | None]  # by document
    diagnostics: list[Diagnostic]


def join(documents: Mapping[str, Document], trackers: Trackers) -> Joined:
    """Documents with one number in one tracker are an issue, as are those in one mission's folder."""
    tracker_of = _tracker_of_each(documents.values(), trackers)
    issues: list[Issue] = []
    diagnostics: list[Diagnostic] = []
    for number, by_tracker in _by_number(documents.values(), trackers, tracker_of).items():
        # Only the own tracker may have had a number more than once.
        groups = [(name, group) for name, some in by_tracker.items() for group in ([some] if name else _apart(some))]
        unsettled = [group for name, group in groups if name is None]
        numbered = list(_numbered(number, groups, len(unsettled), trackers))
        if tracked := trackers.saved.get(number):
            rightful = _rightful([issue for issue in numbered if issue.tracker is None], tracked, documents)
            numbered = [with_state(issue, tracked) if issue is rightful else issue for issue in numbered]
        issues += numbered
        diagnostics += [_collision(number, group[0], unsettled[0][0]) for group in unsettled[1:]]
    return Joined(list(_with_unique_keys([*issues, *_missions(documents.values())])), tracker_of, diagnostics)


def retros_of(issue: Issue, documents: Mapping[str, Document]) -> list[Document]:
    """Those of an issue's documents that are retros."""
    return [documents[path] for path in issue.documents if documents[path].kind == "retro"]


def is_about_an_issue(document: Document) -> bool:
    """Whether it belongs to one piece of work, by a number or by its folder. A sprint's retro does not."""
    return bool(document.issues or document.mission)


def _tracker_of_each(documents: Collection[Document], trackers: Trackers) -> dict[str, str | None]:
    """A plan seldom has a date, so it borrows that of the retro of the same issue and name."""
    retros = (document for document in documents if document.kind == "retro")
    dates = {(retro.issue, _name(retro)): retro.date for retro in retros if retro.issue and retro.date}
    return {d.path: trackers.of(d, dates.get((d.issue or "", _name(d)), d.date)) for d in documents}


def _by_number(
    documents: Collection[Document], trackers: Trackers, tracker_of: Mapping[str, str | None]
) -> Mapping[str, Mapping[str | None, list[Document]]]:
    """By number and then by tracker, which a document's own link to the issue overrules."""
    numbered: defaultdict[str, defaultdict[str | None, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for document in (document for document in documents if document.issues):
        urls = dict(document.body.issue_urls)
        for number in document.issues:
            explicit = trackers.issue_at(urls[number]) if number in urls else None
            numbered[number][explicit[0] if explicit else tracker_of[document.path]].append(document)
    return numbered


def _numbered(
    number: str, groups: Sequence[tuple[str | None, list[Document]]], unsettled: int, trackers: Trackers
) -> Iterator[Issue]:
    for name, group in groups:
        # When two issues claim a number in one tracker, at most one of them is really there.
        guess = None if name is None and unsettled > 1 else trackers.url(name, number)
        defined = (url for document in group for n, url in document.body.issue_urls if n == number)
        url = next((url for url in defined if url.startswith("http")), guess)
        key = number if len(groups) == 1 else f"{number}-{_distinction(name, group, unsettled)}"
        yield replace(_issue(key, number, group), tracker=name, tracker_url=url)


def _missions(documents: Collection[Document]) -> Iterator[Issue]:
    for folder, group in grouped((one.mission.folder, one) for one in documents if one.mission).items():
        key = slug(posixpath.basename(folder), 100)
        yield _issue(key if any(map(str.isalpha, key)) else f"mission-{key}", None, group)


def package_folder(path: str) -> str:
    """The folder that owns the `docs/` in which a file lies, with its closing slash; "" for the root."""
    folders = path.split("/")[:-1]
    depth = next((n for n, name in enumerate(folders) if n and name.lower() in ("docs", "doc")), 0)
    return "".join(f"{name}/" for name in folders[:depth])


def _name(document: Document) -> str:
    return posixpath.splitext(posixpath.basename(document.path))[0].lower()


def _apart(documents: list[Document]) -> list[list[Document]]:
    """Documents with one number are one issue, unless both their `issue_title` and their file name differ."""
    # A retro of several issues has a title for all of them, which says nothing of each.
    titled = [document for document in documents if document.issue_title and len(document.issues) == 1]
    groups: list[list[Document]] = []
    for document in titled:
        same = [group for group in groups if any(_are_namesakes(document, other) for other in group)]
        groups = [*(group for group in groups if group not in same), [*chain(*same), document]]
    if len(groups) < 2:
        return [documents]
    for document in (document for document in documents if document not in titled):
        max(groups, key=partial(_nearness, document)).append(document)
    return sorted(groups, key=lambda group: min(document.path for document in group))


def _are_namesakes(one: Document, other: Document) -> bool:
    return _name(one) == _name(other) or slug(one.issue_title or "", 400) == slug(other.issue_title or "", 400)


def _nearness(document: Document, group: list[Document]) -> tuple[bool, bool]:
    return _name(document) in map(_name, group), group[0].package == document.package


def _distinction(tracker: str | None, group: list[Document], unsettled: int) -> str:
    if tracker or unsettled == 1:
        return slug(tracker or "main")
    return slug(_name(group[0]).lstrip("0123456789-")) or slug(group[0].issue_title or "") or "issue"


def _issue(key: str, number: str | None, group: list[Document]) -> Issue:
    story = sorted(group, key=lambda d: (STORY_ORDER[d.kind], is_task_list(d), d.date or "", d.path))
    own = sorted(story, key=lambda document: (len(document.issues) > 1, document.kind == "roadmap"))
    named = (d.issue_title or (d.mission and d.mission.name) for d in own if len(d.issues) == len(own[0].issues))
    return Issue(
        key=key,
        number=number,
        title=(next(filter(None, named), None) or subject(own[0].title, of_an_issue=True)).replace("`", ""),
        documents=tuple(document.path for document in story),
        package=next((document.package for document in reversed(story) if document.package), None),
        date=_date(story),
    )


def is_task_list(document: Document) -> bool:
    """Whether it is the `tasks.md` that is written from a plan."""
    return document.kind == "plan" and _name(document) == "tasks"


def _date(story: Sequence[Document]) -> str | None:
    """That of the latest retro, or else the latest of its other documents' and its mission's own."""
    if of_retros := [document.date for document in story if document.date and document.kind == "retro"]:
        return max(of_retros)
    missions = [document.mission for document in story if document.mission]
    times = [time for mission in missions for time in (mission.created_at, mission.accepted_at)]
    return max((time[:10] for time in (*times, *(document.date for document in story)) if time), default=None)


def _collision(number: str, document: Document, first: Document) -> Diagnostic:
    cause = (
        f"#{number} is {quoted(document.issue_title or '', 50)} here, and another issue in {first.path};"
        " they are kept apart, and the `trackers` option can say where each belongs"
    )
    return diagnose(document.path, 1, "issue-collision", cause)


def _with_unique_keys(issues: list[Issue]) -> Iterator[Issue]:
    seen: Counter[str] = Counter()
    for issue in issues:
        seen[key := issue.key.lower()] += 1
        yield issue if seen[key] == 1 else replace(issue, key=f"{issue.key}_{seen[key]}")


def _rightful(claimants: Sequence[Issue], tracked: TrackedIssue, documents: Mapping[str, Document]) -> Issue | None:
    """Where packages once had trackers of their own, a number alone does not say which issue is in the list."""
    namesakes = [issue for issue in claimants if tracked.title and slug(issue.title, 400) == slug(tracked.title, 400)]
    possible = namesakes or [issue for issue in claimants if not _ended_before(issue, tracked, documents)]
    return possible[0] if len(possible) == 1 else None


def _ended_before(issue: Issue, tracked: TrackedIssue, documents: Mapping[str, Document]) -> bool:
    if not (issue.date and tracked.opened_at and retros_of(issue, documents)):
        return False
    return issue.date < (date.fromisoformat(tracked.opened_at[:10]) - FILED_LATE).isoformat()


def with_state(issue: Issue, tracked: TrackedIssue) -> Issue:
    """The issue as the tracker has it."""
    title = tracked.title.replace("`", "") or issue.title
    return replace(issue, title=title, state=tracked.state, opened_at=tracked.opened_at, closed_at=tracked.closed_at)


def final_retro(issue: Issue, documents: Mapping[str, Document]) -> tuple[Document, int] | None:
    """The retro and the index of the stage that close an issue. None when any of its retros takes the work back."""
    retros = retros_of(issue, documents)
    if any(_takes_back(text) for retro in retros for _, _, text in retro.body.sections):
        return None
    # A stage that was only just started, with nothing in it yet, closes nothing.
    finals = [
        (retro, index)
        for retro in retros
        for index, stage in enumerate(retro.stages)
        if has(stage.name, "closing", "stage") and (stage.reviewed or (stage.heading and stage.summary))
    ]
    return finals[-1] if finals else None


def _takes_back(text: str) -> bool:
    lowered = f". {text.lower()}"  # so that ". reverted" finds the first sentence too
    return any(phrase in lowered for phrase in tables()["closing"]["undone"])
