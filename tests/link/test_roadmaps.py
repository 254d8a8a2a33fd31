import json

from support import retro

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.pipeline import Reader

STEPS = {
    "A (#1)": ("done", "tracker", None),
    "B (#2)": ("dropped", "tracker", None),
    "C (#3)": ("open", "tracker", None),  # though it has a final retro
    "D (#3) ✅": ("done", "mark", None),
    "E (#1) ⛔": ("done", "tracker", None),
    "F (#1, #3) (on hold)": ("open", "mark", "deferred"),
    "G (#1, #9)": (None, None, None),
    "H (#4)": ("done", "retro", None),
    "Fix the regression from #4": (None, None, None),
    "I (#1)\nIt was reverted.": (None, None, None),
}


def test_the_tracker_settles_what_the_author_left_unfinished(repo):
    states = [("CLOSED", "COMPLETED"), ("CLOSED", "NOT_PLANNED"), ("OPEN", "")]
    issues = [
        {"number": n, "title": "T", "state": state, "stateReason": why} for n, (state, why) in enumerate(states, 1)
    ]
    repo.write(
        {
            "ROADMAP.md": "# Roadmap\n" + "".join(f"## Step {n}: {title}\n" for n, title in enumerate(STEPS, 1)),
            "issues.json": json.dumps(issues),
            "retros/0003-c.md": retro(3),
            "retros/0004-h.md": retro(4),
        }
    ).configure({"issue_state": "issues.json"})
    steps = next(document.steps for document in repo.load().documents if document.steps)
    assert [(step.status, step.status_source, step.held) for step in steps] == list(STEPS.values())


def test_a_retro_is_joined_only_to_its_own_projects_roadmap(repo):
    roadmap, review = "# Phase 1\n## Step 1: A\n", "# Phase 1 retro\n## What went well\n- It shipped.\n"
    repo.write({f"{team}/docs/roadmaps/phase-1.md": roadmap for team in ("billing", "search")})
    repo.write({f"{team}/docs/retros/phase-1.md": review for team in ("billing", "maps")})
    assert Reader().read(project_settings(repo.root)).retros_about == {
        "billing/docs/roadmaps/phase-1.md": ["billing/docs/retros/phase-1.md"]
    }
