"""How steps are named: "Step 4", "Phase 2.1", "Step F", "WP03"."""

import re
from dataclasses import dataclass

from mkdocs_retros.text.strings import DIGITS, numbers_in
from mkdocs_retros.text.vocabulary import means, opens, tables

WIDEST_RANGE = 100
MINOR_WORDS = frozenset(tables()["step_name"]["minor"])
STEP_NOUNS = (*tables()["step_name"]["major"], *tables()["step_name"]["minor"])
STEP_WORDS = "|".join(STEP_NOUNS)
# "4", "2.1", "3a", and the "2-01" of a milestone's first phase, which is no range
NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,2}(?:-0\d)?[a-zA-Z]?"
# "F", "A2", "III"
LETTER = r"[IVX]{2,4}|[A-Z]\d?"
# The codes that planning tools give out, and that mean a step even in a plan: "IC-01a", "IC-KEY", "WP03", "T012"
FORMAL_CODE = re.compile(r"IC-[0-9A-Z]{1,12}(?:-(?!IC-)[A-Z]{2,12}){0,2}[a-z]?|WP-?\d{1,3}[a-z]?|T\d{2,4}[a-z]?")
# those, a milestone's "M1", a phase's "P4" and a slice's "S01"
CODE = re.compile(rf"{FORMAL_CODE.pattern}|[MP]\d{{1,3}}(?:\.\d{{1,2}})?[a-z]?|S\d{{2,3}}")
# "Step 4", "PRs 1", "Phase 2.1", "Step F", "WP03", "Work Package WP03"
NAMED = (
    rf"(?:(?:(?i:{STEP_WORDS}) )?(?P<code>{CODE.pattern})"
    rf"|(?P<word>(?i:(?:{STEP_WORDS})s?))[ -]?(?P<number>{NUMBER}|(?<= )(?:{LETTER})))(?!\w|\.\d)"
)
# "Work Package 3" is "WP03"
CODE_OF = {"work package": "WP", "milestone": "M", "slice": "S"}
# the "WP" of "WP-03"
FAMILY = re.compile(r"(?i)ic(?=-)|(?:wp-?|[tmps])(?=\d)")

# "✅ Step 4: ", "4. Phase A — ", "Step 1 ✅ — ", "PR 2 — ", "IC-05 — ", "T001 ", "[x] S01: "
STEP_NAME = re.compile(rf"(?:\[[ xX]\] |\d{{1,2}}\. )?\W{{0,5}}?{NAMED}(?P<after>[^\w(\[`'\"#]{{0,8}})")
# "4.1 — ", "2.3: "
DOTTED = re.compile(r"\W{0,5}(?P<id>\d{1,2}\.\d{1,2}[a-z]?)(?: ?[:—–] ?| - )")
# "🚀 Wave 1 — ", "Quest 2.1: ", "R3. ", "F-01: ", and the "M2 " of "M2 Beta"
COUNTED = re.compile(
    r"\W{0,5}(?P<word>[^\W\d]{1,12})(?P<gap>[ -]?)(?P<number>\d{1,3}(?:\.\d{1,2})?)"
    r"(?:$|\.? ?[:：—–](?!\d) ?|\. | - | (?=\()|(?<=[A-Z]\d) (?![a-z]))"
)
# what a cell of that column begins with: "2.1. ", "3 — ", or "B" alone
ROW_NUMBER = re.compile(rf"({NUMBER}|(?:{LETTER})(?=[.:)]|$))(?:$|[.:) ][ —–-]{{0,3}})")


@dataclass(frozen=True)
class Name:
    """What a step is called: the word "Step" and the id "4", or only a code such as "WP03"."""

    word: str
    id: str
    end: int = 0  # where its title begins
    is_counted: bool = False  # under a word that we do not know
    is_priority: bool = False

    def __str__(self) -> str:
        return f"{self.word} {self.id}".strip()

    @property
    def key(self) -> tuple[str, str]:
        """One spelling for "Phase 01" and "Phase 1", and for "Milestone 2" and "M2"."""
        word = self.word.lower()
        if self.is_counted and not word:
            return DIGITS.sub("", self.id), self.id
        if word in CODE_OF:
            return "", plain(CODE_OF[word] + self.id)
        return word, plain(self.id)

    @property
    def numbers(self) -> tuple[tuple[int, ...], str]:
        """Its place among others."""
        return numbers_in(self.id), self.id

    @property
    def is_phase(self) -> bool:
        """Whether it is a phase or the like, which may be only a group of steps."""
        return self.is_counted or self.word.lower() in MINOR_WORDS or family(self.id) in ("m", "p")

    @property
    def is_formal(self) -> bool:
        """Whether it is a code that a planning tool gave out."""
        return bool(FORMAL_CODE.fullmatch(self.id))


def name_of(title: str, *, listed: bool = False) -> Name | None:
    """The name that a title begins with. A bare "4.1 —" is one only where it is `listed` as a step anyway."""
    if not (found := STEP_NAME.match(title)):
        dotted = DOTTED.match(title) if listed else None
        return Name("", dotted["id"], dotted.end()) if dotted else None
    word, id, rest = _spelled(found["word"] or ""), found["number"] or found["code"], title[found.end() :]
    if word == "Work package" and id.isdecimal():
        word, id = "", f"WP{id:0>2}"  # as the rest of its file calls it
    name = Name(word, id, found.end(), is_priority=family(id) == "p" and opens(rest, "priority"))
    is_plural = word.endswith("s")  # "Steps 1-3" is about steps
    runs_on = not found["after"].strip(" ,") and rest[:1] not in ("", "(") and not name.is_formal  # "M1 laptops"
    return None if is_plural or runs_on else name


def counted_name(title: str) -> Name | None:
    """A heading's number under a word of any language, "Wave 1", under a letter, "R3", or alone, "4.1 —"."""
    if dotted := DOTTED.match(title):
        return None if dotted["id"].endswith(".0") else Name("", dotted["id"], dotted.end(), is_counted=True)
    found = COUNTED.match(title)
    if not found or means(found["word"], "no_step_name") or found["word"].lower() in "qhv":
        return None
    if found["gap"] == " ":
        return Name(_spelled(found["word"]), found["number"], found.end(), is_counted=True)
    return Name("", "".join(found.groups()), found.end(), is_counted=True)


def row_name(cell: str, column: str, title_column: str) -> Name | None:
    """The name in a row's first cell. A number is one under "Phase", or under "#" beside "Phase"."""
    word = next((name for name in (column, title_column) if name.lower() in STEP_NOUNS), None)
    number = ROW_NUMBER.match(cell)
    by_column = Name(_spelled(word), number[1], number.end()) if word and number else None
    return name_of(cell, listed=not by_column) or by_column


def _spelled(word: str) -> str:
    return "PR" if word.upper() == "PR" else word.capitalize()


def family(id: str) -> str:
    """The letters of a code, in lower case. A plain number or letter has none."""
    found = FAMILY.match(id)
    return found[0].lower().rstrip("-") if found else ""


def plain(id: str) -> str:
    """One spelling for "WP-3" and "wp03"."""
    letters = family(id)
    return letters + id.lower()[len(letters) :].lstrip("-").lstrip("0")


class StepNames:
    """The ways in which the steps of one list may be named."""

    def __init__(self, ids: list[str], issues: dict[str, str], word: str) -> None:
        self.ids, self.issues, self.word = ids, issues, word.lower()
        self._places = {plain(id): place for place, id in enumerate(ids)}
        self._families = {family(id) for id in ids}
        self._parts: dict[str, list[str]] = {}
        for id in ids:
            if id[-1:].islower():
                self._parts.setdefault(plain(id[:-1]), []).append(id)

    def parts(self, written: str) -> list[str]:
        """The steps "2a" and "2b", into which a step "2" was split."""
        return self._parts.get(plain(written), [])

    def place(self, written: str) -> int | None:
        """Where in the list the step with this id is."""
        return self._places.get(plain(written))

    def id(self, written: str | None) -> str | None:
        """The id as the step itself spells it."""
        place = self.place(written) if written else None
        return None if place is None else self.ids[place]

    def span(self, first: int | None, last: int) -> list[str]:
        """The steps of a range, by their places. With no first, or far too wide, it is only its last."""
        is_range = first is not None and 0 <= last - first <= WIDEST_RANGE
        return self.ids[first if is_range else last : last + 1]

    def written(self, name: re.Match[str]) -> str | None:
        """The id in a match of `NAMED`, if it has the form of these steps' names: "Phase 2" has not, among steps."""
        if name["code"]:
            return name["code"] if family(name["code"]) in self._families else None
        word = (name["word"] or "").lower().removesuffix("s")
        if word in CODE_OF and CODE_OF[word].lower() in self._families:
            return CODE_OF[word] + name["number"]
        is_ours = word == self.word or (word in ("step", "pr") and self.word != "phase")
        return name["number"] if is_ours and "" in self._families else None
