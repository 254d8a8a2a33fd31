import pytest
from support import analysis_of

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.trends import latest_period, month_period

PINS = {"Stale docs": "readme", "Flaky checkout": "checkout", "Lost locks": "lockfile", "Slow tides": "tide"}
DOCS, CHECKOUT, LOCK, TIDE = "the readme was stale.", "checkout flaked.", "the lockfile drifted.", "the tide was slow."
SHIPPED = "the tariff was wrong. Impact: a broken release was published to npm."


@pytest.fixture
def analysis(history):
    """Fourteen weeks, from 2 March to 1 June."""
    early = [[DOCS, LOCK, CHECKOUT], [DOCS, LOCK, CHECKOUT], [DOCS, LOCK, "+`AGENTS.md` — commit the lockfile."]]
    middle = [[DOCS, "+`AGENTS.md` — update the readme."], [], [], [], [], []]
    late = [[SHIPPED], [DOCS], [TIDE, CHECKOUT], [TIDE], []]
    return analysis_of(history(*early, *middle, *late, themes=PINS))


def told(analysis, period):
    return {
        topic.id: [(finding.kind, finding.theme.name if finding.theme else finding.text) for finding in topic.findings]
        for topic in briefing(analysis, period).topics
    }


def test_the_review_has_what_cost_most_what_recurs_and_what_holds(analysis):
    review = told(analysis, latest_period(analysis.ledger))
    assert review["cost"] == [("shipped", SHIPPED)]
    assert set(review["recurring"]) == {("recurring", "Stale docs"), ("no-change", "Flaky checkout")}
    assert review["rising"] == [("new", "Slow tides")]
    assert review["holding"] == [("holding", "Lost locks")]


def test_costly_and_recurring_comes_before_frequent_and_trivial_and_what_is_declined_not_at_all(history):
    trivial, costly = f"{CHECKOUT} Impact: one retry, no rework.", " Impact: an hour of rework."
    repo = history(*[[trivial, TIDE + costly]] * 5, *[[trivial, DOCS + costly]] * 2)
    themes = "".join(f"  - {{name: {name}, match: {match}}}\n" for name, match in PINS.items())
    repo.write({"retro-themes.yml": "version: 1\nthemes:\n" + themes.replace("tide}", "tide, declined: Too rare}")})
    analysis = analysis_of(repo)
    first, second = briefing(analysis, latest_period(analysis.ledger)).priorities
    assert (first.text, second.text) == ("Stale docs", "Flaky checkout")
    assert first.evidence == "Raised in 2 of the 7 retros counted, last on 13 Apr 2026; it cost rework or worse in 2."
    assert "no fix found in the retros" in first.response


@pytest.mark.parametrize(("silent", "first"), [(4, ["Oil the winch."]), (5, [])])
def test_a_promise_that_many_later_retros_no_longer_carry_is_not_the_first_thing_to_do(repo, silent, first):
    for n in range(1, 3 + silent):
        text = f"# Sprint {n} retro\n\nDate: 2026-03-0{n}\n\n## What went well\n\n- We paired.\n\n"
        repo.write({f"retros/sprint-{n}.md": text + "## Action items\n\n- Oil the winch.\n" * (n < 3)})
    analysis = analysis_of(repo)
    assert [one.text for one in briefing(analysis, latest_period(analysis.ledger)).priorities] == first


def test_an_old_month_does_not_tell_the_future(analysis):
    march = told(analysis, month_period(analysis.ledger, "2026-03"))
    assert ("no-change", "Flaky checkout") in march["recurring"]
    assert "Slow tides" not in str(march)
    assert "rising" not in march


def test_other_is_never_the_leading_label(analysis):
    assert briefing(analysis, latest_period(analysis.ledger)).leading_label == ("missing-context", 5)


def test_of_postmortems_the_longest_outage_cost_most(repo):
    for day, title, minutes in ((1, "The disk filled", 90), (2, "A key expired", 20)):
        facts = f"- Date: 2026-03-0{day}\n- Time to recover: {minutes} minutes"
        repo.write(
            {f"incidents/{day}.md": f"# {title}\n\n{facts}\n\n## Root cause\n\nNothing watched for the outage.\n"}
        )
    analysis = analysis_of(repo)
    assert told(analysis, latest_period(analysis.ledger)) == {
        "cost": [("incident", "The disk filled"), ("incident", "A key expired")]
    }


def test_of_a_suggested_theme_only_the_likeness_is_stated_and_not_that_it_has_no_fix(history):
    others = ("the tide table was wrong", "a gull ate the ticket", "fog hid the pier", "the rope snapped")
    jams = [[f"the gangway winch jammed on rusty gears at berth {n}.", other] for n, other in enumerate(others)]
    analysis = analysis_of(history(*jams))
    (first,) = briefing(analysis, latest_period(analysis.ledger)).priorities
    assert first.evidence.startswith("Items worded like this are in 4 of the 4 retros")
    assert (first.tag, first.response.partition(".")[0]) == ("Recurs", "Not known")
