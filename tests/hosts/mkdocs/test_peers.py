"""The plugin under other themes and hosts, and beside other plugins."""

import json

from support import shop


def test_the_default_theme_builds(repo):
    site = shop(repo).configure(theme="mkdocs").build()
    assert site.dead_links() == []
    assert "the queue had a retry" in site.files["search/search_index.json"].read_text("utf-8")


def test_properdocs_builds_the_same_pages(repo):
    ours, theirs = shop(repo).configure().build(), repo.build("proper", program="properdocs")
    assert theirs.files.keys() == ours.files.keys()
    assert theirs.article("retros/issues/12/").html == ours.article("retros/issues/12/").html


def test_search_tags_offline_and_git_dates_work_beside_us(repo):
    plugins = ["retros", "search", "tags", "offline", "git-revision-date-localized"]
    shop(repo).write({"docs/tagged.md": "---\ntags: [howto]\n---\n\n# Tagged\n\n<!-- material/tags -->\n"})
    site = repo.configure(plugins=plugins).commit("2026-05-01T10:00:01Z").build()
    assert site.dead_links() == []
    assert "May 1, 2026" in site.page("guide.html").text
    assert "May 1, 2026" in site.page("retros/files/docs/retro/0014-labels.html").text
    assert "howto" in site.article("tagged.html").text
    index = json.loads(site.files["search/search_index.json"].read_bytes())
    assert "retros/issues/12.html" in {entry["location"] for entry in index["docs"]}
