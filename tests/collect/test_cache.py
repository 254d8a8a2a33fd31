import pytest
from support import retro

from mkdocs_retros.collect.cache import MOST_BYTES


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
