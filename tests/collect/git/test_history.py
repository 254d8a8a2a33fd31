"""One pass over git, what it keeps, and what it says when history is missing."""

import os
import shutil

import pytest
from history_support import commit, history_notes, linked
from support import Repo, retro

from mkdocs_retros.collect.git import log

RETRO = "docs/retro/0012-sync.md"
UNDATED = retro(more="### Changes made\n\n1. `prompts/ship.md` — added a rule.\n").replace(
    " (2026-03-03T16:40:05Z)", ""
)


def two_commits(repo):
    commit(repo, "01", "Start", {"AGENTS.md": "# Rules\n\n- Test first.\n"})
    commit(repo, "03", "Retro for #12", {RETRO: UNDATED, "AGENTS.md": "# Rules\n\n- Test first.\n- Sort.\n"})
    return repo


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", *options, repo.root.as_uri(), "../clone")
    return Repo(repo.root.parent / "clone")


def edits(corpus, path="AGENTS.md"):
    return [(list(e.added), list(e.removed)) for e in corpus.instructions[path].edits]


def test_after_new_commits_only_they_are_read_and_the_result_is_that_of_a_full_pass(repo, monkeypatch):
    old_head = two_commits(repo).git("rev-parse", "HEAD").strip()
    linked(repo)
    repo.git("checkout", "-b", "side", "HEAD~1")
    commit(repo, "02", "Aside (#12)", {"a.py": ""})
    repo.git("checkout", "main")
    repo.git("mv", RETRO, "docs/retro/0012-mirror.md")
    commit(repo, "04", "Rename")
    repo.git("merge", "side", "-m", "Merge pull request #12 from someone/side")
    monkeypatch.setenv("GIT_TRACE", str(trace := repo.root.parent / "trace"))
    continued = linked(repo)
    (log,) = [line for line in trace.read_text().splitlines() if "git log" in line]
    assert f"{old_head}.." in log
    assert continued.work.files.history == linked(repo.configure({"cache": False})).work.files.history
    assert "someone" not in repr(continued.work.files.history)


def test_a_rewritten_history_is_read_again(repo):
    linked(two_commits(repo))
    repo.git("commit", "--amend", "-m", "Look back on #12")
    assert [commit.subject for commit in linked(repo).issues["12"].commits] == ["Look back on #12"]


def test_a_history_that_was_merged_into_a_folder_keeps_its_dates_and_its_own_files(repo):
    api = two_commits(Repo(repo.root.parent / "api"))
    commit(repo, "05", "Start the monorepo", {"AGENTS.md": "- Share.\n"})
    repo.git("fetch", api.root, "main")
    repo.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
    repo.git("read-tree", "--prefix=packages/api/", "-u", "FETCH_HEAD")
    commit(repo, "06", "Add the api")
    corpus = linked(repo)
    assert corpus.documents[f"packages/api/{RETRO}"].date == "2026-03-03"
    assert (edits(corpus), edits(corpus, "packages/api/AGENTS.md")[1]) == ([(["Share."], [])], (["Sort."], []))


def test_diff_attributes_and_encodings_lose_nothing(repo):
    commit(repo, "01", "Start", {".gitattributes": "*.md -diff\n"})
    commit(repo, "03", "Retro", {RETRO: UNDATED.encode("utf-16"), "AGENTS.md": "- Sort.\r\n"})
    corpus = linked(repo)
    assert corpus.documents[RETRO].stages[0].at == "2026-03-03T12:00:07Z"
    assert (edits(corpus), history_notes(corpus)) == ([(["Sort."], [])], [])


@pytest.mark.parametrize("name", ["retrospective.yaml", "retrospective.yml"])
def test_a_record_that_is_not_markdown_is_dated_too(repo, name):
    record = "mission_slug: tides\nhelped:\n  - summary: Small steps.\nnot_helpful:\n  - summary: Slow tests.\n"
    commit(repo, "03", "Close", {f"specs/001-tides/{name}": record})
    assert [(d.date, d.date_source) for d in linked(repo).documents.values()] == [("2026-03-03", "git")]


def test_a_shallow_clone_claims_nothing_of_its_first_commit_and_says_why(repo):
    corpus = linked(clone(two_commits(repo), "--depth", "1"))
    assert (corpus.documents[RETRO].date, corpus.issues["12"].commits, edits(corpus)) == (None, (), [])
    assert [(path, "fetch-depth: 0" in message) for path, message in history_notes(corpus)] == [(".", True)]


def test_a_blobless_clone_keeps_its_commits_fetches_nothing_and_says_what_it_lacks(repo):
    copy = clone(two_commits(repo), "--filter=blob:none")
    before = sorted((copy.root / ".git/objects").rglob("*"))
    corpus = linked(copy)
    assert (corpus.documents[RETRO].date, len(corpus.issues["12"].commits)) == ("2026-03-03", 1)
    assert (edits(corpus), corpus.instructions["AGENTS.md"].complete) == ([], False)
    assert ["partial clone" in message for _, message in history_notes(corpus)] == [True]
    assert sorted((copy.root / ".git/objects").rglob("*")) == before


def test_a_treeless_clone_says_so(repo):
    corpus = linked(clone(two_commits(repo), "--filter=tree:0"))
    assert ["without old folders" in message for _, message in history_notes(corpus)] == [True]


def test_dubious_ownership_and_a_missing_git_are_named(repo, monkeypatch):
    two_commits(repo)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert ["dubious ownership" in message for _, message in history_notes(linked(repo))] == [True]
    monkeypatch.setenv("PATH", "")
    assert ["not installed" in message for _, message in history_notes(linked(repo))] == [True]


def test_a_folder_in_no_repository_and_git_turned_off_need_no_note(repo):
    assert history_notes(linked(clone(two_commits(repo), "--depth", "1").configure({"git": False}))) == []
    shutil.rmtree(repo.root / ".git", onerror=lambda remove, path, _: (os.chmod(path, 0o700), remove(path)))
    assert history_notes(linked(repo)) == []


def test_the_pass_is_bounded_and_says_when_it_stops(repo, monkeypatch):
    monkeypatch.setattr(log, "MOST_COMMITS", 1)
    corpus = linked(two_commits(repo))
    assert (edits(corpus), corpus.instructions["AGENTS.md"].complete) == ([(["Sort."], [])], False)
    assert ["only the latest" in message for _, message in history_notes(corpus)] == [True]


def test_retros_that_an_import_leaves_undated_are_named(repo):
    commit(repo, "03", "Import", {f"docs/retro/001{n}-a.md": UNDATED.replace("12", f"1{n}") for n in range(5)})
    ((path, message),) = history_notes(linked(repo))
    assert (path, message.endswith("holds for 4 more")) == ("docs/retro/0010-a.md", True)


def test_edits_hold_only_prose_masked_and_without_lines_that_merely_moved(repo):
    token = "ghp_" + "aB3x" * 9
    hidden = "---\ntools: bash\n---\n<!-- for us\nalone -->\n```sh\nmake secret\n```\n"
    commit(repo, "01", "Start", {"AGENTS.md": f"{hidden}- One.\n- Two.\n- Use {token}.\n"})
    commit(repo, "02", "Sort", {"AGENTS.md": f"{hidden}- Two.\n- One.\n- Three.\n"})
    corpus = linked(repo.write({RETRO: retro()}))
    assert edits(corpus) == [(["One.", "Two.", "Use REDACTED."], []), (["Three."], ["Use REDACTED."])]
    file = corpus.instructions["AGENTS.md"]
    assert [(line.number, line.text) for line in file.lines] == [(9, "Two."), (10, "One."), (11, "Three.")]
    assert file.edits[1].words == file.words == len((repo.root / "AGENTS.md").read_text().split())


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ({}, [".pi/prompts/ship.md", "AGENTS.md"]),
        ({"git": False}, [".pi/prompts/ship.md", "AGENTS.md"]),
        ({"exclude": ["prompts/"]}, ["AGENTS.md"]),
        ({"rules": ["guide.*", "*.txt", "*.py", "*.local.md"]}, ["guide.md"]),
        ({"rules": False}, []),
    ],
)
def test_instruction_files_are_the_known_names_and_agents_folders_and_not_what_a_retro_changed(repo, options, chosen):
    names = (
        "AGENTS.md",
        ".pi/prompts/ship.md",
        ".pi/prompts/a.local.md",
        "prompts/ship.md",
        "guide.md",
        "guide.toml",
        "requirements.txt",
        "a.py",
    )
    draft = {"web/AGENTS.md": "---\ndraft: true\n---\n- Hide.\n"}
    commit(repo, "01", "Start", {RETRO: UNDATED, **dict.fromkeys(names, "- Sort.\n"), **draft})
    assert list(linked(repo.configure(options)).instructions) == chosen


def test_the_history_of_rules_tells_nothing_of_what_is_withheld(repo):
    rules = "- Sort the queue by sequence number.\n- Use paths from the root.\n"
    commit(repo, "01", "Start", {RETRO: retro(), "private/notes.md": f"{rules}- Hide the walrus.\n"})
    commit(repo, "02", "Trim", {"private/notes.md": rules})
    repo.git("mv", "private/notes.md", "CLAUDE.md")
    commit(repo, "03", "Publish")
    commit(repo, "04", "Tell of the walrus", {"AGENTS.md": "- Lock.\n", "docs/retro/a.md": "---\ndraft: true\n---\n"})
    corpus = linked(repo.configure({"exclude": ["private/"]}))
    assert (len(corpus.instructions["CLAUDE.md"].lines), edits(corpus)) == (2, [(["Lock."], [])])
    assert "walrus" not in repr(corpus.instructions)
