import shutil
import subprocess

import pytest
from support import Built, retro

from mkdocs_retros.collect.project import parse_config
from mkdocs_retros.hosts.cli.config_edit import with_plugin

SOURCE = "https://token@example.com/acme/mkdocs-retros"
EDITS = {
    "comments": (
        "plugins:\n  - search # a\n\n# b\nnav: []\n",
        "plugins:\n  - search # a\n  - retros\n\n# b\nnav: []\n",
    ),
    "tags": ("plugins:\n- a:\n    b: !ENV [B, 1]\n", "plugins:\n- a:\n    b: !ENV [B, 1]\n- retros\n"),
    "python tag": ("x: !!python/name:a.b\n", "x: !!python/name:a.b\n\nplugins:\n  - search\n  - retros\n"),
    "flow": ("plugins: [search, {a: {}}] # c\n", "plugins: [search, {a: {}}, retros] # c\n"),
    "empty flow": ("plugins: []\n", "plugins: [retros]\n"),
    "mapping": ("plugins:\n    search: {}\n", "plugins:\n    search: {}\n    retros: {}\n"),
    "null": ("plugins:\nnav: []\n", "plugins:\n  - search\n  - retros\nnav: []\n"),
    "block text": (
        "plugins:\n  - a:\n      b: |\n        c\nd: 1",
        "plugins:\n  - a:\n      b: |\n        c\n  - retros\nd: 1",
    ),
    "crlf": ("\ufeffa: b\r\nplugins:\r\n  - search", "\ufeffa: b\r\nplugins:\r\n  - search\r\n  - retros\r\n"),
    "there": ("plugins:\n  - retros:\n", "plugins:\n  - retros:\n"),
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_adding_the_plugin_only_inserts_text(tmp_path, before, after):
    assert with_plugin(before, tmp_path / "mkdocs.yml") == after


@pytest.mark.parametrize("plugins", ["[search, {a: {token: !ENV TOKEN}}]", "{search: {}, a: {token: !ENV TOKEN}}"])
def test_inherited_plugins_are_kept_and_no_secret_is_written(repo, monkeypatch, plugins):
    monkeypatch.setenv("TOKEN", "hunter2")
    file = repo.write({"base.yml": f"plugins: {plugins}\n"}).root / "mkdocs.yml"
    edited = with_plugin("INHERIT: base.yml\n", file)
    assert "hunter2" not in edited
    assert all(word in str(parse_config(edited, file)["plugins"]) for word in ("search", "hunter2", "retros"))


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"docs/retro/0012-a.md": retro(), "docs/private.md": "# Narwhal\n"},
        {"mkdocs.yml": "site_name: Shop # ours\n", "docs/index.md": "# Shop\n", "retro/0012-a.md": retro()},
    ],
    ids=["empty", "other docs", "a site"],
)
def test_init_gives_a_site_that_builds_and_a_second_run_changes_nothing(repo, files):
    repo.write(files).git("init")
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    assert "Next:" in repo.retros("init", "--source", SOURCE).stdout
    once = Built(repo.root).contents()
    repo.retros("init")
    assert Built(repo.root).contents() == once
    assert b'"git+https://example.com/acme/mkdocs-retros"' in once[".github/workflows/retros-pages.yml"]
    site = repo.build()
    assert site.dead_links() == []
    assert not any(b"Narwhal" in data for data in site.contents().values())


def test_init_in_a_sub_folder_tells_of_the_retros_outside_it(repo):
    repo.write({"website/mkdocs.yml": "site_name: Shop\n", "docs/retro/0012-a.md": retro()}).git("init")
    said = repo.retros("init", "website").stdout
    assert "1 document elsewhere in the repository too, list the plugin as `retros: {root: ..}`" in said
    assert "first retro" not in said


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize("arguments", [[], ["sub folder", "--source", SOURCE]])
def test_the_workflow_passes_actionlint(repo, arguments):
    repo.write({"sub folder/docs/requirements.txt": ""}).git("init")
    repo.retros("init", *arguments)
    subprocess.run(["actionlint", ".github/workflows/retros-pages.yml"], cwd=repo.root, check=True)
