import pytest
from parse.reading import document, parsed

LOG = "tasks/lessons.md"


def read(text, path=LOG):
    found = document(text, path)
    return [item.text for item in found.frictions], [change.text for change in found.changes]


@pytest.mark.parametrize(
    "entry",
    [
        "## Stale cache\n\n### Mistake\n\nIt was old.\n\n### Rule\n\nClear it.",
        "## Stale cache\n\n**Mistake:** It was old.\n**Rule:** Clear it.",
        "## Stale cache\n\n**Mistake**\n\nIt was old.\n\n**Rule**\n\nClear it.",
        "## 3. Stale cache\n\n- **What happened**: It was old.\n- **Prevention**: Clear it.",
        "## 2026-01-05 — Stale cache\n\n- Problem: It was old.\n- Fix: Clear it.\n- Tags: cache",
        "### Stale cache (2026-01-05)\n\nIt was old. Rule: Clear it.",
        "## [2026-01-05] Stale cache\n\n❌ **Fehler:** It was old.\n\n✅ **Regel:** Clear it.",
        "## L-014: Stale cache\n\n**問題**：It was old.\n**ルール**：Clear it.",
        "- **Stale cache.** It was old.\n  - Rule: Clear it.",
        "| Topic | Mistake | Rule |\n| - | - | - |\n| CI | Stale cache. It was old. | Clear it. |",
    ],
)
def test_however_it_is_laid_out_an_entry_is_one_friction_item_and_its_rule_a_change(entry):
    assert read(f"# Lessons\n\n{entry}\n") == (["Stale cache. It was old."], ["Clear it."])


def test_each_entry_is_on_its_own_day_and_one_without_a_date_takes_no_other():
    found = document(
        "# Lessons\n\n## 2026-01-05\n\n- The cache failed.\n- The lock failed.\n\n"
        "## The build must not use the network\n\nIt broke.\n\n## Ports (2026-02-01)\n\n**Mistake:** A clash.\n",
        LOG,
    )
    days = [found.stages[item.stage].stated_at for item in found.frictions]
    assert (days, found.serial) == (["2026-01-05", "2026-01-05", None, "2026-02-01"], True)


def test_a_date_inside_a_sentence_is_not_the_lessons_own():
    found = document("# Lessons\n\n- Never trust dates after 2038-01-19 on that host.\n", LOG)
    assert found.stages[0].stated_at is None


def test_a_rule_is_a_change_to_the_file_that_holds_it():
    found = document("# Lessons\n\n- Mistake: I edited `gen.py`.\n- Rule: Leave `gen.py` alone.\n", LOG)
    assert [(change.line, change.targets) for change in found.changes] == [(4, (LOG,))]


def test_the_first_entry_of_a_file_with_no_title_is_an_entry():
    assert read("## 2026-01-05 - Ports\n\n### Mistake\n\nA clash.\n", ".jules/bolt.md")[0] == ["Ports. A clash."]


def test_what_worked_in_a_lesson_file_is_a_win():
    found = document("# Lessons\n\n## What worked\n\n- Small commits.\n\n## Ports\n\n- Never fix one.\n", LOG)
    assert (len(found.wins), len(found.frictions)) == (1, 1)


def test_a_file_of_lessons_that_is_laid_out_as_a_retro_is_read_as_one():
    text = "# Lessons\n\n## What went well\n\n- A demo.\n\n## What went wrong\n\n- A clash.\n"
    assert document(text, "lessons-learned.md").format == "retro"


def test_an_account_of_one_problem_is_one_lesson_however_many_lists_it_has():
    text = (
        "# Login lessons\n\n## The problem\n\nKeys differed.\n\n## The solution\n\nOne key.\n\n## Signs\n\n- A\n- B\n"
    )
    assert read(text, "login-lessons-learned.md") == (["Login lessons. Keys differed."], ["One key."])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("course/lessons.md", "# Lessons\n\n1. Variables\n2. Loops\n"),
        ("LESSONS.md", "# Lessons\n\n## Lesson 1: Loops\n\nNever stop.\n\n### Exercises\n\n- Count.\n"),
        (LOG, "# Lessons\n\n## YYYY-MM-DD: [Title]\n\n**Mistake:** What happened\n"),
        (LOG, "# Lessons\n\n- (add yours here)\n\n## Patterns\n\nNo patterns seen yet\n"),
        (".learnings/FEATURE_REQUESTS.md", "# Requests\n\n## [FEAT-20260107-001] maps\n\nAdd a map.\n"),
        ("docs/solutions/two-sum.md", "# Two sum\n\n## Problem\n\nFind a pair.\n\n## Solution\n\nUse a set.\n"),
        ("docs/solutions/retail.md", "# For shops\n\nSell more.\n"),
    ],
)
def test_a_course_a_blank_log_and_a_page_of_solutions_hold_no_lessons(path, text):
    assert parsed(text, path).document is None


def test_a_solved_problem_is_found_anywhere_by_its_front_matter():
    found = document("---\nproblem_type: bug\ntitle: A cent out\n---\n\nPrices were floats.\n", "notes/a.md")
    assert (found.format, [item.text for item in found.frictions]) == ("solution", ["A cent out. Prices were floats."])


def test_fields_on_lines_of_their_own_are_not_run_together_on_the_page():
    found = document("## 2026-01-05 - Ports\n**Learning:** A clash.\n**Action:** Ask for any.\n", ".jules/bolt.md")
    assert "A clash.<br" in str(found.body) and "<br" not in found.frictions[0].html


def test_beside_headings_that_are_called_lessons_other_sections_are_not():
    lessons = "".join(f"## Lesson {number} — Ports\n\nIt failed.\n\n" for number in (1, 2, 3))
    found = document(f"# Sprint lessons, 2026-05-09\n\n{lessons}## Backlog\n\n- **Maps** next.\n", LOG)
    assert (len(found.frictions), [stage.stated_at for stage in found.stages]) == (3, ["2026-05-09"])


def test_entries_that_were_appended_below_the_section_on_their_format_are_read():
    text = "# Lessons\n\n## Format\n\n- Be brief.\n\n### 2026-03-05 — Ports\n\n**Mistake:** A clash.\n"
    assert read(text)[0] == ["Ports. A clash."]


def test_a_folder_may_hold_a_log_for_each_topic():
    text = "# CI\n\n## What we found on the deploy to staging\n\n- A clash. (2026-03-05)\n- A race. (2026-03-09)\n"
    assert len(read(text, "tasks/lessons/ci.md")[0]) == 2


def test_a_file_called_lessons_that_is_left_out_says_so():
    found = parsed("# Lessons\n\n- Variables\n- Loops\n", "lessons.md").diagnostics
    assert [note.code for note in found] == ["not-collected"]


def test_under_a_numbered_topic_each_title_in_bold_is_a_lesson():
    lessons = "**The cache outlives a deploy**\nIt was old.\n\n**Ports are chosen at random**\nTwo clashed.\n"
    assert len(read(f"# Lessons\n\n## Section 1 — Builds\n\n{lessons}")[0]) == 2


def test_beside_lessons_in_full_a_list_of_labels_is_none_and_a_bold_sentence_is_one():
    lessons = "".join(f"## {n}. Fault\n\nIt broke.\n\n" for n in (1, 2, 3))
    rest = "## Stack\n\n- **Web**: two services\n- **Data**: one file\n\n## CI\n\n- **Pin the image.** It drifted.\n"
    assert read(f"# Lessons\n\n{lessons}{rest}")[0][3:] == ["Pin the image. It drifted."]


def test_beside_lessons_in_full_a_bare_topic_and_a_summary_are_none():
    lessons = "".join(f"## {n}. Fault\n\nIt broke.\n\n" for n in (1, 2, 3))
    rest = "## Our stack\n\nTwo services.\n\n## Ports\n\nNever fix one.\n\n## Key takeaways\n\n- **Test.** Often.\n"
    assert read(f"# Lessons\n\n{lessons}{rest}")[0][3:] == ["Ports. Never fix one."]


def test_a_bad_and_a_good_example_are_parts_of_one_lesson():
    entry = "### [Types] A cast hid the missing field {}\n\n- **Bad**: a cast\n- **Good**: a guard\n\n"
    assert len(read(f"# Lessons\n\n{entry.format(1)}{entry.format(2)}")[0]) == 2


def test_in_a_log_whose_entries_have_ids_the_rest_is_no_entry():
    entries = "".join(f"### F-00{n} · Slow build\n\nIt took an hour.\n\n" for n in (1, 2, 3))
    assert len(read(f"# Friction log\n\n## Active\n\n{entries}## Shipped\n\n- **Faster tests.** Twice.\n")[0]) == 3


def test_paragraphs_that_each_open_with_a_sentence_in_bold_are_lessons():
    told = "**I trusted a stale build.** It passed.\n\n" * 3
    assert len(read(f"# Lessons\n\n## Found by others and not by me\n\nThree in all.\n\n{told}")[0]) == 3


def test_notes_on_keeping_the_file_are_no_lessons_and_what_worked_is_a_win():
    text = "# Lessons\n## Format rules\n- Be brief\n## What worked, and why\n- Small steps\n## CI\n- Never skip it\n"
    found = document(text, LOG)
    assert (len(found.wins), [item.text for item in found.frictions]) == (1, ["Never skip it"])


@pytest.mark.parametrize(
    ("heading", "count"),
    [("How to add an entry", 1), ("Updating this file", 1), ("Writing a log", 2), ("Changelog entries", 2)],
)
def test_how_to_keep_the_log_is_no_lesson(heading, count):
    frictions, _ = read(f"# Lessons\n\n## {heading}\n\n- Keep it short.\n\n## Builds\n\n- Never share a cache.\n")
    assert len(frictions) == count


def essay(title):
    chapters = "".join(f"## {name}\n\nWe built a ferry app.\n\n" for name in ("Background", "Timeline", "Conclusion"))
    parts = "".join(f"### {title(n)}\n\nWe tried it for a week.\n\n" for n in range(1, 41))
    return f"# Lessons learned\n\n{chapters}## The work\n\n{parts}"


def test_a_long_essay_with_unmarked_lessons_is_shown_and_not_counted():
    result = parsed(essay(lambda n: f"Trying engine {n}"), "LESSONS_LEARNED.md")
    assert not result.document.frictions
    assert not any(stage.reviewed for stage in result.document.stages)
    assert [found.code for found in result.diagnostics] == ["nothing-recognised"]


def test_an_essay_counts_the_lessons_that_it_numbers():
    text = essay(lambda n: f"Lesson {n}: Measure first" if n < 6 else f"Trying engine {n}")
    assert len(read(text, "LESSONS_LEARNED.md")[0]) == 5


def test_a_note_on_the_format_and_a_remark_in_brackets_are_no_lessons_and_what_paid_off_is_a_win():
    remark = "(To be written once the ferry has run for a season, and we know which of the timetables are in use.)"
    found = document(
        "# Lessons\n## What paid off\n### Typing the timetable\nIt caught two slips.\n"
        f"## What surprised us\n### The tide table was in local time\nIt broke.\n## Still open\n{remark}\n"
        "## Format for new entries (from May on)\n```\n### Title\n```\n",
        LOG,
    )
    assert [item.line for item in found.wins] == [3]
    assert [item.line for item in found.frictions] == [6]


def test_the_numbers_of_its_sub_headings_are_no_part_of_a_rule():
    text = "---\nproblem_type: a\n---\n# Stale\n## Problem\nOld.\n## Prevention\n### 1. Clear it\n### 2. Date it\n"
    assert read(text, "docs/solutions/a.md")[1] == ["Clear it. Date it"]


TWO_PROBLEMS = (
    "---\nproblem_type: bug\n---\n# Review\n\n## Pattern 1: Cents\n\n**Problem:** Floats.\n\n**Fix:** Integers.\n\n"
    "## Pattern 2: Days\n\n**Problem:** No zone.\n\n**Fix:** UTC.\n"
)


def test_a_solution_that_tells_of_several_problems_counts_each():
    assert read(TWO_PROBLEMS, "docs/solutions/a.md") == (["Cents. Floats.", "Days. No zone."], ["Integers.", "UTC."])


def test_numbered_problems_with_one_prevention_count_each_and_it_counts_once():
    friction, changes = read(f"{TWO_PROBLEMS}\n## Prevention\n\nUse types.\n", "docs/solutions/a.md")
    assert (friction, changes) == (["Cents. Floats.", "Days. No zone."], ["Use types."])


@pytest.mark.parametrize(
    ("heading", "numbers", "count"), [("Problem", (1, 2), 2), ("Root cause", (1, 2), 1), ("Problem", (31, 48), 1)]
)
def test_numbered_causes_and_a_trackers_numbers_are_parts_of_one_problem(heading, numbers, count):
    parts = "".join(f"### Issue {number}: A slip\nIt broke.\n" for number in numbers)
    text = f"---\nproblem_type: bug\n---\n# Review\n## {heading}\n{parts}## Prevention\nUse types.\n"
    assert len(read(text, "docs/solutions/a.md")[0]) == count


def test_a_ticket_whose_name_ends_in_friction_is_no_log():
    text = "---\nstatus: open\n---\n# Login is slow\n## Symptoms\nA wait.\n## Fix\nCache it.\n"
    assert parsed(text, "tickets/014-login-friction.md").document is None
    assert parsed("# Friction\n- Never guess a port.\n", "notes/2026-01-05-agent-friction.md").document


@pytest.mark.parametrize(("title", "found"), [("Build gotchas", True), ("踩坑记录", True), ("Loops", False)])
def test_plain_bullets_in_a_folder_of_lessons_count_where_the_title_says_what_they_are(title, found):
    text = f"# {title}\n\n## Linker\n\n- Order matters.\n- Flags come last.\n"
    assert bool(parsed(text, "docs/lessons/build.md").document) == found


def test_a_dated_page_among_solutions_is_read_or_else_reported():
    page = "---\ndate: 2026-01-05\n---\n# Cents\n\n## {}\n\nFloats.\n\n## {}\n\nIntegers.\n"
    found = read(page.format("Problem summary", "Fixes applied"), "docs/solutions/a.md")
    assert found == (["Cents. Floats."], ["Integers."])
    left_out = parsed(page.format("Prices", "Types"), "docs/solutions/a.md")
    assert (left_out.document, [note.code for note in left_out.diagnostics]) == (None, ["not-collected"])


def test_a_heading_that_is_called_a_lesson_is_one_whatever_stands_below_it():
    body = "The pier flooded.\n\n- **Tides** are high.\n- **Pumps** are slow.\n\n### For our ferry\n\n1. A.\n2. B.\n\n"
    text = "# Lessons\n\n" + "".join(f"## Lesson {n} — Check the tide before sailing\n\n{body}" for n in (1, 2, 3))
    assert len(read(text)[0]) == 3


def test_each_of_several_top_headings_is_a_lesson():
    text = "".join(f"# {name}\n\n## Problem\n\nIt broke.\n\n## Fix\n\nMend it.\n\n" for name in ("Ramp", "Horn"))
    assert read(text, "lessons-learned.md") == (["Ramp. It broke.", "Horn. It broke."], ["Mend it.", "Mend it."])


@pytest.mark.parametrize("above", ["", "## Deck\n\nNewest last.\n\n", "## 2. What we found on the car deck\n\n"])
@pytest.mark.parametrize(
    "entry",
    [
        "**{day} — Ramp**\nMistake: It stuck.\nRule: Oil it.\n\n",
        "**{day} — Ramp.** It stuck.\n\n**Rule:** Oil it.\n\n",
        "**{day}**: Ramp. It stuck. Rule: Oil it.\n\n",
        "**{day}: Ramp**\n\nIt stuck.\n\n**Rule**\n\nOil it.\n\n",
        "**[{day}] Ramp**\n\n- Mistake: It stuck.\n- Rule: Oil it.\n\n",
    ],
)
def test_each_bold_opening_with_a_date_is_a_lesson_of_that_day(above, entry):
    days = ["2026-01-05", "2026-02-06"]
    text = f"# Lessons\n\n{above}" + "".join(entry.format(day=day) for day in days)
    assert read(text) == (["Ramp. It stuck."] * 2, ["Oil it."] * 2)
    assert [stage.stated_at for stage in document(text, LOG).stages] == days


def test_under_one_day_each_mistake_begins_a_lesson():
    pair = "**Mistake:** It stuck.\n\n**Rule:** Oil it.\n\n"
    assert read(f"# Lessons\n\n## 2026-01-05\n\n{pair * 2}") == (["It stuck."] * 2, ["Oil it."] * 2)


def test_of_a_phases_learnings_only_lessons_and_surprises_count():
    names = ("Decisions", "Lessons", "Patterns", "Surprises")
    chapters = "".join(
        f"## {name}\n\n### One of our {name}\nIt failed.\n\n**Source:** 03-PLAN.md\n\n" for name in names
    )
    frictions, _ = read(f"# Phase 3 Learnings\n\n{chapters}", ".planning/phases/03-gates/03-LEARNINGS.md")
    assert frictions == ["One of our Lessons. It failed.", "One of our Surprises. It failed."]


def test_short_sub_headings_under_a_numbered_title_are_parts_of_one_lesson():
    parts = "### Steps\n\n- Copy.\n- Check.\n\n### Outcome\n\n- It failed.\n"
    assert len(read(f"# Lessons\n\n## Task 4: Move the gates to their own service\n\n{parts}")[0]) == 1


def test_facts_about_the_file_are_no_lesson():
    assert read("# Lessons\n\n**Project:** Ferry\n\n- Never skip a drill.\n")[0] == ["Never skip a drill."]


def test_text_below_a_date_is_the_lessons_own():
    found = document("# Lessons\n\n## Ramp\n\n**Date:** 2026-01-05\n\nIt stuck.\n", LOG)
    assert (found.frictions[0].text, found.stages[0].stated_at) == ("Ramp. It stuck.", "2026-01-05")


def test_a_fields_name_inside_a_sentence_cuts_nothing():
    told = "The gate froze (source: its log) for an hour."
    assert read(f"# Lessons\n\n## Gate\n\n**Mistake:** {told}\n")[0] == [f"Gate. {told}"]


@pytest.mark.parametrize(
    "text",
    [
        "## Habits\n\n1. Plan first.\n- Write the steps.\n- Check each.\n",
        "## Why one queue?\n\nTwo reasons:\n\n- Order is kept.\n- It is simple.\n",
        "## In this page\n\n- [Ramp](#ramp)\n\n## Ramp\n\nIt stuck.\n",
    ],
)
def test_the_points_of_a_lesson_and_a_link_to_it_are_not_more_lessons(text):
    assert len(read(f"# Lessons\n\n{text}")[0]) == 1


def test_every_entry_of_a_file_with_several_top_headings_has_its_place_on_the_page():
    found = document("# Ramp\n\n**Mistake:** It stuck.\n\n# Horn\n\n**Mistake:** It was mute.\n", LOG)
    first, second = found.frictions
    assert first.anchor == found.body.title_anchor and f'id="{second.anchor}"' in str(found.body.html)
