"""Which files the retros changed, and each file's history."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.themes.fixes import changed_file_histories, is_fix
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.views.commits import ChangeView, change_view
from mkdocs_retros.render.views.common import file_slugs
from mkdocs_retros.render.views.visibility import parts_note

FILES_PER_PAGE, CHANGES_PER_PAGE, PREVIEW = 300, 80, 5


@dataclass(frozen=True)
class Row:
    """A changed file."""

    path: str
    key: str
    is_rule: bool
    count: int
    width: float  # in per cent of the most changed
    latest: str | None


@dataclass(frozen=True)
class ChangesView:
    """The view of `changes.html`."""

    made: int
    total: int
    unplaced: int  # name no file
    preview: tuple[ChangeView, ...]  # of those


def changed_files(site: Site) -> list[Row]:
    """Instructions, prompts and configuration first, and then the most changed."""
    files = sorted(changed_file_histories(site.ledger.changes), key=lambda file: not file.is_rule)
    slugs, most = file_slugs(file.path for file in files), max((len(file.changes) for file in files), default=1)
    return [
        Row(f.path, f"changes/file/{slugs[f.path]}", f.is_rule, times, round(100 * times / most, 1), f.changes[-1].date)
        for f in files
        if (times := len(f.changes))
    ]


def pages(site: Site) -> Iterator[Page]:
    """The files, each file, and the changes that name none. The rules' page leads here, and the navigation does not."""
    changes, rows = site.ledger.changes, changed_files(site)
    keys = {row.path: row.key for row in rows}
    for file in changed_file_histories(changes):
        key = keys[file.path]
        history = [change_view(site, change) for change in newest_first(file.changes)]
        search = Searchable(file.path, "History of the changes that retros made to this file")
        entries = [change.entry for change in file.changes]
        has_rules = any(entry.in_force is not None for entry in entries)
        note = parts_note(site.linked, commits=any(entry.commit for entry in entries), rules=has_rules)
        yield from site.list_pages(key, file.path, "changed-file.html", history, CHANGES_PER_PAGE, note, search=search)

    made = [change for change in newest_first(changes) if is_fix(change.entry)]
    unplaced = [change_view(site, change) for change in made if not change.entry.targets]
    view = ChangesView(len(made), len(changes), len(unplaced), tuple(unplaced[:PREVIEW]))
    search = Searchable("Changes", "The files that the retros changed")
    yield from site.list_pages("changes/", "Changes", "changes.html", rows, FILES_PER_PAGE, view, search=search)
    if unplaced:
        title = "Changes that name no file"
        yield from site.list_pages("changes/no-file", title, "changed-file.html", unplaced, CHANGES_PER_PAGE)
