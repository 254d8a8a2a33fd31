"""What a step waits for: by its "Depends on" field, a remark in its text, or a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from mkdocs_retros.parse.formats.roadmap.names import LETTER, NAMED, NUMBER, StepNames, family
from mkdocs_retros.parse.markdown.blocks import Block, walk_blocks
from mkdocs_retros.text.mentions import AND
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import has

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
LONGEST_LINE, DEEPEST_SUBGRAPH, MOST_ARROWS = 1500, 10, 50_000
# 'S1["Step 1: Extract it (#334)"]'
NODE = re.compile(
    r"""(?<!\w)(?<!\w-)(\w++(?:-\w++)*+) ?[\[({]{1,2}+(?:"([^"\n]{0,300})"|([^\])}\n]{0,300}))[\])}]{1,2}"""
)
# the '|"shares types (v2)"|' after an arrow
ARROW_LABEL = re.compile(r"(?<=>) ?\|([^|\n]{0,200})\|")
# "-->", "==>", "-.->", and with words inside: "-- then -->", "-.soft.->"
ARROW = re.compile(r"(-{2,5}>|={2,5}>|-?\.{1,3}->|(?:--|-\.|==)(?![-.=])[^>\n]{1,80}?(?:-{2,5}|={2,5}|\.{1,3}-)>)")
# the step that a node's label begins with: "✅ Step 4: …", "4. …", "F: …", "#334 …"
NODE_STEP = re.compile(rf"[^\w#]{{0,4}}(?:{NAMED}|(?P<bare>{NUMBER}|{LETTER})(?=[.:)]| [—–-] )|#(?P<issue>\d{{1,9}}))")
# a node's id that names a step: "S4", "step_4"
NODE_ID = re.compile(rf"(?i)(s|step|pr|[a-z]{{1,9}}?)_?({NUMBER})")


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


class Arrow(NamedTuple):
    """`target` comes after `source`. Only a solid arrow blocks."""

    source: str
    target: str
    solid: bool


def flowcharts(blocks: list[Block]) -> list[Block]:
    """The Mermaid diagrams with arrows among some blocks."""
    fences = (block for block in walk_blocks(blocks) if block.kind == "fence")
    return [block for block in fences if block.token.info.strip().lower().startswith("mermaid") and ">" in block.text]


def arrows(diagram: str, names: StepNames) -> Iterator[Arrow]:
    """Each arrow between two steps. One at a subgraph stands for an arrow at each step in it."""
    return islice(_Diagram(diagram, names).arrows(), MOST_ARROWS)


class _Diagram:
    def __init__(self, text: str, names: StepNames) -> None:
        self._names = names
        text = ARROW_LABEL.sub(lambda label: "|" if has(label[1], "soft_arrow") else " ", text)
        self._labels = {found[1]: found[2] or found[3] or "" for found in NODE.finditer(text)}
        lines = (line for line in NODE.sub(r"\1", text).split("\n") if not line.lstrip().startswith("%%"))
        self._lines = [part.strip() for line in lines if len(line) <= LONGEST_LINE for part in line.split(";")]
        self._members = self._subgraphs()

    def arrows(self) -> Iterator[Arrow]:
        for line in self._lines:
            parts = ARROW.split(line)
            for before, arrow, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                solid = not (arrow.endswith(".->") or has(arrow, "soft_arrow") or after.startswith("|"))
                sources, targets = self._steps(before), self._steps(after)
                yield from (Arrow(source, target, solid) for source, target in product(sources, targets))

    def _subgraphs(self) -> dict[str, dict[str, None]]:
        """The steps in each subgraph. As in Mermaid, a node lies in the first that names it."""
        members: defaultdict[str, dict[str, None]] = defaultdict(dict)
        opened: list[str] = []
        placed: set[str] = set()
        for line in self._lines:
            if line.startswith("subgraph "):
                opened.append(line.removeprefix("subgraph ").strip())
            elif line == "end":
                del opened[-1:]
            elif opened:
                nodes = (node for side in ARROW.split(line)[::2] for node in _nodes(side))
                steps = dict.fromkeys(step for step in map(self._step, nodes) if step and step not in placed)
                placed.update(steps)
                for name in opened[-DEEPEST_SUBGRAPH:]:
                    members[name] |= steps
        return members

    def _steps(self, side: str) -> dict[str, None]:
        steps: dict[str, None] = {}
        for node in _nodes(side):
            step = self._step(node)
            steps |= {step: None} if step else self._members.get(node, {})
        return steps

    def _step(self, node: str) -> str | None:
        named = NODE_STEP.match(self._labels.get(node, node))
        if named and named["issue"]:
            return self._names.issues.get(named["issue"]) or self._by_id(node)
        if named and (written := named["bare"] or self._names.written(named)):
            return self._names.id(written)
        return None if named and node in self._labels else self._by_id(node)

    def _by_id(self, node: str) -> str | None:
        found = NODE_ID.fullmatch(node)
        if found and found[1].lower() in ("s", "step", "pr", self._names.word, self._names.word[:1]):
            return self._names.id(found[2])
        return None


def _nodes(side: str) -> list[str]:
    return [node.partition(":::")[0].strip(" |") for node in side.split("&")]
