"""The whole site: every family of pages, and the files that go with them."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import chain
from types import ModuleType

import jinja2

from mkdocs_retros.insight.agenda import Agenda, is_a_meeting
from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus_json import as_compact_json
from mkdocs_retros.render.exports.digest import digest_as_markdown
from mkdocs_retros.render.exports.feed import feed
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.pages import (
    actions,
    changes,
    documents,
    explore,
    friction,
    health,
    incidents,
    issues,
    labels,
    lenses,
    next_retro,
    overview,
    reviewed,
    roadmaps,
    rules,
    themes,
    timeline,
)
from mkdocs_retros.settings import SettingsError
from mkdocs_retros.workers import Worker, should_fork

HAPPENED, HURTS, PROMISED = "What happened", "What hurts", "What we promised"
# In the order of the navigation, each with its group there.
FAMILIES: tuple[tuple[ModuleType, str | None], ...] = (
    (overview, None),
    (incidents, HAPPENED),
    (timeline, HAPPENED),
    (issues, HAPPENED),
    (roadmaps, HAPPENED),
    (documents, HAPPENED),
    (reviewed, HAPPENED),
    (themes, HURTS),
    (friction, HURTS),
    (labels, HURTS),
    (lenses, HURTS),
    (explore, HURTS),
    (next_retro, PROMISED),
    (actions, PROMISED),
    (rules, PROMISED),
    (changes, PROMISED),
    (health, None),
)
LARGEST = (issues, documents)
# With fewer documents a fork does not pay. With more, its copy of the corpus takes too much memory.
FORKED_DOCUMENTS = range(100, 2000)
STYLESHEET, SCRIPT = "assets/retros.css", "assets/retros.js"

Grouped = tuple[Page | Asset, str | None]


def render(site: Site) -> Iterator[Page | Asset]:
    """Every page and file, with those of the navigation in their order."""
    if site.memory:
        site.memory.begin(site.templates.stamp())
    try:
        yield from _pages(site)
        yield Asset("feed.xml", feed(site).encode())
    except jinja2.TemplateError as error:
        raise SettingsError(f"{_place_of(error)}: {type(error).__name__}: {error.message}") from None
    yield Asset("data.json", as_compact_json(site))
    yield Asset("digest.md", digest_as_markdown(briefing(site, latest_period(site.ledger))).encode())
    for path, name in site.links.image_names.items():
        yield Asset(name, site.linked.images[path])
    yield Asset(STYLESHEET, _joined(".css"))
    yield Asset(SCRIPT, _joined(".js"))


def _pages(site: Site) -> Iterator[Page | Asset]:
    is_much_work = len(site.linked.documents) in FORKED_DOCUMENTS
    made = _side_by_side(site) if not site.memory and should_fork(is_much_work=is_much_work) else _in_turn(site)
    opening, early = _opening_key(site), []
    for one, group in made:
        early.append((one, group))
        if isinstance(one, Page) and one.key == opening:
            yield replace(one, key="")
            break
    for one, group in chain(early, made):
        if isinstance(one, Asset) or not one.nav:
            yield one
        elif one.key == opening:
            # It keeps its own address too, so that a link to it lasts when the site comes to open on another page.
            yield replace(one, nav=None, search=None)
        else:
            yield replace(one, group=group)


def _in_turn(site: Site) -> Iterator[Grouped]:
    """Pages are handed on as they are made, since together they would be most of a build's memory."""
    return ((one, group) for family, group in FAMILIES for one in family.pages(site))


def _side_by_side(site: Site) -> Iterator[Grouped]:
    """The same, with the largest families made on other cores."""
    _ = site.themes  # every process needs them, so they are found before there are several
    with ExitStack() as forks:
        made: dict[ModuleType, Iterable[Page | Asset]] = {
            family: forks.enter_context(Worker(partial(_all_pages, family, site))) for family in LARGEST
        }
        made |= {family: list(family.pages(site)) for family, _ in FAMILIES if family not in LARGEST}
        yield from ((one, group) for family, group in FAMILIES for one in made[family])


def _all_pages(family: ModuleType, site: Site) -> list[Page | Asset]:
    """All are made before any is sent, since the pipe is not read until the other families are done."""
    return list(family.pages(site))


def _place_of(error: jinja2.TemplateError) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename.endswith((".html", ".xml")):
            return f"{frame.filename}:{frame.lineno}"
    return "a template"


def _joined(ending: str) -> bytes:
    """Styles and scripts are kept in parts, one for each job, and served as one file each."""
    parts = sorted(files(__package__).joinpath("assets").iterdir(), key=lambda part: part.name)
    return b"\n".join(part.read_bytes() for part in parts if part.name.endswith(ending))


def _opening_key(site: Site) -> str:
    """The incidents for a repository of postmortems, the next retro for one of sprints, and otherwise the overview."""
    reviews = site.ledger.all_reviews
    if 2 * sum(bool(review.document.incident) for review in reviews) > len(reviews):
        return incidents.KEY
    meetings = sum(map(is_a_meeting, site.derived(Agenda).retros))
    if meetings > 1 and 2 * meetings > len(site.ledger.reviews) and next_retro.has_next_retro(site):
        return next_retro.KEY
    return overview.KEY
