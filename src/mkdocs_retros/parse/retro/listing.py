"""Which entries of a retro are of which kind: by their section, or by what they say of themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.model.entries import Side
from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, LISTS, Block, Outline, Section
from mkdocs_retros.parse.markdown.prose import flat
from mkdocs_retros.parse.retro.entries import RawEntry, entries, rows
from mkdocs_retros.parse.retro.labels import Taxonomy
from mkdocs_retros.parse.text.dates import find_moment
from mkdocs_retros.parse.vocabulary import ENTRY_ROLES

# "What caused friction (user side)", "User-side friction", "Friction: human"
USER_SIDE = re.compile(r"(?i)\b(?:user|human|operator)(?:[- ]side\b|\)|$)")
# "Went well: the deploy was quick", with the entry on the heading's own line
RUN_IN = re.compile(r"([^:：\n]{2,40})[:：][ \n]?")


@dataclass(frozen=True)
class Listed:
    role: str
    item: RawEntry
    side: Side
    skip: int = 0


class Lister:
    """`frames` are the title and the stages, which hold sections and have no role of their own."""

    def __init__(self, outline: Outline, frames: set[Section | None], labels: Taxonomy, *, staged: bool) -> None:
        self.outline, self.frames, self.labels, self.staged = outline, frames, labels, staged
        self.seen: list[tuple[str, int]] = []  # the role and line of each section, with entries or without
        self.prose_sections: list[Section] = []

    @property
    def _side(self) -> Side:
        return "agent" if self.staged else "team"

    def listed(self, section: Section, side: Side | None = None) -> Iterator[Listed]:
        is_frame = section in self.frames
        role = None if is_frame else section.role
        if role is None or role not in ENTRY_ROLES:
            self.prose_sections.append(section)
            if not (is_frame or self.staged) and self._is_about_another_time(section):
                self.prose_sections += list(section.walk())[1:]
                return
            yield from self._outside_sections(section)
            for child in section.children:
                yield from self.listed(child)
            return
        self.seen.append((role, section.line))
        side = "user" if USER_SIDE.search(section.title) and self.staged else side or self._side
        user_parts = [c for c in section.children if role == "friction" and self.staged and USER_SIDE.search(c.title)]
        user_lines = {block.line for part in user_parts for top in part.content() for block in top.walk()}
        for entry in entries(self.outline, section, self.is_labelled):
            if isinstance(entry, RawEntry):
                yield Listed(role, entry, "user" if entry.line in user_lines else side)
            else:
                yield from self.listed(entry, side if entry.role == role else None)

    def _is_about_another_time(self, section: Section) -> bool:
        # A sub-section of wins, or a bold line with a meaning, shows that the retro goes on below it.
        return self.outline.words.has(section.title, "another_time") and not any(
            part.role == "win" or (part.role in ENTRY_ROLES and part.level >= KNOWN_LINE) for part in section.walk()
        )

    def _outside_sections(self, section: Section) -> Iterator[Listed]:
        """Entries that name their own kind: by a label, a run-in heading, a parent bullet or a table's cell."""
        for block in section.blocks:
            if block.kind == "table" and not self.staged:
                yield from self._board(block)
                yield from self._sorted_rows(block)
            for part in block.children if block.kind in LISTS else [block] if block.kind == "paragraph" else []:
                item = RawEntry.of(self.outline, part)
                if self.is_labelled(item):
                    self.seen.append(("friction", item.line))
                    yield Listed("friction", item, self._side)
                elif not self.staged and section.role != "other":
                    yield from self._run_in(item)

    def _run_in(self, item: RawEntry) -> Iterator[Listed]:
        found = RUN_IN.match(item.opening)
        name = found[1] if found else item.opening
        if not (role := self.outline.words.entry_role(name)):
            return
        nested = [child for block in item.blocks[1:] if block.kind in LISTS for child in block.children]
        rest = item.opening[found.end() :] if found else ""
        if nested and not rest:
            self.seen.append((role, item.line))
            yield from (Listed(role, RawEntry.of(self.outline, child), self._side) for child in nested)
        elif found and rest and (" " in name.strip() or self._is_run_in_word(name, rest)):
            self.seen.append((role, item.line))
            yield Listed(role, item, self._side, found.end())

    def _is_run_in_word(self, name: str, rest: str) -> bool:
        """One word before a colon is as often a field: "Start: 10:04", "Problem: …" in a list of facts."""
        return self.outline.words.means(name, "run_in") and not (rest[0].isdigit() or find_moment(rest[:30]))

    def _board(self, table: Block) -> Iterator[Listed]:
        """A table with a column each for wins, friction and actions."""
        header, *body = table.rows
        roles = self._roles(header.children)
        for row in body if roles else ():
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
        for item in rows(self.outline, table, without=column) if roles else ():
            if role := roles[item.line]:
                self.seen.append((role, item.line))
                yield Listed(role, item, self._side)

    def _roles(self, cells: list[Block]) -> list[str | None]:
        """The kind of entry that each cell names. Empty unless they name both good and bad, as only a retro's do."""
        roles = [self.outline.words.entry_role(flat(cell.text)) for cell in cells]
        return roles if "win" in roles and {"friction", "action"} & set(roles) else []

    def is_labelled(self, item: RawEntry) -> bool:
        lead = self.labels.lead(item, unknown=False)
        return bool(lead and lead.sure)
