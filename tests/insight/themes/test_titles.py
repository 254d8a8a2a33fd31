import pytest

from mkdocs_retros.insight.themes.titles import headline

PRICES = "the cache served old prices"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("During step 3, the cache (see turn 9) served old prices. Then more.", PRICES),
        (f"2026-03-02 — {PRICES}.", PRICES),
        (f"❌ [shop] {PRICES} three times.", PRICES),
        ("Four caches served old prices again.", "caches served old prices"),
        ("Two of the caches served old prices.", "Two of the caches served old prices"),
        (f"{PRICES} to the whole shop; " + "and so on " * 20, f"{PRICES} to the whole shop"),
        ("The price fix went by mistake into the docs: commit.", "The price fix went by mistake into the docs: commit"),
        ("The call to wrap(... rest) lost an argument. Then more.", "The call to wrap(... rest) lost an argument"),
        (f"W3-F3 — {PRICES}.", PRICES),
        (
            "The price list was updated on time, but the cache kept the old one.",
            "The price list was updated on time, but the cache kept the old one",
        ),
        ("word " * 60, ""),
    ],
)
def test_a_title_is_a_whole_phrase_without_what_is_true_of_one_occasion_only(text, title):
    assert headline({0: text}, lambda phrase: 1 / len(phrase)).short == title


@pytest.mark.parametrize(
    "worse",
    ['Ann wrote "please do not send the ferry early".', "In this session I sent ferry 12 from the pier early."],
)
def test_a_title_that_tells_of_a_reaction_or_an_occasion_gives_way_to_one_that_names_the_problem(worse):
    assert headline({0: worse, 1: "The ferry left the north pier early."}, lambda _: 1).item == 1


def test_of_two_good_titles_that_of_the_item_with_a_change_leads():
    texts = {0: "The ferry left early.", 1: "The ferry went early."}
    assert [headline(texts, lambda _: 1, {answered}).item for answered in texts] == [0, 1]


def test_an_items_heading_does_not_run_on_into_its_text(repo, analyse):
    for number in (1, 2, 3):
        entry = "### Ferry timetable is stale\n\nThe ferry timetable on the pier was stale.\n"
        repo.write({f"retros/sprint-{number}.md": f"# Retro\n\n## What went wrong\n\n{entry}"})
    assert [theme.name for theme in analyse(repo).themes.ranked] == ["Ferry timetable is stale"]
