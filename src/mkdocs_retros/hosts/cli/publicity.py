"""What `init` tells of the site before anyone publishes it: what becomes public, and which pages change."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs.utils import is_markdown_file

from mkdocs_retros.collect.privacy.visibility import HIDDEN_BY_SITE, PUBLIC
from mkdocs_retros.collect.project import config_text, listed_plugins, parse_config
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.mkdocs.docs_dir import to_remove
from mkdocs_retros.hosts.mkdocs.ownership import Owner, Ownership
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus

MOST_NAMED = 6


def other_files(linked: LinkedCorpus, docs: Path) -> list[Path]:
    """The files in a docs folder that are not ours, and that MkDocs would publish all the same."""
    public = (path for path in linked.documents if linked.tree.verdict(path) == PUBLIC)
    hidden = (path for path in linked.tree.withheld if linked.tree.verdict(path) == HIDDEN_BY_SITE)
    known = (*public, *linked.images, *hidden, *to_remove(linked, linked.tree.withheld))
    ours = {linked.settings.root / path for path in known}
    return [file for file in docs.rglob("*") if file.is_file() and file not in ours and not file.name.startswith(".")]


def changed_pages(linked: LinkedCorpus, config: Path) -> Iterator[str]:
    """What the plugin does to the pages that a site had before."""
    changes = page_changes(linked, parse_config(config_text(config), config))
    if not (changes.moved or changes.removed):
        yield "\nNone of the site's existing pages changes."
    if changes.moved:
        yield f"\nThese pages move under {linked.settings.prefix}/, and their old addresses lead there:"
        yield from _listed(changes.moved)
    if changes.removed:
        yield "\nThese pages leave the site, as they are drafts or cannot be read:"
        yield from _listed(changes.removed)
    if changes.kept:
        yield "\nThese pages are counted, and stay as they are:"
        yield from _listed(changes.kept)


def _listed(paths: Sequence[str]) -> Iterator[str]:
    yield from (f"  {path}" for path in paths[:MOST_NAMED])
    rest = Counter(posixpath.dirname(path) or "." for path in paths[MOST_NAMED:])
    yield from (f"  and {number:,} more in {folder}/" for folder, number in rest.items())


def what_is_published(linked: LinkedCorpus, *, with_workflow: bool) -> Iterator[str]:
    """Everything that becomes public, and how to keep a document back."""
    folders = Counter(posixpath.dirname(path) or "." for path in linked.documents)
    yield "\nThe site will publish, in full:"
    yield "  its home page"
    for folder, number in folders.most_common(MOST_NAMED):
        yield f"  {count(number, 'document')} in {folder}/"
    if len(folders) > MOST_NAMED:
        yield f"  the documents in {count(len(folders) - MOST_NAMED, 'more folder')}"
    docs = linked.settings.host.docs_dir
    if docs and (others := set(other_files(linked, docs)) - {docs / "index.md"}):
        yield f"  {count(len(others), 'other file')} in {os.path.relpath(docs)}/"
    yield from (f"  {extra}" for extra in common.also_published(linked))
    if with_workflow:
        yield "If GitHub says that the repository is public, the workflow adds commits, rules and the tracker's titles."
    yield "A Pages site is usually public, even for a private repository."
    yield "Keep a document out with `draft: true`. `retros check` lists what is held back."
    yield "Plain `zensical build` does not run the plugin, and so publishes the drafts in the docs folder."


@dataclass(frozen=True)
class PageChanges:
    """Sorted paths from the root."""

    moved: list[str]  # rendered by us under the prefix; the old address forwards
    kept: list[str]  # counted, and rendered by the site as before
    removed: list[str]  # drafts and files that cannot be read, which leave the site


def page_changes(linked: LinkedCorpus, config: Mapping[str, Any]) -> PageChanges:
    """`config` is the site's `mkdocs.yml`, as `parse_config` gives it."""
    settings, pages = linked.settings, _pages(linked)
    plugins = [(name, options) for name, options in listed_plugins(config) if isinstance(options, dict)]
    extensions = [name for name, _ in listed_plugins({"plugins": config.get("markdown_extensions")})]
    ownership = Ownership(settings, ["toc", *extensions], plugins)
    owners = {path: ownership.of(linked.documents[path], pages[path]) for path in pages if path in linked.documents}
    return PageChanges(
        moved=sorted(path for path, owner in owners.items() if owner is Owner.US),
        kept=sorted(path for path, owner in owners.items() if owner is not Owner.US),
        removed=sorted(to_remove(linked, (path for path, src_uri in pages.items() if not ownership.is_post(src_uri)))),
    )


def _pages(linked: LinkedCorpus) -> dict[str, str]:
    """The path in `docs_dir` of each page that the site builds, by its path from the root."""
    root, host = linked.settings.root, linked.settings.host
    if host.docs_dir is None:
        return {}
    return {
        file.relative_to(root).as_posix(): file.relative_to(host.docs_dir).as_posix()
        for file in host.docs_dir.rglob("*")
        if is_markdown_file(file.name)
        and file.is_relative_to(root)
        and not (host.hides and host.hides(file.as_posix()))
    }
