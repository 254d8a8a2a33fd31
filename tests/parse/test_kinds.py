import pytest
from parse.reading import parsed

SECTIONS = "## What went well\n- A demo.\n## What went wrong\n- A clash.\n"
PROSE = "Some words about it. " * 10
STEPS = "| Phase | Status |\n| - | - |\n| Phase 1 — Import | ✅ |\n| Phase 2 — Export | planned |\n"


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("RETROSPECTIVE.md", "# R\n## Wins\n- A\n", "retro"),
        ("retros/README.md", "# Retros\nOne for each sprint.", None),
        ("retros/template.md", "# R\n## Wins\n- A\n", None),
        ("retros/a.md", "# R\n## Wins\n-\n", None),
        ("retros/2026-03-02.md", "# R\n## Wins\n<!-- one each -->\n", "retro"),
        ("retros/a.md", "---\nissue: 3\n---\n# R\n## Wins\n", "retro"),
        (".agent/commands/retro.md", "# R\n## Wins\n- A\n", None),
        ("retro.md", "You are a coach.\n# R\n## Wins\n- A\n", None),
        ("retro-fonts.md", "# Fonts\nSome we like.", None),
        ("retros/a.md", "", None),
        ("retros/a.md", "---\nkind: plan\n---\n# R\n## Wins\n- A\n", "plan"),
        ("retros/a.md", "---\nkind: guide\n---\n# R\n## Wins\n- A\n", None),
        ("ROADMAP.md", "# What is next\n- [ ] A\n", "roadmap"),
        ("plans/ROADMAP.md", "# Roadmap\n- [ ] A\n", "roadmap"),
        ("architecture.md", "# A\n## Roadmap\n### Step 1: B\n", "roadmap"),
        ("architecture.md", "# A\n## Flow\n### Step 1: B\n", None),
    ],
)
def test_the_content_must_agree_with_the_name(path, text, kind):
    read = parsed(text, path).document
    assert (read and read.kind) == kind


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("docs/sprint-3-report.md", f"# Sprint 3\n{SECTIONS}", "retro"),
        ("notes/a.md", "# A\n## Retrospective\n### Pros\n- A\n### Cons\n- B\n", "retro"),
        ("docs/roadmap/README.md", f"# Roadmap\n{STEPS}", "roadmap"),
        ("docs/week3.md", "# Week 3\n## Keep\n- A\n## Problem\n- B\n## Try\n- C\n", "retro"),
        ("sessions/2026-03-02-retro.md", "# The export\nIt took a day.\n", "retro"),
        ("runbooks/retros/disk.md", f"# Disk\nDate: 2026-03-02\n{SECTIONS}", "retro"),
        (".claude/agents/memory/lessons.md", "# Lessons\n- Never guess a port.\n", "retro"),
        ("tasks/T01-PLAN.md", "# T01: Draw the map\nWith seats.\n", "plan"),
        ("docs/future.md", f"# Product roadmap\n{STEPS}", "roadmap"),
        ("docs/sync.md", "# Sync: implementation plan\n## Goal\nA.\n", "plan"),
        ("docs/sprint-2-planning.md", "# Sprint 2\n## Goal\nA.\n", "plan"),
        ("cleanup-plan.md", "# Cleanup\n## Steps\nA.\n", "plan"),
        ("plan.md", "# Plan\nEach command passes `$ARGUMENTS` on.\n", "plan"),
        ("plans/pricing-plan.md", "# New pricing plan\n- [ ] Add the table\n", "plan"),
        ("postmortems/slow-response.md", f"# Slow response\n{SECTIONS}", "retro"),
        ("agents/retros/2026-03-02.md", f"# Sync\n{SECTIONS}", "retro"),
        (".claude/rules/lessons-learned.md", "# Lessons\n- Never guess a port.\n", "retro"),
    ],
)
def test_a_document_is_found_by_its_shape_under_another_name(path, text, kind):
    assert parsed(text, path).document.kind == kind


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/query-plans.md", f"# Query plans\n{PROSE}"),
        ("docs/incident-response.md", f"# Incident response\n{PROSE}\n## Action items\n- Page the lead.\n"),
        ("docs/after-an-incident.md", f"# After an incident\n{PROSE}"),
        ("retros/how-to-run-a-retro.md", f"# How to run a retro\n{SECTIONS}"),
        ("docs/retro-gaming.md", f"# Retro gaming\n{PROSE}"),
        ("docs/plans/pro.md", f"# Pro plan\n{PROSE}"),
        ("docs/adr/0003-retro-policy-default.md", f"# A retro for each issue\n{SECTIONS}"),
        (
            "docs/ADR-001-power.md",
            "# Power after the incident\n## Consequences\n### Positive\n- A\n### Negative\n- B\n",
        ),
        ("docs/debugger.md", "# Commands\n## start\n- Runs\n## stop\n- Halts\n## continue\n- Resumes\n"),
        ("docs/choice.md", "# Queues\n## Pros\n- Fast\n## Cons\n- Costly\n"),
        ("README.md", f"# Shop\n## Roadmap\n{STEPS}"),
        ("plan-review.md", "# Plan review\n## Summary\nFine.\n"),
        ("retro.md", f"# Retro\nReflect on: $ARGUMENTS\n{SECTIONS}"),
        ("_bmad/workflows/retrospective/a/b/steps.md", f"# Retro\n{SECTIONS}"),
        (".claude/skills/team/references/notes/retro.md", f"# Retro\n{SECTIONS}"),
        ("tests/fixtures/retros/2026-03-02.md", f"# Retro\n{SECTIONS}"),
        ("specs/a/tasks/WP01-retro.md", f"---\nwork_package_id: WP01\n---\n# WP01: the retro\n{PROSE}"),
    ],
)
def test_a_page_that_only_has_a_suggestive_name_or_came_with_a_tool_is_not_ours(path, text):
    assert parsed(text, path).document is None


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("roadmaps/ferry.md", "# Ferry\n\nComing soon.\n", "roadmap"),
        ("docs/TASKS.md", "# Board\n- [x] Maps\n- [ ] Tides\n- [ ] Fares\n", "roadmap"),
        ("planning/epics.md", "# Ferry\n## Epic 1: Maps\nA.\n## Epic 2: Tides\nB.\n", "roadmap"),
        ("docs/solutions/patterns/key-patterns.md", f"# Patterns\n## 1. Use cents\n{PROSE}", "retro"),
    ],
)
def test_a_near_miss_gets_a_note_whose_cure_works(path, text, kind):
    left_out = parsed(text, path)
    assert (left_out.document, [note.code for note in left_out.diagnostics]) == (None, ["not-collected"])
    assert f"`kind: {kind}`" in left_out.diagnostics[0].message
    assert parsed(f"---\nkind: {kind}\n---\n{text}", path).document.kind == kind


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("tests/PLAN.md", "Plan"),
        ("tests/plans/load.md", "Load"),
        ("tests/load/2026-03-02-plan.md", "Load test plan"),
        ("plans/deep-research.md", "Add deep research"),
        ("plans/system-prompt.md", "Chat: a shorter system prompt"),
        ("plans/tides-research.md", "Research: a plan"),
    ],
)
def test_a_plan_of_work_on_tests_research_or_prompts_is_still_a_plan(path, title):
    assert parsed(f"# {title}\n{PROSE}", path).document.kind == "plan"


@pytest.mark.parametrize(
    ("path", "text"),
    [("ROADMAP.md", "# Roadmap\n\nTODO\n"), ("docs/tasks.md", f"# Tasks\n{PROSE}"), ("docs/epics.md", "# Poems\nOld.")],
)
def test_a_stub_or_a_page_on_another_subject_is_left_out_with_no_note(path, text):
    result = parsed(text, path)
    assert (result.document, result.diagnostics) == (None, ())


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("docs/glossary/retrospective.md", "Retrospective"),
    ],
)
def test_reference_pages_are_left_out_whatever_folder_they_lie_in(path, title):
    assert parsed(f"# {title}\n{PROSE}", path).document is None


@pytest.mark.parametrize(
    ("name", "day", "kind"),
    [
        ("mail-template-fonts", "Date authored: 2026-03-02", "retro"),
        ("mail-template-fonts", "", None),
        ("retro-template", "Date: 2026-03-02", None),
    ],
)
def test_the_dated_retro_of_work_on_a_template_is_no_template(name, day, kind):
    found = parsed(f"# Retro\n{day}\n{SECTIONS}", f"retros/{name}.md").document
    assert (found and found.kind) == kind


@pytest.mark.parametrize(
    ("path", "title", "kind"),
    [
        ("work/design-retro-pipeline.md", "Design: Retrospective pipeline", None),
        ("work/retro-pipeline.md", "Retrospective: the pipeline", "retro"),
        ("work/report-2026-04-25.md", "Retrospective: April", "retro"),
    ],
)
def test_a_title_must_call_a_file_a_retro_and_not_only_have_the_word(path, title, kind):
    text = f"# {title}\n\nDate: 2026-04-25\n\n## Problems\n\n- Nobody reads what the agents record.\n"
    read = parsed(text, path).document
    assert (read and read.kind) == kind


def test_a_retro_that_answers_in_pictures_is_no_blank_form_and_has_no_items():
    read = parsed("# Retrospective\n\n## Problems\n\n[![](poll.png)](poll.png)\n", "retros/4.md").document
    assert (read.kind, read.frictions, read.stages[0].reviewed) == ("retro", (), False)
