"""What each section of a retro is taken for, where that depends on the rest of the file."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_retros.parse.markdown.blocks import LISTS, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.vocabulary import ENTRY_ROLES, LONGEST_HEADING, PART_BREAK, any_of, normal, tables

MOST_WORDS_GUESSED = 5
MOST_WORDS_IN_A_FIGURE = 3
# the "epic" and "4" of "Epic 4 Action Items", and not of "Action Items for Epic 4"
NUMBERED_WORK = re.compile(r"(?i)(?<!for )(?<!to )(?<!in )\b([^\W\d]{3,12}) #?(\d{1,4})\b(?![-/.]\d)")
# the "Part 2 — " of "Part 2 — Proposals"
CHAPTER_NUMBER = re.compile(r"(?i)^(?:step|part|section) \d{1,2}[a-z]? ?[:.—–-] ?")
# where the subject of a heading ends: the " for " of "Improvements for sprint 3"
HEADING_TAIL = re.compile(rf" (?:{any_of('prepositions', 'is')}) ")
# "cache tuning follow up", "follow up b"
LATER_WORK = re.compile(rf"(?: (?:{any_of('later_work', 'endings')})|^(?:{any_of('later_work', 'endings')}) \w\d?)$")
# What must stand beside a heading for its main word to count: "Network issues" in a postmortem is not friction.
COMPANY = {"friction": {"win"}, "win": {"friction"}, "action": {"win", "friction"}}
TAKEN_FOR = {
    "win": "wins",
    "friction": "friction",
    "action": "actions",
    "change": "changes",
    "lens": "diagnostic lenses",
    "review": "a review of earlier actions",
    "summary": "the summary",
    "observations": "observations",
}


@dataclass(frozen=True)
class SectionUse:
    """What one section was taken for, in words for its author, and how many entries stand directly in it."""

    line: int
    title: str
    taken_for: str
    entries: int


class Roles:
    """The roles under `top`. `frames` are the title and the stages, which have no role of their own."""

    def __init__(
        self, outline: Outline, top: Section, title: Section | None, frames: set[Section | None], *, staged: bool
    ) -> None:
        self._outline, self._words, self._frames, self._staged = outline, outline.words, frames, staged
        self._numbers = {name.lower(): int(n) for name, n in NUMBERED_WORK.findall(title.title if title else "")}
        self._is_titled_retro = bool(title and self._words.has(title.title, "retro_names"))
        self._roles = {section: self._by_heading(section) for section in top.walk()}
        self._settle_weak_headings()
        self._is_of_an_epic = bool(title and self._words.has(title.title, "epic_names"))
        self._company: dict[Section | None, set[str]] = {}
        self._note_company()
        self._unknown = [section for section in self._roles if self._is_unknown(section)]
        if not staged:
            self._roles |= {section: self._by_main_word(section) or self.of(section) for section in self._unknown}
            self._follow_numbering()
            self._roles |= dict.fromkeys(self._recaps(), "other")
        self._note_company()

    def of(self, section: Section) -> str | None:
        """The role of a section's own heading."""
        return self._roles.get(section)

    def uses(self, counts: Counter[Section]) -> list[SectionUse]:
        """Every section, given how many entries were found directly in each."""
        return [SectionUse(s.line, s.title, self._taken_for(s, counts), counts[s]) for s in self._outline.sections[1:]]

    def unread(self, counts: Counter[Section]) -> list[Section]:
        """The sections with no role and no counted entry that stand among a retro's own."""
        beside_known = (s for s in self._unknown if s.parent in self._company and not self.of(s))
        return [section for section in beside_known if not any(counts[part] for part in section.walk())]

    def _note_company(self) -> None:
        for section, role in self._roles.items():
            if role in ENTRY_ROLES:
                self._company.setdefault(section.parent, set()).add(role)

    def _by_heading(self, section: Section) -> str | None:
        if section in self._frames:
            return None
        if section.role in ("action", None) and self._is_of_earlier_work(section.title):
            return "review"
        if section.role == "action" and any(map(self._names_earlier_actions, _column_names(section))):
            return "review"
        return "other" if self._reports_later_work(section) else section.role

    def _reports_later_work(self, section: Section) -> bool:
        """True of "Cache tuning follow-up" with "Results" below it, which tells what was done and promises nothing."""
        if section.role != "action" or section.sure_role or self._words.is_own(section.title):
            return False
        if not LATER_WORK.search(normal(PART_BREAK.split(section.title)[0])):
            return False
        return any(self._words.has(part.title, "later_work") for part in section.children if not part.is_stand_in)

    def _names_earlier_actions(self, column: str) -> bool:
        meaning = self._words.meaning(column)
        return bool(meaning and meaning.role == "review") or self._is_of_earlier_work(column)

    def _is_of_earlier_work(self, title: str) -> bool:
        """True of "Epic 4 Action Items" in the retro of epic 5."""
        earlier = any(int(n) < self._numbers.get(name.lower(), 0) for name, n in NUMBERED_WORK.findall(title))
        is_promise = self._words.has(title, "promises") or title.lower().startswith(("item ", "items "))
        return earlier and is_promise and not self._words.is_own(title)

    def _settle_weak_headings(self) -> None:
        words = self._words
        open_to_doubt = [s for s in self._roles if s not in self._frames and not words.is_own(s.title)]
        remedies = [section for section in open_to_doubt if words.means(section.title, "weak_action")]
        inside = {part for section in remedies for part in section.walk()}
        present = {role for section, role in self._roles.items() if section not in inside}
        if "action" in present:
            self._roles |= dict.fromkeys(remedies, "other")
        if any(normal(section.title) in tables()["incident_words"]["timeline"] for section in self._roles):
            # Beside a timeline, "Problem" tells the story of the incident, in parts such as "What we did:".
            told = (s for s in open_to_doubt if words.means(s.title, "problem_account") and _is_only_labelled_prose(s))
            self._roles |= dict.fromkeys(told, "other")
        if "friction" not in present and present & {"win", "action"} and not self._staged:
            self._roles |= {s: "friction" for s in open_to_doubt if words.means(s.title, "weak_friction")}

    def _follow_numbering(self) -> None:
        """An unknown heading whose list counts on from the entries above it is one more group of those."""
        unknown = set(self._unknown)
        for parent in self._company:
            for above, section in pairwise(parent.children if parent else ()):
                if section in unknown and not self.of(section) and self.of(above) in ENTRY_ROLES:
                    self._roles[section] = self.of(above) if _counts_on(above, section) else None

    def _recaps(self) -> list[Section]:
        """The sections that only say again, in closing, what a heading further up has listed."""
        listed: set[str] = set()
        recaps: list[Section] = []
        for section, role in self._roles.items():
            if role not in ENTRY_ROLES or self._role_around(section) or self._words.is_own(section.title):
                continue
            if role in listed and self._sums_up(section):
                recaps += section.walk()
            elif not section.is_stand_in:
                listed.add(role)
        return recaps

    def _sums_up(self, section: Section) -> bool:
        """True of "Strengths" under "Final assessment", and of the "Next steps" that end the retro of an epic."""
        if self._is_of_an_epic and self._words.has(section.title, "epic_closing"):
            return not self._words.has(section.title, "action_label")
        above = section.parent
        if above is None or above in self._frames:
            return False
        if self._words.means(above.title, "lesson_recap"):
            return not self._words.has(section.title, "action_label")
        return section.is_stand_in and self._words.has(above.title, "closing")

    def _is_known(self, section: Section) -> bool:
        """Of "Failures and lessons learned", the part that matters is not."""
        if section.role == "other":
            return self._words.meaning(PART_BREAK.split(section.title)[0].strip()) is not None
        return self.of(section) is not None

    def _is_unknown(self, section: Section) -> bool:
        """Whether a section with no role stands beside sections of entries, and inside none."""
        if self._is_known(section) or section in self._frames or len(section.title) > LONGEST_HEADING:
            return False
        is_at_top = self._is_titled_retro and section.parent in self._frames
        if not (is_at_top or section.parent in self._company):
            return False
        return self._role_around(section) is None

    def _role_around(self, section: Section) -> str | None:
        """That of the nearest list of entries, or review, that a section is part of."""
        roles = map(self.of, section.ancestors())
        return next((role for role in roles if role in (*ENTRY_ROLES, "review")), None)

    def _by_main_word(self, section: Section) -> str | None:
        """The role of a short heading by the noun that it turns on: "Workflow issues", "Improvements for sprint 3"."""
        title = CHAPTER_NUMBER.sub("", section.title)
        subject = HEADING_TAIL.split(normal(PART_BREAK.split(title)[0]))[0].split()
        if subject[1:] and self._words.means(subject[-1], "after_main_word"):
            del subject[-1]
        if not 0 < len(subject) <= MOST_WORDS_GUESSED or self._words.has(" ".join(subject), "not_main_word"):
            return None
        if _is_a_table_of_data(section):
            return None
        company = self._company.get(section.parent, set())
        if company >= {"win", "friction"} and self._words.means(section.title, "bare_action"):
            return "action"
        if company >= {"win", "friction"} and self._words.means(section.title, "bare_friction"):
            return "friction"
        for role, needed in COMPANY.items():
            fits = self._words.has(subject[-1], "last_word", role) or self._words.has(subject[0], "first_word", role)
            if fits and (self._is_titled_retro or needed & company):
                return role
        return None

    def _taken_for(self, section: Section, counts: Counter[Section]) -> str:
        if section in self._frames:
            return "a stage" if section.parent and section.parent.level else "the title"
        if section not in self._roles:
            return "text outside the retro"
        above = self._role_around(section)
        role = self.of(section)
        if above and (above == "review" or not section.sure_role):
            return f"part of {TAKEN_FOR[above]}"
        if role in TAKEN_FOR:
            return TAKEN_FOR[role]
        if counts[section]:
            return "text, with entries that name their own kind"
        return "text that is shown and not counted" if role else "text under a heading that is not known"


def _is_only_labelled_prose(section: Section) -> bool:
    return not section.blocks and bool(section.children) and all(child.is_stand_in for child in section.children)


def _counts_on(above: Section, section: Section) -> bool:
    last = next((block for block in reversed(above.content()) if block.kind == "ordered_list"), None)
    if not (last and section.blocks and section.blocks[0].kind == "ordered_list"):
        return False
    return section.blocks[0].token.attrs.get("start") == int(last.token.attrs.get("start", 1)) + len(last.children)


def _is_a_table_of_data(section: Section) -> bool:
    """Whether it holds only a table in which no cell is long enough to tell of anything."""
    blocks = [block for block in section.content() if block.kind != "hr"]
    if len(blocks) != 1 or blocks[0].kind != "table":
        return False
    cells = (cell for row in blocks[0].rows[1:] for cell in row.cells)
    return all(cell.isascii() and len(cell.split()) <= MOST_WORDS_IN_A_FIGURE for cell in cells)


def _column_names(section: Section) -> list[str]:
    """Those of a section that holds one table and no list."""
    holders = [block for block in section.content() if block.kind in (*LISTS, "table")]
    if len(holders) != 1 or holders[0].kind != "table":
        return []
    return [cell.text for cell in holders[0].rows[0].children[:2]]
