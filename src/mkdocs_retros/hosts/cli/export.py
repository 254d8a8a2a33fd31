"""`retros export`: the data as text, or the whole site as a Markdown project."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote

import click
import platformdirs
import yaml

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.collect.project import project_settings, published
from mkdocs_retros.collect.tree import EXPORT_MANIFEST
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli import writing
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, publishing, put, sources
from mkdocs_retros.hosts.cli.writing import refuse_git_folder, write_whole
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.render.addresses import ROOT, Addresses, placed
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus import as_csv, as_json
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.site import SCRIPT, STYLESHEET, render
from mkdocs_retros.settings import SettingsError

# any tag; text and attribute values have their "<" escaped, or are inside these quotes
TAG = re.compile(r'<(/?)([a-z][a-z0-9]*)((?:\s++[\w:-]++(?:="[^"]*+")?)*+)\s*+(/?)>')
VOID = {"br", "hr", "img", "input", "wbr", "source"}
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# 'id="trend"', 'class="rt-title"'
ID_OR_CLASS = re.compile(r' (id|class)="([^"]*)"')
# a link or image that the generator will resolve from the page's source file; it leaves `xlink:href` and `data-*` alone
RESOLVED = re.compile(rf'(?<= )(href|src)="{ROOT}([^"?#]*)')
# "<noscript>…</noscript>", whose links the generator does not see
NOSCRIPT = re.compile(r"<noscript>.*?</noscript>", re.DOTALL)
# text between tags, and a character in it that Markdown or one of its extensions would act on
TEXT, MARKDOWN = re.compile(r"(?<![^>])[^<]+"), re.compile(r"[\\`*_\[\]{}\n]|(?<!&)#")
BOM = "\ufeff"


def _site(linked: LinkedCorpus) -> Site:
    return Site(
        linked,
        Addresses(linked.settings.prefix, linked.settings.host.directory_urls),
        common.today(),
    )


def as_text(linked: LinkedCorpus, form: str) -> str:
    """The export in a format that is one file: "json" or "csv"."""
    return as_csv(_site(linked)) if form == "csv" else as_json(_site(linked), indent=2)


def write_project(linked: LinkedCorpus, folder: Path) -> int:
    """Write the project, and remove what an earlier export wrote and this one does not. Nothing else is touched."""
    home, manifest = folder.resolve(), folder / EXPORT_MANIFEST
    # Discovery passes over an export's folder, so sources in it would be lost from then on.
    if any((linked.settings.root / path).is_relative_to(home) for path in (".", *linked.documents)):
        raise SettingsError(f"{folder} holds the sources; export into a folder of its own")
    files = dict(_project(_site(linked)))
    writing.fill(manifest, files, writing.read_manifest(manifest))
    return len(files)


def _project(site: Site) -> Iterator[tuple[str, bytes]]:
    settings, addresses = site.linked.settings, site.links.addresses
    made = list(render(site))
    pages = [page for page in made if isinstance(page, Page)]
    # Any ".md" would become a page, so the digest is published as text.
    renamed = {quote(addresses.asset("digest.md")): quote(addresses.asset("digest.txt"))}
    sources = {addresses.url(page.key): quote(addresses.source(page.key)) for page in pages} | renamed
    for page in pages:
        source = addresses.source(page.key)
        yield f"docs/{source}", _markdown(page, source, addresses.url(page.key), sources, settings.search).encode()
    yield "docs/index.md", _markdown(pages[0], "index.md", "", sources, "off").encode()
    for asset in (asset for asset in made if isinstance(asset, Asset)):
        yield f"docs/{addresses.asset(asset.name.replace('digest.md', 'digest.txt'))}", asset.data
    config = {
        "site_name": common.site_name(settings),
        **({"site_url": settings.host.site_url} if settings.host.site_url else {}),
        "use_directory_urls": addresses.directory_urls,
        "theme": common.material(),
        "markdown_extensions": ["attr_list", {"toc": {"toc_depth": 3}}],
        "extra_css": [addresses.asset(STYLESHEET)],
        "extra_javascript": [addresses.asset(SCRIPT)],
        "nav": _navigation(pages, addresses),
    }
    yield "mkdocs.yml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True).encode()


def _navigation(pages: list[Page], addresses: Addresses) -> list[object]:
    """As the plugin has it: a section for each group of several pages, where its first page would be."""
    groups: dict[tuple[str | None, str], list[object]] = {}
    for page in pages:
        if page.nav:
            key = (page.group, "" if page.group else page.key)
            groups.setdefault(key, []).append({page.nav: addresses.source(page.key)})
    return [{group: entries} if len(entries) > 1 else entries[0] for (group, _), entries in groups.items()]


def _markdown(page: Page, source: str, url: str, sources: dict[str, str], search: str) -> str:
    up = "../" * source.count("/")
    html = NOSCRIPT.sub(lambda found: placed(found[0], url), page.html)
    html = placed(RESOLVED.sub(lambda found: f'{found[1]}="{up}{sources.get(unescape(found[2]), found[2])}', html), url)
    matter: dict[str, object] = {"title": escape(page.title)}
    if len(page.toc) <= 1:
        matter["hide"] = ["toc"]
    if not page.search or search == "off":
        matter["search"] = {"exclude": True}
    return f"---\n{yaml.safe_dump(matter, allow_unicode=True)}---\n\n" + "\n\n".join(_blocks(html)) + "\n"


def _blocks(html: str) -> Iterator[str]:
    """Top-level headings as Markdown, which gives the page its contents and search entries; the rest as HTML."""
    depth = start = 0
    opening = None
    for tag in TAG.finditer(html):
        if tag[2] in VOID or tag[4]:
            continue
        depth += -1 if tag[1] else 1
        if tag[2] in HEADINGS and not tag[1] and depth == 1:
            opening = tag
        elif opening and depth == 0:
            yield from _raw(html[start : opening.start()])
            yield _heading(opening, html[opening.end() : tag.start()])
            start, opening = tag.end(), None
    yield from _raw(html[start:])


def _heading(opening: re.Match[str], content: str) -> str:
    text = TEXT.sub(lambda run: MARKDOWN.sub(lambda char: f"&#{ord(char[0])};", run[0]), content)
    heading = f"{'#' * int(opening[2][1])} {text.strip()}"
    marks = " ".join(("#" if name == "id" else ".") + value for name, value in ID_OR_CLASS.findall(opening[3]))
    return f"{heading} {{ {marks} }}" if marks else heading


def _raw(html: str) -> Iterator[str]:
    if html.strip():
        # No line of text begins a line of the file, where a Markdown extension could take it for its own.
        inert = TEXT.sub(lambda run: run[0].replace("\n", "&#10;") if run[0].strip() else run[0], html.strip())
        yield f"<div>{inert}</div>"


@click.command()
@sources
@click.option("--format", "form", type=click.Choice(["json", "csv", "markdown"]), default="json", show_default=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file, or for markdown a folder. Default: standard output.",
)
@click.option("--bom", is_flag=True, help="Start the CSV with the mark that Excel needs to read it as UTF-8.")
@click.option("--force", is_flag=True, help="Replace the output file even if it is not an unchanged export.")
@publishing
def export(
    root: Path,
    include: Globs,
    exclude: Globs,
    form: str,
    output: Path | None,
    bom: bool,
    force: bool,
    git: bool,
    rules: bool,
) -> None:
    """Export everything as JSON, the friction as CSV, or the site as a Markdown project for Zensical."""

    if output == Path("-"):
        output = None
    if form == "markdown" and output is None:
        raise WrongUse("--format markdown writes a folder; name it with -o")
    if bom and form != "csv":
        raise WrongUse("--bom is for --format csv")
    if force and form == "markdown":
        raise WrongUse("--force is for one file, of JSON or CSV")
    if (git or rules) and form != "markdown":
        raise WrongUse("--git and --rules are for --format markdown; JSON and CSV have everything")
    settings = project_settings(root, include=include, exclude=exclude)
    linked = common.read(published(settings, git=git, rules=rules) if form == "markdown" else settings)
    for diagnostic in linked.corpus.diagnostics:
        if diagnostic.severity == "error" or diagnostic.code == "secret":
            echo(diagnostic, err=True)
    if form == "markdown" and output:
        written = write_project(linked, output)
        echo(f"Wrote {written:,} files. Build them with: cd {_for_shell(output)} && zensical build", err=True)
        if notice := common.publication_notice(linked):
            echo(f"Note that {notice}.", err=True)
        return
    text = (BOM if bom else "") + as_text(linked, form)
    if output:
        _write(output, text.encode(), force=force)
    else:
        put(text)


def _write(output: Path, data: bytes, *, force: bool) -> None:
    refuse_git_folder(output)
    record = _record_of(output)
    if output.is_file() and not force:
        present = output.read_bytes()
        is_unchanged = record.is_file() and record.read_bytes() == _hash(present)
        if present not in (b"", data) and not is_unchanged:
            cause = "is not an earlier export, or has changed since"
            raise WrongUse(f"{output} {cause}; name another file, or replace it with --force")
    write_whole(output, data)
    if record.is_absolute() and output.is_file():  # for a user with no home, it would be inside the repository
        with contextlib.suppress(OSError):  # then the next export asks for --force
            write_whole(record, _hash(data))


def _record_of(output: Path) -> Path:
    """Where the hash of the last export to `output` is kept. A CSV has no place for one, and the cache may go."""
    folder = platformdirs.user_state_path("mkdocs-retros", appauthor=False)
    return folder / "exports" / fingerprint(os.path.realpath(output))


def _hash(data: bytes) -> bytes:
    # Git may change the line ends of an export that is committed.
    return fingerprint(data.replace(b"\r\n", b"\n")).encode()


def _for_shell(folder: Path) -> str:
    name = os.fspath(folder)
    if name.startswith("-"):
        name = os.path.join(".", name)
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
