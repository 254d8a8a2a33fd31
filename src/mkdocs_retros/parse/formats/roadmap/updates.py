"""What prose says of steps: a comment's "PR 2 landed", or a summary's "All six steps are closed"."""

import re
from collections.abc import Iterator

from mkdocs_retros.model.roadmap import Update
from mkdocs_retros.parse.formats.roadmap.names import STEP_WORDS, StepNames
from mkdocs_retros.parse.formats.roadmap.status import Said, words_for
from mkdocs_retros.text.vocabulary import any_of, tables

_NOUNS = f"{STEP_WORDS}|{any_of('step_name', 'loose')}"
# a step in an update, whatever its prefix: "PR 2", "CAND-2", "Steps 1 and 2"; not "PR #50"
STEP_IN_UPDATE = re.compile(
    rf"\b(?:(?i:(?:{_NOUNS})s?) ?|(?P<prefix>[A-Z]{{1,8}})-?)"
    r"(?P<numbers>\d{1,3}[a-z]?(?:(?:, ?|,? and | ?[&/+–-] ?)\d{1,3}[a-z]?){0,20})(?![\w.]\w)"
)
# the "1" and the "–3" of "Steps 1–3"
LISTED_NUMBER = re.compile(r"([–-] ?)?(\d+[a-z]?)")
# what an update may say of a step: "landed", "on hold", "reverted"
VERDICT = re.compile(
    rf"(?i)\b(?:(?P<done>{words_for('done')})|(?P<dropped>superseded|dropped|cancell?ed|abandoned)"
    rf"|(?P<started>started|in progress|underway)|(?P<open>reverted|reopened|unblocked)"
    rf"|(?P<blocked>blocked)|(?P<deferred>{words_for('deferred')}))\b"
)
VERDICTS: dict[str | None, Said] = {
    "done": "done",
    "dropped": "dropped",
    "started": "in-progress",
    "open": "open",
    "blocked": "blocked",
    "deferred": "deferred",
}
# what takes it back, or puts it in the future: "has not landed", "will be merged", "once PR 2 is merged"
HEDGE = re.compile(
    r"(?i)\b(?:not|never|no longer|will|once|when|until|if|before|after|should|must|to be|can be|ready|almost|nearly"
    r"|partly|partially|waiting|needs?)\b|n['’]t\b"
)
# where one statement ends: the ". " or ", but " of "PR 1 landed, but PR 2 has not."
CLAUSE_END = re.compile(r"(?<=[.;!?])\s|\n|,? (?:but|while|so) ")
# "all four candidates landed", "All PRs are merged"
ALL_LANDED = re.compile(
    r"(?i)\ball (?:the |of the )?(?:(?P<count>\w+) )?(?:(?P<noun>[\w-]+) )?(?:(?:have|are|were|now|been) ){0,3}"
    rf"(?:{words_for('done')})\b"
)
# "steps", "PRs"
STEP_NOUN = re.compile(rf"(?i)(?:{_NOUNS})s")
# what joins the steps of "PR 1 and PR 2 landed"
JOINTS = (",", "and", ", and", "&", "+", "/")
COUNTS = {word: str(number) for number, word in enumerate(tables()["step_comments"]["counts"], 2)}
NOT_STEPS = frozenset(tables()["step_comments"]["no_steps"])


def updated_statuses(updates: list[Update], names: StepNames) -> dict[str, Said]:
    """The last word on each step."""
    of_all: dict[str, Said] = {}
    since: dict[str, Said] = {}
    for clause in (clause[:600] for update in updates for clause in CLAUSE_END.split(update.text)):
        if (found := all_landed(clause)) and counts_all(found, len(names.ids)):
            of_all, since = of_all or dict.fromkeys(names.ids, "done"), {}
        since.update(_statements(clause, names))
    return of_all | since


def all_landed(clause: str) -> re.Match[str] | None:
    """A statement, with no "once" or "not" before it, that all of something has landed."""
    found = ALL_LANDED.search(clause)
    return found if found and not HEDGE.search(clause[: found.end()]) else None


def is_about_steps(found: re.Match[str]) -> bool:
    """Whether such a statement says "steps", or another word for them."""
    return bool(STEP_NOUN.fullmatch(found["noun"] or found["count"] or ""))


def counts_all(found: re.Match[str], steps: int) -> bool:
    """Whether such a statement says "all steps", or gives their number."""
    count, noun = (found["count"] or "").lower(), (found["noun"] or "").lower()
    if COUNTS.get(count, count) == str(steps):
        return noun not in NOT_STEPS
    return not noun and is_about_steps(found)


def _statements(clause: str, names: StepNames) -> Iterator[tuple[str, Said]]:
    waiting: list[str] = []
    start = 0
    named = list(STEP_IN_UPDATE.finditer(clause))
    for index, found in enumerate(named):
        waiting += _ids(found, names)
        end = named[index + 1].start() if index + 1 < len(named) else len(clause)
        verdict = VERDICT.search(clause, found.end(), min(end, found.end() + 90))
        if verdict is None and index == 0:
            verdict = _verdict_before(clause[: found.start()][-14:])
        if verdict and not HEDGE.search(clause[start : max(verdict.start(), found.end())]):
            yield from ((id, VERDICTS[verdict.lastgroup]) for id in waiting)
        # In "PR 1 and PR 2 landed", the first waits for the verdict on the second.
        if verdict or clause[found.end() : end].strip() not in JOINTS:
            waiting, start = [], end


def _verdict_before(words: str) -> re.Match[str] | None:
    """As in "Merged PR 2". In "blocked by PR 2" and "deferred to Step 3", it is about something else."""
    verdict = VERDICT.search(words)
    return None if verdict and words.endswith((" by ", " on ", " to ", " until ")) else verdict


def _ids(found: re.Match[str], names: StepNames) -> list[str]:
    ids: list[str] = []
    previous = None
    for number in LISTED_NUMBER.finditer(found["numbers"]):
        spellings = (f"{found['prefix'] or ''}{number[2]}", f"{found['prefix']}-{number[2]}", number[2])
        place = next((place for place in map(names.place, spellings) if place is not None), None)
        if place is not None:
            ids += names.span(previous if number[1] else None, place)
        previous = place
    return ids
