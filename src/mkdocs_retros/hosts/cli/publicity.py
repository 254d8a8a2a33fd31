"""What `init` tells of the site before anyone publishes it: what becomes public, and which pages change."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mkdocs_retros.collect.project import config_text, parse_config
from mkdocs_retros.collect.visibility import HIDDEN_BY_SITE, PUBLIC
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.mkdocs.changes import page_changes
from mkdocs_retros.hosts.mkdocs.drafts import to_remove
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
