import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parse.reading import PLAN, ROADMAP, document


def steps(text, path=ROADMAP):
    return document(f"# Roadmap\n{text}\n", path).steps


@pytest.mark.parametrize(
    ("first", "second"),
    [("Step F", "Step G"), ("Layer 0", "Layer 1"), ("M1", "M2"), ("Epic 1", "Epic 2"), ("Phase II", "Phase 4A")],
)
def test_steps_have_many_names(first, second):
    found = steps(f"## {first}: Seats\n## {second} — Pay\nDepends on: {first}")
    assert [(step.name, step.title) for step in found] == [(first, "Seats"), (second, "Pay")]
    assert found[1].depends_on == (found[0].id,)


def test_a_no_break_space_is_a_space():
    assert [(step.name, step.held) for step in steps("## Step\xa01: A (on\xa0hold)")] == [("Step 1", "deferred")]


def test_what_only_looks_like_a_name_is_no_step():
    assert steps("## M1 laptops\n## Task A is hard\n## Steps 1-3: notes") == ()
    assert steps("## M1: a mutation\n## M2: another", PLAN) == ()


def test_a_phase_is_one_step_wherever_it_is_written():
    found = steps(
        "- [x] **Phase 1: Seats**\n- [ ] **Phase 2: Pay**\n"
        "### Phase 1: Seats\n- [x] 01-01-PLAN.md\n"
        "### Phase 1.1: Fix the map (INSERTED)\n**Depends on**: Phase 1\n- [ ] 01.1-01-PLAN.md\n"
        "### Phase 2: Pay\n**Depends on**: Phase 1.1\n"
        "## Progress\n| Phase | Plans | Status | Completed |\n| - | - | - | - |\n| 01. Seats | 1/1 | Complete | May |\n"
        "| 1.1. Fix the map | 0/1 | Planned | - |\n| 2. Pay | 1/3 | In progress | - |\n| 3. Wallet | 0/0 | Deferred | |"
    )
    assert [(step.id, step.title, step.depends_on, step.held or step.status) for step in found] == [
        ("1", "Seats", (), "done"),
        ("1.1", "Fix the map", ("1",), "open"),
        ("2", "Pay", ("1.1",), "in-progress"),
        ("3", "Wallet", (), "deferred"),
    ]


def test_a_later_phase_with_no_steps_yet_keeps_the_roadmap_open():
    found = steps("## Phase 1: Seats\n### Step 1: Map ✅\n### Step 2: Hold ✅\n## Phase 2: Pay\nLater.")
    assert [(step.name, step.status) for step in found] == [("Step 1", "done"), ("Step 2", "done"), ("Phase 2", None)]


def test_a_table_with_no_statuses_beside_the_phases_has_no_steps():
    found = steps("## Phase 1: A\n## Phase 2: B\n## Friends\n| Project | Port |\n| - | - |\n| Tides | Oban |")
    assert [step.name for step in found] == ["Phase 1", "Phase 2"]


def test_a_table_of_findings_beside_named_steps_is_not_more_work():
    found = steps("## Findings\n| Measure | Status |\n| - | - |\n| Size | ✅ |\n## Step 1: A\n## Step 2: B")
    assert [step.name for step in found] == ["Step 1", "Step 2"]


def test_a_list_of_marked_items_is_steps():
    assert [step.status for step in steps("## Core\n- ✅ Search\n- 🚧 Alerts\n- Maps")] == ["done", "in-progress", None]


@pytest.mark.parametrize(
    ("title", "issues"),
    [
        ("Seats (#41, #42)", ("41", "42")),
        ("Seats — #41", ("41",)),
        ("#41 seats", ("41",)),
        ("Land #41 and its tests", ("41",)),
        ("Seats\n#### A1. Map (#41)\n#### A2. Hold (#42)", ("41", "42")),
        ("Seats (#41, blocked by #9)", ("41",)),
        ("Fix the regression from #10 and #11", ()),
        ("Remove the #10 workaround", ()),
    ],
)
def test_a_step_has_only_the_issues_that_are_its_own(title, issues):
    assert steps(f"### Step 1: {title}")[0].issues == issues


PIECES = [
    *(
        "\n## ",
        "\n### ",
        "\n- [ ] ",
        "\n- ",
        "\n1. **",
        "\n",
        "\n\n",
        " ",
        ": ",
        " · ",
        "(",
        ")",
        "#4",
        "✅",
        "⛔",
        "A",
    ),
    *("Step 1", "Step 2", "Phase 1", "Phase 2.1", "WP01", "M1", "Steps", "Status", "Depends on", "done", "Comments"),
    *("\n| Phase | Status |\n|-|-|", "\n| 1. A | done |", "\n| | |", "\n```mermaid\n", "subgraph a\n", "S1 --> a\n"),
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_roadmap_has_steps_with_ids_of_their_own_that_depend_only_on_each_other(text):
    read = document(f"# Roadmap\n- [ ] First\n\n{text}", ROADMAP)
    ids = [step.id for step in read.steps]
    assert ids
    assert len(set(ids)) == len(ids)
    for step in read.steps:
        assert {*step.depends_on, *step.better_after} <= set(ids)
        assert step.held is None or step.status == "open"
        assert f'id="{step.anchor}"' in read.body.html


def test_sub_headings_under_a_status_are_steps_or_groups_of_them():
    found = steps("## Done\n- Seats\n## Pending — next\n### 1. Pay\nBy card.\n- Visa\n### Web\n- Maps\n- Tides")
    assert [(step.title, step.status) for step in found] == [
        ("Seats", "done"),
        *((title, "open") for title in ("Pay", "Maps", "Tides")),
    ]


def titled(text):
    return [(step.title, step.status) for step in document(f"# Roadmap\n\n{text}", "ROADMAP.md").steps]


def test_what_has_lost_its_box_is_a_step_beside_the_boxes():
    text = "## Done\n\n- Login\n\n## Search\n\n- ✅ Index\n- [ ] Filters\n- Only a remark\n"
    assert titled(text) == [("Login", "done"), ("Index", "done"), ("Filters", "open")]


def test_headings_that_count_up_are_steps_in_any_language():
    text = "## Etap 1: Login ✅\n\n## Etap 2: Search\n\n## Limits\n\n- ❌ Spam\n- ❌ Fraud\n"
    assert titled(text) == [("Login", "done"), ("Search", None)]


def test_options_that_count_up_are_no_steps():
    assert titled("## Option 1: Buy\n\n## Option 2: Build\n") == []


def test_a_checklist_beside_marked_phases_is_counted_too():
    text = "## ✅ Phase 1: Login\n\n## 🚧 Phase 2: Search\n\n## Health\n\n- [ ] Tests pass\n"
    assert titled(text) == [("Login", "done"), ("Search", "in-progress"), ("Tests pass", "open")]


@pytest.mark.parametrize("line", ["## {}: Pay", "- [ ] {} Pay"])
def test_a_plans_own_count_does_not_turn_into_codes_at_ten(line):
    assert steps("\n".join(line.format(f"T{n}") for n in range(1, 13)), PLAN) == ()
    assert len(steps("\n".join(line.format(f"T{n:02}") for n in range(1, 13)), PLAN)) == 12


def test_a_numbered_order_of_work_is_steps():
    text = "# Roadmap\n\n## Implementation order\n\n1. **Maps** first.\n2. **Tides** next.\n"
    assert [step.title for step in document(text, "ROADMAP.md").steps] == ["Maps", "Tides"]


@pytest.mark.parametrize(("top", "title"), [("", "Add maps"), ("# Tasks\n", "Add maps"), ("# Sea maps\n", "Sea maps")])
@pytest.mark.parametrize("folder", ["add-maps", "archive/2026-01-05-add-maps"])
def test_the_tasks_of_an_openspec_change_are_a_plan_that_its_folder_names(folder, top, title):
    found = document(f"{top}## 1. Data\n\n- [x] 1.1 Load\n- [ ] 1.2 Draw\n", f"openspec/changes/{folder}/tasks.md")
    assert (found.kind, found.title, [step.status for step in found.steps]) == ("plan", title, ["done", "open"])


def test_a_named_version_with_no_list_of_its_own_is_a_step():
    found = steps("## V5: Season tickets\nFor commuters.\n\nScope:\n\n- Passes\n## v6 — Refunds\nAt the pier.")
    assert [step.title for step in found] == ["V5: Season tickets", "v6 — Refunds"]


def test_now_and_later_may_hold_tables_with_no_status():
    table = "| Item | Owner |\n| - | - |\n| {} | Deck |\n"
    found = steps(f"## Now\n{table.format('Seats')}## Later\n{table.format('Pay')}## Costs\n{table.format('Fuel')}")
    assert [step.title for step in found] == ["Seats", "Pay"]


def test_each_section_is_read_in_its_own_shape():
    text = (
        "## Refit\n| Phase | Scope | Status |\n|-|-|-|\n| A | Hull | Done |\n"
        "## v1.1\n- [x] Seats\n- [ ] Pay\n## Later\n- Maps\n## Notes\n- We sail daily\n"
    )
    assert titled(text) == [("Hull", "done"), ("Seats", "done"), ("Pay", "open"), ("Maps", "open")]


@pytest.mark.parametrize("listed", ["- Seats", "| Feature | Owner |\n|-|-|\n| Seats | Deck |", "### Seats\nOn a map."])
@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ("Completed in 3.x", "done"),
        ("🎯 Launched & Live: the basics", "done"),
        ("Wish list", "open"),
        ("Active projects", "in-progress"),
        ("What's next?", "open"),
        ("Short term", None),
    ],
)
def test_a_heading_is_known_by_its_leading_word(heading, status, listed):
    assert titled(f"## {heading}\n\n{listed}\n\n## Other\n- [x] Pay") == [("Seats", status), ("Pay", "done")]


@pytest.mark.parametrize("heading", ["Open source", "Complete rewrite", "Getting started", "Live streaming"])
def test_a_heading_that_only_opens_with_such_a_word_gives_no_status(heading):
    assert titled(f"## {heading}\n- Seats") == [("Seats", None)]


@pytest.mark.parametrize("legend", ["## Legend\n- 🟢 Shipped\n- 🚧 Planned (some day)", "Key: 🟢 = done, 🚧 = planned"])
def test_a_legend_says_what_the_icons_mean(legend):
    assert titled(f"## Deck\n- 🟢 Seats\n- 🚧 Pay\n\n{legend}") == [("Seats", "done"), ("Pay", "open")]


def test_with_nothing_else_the_top_level_bullets_are_the_steps():
    text = "- [Deck](#deck)\n## Deck\nSoon.\n- Seats\n  - By map\n## Shop\n- Pay\n## How to contribute\n- Write to us"
    assert titled(text) == [("Seats", None), ("Pay", None)]


def test_the_plain_bullets_of_a_note_among_roadmaps_are_no_steps():
    assert document("# On logins\n- They are slow\n", "docs/roadmap/logins.md").steps == ()


def test_a_plain_list_is_read_like_the_lists_beside_it():
    assert [title for title, _ in titled("## Phase 1: A\n- [x] Seats\n## Phase 2: B\n- Pay")] == ["Seats", "Pay"]
    assert [title for title, _ in titled("## Bugs\n### Kriittiset\n- [x] Seats\n### Muut\n- Pay")] == ["Seats", "Pay"]


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (("4.1 —", "4.2 —"), ["4.1", "4.2"]),
        (("P4 —", "P5 —"), ["P4", "P5"]),
        (("Phase 2-01:", "Phase 2-02:"), ["2-01", "2-02"]),
    ],
)
def test_a_number_or_a_code_before_a_dash_is_an_id(names, ids):
    found = steps(f"## {names[0]} Seats\nA.\n## {names[1]} Pay\nDepends on: {names[0].strip(' —:')}")
    assert [(step.id, step.title) for step in found] == list(zip(ids, ["Seats", "Pay"], strict=True))
    assert found[1].depends_on == (ids[0],)


def test_priorities_are_groups_and_not_phases():
    assert [title for title, _ in titled("## P0 — Critical\n- Seats\n## P1 — High\n- Pay")] == ["Seats", "Pay"]


def test_the_boxes_in_a_named_step_are_its_tasks():
    (step,) = steps("## Step 1: Seats\n- [x] Map\n- [ ] Hold")
    assert [(task.title, task.status) for task in step.tasks] == [("Map", "done"), ("Hold", "open")]


def test_sections_that_may_hold_work_and_gave_no_steps_are_named():
    text = "# Roadmap\n## Done\n- Seats\n## Myöhemmin\n- Pay\n## Acceptance\n- [ ] Fast\n## Notes\n- We sail\n"
    assert [section.text for section in document(text, ROADMAP).uncounted] == ["Myöhemmin", "Acceptance"]


@pytest.mark.parametrize(
    ("path", "text"),
    [("MILESTONES.md", "# Ferry\n## M1 — Seats\n## M2 — Pay\n"), ("README.md", "# Ferry roadmap\n- Seats\n- Pay\n")],
)
def test_milestones_and_a_readme_that_is_the_roadmap_are_found(repo, path, text):
    repo.write({path: text})
    assert [step.title for step in repo.load().documents[0].steps] == ["Seats", "Pay"]


@pytest.mark.parametrize(("own", "date"), [("Date: 2026-05-04", "2026-05-04"), ("Soon.", None)])
def test_a_roadmap_in_a_longer_file_has_only_its_own_steps_and_date(own, date):
    text = f"# Design\nDate: 2025-01-02\n## Checks\n- [ ] Lint\n## Roadmap\n{own}\n### Step 1: Seats\n"
    found = document(text, "docs/architecture.md")
    assert ([step.title for step in found.steps], found.date) == (["Seats"], date)


def test_a_phase_that_is_only_a_list_is_its_group_unless_it_is_tracked_itself():
    phases = "## Phase 1: Deck\n- Seats\n## Phase 2: Shop\n- Pay\n"
    assert titled(phases) == [("Seats", None), ("Pay", None)]
    assert titled(phases.replace("Deck", "Deck ✅")) == [("Deck", "done"), ("Shop", None)]
    table = "## Progress\n| Phase | Status |\n|-|-|\n| 1 | Done |\n| 2 | Planned |"
    assert titled(phases + table) == [("Deck", "done"), ("Shop", "open")]


@pytest.mark.parametrize("names", [("M1", "M2"), ("Quest 0.1:", "Quest 0.2:")])
def test_headings_that_count_up_are_steps_however_they_are_numbered(names):
    text = f"## {names[0]} Deck (done)\nSeats.\n## {names[1]} Shop\nPay.\n"
    assert titled(text) == [("Deck", "done"), ("Shop", None)]


def test_a_phase_with_checkboxes_has_no_steps_in_its_plain_lists_and_no_other_phase():
    boxes = "### Work\n- [x] Phase 1 - Seats\n- [ ] Phase 2 - Maps\n### Files\n- `seats.py`\n"
    found = titled(f"## Phase 1: Deck\n{boxes}## Phase 2: Shop\n- [ ] Pay\n")
    assert [status for _, status in found] == ["done", "open", "open"]


def test_a_column_of_statuses_may_hold_comments_too():
    assert titled("| Feature | Status/Comments |\n|-|-|\n| Seats | completed |\n") == [("Seats", "done")]
