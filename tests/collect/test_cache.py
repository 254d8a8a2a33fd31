import os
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


def save(settings, **entries):
    cache = Cache(settings, "test")
    for key, value in entries.items():
        cache.put(key, value)
    cache.save()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"flaky", b"shaky")]
)
def test_a_damaged_cache_is_ignored_and_replaced(repo, folder, damage):
    corpus = repo.load()
    (file,) = folder.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert repo.load() == corpus
    assert file.read_bytes() != damaged


def test_a_warm_read_writes_nothing(repo, folder):
    repo.load()
    os.utime(folder / "cache.sqlite", (0, 0))
    repo.load()
    assert [file.stat().st_mtime for file in folder.iterdir()] == [0]


def test_a_cache_that_cannot_be_written_is_done_without(repo, folder):
    folder.parent.write_text("a file is in the way")
    assert repo.load().documents


def test_the_cache_can_be_turned_off(repo, folder):
    assert repo.configure({"cache": False}).load().documents
    assert not folder.exists()


def test_a_full_cache_starts_anew(repo, folder):
    repo.load()
    os.truncate(folder / "cache.sqlite", MOST_BYTES + 1)
    repo.load()
    assert 0 < (folder / "cache.sqlite").stat().st_size < MOST_BYTES


@pytest.mark.parametrize(("name", "mode"), [("", 0o777), ("", 0o1777), ("", 0o770), ("cache.sqlite", 0o666)])
def test_a_cache_that_others_can_write_is_neither_read_nor_written(repo, folder, name, mode):
    settings = project_settings(repo.root)
    save(settings, first="one")
    assert Cache(settings, "test").get("first") == "one"
    (folder / name).chmod(mode)
    before = (folder / "cache.sqlite").read_bytes()
    assert Cache(settings, "test").get("first") is None
    assert repo.load().documents
    assert (folder / "cache.sqlite").read_bytes() == before


def test_changed_settings_are_not_answered_from_the_cache(repo, folder):
    assert repo.load().documents[0].frictions[0].labels == ()
    assert repo.configure({"labels": {"flake": {"match": "flaky"}}}).load().documents[0].frictions[0].labels == (
        "flake",
    )


def test_two_builds_at_once_each_read_whole_entries(repo, folder):
    settings = project_settings(repo.root)
    save(settings, first="one", second="two")
    slow = Cache(settings, "test")
    assert slow.get("second") == "two"
    save(settings, second="two", fourth="four")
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
