import pytest
from parse.reading import codes, document

ANSWERS = {
    "done": ["Done", "✅ Completed", "✅", "Yes, every day.", "Applied in both stories", "landed.", "erledigt", "完了"],
    "partly": ["⏳ Partial", "partly landed", "In progress", "Some of us did.", "Not fully", "en partie"],
    "not-done": [
        "❌",
        "No, we forgot.",
        "⏳ Not addressed",
        "We didn't get to it",
        "non fait",
        "未完了",
        "Pending",
        "Still in the backlog",
        "Deferred",
    ],
    "dropped": ["Won't do", "No longer needed", "✅ Dropped", "Not planned"],
    None: ["", "N/A — no such story", "⏳ Unclear", "no evidence found", "Not verified", "Notes were kept", "High"],
}


@pytest.mark.parametrize(("status", "text"), [(status, text) for status, texts in ANSWERS.items() for text in texts])
def test_an_answer_is_read_by_its_words_and_then_by_its_mark(status, text):
    (answer,) = document(f"# R\n## Previous actions\n| Action | Status |\n|-|-|\n| Add a test | {text} |\n").answers
    assert answer.status == status


@pytest.mark.parametrize(
    "body",
    [
        "| # | Action | Status |\n|-|-|-|\n| 1 | Add a test | ✅ Done |\n| 2 | Split it | Still open |\n| 3 | Wait | |",
        "| Action | Then | Now |\n|-|-|-|\n| Add a test | ⏳ | ✅ |\n| Split it | ⏳ | ❌ |\n| Wait | | |",
        "| Action | So? |\n|-|-|\n| Add a test | open → resolved |\n| Split it | ❌ |\n| Wait | |",
        "**Epic 4 action items:**\n\n1. Add a test: landed.\n2. Split it — not started\n3. Wait",
        "- Add a test (done)\n- Split it\n  - No, we forgot.\n- Wait",
        "> Add a test\n\n- Yes.\n\n> Split it\n\nNo.\n\n> Wait\n\n- We talked about it.",
        "### Done\n- Add a test\n### Not done\n- Split it\n### Others\n- Wait",
        "### Add a test\nDone, in March.\n### Split it\n**Status:** not started\n### Others\n- Wait",
    ],
)
def test_a_review_in_any_shape_gives_answers_and_no_entries(body):
    read = document(f"# Epic 5 retro\n## Previous retro follow-through\n{body}\n## Action items\n- New one\n")
    answers = [(answer.text, answer.status) for answer in read.answers]
    assert answers == [("Add a test", "done"), ("Split it", "not-done"), ("Wait", None)]
    assert ([action.text for action in read.actions], read.frictions) == (["New one"], ())


def test_an_unticked_box_in_a_review_says_nothing():
    read = document("# R\n## Previous action items\n- [x] Add a test\n- [ ] Split it\n## Went well\n- A\n")
    assert [answer.status for answer in read.answers] == ["done", None]


@pytest.mark.parametrize(
    "section",
    [
        "## Epic 4 action items\n- Add a test: done",
        "## Action items resolved\n| Item from Epic 4 | Resolution |\n|-|-|\n| Add a test | ✅ |",
        "## Previous retro\n### Challenges\n- Add a test: done",
        "## Action items\n### From the last retro\n- Add a test: done",
        "- **Previous actions**:\n  - Add a test: done",
    ],
)
def test_a_review_is_known_by_its_number_its_columns_or_its_place(section):
    read = document(f"# Epic 5 retro\n{section}\n## Went well\n- A\n")
    assert ([answer.status for answer in read.answers], read.actions, read.frictions) == (["done"], (), ())


@pytest.mark.parametrize("heading", ["Action items for Epic 6", "Epic 5 action items"])
def test_the_actions_of_this_or_the_next_piece_of_work_are_no_review(heading):
    assert len(document(f"# Epic 5 retro\n## {heading}\n- A\n").actions) == 1


def test_a_win_about_the_last_retro_is_a_win():
    read = document("# R\n## Went well\n### 1. Fast builds\nText.\n### 2. Retro follow-through\nText.\n")
    assert (len(read.wins), read.answers) == (2, ())


def test_a_review_alone_does_not_make_a_blank_retro_count():
    read = document("# Sprint 2 (2026-03-02)\n## Previous actions\n- A: done\n## Went well\n-\n## Went wrong\n-\n")
    assert (len(read.answers), read.stages[0].reviewed) == (1, False)


def test_what_is_retired_from_the_list_is_dropped():
    read = document("# R\n## Previous actions\n- Split billing — retired from this list, a ticket exists\n")
    assert [answer.status for answer in read.answers] == ["dropped"]


def test_a_status_that_is_no_known_word_is_reported():
    text = "# R\n## Previous actions\n| Action | Status |\n|-|-|\n| Add a test | doen |\n| Wait | |\n"
    assert codes(text) == [("unknown-status", 5)]
