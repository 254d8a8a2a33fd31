import pytest
from history_support import commit
from support import analysis_of, retro

from mkdocs_retros.insight.rules.audit import find_copies, words_by_day

RULE = "Run the tariff import before the timetable export, with pnpm rather than npm, on port 8080."


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (RULE, True),
        ("Run tariff imports before timetable exports (with pnpm rather than npm) on port 8080", True),
        (RULE.replace(", on port 8080", ""), True),
        (RULE.replace("Run", "Never run"), False),
        (RULE.replace("Run", "Don't run"), False),
        (RULE.replace("before", "after"), False),
        (RULE.replace("pnpm rather than npm", "npm rather than pnpm"), False),
        (RULE.replace("8080", "9090"), False),
        (RULE.replace("tariff", "ticket"), False),
    ],
)
def test_a_copy_adds_nothing_and_turns_nothing_round(other, is_copy):
    assert find_copies([("AGENTS.md", RULE), ("AGENTS.md", other)]) == ({0: [1]} if is_copy else {})


@pytest.mark.parametrize(
    ("paths", "copies"),
    [
        ((".cursor/rules/a.mdc", "AGENTS.md"), {1: [0]}),
        (("CLAUDE.md", ".claude/rules/a.md"), {0: [1]}),
        ((".cursor/rules/a.mdc", ".claude/rules/a.md"), {}),
        (("AGENTS.md", "CLAUDE.md"), {}),
        (("api/AGENTS.md", "web/AGENTS.md"), {}),
        (("api/AGENTS.md", "AGENTS.md"), {1: [0]}),
    ],
)
def test_a_copy_that_another_agent_or_package_needs_is_not_one_to_cut(paths, copies):
    assert find_copies([(path, RULE) for path in paths]) == copies


def test_words_that_move_to_another_file_are_no_growth_and_code_counts(repo):
    commit(repo, "01", "Start", {"AGENTS.md": "One two three.\n", "api/AGENTS.md": "Four five.\n"})
    (repo.root / "api/AGENTS.md").unlink()
    commit(repo, "02", "Move", {"AGENTS.md": "One two three.\nFour five.\n", "docs/retro/0011-a.md": retro(11)})
    commit(repo, "03", "Add code", {"CLAUDE.md": "Run this:\n\n    make test\n"})
    by_day = words_by_day(analysis_of(repo.configure()).linked.instructions.values())
    assert by_day == {"2026-03-01": 5, "2026-03-02": 5, "2026-03-03": 9}
