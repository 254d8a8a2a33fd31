"""A reader's decisions, held against the retros: each id must name something, and no item is in two places."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from mkdocs_retros.collect.user_files import ThemesFile
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.link.friction_ids import id_of, ids_of_cuts, items_cut_differently
from mkdocs_retros.model.curation import THEMES_FILE, CuratedTheme, Curation, ListedId
from mkdocs_retros.model.document import Document


def link_curation(file: ThemesFile, documents: Collection[Document]) -> Curation:
    """The file's decisions, with all its diagnostics. An item that is named twice stays where it is named first."""
    if not file.text.strip():
        return Curation(diagnostics=file.diagnostics)
    from mkdocs_retros.parse.curation import parse_curation  # late, since most roots have no file

    curation, report = parse_curation(file.text), Report(THEMES_FILE)
    items = _Items(_item_ids(curation, documents), report)
    themes = [replace(theme, items=items.resolve(theme.items)) for theme in curation.themes]
    one_offs = items.resolve(curation.one_offs)
    changes = _change_ids({listed.id for theme in themes for listed in theme.changes or ()}, documents)
    themes = [_with_changes_resolved(theme, changes, report) for theme in themes]
    return Curation(tuple(themes), one_offs, (*file.diagnostics, *curation.diagnostics, *report.found))


def _item_ids(curation: Curation, documents: Collection[Document]) -> dict[str, str]:
    """The present id of an item, by each id that names it."""
    ids = {item.id: item.id for document in documents for item in document.frictions}
    listed = [*(one for theme in curation.themes for one in theme.items), *curation.one_offs]
    return ids | items_cut_differently({one.id for one in listed} - ids.keys(), list(documents))


class _Items:
    """Gives each listed item its present id, and reports those that are unknown or listed twice."""

    def __init__(self, present: Mapping[str, str], report: Report) -> None:
        self._present, self._report = present, report
        self._first_lines: dict[str, int] = {}

    def resolve(self, listed: Iterable[ListedId]) -> tuple[ListedId, ...]:
        return tuple(replace(one, id=self._present[one.id]) for one in listed if self._is_valid(one))

    def _is_valid(self, listed: ListedId) -> bool:
        if listed.id not in self._present:
            advice = "if the item was reworded, `retros themes` lists it under its new id"
            self._report.add(listed.line, "unknown-item", f"no friction item has the id {quoted(listed.id)}; {advice}")
            return False
        id = self._present[listed.id]
        if id in self._first_lines:
            where = f"line {self._first_lines[id]}"
            self._report.add(listed.line, "duplicate-item", f"{listed.id} is also on {where}, where it stays")
            return False
        self._first_lines[id] = listed.line
        return True


def _change_ids(listed: set[str], documents: Collection[Document]) -> dict[str, str]:
    """The present id of a change or an action, by each id that names it."""
    if not listed:
        return {}
    entries = [(entry, document) for document in documents for entry in (*document.changes, *document.actions)]
    ids = {id: id for id in (id_of(entry.text) for entry, _ in entries)}
    if unknown := listed - ids.keys():
        for entry, document in entries:
            ids |= dict.fromkeys(unknown & ids_of_cuts(entry, document), id_of(entry.text))
    return ids


def _with_changes_resolved(theme: CuratedTheme, present: Mapping[str, str], report: Report) -> CuratedTheme:
    if theme.changes is None:
        return theme
    for listed in theme.changes:
        if listed.id not in present:
            advice = "`retros themes --show` lists a theme's changes"
            report.add(listed.line, "unknown-item", f"no change has the id {quoted(listed.id)}; {advice}")
    return replace(theme, changes=tuple(replace(one, id=present[one.id]) for one in theme.changes if one.id in present))
