"""Diagnostic lenses: which one an entry looks through, and whether it saw anything."""

import re

from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of

# how an entry names each lens: "Model performance", "Escalation delay", "Unused tools", "Feedback-loop gap"
LENSES = {
    "model-fit": re.compile(r"(?i)\bmodel[- ](?:performance|fit|task)"),
    "escalation-delay": re.compile(r"(?i)\bescalation"),
    "unused-tools": re.compile(r"(?i)\bunused[- ]tool"),
    "feedback-loop": re.compile(r"(?i)\bfeedback[- ]loop"),
}
# the name in "Feedback-loop gap analysis — no gap"
NAME = re.compile(r"[^—–:.\n]{3,90}?(?:\s[—–-]\s|[:.]\s)")
# "no gap", "nothing notable", "n/a"
OPENS_CLEAR = re.compile(
    r"(?i)(?:no|none|nothing|not (?:applicable|triggered|needed)|n/a|clean|healthy|good|fine|exemplary)\b"
)
# "verification ran incrementally …; no gap to flag", "appropriate for review"
REASSURES = re.compile(
    r"(?i)\bno (?:[\w/+-]+ ){0,3}(?:gaps?|mismatch(?:es)?|rabbit.holes?|delays?|concerns?|subagents?|friction"
    r"|sequences?|escalation)\b|\bneither warranted|\bpassed first try|\bnot deferred|\bnot a missing.tool gap"
    r"|\bnothing (?:notable|missed|to)"
    r"|\bappropriate(?:ly)?\b|\bincremental(?:ly)?\b|\b(?:under|below|within) the (?:\S+ )?(?:threshold|flag)"
    r"|\bwell[- ]matched"
    r"|\bas (?:designed|intended)|\b(?:right|good|correct) (?:tools?|fit|match)|\bafter (?:each|every)\b"
)
# "but … would have caught it", "the one gap", "a mild mismatch"
WORRIES = re.compile(
    r"(?i)\b(?:would|could|should|might) (?:likely )?have (?:been )?(?:caught|surfaced|saved|avoided"
    r"|prevented|found|run|shortened)"
    r"|\bhowever\b|\b(?:one|only|a|the|minor|mild|real) (?:real |minor |mild |small )?(?:gap|mismatch)\b"
    r"|\b(?:over|above|exceed\w*|past) the (?:\S+ )?(?:threshold|flag)|\boverkill\b|\binappropriate"
)
# a reassurance that is taken back: "…, but lint was not run, which caused the failure"
TURN = re.compile(r"(?i)\b(?:but|though|although|except|yet)\b((?:[^.]|\.\S){1,300})")
# what shows, after such a turn, that harm was done; and what shows that it was not
HARM = re.compile(rf"(?i)\b(?:{any_of('lens_words', 'harm')})\b")
EXCUSE = re.compile(rf"(?i)\b(?:{any_of('lens_words', 'excuse')})\b")
# "no tool … would have caught it"
DENIAL = re.compile(r"(?i)\b(?:no|not|nothing|neither|none|never)\b[^.;]*$")


def read_lens(text: str) -> tuple[tuple[str, ...], int, bool]:
    """The lenses that an entry names, where its finding begins, and whether that is worth reading."""
    name = NAME.match(text)
    names = tuple(key for key, pattern in LENSES.items() if name and pattern.search(name[0]))
    start = name.end() if name and names else 0
    finding = flat(text[start:3000])
    worried = any(not DENIAL.search(finding[: found.start()][-120:]) for found in WORRIES.finditer(finding))
    turned = any(HARM.search(turn[1]) and not EXCUSE.search(turn[1]) for turn in TURN.finditer(finding))
    return names, start, worried or turned or not (OPENS_CLEAR.match(finding) or REASSURES.search(finding))
