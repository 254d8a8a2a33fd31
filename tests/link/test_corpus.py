"""Issues, trackers, references and roadmaps, joined."""

import pytest
from support import retro

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.pipeline import Reader

HUB, OLD = "https://github.com/acme/shop", "https://github.com/acme/api/issues/"
MINE = "packages/web/docs/retro/0020-mine.md"
COLLIDING = {
    "packages/api/docs/retro/0012-retry.md": retro(12, "Retry", "2026-01-05"),
    "packages/web/docs/retro/0012-menu.md": retro(12, "Menu"),
}


def read(repo):
    return Reader().read(project_settings(repo.root))


def targets(repo, text, path=MINE):
    web = read(repo.write({path: retro(20, more=text)}))
    return {(target.kind, target.value) for target in web.targets[path].values()} - {("issue", "20")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, {("issue", "12")}) for text in ("See #12.", "See [#12].", "See `#12`.", f"See {HUB}/issues/12")),
        ("See #99.", {("url", f"{HUB}/issues/99")}),
        ("See #11–#13.", {("url", f"{HUB}/issues/11"), ("issue", "12"), ("url", f"{HUB}/issues/13")}),
        (f"See [#12].\n\n[#12]: {OLD}12", {("url", f"{OLD}12")}),
        ("See pi#12, upstream #12, finding #12 and UTF-8.\n\n```\n#12\n```", set()),
        ("See [it](0012-a.md).", {("document", "packages/web/docs/retro/0012-a.md")}),
        ("See `docs/retro/0012-a.md`.", {("document", "packages/web/docs/retro/0012-a.md")}),
        ("See [it](/src/a.py).", {("file", "src/a.py")}),
    ],
)
def test_a_reference_leads_to_our_page_or_else_to_the_repository(repo, text, expected):
    repo.write({"packages/web/docs/retro/0012-a.md": retro(), "src/a.py": ""}).configure(repo_url=HUB)
    assert targets(repo, text) == expected


def test_a_missing_target_is_text_and_a_warning(repo):
    assert targets(repo, "See [it](gone.md).") == set()
    assert [(found.severity, found.code) for found in repo.load().diagnostics] == [("warning", "missing-link")]


def test_issues_that_share_a_number_are_kept_apart_and_the_same_package_is_preferred(repo):
    assert targets(repo.write(COLLIDING), "See #12.") == {("issue", "12-menu")}
    assert targets(repo, "Also see #12.", "retro/0020-mine.md") == {("choice", "12")}
    assert [found.code for found in repo.load().diagnostics] == ["issue-collision"]
    chooser = repo.configure().build().links_from("retros/issues/12/")
    assert chooser >= {"retros/issues/12-menu/index.html", "retros/issues/12-retry/index.html"}


def test_a_tracker_holds_its_paths_until_its_date(repo):
    tracker = {"name": "api", "url": OLD + "{issue}", "paths": ["packages/api/"], "until": "2026-02-01"}
    repo.write(COLLIDING | {"packages/api/docs/retro/0013-late.md": retro(13)})
    corpus = repo.configure({"trackers": [tracker]}, repo_url=HUB).load()
    assert {issue.tracker_url for issue in corpus.issues} == {f"{OLD}12", f"{HUB}/issues/12", f"{HUB}/issues/13"}
    assert corpus.diagnostics == ()
    assert targets(repo, f"See {OLD}12") == {("issue", "12-api")}


def test_jira_keys_are_issues(repo):
    repo.write({"retro/a.md": retro("PAY-12")}).configure({"issue_url": "https://jira.example.com/browse/{issue}"})
    assert targets(repo, "PAY-12, PAY-9, FR-013") == {
        ("issue", "PAY-12"),
        ("url", "https://jira.example.com/browse/PAY-9"),
    }


def test_a_retro_of_several_issues_belongs_to_each(repo):
    repo.write({"retro/a.md": retro("[12, 13]")})
    assert {i.key: i.documents for i in repo.load().issues} == {"12": ("retro/a.md",), "13": ("retro/a.md",)}


@pytest.mark.parametrize(
    ("remote", "base"),
    [
        ("git@github.com:acme/shop.git", HUB),
        ("git@github.com-work:acme/shop.git", HUB),
        ("https://bot:hunter2@github.com/acme/shop", HUB),
        ("ssh://git@gitlab.example.com:2222/acme/team/shop.git", "https://gitlab.example.com/acme/team/shop/-"),
    ],
)
def test_issue_and_edit_links_come_from_the_remote_without_its_credentials(repo, remote, base):
    repo.write({"retro/a b.md": retro()}).commit("2026-03-04T00:00:01Z").git("remote", "add", "origin", remote)
    web = read(repo)
    assert web.issues["12"].tracker_url == f"{base}/issues/12"
    assert web.repository.edit_url("retro/a b.md") == f"{base}/edit/main/retro/a%20b.md"


def test_an_unmarked_step_is_done_by_a_final_retro_that_does_not_take_it_back(repo):
    files = {
        "ROADMAP.md": "# Roadmap\n\n## Steps\n\n1. **A** (#1)\n2. **B** (#2)\n3. **C** (#3)\n",
        "retro/0001-a.md": retro(1),
        "retro/0002-b.md": retro(2, more="The change was reverted.\n"),
        "retro/0003-c.md": retro(3).replace("Final Retrospective", "Planning"),
    }
    steps = repo.write(files).load().documents[0].steps
    assert [(step.status, step.status_source) for step in steps] == [("done", "retro"), (None, None), (None, None)]


def test_a_cycle_or_an_unknown_dependency_is_a_warning_and_the_site_builds(repo):
    steps = "1. **A**\n   - Depends on: Step 2\n2. **B**\n   - Depends on: Step 1, Step 9\n"
    repo.write({"ROADMAP.md": f"# Roadmap\n\n## Steps\n\n{steps}"}).configure()
    assert {found.code for found in repo.load().diagnostics} == {"dependency-cycle", "unknown-dependency"}
    assert repo.build().dead_links() == []


def test_the_files_of_a_mission_are_one_piece_of_work(repo):
    files = {
        "kitty-specs/001-tides/plan.md": "# Implementation Plan: Tides\n\n## Summary\n\nRead the table.\n",
        "kitty-specs/001-tides/retrospective.yaml": "helped:\n  - summary: The table was public.\n",
    }
    (issue,) = repo.write(files | {"kitty-specs/001-tides/meta.json": '{"friendly_name": "Tide table"}'}).load().issues
    assert (issue.number, issue.title, issue.documents) == (None, "Tide table", tuple(files))
