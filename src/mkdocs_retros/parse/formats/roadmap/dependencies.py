"""What a step waits for, by its "Depends on" field or a remark in its text."""

import re
from dataclasses import dataclass, field

from mkdocs_retros.parse.formats.roadmap.names import NAMED, NUMBER, StepNames, family
from mkdocs_retros.text.strings import flat

LONGEST_FIELD = 1500
# a step, an issue, a number alone, or a word that says whether the steps after it are waited for
TOKEN = re.compile(
    rf"(?<![\w#-])(?:{NAMED}|#(?P<issue>\d{{1,9}})(?!\w))"
    rf"|(?<![\w#])(?<![A-Za-z]-)(?<!\d\.)(?P<bare>{NUMBER}|[A-Z](?!['’]| (?!and |or )[a-z]))(?!\w)"
    r"|(?P<open>\()|(?P<close>\))|(?P<stop>;)"
    r"|\b(?P<no>(?i:before|preced\w+|parallel\w*|independent\w*|not|no|blocks?|unblocks?|enables?|feeds?|foundation\w*"
    r"|pairs? with|co-evolves?|coordinate\w*|alongside|(?:consumed|verified|used|followed) by|shares?|aligns?|unlike"
    r"|(?:required|needed) (?:by|for)|prerequisite (?:for|of|to)|seriali[sz]ed? with|reverse|else|concurrent\w*"
    r"|land with))\b"
    r"|\b(?P<yes>(?i:after|depends? on|requires?|needs?|follows?|consumes?))(?![\w-])"
)
# "none", "nothing (first)", "independent of IC-02"
NO_DEPENDENCY = re.compile(r"(?i)\W{0,3}(?:none|nothing|n/a|no dep|independent)|\W*$")
# what stands between the ends of "Steps 6-7", "IC-01 … IC-08" or "1 through 3"
THROUGH = re.compile(r" ?(?:[-–—…]|\.\.\.?) ?| (?:through|to) ")
# what stands between the members of "Steps 1, 2 and 4" or "IC-04/05"
AND = re.compile(r" ?[,/+&→]? ?(?:and |or )?")
# the end of a field's first sentence, as in "Step 1. Step 4 waits for this."
FULL_STOP = re.compile(r"(?<!\.)\.\s")
# what stands before a step of some other list: "External WP05", "mission 061's WP02"
ELSEWHERE = re.compile(r"(?i)\b(?:external|upstream|(?:mission|feature|project) [\w-]{1,60}(?:['’]s)?):? $")
# what follows a step that is the one that waits: "WP05 depends on this", "WP05 must run after WP04"
WAITS = re.compile(
    r"(?i) (?:depends on|(?:needs|requires|consumes|waits for) (?:this|it)|(?:must|should|can) (?:\w+ ){1,2}after)\b"
)
# "…; depends on Step 1)", "(depends on T012, T013)", "`depends:[S01]`"
REMARK = re.compile(
    rf"(?:^|[(;,.—·|⛔] ?)(?i:depends on|blocked by|requires) (?={NAMED}|#\d)(?P<said>[^()\n]{{1,200}})"
    r"|\bdepends:\[(?P<listed>[^\[\]\n]{1,200})\]",
    re.MULTILINE,
)


@dataclass
class Needs:
    """The ids that a text names: those of steps, and those that no step has."""

    found: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


def remarks(text: str) -> list[str]:
    """What a step with no such field says, in passing, that it depends on."""
    return [found["said"] or found["listed"] for found in REMARK.finditer(text)]


def read_needs(text: str, names: StepNames, own_id: str) -> Needs:
    """The steps that a text such as "Steps 1–3, not Step 4" says that the step `own_id` waits for."""
    text = FULL_STOP.split(flat(text[:LONGEST_FIELD]))[0]
    sentence = _Sentence(text, names, own_id)
    if not NO_DEPENDENCY.match(text):
        for token in TOKEN.finditer(text):
            sentence.read(token)
    return sentence.needs


class _Sentence:
    def __init__(self, text: str, names: StepNames, own_id: str) -> None:
        self.text, self.names, self.needs = text, names, Needs()
        self._own_id, self._is_about_another = own_id, False
        self._counts = True  # whether a step that is named here is waited for
        self._is_aside = False  # in a later clause that has not said "after" or "needs"
        self._outer: list[bool] = []
        self._last, self._last_end = "", 0  # the step named just before

    def read(self, token: re.Match[str]) -> None:
        gap = self.text[self._last_end : token.start()] if self._last else None
        if token["open"]:
            # After a step, a parenthesis explains it. After anything else, it says which steps are meant.
            self._outer.append(self._counts)
            self._counts = self._counts and (gap is None or len(gap) > 1)
        elif token["close"] and self._outer:
            self._counts = self._outer.pop()
        elif (token["stop"] or token["yes"]) and not self._outer:
            self._counts = not (token["yes"] and self.text[: token.start()].lower().endswith(("not ", "no ")))
            self._is_aside = bool(token["stop"])
            self._is_about_another &= not token["stop"]
        elif token["no"]:
            self._counts = False
        elif written := self._written(token, gap):
            self._read_step(written, token, gap)

    def _read_step(self, written: str, token: re.Match[str], gap: str | None) -> None:
        if WAITS.match(self.text, token.end()):
            self._is_about_another = self.names.id(written) != self._own_id
        elif self._counts and not (self._is_about_another or self._is_only_mentioned(token)):
            self._add(written, is_range=bool(gap and THROUGH.fullmatch(gap)))
        self._last, self._last_end = written, token.end()

    def _add(self, written: str, *, is_range: bool) -> None:
        place = self.names.place(written)
        if place is not None:
            self.needs.found += self.names.span(self.names.place(self._last) if is_range else None, place)
        elif parts := self.names.parts(written):
            self.needs.found += parts
        else:
            self.needs.missing.append(written)

    def _is_only_mentioned(self, token: re.Match[str]) -> bool:
        """As in "lands first; it is the IC-02 checklist" and "External WP05"."""
        before = self.text[max(token.start() - 80, 0) : token.start()]
        if self._is_aside and before.lower().endswith("the "):
            return True
        return bool(ELSEWHERE.search(before))

    def _written(self, token: re.Match[str], gap: str | None) -> str | None:
        """The id that a token names, if it names a step at all."""
        if token["issue"]:
            return self.names.issues.get(token["issue"])
        if token["code"] or token["word"]:
            return self.names.written(token)
        if not (bare := token["bare"]) or (bare.isalpha() and self.names.place(bare) is None):
            return None
        if gap is not None and (THROUGH.fullmatch(gap) or (gap.strip() and AND.fullmatch(gap))):
            letters = family(self._last).upper()
            return f"IC-{bare}" if letters == "IC" else letters + bare
        return bare if token.start() == 0 and not family(self.names.ids[0]) else None
