import shutil
import subprocess

import pytest
from support import Built, retro

from mkdocs_retros.collect.project import parse_config, plugin_options
from mkdocs_retros.hosts.cli.config_edit import with_plugin
from mkdocs_retros.hosts.cli.deployment import without_credentials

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
    "in a group": ("plugins:\n  - group:\n      plugins: [retros]\n",) * 2,
    "there": ("plugins:\n  - retros:\n", "plugins:\n  - retros:\n"),
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_adding_the_plugin_only_inserts_text(tmp_path, before, after):
    assert with_plugin(before, tmp_path / "mkdocs.yml") == after


@pytest.mark.parametrize("before", [before for before, _ in EDITS.values() if "retros" not in before])
def test_the_plugin_can_be_added_with_options_in_any_layout(tmp_path, monkeypatch, before):
    monkeypatch.setenv("SAVED", "a.json")
    edited = with_plugin(before, tmp_path / "mkdocs.yml", ['root: ".."', "issue_state: !ENV SAVED"])
    assert plugin_options(parse_config(edited, tmp_path / "mkdocs.yml")) == {"root": "..", "issue_state": "a.json"}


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
        {"docs/retro/0012-a.md": retro(), "docs/private.md": "# Quokkafish\n"},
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
    assert not any(b"Quokkafish" in data for data in site.contents().values())


def test_init_in_a_sub_folder_tells_of_the_retros_outside_it(repo):
    repo.write({"website/mkdocs.yml": "site_name: Shop\n", "docs/retro/0012-a.md": retro()}).git("init")
    said = repo.retros("init", "website").stdout
    assert "1 document elsewhere in the repository too, give the plugin `root: ..`" in said
    assert "first retro" not in said


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize("arguments", [[], ["sub folder", "--source", SOURCE]])
def test_the_workflow_passes_actionlint(repo, arguments):
    repo.write({"sub folder/docs/requirements.txt": ""}).git("init")
    repo.retros("init", *arguments)
    subprocess.run(["actionlint", ".github/workflows/retros-pages.yml"], cwd=repo.root, check=True)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("https://ada:p@ss@example.com/a/b@v1", "https://example.com/a/b@v1"),
        ("HTTPS://ada:pa/ss@example.com/a/b", "HTTPS://example.com/a/b"),
        ("git+ssh://git:tangerine@example.com/a/b", "git+ssh://git@example.com/a/b"),
        ("https://example.com:8443/a/b@v1", "https://example.com:8443/a/b@v1"),
        ("https://example.com/a.whl?password=tangerine", "https://example.com/a.whl"),
    ],
)
def test_no_password_of_the_source_is_kept(given, written):
    assert without_credentials(given) == written


def test_on_a_feature_branch_the_main_line_deploys(repo):
    repo.git("init", "-b", "master")
    repo.write({"a": ""}).commit("2026-01-01T00:00:01Z").git("checkout", "-b", "add-retros")
    repo.retros("init")
    assert 'branches: ["master"]' in (repo.root / ".github/workflows/retros-pages.yml").read_text("utf-8")


@pytest.mark.parametrize("file", [".github/workflows/docs.yml", ".gitlab-ci.yml", None], ids=str)
def test_a_site_that_is_published_already_gets_no_workflow_and_no_advice_to_switch(repo, file):
    repo.write({"mkdocs.yml": "site_name: Shop\n", file or "notes": "- run: mkdocs gh-deploy\n"})
    repo.commit("2026-01-01T00:00:01Z").git("branch", "other" if file else "gh-pages")
    said = repo.retros("init").stdout
    assert ("Settings > Pages" in said, "pip install" in said) == (False, True)
    assert not (repo.root / ".github/workflows/retros-pages.yml").exists()
    assert "Settings > Pages" in repo.retros("init", "--workflow").stdout


def test_the_site_in_a_folder_is_the_one_that_gets_the_plugin(repo):
    sites = dict.fromkeys(["website/mkdocs.yml", "tests/a/mkdocs.yml"], "site_name: Shop\n")
    repo.write(sites | {"retro/0012-a.md": retro()}).git("init")
    assert "1 document in retro/" in repo.retros("init").stdout
    assert not (repo.root / "mkdocs.yml").exists()
    repo.write({"handbook/mkdocs.yml": "site_name: Handbook\n"})
    assert "sites in handbook, website" in repo.retros("init", status=2).stderr


def test_init_says_which_pages_change_and_what_becomes_public(repo):
    draft = retro(13).replace("issue: 13", "issue: 13\ndraft: true")
    pages = {"docs/retro/0012-a.md": retro(), "docs/retro/0013-b.md": draft, "docs/guide.md": "# Guide\n"}
    said = repo.write(pages | {"mkdocs.yml": "site_name: Shop\n"}).retros("init").stdout
    assert "lead there:\n  docs/retro/0012-a.md\n" in said
    assert "cannot be read:\n  docs/retro/0013-b.md\n" in said
    assert "guide.md" not in said
    assert "subjects and file names" not in said
    assert "subjects and file names" in repo.configure({"git": True}).retros("init").stdout


def test_a_new_site_publishes_neither_the_remote_nor_a_marked_page_of_the_docs_folder(repo):
    repo.write({"docs/retro/0012-a.md": retro(), "docs/retro/private/0013-b.md": retro(13, "Quokkafish")}).git("init")
    repo.git("remote", "add", "origin", "https://git.example.com/quokkafish/shop.git")
    repo.retros("init", "--source", "https://example.com/acme/mkdocs-retros")
    assert [name for name, data in repo.build().contents().items() if b"quokkafish" in data.lower()] == []
