import pytest
from parse.reading import ROADMAP, document

from mkdocs_retros.insight.progress import Progress


def progress(text):
    return Progress(document(f"# Roadmap\n{text}\n", ROADMAP))


def titles(steps):
    return [step.title for step in steps]


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("## Step 1: Seats ✅", False),
        ("## Done\n- Seats\n## Notes\n- We sail daily", False),
        ("## Step 1: Seats ✅\n- [ ] Map", True),
        ("## Step 1: Seats ✅\n## Acceptance\n- [ ] Fast", True),
        ("## Done\n- Seats\n## Myöhemmin\n- Pay", True),
    ],
)
def test_a_roadmap_is_not_finished_while_it_has_work_that_is_no_step(text, is_open):
    assert progress(text).is_open == is_open


def test_a_backlog_is_not_ready_to_start():
    found = progress("## Backlog\n- [ ] Maps\n## Next\n- [ ] Seats")
    assert (titles(found.ready), titles(found.backlog)) == (["Seats"], ["Maps"])


def test_with_no_dependencies_only_the_first_unfinished_group_is_ready():
    assert titles(progress("## v1\n- [x] Hull\n## v2\n- [ ] Seats\n## v3\n- [ ] Pay").ready) == ["Seats"]


def test_a_step_with_no_stated_status_is_never_ready():
    found = progress("## Step 1: Seats ✅\n## Step 2: Pay\nDepends on: Step 1")
    assert (found.ready, titles(found.unhindered)) == ([], ["Pay"])
