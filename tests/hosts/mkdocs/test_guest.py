"""Each kind of site is built without the plugin and with it, and the two are compared.

Whatever has "Quokkafish" in it, or in its name, is withheld, and must be in no file that is ours.
"""

import json
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

import pytest
import yaml
from support import PNG, Built, Repo, retro

from mkdocs_retros.collect.project import parse_config, project_settings
from mkdocs_retros.hosts.cli.publicity import page_changes
from mkdocs_retros.pipeline import Reader

OUR_ANCHOR = re.compile(r'<span id="[^"]*"></span>')
BLOCKS = '!!! note\n\n    Mind.\n\n=== "Linux"\n\n    A tab.\n\n--8<-- "CONTACTS.txt"\n\n## Limits { #caps }\n\nFew.\n'
EXTENSIONS = ["admonition", "attr_list", "pymdownx.snippets", "pymdownx.superfences", "pymdownx.tabbed"]
STRICTEST = {"unrecognized_links": "warn", "anchors": "warn"}
PASSWORD = "Fictional-" + "tangerine-47-" * 3
TOKEN = "gh" + "p_" + "a1B2c3" * 6


def marked(issue, front_matter, title="Retry the sync", **more):
    return retro(issue, title, **more).replace("---\n", f"---\n{front_matter}\n", 1)


def post(front_matter, title):
    return f"---\n{front_matter}\n---\n# {title} postmortem\n\n## What went wrong\n\n- The disk filled.\n"


@dataclass
class Kind:
    plugins: list
    files: dict
    counted: set  # besides the two of every site
    moved: set = field(default_factory=lambda: {"retro/0001-a/index.html"})
    removed: set = field(default_factory=set)
    config: dict = field(default_factory=dict)
    env: dict = field(default_factory=dict)
    config_file: str = "mkdocs.yml"


COMMON = {
    "docs/index.md": "# Shop\n\nSee [the first](retro/0001-a.md#what-went-well).\n",
    "docs/retro/0001-a.md": retro(1),
    "api/retro/0002-a.md": retro(2, "Quote ${{ github.ref }} in CI"),
}
KINDS = {
    "extensions": Kind(
        ["tags", "macros", "git-authors", {"redirects": {"redirect_maps": {"old.md": "retro/0001-a.md"}}}, "mike"],
        {
            "CONTACTS.txt": "Call the desk.\n",
            "docs/incident-response.md": f"# Incident response\n\n{BLOCKS}",
            "docs/query-plans.md": f"# Query plans\n\n{BLOCKS}",
            "docs/plans/pro.md": f"# Pro plan\n\n{BLOCKS}",
            "docs/topics.md": "# Topics\n\n<!-- material/tags -->\n\n[An item](retro/0003-a.md#caps)\n",
            "docs/roadmap.md": "# Roadmap\n\n!!! note\n\n    Soon.\n\n## Steps\n\n- [x] Seat\n- [ ] Tip\n- [ ] Pay\n",
            "docs/retro/0003-a.md": retro(
                3, friction=["`other` — one.", "`rabbit-hole` — a slow walrus."], more=BLOCKS
            ),
            "docs/retro/0004-a.md": retro(4, more="Built for {{ config.site_name }}.\n"),
            "docs/retro/0005-a.md": marked(5, "tags: [payments]"),
            "docs/retro/0006-a.md": marked(6, "search: {exclude: true}", more="An unsearched ocelot.\n"),
            "api/retro/0007-a.md": marked(7, "search:\n  exclude: true", more="An unsearched ocelot.\n"),
        },
        {"docs/roadmap.md", "api/retro/0007-a.md", *(f"docs/retro/000{n}-a.md" for n in (3, 4, 5, 6))},
        config={"markdown_extensions": EXTENSIONS},
        env={"MIKE_DOCS_VERSION": "1.2"},
    ),
    "hiding": Kind(
        ["meta", "blog", {"exclude": {"glob": ["retro/*-glob.md"], "regex": [".*-regex"]}}, "encryptcontent"],
        {
            "docs/blog/index.md": "# Blog\n",
            "docs/blog/posts/outage-postmortem.md": post("date: 2026-03-01", "March"),
            "docs/blog/posts/draft-postmortem.md": post("date: 2026-03-02\ndraft: true", "Quokkafish"),
            "docs/blog/posts/wip/.meta.yml": "draft: true\n",
            "docs/blog/posts/wip/outage-postmortem.md": post("date: 2026-03-03", "Quokkafish"),
            "docs/.private/retro/0003-a.md": retro(3, "Quokkafish"),
            "docs/templates/retro/0004-a.md": retro(4, "Quokkafish"),
            "docs/retro/0005-glob.md": retro(5, "Quokkafish"),
            "docs/retro/0006-regex.md": retro(6, "Quokkafish"),
            "docs/retro/0007-a.md": marked(7, f"title: Locked\npassword: {PASSWORD}", more="Quokkafish\n"),
            "docs/retro/0008-a.md": marked(
                8, "draft: true", "Quokkafish", more="![](quokkafish%20a.png) ![](both.png)\n"
            ),
            "docs/retro/0009-excluded.md": marked(9, "draft: true", "Quokkafish"),
            "docs/retro/0012-excluded.md": retro(12, "An ordinary page"),
            "docs/retro/0010-a.md": retro(10, "Quokkafish"),
            "api/retro/0011-a.md": marked(11, "draft: yes", more='<img src="../../docs/img/quokkafish.png">\n'),
            "docs/retro/quokkafish a.png": PNG,
            "docs/retro/both.png": PNG,
            "docs/img/quokkafish.png": PNG,
            "docs/guide.md": "---\ndraft: true\n---\n# Guide\n\n![](retro/both.png)\n",
        },
        {"docs/blog/posts/outage-postmortem.md"},
        removed={
            "retro/0008-a/index.html",
            "retro/0009-excluded/index.html",
            "retro/quokkafish a.png",
            "img/quokkafish.png",
        },
        config={"draft_docs": "0010-*"},
    ),
    "rss": Kind(
        [{"rss": {"use_material_social_cards": False}}], {}, set(), moved=set(), config={"site_description": "A"}
    ),
    "i18n": Kind(
        [{"i18n": {"languages": [{"locale": "en", "name": "En", "default": True}, {"locale": "fr", "name": "Fr"}]}}],
        {
            "docs/retro/0001-a.fr.md": retro(1, "Réessayer"),
            "docs/retro/0003-a.md": marked(3, "draft: true", "Quokkafish"),
        },
        set(),
        moved=set(),
        removed={"retro/0003-a/index.html", "fr/retro/0003-a/index.html"},
    ),
    "monorepo": Kind(
        ["monorepo"],
        {
            "web/mkdocs.yml": "site_name: web\nnav: [index.md]\n",
            "web/docs/index.md": "# Web\n",
            "web/docs/retro/0003-a.md": retro(3),
            "web/docs/retro/0004-a.md": marked(4, "draft: true", "Quokkafish"),
            "web/docs/.old/retro/0005-a.md": retro(5, "Quokkafish"),
            "docs/retro/0006-a.md": marked(6, "draft: true", "Quokkafish"),
        },
        {"web/docs/retro/0003-a.md"},
        moved={"retro/0001-a/index.html", "web/retro/0003-a/index.html"},
        removed={"web/retro/0004-a/index.html", "retro/0006-a/index.html"},
        config={"nav": ["index.md", "retro/0001-a.md", {"Web": "!include ./web/mkdocs.yml"}]},
    ),
    "elsewhere": Kind(
        ["awesome-nav"],
        {
            "docs/.nav.yml": "nav:\n  - index.md\n  - First: retro/0001-a.md\n",
            "docs/retro/0003-a.md": retro(3, "Quokkafish"),
        },
        set(),
        config={"docs_dir": "../docs", "exclude_docs": "0003-*"},
        config_file="config/mkdocs.yml",
    ),
}
IN_A_GROUP = {"group": {"enabled": True, "plugins": [{"retros": {"exclude": ["*-excluded.md"]}}]}}


@dataclass
class Pair:
    kind: Kind
    repo: Repo
    alone: Built
    site: Built


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    built = {}

    def build(repo, kind, name, plugins):
        theme = {"name": "material", "font": False}
        config = {"site_name": "Shop", "site_url": "https://example.com/", "theme": theme, "validation": STRICTEST}
        repo.write({kind.config_file: yaml.safe_dump(config | kind.config | {"plugins": ["search", *plugins]})})
        folder = repo.root.parent / name
        repo.run("mkdocs", "build", "--strict", "-f", kind.config_file, "-d", folder, env=kind.env)
        return Built(folder)

    def pair(name):
        if name not in built:
            kind = KINDS[name]
            repo = (
                Repo(tmp_path_factory.mktemp(name) / "shop").write(COMMON | kind.files).commit("2026-03-05T00:00:01Z")
            )
            alone = build(repo, kind, "alone", kind.plugins)
            built[name] = Pair(
                kind,
                repo,
                alone,
                build(repo, kind, "site", [*kind.plugins, IN_A_GROUP if name == "hiding" else "retros"]),
            )
        return built[name]

    return pair


def exported(site):
    return {
        document["path"]: document for document in json.loads(site.files["retros/data.json"].read_bytes())["documents"]
    }


def leaks(site):
    return [file for file, data in site.contents().items() if b"quokkafish" in (data + file.encode()).lower()]


def searched(site):
    return json.loads(site.files["search/search_index.json"].read_bytes())["docs"]


@pytest.mark.parametrize("name", KINDS)
def test_a_site_is_whole_and_keeps_what_it_withheld(pairs, name):
    pair = pairs(name)
    kind, alone, site = pair.kind, pair.alone, pair.site
    assert alone.files.keys() - site.files.keys() == kind.removed

    pages = {
        page for page, path in alone.files.items() if page.endswith("index.html") and "<article" in path.read_text()
    }
    assert {page for page in pages - kind.removed if "<article" not in site.page(page).html} == kind.moved
    # The home page links to a retro that may have moved, and a locked page is encrypted anew each time.
    for page in pages - kind.removed - kind.moved - {"index.html", "retro/0007-a/index.html"}:
        assert OUR_ANCHOR.sub("", site.article(page).html) == alone.article(page).html, page
    gone = tuple(page.removesuffix("index.html") for page in kind.moved | kind.removed | {"retro/0007-a/"})
    assert [e for e in searched(alone) if e not in searched(site) and not e["location"].startswith(gone)] == []
    assert set(site.dead_links()) <= set(alone.dead_links())

    assert leaks(site) == []
    assert exported(site).keys() == {"docs/retro/0001-a.md", "api/retro/0002-a.md"} | kind.counted
    assert {document.path for document in pair.repo.load().documents} == exported(site).keys()


def test_a_link_to_an_entry_lands_on_it_in_a_page_that_the_site_renders(pairs):
    site = pairs("extensions").site
    assert exported(site)["docs/retro/0003-a.md"]["url"] == "retro/0003-a/"
    assert "../../../retro/0003-a/#friction-2" in site.article("retros/friction/rabbit-hole/").urls
    html = site.article("retro/0003-a/").html
    assert '<li><span id="friction-1"></span><code>other</code>' in html
    assert '<li><span id="friction-2"></span><code>rabbit-hole</code>' in html
    assert "../../../../../retro/0003-a/" in site.page("retros/files/docs/retro/0003-a/").urls


def test_a_roadmap_that_the_site_renders_still_has_its_progress_drawn(pairs):
    assert "3 steps" in pairs("extensions").site.article("retros/files/docs/roadmap/").text


def test_what_front_matter_keeps_out_of_search_stays_out(pairs):
    site = pairs("extensions").site
    assert "ocelot" in site.article("retros/files/api/retro/0007-a/").text
    assert "ocelot" not in json.dumps(searched(site))


def test_other_plugins_get_their_way_and_run_no_title(pairs):
    site = pairs("extensions").site
    assert "Quote ${{ github.ref }} in CI" in site.page("retros/issues/2/").text
    assert "../retros/files/docs/retro/0001-a/" in site.page("old/").urls
    assert "https://example.com/1.2/retros/feed.xml" in site.files["retros/feed.xml"].read_text("utf-8")


def test_a_sites_feed_has_the_same_items(pairs):
    pair = pairs("rss")
    before, after = (ElementTree.parse(built.files["feed_rss_created.xml"]) for built in (pair.alone, pair.site))
    assert [guid.text for guid in after.iter("guid")] == [guid.text for guid in before.iter("guid")] != []


def test_each_language_has_our_pages_and_they_link_to_its_translations(pairs):
    site, page = pairs("i18n").site, "fr/retros/issues/1/index.html"
    assert "fr/retro/0001-a/index.html" in site.links_from(page)
    switch = {attrs["href"] for tag, attrs in site.page(page).tags if tag == "a" and attrs.get("hreflang") == "en"}
    assert {site.file_at(page, url) for url in switch} == {"retros/issues/1/index.html"}


def test_our_section_is_in_the_navigation_of_a_site_with_a_folder_for_each_language(repo):
    repo.write(
        {"docs/en/index.md": "# Shop\n", "docs/en/retro/0001-a.md": retro(1), "docs/fr/retro/0001-a.md": retro(1)}
    )
    options = KINDS["i18n"].plugins[0]["i18n"] | {"docs_structure": "folder"}
    (repo.configure(plugins=["retros", {"i18n": options}]).root / "docs/index.md").unlink()
    site = repo.build()
    assert "retros/issues/" in site.page("fr/").urls
    assert list(exported(site)) == ["docs/en/retro/0001-a.md"]


def test_awesome_nav_keeps_its_titles_and_gets_our_groups(pairs):
    sidebar = pairs("elsewhere").site.page("").text
    order = ["First", "Retros", "Overview", "What happened", "Health"]
    assert sorted(order, key=sidebar.index) == order


@pytest.mark.parametrize("name", ["extensions", "hiding"])
def test_the_changes_that_are_foretold_are_those_that_a_build_makes(pairs, name):
    pair = pairs(name)
    file = pair.repo.root / "mkdocs.yml"
    changes = page_changes(Reader().read(project_settings(pair.repo.root)), parse_config(file.read_text(), file))
    assert changes.moved == ["docs/retro/0001-a.md"]
    assert set(changes.kept) == {path for path in pair.kind.counted if path.startswith("docs/")}
    gone = {f"docs/{page.removesuffix('/index.html')}.md" for page in pair.kind.removed if page.endswith(".html")}
    assert set(changes.removed) == gone


def test_what_only_our_option_excludes_is_still_a_page_of_the_site(pairs):
    assert "An ordinary page" in pairs("hiding").site.article("retro/0012-excluded/").text


def test_zensical_on_its_own_publishes_a_draft_as_the_manual_warns(repo):
    repo.write({"docs/retro/0001-a.md": marked(1, "draft: true", "Quokkafish")}).configure().run("zensical", "build")
    assert "retro/0001-a/index.html" in leaks(Built(repo.root / "site"))


def test_the_command_withholds_what_the_plugin_does(pairs):
    repo = pairs("hiding").repo
    repo.retros("build", "-d", repo.root.parent / "command")
    site = Built(repo.root.parent / "command")
    assert leaks(site) == []
    assert exported(site).keys() == exported(pairs("hiding").site).keys()


def test_behind_one_password_nothing_is_written_in_the_clear(repo):
    repo.write({"api/retro/0001-a.md": retro(1, more="Quokkafish\n", friction=["`other` — a quokkafish."])})
    site = repo.configure(plugins=["search", "retros", {"encryptcontent": {"global_password": PASSWORD}}]).build()
    assert "retros/files/api/retro/0001-a/index.html" in site.files
    assert leaks(site) == []


def test_what_any_plugin_hides_is_withheld_and_a_secret_is_masked_where_the_site_renders(repo):
    hook = (
        "from mkdocs.plugins import event_priority\n\n@event_priority(-100)\ndef on_files(files, config):\n"
        "    files.remove(files.get_file_from_path('retro/0001-a.md'))\n"
    )
    repo.write({"hook.py": hook, "docs/retro/0001-a.md": retro(1, "Quokkafish")})
    repo.write({"docs/blog/posts/postmortem.md": post("date: 2999-01-01", "Quokkafish"), "docs/blog/index.md": "# B\n"})
    repo.write(
        {"api/retro/0003-a.md": retro(3, more="![](a.svg)\n"), "api/retro/a.svg": f"<svg><text>{TOKEN}</text></svg>"}
    )
    repo.write({"docs/retro/0002-a.md": marked(2, "hide: [toc]", more=f"Pushed with {TOKEN}.\n")})
    peers = [{"redirects": {"redirect_maps": {"a.md": "retros/index.md"}}}, {"blog": {"draft_if_future_date": True}}]
    repo.configure(hooks=["hook.py"], plugins=["search", "retros", *peers])
    site = repo.build()
    assert "Pushed with" in site.article("retro/0002-a/").text
    assert [file for file, data in site.contents().items() if b"Quokkafish" in data or TOKEN.encode() in data] == []
