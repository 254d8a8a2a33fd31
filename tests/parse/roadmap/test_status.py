import pytest
from parse.reading import ROADMAP, document

STEPS = "# Roadmap\n### Step 1: A\n### Step 2: B\n### Step 3: C\n"


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ("A", None),
        ("A\n- [x] B\n- [x] C", "done"),
        ("A\n- [x] B\n- [ ] C", None),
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
