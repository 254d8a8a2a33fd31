import json

import pytest
from click.testing import CliRunner

from mkdocs_retros.hosts.cli.check import check

SPRINT = "# Sprint\n\n## What went well\n\n- The demo.\n\n## Grumbles\n\n- Late standups.\n- Friday deploys.\n"


def test_many_files_with_one_unknown_heading_are_one_thing_to_fix(repo):
    repo.write({f"retros/{number}.md": SPRINT for number in range(1, 8)})
    first, second = repo.retros("check").stdout.splitlines()
    assert first.startswith("retros/1.md:7: note unknown-heading:")
    assert "7 files" in second and "retros/4.md:7 and 3 more" in second
    assert len(json.loads(repo.retros("check", "--format", "json").stdout)) == 7


def test_finding_nothing_is_said_unless_it_is_silenced(repo):
    assert "note nothing-found" in repo.retros("check", "--strict").stdout
    assert repo.retros("check", "--ignore", "nothing-found").stdout == ""


def test_what_is_wrong_in_the_themes_file_is_reported(repo):
    repo.write({"retros/a.md": SPRINT, "retro-themes.yml": "themes:\n  - name: Slow\n    items: [deadbeef]\n"})
    assert "retro-themes.yml:3: warning unknown-item" in repo.retros("check", "--strict", status=1).stdout


def test_explain_says_what_each_section_was_taken_for(repo):
    lines = repo.write({"retros/a.md": SPRINT}).retros("check", "--explain", "retros/a.md").stdout.splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert words[0] == "retros/a.md is a retro, because it lies in a folder of retros."
    assert "3 What went well 1 win" in words
    assert "7 Grumbles text under a heading that is not known" in words
    assert words[-1].startswith("retros/a.md:7: note unknown-heading")


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("notes.md", "# Notes\n", "neither its path nor its headings"),
        ("retros/template.md", SPRINT, "it is a template"),
        ("retros/a.docx", "PK", "only these endings are read"),
        ("retros/a.md", bytes(999), "it cannot be read"),
        ("retros/a.md", "---\ndraft: true\n---\n" + SPRINT, "it is a draft"),
        ("old/retro.md", SPRINT, "the `exclude` option"),
        ("ignored/retro.md", SPRINT, "git ignores it"),
        ("node_modules/a/retro.md", SPRINT, "dependencies or build output"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_explain_says_why_a_file_was_left_out_and_shows_none_of_it(repo, path, text, reason):
    repo.write({path: text, ".gitignore": "ignored/\n"})
    said = CliRunner().invoke(check, [str(repo.root), "--exclude", "old/", "--explain", path]).stdout
    assert said.startswith(f"{path} is not collected, because ") and reason in said
    assert "Grumbles" not in said


def test_explain_refuses_a_path_that_is_not_there(repo):
    assert "does not exist" in repo.retros("check", "--explain", "a.md", status=2).stderr
