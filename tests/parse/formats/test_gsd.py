from parse.reading import document

PATH = ".planning/phases/02-waivers/02-01-PLAN.md"
TASK = '<task type="auto">\n  <name>Task {}: Draw it</name>\n  <action>\n{}\n  </action>\n</task>\n'


def plan(*actions, matter=""):
    tasks = "".join(TASK.format(number, action) for number, action in enumerate(actions, 1))
    return document(f"{matter}<objective>Add `a.py`. Soon.</objective>\n\n<tasks>\n{tasks}</tasks>\n", PATH)


def test_the_objective_is_the_title_unless_the_front_matter_has_one():
    assert plan("A").title == "Plan 02-01: Add a.py"
    assert plan("A", matter="---\ntitle: Waivers\n---\n").title == "Waivers"


def test_a_code_block_that_is_never_closed_ends_with_its_task():
    assert [step.line for step in plan("```sh\nnpm test", "B").steps] == [5, 12]


def test_a_heading_inside_a_task_is_no_step():
    assert len(plan("## Step 1: A\n\n## Step 2: B\n\n## Phase 3: C").steps) == 1
