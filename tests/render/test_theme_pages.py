import csv
import html
import io
import re

import pytest
import yaml
from support import Repo, retro

from mkdocs_retros.link.entry_ids import id_of

HEREDOC = "appended notes through a heredoc, which mangled the dashes. Impact: a failed CI run."
LOCKS = [f"the lockfile drifted from the manifest in {place}." for place in ("billing", "search", "checkout", "admin")]
LOOSE = [
    "ship-it-bot timed out behind the proxy.",
    "ship-it-bot faded the banner colours.",
    "ship-it-bot doubled a tag.",
]
RULE = "### Changes made\n\n1. `AGENTS.md` — never append notes through a heredoc.\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("themes") / "shop")
    retros = [
        [HEREDOC, LOCKS[0]],
        [HEREDOC, LOCKS[1]],
        [HEREDOC, LOCKS[2]],
        [LOCKS[3], LOOSE[0]],
        [LOOSE[1]],
        [LOOSE[2]],
    ]
    for number, texts in enumerate(retros, 1):
        friction, more = [f"`other` — {text}" for text in texts], RULE if number == 3 else ""
        repo.write(
            {f"notes/retro/{number:04}-a.md": retro(number, "A", f"2026-03-0{number}T10:00:01Z", friction, more)}
        )
    named = ", ".join(map(id_of, LOCKS[:3]))
    repo.write(
        {"retro-themes.yml": f"themes:\n- name: Locks <b>drift</b>\n  id: locks\n  group: Builds\n  items: [{named}]\n"}
    )
    return repo.configure(site_url="https://example.com/shop")


@pytest.fixture(scope="module")
def site(shop):
    return shop.build()


@pytest.fixture(scope="module")
def themes(shop):
    return shop.export()["themes"]


def test_the_export_has_firm_group_verdict_and_what_is_only_suggested(themes):
    assert [(t["firm"], t["group"], t["verdict"], len(t["suggested_items"])) for t in themes] == [
        (True, None, "holding", 0),
        (True, "Builds", "no-change", 1),
        (False, None, None, 0),
    ]


@pytest.mark.parametrize(
    ("url", "order"),
    [("retros/themes/", ["Appended", "Locks <b>drift</b>"]), ("retros/themes/by/count/", ["Locks <b>", "Appended"])],
)
def test_the_list_is_by_cost_or_by_count_with_loose_suggestions_apart(site, url, order):
    text = site.article(url).text
    places = [text.index(words) for words in (*order, "Loose suggestions", "-it-bot")]
    assert places == sorted(places)


def test_each_verdict_has_a_list(site):
    holding = site.article("retros/themes/verdict/holding/").text
    assert "Appended notes" in holding
    assert "Locks" not in holding
    assert "-it-bot" not in site.article("retros/themes/verdict/no-change/").text


def test_a_themes_page_shows_the_rates_and_what_followed_the_change(site, themes):
    text = site.article(themes[0]["url"]).text
    wanted = ("Holding.", "100% (3 of 3 retros)", "0% (0 of 3 retros)", "Not seen in the 3 retros since.", "3 rework")
    assert [words for words in wanted if words not in text] == []
    assert f"retros themes --accept {themes[0]['id']}" in text


def test_an_item_that_was_placed_by_likeness_is_marked(site):
    assert site.article("retros/themes/locks/").text.count("Suggested") == 1
    assert "Worded like Locks" in site.article("retros/files/notes/retro/0004-a/").text


def test_the_offered_pattern_finds_the_themes_items(site, themes):
    snippet = re.search(r"<code>(plugins:.*?)</code>", site.article(themes[0]["url"]).html, re.DOTALL)[1]
    (pin,) = yaml.safe_load(html.unescape(snippet))["plugins"][0]["retros"]["themes"]
    assert pin["id"] == themes[0]["id"]
    assert [text for text in (HEREDOC, *LOCKS, *LOOSE) if re.search(pin["match"], text)] == [HEREDOC]


def test_the_csv_ends_with_the_cost_the_id_the_whole_url_and_the_stage(shop):
    row = next(csv.DictReader(io.StringIO(shop.retros("export", "--format", "csv").stdout)))
    assert list(row.items())[-4:] == [
        ("cost", "rework"),
        ("id", id_of(HEREDOC) + row["id"][-7:]),
        ("full_url", f"https://example.com/shop/{row['url']}"),
        ("arose_in", ""),
    ]
