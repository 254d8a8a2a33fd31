import pytest

from mkdocs_retros.parse.formats.retro.changes import read_change


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("AGENTS.md — added a rule on queue.ts.", ("AGENTS.md",)),
        ("Added a rule to AGENTS.md and .agent/plan.md.", ("AGENTS.md", ".agent/plan.md")),
        ("Added a ## 4b. Check step to ship.md.", ("ship.md",)),
        ("Dropped the old step from the AGENTS.md checklist.", ("AGENTS.md",)),
        ("Added a rule to testing.md (AGENTS.md is too long).", ("testing.md",)),
        ("Added the rule to the skill rather than to AGENTS.md.", ()),
        ("Wrote this retro.", ()),
        ("Added a README.md step to the AGENTS.md checklist.", ("AGENTS.md",)),
        ("lib/app.ex and api.proto — renamed the field.", ("lib/app.ex", "api.proto")),
        ("Reverted the queue rule in AGENTS.md.", ("AGENTS.md",)),
        ("AGENTS.md — added a rule: say so when a batch was tried and rejected.", ("AGENTS.md",)),
    ],
)
def test_the_targets_are_the_files_said_to_be_changed(text, targets):
    assert read_change(text) == (targets, True)


@pytest.mark.parametrize(
    "text",
    [
        "No prompt or AGENTS.md changes.",
        "AGENTS.md — no change.",
        "AGENTS.md was left unchanged.",
        "Proposed a rule for AGENTS.md; declined.",
        "Dropped the proposal for AGENTS.md.",
        "Added a pointer to AGENTS.md — then reverted it in the same commit.",
        "A retry rule was presented but not adopted.",
    ],
)
def test_naming_a_file_is_not_changing_it(text):
    assert read_change(text) == ((), False)
