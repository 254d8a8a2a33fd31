"""Which files an entry under "Changes made" says were changed. Naming a file is not changing it."""

import re

from mkdocs_retros.text.mentions import PATH
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of

LONGEST_READ = 4000
_CHANGED = f"(?:{any_of('changes', 'verbs')})"
# "Added …", "Also tightened …"
OPENS_WITH_CHANGE = re.compile(rf"(?i)(?:also |we |i |then )?{_CHANGED}\b")
# what stands just before the file that was changed: "a rule to the root ", "Updated "
LEADS_TO_TARGET = re.compile(
    rf"(?i)(?:\b(?:to|in|into|of|from|at|under|across|{_CHANGED}):?|file,)(?: (?:the|root|both|a|new|our))* $"
)
# what stands between the files of one list: ", ", " and "
LIST_JOINT = re.compile(r"(?i)(?:'s)?\s*(?:,|,? ?and|[+&/→])\s*(?:the |to |in )?")
# "No prompt or AGENTS.md changes", "Did not add …", "Proposed …, declined"
OPENS_WITH_NO = re.compile(
    r"(?i)\W{0,3}(?:(?:we|i|deliberately|explicitly) )?(?:no|none|not|nothing|neither|did ?n[o'’]t|declined|rejected"
    r"|deferred|proposed|considered|skipped|left|kept|decided (?:not|against)|chose not"
    r"|dropped (?:\w+ ){0,2}(?:proposals?|candidates?|ideas?))\b"
)
# "AGENTS.md — no change", "Recorded (no rule change)", "was left unchanged"
SAYS_UNCHANGED = re.compile(
    r"(?i)\b(?:un(?:changed|touched|modified)|not (?:been )?(?:changed|updated|edited|modified|touched"
    r"|applied|implemented"
    r"|fixed|made)|no (?:[\w./-]{1,40} ){0,4}?(?:changes?|edits?|updates?)|left as.is|declined)\b"
)
# "…, then reverted it", "was presented but not adopted"; not "Reverted the rule in AGENTS.md", which is a change
TAKEN_BACK = re.compile(
    r"(?i)\b(?:then|but|and|later) (?:(?:later|then|it|was|were|immediately) ){0,3}"
    r"(?:reverted|withdrawn|withdrew|undid|undone|backed out|rolled back|declined|rejected)"
    r"(?= (?:it|them|this|that|after|by|in the same)\b|\s?(?:[.,;)—–]|$))"
    r"|\b(?:but|was|were) not (?:adopted|accepted|approved|landed)\b|\((?:later )?(?:reverted|declined|rejected)\)"
)
# a file that only describes what was added: the first of "a README.md step to the AGENTS.md checklist"
DESCRIBING = re.compile(
    rf"\b(?:an?|one|new) {PATH.pattern}(?=(?:[ -][\w-]{{1,30}}){{1,4}} (?:to|in|into) (?:the |root )*{PATH.pattern})"
)
# a remark or a quotation, in which a file is only mentioned
ASIDE = re.compile(r'\((?:[^()]|\([^()]{0,200}\)){0,400}\)|"[^"]{0,400}"|“[^”]{0,400}”')
# where the statement of what was changed ends, and its explanation begins
EXPLANATION = re.compile(
    r": | [—–-] |; |, (?:so|but|since|because|which|not)\b| (?:so|because|rather than|instead of) "
)


def read_change(text: str) -> tuple[tuple[str, ...], bool]:
    """The files changed, and whether anything was."""
    blocks = [flat(block) for block in text[:LONGEST_READ].split("\n\n")]
    targets: list[str] = []
    for number, block in enumerate(blocks):
        for index, sentence in enumerate(sentences(block)):
            first = number == index == 0
            if first and _says_no(sentence):
                return (), False
            if first or (index == 0 and not targets) or OPENS_WITH_CHANGE.match(sentence):
                targets += _targets(sentence)
    return tuple(dict.fromkeys(target.removeprefix("./") for target in targets)), True


def _says_no(sentence: str) -> bool:
    # "Reverted" must be about the change, and not part of the rule that it adds: "AGENTS.md — a rule: …".
    if OPENS_WITH_NO.match(sentence) or TAKEN_BACK.search(sentence.partition(": ")[0]):
        return True
    if OPENS_WITH_CHANGE.match(sentence):
        return False
    head, *rest = EXPLANATION.split(sentence, maxsplit=2)
    about_a_file = PATH.match(head) and rest and not OPENS_WITH_CHANGE.match(rest[0])
    return bool(
        SAYS_UNCHANGED.search(head)
        or (about_a_file and (SAYS_UNCHANGED.search(rest[0]) or OPENS_WITH_NO.match(rest[0])))
    )


def _targets(sentence: str) -> list[str]:
    if _says_no(sentence):
        return []
    sentence = DESCRIBING.sub("a", flat(ASIDE.sub("", sentence)))
    sentence = sentence.partition(" rather than ")[0].partition(" instead of ")[0]  # the file that was not chosen
    paths = list(PATH.finditer(sentence))
    if paths and (cut := EXPLANATION.search(sentence, paths[0].end())):
        paths = [path for path in paths if path.start() < cut.start()]
    first = _first_target(sentence, paths)
    if first is None:
        return []
    targets = [paths[first]]
    for path in paths[first + 1 :]:
        if _goes_on_listing(sentence[targets[-1].end() : path.start()]):
            targets.append(path)
    return [target[0] for target in targets]


def _first_target(sentence: str, paths: list[re.Match[str]]) -> int | None:
    """The file that opens the sentence, or else the first that a word of change leads to."""
    if not paths:
        return None
    if paths[0].start() == 0:
        return 0
    for number, path in enumerate(paths):
        before = sentence[: path.start()]
        if LEADS_TO_TARGET.search(before[-60:]):
            return number if OPENS_WITH_CHANGE.search(before) else None
    is_said = OPENS_WITH_CHANGE.match(sentence) and OPENS_WITH_CHANGE.search(sentence[: paths[0].start()])
    return 0 if is_said else None


def _goes_on_listing(gap: str) -> bool:
    """True of ", " and of " and a test to "."""
    if LIST_JOINT.fullmatch(gap):
        return True
    return " and " in gap and " not " not in gap and bool(LEADS_TO_TARGET.search(gap[-60:]))
