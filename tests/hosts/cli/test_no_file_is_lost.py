import os
import shutil
import subprocess

import pytest
from support import BIN, PNG, Built, Repo, retro

from mkdocs_retros.collect.tree import BUILD_MANIFEST, EXPORT_MANIFEST
from mkdocs_retros.hosts.cli.writing import fill, read_manifest, write_whole
from mkdocs_retros.settings import SettingsError

THEIRS = {
    "docs/CNAME": "example.com",
    "docs/retro/0014-c.md": retro(14),
    "docs/assets/javascripts/ours.js": "1",
    "docs/retros/notes.html": "<p>Ours</p>",
    "docs/retros/files/logo.png": "ours",
}
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs links, permissions and limits")


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("built") / "shop")
    repo.write({"api/retro/0012-a.md": retro(more="![A](a.png)\n"), "api/retro/a.png": PNG, "retro/0013.md": retro(13)})
    repo.retros("build", "-d", "docs")
    return repo.root


@pytest.fixture
def built(built_once, tmp_path):
    return Repo(shutil.copytree(built_once, tmp_path / "shop"))


def refill(folder, files):
    fill(folder / "list.json", files, read_manifest(folder / "list.json"))


def with_little_disk(repo, *args):
    import resource

    return subprocess.run(
        [BIN / "retros", *args],
        cwd=repo.root,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (256, 256)),
    )


def test_a_second_build_removes_its_own_stale_files_and_no_other(built):
    shutil.rmtree(built.root / "api")
    built.write(THEIRS).retros("build", "-d", "docs")
    assert {name: (built.root / name).read_text("utf-8") for name in THEIRS} == THEIRS
    site = Built(built.root / "docs")
    assert [name for name in site.files if "/api/" in name or "/12/" in name] == []
    assert "retros/issues/14/index.html" in site.files


def test_a_site_without_a_manifest_is_refused_and_left_as_it_is(built):
    (built.root / "docs" / BUILD_MANIFEST).unlink()
    before = Built(built.root).contents()
    assert "delete that site" in built.retros("build", "-d", "docs", status=2).stderr
    assert Built(built.root).contents() == before


def test_the_projects_own_site_dir_is_built_over_and_keeps_no_stale_page(repo):
    repo.write({"retro/0012-a.md": retro(), "retro/0013-b.md": retro(13)}).configure().run("mkdocs", "build")
    (repo.root / "retro/0013-b.md").unlink()
    repo.write({"site/CNAME": "example.com"}).retros("build")
    files = Built(repo.root / "site").files
    assert {"CNAME", "retros/issues/12/index.html"} <= files.keys()
    assert "retros/issues/13/index.html" not in files


def test_an_export_whose_manifest_has_no_hashes_is_updated(repo):
    old = {"docs/index.md": "Old", "docs/retros/issues/9.md": "Old", "mkdocs.yml": "old: 1"}
    out = Repo(repo.root / "my out").write(old | {EXPORT_MANIFEST: str({"files": list(old)}).replace("'", '"')})
    said = repo.write({"retro/0012-a.md": retro()}).retros("export", "--format", "markdown", "-o", "my out").stderr
    assert not any(data in (b"Old", b"old: 1") for data in Built(out.root).contents().values())
    assert "cd 'my out' &&" in said.replace('"', "'")


@pytest.mark.parametrize("theirs", ["a/b.html", "a"])
def test_a_file_in_the_way_stops_everything_before_a_byte_is_written(repo, theirs):
    repo.write({theirs: "Mine"})
    with pytest.raises(SettingsError, match="move it"):
        refill(repo.root, {"0.html": b"0", "a/b.html": b"b"})
    assert Built(repo.root).contents() == {theirs: b"Mine"}


def test_a_file_of_ours_that_someone_edited_is_neither_replaced_nor_deleted(repo):
    refill(repo.root, {"404.html": b"Ours", "a.html": b"a\n"})
    repo.write({"404.html": "Mine", "a.html": "a\r\n"})
    with pytest.raises(SettingsError, match=r"404\.html was edited"):
        refill(repo.root, {"404.html": b"New"})
    refill(repo.root, {})
    assert Built(repo.root).files.keys() == {"404.html", "list.json"}


def test_a_run_that_was_cut_short_does_not_block_the_next(repo):
    class Vanishing:
        """A file that can be read for its hash, and then no more."""

        def read_bytes(self):
            self.read_bytes = (repo.root / "gone").read_bytes
            return b"b"

    refill(repo.root, {"a": b"1", "old": b"1"})
    with pytest.raises(FileNotFoundError):
        refill(repo.root, {"a": b"2", "new": b"2", "b": Vanishing()})
    repo.write({"a": b""})
    refill(repo.root, {"a": b"3"})
    assert Built(repo.root).contents().keys() == {"a", "list.json"}
    assert (repo.root / "a").read_bytes() == b"3"


@on_posix
def test_nothing_is_written_or_deleted_through_a_link(repo):
    repo.write({"mine/a": "1"})
    refill(repo.root / "out", {"sub/a": b"1"})
    shutil.rmtree(repo.root / "out/sub")
    (repo.root / "out/sub").symlink_to("../mine")
    with pytest.raises(SettingsError, match="in the way"):
        refill(repo.root / "out", {"sub/a": b"2"})
    refill(repo.root / "out", {})
    assert (repo.root / "mine/a").read_text() == "1"


@pytest.mark.parametrize("name", ["retro/0012-a.md", "README.md", "keys.json", "budget.csv", "alike.json"])
def test_an_export_replaces_somebodys_file_only_when_forced(repo, name):
    files = {
        "README.md": "Hi",
        "keys.json": "{}",
        "budget.csv": "path,line,url,",
        "alike.json": '{"schema_version": 1}',
    }
    before = Built(repo.write(files | {"retro/0012-a.md": retro()}).root).contents()
    assert "--force" in repo.retros("export", "-o", name, status=2).stderr
    assert Built(repo.root).contents() == before
    repo.retros("export", "-o", name, "--force")
    assert "the cache was cold" in (repo.root / name).read_text("utf-8")


@pytest.mark.parametrize("form", ["json", "csv"])
def test_an_export_replaces_the_last_one_unless_that_was_edited(repo, form):
    command, file = ("export", "--format", form, "-o", "out"), repo.root / "out"
    for item in ("A walrus.", "A narwhal."):
        repo.write({"retro/0012-a.md": retro(friction=[item])}).retros(*command)
        assert item in file.read_text("utf-8")
    repo.write({"out": file.read_bytes().replace(b"narwhal", b"beluga")}).retros(*command, status=2)
    assert b"beluga" in file.read_bytes()


@pytest.mark.parametrize(
    "command",
    ["build -d .git", "build -d .git/hooks/site", "export --format markdown -o .git", "export --force -o .git/config"],
)
def test_nothing_is_written_into_gits_own_folder(repo, command):
    before = Built(repo.write({"retro/0012-a.md": retro()}).commit("2026-03-01T00:00:01Z").root).contents()
    assert "git's own folder" in repo.retros(*command.split(), status=2).stderr
    assert Built(repo.root).contents() == before


@on_posix
@pytest.mark.parametrize("command", ["init", "new 13", "new 12 --stage Ship", "new Sprint", "export -o a.json"])
def test_a_full_disk_leaves_every_file_as_it_was(repo, command):
    more = "### Follow-ups\n\n- Add a retry to the nightly sync.\n"
    repo.write({"mkdocs.yml": "site_name: Shop\n" + "# ours\n" * 99, "retro/0012-a.md": retro(more=more), "a.json": ""})
    before = Built(repo.root).contents()
    done = with_little_disk(repo, *command.split())
    assert (done.returncode, "left as it was" in done.stderr) == (2, True)
    assert Built(repo.root).contents() == before


@on_posix
def test_a_rewritten_file_keeps_its_link_and_its_permissions(repo):
    real, link = repo.write({"real": "1"}).root / "real", repo.root / "link"
    real.chmod(0o640)
    link.symlink_to("real")
    write_whole(link, b"2")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"2", 0o640)
