"""Telling our files from other people's in a site that has no manifest, as those of version 0.1 have none."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from mkdocs_retros.render.site import SCRIPT, STYLESHEET

AT_THE_TOP = ("sitemap.xml", "sitemap.xml.gz", "search/search_index.json", "assets/images/favicon.png")
UNDER_THE_PREFIX = ("data.json", "digest.md", "feed.xml", SCRIPT, STYLESHEET)
# how the data of the explorer and of a long list begins
DATA_SCRIPT = b"retrosData("
# "assets/javascripts/bundle.a5f9d56c.min.js", "assets/javascripts/lunr/min/lunr.de.min.js"
THEME_FILE = re.compile(
    r"assets/(?:javascripts|stylesheets)/"
    r"(?:(?:bundle|main|palette|workers/search)\.[0-9a-f]{8}\.min\.(?:js|css)(?:\.map)?"
    r"|lunr/(?:min/lunr\.[\w.]+|tinyseg|wordcut)\.js)"
)
# 'src="../trace.png"', 'href="trace.png"'
IMAGE_LINK = re.compile(r'(?:src|href)="([^":?#]{1,1000}\.(?:png|jpe?g|gif|webp|avif|svg|bmp|ico))"')


def recognised_files(folder: Path, prefix: str) -> set[str]:
    """What our build writes: fixed names, the theme, pages that load our styles, their data and images."""
    if not (folder / prefix / STYLESHEET).is_file():
        return set()
    names = set(_names(folder))
    ours = {*AT_THE_TOP, *(f"{prefix}/{name}" for name in UNDER_THE_PREFIX), *filter(THEME_FILE.fullmatch, names)}
    for name in names:
        in_our_place = name in ("index.html", "404.html") or name.startswith(f"{prefix}/")
        if in_our_place and (html := _generated_page(folder / name)):
            ours.add(name)
            ours.update(image for image in _images(name, html) if image.startswith(f"{prefix}/files/"))
        elif in_our_place and name.endswith(".js") and (folder / name).read_bytes().startswith(DATA_SCRIPT):
            ours.add(name)
    return ours & names


def has_other_pages(folder: Path, ours: set[str]) -> bool:
    """Whether this is a whole site that uses the plugin, whose home page is not ours to replace."""
    return any(_generated_page(folder / name) for name in _names(folder) if name not in ours)


def _names(folder: Path) -> Iterator[str]:
    return (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _generated_page(file: Path) -> str | None:
    if file.suffix != ".html":
        return None
    html = file.read_text("utf-8", "replace")
    return html if '<meta name="generator" content="mkdocs-' in html and f'{STYLESHEET}"' in html else None


def _images(page: str, html: str) -> Iterator[str]:
    for link in IMAGE_LINK.findall(html):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link)))
