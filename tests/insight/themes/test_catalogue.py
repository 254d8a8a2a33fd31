import random
import re

import yaml

from mkdocs_retros.insight.themes.clusters import cluster
from mkdocs_retros.parse.text.vectors import dot, unit

ZONES = [
    "slot times used a naive datetime, so daylight saving shifted them.",
    "`rabbit-hole` — a naive datetime broke the reminder after daylight saving began.",
    "compared a naive datetime with an aware one across daylight saving.",
    "the report grouped by a naive datetime and lost the daylight saving hour.",
]
RULE = "+`AGENTS.md` — added a rule: never store a naive datetime, because of daylight saving."
LOCKS = [f"the lockfile drifted from the manifest in {place}." for place in ("billing", "search", "checkout")]


def places(entries):
    return [int(entry["path"][12:16]) for entry in entries]


def test_items_about_one_thing_form_a_named_theme_across_labels(history):
    (theme,) = history([ZONES[0]], [], [ZONES[1]], [ZONES[2]]).export()["themes"]
    assert places(theme["items"]) == [1, 3, 4]
    assert theme["name"] in ("Naive datetime: daylight saving", "Daylight saving: naive datetime")
    assert (theme["outcome"], theme["pinned"]) == ("no-change", False)
    assert any(theme["sentence"] in text for text in ZONES)


def test_a_theme_needs_three_retros(history):
    assert history(ZONES[:3], [ZONES[3]], []).export()["themes"] == []


def test_a_shared_impact_or_catcher_makes_no_theme(history):
    tail = " User-caught. Impact: one wasted commit and a slow pipeline rerun."
    assert (
        history(*([f"{what}.{tail}"] for what in ("Tabs leaked", "DNS lagged", "Icons vanished"))).export()["themes"]
        == []
    )


def test_a_theme_that_returns_after_a_change_says_how_often(history):
    repo = history([ZONES[0]], [ZONES[1], RULE], [], [ZONES[2], ZONES[3]], [])
    (theme,) = repo.export()["themes"]
    assert (theme["outcome"], places(theme["changes"]), places(theme["returns"])) == ("came-back", [2], [4, 4])
    site = repo.build()
    assert "Came back 2 times, in 1 of the 3 retros after the change." in site.article(theme["url"]).text
    assert "1 of 1 theme came back after a change" in site.article("retros/").text
    assert "seen 2 times before: #2, #1" in site.article("retros/files/notes/retro/0004-task/").text


def test_a_theme_that_stops_after_a_change_is_quiet_for_so_many_retros(history):
    repo = history([ZONES[0]], [ZONES[1]], [ZONES[2], RULE], [], [])
    assert "Quiet for 2 retros since the change." in repo.build().article("retros/themes/").text


def test_an_unrelated_or_declined_change_in_the_same_retro_is_no_fix(history):
    others = [
        "+`ci.yml` — raised the upload size.",
        "+No `AGENTS.md` change for the naive datetime and daylight saving.",
    ]
    (theme,) = history([ZONES[0], *others], [ZONES[1]], [ZONES[2]]).export()["themes"]
    assert (theme["outcome"], theme["changes"]) == ("no-change", [])


def test_without_dates_no_verdict_is_given(repo):
    for name, text in zip("abc", ZONES[::2] + ZONES[3:], strict=True):
        repo.write(
            {f"retros/{name}.md": f"# Retro\n\n## What went wrong\n\n- {text}\n\n## Changes made\n\n- {RULE[1:]}\n"}
        )
    assert [theme["outcome"] for theme in repo.export()["themes"]] == ["undated"]


def test_what_recurred_lately_ranks_above_what_recurred_more_long_ago(history):
    themes = history(*([text] for text in ZONES), *[[]] * 5, *([text] for text in LOCKS)).export()["themes"]
    assert [places(theme["items"]) for theme in themes] == [[10, 11, 12], [1, 2, 3, 4]]


def test_short_unlabelled_bullets_form_themes_too(repo):
    sprints = [
        ("Flaky CI tests", "Too many meetings"),
        ("CI was flaky again", "No designer"),
        ("Flaky tests blocked CI", "Holidays"),
    ]
    for number, bullets in enumerate(sprints, 1):
        repo.write(
            {f"retros/sprint-{number}.md": "# Retro\n\n## Stop\n\n" + "".join(f"- {text}\n" for text in bullets)}
        )
    (theme,) = repo.export()["themes"]
    assert [item["line"] for item in theme["items"]] == [5, 5, 5]
    assert "flaky" in theme["name"].lower()


def test_the_offered_snippet_pins_the_theme_at_the_same_url_with_the_same_items(history):
    repo = history(*([text] for text in ZONES))
    (suggested,) = repo.export()["themes"]
    html = repo.build().article(suggested["url"]).html
    snippet = re.findall(r"<code>(plugins:.*?)</code>", html, re.DOTALL)[0].replace("&#34;", '"').replace("&#39;", "'")
    (pinned,) = repo.configure(yaml.safe_load(snippet)["plugins"][0]["retros"]).export()["themes"]
    assert pinned == suggested | {"pinned": True}


def test_sparse_clustering_agrees_with_trying_every_pair():
    chance = random.Random(3)
    vectors = [
        unit(
            {**{f"t{n % 6}w{w}": chance.random() + 0.5 for w in chance.sample(range(6), 4)}, f"own{n}": 1.0, "all": 0.2}
        )
        for n in range(60)
    ]
    groups = [[n] for n in range(len(vectors))]
    while True:
        pairs = [(a, b) for a in groups for b in groups if a < b]
        means = [sum(dot(vectors[x], vectors[y]) for x in a for y in b) / len(a) / len(b) for a, b in pairs]
        if max(means) < 0.2:
            break
        a, b = pairs[means.index(max(means))]
        groups = [group for group in groups if group not in (a, b)] + [sorted(a + b)]
    assert len(groups) == 6
    assert cluster(vectors, 0.2) == sorted(groups)
