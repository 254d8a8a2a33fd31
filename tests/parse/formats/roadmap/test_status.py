import pytest
from parse.reading import ROADMAP, document

STEPS = "# Roadmap\n### Step 1: A\n### Step 2: B\n### Step 3: C\n"


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ("A", None),
        ("A\n- [x] B\n- [x] C", "done"),
        ("A\n- [x] B\n- [ ] C", "in-progress"),
        ("A\n- [ ] B", None),
        ("A\n\nstatus: done", "done"),
        ("A\n\nStatus: To be completed", "open"),
        ("A\n\nStatus: Will be done in Q3", "open"),
        ("A\n\nStatus: Design done, implementation not started", "in-progress"),
        ("A\n\nStatus: Design done", None),
        ("A (merged; was Step 7 and Step 8)", None),
        ("A (merged in #4)", "done"),
        ("A prints `(skipped) {no change}`", None),
        ("A — complete the import", None),
        ("A — fixed to the left", None),
        ("A ✅", "done"),
        ("A — completed 2026-03-03", "done"),
        ("A (superseded by #5)", "dropped"),
        ("Show completed tasks", None),
        ("A\nStatus: not implemented", "open"),
        ("A\nStatus: Done, as planned", "done"),
        ("A\nStatus: 60% complete", "in-progress"),
    ],
)
def test_a_step_has_the_status_that_it_is_marked_with(step, status):
    assert document(f"# Roadmap\n### Step 1: {step}\n", ROADMAP).steps[0].status == status


@pytest.mark.parametrize(
    ("update", "done"),
    [
        ("PR 2 landed.", "2"),
        ("CAND-1 and CAND-3 are merged.", "13"),
        ("Steps 1-2 merged.", "12"),
        ("All three have landed.", "123"),
        ("All steps landed. Step 2 was reverted.", "13"),
        ("All four landed.", ""),
        ("All three tests are done.", ""),
        ("PR 2 has not landed.", ""),
        ("Once PR 2 is merged we go on.", ""),
        ("PR #2 landed.", ""),
    ],
)
def test_an_update_closes_only_the_steps_that_it_says_have_landed(update, done):
    read = document(f"{STEPS}## Comments\n### @mei\n{update}\n", ROADMAP)
    assert "".join(step.id for step in read.steps if step.status == "done") == done


def said(text):
    return [step.held or step.status for step in document(f"# Roadmap\n{text}\n", ROADMAP).steps]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("## Step 1: A\nStatus: Blocked (waiting on legal)", "blocked"),
        ("## Step 1: A\nStatus: Planned, but on hold", "deferred"),
        ("## Step 1: A\nStatus: no longer blocked", "open"),
        ("## Step 1: A\nBlocked by: the vendor", "blocked"),
        ("## Step 1: A\nBlocked by: nothing", None),
        ("## Step 1: A (deferred to v2)", "deferred"),
        ("## Step 1: A ⛔", "blocked"),
        ("## Step 1: A ⛔ cancelled", "dropped"),
        ("## Step 1: Deferred loading", None),
        ("## Step 1: A\n### Status\nSuperseded by\nanother", "dropped"),
        ("## Schritt 1: A\nStatus: zurückgestellt", "deferred"),
        ("- [ ] A ⛔ blocked by #999", "blocked"),
        ("- [x] A (was blocked)", "done"),
        ("- [>] A", "deferred"),
        ("- [/] A", "in-progress"),
        ("## On hold\n- [ ] A", "deferred"),
        ("## In progress\n- [ ] A", "in-progress"),
        ("## Phase 2 (in progress)\n- [ ] A", "open"),
        ("## Blocked users\n- [ ] A", "open"),
        ("## Step 1: A\n## Comments\n### @mei\nStep 1 is blocked on legal.", "blocked"),
        ("## Step 1: A ⛔\n## Comments\n### @mei\nStep 1 landed.", "done"),
        ("## Step 1: A\n- **Landed:** in `a1b2c3d`.", "done"),
        ("## Step 1: A\nLanded: not yet", None),
        ("## [x] S01: A", "done"),
    ],
)
def test_a_step_is_held_or_settled_as_its_author_says(text, status):
    assert said(text) == [status]


def test_a_held_step_is_open():
    assert document("# Roadmap\n## Step 1: A (on hold)\n", ROADMAP).steps[0].status == "open"


def test_a_topics_icon_is_no_status_and_a_mark_among_marks_is():
    assert said("## Milestones\n### 🗂 Storage\n- A\n### 🔄 Sync\n- B") == [None, None]
    assert said("## 🗂 Step 1: Storage\n## 🔄 Step 2: Sync") == [None, None]
    assert said("## ✅ Step 1: Storage\n## 🔄 Step 2: Sync") == ["done", "in-progress"]
    assert said("## 🔄 In progress\n- A\n## Open source\n- B") == ["in-progress"]


@pytest.mark.parametrize(
    ("around", "statuses"),
    [
        ("All two steps are closed.", ["done", "done"]),
        ("## Summary\nAll 2 steps are closed: #41 and #42.", ["done", "done"]),
        ("## Summary\nAll 2 steps are closed: #31 and #32.", [None, None]),
        ("## Phase 4, before\nAll two steps are closed.", [None, None]),
        ("## Exit criteria\nAll steps are complete.", [None, None]),
        ("We ship when all steps are done.", [None, None]),
        ("All three steps are closed.", [None, None]),
        ("**Status:** ✅ Shipped", ["done", "done"]),
        ("**Status:** Completed Step 1", [None, None]),
        ("## Generated\n- Step 1: for_review\n- Step 2: planned", ["in-progress", "open"]),
        ("| Step | Status |\n| - | - |\n| 1. A | Done |\n| 2. B | Paused |", ["done", "deferred"]),
    ],
)
def test_a_summary_settles_only_the_steps_that_it_is_about(around, statuses):
    assert said(f"{around}\n## Steps\n### Step 1: A (#41)\n### Step 2: B (#42)") == statuses


@pytest.mark.parametrize(
    ("column", "done", "waiting"),
    [("状态", "已完成", "未完成"), ("상태", "✅", "⬜"), ("Estado", "Hecho", "Pendiente")],
)
def test_a_column_of_statuses_is_read_in_other_languages(column, done, waiting):
    text = f"# Roadmap\n\n| Phase | Name | {column} |\n|-|-|-|\n| 1 | Maps | {done} |\n| 2 | Tides | {waiting} |\n"
    assert [step.status for step in document(text, "ROADMAP.md").steps] == ["done", "open"]
