"""The order of steps that a Mermaid flowchart draws."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from mkdocs_retros.parse.formats.roadmap.names import LETTER, NAMED, NUMBER, StepNames
from mkdocs_retros.parse.markdown.blocks import Block, walk_blocks

LONGEST_LINE, DEEPEST_SUBGRAPH, MOST_ARROWS = 1500, 10, 50_000
# 'S1["Step 1: Extract it (#334)"]'
NODE = re.compile(
    r"""(?<!\w)(?<!\w-)(\w++(?:-\w++)*+) ?[\[({]{1,2}+(?:"([^"\n]{0,300})"|([^\])}\n]{0,300}))[\])}]{1,2}"""
)
# the '|"shares types (v2)"|' after an arrow
ARROW_LABEL = re.compile(r"(?<=>) ?\|([^|\n]{0,200})\|")
# "-->", "==>", "-.->", and with words inside: "-- then -->", "-.soft.->"
ARROW = re.compile(r"(-{2,5}>|={2,5}>|-?\.{1,3}->|(?:--|-\.|==)(?![-.=])[^>\n]{1,80}?(?:-{2,5}|={2,5}|\.{1,3}-)>)")
# what an arrow that does not block may say: "soft", "optional"
SOFT = re.compile(r"(?i)\b(?:soft|optional|prefer|recommend|ideally|nice)")
# the step that a node's label begins with: "✅ Step 4: …", "4. …", "F: …", "#334 …"
NODE_STEP = re.compile(rf"[^\w#]{{0,4}}(?:{NAMED}|(?P<bare>{NUMBER}|{LETTER})(?=[.:)]| [—–-] )|#(?P<issue>\d{{1,9}}))")
# a node's id that names a step: "S4", "step_4"
NODE_ID = re.compile(rf"(?i)(s|step|pr|[a-z]{{1,9}}?)_?({NUMBER})")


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
        text = ARROW_LABEL.sub(_kept_if_soft, text)
        self._labels = {found[1]: found[2] or found[3] or "" for found in NODE.finditer(text)}
        lines = (line for line in NODE.sub(r"\1", text).split("\n") if not line.lstrip().startswith("%%"))
        self._lines = [part.strip() for line in lines if len(line) <= LONGEST_LINE for part in line.split(";")]
        self._members = self._subgraphs()

    def arrows(self) -> Iterator[Arrow]:
        for line in self._lines:
            parts = ARROW.split(line)
            for before, arrow, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                solid = not (arrow.endswith(".->") or SOFT.search(arrow) or after.startswith("|"))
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


def _kept_if_soft(label: re.Match[str]) -> str:
    return "|" if SOFT.search(label[1]) else " "


def _nodes(side: str) -> list[str]:
    return [node.partition(":::")[0].strip(" |") for node in side.split("&")]
