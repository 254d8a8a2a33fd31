"""A roadmap's dependency graph, with its words and its legend. `parts/graph.html` draws it."""

from collections.abc import Mapping
from dataclasses import dataclass

from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import cited, count
from mkdocs_retros.render.graph import Graph, Node, layout
from mkdocs_retros.render.views.common import Badge
from mkdocs_retros.render.views.progress import step_badge

MARKS = {"done": "✓", "in-progress": "◐", "open": "○", "blocked": "⊘", "deferred": "‖", "dropped": "✕", "unknown": "?"}
SMALLEST_SCALE = 0.78  # below this its words cannot be read, so it scrolls
ROOM_FOR_AN_ISSUE = 8  # the longest name that leaves it


@dataclass(frozen=True)
class NodeView:
    """A step's box."""

    node: Node
    badge: Badge
    mark: str
    issue: str
    title: str
    hurt: int  # friction items in the retros of its issues


@dataclass(frozen=True)
class GraphView:
    """The boxes and arrows, and which parts of the legend they need."""

    frame: Graph
    least_width: int
    nodes: tuple[NodeView, ...]
    legend: tuple[tuple[str, Badge], ...]
    has_chain: bool
    has_soft: bool
    has_friction: bool


def graph_view(progress: Progress, hurt: Mapping[str, int]) -> GraphView | None:
    """None when there is nothing to draw. `hurt` counts the friction of each step, by its id."""
    frame = layout(progress)
    if frame is None:
        return None
    nodes = tuple(_node(node, hurt[node.step.id]) for node in frame.nodes)
    badges = {node.badge.kind: node.badge for node in nodes}
    return GraphView(
        frame=frame,
        least_width=round(frame.width * SMALLEST_SCALE),
        nodes=nodes,
        legend=tuple((mark, badges[kind]) for kind, mark in MARKS.items() if kind in badges),
        has_chain=any(edge.on_chain for edge in frame.edges),
        has_soft=any(edge.soft for edge in frame.edges),
        has_friction=any(node.hurt for node in nodes),
    )


def _node(node: Node, hurt: int) -> NodeView:
    step, badge = node.step, step_badge(node.step)
    title = f"{step.name}: {step.title}. {badge.text}"
    if hurt:
        title += f", {count(hurt, 'friction item')}"
    issue = cited(step.issues[0]) if step.issues and len(step.name) <= ROOM_FOR_AN_ISSUE else ""
    return NodeView(node, badge, MARKS[badge.kind], issue, title, hurt)
