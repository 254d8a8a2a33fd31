import os
from urllib.parse import unquote

import pytest
from mkdocs.config import load_config
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
from support import retro

from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.git.commands import web_url
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.link.repository import repository

HUB, LAB = "https://github.com/acme/shop", "https://gitlab.com/acme/team/shop"
# the site's settings, and the edit link that a file outside `docs_dir` then has
SITES = {
    "plain": ({"repo_url": HUB, "edit_uri": "edit/trunk/docs/"}, f"{HUB}/edit/trunk/api/a.md"),
    "blob": ({"repo_url": HUB, "edit_uri": "blob/main/docs"}, f"{HUB}/blob/main/api/a.md"),
    "slash": ({"repo_url": HUB, "edit_uri": "edit/release/2.x/docs/"}, f"{HUB}/edit/release/2.x/api/a.md"),
    "absolute": ({"repo_url": HUB, "edit_uri": f"{LAB}/-/edit/dev/docs/"}, f"{LAB}/-/edit/dev/api/a.md"),
    "absolute alone": ({"edit_uri": f"{HUB}/edit/dev/docs/"}, f"{HUB}/edit/dev/api/a.md"),
    "sibling": ({"repo_url": HUB, "edit_uri": "../wiki/edit/main/docs/"}, f"{HUB[:-4]}wiki/edit/main/api/a.md"),
    "template": (
        {"repo_url": HUB, "edit_uri_template": "blob/dev/docs/{path}?plain=1"},
        f"{HUB}/blob/dev/api/a.md?plain=1",
    ),
    "query": ({"repo_url": HUB, "edit_uri_template": "?file=docs/{path!q}"}, f"{HUB}?file=api%2Fa.md"),
    "wiki": ({"repo_url": HUB, "edit_uri_template": "wiki/{path_noext}/_edit"}, f"{HUB}/edit/main/api/a.md"),
    "bitbucket": (
        {"repo_url": "https://bitbucket.org/acme/shop", "edit_uri": "src/dev/docs/"},
        "https://bitbucket.org/acme/shop/src/dev/api/a.md",
    ),
    "off": ({"repo_url": HUB, "edit_uri": ""}, None),
    "unknown host": ({"repo_url": "https://code.example.com/acme/shop"}, None),
}


def found(repo, folder="."):
    settings = project_settings(repo.root / folder)
    return repository(settings, git.checkout(settings.root))


@pytest.mark.parametrize(("config", "outside"), SITES.values(), ids=SITES)
def test_an_edit_link_is_the_one_that_mkdocs_makes(repo, config, outside):
    loaded = load_config(os.fspath(repo.configure(**config).root / "mkdocs.yml"))
    theirs = Page(None, File("retro/a b.md", loaded.docs_dir, loaded.site_dir, True), loaded).edit_url
    ours = found(repo)
    assert unquote(ours.edit_url("docs/retro/a b.md") or "") == unquote(theirs or "")
    assert ours.edit_url("api/a.md") == outside


def test_a_site_in_a_folder_links_from_the_top_of_the_repository(repo):
    config = f"site_name: S\nrepo_url: {HUB}\nedit_uri: edit/v/2/website/docs/\nplugins: [retros: {{root: ..}}]\n"
    repo.write({"website/mkdocs.yml": config}).git("init")
    assert found(repo, "website").file_url("api/a.py") == f"{HUB}/blob/v/2/api/a.py"


@pytest.mark.parametrize(
    ("url", "file", "commit", "issue"),
    [
        (HUB, "blob/main/a.py", "commit/abc", "issues/{issue}"),
        (LAB, "-/blob/main/a.py", "-/commit/abc", "-/issues/{issue}"),
        ("https://bitbucket.org/acme/shop", "src/main/a.py", "commits/abc", "issues/{issue}"),
        ("https://codeberg.org/acme/shop", "src/branch/main/a.py", "commit/abc", "issues/{issue}"),
    ],
)
def test_each_host_has_its_own_forms(repo, url, file, commit, issue):
    ours = found(repo.configure(repo_url=url))
    assert [ours.file_url("a.py"), ours.commit_url("abc"), ours.issue_url] == [
        f"{url}/{rest}" for rest in (file, commit, issue)
    ]


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@github.com:1234/shop.git", "https://github.com/1234/shop"),
        ("ssh://git@gitlab.example.com:2222/acme/shop.git", "https://gitlab.example.com/acme/shop"),
        ("https://ci:p@ss@gitlab.example.com:8443/acme/shop.git?a=b", "https://gitlab.example.com:8443/acme/shop"),
        ("git@github.com-work:acme/shop", HUB),
        ("../shop.git", None),
    ],
)
def test_a_remote_gives_its_page_without_credentials(remote, url):
    assert web_url(remote) == url


@pytest.mark.parametrize(
    ("remote", "base", "short"),
    [("gh:acme/shop", "git@github.com:", "gh:"), (HUB, "https://mirror.example.com/", "https://github.com/")],
)
def test_instead_of_expands_a_short_name_and_does_not_lead_to_a_mirror(repo, remote, base, short):
    repo.git("init")
    repo.git("remote", "add", "origin", remote)
    repo.git("config", f"url.{base}.insteadOf", short)
    assert found(repo).url == HUB


@pytest.mark.parametrize("main_line", ["master", "stable/1"])
def test_a_detached_head_links_to_its_branch(repo, main_line):
    repo.git("init", "-b", main_line)
    repo.configure(repo_url=HUB).commit("2026-01-01T00:00:01Z").git("checkout", "--detach")
    assert found(repo).branch == main_line


@pytest.mark.parametrize(("url", "pages"), [(HUB, HUB), (LAB, f"{LAB}/-")], ids=["GitHub", "GitLab"])
def test_a_built_site_links_to_the_editor_the_tracker_the_file_and_the_commit(repo, url, pages):
    repo.write({"api/retro/0012-a b.md": retro(more="See [it](../sync.py).\n"), "api/sync.py": ""}).configure(
        {"git": True}
    )
    repo.git("init", "-b", "trunk")
    repo.git("remote", "add", "origin", url.replace("https://", "git@").replace(".com/", ".com:") + ".git")
    repo.git("add", "-A")
    repo.git("commit", "-m", "Retry the sync (#12)")
    repo.git("checkout", "-b", "feature/x")
    site, sha = repo.build(), repo.git("rev-parse", "HEAD").strip()
    urls = {*site.article("retros/files/api/retro/0012-a-b/").urls, *site.article("retros/issues/12/").urls}
    expected = {"edit/trunk/api/retro/0012-a%20b.md", "issues/12", "blob/trunk/api/sync.py", f"commit/{sha}"}
    assert {f"{pages}/{rest}" for rest in expected} <= urls
