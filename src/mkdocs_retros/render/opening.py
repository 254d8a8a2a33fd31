"""Which page a site opens on: the one that its team would look for first."""

from mkdocs_retros.insight.agenda import Agenda, is_a_meeting
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.pages import incidents, next_retro, overview


def opening_key(site: Site) -> str:
    """The incidents for a repository of postmortems, the next retro for one of sprints, and otherwise the overview."""
    reviews = site.ledger.all_reviews
    if 2 * sum(bool(review.document.incident) for review in reviews) > len(reviews):
        return incidents.KEY
    meetings = sum(map(is_a_meeting, site.derived(Agenda).retros))
    if meetings > 1 and 2 * meetings > len(site.ledger.reviews) and next_retro.has_next_retro(site):
        return next_retro.KEY
    return overview.KEY
