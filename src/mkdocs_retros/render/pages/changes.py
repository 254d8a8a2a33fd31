"""Which files the retros changed, and each file's history."""

from collections.abc import Iterator

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.rule_files import changed_file_histories
from mkdocs_retros.insight.themes.fixes import is_fix
from mkdocs_retros.render.addresses import segment, unique
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable

FILES_PER_PAGE, CHANGES_PER_PAGE = 300, 80


def pages(site: Site) -> Iterator[Page]:
    changes = site.ledger.changes
    files = sorted(changed_file_histories(changes), key=lambda file: not file.is_rule)
    slugs = unique((file.path for file in files), lambda path: segment(path.replace("/", "-").replace(".", "-")))
    keys = {path: f"changes/file/{slug}" for path, slug in slugs.items()}
    unplaced = [change for change in newest_first(changes) if is_fix(change.entry) and not change.entry.targets]
    yield from site.list_pages(
        "changes/",
        "Changes",
        "changes.html",
        files,
        FILES_PER_PAGE,
        nav="Changes" if files or unplaced else None,
        keys=keys,
        made=sum(is_fix(change.entry) for change in changes),
        most=max((len(file.changes) for file in files), default=1),
        unplaced=unplaced,
    )
    for file in files:
        search = Searchable(file.path, "History of the changes that retros made to this file")
        yield from site.list_pages(
            keys[file.path], file.path, "changed-file.html", newest_first(file.changes), CHANGES_PER_PAGE, search=search
        )
    if unplaced:
        yield from site.list_pages(
            "changes/no-file", "Changes that name no file", "changed-file.html", unplaced, CHANGES_PER_PAGE
        )
