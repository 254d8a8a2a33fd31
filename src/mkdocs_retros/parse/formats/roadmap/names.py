"""How steps are named: "Step 4", "Phase 2.1", "Step F", "WP03"."""

import re

from mkdocs_retros.text.vocabulary import any_of, tables

WIDEST_RANGE = 100
MINOR_WORDS = frozenset(tables()["step_name"]["minor"])
STEP_WORDS = f"{any_of('step_name', 'major')}|{any_of('step_name', 'minor')}"
NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,2}[a-zA-Z]?"
# "F", "A2", "III"
LETTER = r"[IVX]{2,4}|[A-Z]\d?"
# The codes that planning tools give out, and that mean a step even in a plan: "IC-01a", "IC-KEY", "WP03", "T012"
FORMAL_CODE = re.compile(r"IC-[0-9A-Z]{1,12}(?:-(?!IC-)[A-Z]{2,12}){0,2}[a-z]?|WP-?\d{1,3}[a-z]?|T\d{2,4}[a-z]?")
# those, a milestone's "M1" and a slice's "S01"
CODE = re.compile(rf"{FORMAL_CODE.pattern}|M\d{{1,3}}(?:\.\d{{1,2}})?[a-z]?|S\d{{2,3}}")
# "Step 4", "PRs 1", "Phase 2.1", "Step F", "WP03", "Work Package WP03"
NAMED = (
    rf"(?:(?:(?i:{STEP_WORDS}) )?(?P<code>{CODE.pattern})"
    rf"|(?P<word>(?i:(?:{STEP_WORDS})s?))[ -]?(?P<number>{NUMBER}|(?<= )(?:{LETTER})))(?!\w|\.\d)"
)
# "Work Package 3" is "WP03"
CODE_OF = {"work package": "WP", "milestone": "M", "slice": "S"}
# the "WP" of "WP-03"
FAMILY = re.compile(r"(?i)ic(?=-)|(?:wp-?|[tms])(?=\d)")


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
