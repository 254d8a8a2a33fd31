"""What adding the plugin does to the pages that a site already has, told without building it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mkdocs.utils import is_markdown_file

from mkdocs_retros.collect.project import listed_plugins
from mkdocs_retros.hosts.mkdocs.drafts import to_remove
from mkdocs_retros.hosts.mkdocs.ownership import Owner, Ownership
from mkdocs_retros.link.corpus import LinkedCorpus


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
