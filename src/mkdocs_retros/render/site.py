"""The whole site: every family of pages, and the files that go with them."""

import traceback
from collections.abc import Iterator
from importlib.resources import files

import jinja2

from mkdocs_retros.insight.digest import digest
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus_json import as_json
from mkdocs_retros.render.feed import feed
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.pages import (
    actions,
    changes,
    documents,
    explore,
    friction,
    health,
    issues,
    labels,
    lenses,
    overview,
    reviewed,
    roadmaps,
    themes,
    timeline,
)
from mkdocs_retros.settings import SettingsError

# In the order of the navigation.
FAMILIES = (
    overview,
    issues,
    timeline,
    friction,
    labels,
    themes,
    explore,
    changes,
    actions,
    lenses,
    roadmaps,
    documents,
    reviewed,
    health,
)
STYLESHEET, SCRIPT = "assets/retros.css", "assets/retros.js"


def render(site: Site) -> Iterator[Page | Asset]:
    if site.memory:
        site.memory.begin(site.templates.stamp())
    try:
        for family in FAMILIES:
            yield from family.pages(site)
        yield Asset("feed.xml", feed(site).encode())
    except jinja2.TemplateError as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith((".html", ".xml"))
        ]
        where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else "a template"
        raise SettingsError(f"{where}: {type(error).__name__}: {error.message}") from None
    site.compiled.cache.save()
    yield Asset("data.json", as_json(site).encode())
    yield Asset("digest.md", digest(site.ledger, site.themes).encode())
    for path, name in site.links.image_names.items():
        yield Asset(name, site.linked.images[path])
    # Each is kept in parts, one for each job, and served as one file.
    parts = sorted(files(__package__).joinpath("assets").iterdir(), key=lambda part: part.name)
    for name in (STYLESHEET, SCRIPT):
        yield Asset(
            name, b"\n".join(part.read_bytes() for part in parts if part.name.endswith(name[name.rfind(".") :]))
        )
