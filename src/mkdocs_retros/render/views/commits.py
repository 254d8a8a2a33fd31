"""Changes and commits in a list, and the files that they touched."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.themes.theme import sequel_sentence
from mkdocs_retros.insight.wording import day, shorten
from mkdocs_retros.model.entries import Change
from mkdocs_retros.model.issue import Commit
from mkdocs_retros.parse.changelog import SHORT_HASH
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.views.common import Badge, Citation, Link, is_preview_only, source
from mkdocs_retros.render.views.friction import theme_link

MOST_COMMITS = 60  # between two stages
MOST_FILES = 50
LONGEST_QUOTE, MOST_LINES = 70, 8
IN_FORCE_BADGES: dict[bool | None, Badge] = {True: Badge("done", "In force"), False: Badge("dropped", "Since removed")}
# A commit that names the issue needs no reason.
BASES = {"document": "on its plan or retro", "merge": "merged for it", "cited": "cited", "between": "between stages"}


def commit_link(site: Site, sha: str, title: str = "") -> Link | None:
    """None where commits are private, and with no `href` when the repository's address is not known."""
    if not site.linked.visibility.shows("commits"):
        return None
    return Link(sha[:SHORT_HASH], site.linked.commit_url(sha) or "", title)


def commits_view(site: Site, commits: Sequence[Commit]) -> Values:
    """The commits between two points of a timeline, oldest first. None is shown where they are private."""
    first, last = commits[0].at, commits[-1].at
    if is_one_day := first[:10] == last[:10]:
        span = f"{day(first)}, {' to '.join(dict.fromkeys((first[11:16], last[11:16])))} UTC"
    else:
        span = f"{day(first, year=first[:4] != last[:4])} to {day(last)}, UTC"
    shown = []
    for commit in commits[:MOST_COMMITS]:
        if link := commit_link(site, commit.sha, commit.subject):
            when = commit.at[11:16] if is_one_day else f"{day(commit.at, year=False)}, {commit.at[11:16]}"
            shown.append((link, BASES.get(commit.basis or "", ""), when))
    return {
        "total": len(commits),
        "by_time": sum(commit.basis == "between" for commit in commits),  # known only by lying between two stages
        "span": span,
        "shown": shown,
        "preview_only": is_preview_only(site.linked, "commits"),
    }


def files_view(site: Site, key: str) -> Values | None:
    """The most often touched of an issue's files, each with its address. None when the issue has no commits."""
    if not (files := site.linked.work.files_of(key)):
        return None
    shown = [(file, None if file.deleted else _address(site, file.path)) for file in files[:MOST_FILES]]
    return {"total": len(files), "shown": shown, "preview_only": is_preview_only(site.linked, "commits")}


def _address(site: Site, path: str) -> str | None:
    document = site.linked.documents.get(path)
    return site.links.document(document) if document else site.linked.file_url(path)


class ChangeView(NamedTuple):
    """One entry under "Changes made"."""

    made: bool
    source: Citation
    html: Markup
    commit: Link | None
    standing: Badge | None
    added: tuple[tuple[str, bool], ...]  # the first lines that its commit added, each with whether it stands
    more_added: int
    added_is_preview_only: bool
    themes: tuple[tuple[Link, str], ...]  # each with what followed
    likest: Link | None  # the item that it is worded most like, when it is for no theme


def change_view(site: Site, change: Record[Change]) -> ChangeView:
    """A change, with what it was for."""
    entry = change.entry
    addition = site.linked.rulebook.additions.get(change.place)
    lines = addition.lines if addition else ()
    answered = site.themes.answers.get(change)
    made_for = site.themes.of_fix.get(change, [])
    return ChangeView(
        made=entry.made,
        source=source(site, change),
        html=site.prose(entry.html, change.document),
        commit=commit_link(site, entry.commit) if entry.commit else None,
        standing=IN_FORCE_BADGES.get(entry.in_force),
        added=lines[:MOST_LINES],
        more_added=max(len(lines) - MOST_LINES, 0),
        added_is_preview_only=is_preview_only(site.linked, "rules"),
        themes=tuple((theme_link(site, theme), sequel_sentence(theme, change)) for theme in made_for),
        likest=_quoted(site, answered[0]) if answered and not made_for else None,
    )


def _quoted(site: Site, item: FrictionRecord) -> Link:
    return Link(shorten(item.entry.text, LONGEST_QUOTE), site.links.entry(item))
