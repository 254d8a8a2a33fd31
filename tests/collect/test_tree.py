import pytest
from support import Repo, retro


def found(repo):
    return [document.path for document in repo.load().documents]


@pytest.mark.parametrize("in_git", [True, False])
def test_ignored_dependency_and_build_folders_are_skipped(repo, in_git):
    folders = ("node_modules/a", "dist", "packages/site", "scratch")
    repo.write({f"{folder}/retro/0012-a.md": retro() for folder in folders} | {".gitignore": "scratch/\n"})
    if in_git:
        repo.git("init")
    assert found(repo) == ["packages/site/retro/0012-a.md"]


def test_a_nested_repository_is_read_only_if_include_names_it(repo):
    repo.git("init")
    files = {".gitignore": "*-own.md\n", "retro/0012-a.md": retro(), "retro/0013-own.md": retro(13)}
    Repo(repo.root / "api").write(files).commit("2026-03-04T00:00:01Z")
    assert found(repo) == found(repo.configure({"include": ["*.md", "!index.md"]})) == []
    assert found(repo.configure({"include": ["api/retro/0012-*"]})) == ["api/retro/0012-a.md"]


def test_include_overrules_gitignore_and_exclude_overrules_include(repo):
    repo.write({".gitignore": "notes/\n", "notes/a.md": retro(), "notes/b.md": retro(13), "retro/c.md": retro(14)})
    assert found(repo.configure({"include": ["notes/*.md"], "exclude": ["b.md"]})) == ["notes/a.md"]
