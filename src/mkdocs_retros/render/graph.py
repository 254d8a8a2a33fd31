"""A layered layout of a roadmap's steps, from the top down."""

import statistics
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mkdocs_retros.insight.progress import Progress, acyclic
from mkdocs_retros.model.roadmap import Step

WIDTH, HEIGHT = 156, 66
LANE, GAP_ACROSS, GAP_DOWN, MARGIN = 2, 12, 30, 4
CHARACTERS_IN_A_LINE = 23
MOST_STEPS, SWEEPS = 80, 6
LEAST_ACROSS = 3  # of the steps with no arrows
ARROWHEAD = 7

# A step's id, or for an arrow that passes a layer: its two ends and that layer.
Slot = str | tuple[str, str, int]


class Node(NamedTuple):
    """A step's box, by its top left corner."""

    step: Step
    x: float
    y: float
    lines: list[str]
    on_chain: bool


class Edge(NamedTuple):
    """An arrow, as an SVG path."""

    path: str
    soft: bool
    on_chain: bool


class Graph(NamedTuple):
    """Where each box and arrow lies."""

    width: float
    height: float
    nodes: list[Node]
    edges: list[Edge]
    loose_at: float | None  # where the steps with no arrows begin
    node_width: int = WIDTH
    node_height: int = HEIGHT


def layout(progress: Progress) -> Graph | None:
    """None when there is nothing to draw, or too much to read."""
    steps = progress.steps
    if len(steps) > MOST_STEPS:
        return None
    needs = _reduced(acyclic({id: (*step.depends_on, *step.better_after) for id, step in steps.items()}), steps)
    arrows = [(source, target) for target, sources in needs.items() for source in sources]
    if not arrows:
        return None
    depth = _depths(needs, arrows)
    routes = {(a, b): _route(a, b, depth) for a, b in arrows}
    layers = _layers([id for id in steps if id in depth], depth, routes.values())
    centre = _centres(layers, [pair for route in routes.values() for pair in pairwise(route)])
    top = {place: MARGIN + number * (HEIGHT + GAP_DOWN) for number, layer in enumerate(layers) for place in layer}

    width = max(centre[place] + _width(place) / 2 for place in centre) + MARGIN
    loose = [id for id in steps if id not in depth]
    loose_at = max(top.values()) + HEIGHT + GAP_DOWN + 8
    for id, x, y in _in_a_grid(loose, width):
        centre[id], top[id] = x, loose_at + y

    chain = progress.longest_chain
    nodes = [Node(s, round(centre[id] - WIDTH / 2), top[id], _lines(s.title), id in chain) for id, s in steps.items()]
    edges = [
        Edge(_path(route, centre, top), a not in steps[b].depends_on, (a, b) in pairwise(chain))
        for (a, b), route in routes.items()
    ]
    width = max(width, *(node.x + WIDTH + MARGIN for node in nodes))
    return Graph(round(width), max(top.values()) + HEIGHT + MARGIN, nodes, edges, loose_at if loose else None)


def _route(source: str, target: str, depth: Mapping[str, int]) -> list[Slot]:
    passed = [(source, target, layer) for layer in range(depth[source] + 1, depth[target])]
    return [source, *passed, target]


def _in_a_grid(ids: list[str], width: float) -> Iterator[tuple[str, float, int]]:
    """The middle and the top of each step that has no arrows."""
    across = max(int((width + GAP_ACROSS) // (WIDTH + GAP_ACROSS)), min(LEAST_ACROSS, len(ids)), 1)
    for number, id in enumerate(ids):
        row, column = divmod(number, across)
        yield id, MARGIN + WIDTH / 2 + column * (WIDTH + GAP_ACROSS), row * (HEIGHT + GAP_ACROSS)


def _reduced(needs: dict[str, Sequence[str]], steps: Mapping[str, Step]) -> dict[str, Sequence[str]]:
    """Without the arrows that a longer way already implies. Only solid arrows imply a solid one."""
    above: dict[str, set[str]] = {}
    firmly_above: dict[str, set[str]] = {}
    kept: dict[str, Sequence[str]] = {}
    for id, sources in needs.items():
        firm = [source for source in sources if source in steps[id].depends_on]
        implied = set[str]().union(*(above[source] for source in sources))
        firmly_implied = set[str]().union(*(firmly_above[source] for source in firm))
        kept[id] = [source for source in sources if source not in (firmly_implied if source in firm else implied)]
        above[id], firmly_above[id] = implied | set(sources), firmly_implied | set(firm)
    return kept


def _depths(needs: Mapping[str, Sequence[str]], arrows: list[tuple[str, str]]) -> dict[str, int]:
    depth: dict[str, int] = {}
    joined = {id for arrow in arrows for id in arrow}
    for id in (id for id in needs if id in joined):
        depth[id] = max((depth[source] + 1 for source in needs[id]), default=0)
    # A step then sinks to just above the first that needs it, which keeps arrows short.
    for id in reversed(list(depth)):
        below = [depth[target] for source, target in arrows if source == id]
        if len(below) >= len(needs[id]) and below:
            depth[id] = min(below) - 1
    return depth


def _layers(ids: list[str], depth: Mapping[str, int], routes: Iterable[list[Slot]]) -> list[list[Slot]]:
    layers: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
    for id in ids:
        layers[depth[id]].append(id)
    for route in routes:
        for passing in route[1:-1]:
            layers[int(passing[2])].append(passing)
    return layers


def _width(place: Slot) -> int:
    return WIDTH if isinstance(place, str) else LANE


def _centres(layers: list[list[Slot]], pairs: list[tuple[Slot, Slot]]) -> dict[Slot, float]:
    """Sweep down and up, moving each place to the mean of its neighbours while keeping a layer's places apart."""
    up: defaultdict[Slot, list[Slot]] = defaultdict(list)
    down: defaultdict[Slot, list[Slot]] = defaultdict(list)
    for source, target in pairs:
        up[target].append(source)
        down[source].append(target)
    centre: dict[Slot, float] = {}
    room = max(sum(_width(place) + GAP_ACROSS for place in layer) for layer in layers) - GAP_ACROSS
    for layer in layers:
        centre |= _spread(layer, dict.fromkeys(layer, room / 2), room)
    for sweep in range(SWEEPS):
        near, order = (up, layers[1:]) if sweep % 2 else (down, layers[-2::-1])
        for layer in order:
            wanted = {p: statistics.fmean(centre[n] for n in near[p]) if near[p] else centre[p] for p in layer}
            layer.sort(key=wanted.__getitem__)
            centre |= _spread(layer, wanted, room)
    # A phone shows the left of a wide graph, so that is where it should begin.
    if statistics.fmean(centre[place] for place in layers[0]) > (room + WIDTH) / 2:
        centre = {place: room - x for place, x in centre.items()}
    left = min(centre[place] - _width(place) / 2 for place in centre) - MARGIN
    return {place: x - left for place, x in centre.items()}


def _spread(layer: list[Slot], wanted: Mapping[Slot, float], room: float) -> dict[Slot, float]:
    """The nearest positions to those wanted that keep the order: neighbours that would overlap move as one."""
    offsets = [0.0]
    for a, b in pairwise(layer):
        offsets.append(offsets[-1] + (_width(a) + _width(b)) / 2 + GAP_ACROSS)
    runs: list[list[float]] = []
    for place, offset in zip(layer, offsets, strict=False):
        runs.append([wanted[place] - offset])
        while len(runs) > 1 and statistics.fmean(runs[-2]) > statistics.fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    least, most = _width(layer[0]) / 2, room - offsets[-1] - _width(layer[-1]) / 2
    starts = [min(max(statistics.fmean(run), least), most) for run in runs for _ in run]
    return {place: start + offset for place, start, offset in zip(layer, starts, offsets, strict=False)}


def _path(route: Sequence[Slot], centre: Mapping[Slot, float], top: Mapping[Slot, float]) -> str:
    x, y = centre[route[0]], top[route[0]] + HEIGHT
    parts = [f"M{x:.0f} {y:.0f}"]
    for place in route[1:]:
        to, end, onwards = centre[place], top[place], HEIGHT
        if place is route[-1]:
            # Arrows into one step arrive a little apart, each on the side that it comes from.
            to, end, onwards = to + max(min((x - to) / 5, 50), -50), end - ARROWHEAD, 1
        middle = (y + end) / 2
        parts.append(f"C{x:.0f} {middle:.0f} {to:.0f} {middle:.0f} {to:.0f} {end:.0f}v{onwards}")
        x, y = to, end + HEIGHT
    return "".join(parts)


def _lines(title: str) -> list[str]:
    wide = sum(unicodedata.east_asian_width(char) == "W" for char in title) > len(title) / 3
    most = CHARACTERS_IN_A_LINE // (2 if wide else 1)
    title = " ".join(title.split())
    first = next(iter(textwrap.wrap(title, most, break_long_words=wide)), "")
    rest = title.removeprefix(first).lstrip()
    return [line if len(line) <= most else line[: most - 2].rstrip() + "…" for line in (first, rest) if line]
