import pytest
from parse.reading import ROADMAP, codes, document

STEPS = "# Roadmap\n" + "".join(f"### Step {n}: Work (#{n}0)\n" for n in range(1, 6))


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("Depends on: Steps 1, 2 and 4", "124"),
        ("Depends on: Steps 1–3", "123"),
        ("Depends on: #20", "2"),
        ("Depends on: Step 1 (which Step 2 uses too)", "1"),
        ("Depends on: Step 1; must land before Step 3", "1"),
        ("Depends on: none, parallel to Step 2", ""),
        ("Depends on: Step 2, not Step 3", "2"),
        ("Depends on: Phase 2", ""),
        ("Requires Steps 1–2.", "12"),
        ("Requires 2 reviewers.", ""),
        ("```mermaid\ngraph TD\nS1 & S2 --> S5\nS3 -.-> S5\n%% S4 --> S5\n```", "12"),
    ],
)
def test_a_step_waits_only_for_what_it_says_it_needs(text, needs):
    assert "".join(document(f"{STEPS}{text}\n", ROADMAP).steps[4].depends_on) == needs


def test_a_dependency_on_a_missing_step_is_a_warning():
    assert codes(f"{STEPS}Depends on: Step 9\n", ROADMAP) == [("unknown-dependency", 6)]


def test_a_second_list_of_steps_has_its_own_ids_and_diagram():
    steps = document(f"{STEPS}### Step 1: A\n### Step 2: B\n```mermaid\nS1 --> S2\n```\n", ROADMAP).steps
    assert [(step.id, step.depends_on) for step in steps if step.depends_on] == [("2-2", ("1-2",))]
