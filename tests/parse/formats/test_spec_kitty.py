import pytest
from parse.reading import codes, document, parsed


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("helped: []\ngaps: a: b\n", 2),
        ("- a\n", 1),
        ("helped: []\ngaps: {a: b}\n", 2),
    ],
)
def test_a_record_that_cannot_be_read_is_an_error_at_its_line(text, line):
    assert codes(text, "specs/sync/retrospective.yaml") == [("bad-yaml", line)]


SECOND = "shop/.kittify/missions/01TIDES/retrospective.yaml"


def test_a_record_of_the_second_schema_belongs_to_its_missions_folder():
    found = document("mission: {mission_slug: 001-tides}\ngaps: []\n", SECOND)
    assert found.mission.folder == "shop/kitty-specs/001-tides"


def test_a_retrospective_that_was_skipped_is_not_one_without_friction():
    assert parsed("status: skipped\nhelped: []\ngaps: []\n", SECOND).document is None


def test_a_rejected_proposal_is_dropped():
    found = document("proposals:\n- rationale: Drop the prompt.\n  state: {status: rejected}\n", SECOND)
    assert found.actions[0].status == "dropped"


def test_a_plan_that_speaks_of_a_prompts_arguments_is_still_a_plan():
    assert document("# Plan\n\nEach command ends with\n$ARGUMENTS\n", "specs/007-commands/plan.md").kind == "plan"
