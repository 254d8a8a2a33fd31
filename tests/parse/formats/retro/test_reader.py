import pytest
from parse.reading import document
from support import retro


def counts(text):
    read = document(f"# Retro\n{text}\n")
    return len(read.wins), len(read.frictions), len(read.actions)


def test_an_entry_may_name_its_own_kind():
    assert counts("## Start / Stop / Continue\n- **Start:** pairing\n- Stop: late merges\n- Continue: demos") == (
        1,
        1,
        1,
    )


def test_a_row_may_name_its_own_kind():
    rows = "| Went well | Demos | |\n| To improve | Docs | |\n| Action | Write | Mei |\n| Question | Why | |"
    read = document(f"# Retro\n| Category | Note | Owner |\n|-|-|-|\n{rows}\n")
    assert [entry.text for entry in (*read.wins, *read.frictions)] == ["Demos", "Docs"]
    assert [action.owner for action in read.actions] == ["Mei"]


def test_a_table_of_ratings_has_no_entries():
    assert counts("| Service | Health |\n|-|-|\n| Queue | Good |\n| Cache | Bad |") == (0, 0, 0)


def test_a_field_is_no_entry():
    assert counts("- Start: 10:04\n- Stop: March 2, 2026\n- Problem: the disk") == (0, 0, 0)


@pytest.mark.parametrize("text", ["## Timeline\n### Start\n- A", "## Next Epic Preview\n### Challenges\n- A"])
def test_nothing_is_counted_under_a_section_about_another_time(text):
    assert counts(text) == (0, 0, 0)


def test_bold_headings_after_a_timeline_are_still_read():
    assert counts("## Timeline\n- 10:00\n\n**What went wrong**\n- A") == (0, 1, 0)


def test_user_side_friction_is_kept_apart_and_has_no_catcher():
    read = document(retro(more="#### What caused friction (user side)\n\n- The user caught it late.\n"))
    assert [(item.side, item.caught_by) for item in read.frictions] == [("agent", None), ("user", None)]


def test_stray_prose_is_no_stage_and_entries_belong_to_the_stage_above():
    read = document(retro(more="## And then it broke again\n\n## Stage: Ship\n\n- `other` — the tag was late.\n"))
    assert [stage.name for stage in read.stages] == ["Final Retrospective", "Ship"]
    assert [item.stage for item in read.frictions] == [0, 1]


def test_a_follow_up_retrospective_is_a_stage_and_no_list_of_actions():
    read = document(retro(more="## Follow-up Retrospective (2026-03-04T11:15:00Z)\n\n#### What went well\n\n- B\n"))
    assert ([stage.name for stage in read.stages][1:], read.actions) == (["Follow-up Retrospective"], ())
