"""Each issue's timeline, the list of issues, and a page to choose between issues that share a number."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mkdocs_retros.insight.lookup.related import Related
from mkdocs_retros.insight.story import story_of
from mkdocs_retros.insight.wording import full_name, number
from mkdocs_retros.link.corpus import issue_keys
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render.context import Site, Table, Values
from mkdocs_retros.render.output import Asset, Later, Page, Searchable, weight_of_number
from mkdocs_retros.render.views.commits import files_view
from mkdocs_retros.render.views.common import (
    Badge,
    Link,
    document_link,
    document_list,
    headings_over,
    parts_note,
    step_badge,
    tally_of,
)
from mkdocs_retros.render.views.events import STATES, ending, event_views
from mkdocs_retros.render.views.friction import friction_views

MOST_MENTIONS = 60
# In search, issues that share a number come after the page that chooses between them.
SHARED_WEIGHT = 0.5
PURPOSE_FIELDS = ("outcome", "goal", "purpose")

CHOICES = {
    "hurt": "With friction",
    "reviewed": "With a retro",
    "unreviewed": "No retro yet",
    "planned": "Only on a roadmap",
    **{state: badge.text for state, badge in STATES.items()},
}
# the "0337" of "0337-dissolve-the-runtime.md"
PADDED = re.compile(r"(?<!\d)0\d{1,9}")
# the "057" of "057-doctrine-stack", and the "01KW2E7A" of "retry-the-sync-01KW2E7A"
MISSION_MARK = re.compile(r"^\d{1,6}(?=-)|(?<=-)[0-9A-Z]{8,26}$")


def pages(site: Site) -> Iterator[Page | Asset | Later]:
    """Each issue, each shared number, and the list."""
    issues = [*site.linked.corpus.issues, *site.linked.planned.values()]
    newest = sorted(issues, key=lambda issue: (issue.date or "", natural(issue.key)), reverse=True)
    yield from (Later(site.links.key("issues", issue.key), partial(_page, site, issue)) for issue in newest)
    yield from (_choice(site, shared, candidates) for shared, candidates in site.linked.choices.items())
    noun = "issue" if not newest or any(issue.number for issue in site.linked.corpus.issues or issues) else "mission"
    has_values = {
        "Package": bool(site.links.package_keys),
        "State": any(issue.state for issue in issues),
        "Release": any(issue.release for issue in issues),
    }
    optional = [name for name, wanted in has_values.items() if wanted]
    title, rows = f"{noun.capitalize()}s", [_row(site, issue, optional) for issue in newest]
    columns = [("No.", "rt-id"), ("Title", ""), *((name, "rt-wide") for name in (*optional, "Date")), ("Friction", "")]
    table = Table(noun, ("parts/work.html", "issue_row"), columns, CHOICES, list(site.links.package_keys))
    yield from site.table_pages("issues/", title, "issues.html", table, rows, {}, nav=title if rows else None)


def _page(site: Site, issue: Issue) -> Iterator[Page]:
    """An issue, from its roadmap step to its last stage."""
    view, name = _view(site, issue), full_name(issue)
    search = searchable(name, issue.number, SHARED_WEIGHT if view["namesakes"] else 1)
    search = replace(search, tags=(*search.tags, *other_names(issue, view["documents"])))
    yield site.page(site.links.key("issues", issue.key), name, "issue.html", view, search=search, toc=_toc(view))


def other_names(issue: Issue, documents: Sequence[Document]) -> tuple[str, ...]:
    """What else a reader may know an issue by: its number as file names pad it, or a mission's number and id."""
    names: list[str | None] = []
    for document in documents:
        if mission := document.mission:
            folder = posixpath.basename(mission.folder)
            names += [folder, *MISSION_MARK.findall(folder), mission.number, mission.id]
        elif issue.number:
            padded = PADDED.findall(posixpath.basename(document.path))
            names += [digits for digits in padded if digits.lstrip("0") == issue.number]
    return tuple(dict.fromkeys(filter(None, names)))


def searchable(name: str, id: str | None, share: float = 1) -> Searchable:
    """What lets search find an issue by its number."""
    if id is None:
        return Searchable(name, "Timeline", boost=3)
    boost = share * weight_of_number(id.rpartition("-")[2])
    if not id.isdecimal():
        return Searchable(name, "Issue timeline", boost=boost)
    # Its words are split at spaces alone, so "#13" and "13" are two words, and the page needs both.
    return Searchable(name.removeprefix("#").replace(" ", ": ", 1), "Issue timeline", boost=boost, tags=(f"#{id}",))


def _view(site: Site, issue: Issue) -> Values:
    """`issue` and `documents` are there for sites' own templates."""
    links, documents = site.links, site.documents_of(issue)
    story = story_of(site.linked, issue)
    events, is_shared = event_views(site, story), issue.number in site.linked.choices
    steps = site.linked.steps_of.get(issue.key, ())
    return {
        "issue": issue,
        "documents": documents,
        "number": number(issue),
        "package": Link(issue.package, links.package(issue.package)) if issue.package else None,
        "namesakes": links.page(links.key("issues", issue.number)) if issue.number and is_shared else None,
        "purpose": next((document.mission.purpose for document in documents if document.mission), None),
        "origins": tuple(
            _origin(site, roadmap, step) for roadmap, step in steps if roadmap.path not in issue.documents
        ),
        "events": events,
        "ending": tuple(ending(site, issue, story, events)),
        "state": STATES.get(issue.state or ""),
        "files": files_view(site, issue.key),
        "lessons": friction_views(site, site.derived(Related).before(issue)) if documents else (),
        "has_retro": any(document.kind == "retro" for document in documents),
        "mentions": document_list(site, site.linked.mentions.get(issue.key, ()), MOST_MENTIONS),
        **parts_note(site.linked, commits=bool(issue.commits)),
    }


def _toc(view: Values) -> Iterator[Heading]:
    for place, origin in enumerate(view["origins"], 1):
        yield Heading(2, origin["name"], f"step-{place}")
    yield from (Heading(2, event.heading, event.anchor) for event in view["events"] if event.anchor)
    yield from headings_over(
        ("files", "Files touched", view["files"]),
        ("lessons", "Earlier lessons", view["lessons"]),
        ("mentions", "Mentioned in", view["mentions"]),
    )


def _origin(site: Site, roadmap: Document, step: Step) -> Values:
    """The roadmap step that an issue carries out."""
    progress = site.progress[roadmap.path]
    related = {
        "Waited for": progress.needs(step),
        "Unblocked" if step.status == "done" else "Blocks": progress.unblocks.get(step.id, []),
    }
    fields = [field for field in step.fields if field.name.lower() in PURPOSE_FIELDS]
    return {
        "name": f"Roadmap, {step.name}",
        "roadmap": document_link(site, roadmap),
        "step": Link(step.title, site.links.document(roadmap, step.anchor)),
        "badge": step_badge(step),
        "fields": tuple((field.name, site.prose(field.html, roadmap)) for field in fields),
        "related": {
            name: [_neighbour(site, roadmap, each) for each in steps] for name, steps in related.items() if steps
        },
    }


def _neighbour(site: Site, roadmap: Document, step: Step) -> tuple[Link, Badge]:
    keys = issue_keys(site.linked.step_targets[roadmap.path, step.id])
    href = site.links.issue(site.linked.issues[keys[0]]) if keys else site.links.document(roadmap, step.anchor)
    return Link(f"{step.name}: {step.title}", href), step_badge(step)


def _row(site: Site, issue: Issue, optional: Sequence[str]) -> Values:
    documents, state = site.documents_of(issue), STATES.get(issue.state or "")
    hurt = tally_of(site, documents, site.links.issue(issue))
    has_retro = any(document.kind == "retro" for document in documents)
    marks = {"reviewed": has_retro, "unreviewed": not has_retro, "hurt": hurt.count, "planned": not documents}
    values = {"Package": issue.package, "State": state.text if state else None, "Release": issue.release}
    names = other_names(issue, documents)
    return {
        "number": number(issue) or next((name for name in names if name.isdecimal()), ""),
        "issue": issue,
        "other_names": " ".join(names),  # for the filter to find
        "cells": tuple(values[name] or "" for name in optional),
        "tally": hurt,
        "marks": " ".join(filter(None, [*(mark for mark, holds in marks.items() if holds), issue.state])),
        "is_planned": not documents,
    }


def _choice(site: Site, shared: str, issues: Sequence[Issue]) -> Page:
    cited = number(issues[0])
    key, title = site.links.key("issues", shared), f"{cited} is {len(issues)} different issues"
    candidates = [(Link(issue.title, site.links.issue(issue)), issue) for issue in issues]
    search = searchable(f"{cited} a shared number; choose which you mean", shared)
    return site.page(key, title, "choice.html", {"issues": candidates}, search=search)
