"""Commits, files and releases of issues, and the commits of changes, on real repositories."""

import pytest
from history_support import commit, linked, subjects
from support import Repo, retro

RETRO, PLAN = "docs/retro/0012-sync.md", "docs/plans/0012-sync.md"
CHANGES = (
    "### Changes made\n\n1. `AGENTS.md` — added a rule.\n2. `ci.yml` — added a job.\n3. `lint.toml` — added one.\n"
)
SYNC = "def sync():\n    return 'a body that is long enough to be known again after a rename'\n"


def plan(number=12, title="Retry the sync"):
    return f"---\nissue: {number}\nissue_title: {title}\n---\n\n# Plan: {title}\n\n## Goal\n\nDo it.\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("work") / "shop")
    log = "# Changelog\n\n## Unreleased\n\n- tidy (#12)\n\n## [1.4.0] - 2026-03-04\n\n- retry (#12)\n\n"
    steps = [
        ("01", "Start", {"AGENTS.md": "# Rules\n", "lint.toml": "a\n", "old.py": "x\n"}),
        ("02T09:00", "Write down the approach", {PLAN: plan()}),
        ("02T10:00", "Add sync tests (#12)", {"src/sync.py": SYNC}),
        ("02T11:00", "Back off\n\nCloses #12", {"src/wait.py": "1\n"}),
        ("03T15:00", "Add a job for issue 12", {".github/ci.yml": "a\n"}),
        ("03T16:41", "Add the retro for #12", {RETRO: retro(more=CHANGES), "AGENTS.md": "# Rules\n\n- Sort.\n"}),
        ("04", "Release", {"CHANGELOG.md": log + "## 1.3.0\n\n- Write down the approach (#12)\n"}),
        ("05", "Port other/repo#12, #120 and finding #12", {"src/other.py": "1\n", "lint.toml": "b\n"}),
        ("06", "Reword everything", {PLAN: plan() + "\nSoon.\n", "old.py": "y\n"}),
    ]
    shas = {when: commit(repo, when, subject, files) for when, subject, files in steps}
    repo.git("mv", "src/sync.py", "src/mirror.py")
    repo.git("rm", "src/wait.py")
    commit(repo, "07", "Rename")
    return linked(repo), shas


def test_an_issue_has_the_commits_that_name_it_or_write_its_documents(shop):
    assert subjects(shop[0].issues["12"]) == [
        "Write down the approach",
        "Add sync tests (#12)",
        "Back off",
        "Add a job for issue 12",
        "Add the retro for #12",
    ]


def test_touched_files_go_by_todays_names_and_are_found_by_old_ones(shop):
    work = shop[0].work
    files = {file.path: (file.deleted, file.former_paths) for file in work.files_of("12")}
    assert files["src/mirror.py"] == (False, ("src/sync.py",))
    assert files["src/wait.py"] == (True, ())
    assert work.issues_touching("sync.py") == work.issues_touching("src/mirror.py") == {"12": 1}
    assert work.issues_touching("old.py") == {}


def test_a_change_has_its_retros_commit_or_its_issues_and_else_none(shop):
    corpus, shas = shop
    assert [change.commit for change in corpus.documents[RETRO].changes] == [shas["03T16:41"], shas["03T15:00"], None]


def test_the_release_is_the_first_with_the_work_and_not_with_the_plan(shop):
    release = shop[0].work.releases["12"]
    assert (shop[0].issues["12"].release, release.at, release.place.line) == ("1.4.0", "2026-03-04", 9)


def test_without_git_the_changelog_still_gives_a_release(repo):
    commit(repo, "02", "Fix (#12)", {RETRO: retro(more=CHANGES), "CHANGELOG.md": "## v2.0\n\n- Fixed #12\n"})
    corpus = linked(repo.configure({"git": False}))
    assert (corpus.issues["12"].commits, corpus.issues["12"].release) == ((), "v2.0")
    assert {change.commit for change in corpus.documents[RETRO].changes} == {None}


def test_a_tag_of_the_issues_own_package_gives_the_release(repo):
    commit(repo, "01", "Plan #12", {f"packages/api/{PLAN}": plan()})
    repo.git("tag", "api-v1.0.0")
    commit(repo, "02", "Fix #12", {"packages/api/a.py": ""})
    repo.git("tag", "web-v9.0.0")
    repo.git("tag", "nightly")
    assert linked(repo).issues["12"].release is None
    for day, tag in (("03", "api-v1.1.0"), ("04", "api-v1.2.0")):
        commit(repo, day, "Release")
        repo.git("tag", "-a", "-m", "Release", tag)
    assert linked(repo).issues["12"].release == "api-v1.1.0"


def test_a_squash_is_both_the_work_and_the_change(repo):
    commit(repo, "01", "Start", {"AGENTS.md": "# Rules\n"})
    sha = commit(repo, "04", "Retry (#12)", {RETRO: retro(more=CHANGES), "AGENTS.md": "- Sort.\n", "a.py": ""})
    repo.git("tag", "v1.0")
    corpus = linked(repo)
    assert (corpus.issues["12"].release, corpus.documents[RETRO].changes[0].commit) == ("v1.0", sha)


def test_an_import_made_none_of_the_changes(repo):
    retros = {f"docs/retro/00{n}-a.md": retro(n, more=CHANGES) for n in range(10, 16)}
    commit(repo, "04", "Import", {**retros, "AGENTS.md": "- Sort.\n"})
    corpus = linked(repo)
    assert {change.commit for document in corpus.documents.values() for change in document.changes} == {None}
    assert [issue for issue in corpus.issues.values() if issue.commits] == []


def test_where_packages_reuse_numbers_each_keeps_its_own_commits_releases_and_references(repo):
    for day, name in (("01", "api"), ("02", "web")):
        home = f"packages/{name}"
        commit(repo, f"{day}T09:00", f"Plan {name} (#1)", {f"{home}/docs/plans/0001-{name}.md": plan(1, name)})
        commit(repo, f"{day}T10:00", f"Fix {name} (#1)", {f"{home}/a.py": name})
        commit(repo, f"{day}T11:00", "Release", {f"{home}/CHANGELOG.md": f"## {day[1]}.0.0\n\n- fixed (#1)\n"})
    commit(repo, "03", "Plan (#2)", {"packages/web/docs/plans/0002-menu.md": plan(2, "Menu")})
    mention = {"packages/api/docs/retro/0001-api.md": retro(1, "api", more="See #2 and #1.\n")}
    commit(repo, "03T13:00", "Fix another thing (#2)", {"packages/api/b.py": ""})
    corpus = linked(repo.write(mention).configure({"issue_url": "https://example.com/issues/{issue}"}))
    assert {key: (subjects(issue), issue.release) for key, issue in corpus.issues.items()} == {
        "1-api": (["Plan api (#1)", "Fix api (#1)"], "1.0.0"),
        "1-web": (["Plan web (#1)", "Fix web (#1)"], "2.0.0"),
        "2": (["Plan (#2)"], None),
    }
    assert {key: target.value for key, target in corpus.targets[next(iter(mention))].items()} == {"issue:1": "1-api"}


def test_what_is_withheld_or_masked_stays_so(repo):
    token = "ghp_" + "aB3x" * 9
    commit(
        repo, "01", f"Use {token} for Globex (#12)", {RETRO: retro(), "a.py": "", "private/b.py": "", "Globex.py": ""}
    )
    commit(repo, "02", "Tell of the break-in (#12)", {"docs/retro/0013-a.md": "---\ndraft: true\n---\n", "c.py": ""})
    commit(repo, "03", "Change only what is private (#12)", {"private/b.py": "1"})
    corpus = linked(repo.configure({"exclude": ["private/"], "redact": {"patterns": ["Globex"]}}))
    assert subjects(corpus.issues["12"]) == ["Use REDACTED for REDACTED (#12)"]
    assert [file.path for file in corpus.work.files_of("12")] == ["a.py", RETRO]


def test_a_root_inside_a_repository_shows_nothing_of_the_rest(repo):
    commit(repo, "01", "Both (#12)", {f"team/{RETRO}": retro(), "other/a.py": ""})
    commit(repo, "02", "Elsewhere (#12)", {"other/a.py": "1"})
    corpus = linked(Repo(repo.root / "team"))
    assert subjects(corpus.issues["12"]) == ["Both (#12)"]
    assert [file.path for file in corpus.work.files_of("12")] == [RETRO]


def test_a_mission_has_the_commits_that_name_its_folder_and_no_release_for_its_papers(repo):
    folder, meta = "specs/001-tide-tables", '{"created_at": "2026-03-01T08:00:00Z"}'
    commit(repo, "01", "Begin", {f"{folder}/plan.md": "# Plan: Tides\n\n## Goal\n\nGo.\n", f"{folder}/meta.json": meta})
    repo.git("tag", "v1.0")
    commit(repo, "02", "feat(001-tide-tables): draw them", {"a.py": ""})
    repo.git("tag", "v1.1")
    (mission,) = linked(repo).issues.values()
    assert (len(mission.commits), mission.release) == (2, "v1.1")


def test_a_change_to_a_link_has_the_commit_of_the_file_behind_it(repo):
    repo.write({"CLAUDE.md": "# Rules\n"}).root.joinpath("AGENTS.md").symlink_to("CLAUDE.md")
    commit(repo, "01", "Start")
    sha = commit(repo, "04", "Look back", {RETRO: retro(more=CHANGES), "CLAUDE.md": "- Sort.\n"})
    corpus = linked(repo)
    assert (corpus.documents[RETRO].changes[0].commit, list(corpus.instructions)) == (sha, ["CLAUDE.md"])


def test_a_change_that_was_added_to_a_retro_later_has_the_later_commit(repo):
    first = "### Changes made\n\n1. `AGENTS.md` — sort the booking queue.\n"
    second = first + "2. `AGENTS.md` — flash each kiosk from the depot.\n"
    shas = [
        commit(repo, "03T16:41", "Add the retro", {RETRO: retro(more=first), "AGENTS.md": "- Sort.\n"}),
        commit(repo, "04", "docs: flash a kiosk at the depot", {RETRO: retro(more=second), "AGENTS.md": "- Flash.\n"}),
    ]
    assert [change.commit for change in linked(repo).documents[RETRO].changes] == shas


def staged(number, *summaries):
    """A retro with one stage for each summary. The stages state no time."""
    stages = (f"## Stage: Part {n}\n\n### Session summary\n\n{text}\n\n" for n, text in enumerate(summaries))
    return f"---\nissue: {number}\n---\n\n# Retro: #{number}\n\n{''.join(stages)}"


def bases(issue):
    return {commit.subject: commit.basis for commit in issue.commits if commit.basis != "named"}


def test_a_commit_between_stages_is_the_issues_unless_it_may_be_anothers(repo):
    other = "docs/retro/0013-pay.md"
    cause = commit(repo, "01", "An old cause", {"a.py": "0"})
    commit(repo, "02T09:00", "Notes for #12", {RETRO: staged(12, "Planned.")})
    commit(repo, "02T09:10", "Retry in UTF-8", {"a.py": "1"})
    commit(repo, "02T09:20", "Round the fare (#30)", {"a.py": "2"})
    commit(repo, "02T09:25", "Port a patch\n\nFixes other/repo#12", {"a.py": "3"})
    commit(repo, "02T09:30", "chore(main): release 1.0.0", {"a.py": "4"})
    repo.write({"a.py": "5"}).git(
        "commit", "-am", "By Tom", "--author", "Tom <t@example.com>", when="2026-03-02T09:40Z"
    )
    commit(repo, "02T10:00", "Notes for #13", {other: staged(13, "Planned.")})
    commit(repo, "02T10:10", "Either's", {"a.py": "6"})
    cited = commit(repo, "02T10:20", "Back off", {"a.py": "7"})
    commit(repo, "02T11:00", "Notes for #13", {other: staged(13, "Planned.", "Built.")})
    commit(repo, "02T12:00", "Notes for #12", {RETRO: staged(12, "Planned.", f"`{cited[:12]}` undoes {cause[:12]}.")})
    issues = linked(repo).issues
    assert (bases(issues["12"]), bases(issues["13"])) == ({"Retry in UTF-8": "between", "Back off": "cited"}, {})


def test_a_merge_that_closes_one_issue_gives_it_the_branch(repo):
    commit(repo, "01", "Start", {f"docs/retro/00{n}-a.md": retro(n) for n in range(10, 16)})
    for day, branch, closing in (("02", "sync", "Closes #12"), ("04", "train", "Closes #13 and #14")):
        repo.git("checkout", "-b", branch)
        commit(repo, day, f"Work on {branch}", {f"{branch}.py": ""})
        repo.git("checkout", "main")
        commit(repo, day, "Meanwhile", {"main.py": day})
        repo.git("merge", "--no-ff", branch, "-m", f"Merge branch '{branch}'\n\n{closing}")
    issues = linked(repo).issues
    assert (bases(issues["12"]), issues["13"].commits) == ({"Work on sync": "merge"}, ())


def test_closing_words_may_name_the_repository_if_it_is_this_one(repo):
    ours = ["https://github.com/acme/shop/issues/12", "#9, Acme/Shop#12", "https://github.com/acme/shop/-/issues/12"]
    others = ["https://github.com/acme/api/issues/12", "acme/api#12", "https://github.com/acme/shop/issues/120"]
    for number, issue in enumerate([*ours, *others]):
        commit(repo, "01", f"Change {number}\n\nFixes {issue}.", {"a.py": issue})
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    assert subjects(linked(repo.write({RETRO: retro()})).issues["12"]) == ["Change 0", "Change 1", "Change 2"]


def test_a_commit_that_moves_a_plan_is_not_its_work(repo):
    commit(repo, "01", "Write it down", {PLAN: plan()})
    repo.git("mv", PLAN, "docs/plans/0012-archived.md")
    commit(repo, "09", "Archive")
    assert subjects(linked(repo).issues["12"]) == ["Write it down"]


def test_work_that_a_changelog_leaves_out_was_released_with_its_batch(repo):
    commit(repo, "01", "Start", {"CHANGELOG.md": "# Changelog\n"})
    commit(repo, "02", "refactor: tidy (#12)", {"a.py": ""})
    listed = commit(repo, "03", "fix: round", {"b.py": ""})
    commit(repo, "04", "Release", {"CHANGELOG.md": f"## 1.4.0 (2026-03-04)\n\n- round ({listed})\n"})
    commit(repo, "05", "refactor: tidy again (#13)", {"a.py": "1"})
    issues = linked(repo.write({RETRO: retro(), "docs/retro/0013-a.md": retro(13)})).issues
    assert (issues["12"].release, issues["13"].release) == ("1.4.0", None)


def test_a_retro_may_state_its_own_release(repo):
    expected = {
        "Built it, and released it as 2.7.0.": "2.7.0",
        "Shipped as `shop-v2.0.0-rc.1` on Monday.": "2.0.0-rc.1",
        "It will be released as 2.7.0.": None,
        "It wasn't shipped in 2.7.0.": None,
        "#99 shipped in 2.7.0.": None,
        "Released shop 2.6.0 → 2.7.0.": None,
    }
    repo.write({f"docs/retro/00{n}-a.md": staged(n, text) for n, text in enumerate(expected, 10)})
    assert [issue.release for issue in repo.load().issues] == list(expected.values())
