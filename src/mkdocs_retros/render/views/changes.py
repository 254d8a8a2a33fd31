"""A change in a list."""

from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.themes.theme import sequel_sentence
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.entries import Change
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.commits import commit_link
from mkdocs_retros.render.views.common import Badge, Citation, Link, source
from mkdocs_retros.render.views.themes import theme_link
from mkdocs_retros.render.views.visibility import is_preview_only

LONGEST_QUOTE, MOST_LINES = 70, 8
IN_FORCE_BADGES: dict[bool | None, Badge] = {True: Badge("done", "In force"), False: Badge("dropped", "Since removed")}


@dataclass(frozen=True)
class ChangeView:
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


def change_view(site: Site, change: Record[Change], *, themes: bool = True) -> ChangeView:
    """A change, with what it was for unless the page is that of its theme."""
    entry = change.entry
    addition = site.linked.rulebook.additions.get(change.place)
    lines = addition.lines if addition else ()
    made_for = site.themes.of_fix.get(change, []) if themes else []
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
        likest=_likest(site, change) if themes and not made_for else None,
    )


def _likest(site: Site, change: Record[Change]) -> Link | None:
    answered = site.themes.answers.get(change)
    if not answered:
        return None
    return Link(shorten(answered[0].entry.text, LONGEST_QUOTE), site.links.entry(answered[0]))
