from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from mkdocs_retros import Document, Step
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.render.graph import HEIGHT, WIDTH, layout


def roadmap(needs):
    steps = [
        Step(id=str(n), line=n + 1, title="A step", depends_on=tuple(map(str, needed)))
        for n, needed in enumerate(needs)
    ]
    return Progress(Document(path="ROADMAP.md", kind="roadmap", title="Roadmap", steps=tuple(steps)))


any_graph = st.integers(2, 16).flatmap(
    lambda size: st.lists(st.sets(st.integers(0, size - 1), max_size=3), min_size=size, max_size=size)
)


@given(any_graph)
def test_any_steps_even_in_a_cycle_are_laid_out_inside_the_frame_without_overlap(needs):
    graph = layout(roadmap(needs))
    if graph is None:
        assert all(needed <= {n} for n, needed in enumerate(needs))
        return
    assert len(graph.nodes) == len(needs)
    assert all(0 <= node.x <= graph.width - WIDTH and 0 <= node.y <= graph.height - HEIGHT for node in graph.nodes)
    assert all(abs(a.x - b.x) >= WIDTH or abs(a.y - b.y) >= HEIGHT for a, b in combinations(graph.nodes, 2))


def test_the_longest_chain_is_marked_and_an_implied_arrow_is_not_drawn():
    graph = layout(roadmap([[], [0], [], [0, 1, 2]]))
    assert [node.step.id for node in graph.nodes if node.on_chain] == ["0", "1", "3"]
    assert sorted(edge.on_chain for edge in graph.edges) == [False, True, True]


def test_a_wide_graph_begins_on_the_left_where_a_phone_shows_it():
    graph = layout(roadmap([[], [], [], [], [3], [4], [0, 1, 2, 5]]))
    assert min(graph.nodes, key=lambda node: node.y).x < WIDTH


def test_a_title_is_broken_without_gaining_a_space():
    step = Step(id="1", line=1, title="Retire the permission system catch-everything-else")
    document = Document(
        path="ROADMAP.md", kind="roadmap", title="R", steps=(Step(id="0", line=1, title="A", depends_on=("1",)), step)
    )
    assert layout(Progress(document)).nodes[1].lines == ["Retire the permission", "system catch-everythi…"]
