"""The whole site: every family of pages, and the files that go with them."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import chain
from types import ModuleType

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus_json import as_compact_json
from mkdocs_retros.render.exports.digest import digest_as_markdown
from mkdocs_retros.render.exports.feed import feed
from mkdocs_retros.render.output import Asset, Later, Page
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
from mkdocs_retros.render.templating import explaining_faults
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
    forks = should_fork(is_much_work=len(site.linked.documents) in FORKED_DOCUMENTS)
    with explaining_faults():
        yield from _pages(_side_by_side(site) if forks else _in_turn(site))
    yield from _files(site)


def find(site: Site, key: str) -> Page | Asset | None:
    """The page with this key or the file with this name, with as little work for the others as can be."""
    key = key or overview.KEY

    def is_elsewhere(family: ModuleType) -> bool:
        return not key.startswith(getattr(family, "KEY", family.__name__.rpartition(".")[2]))

    families = sorted((family for family, _ in FAMILIES), key=is_elsewhere)
    with explaining_faults():
        for one in chain(_files(site), chain.from_iterable(family.pages(site) for family in families)):
            if key == (one.name if isinstance(one, Asset) else one.key):
                return _made(one)
    return None


def _files(site: Site) -> Iterator[Asset]:
    yield Asset("feed.xml", lambda: feed(site).encode())
    yield Asset("data.json", partial(as_compact_json, site))
    yield Asset("digest.md", lambda: digest_as_markdown(briefing(site, latest_period(site.ledger))).encode())
    for path, name in site.links.image_names.items():
        yield Asset(name, site.linked.images[path])
    yield Asset(STYLESHEET, partial(_joined, ".css"))
    yield Asset(SCRIPT, partial(_joined, ".js"))


def _made(one: Page | Asset | Later) -> Page | Asset:
    return one.make() if isinstance(one, Later) else one


def _pages(made: Iterator[Grouped]) -> Iterator[Page | Asset]:
    """The site opens on the overview, which keeps its own address too."""
    for one, group in made:
        if isinstance(one, Page) and one.key == overview.KEY:
            yield from (replace(one, key=""), replace(one, nav=None, search=None))
        else:
            yield replace(one, group=group) if isinstance(one, Page) and one.nav else one


def _in_turn(site: Site) -> Iterator[Grouped]:
    """Pages are handed on as they are made, since together they would be most of a build's memory."""
    return ((_made(one), group) for family, group in FAMILIES for one in family.pages(site))


def _side_by_side(site: Site) -> Iterator[Grouped]:
    """The same, with the largest families made on other cores."""
    _ = site.themes  # every process needs them, so they are found before there are several
    with ExitStack() as forks:
        made: dict[ModuleType, Iterable[Page | Asset]] = {
            family: forks.enter_context(Worker(partial(_all_pages, family, site))) for family in LARGEST
        }
        made |= {family: _all_pages(family, site) for family, _ in FAMILIES if family not in LARGEST}
        yield from ((one, group) for family, group in FAMILIES for one in made[family])


def _all_pages(family: ModuleType, site: Site) -> list[Page | Asset]:
    """All are made before any is sent, since the pipe is not read until the other families are done."""
    made = map(_made, family.pages(site))
    return [replace(one, content=one.html) if isinstance(one, Page) else one for one in made]


def _joined(ending: str) -> bytes:
    """Styles and scripts are kept in parts, one for each job, and served as one file each."""
    parts = sorted(files(__package__).joinpath("assets").iterdir(), key=lambda part: part.name)
    return b"\n".join(part.read_bytes() for part in parts if part.name.endswith(ending))
