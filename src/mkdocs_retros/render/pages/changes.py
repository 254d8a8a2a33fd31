"""Which files the retros changed, and each file's history."""

from collections.abc import Iterator
from functools import partial

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.themes.fixes import ChangedFile, changed_file_histories, is_fix
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Later, Page, Searchable
from mkdocs_retros.render.views.commits import change_view
from mkdocs_retros.render.views.common import file_slugs, parts_note

FILES_PER_PAGE, CHANGES_PER_PAGE, PREVIEW = 300, 80, 5


def changed_files(site: Site) -> list[Values]:
    """Instructions, prompts and configuration first, and then the most changed."""
    files = sorted(changed_file_histories(site.ledger.changes), key=lambda file: not file.is_rule)
    slugs, most = file_slugs(file.path for file in files), max((len(file.changes) for file in files), default=1)
    return [
        {"file": file, "key": f"changes/file/{slugs[file.path]}", "width": round(100 * len(file.changes) / most, 1)}
        for file in files
    ]


def pages(site: Site) -> Iterator[Page | Later]:
    """The files, each file, and the changes that name none. The rules' page leads here, and the navigation does not."""
    changes, rows = site.ledger.changes, changed_files(site)
    yield from (Later(row["key"], partial(_history, site, row["key"], row["file"])) for row in rows)
    made = [change for change in newest_first(changes) if is_fix(change.entry)]
    unplaced = [change_view(site, change) for change in made if not change.entry.targets]
    values = {"made": len(made), "total": len(changes), "unplaced": len(unplaced), "preview": unplaced[:PREVIEW]}
    search = Searchable("Changes", "The files that the retros changed")
    yield from site.list_pages("changes/", "Changes", "changes.html", rows, FILES_PER_PAGE, values, search=search)
    if unplaced:
        title = "Changes that name no file"
        yield from site.list_pages("changes/no-file", title, "changed-file.html", unplaced, CHANGES_PER_PAGE, {})


def _history(site: Site, key: str, file: ChangedFile) -> Iterator[Page]:
    history = [change_view(site, change) for change in newest_first(file.changes)]
    search = Searchable(file.path, "History of the changes that retros made to this file")
    has_rules = any(change.entry.in_force is not None for change in file.changes)
    note = parts_note(site.linked, commits=any(change.entry.commit for change in file.changes), rules=has_rules)
    return site.list_pages(key, file.path, "changed-file.html", history, CHANGES_PER_PAGE, note, search=search)
