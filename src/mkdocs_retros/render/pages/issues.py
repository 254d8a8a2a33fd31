"""The list of issues, each issue's timeline, and a page to choose between issues that share a number."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import pairwise
from typing import Literal

from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.inputs import of_issue
from mkdocs_retros.render.listing import listing
from mkdocs_retros.render.output import Asset, Page, Searchable, weight_of_number
from mkdocs_retros.render.templating import full_name, number

MOST_MENTIONS = 60
# In search, issues that share a number come after the page that chooses between them.
SHARED_WEIGHT = 0.5


@dataclass
class Event:
    kind: Literal["document", "stage", "mark"]
    document: Document
    name: str
    at: str | None = None
    exact: bool = False
    stage: Stage | None = None
    index: int = 0
    elapsed: str | None = None  # since the event before


def pages(site: Site) -> Iterator[Page | Asset]:
    linked = site.linked
    newest = sorted(linked.corpus.issues, key=lambda issue: (issue.date or "", natural(issue.key)), reverse=True)
    title = "Issues" if not newest or any(issue.number for issue in newest) else "Missions"
    yield from listing(site, "issues/", title, "issues.html", newest, nav=title if newest else None)
    for issue in newest:
        inputs = partial(of_issue, site, issue)
        yield site.remembered(site.links.key("issues", issue.key), inputs, partial(_page, site, issue))
    for shared, issues in linked.choices.items():
        name = f"{number(issues[0])} is {len(issues)} different issues"
        search = _searchable(f"{number(issues[0])} a shared number; choose which you mean", shared)
        yield site.page(site.links.key("issues", shared), name, "choice.html", search=search, issues=issues)


def _page(site: Site, issue: Issue) -> Page:
    name = full_name(issue)
    documents = site.documents_of(issue)
    return site.page(
        site.links.key("issues", issue.key),
        name,
        "issue.html",
        search=_searchable(name, issue.number, SHARED_WEIGHT if issue.number in site.linked.choices else 1),
        toc=True,
        issue=issue,
        documents=documents,
        purpose=next((d.mission.purpose for d in documents if d.mission), None),
        events=_events(documents),
        mentions=site.linked.mentions.get(issue.key, ()),
        most_mentions=MOST_MENTIONS,
    )


def _searchable(name: str, id: str | None, share: float = 1) -> Searchable:
    if id is None:
        return Searchable(name, "Timeline", boost=3)
    boost = share * weight_of_number(id.rpartition("-")[2])
    # Its words are split at spaces alone, so "#13" and "13" are two words, and the page needs both.
    title, tags = (name.removeprefix("#").replace(" ", ": ", 1), (f"#{id}",)) if id.isdecimal() else (name, ())
    return Searchable(title, "Issue timeline", boost=boost, tags=tags)


def _events(documents: list[Document]) -> list[Event]:
    """Plans first, then stages in their authors' order, with a mission's own times where they belong."""
    events = [Event("document", d, d.kind.capitalize(), d.date) for d in documents if d.kind != "retro"]
    for event in events:
        event.name = "Tasks" if event.document.path.endswith("/tasks.md") else event.name
    for retro in (document for document in documents if document.kind == "retro"):
        events += [
            Event("stage", retro, stage.name, stage.at, stage.precision == "exact", stage, index)
            for index, stage in enumerate(retro.stages)
        ]
    if mission := documents[0].mission:
        if mission.created_at:
            events.insert(
                0, Event("mark", documents[0], "Mission created", mission.created_at, "T" in mission.created_at)
            )
        if accepted := mission.accepted_at:
            place = next(
                (n for n, event in enumerate(events) if event.stage and (event.at or "") > accepted), len(events)
            )
            events.insert(place, Event("mark", documents[0], "Mission accepted", accepted, "T" in accepted))
    timed = [event for event in events if event.kind != "document"]
    for before, event in pairwise(timed):
        if before.exact and event.exact and before.at and event.at and event.at > before.at:
            event.elapsed = f"{_elapsed(before.at, event.at)} elapsed since {before.name}"
    return events


def _elapsed(start: str, end: str) -> str:
    minutes = round((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds() / 60)
    if minutes < 90:
        return f"{minutes} min" if minutes else "Under a minute"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 48 * 60 else count(round(minutes / (24 * 60)), "day")
