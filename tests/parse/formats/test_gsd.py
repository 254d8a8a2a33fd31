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


def test_the_tasks_are_done_once_the_plan_has_a_summary_that_does_not_say_otherwise(repo):
    text = f"<objective>\nA.\n</objective>\n<tasks>\n{TASK.format(1, 'B')}</tasks>\n"
    repo.write({f"phases/01-0{number}-PLAN.md": text for number in (1, 2, 3)})
    repo.write({"phases/01-01-SUMMARY.md": "# Summary\n", "phases/01-02-SUMMARY.md": "---\nstatus: partial\n---\n"})
    assert [found.steps[0].status for found in repo.load().documents] == ["done", None, None]


def test_a_quick_task_with_letters_in_its_number_has_its_summary_too(repo):
    text = f"<objective>\nA.\n</objective>\n<tasks>\n{TASK.format(1, 'B')}</tasks>\n"
    repo.write({"quick/260402-k2f-PLAN.md": text, "quick/260402-k2f-SUMMARY.md": "# Summary\n"})
    (found,) = repo.load().documents
    assert (found.title, found.steps[0].status) == ("Plan 260402-k2f: A", "done")
