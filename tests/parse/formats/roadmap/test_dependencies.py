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


PACKAGES = "# Tasks\n## Work Package WP01: A\n## Work Package 2 — B\n## WP03 — C\n"


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("**Priority**: P1 · **Depends on**: WP01 · **Parallel with**: WP02", ["WP01"]),
        ("Prompt: a.md | deps: WP-2", ["WP02"]),
        ("Priority: P1. Deps: WP01/02.", ["WP01", "WP02"]),
        ("### Dependencies\n- WP01, for its types.\n- Work Package 2.", ["WP01", "WP02"]),
        ("Dependency: External WP2.1. No internal ones.", []),
        ("Dependency: External WP09", []),
        ("Deps: WP01; WP02 must run after WP03.", ["WP01"]),
        ("Deps: WP03 depends on WP02.", ["WP02"]),
        ("Depends on: lands first; this is the WP02 checklist.", []),
        ("Depends on: the WP01 schema; WP02 depends on this.", ["WP01"]),
    ],
)
def test_a_dependency_is_read_wherever_its_field_stands_and_none_is_invented(text, needs):
    assert list(document(f"{PACKAGES}{text}\n", ROADMAP).steps[2].depends_on) == needs
    assert codes(f"{PACKAGES}{text}\n", ROADMAP) == []


@pytest.mark.parametrize(
    ("diagram", "solid", "dotted"),
    [
        ("S1 -.soft.-> S5", "", "1"),
        ("S1 -- types --> S5\nS2--api-->S5\nS3 ==now==> S5", "123", ""),
        ('S1 -->|"shares (a; b)"| S5\nS2 -->|optional| S5', "1", "2"),
        ('subgraph first ["Track A"]\nS1 --> S2\nsubgraph inner\nS3\nend\nend\nfirst --> S5', "123", ""),
        ("subgraph later\nS4\nS5\nend\nS1 --> later", "1", ""),
        ('a["#10 Work"]-->b["5. Work"]', "1", ""),
        ('S1["Phase 1"] --> S5', "", ""),
    ],
)
def test_labelled_arrows_and_subgraphs_count(diagram, solid, dotted):
    step = document(f"{STEPS}```mermaid\nflowchart TD\n{diagram}\n```\n", ROADMAP).steps[4]
    assert ("".join(step.depends_on), "".join(step.better_after)) == (solid, dotted)


def test_a_phase_of_an_earlier_milestone_is_not_missing():
    assert codes("# Roadmap\n## Phase 9: A\nDepends on: Phase 8\n## Phase 10: B\nDepends on: Phase 9\n", ROADMAP) == []


def test_a_step_that_was_split_is_waited_for_in_all_its_parts():
    text = "# Roadmap\n## Step 1a: A\n## Step 1b: B\n## Step 2: C\nDepends on: Step 1; prerequisite for Step 3\n"
    assert document(text, ROADMAP).steps[2].depends_on == ("1a", "1b")
    assert codes(text, ROADMAP) == []
