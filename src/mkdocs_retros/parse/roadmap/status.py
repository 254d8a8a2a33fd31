"""A step's status, from its marks and from the updates that came later."""

import re
from collections.abc import Iterator

from mkdocs_retros.model.roadmap import Status, Update
from mkdocs_retros.parse.roadmap.dependencies import StepNames

_DONE = r"complete[d]?|done|shipped|landed|merged|implemented|released|finished"
WORDS: tuple[tuple[Status, str], ...] = (
    (
        "dropped",
        r"superseded|dropped|cancell?ed|abandoned|won['’]?t (?:do|fix)|withdrawn|obsolete|descoped|not planned",
    ),
    (
        "open",
        rf"not (?:yet )?(?:started|{_DONE})|incomplete|planned|pending|to ?do|open|blocked|deferred|backlog|proposed",
    ),
    ("in-progress", r"in[ -]progress|wip|started|underway|in review|doing|ongoing"),
    ("in-progress", rf"(?:partly|partially|mostly|almost|nearly|half|\d\d?%) (?:{_DONE})"),
    ("done", _DONE),
)
SYMBOLS: dict[Status, str] = {"dropped": "❌🚫⛔✗", "done": "✅✔✓☑", "in-progress": "🚧🔄🟡🔨", "open": "⬜☐🔲📋"}
_ANY = "|".join(words for _, words in WORDS)
# a word set apart in a title: "… ✓ complete", "… — completed 2026-03-03", "(superseded by #591)", "[WIP] …"
MARK = re.compile(
    rf"(?i)(?:^\[|^(?=\w+:)|[(\[✅✔✓→]\ufe0f? ?|(?:[—–]|--?| ·) )(?P<word>{_ANY})"
    r"(?=\s?(?:$|[)\].,;:(]|by\b|in\b|on\b|via\b|\d))"
)
# "Shipped", "not yet started"; group N is row N of WORDS
STATUS_WORD = re.compile(r"(?i)\b(?:" + "|".join(f"({words})" for _, words in WORDS) + r")\b")
# "reverted", "closed as not planned"
ABANDONED = re.compile(r"(?i)\b(?:was|were|been|is|then|and|later|now) reverted\b|[(—] ?reverted\b|\bnot[ _-]planned\b")

# a step in an update, whatever its prefix: "PR 2", "CAND-2", "Steps 1 and 2"; not "PR #50"
STEP_IN_UPDATE = re.compile(
    r"\b(?:(?i:steps?|prs?|phases?|tasks?|candidates?|parts?|items?) ?|(?P<prefix>[A-Z]{1,8})-?)"
    r"(?P<numbers>\d{1,3}[a-z]?(?:(?:, ?|,? and | ?[&/+–-] ?)\d{1,3}[a-z]?){0,20})(?![\w.]\w)"
)
# the "1" and the "–3" of "Steps 1–3"
LISTED_NUMBER = re.compile(r"([–-] ?)?(\d+[a-z]?)")
# what an update may say of a step
VERDICT = re.compile(
    rf"(?i)\b(?:(?P<done>{_DONE})|(?P<dropped>superseded|dropped|cancell?ed|abandoned)|(?P<started>started"
    rf"|in progress|underway)"
    r"|(?P<open>reverted|reopened))\b"
)
# what takes it back, or puts it in the future: "has not landed", "will be merged", "once PR 2 is merged"
HEDGE = re.compile(
    r"(?i)\b(?:not|never|will|once|when|until|if|before|should|to be|can be|ready|almost|nearly|partly"
    r"|partially|waiting|needs?)\b|n['’]t\b"
)
# where one statement in an update ends
CLAUSE_END = re.compile(r"(?<=[.;!?])\s|\n|,? (?:but|while|so) ")
# "all four candidates landed", "All PRs are merged"
ALL_LANDED = re.compile(
    rf"(?i)\ball (?:the |of the )?(?:(?P<count>\w+) )?(?:(?P<noun>[\w-]+) )?(?:(?:have|are|were|now"
    rf"|been) ){{0,3}}(?:{_DONE})\b"
)
COUNTS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
STEP_NOUNS = {"steps", "prs", "candidates", "tasks", "phases", "parts", "items", "slices"}
VERDICTS: dict[str | None, Status] = {"done": "done", "dropped": "dropped", "started": "in-progress", "open": "open"}


def marked_status(title: str) -> Status | None:
    """The status that a step's title line is marked with."""
    said = {said_status(found["word"]) for found in MARK.finditer(title)}
    said |= {status for status, symbols in SYMBOLS.items() if any(symbol in title for symbol in symbols)}
    return next((status for status in SYMBOLS if status in said), None)


def said_status(text: str) -> Status | None:
    """The status in a "Status" field, or in the heading over a list of steps."""
    if found := STATUS_WORD.search(text[:60]):
        return WORDS[(found.lastindex or 0) - 1][0]
    return next((status for status, symbols in SYMBOLS.items() if any(s in text for s in symbols)), None)


def updated_statuses(updates: list[Update], names: StepNames) -> dict[str, Status]:
    """The last word on each step."""
    of_all: dict[str, Status] = {}
    since: dict[str, Status] = {}
    for id, status in (said for update in updates for said in _statements(update.text, names)):
        if id is None:
            of_all, since = of_all or dict.fromkeys(names.ids, status), {}
        else:
            since[id] = status
    return of_all | since


def _statements(update: str, names: StepNames) -> Iterator[tuple[str | None, Status]]:
    """Each step that an update speaks of, with what it says. None stands for every step."""
    for clause in CLAUSE_END.split(update):
        clause = clause[:600]
        if (everything := ALL_LANDED.search(clause)) and _means_all(everything, clause, len(names.ids)):
            yield None, "done"
        waiting: list[str] = []
        start = 0
        named = list(STEP_IN_UPDATE.finditer(clause))
        for index, found in enumerate(named):
            waiting += _ids(found, names)
            end = named[index + 1].start() if index + 1 < len(named) else len(clause)
            verdict = VERDICT.search(clause, found.end(), min(end, found.end() + 90))
            verdict = verdict or (VERDICT.search(clause[: found.start()][-14:]) if index == 0 else None)
            if verdict and not HEDGE.search(clause[start : max(verdict.start(), found.end())]):
                yield from ((id, VERDICTS[verdict.lastgroup]) for id in waiting)
            # In "PR 1 and PR 2 landed", the first waits for the verdict on the second.
            if verdict or clause[found.end() : end].strip() not in (",", "and", ", and", "&", "+", "/"):
                waiting, start = [], end


def _ids(found: re.Match[str], names: StepNames) -> list[str]:
    ids: list[str] = []
    previous = None
    for number in LISTED_NUMBER.finditer(found["numbers"]):
        place = names.place((found["prefix"] or "") + number[2])
        place = names.place(number[2]) if place is None else place
        if place is not None:
            ids += names.span(previous if number[1] else None, place)
        previous = place
    return ids


def _means_all(found: re.Match[str], clause: str, steps: int) -> bool:
    count = (found["count"] or "").lower()
    numbers = {word: number for number, word in enumerate(COUNTS.split(), 2)} | {str(steps): steps}
    noun = (found["noun"] or "").lower()
    right = numbers.get(count) == steps and noun not in ("tests", "checks", "suites", "fixes", "comments")
    return (right or (count in STEP_NOUNS and not noun)) and not HEDGE.search(clause[: found.end()])
