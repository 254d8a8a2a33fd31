import json
import posixpath
from urllib.parse import urlsplit

import pytest
import yaml
from support import Built, Html, Repo, retro, shop

HOSTILE = "<script>alert(1)</script> Promise<void> {{ x }} { #y } *a* & b"


@pytest.fixture(scope="module", params=[True, False], ids=["directory urls", "html urls"])
def sites(request, tmp_path_factory):
    repo = shop(Repo(tmp_path_factory.mktemp("export") / "shop"))
    more = "## Not `a` [link](https://example.com/?a=1&b=2) --8<-- :smile:\n\n<details>\n\n## In\n\n</details>\n"
    repo.write({"retro/0017-a.md": retro(17, HOSTILE, more=more), "docs/guide.md": "# Guide\n"})
    repo.configure(use_directory_urls=request.param).retros("export", "--format", "markdown", "-o", "../out")
    repo.retros("build", "-d", "../site")
    exported = Repo(repo.root.parent / "out")
    exported.run("zensical", "build", "--strict")
    return Built(repo.root.parent / "site"), Built(exported.root / "site")


def pages(site):
    return sorted(name for name in site.files if name.endswith(".html") and name != "404.html")


def test_zensical_builds_the_same_pages_with_no_dead_link(sites):
    ours, theirs = sites
    assert pages(theirs) == pages(ours)
    assert theirs.dead_links() == []


def test_each_page_has_the_same_text_anchors_and_links(sites):
    def read(site, name):
        article = site.article(name)
        links = [
            (site.file_at(name, url).replace("digest.txt", "digest.md") if parts.path else name, *parts[3:])
            for url in article.urls
            if (parts := urlsplit(url))
        ]
        ids = {id for id in article.ids if not id.startswith("__")}
        return "".join(article.text.split()), ids, links

    ours, theirs = sites
    for name in pages(ours):
        assert read(theirs, name) == read(ours, name), name


def test_a_title_stays_text(sites):
    _, theirs = sites
    for name in pages(theirs):
        assert "<script>alert" not in theirs.page(name).html
    (name,) = (name for name in pages(theirs) if posixpath.splitext(name)[0].startswith("retros/issues/17"))
    assert HOSTILE in theirs.page(name).text[:200]


def test_an_export_removes_only_what_it_wrote(repo):
    repo.write({"retro/0012-a.md": retro(), "retro/0013-b.md": retro(13), "out/docs/mine.md": "Mine."})
    repo.retros("export", "--format", "markdown", "-o", "out")
    (repo.root / "retro/0013-b.md").unlink()
    manifest = repo.root / "out/.retros-export.json"
    manifest.write_text(json.dumps({"files": [*json.loads(manifest.read_text())["files"], "../retro/0012-a.md"]}))
    repo.retros("export", "--format", "markdown", "-o", "out")
    assert not (repo.root / "out/docs/retros/issues/13.md").exists()
    assert (repo.root / "out/docs/mine.md").read_text() == "Mine."
    assert [document.path for document in repo.load().documents] == ["retro/0012-a.md"]


@pytest.mark.parametrize("folder", [".", "retro", "other"])
def test_an_export_refuses_a_folder_with_sources_or_a_file_that_it_would_replace(repo, folder):
    repo.write({"retro/0012-a.md": retro(), "other/mkdocs.yml": "site_name: Mine"})
    before = Built(repo.root).contents()
    repo.retros("export", "--format", "markdown", "-o", folder, status=2)
    assert Built(repo.root).contents() == before


def test_the_navigation_is_grouped_as_the_plugin_groups_it(sites):
    def labels(site):
        sidebar = site.page("").html.partition("md-sidebar--primary")[2].partition("md-sidebar--secondary")[0]
        return Html(sidebar.partition(">")[2]).text

    ours, theirs = sites
    exported = yaml.safe_load((theirs.folder.parent / "mkdocs.yml").read_text("utf-8"))["nav"]
    groups = [name for entry in exported for name, below in entry.items() if isinstance(below, list)]
    assert groups
    assert all(name in labels(ours) and name in labels(theirs) for name in groups)
