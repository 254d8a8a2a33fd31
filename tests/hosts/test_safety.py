import json

import pytest
from support import PNG, Repo, retro

HOSTILE = '</title><script>alert("x")</script> Promise<void> {{ 7*7 }}'


def draft(issue):
    return retro(issue, "Narwhal").replace("---\n", "---\ndraft: true\n", 1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    outside = Repo(tmp_path_factory.mktemp("safety")).write({"out/0001-a.md": retro(1, "Ocelot"), "out/a.png": PNG})
    links = "![a](../../out/a.png) ![b](b.png) ![c](away/a.png) [d](../../out/0001-a.md) ![e](e.svg) [f](0020-a.md)"
    repo = Repo(outside.root / "shop").write(
        {
            "retro/0012-a.md": retro(title=HOSTILE, friction=["`../../../../escape` — a label."], more=links),
            "retro/e.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>',
            "retro/0020-a.md": draft(20),
            "docs/retro/0021-a.md": draft(21),
            "docs/retro/0022-a.txt": draft(22),
            "docs/retro/0023-a.md": retro(23, "Narwhal"),
            "docs/retro/0024-a.md": retro(24, "Narwhal"),
            "retro/0025-a.md": retro(25, "Narwhal"),
            "docs/retro/0026-a.md": retro(26, HOSTILE),
            "docs/retro/0028-a.md": retro(28).replace("---\n", "---\ntemplate: 404.html\n", 1),
        }
    )
    (repo.root / "retro/b.png").symlink_to(outside.root / "out/a.png")
    (repo.root / "retro/away").symlink_to(outside.root / "out")
    (repo.root / "retro/0027-a.md").symlink_to("0025-a.md")
    return repo.configure(
        {"exclude": ["0025-*"]},
        site_url="https://example.com/",
        exclude_docs="0023-*",
        draft_docs="0024-*",
        nav=["index.md", "retro/0026-a.md", {"Narwhal": [{"Narwhal": "retro/0021-a.md"}]}],
    ).build()


def test_a_draft_or_an_excluded_file_appears_nowhere(site):
    marks = (b"Narwhal", b"0021-a", b"0022-a", b"0023-a", b"0024-a", b"0025-a", b"0027-a")
    assert [name for name, data in site.contents().items() if any(m in data + name.encode() for m in marks)] == []
    # That page has asked the site for a template without its headings.
    assert [link for link in site.dead_links() if link[0] != "retro/0028-a/index.html"] == []


def test_nothing_outside_the_root_and_no_active_image_is_published(site):
    assert [name for name, data in site.contents().items() if data == PNG or b"Ocelot" in data] == []
    assert "retros/files/retro/e.svg" not in site.files


def test_no_label_writes_outside_the_site(site):
    assert {path.name for path in site.folder.parent.iterdir()} == {"out", "shop", "site"}


def test_a_title_stays_text_in_pages_the_navigation_and_search(site):
    assert [name for name, data in site.contents().items() if name.endswith(".html") and b"<script>al" in data] == []
    assert "Promise<void> {{ 7*7 }}" in site.page("").text
    html = site.page("retros/issues/12/").html
    assert "Promise&lt;void&gt;" in html[html.index("<title>") : html.index("</title>")]
    for entry in json.loads(site.files["search/search_index.json"].read_bytes())["docs"]:
        assert "<script" not in entry["title"] + entry["text"]
        assert "<void" not in entry["title"] + entry["text"]


def test_front_matter_does_not_choose_the_template_of_our_page(site):
    assert "Shipped it." in site.article("retros/files/docs/retro/0028-a/").text


def test_refused_files_in_docs_dir_fail_only_a_strict_build(repo):
    repo.write(
        {
            "../secret.md": retro(1, "Ocelot"),
            "docs/retro/0012-a.md": retro(),
            "docs/retro/binary.md": bytes(range(256)) * 9,
            "docs/retro/huge.md": b"a" * 6 * 2**20,
            "docs/retro/0013-latin.md": retro(13, "Café").encode("cp1252"),
        }
    ).configure()
    for name, target in {"away": "../../../secret.md", "broken": "nothing", "loop": "loop.md"}.items():
        (repo.root / f"docs/retro/{name}.md").symlink_to(target)
    log = repo.run("mkdocs", "build").stderr
    for code in ("binary-file", "too-large", "outside-root", "unreadable"):
        assert f".md:1: error {code}: " in log
    assert (repo.root / "site/retros/issues/13/index.html").exists()
    assert not (repo.root / "site/retro/away").exists()
    repo.run("mkdocs", "build", "--strict", status=1)
