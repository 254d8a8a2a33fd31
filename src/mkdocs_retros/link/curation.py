"""A reader's decisions, held against the retros: each id must name something, and no item is in two places."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from mkdocs_retros.collect.themes_file import ThemesFile
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.link.friction_ids import id_of
from mkdocs_retros.model.curation import THEMES_FILE, Curation, ListedId
from mkdocs_retros.model.document import Document


def link_curation(file: ThemesFile, documents: Collection[Document]) -> Curation:
    """The file's decisions, with all its diagnostics. An item that is named twice stays where it is named first."""
    if not file.text.strip():
        return Curation(diagnostics=file.diagnostics)
    from mkdocs_retros.parse.curation import parse_curation  # late, since most roots have no file

    curation, report = parse_curation(file.text), Report(THEMES_FILE)
    items = _Items({item.id for document in documents for item in document.frictions}, report)
    themes = tuple(replace(theme, items=items.sound(theme.items)) for theme in curation.themes)
    one_offs = items.sound(curation.one_offs)
    _check_changes([change for theme in themes for change in theme.changes or ()], documents, report)
    return Curation(themes, one_offs, (*file.diagnostics, *curation.diagnostics, *report.found))


class _Items:
    def __init__(self, known: set[str], report: Report) -> None:
        self._known, self._report = known, report
        self._first_lines: dict[str, int] = {}

    def sound(self, mentions: Iterable[ListedId]) -> tuple[ListedId, ...]:
        return tuple(mention for mention in mentions if self._is_sound(mention))

    def _is_sound(self, mention: ListedId) -> bool:
        if mention.id not in self._known:
            advice = "if the item was reworded, `retros themes` lists it under its new id"
            self._report.add(
                mention.line, "unknown-item", f"no friction item has the id {quoted(mention.id)}; {advice}"
            )
            return False
        if mention.id in self._first_lines:
            where = f"line {self._first_lines[mention.id]}"
            self._report.add(mention.line, "duplicate-item", f"{mention.id} is also on {where}, where it stays")
            return False
        self._first_lines[mention.id] = mention.line
        return True


def _check_changes(mentions: list[ListedId], documents: Collection[Document], report: Report) -> None:
    if not mentions:
        return
    known = {id_of(entry.text) for document in documents for entry in (*document.changes, *document.actions)}
    for mention in mentions:
        if mention.id not in known:
            advice = "`retros themes --show` lists a theme's changes"
            report.add(mention.line, "unknown-item", f"no change has the id {quoted(mention.id)}; {advice}")
