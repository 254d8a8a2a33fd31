import json

import pytest
from parse.reading import codes, document, parsed

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.parse.document import read
from mkdocs_retros.parse.result import ReadingOptions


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


def with_board(board, path="kitty-specs/001-tides/tasks.md", events=""):
    tasks = b"# Tasks\n\n## WP01 - Maps\n\nDraw.\n\n## WP02 - Tides\n\n- [x] T001 Measure\n"
    beside = (("status.json", board.encode()), ("status.events.jsonl", events.encode()))
    return read(Source(path, tasks, beside=beside), ReadingOptions())


@pytest.mark.parametrize(
    ("lane", "statuses"),
    [
        ("done", ["done", "done"]),
        ("for_review", ["in-progress", "in-progress"]),
        (" Done", ["done", "done"]),
        ("canceled", ["dropped", "dropped"]),
        ("planned", ["open", "done"]),
        ("elsewhere", [None, "done"]),
    ],
)
def test_a_work_package_has_the_status_of_its_lane(lane, statuses):
    board = json.dumps({"work_packages": {"WP01": {"lane": lane}, "WP02": {"lane": lane}}})
    assert [step.status for step in with_board(board).document.steps] == statuses


def test_a_board_that_cannot_be_read_is_reported():
    found = with_board("{").diagnostics
    assert [(note.code, note.path) for note in found] == [("bad-meta", "kitty-specs/001-tides/status.json")]


def test_a_status_file_alone_makes_no_mission():
    assert with_board("{}", "app/tasks.md").document is None


@pytest.mark.parametrize(("day", "status"), [("01", "in-progress"), ("09", "done")])
def test_an_event_overrules_a_board_that_is_older(day, status):
    board = json.dumps({"materialized_at": "2026-04-05T10:00:00Z", "work_packages": {"WP01": {"lane": "doing"}}})
    event = json.dumps({"wp_id": "WP01", "to_lane": "done", "at": f"2026-04-{day}T10:00:00Z"})
    assert with_board(board, events=event).document.steps[0].status == status


def test_a_broken_event_is_reported_at_its_line_and_the_others_are_read():
    found = with_board("{}", events='{"wp_id": "WP01", "to_lane": "done"}\n{oops\n')
    assert [(note.code, note.line) for note in found.diagnostics] == [("bad-meta", 2)]
    assert found.document.steps[0].status == "done"
