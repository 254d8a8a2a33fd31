"""Which entries of a retro are of which kind: by their section, or by what they say of themselves."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from mkdocs_retros.model.entries import Side
from mkdocs_retros.parse.formats.retro.answers import Reviewed, reviewed, reviewed_item
from mkdocs_retros.parse.formats.retro.entries import entries
from mkdocs_retros.parse.formats.retro.labels import Taxonomy
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.sections import Roles
from mkdocs_retros.parse.formats.retro.tables import rows
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, walk_blocks
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import ENTRY_ROLES

# "What caused friction (user side)", "User-side friction", "Friction: human"
USER_SIDE = re.compile(r"(?i)\b(?:user|human|operator)(?:[- ]side\b|\)|$)")
# "Went well: the deploy was quick", with the entry on the heading's own line
RUN_IN = re.compile(r"([^:：\n]{2,40})[:：][ \n]?")
# the "2" of "Blockers encountered: 2 (both resolved)" or the "0" of "0 reported", which counts entries and is none
COUNT = re.compile(r"\d{1,4} ?(?:$|[(,;—–\n])|0 (?!of )")


@dataclass(frozen=True)
class Listed:
    """An entry and its kind. Its own words begin after `skip` characters."""

    role: str
    item: RawEntry
    side: Side
    skip: int = 0


class Lister:
    """Walks the sections. `frames` are the title and the stages."""

    def __init__(
        self, outline: Outline, frames: set[Section | None], roles: Roles, labels: Taxonomy, *, staged: bool
    ) -> None:
        self.outline, self.frames, self.roles, self.labels, self.staged = outline, frames, roles, labels, staged
        self.seen: list[tuple[str, int]] = []  # the role and line of each section, with entries or without
        self.prose_sections: list[Section] = []
        self.reviewed: list[Reviewed] = []
        self._lists_actions = any(roles.of(section) == "action" for section in outline.sections)

    @cached_property
    def _headings(self) -> Counter[str | None]:
        return self._count_headings(self.outline.sections)

    def _count_headings(self, sections: Iterable[Section]) -> Counter[str | None]:
        """How many real headings have each role."""
        return Counter(self.roles.of(section) for section in sections if not section.is_stand_in)

    @property
    def _side(self) -> Side:
        return "agent" if self.staged else "team"

    def listed(self, section: Section, side: Side | None = None) -> Iterator[Listed]:
        """The entries of a section and of all below it."""
        role = self.roles.of(section)
        if role in ENTRY_ROLES:
            yield from self._in_section(section, role, side)
        elif role == "review":
            yield from self._in_review(section)
        elif not (section in self.frames or self.staged) and self._is_about_another_time(section):
            self.prose_sections += section.walk()
        else:
            self.prose_sections.append(section)
            yield from self._outside_sections(section)
            for child in section.children:
                yield from self.listed(child)

    def _in_section(self, section: Section, role: str, side: Side | None) -> Iterator[Listed]:
        self.seen.append((role, section.line))
        side = "user" if self._is_user_side(section) else side or self._side
        user_lines = self._user_lines(section) if role == "friction" else set()
        for entry in entries(self.outline, section, self.is_labelled, role):
            if isinstance(entry, RawEntry):
                yield Listed(role, entry, "user" if entry.line in user_lines else side)
                yield from self._actions_under(entry)
            else:
                yield from self.listed(entry, side if entry.role == role else None)

    def _is_user_side(self, section: Section) -> bool:
        return self.staged and bool(USER_SIDE.search(section.title))

    def _user_lines(self, section: Section) -> set[int]:
        """The lines below a sub-heading such as "User side"."""
        parts = filter(self._is_user_side, section.children)
        return {block.line for part in parts for block in walk_blocks(part.content())}

    def _actions_under(self, item: RawEntry) -> Iterator[Listed]:
        """A board's export has no list of actions, and puts each under its card: "Action: book a slot"."""
        if self._lists_actions or self.staged:
            return
        for nested in item.nested:
            found = RUN_IN.match(nested.opening)
            if found and self.outline.words.means(found[1], "action_label"):
                self.seen.append(("action", nested.line))
                yield Listed("action", nested, self._side, found.end())

    def _in_review(self, section: Section) -> Iterator[Listed]:
        """A review has no entries of its own, but the retro may go on in its sub-sections."""
        self.prose_sections.append(section)
        self.reviewed += reviewed(self.outline, section)
        goes_on = False
        for child in section.children:
            if child.sure_role == "win" or (child.sure_role == "friction" and child.is_stand_in):
                goes_on = True
            yield from self.listed(child) if goes_on else self._in_review(child)

    def _is_about_another_time(self, section: Section) -> bool:
        if not self.outline.words.has(section.title, "another_time"):
            return False
        # Wins show that the retro goes on below it, and so does a bold line of a kind that has no heading of its own.
        inside = set(section.walk())
        missing = set(ENTRY_ROLES) - set(self._headings - self._count_headings(inside))
        return not any(part.role == "win" or (part.role in missing and part.is_stand_in) for part in inside)

    def _outside_sections(self, section: Section) -> Iterator[Listed]:
        """Entries that name their own kind: by a label, a run-in heading, a parent bullet or a table's cell."""
        for block in section.blocks:
            if block.kind == "table" and not self.staged:
                yield from self._board(block)
                yield from self._sorted_rows(block)
            if block.kind not in (*LISTS, "paragraph"):
                continue
            may_run_in = not self.staged and (section.role != "other" or self._names_both_sides(block))
            for part in block.points:
                item = RawEntry.of(self.outline, part)
                if self.is_labelled(item):
                    self.seen.append(("friction", item.line))
                    yield Listed("friction", item, self._side)
                elif may_run_in:
                    yield from self._run_in(item)

    def _names_both_sides(self, block: Block) -> bool:
        """True of "Went well: …" and "Went poorly: …" in one list, which are a retro even under "Lessons learned"."""
        names = (found[1] for item in block.items if (found := RUN_IN.match(item.text)) and " " in found[1])
        return {"win", "friction"} <= set(map(self.outline.words.entry_role, names))

    def _run_in(self, item: RawEntry) -> Iterator[Listed]:
        found = RUN_IN.match(item.opening)
        name = found[1] if found else item.opening
        if (meaning := self.outline.words.meaning(name)) and meaning.role == "review":
            self.reviewed += map(reviewed_item, item.nested)
            return
        if not (role := self._role_of_label(name)):
            return
        rest = item.opening[found.end() :] if found else ""
        if item.nested and not rest:
            self.seen.append((role, item.line))
            yield from (Listed(role, nested, self._side) for nested in item.nested)
        elif found and rest and not COUNT.match(rest) and (" " in name.strip() or self._is_run_in_word(name, rest)):
            self.seen.append((role, item.line))
            yield Listed(role, item, self._side, found.end())

    def _role_of_label(self, name: str) -> str | None:
        """The first part decides in "Friction / suggestion", but not in "Issues / PRs", an everyday word."""
        words, first = self.outline.words, name.partition("/")[0]
        if role := words.entry_role(name):
            return role
        role = words.entry_role(first)
        return role if role and words.has(first, role, "has") and words.meaning(name) else None

    def _is_run_in_word(self, name: str, rest: str) -> bool:
        """One word before a colon is as often a field: "Start: 10:04", "Problem: …" in a list of facts."""
        return self.outline.words.means(name, "run_in") and not (rest[0].isdigit() or find_moment(rest[:30]))

    def _board(self, table: Block) -> Iterator[Listed]:
        """A table with a column each for wins, friction and actions."""
        header, *body = table.rows
        roles = self._roles(header.children)
        for row in body:
            for role, cell in zip(roles, row.children, strict=False):
                if role:
                    self.seen.append((role, row.line))
                    yield Listed(role, RawEntry(self.outline, row.line, cell.token, cell.lead, [cell]), self._side)

    def _sorted_rows(self, table: Block) -> Iterator[Listed]:
        """A table with a "Category" column that says what each row is."""
        header, *body = table.rows
        named = (n for n, cell in enumerate(header.children) if self.outline.words.means(cell.text, "kind"))
        if (column := next(named, None)) is None:
            return
        roles = dict(zip((row.line for row in body), self._roles([row.children[column] for row in body]), strict=False))
        if not roles:
            return
        for item in rows(self.outline, table, without=column):
            if role := roles[item.line]:
                self.seen.append((role, item.line))
                yield Listed(role, item, self._side)

    def _roles(self, cells: list[Block]) -> list[str | None]:
        """The kind of entry that each cell names. Empty unless they name both good and bad, as only a retro's do."""
        roles = [self.outline.words.entry_role(flat(cell.text)) for cell in cells]
        return roles if "win" in roles and {"friction", "action"} & set(roles) else []

    def is_labelled(self, item: RawEntry) -> bool:
        """Whether an entry opens with a known label in its full form, and so is friction wherever it stands."""
        lead = self.labels.lead(item, unknown=False)
        return bool(lead and lead.sure)
