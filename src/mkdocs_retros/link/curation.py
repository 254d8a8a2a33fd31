"""A reader's decisions, held against the retros: each must name something, and no item is in two places."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import cast

from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.user_files import ReadersFile, opening_of_file, read_readers_file
from mkdocs_retros.diagnostics import Report, diagnose, quoted
from mkdocs_retros.link.entry_ids import id_of, ids_of_cuts, present_ids
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.model.curation import (
    DECISIONS_FILE,
    THEMES_FILE,
    UNKNOWN,
    CuratedTheme,
    Curation,
    Decision,
    Decisions,
    ListedId,
)
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Fate, Place
from mkdocs_retros.settings import Settings
from mkdocs_retros.text.vocabulary import normal


def read_decisions(tree: Tree, settings: Settings) -> Decisions:
    """The decisions, with each file that was renamed under its new path."""
    file = read_readers_file(DECISIONS_FILE, tree, settings)
    if not file.text.strip():
        return Decisions(diagnostics=file.diagnostics)
    from mkdocs_retros.parse.curation import parse_decisions  # late, since most roots have no file

    decisions = parse_decisions(file.text)
    gone = [one for one in decisions.files if one.opening and one.subject not in tree.files | tree.withheld]
    endings = {posixpath.splitext(one.subject)[1] for one in gone}
    undecided = tree.files - {one.subject for one in decisions.files} if gone else ()
    by_opening = grouped(
        (opening_of_file(tree, path), path) for path in undecided if posixpath.splitext(path)[1] in endings
    )
    moved = {one: paths[0] for one in gone if len(paths := by_opening.get(one.opening or "", [])) == 1}
    files = tuple(replace(one, subject=moved.get(one, one.subject)) for one in decisions.files)
    return replace(decisions, files=files, diagnostics=(*file.diagnostics, *decisions.diagnostics))


def link_decisions(decisions: Decisions, documents: Collection[Document], tree: Tree) -> Decisions:
    """With each action's present id, and a diagnostic for each decision whose subject is gone."""
    ids = present_ids([one.subject for one in decisions.actions], documents, "actions") if decisions.actions else {}
    stale = {
        "no file that may be read has this path": [one for one in decisions.files if one.subject not in tree.files],
        "no document has this heading": _unused_headings(decisions.headings, documents),
        "no action has this id, as when it is reworded": [one for one in decisions.actions if one.subject not in ids],
    }
    # The subject is not quoted, since it may be gone because it is withheld.
    found = (
        diagnose(DECISIONS_FILE, one.line, "stale-decision", f"{cause}; correct or remove the entry")
        for cause, some in stale.items()
        for one in some
    )
    actions = tuple(replace(one, subject=ids[one.subject]) for one in decisions.actions if one.subject in ids)
    return replace(decisions, actions=actions, diagnostics=(*decisions.diagnostics, *found))


def _unused_headings(headings: Iterable[Decision], documents: Collection[Document]) -> list[Decision]:
    """A bold line may stand for a heading, so paragraphs are searched for those that are left."""
    unused = list(headings)
    for texts in (
        (h.text for d in documents for h in d.body.headings),
        (p.text for d in documents for p in d.paragraphs),
    ):
        written = "\n".join(map(normal, set(texts))) if unused else ""
        unused = [one for one in unused if normal(one.subject) not in written]
    return unused


def without_false_actions(documents: Iterable[Document], decisions: Decisions) -> list[Document]:
    """The documents, less the entries that a reader says are no actions."""
    false = {one.subject for one in decisions.actions if one.answer == "not-an-action"}
    return [replace(d, actions=tuple(a for a in d.actions if a.id not in false)) if false else d for d in documents]


def with_decided_fates(documents: Collection[Document], decisions: Decisions) -> list[Document]:
    """Each decided action has its reader's fate, and so have the earlier, unsettled promises that it repeats."""
    decided = {one.subject: one for one in decisions.actions if one.answer != UNKNOWN}
    own = [action for document in documents for action in document.actions if action.id in decided]
    earlier = {place: decided[action.id] for action in own for place in action.repeats}

    def with_fate(action: Action, path: str) -> Action:
        is_settled = action.status in SETTLED
        decision = decided.get(action.id) or (None if is_settled else earlier.get(Place(path, action.line)))
        # "Not done" on a given day gives way to the news that it was done.
        if decision is None or (is_settled and decision.date and decision.answer not in SETTLED):
            return action
        by_reader = replace(action, basis="reader", evidence=None, as_of=decision.date, settled_by=None)
        return replace(by_reader, status=cast(Fate, decision.answer), commit=decision.commit)

    return [replace(d, actions=tuple(with_fate(a, d.path) for a in d.actions)) if own else d for d in documents]


def link_curation(file: ReadersFile, documents: Collection[Document]) -> Curation:
    """The themes file, with all its diagnostics. An item that is named twice stays where it is named first."""
    if not file.text.strip():
        return Curation(diagnostics=file.diagnostics)
    from mkdocs_retros.parse.curation import parse_curation  # late, since most roots have no file

    curation, report = parse_curation(file.text), Report(THEMES_FILE)
    listed = [*(one for theme in curation.themes for one in theme.items), *curation.one_offs, *curation.unsure]
    present = present_ids([one.id for one in listed], documents, "frictions")
    changes = _change_ids({one.id for theme in curation.themes for one in theme.changes or ()}, documents)
    first_lines: dict[str, int] = {}

    def items(listed: Iterable[ListedId]) -> Iterator[ListedId]:
        for one in listed:
            if one.id not in present:
                advice = "if the item was reworded, `retros review` asks about it again"
                report.add(one.line, "unknown-item", f"no friction item has the id {quoted(one.id)}; {advice}")
            elif (id := present[one.id]) in first_lines:
                report.add(one.line, "duplicate-item", f"{one.id} is also on line {first_lines[id]}, where it stays")
            else:
                first_lines[id] = one.line
                yield ListedId(id, one.line)

    themes = [replace(theme, items=tuple(items(theme.items))) for theme in curation.themes]
    themes = [_with_changes_resolved(theme, changes, report) for theme in themes]
    one_offs, unsure = tuple(items(curation.one_offs)), tuple(items(curation.unsure))
    return Curation(tuple(themes), one_offs, unsure, (*file.diagnostics, *curation.diagnostics, *report.found))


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
