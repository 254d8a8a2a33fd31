import re

import pytest
import yaml
from parse.reading import document, parsed

WINS = "## What went well\n- A\n"


def counts(text, title="Sprint 4", **rules):
    read = document(f"# {title}\n{text}\n", **rules)
    return len(read.wins), len(read.frictions), len(read.actions)


def notes(text, **rules):
    found = parsed(f"# Sprint 4\n{text}\n", **rules).diagnostics
    return [(note.line, note.message) for note in found if note.code == "unknown-heading"]


@pytest.mark.parametrize(
    ("heading", "right"),
    [
        ("Workflow issues", (1, 1, 0)),
        ("Critical failures & lessons learned", (1, 1, 0)),
        ("Défis et points d'attention", (1, 1, 0)),
        ("Improvements for sprint 5", (1, 0, 1)),
        ("Findings", (1, 1, 0)),
        ("Part 2 — Proposals (ranked)", (1, 0, 1)),
        ("Technical hurdles encountered", (1, 1, 0)),
        ("What was harder than expected", (1, 1, 0)),
        ("Related issues", (1, 0, 0)),
        ("GitHub Actions", (1, 0, 0)),
        ("Problems solved", (1, 0, 0)),
    ],
)
def test_beside_a_known_heading_another_is_known_by_its_main_word(heading, right):
    assert counts(f"{WINS}## {heading}\n- B") == right


def test_a_main_word_alone_is_not_enough_outside_a_retro():
    assert counts("## Network issues\n- A\n## Action items\n- B", "The outage") == (0, 0, 1)


def test_findings_and_remediation_give_way_to_a_plainer_section():
    text = "## Findings\n- A\n- B\n## Problems\n- C\n## Remediation\n- D\n- E\n## Action items\n- F"
    assert counts(text) == (0, 1, 1)
    assert counts("## Remediation\n- D\n- E") == (0, 0, 2)


def test_a_common_word_is_a_heading_only_beside_wins_and_friction():
    assert counts("## Keep\n- A\n## Improve\n- B\n## Add\n- C\n## Remove\n- D") == (1, 2, 1)
    assert counts("## Keep\n- A\n## Add\n- C") == (1, 0, 0)


def test_a_count_of_blockers_is_no_blocker():
    assert counts(f"- **Blockers encountered:** 0\n{WINS}") == (1, 0, 0)


@pytest.mark.parametrize(
    ("slip", "role"), [("Stpo", "friction"), ("Acton itmes", "action"), ("What went wrnog", "friction")]
)
def test_a_misspelt_heading_is_reported_with_the_role_that_was_meant(slip, role):
    ((line, message),) = notes(f"{WINS}## {slip}\n- B")
    assert line == 4
    assert f"`headings: {{{role}: [{slip}]}}`" in message


@pytest.mark.parametrize("heading", ["Rocks ahead", "Ouch: [again], #2", "Off"])
def test_the_line_to_paste_is_yaml_that_cures_the_note(heading):
    text = f"{WINS}## {heading}\n- B"
    ((_, message),) = notes(text)
    ((role, (name,)),) = yaml.safe_load(re.search("`(headings: .*)`", message)[1])["headings"].items()
    assert (counts(text, headings=((role, name),)), notes(text, headings=((role, name),))) == ((1, 1, 0), [])
    assert notes(text, headings=(("other", name),)) == []


def test_one_heading_has_one_message_in_whichever_file():
    assert notes(f"{WINS}## Rocks\n- B")[0][1] == notes("## Rocks\n1. B\n2. C\n## Try\n- D")[0][1]


@pytest.mark.parametrize(
    "text",
    [
        f"{WINS}## Rocks\nOnly prose.",
        f"{WINS}## Key decisions\n- B",
        f"{WINS}### Rocks\n- B",
        f"## Ferry timetable\n- D\n{WINS}## Went wrong\n- B",
        f"{WINS}## Went wrong\n- B\n## Metrics\n- C\n## Ferry timetable\n- D",
        f"{WINS}## Metrics\n### Rocks\n- B",
    ],
)
def test_a_heading_that_surely_hides_no_entries_is_not_reported(text):
    assert notes(text) == []


@pytest.mark.parametrize(
    "rest",
    [
        "## Rocks\n- D",
        "## Rocks\n| What | Who |\n|-|-|\n| Late reviews | Dana |",
        "## Metrics\n- C\n## What surprised us\n- D",
    ],
)
def test_beside_every_kind_a_heading_is_reported_by_its_place_or_its_words(rest):
    assert len(notes(f"{WINS}## Went wrong\n- B\n## Try\n- C\n{rest}")) == 1


def test_a_closing_assessment_does_not_count_the_wins_again():
    closing = "## Final assessment\n**Strengths:**\n- A again\n\n**Areas for improvement:**\n- B"
    assert counts(WINS + closing) == (1, 1, 0)


def test_the_next_steps_that_end_an_epic_only_repeat_its_actions():
    text = "## Action items\n- A\n## Next steps\n- Carry out the actions\n- Begin epic 5"
    assert counts(text, "Epic 4 retrospective") == (0, 0, 1)
    assert counts(text) == (0, 0, 3)
    assert counts(text.partition("- A\n")[2], "Epic 4 retrospective") == (0, 0, 2)


def test_a_question_is_read_however_long_its_instructions():
    assert counts(f"## What will you change next time? {'Name three things, in order. ' * 6}\n- A") == (0, 0, 1)


def test_a_numbered_heading_of_two_words_is_one_entry():
    issue = "### Systemic issue #{}: late reviews\n**Evidence:**\n- One\n- Two\n\n"
    assert counts(f"## Challenges\n{issue.format(1)}{issue.format(2)}") == (0, 2, 0)


def test_a_goal_its_change_and_its_measurement_are_one_action():
    parts = "- a goal: shorter reviews\n- a change: pair daily\n- a measurement: count the days\n"
    read = document(f"# Sprint 4\n## Action items\n{parts * 2}\nHow did the meeting go?\n\n- Well enough\n")
    assert [action.line for action in read.actions] == [3, 6]
    assert "count the days" in read.actions[0].text
    assert counts("## Action items\n- Action: A\n- Action: B") == (0, 0, 2)


def test_a_list_of_lessons_that_names_both_sides_is_wins_and_friction():
    assert counts("## Lessons learned\n- **Went well:** the alarm rang\n- **Went poorly:** nobody heard") == (1, 1, 0)
    assert counts(f"{WINS}## Lessons learned\n- **Went well:** the alarm rang\n- Alarms help") == (1, 0, 0)


def test_a_preview_is_not_counted_for_a_line_of_a_kind_that_has_its_own_heading():
    preview = f"{WINS}## Next epic preview\n### Course\nNext steps:\n\n- Ship\n### Future work\n- Maps\n- Tides\n"
    assert counts(f"{preview}## Action items\n- Pin it") == (1, 0, 1)


def test_a_bold_line_that_names_a_detail_belongs_to_the_entry_above():
    text = "## What went wrong\n**The disk filled up at night:**\n\nLogs.\n\n**Impact:**\n\nNo sales.\n"
    assert [item.text for item in document(text).frictions] == ["The disk filled up at night: Logs. Impact: No sales."]


@pytest.mark.parametrize("heading", ["Where we were lucky", "運が良かったこと", "운이 좋았던 점"])
def test_luck_is_no_win(heading):
    assert counts(f"{WINS}## {heading}\n- B") == (1, 0, 0)


@pytest.mark.parametrize("heading", ["Legend", "カテゴリの説明"])
def test_a_legend_below_the_actions_lists_none(heading):
    assert counts(f"## Action items\n- Pin the image.\n### {heading}\n- Prevent: so that it cannot recur") == (0, 0, 1)


@pytest.mark.parametrize(
    ("line", "items"),
    [
        ("Blockers encountered: 0 reported", 0),
        ("Blockers encountered: None recorded in the stories", 0),
        ("Went wrong: None of the ferries ran", 1),
        ("Went wrong: 0 of 9 ferries ran", 1),
        ("Issues / PRs: the ferry and the pier", 0),
    ],
)
def test_a_line_that_names_its_own_kind_counts_only_if_it_tells_of_something(line, items):
    assert counts(f"{WINS}## Delivery\n- {line}") == (1, items, 0)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("## Root cause\nThe scope was too narrow.\n## Action items\n- Widen it.", (0, 1, 1)),
        (f"{WINS}## Root cause\nThe scope was too narrow.", (1, 0, 0)),
        ("## Action item\n* a goal: speed\n* a change/experiment: sails\n* a measurement: knots", (0, 0, 1)),
        ("## What works\n- The sails.\n## What doesn't\n- The pump.", (1, 1, 0)),
    ],
)
def test_a_cause_and_the_parts_of_an_action_count_as_a_reader_would(text, right):
    assert counts(text) == right


def test_a_numbered_line_above_bullets_is_a_heading_and_a_numbered_list_is_not():
    assert counts("1. What went well:\n- A\n- B\n\n2. What went wrong:\n- C\n\n3. Action items:") == (2, 1, 0)
    assert counts("## What went wrong\n1. Problems:\n   - A\n2. The tide") == (0, 2, 0)


@pytest.mark.parametrize(
    "form",
    [
        "Retro of sprint {n}:\n\nWent well:\n- A\n\nWent wrong:\n- B{n}\n\n",
        "## Sprint {n}\n## Retrospective\n### Went well\n- A\n### Went wrong\n- B{n}\n",
        "## Sprint {n}\n## Went well\n- A\n## Went wrong\n- B{n}\n",
    ],
)
def test_sprints_are_told_apart_though_their_headings_are_no_higher_than_their_sections(form):
    read = document("".join(form.format(n=n) for n in (4, 5)))
    assert [stage.name[-1] for stage in read.stages] == ["4", "5"]
    assert [(item.text, item.stage) for item in read.frictions] == [("B4", 0), ("B5", 1)]


def test_a_log_of_retros_under_a_timeline_is_no_incident_and_each_has_its_name():
    entries = (
        f"## [2026-03-02 1{n}:00] Pier {n}\n\n**Duration:** 5 minutes\n\n**What went well:**\n\n- A\n\n"
        for n in range(4)
    )
    read = document("# Retrospectives\n\n## Timeline\n\n" + "".join(entries))
    assert (read.incident, [stage.name for stage in read.stages]) == (None, [f"Pier {n}" for n in range(4)])


def test_a_good_mark_under_problems_is_no_friction():
    assert counts("## Problems\n- Very good.\n- Good tests were missing.\n" + WINS) == (1, 1, 0)


def test_one_reference_in_bold_does_not_swallow_the_bold_openings_after_it():
    assert counts("## What went wrong\n**F-007: A link broke.** Twice.\n\n**Nested paths.** They were long.") == (
        0,
        2,
        0,
    )


def test_a_log_goes_on_when_its_headings_lose_their_form():
    headings = ("[2026-03-01] Pier", "[2026-03-02] Mast", "Keel\n**Date:** 2026-03-03", "Rudder")
    read = document("# Retros\n" + "".join(f"## {one}\n### Went wrong\n- A\n" for one in headings))
    assert [stage.name for stage in read.stages] == ["Pier", "Mast", "Keel", "Rudder"]
    assert [item.stage for item in read.frictions] == [0, 1, 2, 3]


def test_two_dated_postscripts_do_not_make_a_report_a_log():
    later = "## Checked (2026-03-02)\nFine.\n## Closed (2026-03-03)\nFine.\n"
    read = document(f"# Pier retro\n## Scope\nAll.\n{WINS}## Went wrong\n- B\n{later}")
    assert (len(read.stages), read.serial) == (1, False)


def test_a_date_after_a_sprints_span_is_that_of_its_retro():
    sprints = (f"## Sprint {n} (2026-03-0{n} to 2026-03-2{n}), held 2026-03-1{n}\n### Went well\n- A\n" for n in (1, 2))
    stages = document("# Retros\n" + "".join(sprints)).stages
    assert [stage.stated_at for stage in stages] == ["2026-03-11", "2026-03-12"]


@pytest.mark.parametrize(
    ("first", "kept"),
    [("*Say what you could improve at the end of a sprint.*", ""), ("*Slow builds.*", "Slow builds. ")],
)
def test_a_hint_in_italics_is_no_part_of_the_answer_typed_under_it(first, kept):
    read = document(f"# Sprint 4\n{WINS}## What went wrong\n{first}\nWe waited an hour.\n")
    assert [" ".join(item.text.split()) for item in read.frictions] == [f"{kept}We waited an hour."]
