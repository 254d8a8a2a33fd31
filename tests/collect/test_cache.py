import shutil

import pytest
from support import retro

from mkdocs_retros.collect.cache import MOST_BYTES, Cache
from mkdocs_retros.collect.project import project_settings


@pytest.fixture
def folder(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    repo.write({"retro/0012-a.md": retro(friction=["The test was flaky."])})
    return tmp_path / "cache/mkdocs-retros"


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"flaky", b"shaky")]
)
def test_a_damaged_cache_is_ignored_and_replaced(repo, folder, damage):
    corpus = repo.load()
    (file,) = folder.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert repo.load() == corpus
    assert file.read_bytes() != damaged


def test_a_warm_read_writes_nothing(repo, folder):
    repo.load()
    before = [file.stat().st_ino for file in folder.iterdir()]
    repo.load()
    assert [file.stat().st_ino for file in folder.iterdir()] == before


def test_a_cache_that_cannot_be_written_is_done_without(repo, folder):
    folder.parent.write_text("a file is in the way")
    assert repo.load().documents


def test_the_cache_can_be_turned_off(repo, folder):
    assert repo.configure({"cache": False}).load().documents
    assert not folder.exists()


def test_the_oldest_roots_leave_a_full_cache(repo, folder):
    folder.mkdir(parents=True)
    with (folder / "old.cache").open("wb") as old:
        old.truncate(MOST_BYTES)
    repo.load()
    assert [file.name == "old.cache" for file in folder.iterdir()] == [False]


def test_changed_settings_are_not_answered_from_the_cache(repo, folder):
    assert repo.load().documents[0].frictions[0].labels == ()
    assert repo.configure({"labels": {"flake": {"match": "flaky"}}}).load().documents[0].frictions[0].labels == (
        "flake",
    )


def test_two_builds_at_once_each_read_whole_entries(repo, folder):
    settings = project_settings(repo.root)

    def save(**entries):
        cache = Cache(settings, "test")
        for key, value in entries.items():
            cache.put(key, value)
        cache.save()

    save(first="one", second="two")
    slow = Cache(settings, "test")
    save(second="another, and longer")
    assert slow.get("second") == "two"
    slow.put("third", "three")
    slow.save()
    assert list(map(Cache(settings, "test").get, ("first", "second", "third"))) == [None, "two", "three"]


def test_a_build_after_an_edit_and_a_commit_is_that_of_an_empty_cache(repo, folder):
    rule = "- Always rerun a flaky browser test twice before blaming the queue.\n"
    repo.write({"AGENTS.md": f"# Rules\n\n{rule}"}).configure().commit("2026-03-04T00:00:01Z").build("before")
    repo.write({"retro/0013-b.md": retro(13, friction=["The flaky browser test was blamed on the queue again."])})
    repo.write({"AGENTS.md": f"# Rules\n\n- Pin the clock.\n{rule}"}).commit("2026-03-09T00:00:01Z")
    warm = repo.build("warm").contents()
    shutil.rmtree(folder)
    assert repo.build("cold").contents() == warm
