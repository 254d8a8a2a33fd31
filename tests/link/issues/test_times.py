import pytest
from history_support import commit
from support import Repo, retro

import mkdocs_retros

PATH, ROUNDED, NEAR, LATER = "retro/0012-a.md", "2026-03-03T16:00:00Z", "2026-03-03T18:12:09Z", "2026-03-04T09:30:41Z"
UNKNOWN = [(ROUNDED, "stated", "approximate")]
SECOND = "## Stage: Review (2026-03-04T09:00:00Z)\n\nFine.\n"


def times(repo):
    return [(stage.at, stage.at_source, stage.precision) for stage in repo.load().documents[0].stages]


@pytest.mark.parametrize(
    ("stated", "committed", "expected"),
    [
        ("2026-03-03T16:40:05Z", NEAR, ("2026-03-03T16:40:05Z", "stated", "exact")),
        ("2026-03-03", NEAR, ("2026-03-03", "stated", "day")),
        (ROUNDED, NEAR, (NEAR, "git", "exact")),
        (ROUNDED, "2026-03-05T16:00:01Z", UNKNOWN[0]),
    ],
)
def test_only_a_rounded_time_gives_way_and_only_to_a_near_commit(repo, stated, committed, expected):
    assert times(repo.write({PATH: retro(when=stated)}).commit(committed)) == [expected]


def test_with_no_date_the_commit_is_used(repo):
    (document,) = repo.write({PATH: retro().replace(" (2026-03-03T16:40:05Z)", "")}).commit(NEAR).load().documents
    assert (document.date, document.date_source, document.stages[0].at) == ("2026-03-03", "git", NEAR)


def test_each_stage_has_its_own_commit_through_a_rename(repo):
    repo.write({PATH: retro(when=ROUNDED)}).commit(NEAR)
    repo.write({PATH: retro(when=ROUNDED, more=SECOND)}).commit(LATER).git("mv", PATH, 'retro/0012 "é".md')
    assert times(repo.commit("2026-03-04T20:00:01Z")) == [(NEAR, "git", "exact"), (LATER, "git", "exact")]


def test_an_uncommitted_stage_waits_for_its_commit(repo):
    repo.write({PATH: retro(when=ROUNDED)}).commit(NEAR).write({PATH: retro(when=ROUNDED, more=SECOND)})
    assert [source for _, source, _ in times(repo)] == ["git", "stated"]
    assert [source for _, source, _ in times(repo.commit(LATER))] == ["git", "git"]


def test_a_squash_dates_none_of_its_stages(repo):
    repo.write({PATH: retro(when=ROUNDED, more=SECOND)}).commit(LATER)
    assert {rest for _, *both in times(repo) if (rest := tuple(both))} == {("stated", "approximate")}


def test_a_bulk_import_dates_nothing(repo):
    assert (
        times(repo.write({f"retro/000{n}-a.md": retro(n, when=ROUNDED) for n in range(1, 7)}).commit(NEAR)) == UNKNOWN
    )


def test_the_boundary_of_a_shallow_clone_dates_nothing(repo):
    repo.write({PATH: retro(when=ROUNDED)}).commit(NEAR).write({"a.py": ""}).commit(LATER)
    repo.git("clone", "--depth", "1", repo.root.as_uri(), "../clone")
    clone = Repo(repo.root.parent / "clone")
    assert times(clone) == UNKNOWN
    clone.git("fetch", "--unshallow")
    assert times(clone) == [(NEAR, "git", "exact")]


def test_the_root_may_be_a_folder_of_the_repository(repo):
    repo.write({f"team/{PATH}": retro(when=ROUNDED)}).commit(NEAR)
    assert mkdocs_retros.load(repo.root / "team").documents[0].stages[0].at == NEAR


def test_without_git_times_stay_as_stated(repo, monkeypatch):
    repo.write({PATH: retro(when=ROUNDED)}).commit(NEAR)
    assert times(repo.configure({"git": False})) == UNKNOWN
    monkeypatch.setenv("PATH", "")
    assert times(repo.configure()) == UNKNOWN


def test_history_is_read_in_one_pass_and_then_remembered(repo, monkeypatch):
    for number in (1, 2, 3):
        repo.write({f"retro/000{number}-a.md": retro(number)}).commit(NEAR)
    monkeypatch.setenv("GIT_TRACE", str(trace := repo.root.parent / "trace"))
    assert repo.load() == repo.load()
    assert trace.read_text().count("git log") == 1


def test_clocks_are_not_mixed_where_that_would_put_stages_out_of_order(repo):
    ship = "## Stage: Ship (2026-03-03T17:00:00Z)\n\nFine.\n\n## Stage: Review (2026-03-03T17:30:00Z)\n\nFine.\n"
    repo.write({PATH: retro(when=ROUNDED)}).commit("2026-03-03T21:00:09Z")
    repo.write({PATH: retro(when=ROUNDED, more=ship)}).commit("2026-03-03T22:00:09Z")
    assert [at[11:16] for at, _, _ in times(repo)] == ["16:00", "17:00", "17:30"]


@pytest.mark.parametrize(
    ("committed", "day", "source", "codes"),
    [
        ("2026-03-06", "2026-03-04", "stated", []),
        ("2026-04-01", "2026-04-03", "stated", []),
        ("2026-07-01", "2026-07-01", "git", ["ambiguous-date"]),
    ],
)
def test_of_two_possible_days_the_one_near_the_commit_is_meant(repo, committed, day, source, codes):
    repo.write({"retros/a.md": "# Retro\n\nDate: 03/04/2026\n\n## What went well\n\n- A\n"})
    corpus = repo.commit(f"{committed}T10:00:05Z").load()
    assert (corpus.documents[0].date, corpus.documents[0].date_source) == (day, source)
    assert [found.code for found in corpus.diagnostics] == codes


def test_a_commits_day_is_its_authors(repo):
    repo.write({"retros/a.md": "# Retro\n\n## What went well\n\n- A\n"}).commit("2026-03-31T17:30:00-07:00")
    (document,) = repo.load().documents
    assert (document.date, document.stages[0].at) == ("2026-03-31", "2026-04-01T00:30:00Z")


@pytest.mark.parametrize(
    ("stated", "date"), [("2026-02-10", "2026-03-20"), ("2026-04-10", "2026-03-20"), ("2026-03-04", "2026-03-04")]
)
def test_a_day_before_the_issue_began_or_after_its_own_commit_gives_way_to_git(repo, stated, date):
    commit(repo, "03", "Retry (#12)", {"a.py": ""})
    commit(repo, "20", "Look back", {PATH: retro(when=stated)})
    assert repo.load().documents[0].date == date


@pytest.mark.parametrize(
    ("name", "at_once", "wording", "date"),
    [
        ("sprint-1", False, "B", "2026-03-09"),
        ("sprint-2", True, "B", "2026-03-09"),
        ("sprint-1", False, "A", "2026-03-01"),
        ("sprint-01", True, "B", "2026-03-01"),
    ],
)
def test_a_new_retro_does_not_take_a_deleted_ones_date_but_a_restored_one_keeps_it(repo, name, at_once, wording, date):
    template = "# Retro\n\n## What went well\n\n" + "Say what you would like us to keep doing.\n\n" * 9
    commit(repo, "01", "Add", {"retros/sprint-1.md": f"{template}- A\n"})
    repo.git("rm", "retros/sprint-1.md")
    if not at_once:
        commit(repo, "02", "Delete")
    commit(repo, "09", "Add", {f"retros/{name}.md": f"{template}- {wording}\n"})
    assert repo.load().documents[0].date == date


def test_the_git_dir_of_a_hook_loses_no_date(repo, monkeypatch):
    repo.write({f"team/{PATH}": retro(when=ROUNDED)}).commit(NEAR)
    for inherited in (".git", str(repo.root / ".git")):
        monkeypatch.setenv("GIT_DIR", inherited)
        assert mkdocs_retros.load(repo.root / "team").documents[0].stages[0].at == NEAR
