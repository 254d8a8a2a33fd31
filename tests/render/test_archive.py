"""A site of nothing but postmortems, a few months apart, shows only what means something for them."""

import re

import pytest
from support import Repo

PARTS = "ferry lantern harbour anchor compass rudder paddle beacon pontoon mooring tiller keel buoy winch".split()  # noqa: SIM905


def postmortem(part, opening, actions=""):
    return (
        f"# Postmortem: {part} outage\n\n{opening}\n\nDowntime: 95 minutes\n\n"
        f"## Root cause\n\nThe {part} broke.\n\n## Action items\n\n{actions}\n"
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    actions = {"ferry": "- [x] Oil it\n- Paint the hull\n- Train the crew", "keel": "- Scrape it\n- Weigh the lead"}
    files = {
        f"postmortems/{part}.md": postmortem(part, f"Date: {2020 + n // 4}-0{1 + n % 4 * 2}-10", actions.get(part, ""))
        for n, part in enumerate(PARTS)
    }
    files["postmortems/sail.md"] = postmortem("sail", "Nobody knows when.", "- Patch the canvas")
    return Repo(tmp_path_factory.mktemp("archive") / "shop").write(files).configure().build()


def test_an_action_of_which_nothing_is_said_does_not_pass_for_undone(site):
    table = site.article("retros/incidents/").text.partition("Every incident")[2]
    assert "1 h 35 min 1 of 3 2 not stated" in table
    assert "1 h 35 min 2 not stated" in table


def test_a_quarter_has_its_own_figures_beside_those_of_the_quarter_before(site):
    assert "retros/incidents/2020-q2/index.html" in site.links_from("retros/incidents/")
    text = site.article("retros/incidents/2020-q2/").text
    assert "Incidents 1 The quarter before: 2. Median time to recover 1 h 35 min 1 of 1 gives one." in text


def test_follow_through_says_what_it_could_not_draw(site):
    assert "Not drawn: 1 action with no date." in site.article("retros/incidents/").text


@pytest.mark.parametrize("key", ["overview", "timeline", "files", "reviewed", "friction"])
def test_wins_and_the_bars_of_cost_are_not_shown(site, key):
    assert not re.search(r"\bWins\b|\d wins|What it cost", site.article(f"retros/{key}/").text)


def test_a_filter_offers_only_what_it_would_find(site):
    def choices(key):
        return re.findall(r'<option value="([\w-]+)"', site.article(f"retros/{key}/").html)

    assert choices("files") == ["retro", "postmortem", "reviewed", "undated", "unlinked", "inexact"]
    assert choices("actions") == ["unknown", "done", "undone"]


def test_a_thin_timeline_is_one_list_with_its_months_folded(site):
    text = site.article("retros/timeline/").text
    assert "Week of" not in text
    assert "Choose a month" in text
    assert re.findall(r"10 (\w+ 2023) .*?(\w+) outage", text) == [("Mar 2023", "winch"), ("Jan 2023", "buoy")]
    assert site.dead_links() == []
