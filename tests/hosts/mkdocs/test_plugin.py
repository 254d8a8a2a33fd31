import json
from xml.etree import ElementTree

import pytest
from support import PNG, Repo, retro, shop

FILES = "retros/files"
RETRO = f"{FILES}/packages/api/docs/retro/0012-retry/"
IN_DOCS = f"{FILES}/docs/retro/0014-labels/"
STRICTEST = {"omitted_files": "warn", "absolute_links": "warn", "unrecognized_links": "warn", "anchors": "warn"}


def navigation(site, url=""):
    html = site.page(url).html
    return html[html.index("md-nav--primary") : html.index("md-sidebar--secondary")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = shop(Repo(tmp_path_factory.mktemp("plugin") / "shop"))
    repo.configure(site_url="https://example.com/shop/", repo_url="https://github.com/acme/shop", validation=STRICTEST)
    return repo.build()


def test_a_site_under_a_sub_path_has_no_dead_link(site):
    assert site.dead_links() == []


def test_sources_are_found_in_and_outside_docs_dir_under_any_name(site):
    documents = json.loads(site.files["retros/data.json"].read_bytes())["documents"]
    assert {".agents/retros/0015-tax.md", "notes/retro/0013 café menu.md", "docs/retro/0014-labels.md"} < {
        document["path"] for document in documents
    }
    assert all(site.file_at("", document["url"]) in site.files for document in documents)


def test_no_address_has_a_part_that_starts_with_a_dot(site):
    assert [name for name in site.files if "/." in f"/{name}"] == []


@pytest.mark.parametrize("url", [RETRO, IN_DOCS])
def test_an_image_beside_a_retro_is_published(site, url):
    (image,) = (name for name in site.links_from(url) if name.endswith(".png"))
    assert site.files[image].read_bytes() == PNG


def test_an_own_page_still_links_to_a_file_that_was_taken_over(site):
    assert f"{IN_DOCS}index.html" in site.links_from("guide/")


def test_a_retro_links_to_an_own_page(site):
    assert "guide/index.html" in site.links_from(IN_DOCS)


def test_the_old_address_of_a_taken_over_file_forwards(site):
    assert f"../../{IN_DOCS}" in site.page("retro/0014-labels/").urls


def test_only_index_pages_are_in_the_navigation(site):
    assert 'href="guide/"' in navigation(site)
    assert 'href="retros/friction/"' in navigation(site)
    assert "0014" not in navigation(site)


def test_pages_of_one_group_share_a_sub_section_and_others_stand_alone(site):
    shown = navigation(site)
    order = ["Overview", "What happened", 'href="retros/issues/"', "What hurts", 'href="retros/friction/"', "Health"]
    assert sorted(order, key=shown.index) == order
    assert shown.count('data-md-level="2"') == sum(name in shown for name in ("What happened", "What hurts", "What we"))


@pytest.mark.parametrize("url", ["retros/", "retros/friction/", "retros/issues/12/", RETRO])
def test_every_page_can_be_skipped_to_its_title(site, url):
    page = site.page(url)
    (skip,) = (attrs["href"] for _, attrs in page.tags if attrs.get("class") == "md-skip")
    assert skip == "#" + next(attrs["id"] for tag, attrs in page.tags if tag == "h1")


def test_a_document_has_an_edit_link(site):
    assert "https://github.com/acme/shop/edit/main/packages/api/docs/retro/0012-retry.md" in site.article(RETRO).urls


def test_sites_of_one_name_have_feeds_of_their_own_and_a_move_shows_no_retro_as_new(repo):
    repo.write({"retro/0012-a.md": retro()})
    sites = (repo.configure(site_url=f"https://{name}.example.com/").build(name) for name in "ab")
    one, other = (ElementTree.parse(site.files["retros/feed.xml"]) for site in sites)
    assert one.findtext("{*}id") != other.findtext("{*}id")
    assert one.findtext("{*}entry/{*}id") == other.findtext("{*}entry/{*}id") is not None


def test_the_feed_is_atom_with_whole_urls_of_real_pages(site):
    atom = "{http://www.w3.org/2005/Atom}"
    feed = ElementTree.parse(site.files["retros/feed.xml"]).getroot()
    entries = feed.findall(f"{atom}entry")
    assert len({entry.findtext(f"{atom}id") for entry in entries}) == len(entries) > 3
    assert feed.findtext(f"{atom}author/{atom}name")
    for element in (feed, *entries):
        assert all(len(element.findall(atom + name)) == 1 for name in ("id", "title", "updated"))
        assert element.findtext(f"{atom}updated").endswith("Z")
        url = element.find(f"{atom}link").get("href")
        assert site.file_at("", url.removeprefix("https://example.com/shop/")) in site.files
    assert "../retros/feed.xml" in site.page("retros/").urls


def test_a_nav_keeps_its_titles_and_places_the_overview_without_directory_urls(repo):
    nav = ["index.md", {"Lessons": "retros/index.md"}, {"More": ["guide.md", {"Our labels": "retro/0014-labels.md"}]}]
    site = shop(repo).configure(nav=nav, use_directory_urls=False, validation=STRICTEST).build()
    assert site.dead_links() == []
    shown = navigation(site)
    order = ["Lessons", 'href="retros/friction/index.html"', "More", IN_DOCS.rstrip("/") + ".html", "Our labels"]
    assert sorted(order, key=shown.index) == order


def test_a_nav_that_does_not_name_us_gets_one_section_under_the_prefix_and_title(repo):
    shop(repo).write({"docs/guide.md": "# Guide\n"})
    site = repo.configure({"prefix": "team/lessons", "title": "Q&A"}, nav=["index.md", "guide.md"]).build()
    assert site.dead_links() == []
    assert "Q&amp;A" in navigation(site)
    assert 'href="team/lessons/issues/"' in navigation(site)


def test_with_no_retros_a_page_says_how_to_start(repo):
    site = repo.configure().build()
    assert "retros new" in site.article("retros/").text
    assert site.dead_links() == []


@pytest.mark.parametrize("name", ["index.md", "README.md"])
def test_an_own_page_at_the_prefix_is_left_alone(repo, name):
    repo.write({f"docs/retros/{name}": "# How we do it\n\nSee [one](0012-a.md).\n", "docs/retros/0012-a.md": retro()})
    site = repo.configure().build()
    assert "How we do it" in site.article("retros/").text
    assert 'href="retros/overview/"' in navigation(site)
    assert site.dead_links() == []


def test_a_site_overrides_and_extends_our_templates(repo):
    extended = '{% extends "retros/default/issues.html" %}{% block header %}<p>Ask Ines.</p>{% endblock %}'
    repo.write({"retro/0012-a.md": retro(), "own/retros/notice.html": "Internal.", "own/retros/issues.html": extended})
    site = repo.configure(theme={"name": "material", "font": False, "custom_dir": "own"}).build()
    assert all(text in site.article("retros/issues/").text for text in ("Internal.", "Ask Ines.", "Retry the sync"))
    repo.write({"own/retros/notice.html": "\n{% if %}"})
    assert "notice.html:2" in repo.run("mkdocs", "build", status=1).stderr


@pytest.mark.parametrize(("mode", "found"), [("retros", {"cache"}), ("full", {"cache", "walrus"}), ("off", set())])
def test_the_search_option_says_how_much_is_indexed(repo, mode, found):
    plan = "# Plan: #12\n\n## Goal\n\nRetry.\n\n## Risks\n\nA walrus.\n"
    site = repo.write({"retro/0012-a.md": retro(), "plans/0012-a.md": plan}).configure({"search": mode}).build()
    index = site.files["search/search_index.json"].read_text("utf-8")
    assert {word for word in ("cache", "walrus") if word in index} == found


@pytest.mark.parametrize(
    ("options", "message"),
    [({"prefx": "a"}, "did you mean 'prefix'"), ({"git": "maybe"}, "true or false"), ({"root": "no"}, "not a folder")],
)
def test_a_wrong_option_stops_mkdocs_with_its_cause(repo, options, message):
    assert message in repo.configure(options).run("mkdocs", "build", status=1).stderr


def test_a_page_outside_the_navigation_keeps_its_contents_under_toc_integrate(repo):
    theme = {"name": "material", "font": False, "features": ["toc.integrate"]}
    site = repo.write({f"notes/retro/00{n}-a.md": retro(n) for n in (12, 13)}).configure(theme=theme).build()
    sidebar = site.page("retros/files/notes/retro/0013-a/").html.partition("<article")[0]
    assert 'href="#session-summary"' in sidebar
    assert "0012-a" not in sidebar
    assert site.dead_links() == []


def test_any_site_url_gives_a_well_formed_feed(repo):
    site = repo.write({"retro/0012-a.md": retro()}).configure(site_url='https://example.com/a"b&<c>/').build()
    links = ElementTree.parse(site.files["retros/feed.xml"]).iter("{http://www.w3.org/2005/Atom}link")
    assert next(links).get("href") == "https://example.com/a%22b&%3Cc%3E/retros/"
