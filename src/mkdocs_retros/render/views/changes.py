"""A change in a list."""

from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.themes.sentences import sequel_sentence
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.entries import Change
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Link, Source, source
from mkdocs_retros.render.views.themes import theme_link

LONGEST_QUOTE = 70


@dataclass(frozen=True)
class ChangeView:
    """One entry under "Changes made"."""

    made: bool
    source: Source
    html: Markup
    themes: tuple[tuple[Link, str], ...] = ()  # each with what followed
    likest: Link | None = None  # the item that it is worded most like, when it is for no theme


def change_view(site: Site, change: Record[Change], *, themes: bool = True) -> ChangeView:
    """A change, with what it was for unless the page is that of its theme."""
    made, where, html = change.entry.made, source(site, change), site.prose(change.entry.html, change.document)
    if not themes:
        return ChangeView(made, where, html)
    if made_for := site.themes.of_fix.get(change):
        return ChangeView(
            made, where, html, tuple((theme_link(site, theme), sequel_sentence(theme, change)) for theme in made_for)
        )
    likest = None
    if answered := site.themes.answers.get(change):
        likest = Link(shorten(answered[0].entry.text, LONGEST_QUOTE), site.links.entry(answered[0]))
    return ChangeView(made, where, html, likest=likest)
