"""The whole site: every family of pages, and the files that go with them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import chain

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus import as_compact_json
from mkdocs_retros.render.exports.digest import digest_as_markdown
from mkdocs_retros.render.exports.feed import feed
from mkdocs_retros.render.output import Asset, Later, Page, name_of
from mkdocs_retros.render.pages import (
    actions,
    changes,
    documents,
    explore,
    friction,
    health,
    incidents,
    issues,
    overview,
    roadmaps,
    rules,
    themes,
    timeline,
)
from mkdocs_retros.render.templating import explaining_faults
from mkdocs_retros.workers import Worker, should_fork

Family = Callable[[Site], Iterable[Page | Asset | Later]]
Grouped = tuple[Page | Asset, str | None]

HAPPENED, HURTS, PROMISED = "What happened", "What hurts", "What we promised"
# In the order of the navigation, each with how its keys begin, and its group there.
FAMILIES: tuple[tuple[Family, str | tuple[str, ...], str | None], ...] = (
    (overview.pages, overview.KEY, None),
    (incidents.pages, "incidents/", HAPPENED),
    (timeline.pages, "timeline/", HAPPENED),
    (issues.pages, "issues/", HAPPENED),
    (roadmaps.pages, "roadmaps/", HAPPENED),
    (documents.pages, "files/", HAPPENED),
    (documents.reviewed, "reviewed/", HAPPENED),
    (themes.pages, "themes/", HURTS),
    (friction.pages, ("friction/", "packages/"), HURTS),
    (friction.labels, "friction/", HURTS),
    (friction.lenses, "lenses/", HURTS),
    (explore.pages, "explore/", HURTS),
    (actions.next_retro, "next-retro/", PROMISED),
    (actions.pages, "actions/", PROMISED),
    (rules.pages, "rules/", PROMISED),
    (changes.pages, "changes/", PROMISED),
    (health.pages, "health/", None),
)
LARGEST = (issues.pages, documents.pages)
# With fewer documents a fork does not pay. With more, its copy of the corpus takes too much memory.
FORKED_DOCUMENTS = range(100, 2000)
STYLESHEET, SCRIPT = "assets/retros.css", "assets/retros.js"


def render(site: Site) -> Iterator[Page | Asset]:
    """Every page and file, with those of the navigation in their order."""
    forks = should_fork(is_much_work=len(site.linked.documents) in FORKED_DOCUMENTS)
    with explaining_faults():
        for one, group in _side_by_side(site) if forks else _in_turn(site):
            if isinstance(one, Page) and one.key == overview.KEY:  # the site opens on it, and it keeps its own address
                yield from (replace(one, key=""), replace(one, nav=None, search=None))
            else:
                yield replace(one, group=group) if isinstance(one, Page) and one.nav else one


def find(site: Site, key: str) -> Page | Asset | None:
    """The page with this key or the file with this name, with as little work for the others as can be."""
    key = key or overview.KEY
    families = (family(site) for family, start, _ in FAMILIES if key.startswith(start))
    every = chain(_files(site), chain.from_iterable(families))
    near = (one for one in every if not isinstance(one, Later) or one.makes(key))
    with explaining_faults():
        return next((one for one in _made(near) if name_of(one) == key), None)


def _files(site: Site) -> Iterator[Asset]:
    yield Asset("feed.xml", lambda: feed(site).encode())
    yield Asset("data.json", partial(as_compact_json, site))
    yield Asset("digest.md", lambda: digest_as_markdown(briefing(site, latest_period(site.ledger))).encode())
    for path, name in site.links.image_names.items():
        yield Asset(name, site.linked.images[path])
    yield Asset(STYLESHEET, partial(_joined, ".css"))
    yield Asset(SCRIPT, partial(_joined, ".js"))


def _made(things: Iterable[Page | Asset | Later]) -> Iterator[Page | Asset]:
    for one in things:
        yield from one.make() if isinstance(one, Later) else [one]


def _in_turn(site: Site) -> Iterator[Grouped]:
    """Pages are handed on as they are made, since together they would be most of a build's memory."""
    yield from ((one, group) for family, _, group in FAMILIES for one in _made(family(site)))
    yield from ((file, None) for file in _files(site))


def _side_by_side(site: Site) -> Iterator[Grouped]:
    """The same, with the largest families made on other cores."""
    _ = site.themes  # every process needs them, so they are found before there are several
    with ExitStack() as forks:
        made: dict[Family, Iterable[Page | Asset]] = {
            family: forks.enter_context(Worker(partial(_drawn, family, site))) for family in LARGEST
        }
        made |= {family: _drawn(family, site) for family, _, _ in FAMILIES if family not in LARGEST}
        files = _drawn(_files, site)
        yield from ((one, group) for family, _, group in FAMILIES for one in made[family])
        yield from ((file, None) for file in files)


def _drawn(family: Family, site: Site) -> list[Page | Asset]:
    """All are drawn before any is sent, since the pipe is not read until the other families are done."""
    made = _made(family(site))
    return [replace(one, content=one.html) if isinstance(one, Page) else Asset(one.name, one.data) for one in made]


def _joined(ending: str) -> bytes:
    """Styles and scripts are kept in parts, one for each job, and served as one file each."""
    parts = sorted(files(__package__).joinpath("assets").iterdir(), key=lambda part: part.name)
    return b"\n".join(part.read_bytes() for part in parts if part.name.endswith(ending))
