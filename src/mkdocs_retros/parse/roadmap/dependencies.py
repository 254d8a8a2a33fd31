"""What a step waits for, from its "Depends on" field and from the document's Mermaid diagram."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

LONGEST_FIELD = 1500
WIDEST_RANGE = 100
MOST_JOINED_NODES = 20  # on one side of an arrow, as in "A & B --> C"
_NUMBER = r"\d{1,4}(?:\.\d{1,3})?[a-z]?"
# "Step 4", "PRs 1", "Phase 2.1", "IC-01a", "IC-KEY", "WP03", "T012", "#337", or a number alone
NAMED = (
    rf"(?P<word>(?i:steps?|prs?|phases?|tasks?|milestones?|stages?))[ -]?(?P<number>{_NUMBER})"
    r"|(?P<code>IC-[0-9A-Z]{1,12}[a-z]?|WP-?\d{1,3}[a-z]?|T\d{2,4}[a-z]?)"
)
TOKEN = re.compile(
    rf"(?<![\w#-])(?:{NAMED}|#(?P<issue>\d{{1,9}}))(?!\w)|(?<![\w#])(?<![A-Za-z]-)(?P<bare>{_NUMBER})(?!\w)"
    r"|(?P<open>\()|(?P<close>\))|(?P<stop>;)"
    r"|\b(?P<no>(?i:before|preced\w+|parallel\w*|independent\w*|not|no|blocks?|unblocks?|enables?|feeds?|foundation\w*"
    r"|pairs? with|co-evolves?|coordinate\w*|alongside|(?:consumed|verified|used|followed) by|shares?|aligns?|unlike"
    r"|required by|reverse|else|concurrent\w*|land with))\b"
    r"|\b(?P<yes>(?i:after|depends? on|requires?|needs?|follows?|consumes?))\b"
)
# "none", "nothing (first)", "independent of IC-02"
NO_DEPENDENCY = re.compile(r"(?i)\W{0,3}(?:none|nothing|n/a|no dep|independent)")
# what stands between the ends of "Steps 6-7", "IC-01 … IC-08" or "1 through 3"
THROUGH = re.compile(r" ?(?:[-–—…]|\.\.\.?) ?| (?:through|to) ")
# what stands between the members of "Steps 1, 2 and 4" or "IC-04/05"
AND = re.compile(r" ?[,/+&→]? ?(?:and |or )?")
# the end of a field's first sentence
FULL_STOP = re.compile(r"(?<!\.)\.\s")
# 'S1["Step 1: Extract it (#334)"]'
NODE = re.compile(r"""(?<![\w-])(\w++(?:-\w++)*+)[\[({]{1,2}+(?:"([^"\n]{0,300})"|([^\])}\n]{0,300}))[\])}]{1,2}""")
# "-->", "-.->|soft|", "-- then -->", "==>"
ARROW = re.compile(r"(?:(?:--|-\.|==) [^>\n]{1,80}? )?(-{2,5}>|={2,5}>|-?\.{1,3}->)(?:\|[^|\n]{0,200}\|)?")
# the step that a node's label or id begins with: "✅ Step 4: …", "4. …", "S4"
NODE_STEP = re.compile(rf"\W{{0,4}}(?:{NAMED}|(?P<bare>{_NUMBER})(?=[.:)]))(?!\w)")
NODE_ID = re.compile(rf"(?i)(?:s|step|pr)_?({_NUMBER})")


@dataclass
class Needs:
    found: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class StepNames:
    """The ways in which the steps of one list may be named."""

    def __init__(self, ids: list[str], issues: dict[str, str], word: str) -> None:
        self.ids, self.issues, self.word = ids, issues, word.lower()
        self._places = {_plain(id): place for place, id in enumerate(ids)}
        self._families = {_family(id) for id in ids}

    def place(self, written: str) -> int | None:
        return self._places.get(_plain(written))

    def span(self, first: int | None, last: int) -> list[str]:
        """The steps of a range, by their places. With no first, or far too wide, it is only its last."""
        is_range = first is not None and 0 <= last - first <= WIDEST_RANGE
        return self.ids[first if is_range else last : last + 1]

    def is_ours(self, token: re.Match[str]) -> bool:
        """Whether a name has the form of these steps' names: "Phase 2" has not, among steps."""
        if token["code"]:
            return _family(token["code"]) in self._families
        word = (token["word"] or "").lower().rstrip("s")
        return "" in self._families and (word == self.word or (word in ("step", "pr") and self.word != "phase"))


def _plain(id: str) -> str:
    family = _family(id)
    return family + id.lower()[len(family) :].lstrip("-").lstrip("0")


def _family(id: str) -> str:
    return next((family for family in ("ic", "wp", "t") if id.lower().startswith(family)), "")


def read_needs(text: str, names: StepNames) -> Needs:
    needs, text = Needs(), FULL_STOP.split(" ".join(text[:LONGEST_FIELD].split()))[0]
    if NO_DEPENDENCY.match(text):
        return needs
    counts, outer = True, []
    last: tuple[re.Match[str], str] | None = None  # the step named just before
    for token in TOKEN.finditer(text):
        gap = text[last[0].end() : token.start()] if last else None
        if token["open"]:
            # After a step, a parenthesis explains it. After anything else, it says which steps are meant.
            outer.append(counts)
            counts = counts and not (gap is not None and len(gap) < 2)
        elif token["close"]:
            counts = outer.pop() if outer else counts
        elif token["stop"] or token["yes"]:
            counts = counts if outer else not (token["yes"] and text[: token.start()].lower().endswith(("not ", "no ")))
        elif token["no"]:
            counts = False
        elif (written := _written(token, gap, last and last[1], names)) is not None:
            place = names.place(written)
            first = names.place(last[1]) if last and gap is not None and THROUGH.fullmatch(gap) else None
            if counts and place is None:
                needs.missing.append(written)
            elif counts and place is not None:
                needs.found += names.span(first, place)
            last = (token, written)
    return needs


def _written(token: re.Match[str], gap: str | None, last: str | None, names: StepNames) -> str | None:
    """The id that a token names, if it names a step at all."""
    if token["issue"]:
        return names.issues.get(token["issue"])
    if not token["bare"]:
        return (token["number"] or token["code"]) if names.is_ours(token) else None
    if last and gap is not None and (THROUGH.fullmatch(gap) or (gap.strip() and AND.fullmatch(gap))):
        return _family(last).upper() + token["bare"]
    return token["bare"] if token.start() == 0 and not _family(names.ids[0]) else None


def diagram_edges(diagram: str, names: StepNames) -> Iterator[tuple[str, str, bool]]:
    """Each arrow between two steps: from, to, and whether it is solid."""
    labels = {found[1]: found[2] or found[3] or "" for found in NODE.finditer(diagram)}

    def step(node: str) -> str | None:
        node = node.strip().partition(":::")[0]
        if named := NODE_STEP.match(labels.get(node, node)):
            written = named["bare"] or (names.is_ours(named) and (named["number"] or named["code"]))
        else:
            written = (by_id := NODE_ID.fullmatch(node)) and by_id[1]
        place = names.place(written) if written else None
        return None if place is None else names.ids[place]

    def steps(side: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(step, side.split("&")))))[:MOST_JOINED_NODES]

    for line in NODE.sub(r"\1", diagram).replace(";", "\n").split("\n"):
        parts = [] if line.lstrip().startswith("%%") or len(line) > LONGEST_FIELD else ARROW.split(line)
        for index in range(1, len(parts), 2):
            for source, target in product(steps(parts[index - 1]), steps(parts[index + 1])):
                yield source, target, "." not in parts[index]
