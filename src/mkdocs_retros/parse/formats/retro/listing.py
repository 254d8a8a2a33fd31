"""Which entries of a retro are of which kind: by their section, or by what they say of themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.model.entries import Side
from mkdocs_retros.parse.formats.retro.actions import Reviewed, reviewed, reviewed_entry
from mkdocs_retros.parse.formats.retro.bounds import Bounds, titled_row
from mkdocs_retros.parse.formats.retro.labels import Taxonomy
from mkdocs_retros.parse.formats.retro.sections import Roles
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, block_entries, bold_opening, cell_entries, entries
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import ENTRY_ROLES, Vocabulary
from mkdocs_retros.text.vocabulary import means

# "What caused friction (user side)", "User-side friction", "Friction: human"
USER_SIDE = re.compile(r"(?i)\b(?:user|human|operator)(?:[- ]side\b|\)|$)")
# the "2" of "Blockers encountered: 2 (both resolved)" or the "0" of "0 reported", which counts entries and is none
COUNT = re.compile(r"\d{1,4} ?(?:$|[(,;—–\n])|0 (?!of )")
AFTER_A_LABEL = " \n:：.—–-"


@dataclass(frozen=True)
class Listed:
    """An entry and its kind. Its own words begin after `skip` characters."""

    role: str
    entry: Entry
    side: Side
    skip: int = 0
    under: str = ""  # the heading, label or column that gave it its kind
    is_by_heading: bool = False


class Lister:
    """Walks the sections of one retro."""

    def __init__(self, roles: Roles, words: Vocabulary, labels: Taxonomy) -> None:
        self._roles, self._words, self._labels = roles, words, labels
        self._side: Side = "agent" if roles.staged else "team"
        self.seen: list[tuple[str, int]] = []  # the role and line of each section or label, with entries or without
        self.prose_sections: list[Section] = []
        self.reviewed: list[Reviewed] = []

    def listed(self, section: Section) -> Iterator[Listed]:
        """The entries of a section and of all below it."""
        role = self._roles.of(section)
        if role in ENTRY_ROLES:
            yield from self._in_section(section, role)
        elif role == "review":
            yield from self._in_review(section)
        else:
            self.prose_sections.append(section)
            yield from self._naming_their_kind(section)
            for child in section.children:
                yield from self.listed(child)

    def _in_section(self, section: Section, role: str) -> Iterator[Listed]:
        self.seen.append((role, section.line))
        for found in Bounds(role, self._words, self._is_labelled).entries(section):
            if isinstance(found, Section):
                yield from self.listed(found)
                continue
            titles = (above.title for above in found.section.upwards() if not self._roles.is_frame(above))
            is_users = self._roles.staged and any(map(USER_SIDE.search, titles))
            yield Listed(role, found, "user" if is_users else self._side, under=section.title, is_by_heading=True)
            yield from self._actions_under(found)

    def _actions_under(self, entry: Entry) -> Iterator[Listed]:
        """A retro with no list of actions may put each under its cause: "Action: book a slot"."""
        if self._roles.staged or "action" in self._roles.present:
            return
        for child in entry.children:
            name, skip = _label_of(child)
            if means(name, "action_label") and child.text[skip:]:
                self.seen.append(("action", child.line))
                yield Listed("action", child, self._side, skip, name)
            else:
                yield from self._actions_under(child)

    def _in_review(self, section: Section) -> Iterator[Listed]:
        """A review has no entries of its own, but the retro may go on in its sub-sections."""
        self.prose_sections.append(section)
        self.reviewed += reviewed(section, self._words)
        goes_on = False
        for child in section.children:
            goes_on = goes_on or child.sure_role == "win" or (child.sure_role == "friction" and child.is_stand_in)
            yield from self.listed(child) if goes_on else self._in_review(child)

    def _naming_their_kind(self, section: Section) -> Iterator[Listed]:
        """Entries outside any list of them: by a label that opens a paragraph or a bullet, or by a table's cell."""
        points = entries(section, ["bullet", "paragraph"])
        labelled = [point for point in points if self._is_labelled(point)]
        found = [Listed("friction", point, self._side) for point in labelled]
        if not (self._roles.staged or self._roles.is_of_another_time(section)):
            found += self._under_labels([point for point in points if point not in labelled], section)
            found += (action for point in points for action in self._actions_under(point))
            for table in (block for block in section.blocks if block.kind == "table"):
                found += self._in_cells(table, section)
        self.seen += [(listed.role, listed.entry.line) for listed in found]
        yield from found

    def _under_labels(self, points: list[Entry], section: Section) -> Iterator[Listed]:
        """Such as "Went well: the demo", or "What went well" as a bullet above others."""
        named = [(point, *_label_of(point)) for point in points]
        roles = [self._role_of_label(name, point.title[skip:]) for point, name, skip in named]
        # Under "Lessons learned", only both sides make a retro.
        if section.role == "other" and not {"win", "friction"} <= set(roles):
            return
        for (point, name, skip), role in zip(named, roles, strict=True):
            if role == "review":
                self.reviewed += map(reviewed_entry, point.children)
            elif role and point.children and not point.title[skip:]:
                yield from (Listed(role, child, self._side, under=name) for child in point.children)
            elif role and point.text[skip:]:
                yield Listed(role, point, self._side, skip, name)

    def _role_of_label(self, name: str, rest: str) -> str | None:
        """One word before a colon is as often a field: "Start: 10:04", "Problem: …" in a list of facts."""
        meaning = self._words.meaning(name)
        if not meaning or meaning.role not in (*ENTRY_ROLES, "review") or COUNT.match(rest):
            return None
        # Beside a section of its kind, "Blockers: the test server" is a line of the statistics.
        if not (meaning.whole or name.endswith(("?", "？"))) or (rest and meaning.role in self._roles.present):
            return None
        is_one_word = " " not in name and name.isascii()
        if rest and is_one_word and not (means(name, "run_in") and not (rest[0].isdigit() or find_moment(rest[:30]))):
            return None
        return meaning.role

    def _in_cells(self, table: Block, section: Section) -> Iterator[Listed]:
        """A board has a column for each kind, or one that says what each row is."""
        rows = block_entries(table, section, ["row"])
        if rows and (roles := self._roles_named([cell.name for cell in rows[0].row])):
            for role, cell in (pair for row in rows for pair in zip(roles, row.row, strict=False)):
                if role:
                    yield from (Listed(role, one, self._side, under=cell.name) for one in cell_entries(cell, section))
            return
        kinds = [next((cell for cell in row.row if means(cell.name, "kind")), row.row[0]) for row in rows]
        for role, row, kind in zip(self._roles_named([cell.text for cell in kinds]), rows, kinds, strict=False):
            if role and (rest := titled_row(row.without(kind), role, self._words)):
                found = [rest] if rest.cells else cell_entries(rest.title_cell, section)
                yield from (Listed(role, entry, self._side, under=kind.text) for entry in found)

    def _roles_named(self, names: list[str]) -> list[str | None]:
        """The kind of entry that each names. Empty unless they name both good and bad, as only a retro's do."""
        roles = list(map(self._words.entry_role, names))
        return roles if "win" in roles and {"friction", "action"} & set(roles) else []

    def _is_labelled(self, entry: Entry) -> bool:
        """Whether an entry opens with a known label in its full form, and so is friction wherever it stands."""
        lead = self._labels.lead(entry, unknown=False)
        return bool(lead and lead.sure)


def _label_of(entry: Entry) -> tuple[str, int]:
    """The words that open an entry in bold, before a colon or on a line of their own; and where the rest begins."""
    title = entry.title
    if field := leading_field(title):
        return field.name, len(title) - len(title[field.value_start :].lstrip())
    name = bold_opening(entry.lead) or title.partition("\n")[0]
    rest = title.partition(name)[2] if name else title
    return name.strip(AFTER_A_LABEL + "[]"), len(title) - len(rest.lstrip(AFTER_A_LABEL))
