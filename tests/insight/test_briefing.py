import pytest
from support import analysis_of

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.findings import SPOKEN_OF, left_to_do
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


def test_an_old_month_does_not_tell_the_future(analysis):
    march = told(analysis, month_period(analysis.ledger, "2026-03"))
    assert ("no-change", "Flaky checkout") in march["recurring"]
    assert "Slow tides" not in str(march)
    assert "rising" not in march


def test_other_is_never_the_leading_label(analysis):
    assert briefing(analysis, latest_period(analysis.ledger)).leading_label == ("missing-context", 5)


def test_of_postmortems_the_longest_outage_leads(repo):
    for day, title, minutes in ((1, "The disk filled", 90), (2, "A key expired", 20), (3, "A slow query", 45)):
        facts = f"- Date: 2026-03-0{day}\n- Time to recover: {minutes} minutes"
        repo.write(
            {f"incidents/{day}.md": f"# {title}\n\n{facts}\n\n## Root cause\n\nNothing watched for the outage.\n"}
        )
    analysis = analysis_of(repo)
    review = told(analysis, latest_period(analysis.ledger))
    assert [title for _, title in review["incidents"]] == ["The disk filled", "A slow query", "A key expired"]
    assert list(review) == ["incidents"]


OTHERS = ("the tide table was wrong", "a gull ate the ticket", "fog hid the pier", "the rope snapped")
JAMS = [[f"the gangway winch jammed on rusty gears at berth {n}.", other] for n, other in enumerate(OTHERS)]


def test_of_a_suggested_theme_only_the_likeness_is_stated_with_its_latest_items(history):
    analysis = analysis_of(history(*[[]] * 6, *JAMS))
    review = briefing(analysis, latest_period(analysis.ledger))
    (first,) = review.priorities
    assert first.theme.trend == "new"
    assert (first.tag, first.response) == ("Seems to recur", "")
    assert first.evidence == "Similar wording was found in at least 4 retros."
    assert [quote.entry.text[-8:] for quote in first.quotes] == ["berth 3.", "berth 2.", "berth 1."]
    assert "rising" not in {topic.id for topic in review.topics}


@pytest.mark.parametrize(("since", "leads"), [(1, True), (2, False)])
def test_a_suggestion_leads_only_while_it_is_still_raised(history, since, leads):
    analysis = analysis_of(history(*JAMS, *[[]] * since))
    review = briefing(analysis, latest_period(analysis.ledger))
    assert bool(review.priorities) == leads
    assert [kind for kind, _ in told(analysis, review.period)["recurring"]] == ["suggested"]


def test_one_mention_after_a_long_silence_does_not_lead(history):
    analysis = analysis_of(history(*JAMS[:3], *[[]] * 5, JAMS[3]))
    assert (len(analysis.themes.firm), briefing(analysis, latest_period(analysis.ledger)).priorities) == (1, [])


def test_a_suggestion_does_not_lead_when_the_openings_that_would_be_quoted_are_not_alike(history):
    aside = "The harbour master rang twice before noon and asked about many unrelated matters of no weight at all. " * 2
    analysis = analysis_of(history(*JAMS, *JAMS, [aside + JAMS[0][0] * 4]))
    review = briefing(analysis, latest_period(analysis.ledger))
    (theme,) = analysis.themes.firm
    assert theme.sightings[-1].entry.text.startswith("The harbour master")
    assert not review.priorities


def sprints(repo, *rests):
    for n, rest in enumerate(rests, 1):
        opening = f"# Sprint {n} retro\n\nDate: 2026-03-0{n}\n\n## What went well\n\n- We paired.\n"
        repo.write({f"retros/sprint-{n}.md": opening + rest})
    return repo


WINCH = "\n## Action items\n\n- Replace the gangway winch (rusty since May).\n"
UNDONE = "\n## Previous actions\n\n- Replace the gangway winch: not done\n"


@pytest.mark.parametrize(
    ("later", "tags"),
    [([WINCH], ["Listed again"]), ([WINCH, ""], []), ([UNDONE], ["Not done"]), ([UNDONE, ""], [])],
)
def test_a_promise_that_later_retros_no_longer_carry_does_not_lead(repo, later, tags):
    analysis = analysis_of(sprints(repo, WINCH, *later))
    priorities = briefing(analysis, latest_period(analysis.ledger)).priorities
    assert [one.tag for one in priorities] == tags
    assert all("under “Action items”" in one.evidence for one in priorities)


def test_a_list_that_is_repeated_within_a_day_does_not_lead(repo):
    repo.write({f"retros/phase-{n}.md": f"# Phase {n} retro\n\nDate: 2026-03-01\n{WINCH}" for n in (1, 2)})
    analysis = analysis_of(repo)
    assert analysis.ledger.actions[-1].entry.repeats
    assert not briefing(analysis, latest_period(analysis.ledger)).priorities


def test_what_an_undated_list_of_statuses_has_as_open_does_not_lead(repo):
    listed = "action_items:\n  - {epic: 1, action: Replace the gangway winch, status: open}\n"
    retro = f"# Epic 1 retrospective\n\nDate: 2026-03-01\n{WINCH}"
    analysis = analysis_of(repo.write({"bmad/epic-1-retro-2026-03-01.md": retro, "bmad/sprint-status.yaml": listed}))
    assert analysis.ledger.actions[0].entry.status == "open"
    assert not briefing(analysis, latest_period(analysis.ledger)).priorities


def test_a_speaker_is_no_problem_and_no_promise(repo):
    said = [("Fog hid a pier", "Buy horns"), ("Ropes frayed badly", "Hire pilots"), ("Nobody rang", "Paint decks")]
    form = "".join(f"\n## {name}\n\n- **Head of harbour works**: {{}}\n" for name in ("Mood", "Problems", "Actions"))
    analysis = analysis_of(sprints(repo, *(form.format("Fine", *pair) for pair in said), form.format(*["none"] * 3)))
    assert (len(analysis.ledger.items), len(analysis.ledger.actions)) == (3, 3)
    assert not analysis.themes.firm
    assert not any(action.entry.repeats for action in analysis.ledger.actions)


@pytest.mark.parametrize(
    ("later", "response"),
    [
        ("The winch room was flooded.", "Nothing more on it was recognised in later retros."),
        ("The gangway winch was replaced with the wrong model.", SPOKEN_OF),
    ],
)
def test_a_promise_that_later_prose_speaks_of_does_not_lead(repo, later, response):
    report = f"# Outage\n\nDate: 2026-03-03\n\nDuration: 2 hours\n\n## Root cause\n\n{later}\n"
    analysis = analysis_of(sprints(repo, WINCH, UNDONE).write({"retros/postmortem-1.md": report}))
    review = briefing(analysis, latest_period(analysis.ledger))
    (promise,) = next(topic.findings for topic in review.topics if topic.id == "promised")
    assert (promise.response, bool(review.priorities)) == (response, response != SPOKEN_OF)


@pytest.mark.parametrize(("subject", "is_shown"), [("Replace the gangway winch", False), ("Paint the gangway", True)])
def test_a_promise_that_a_later_commit_may_have_kept_is_not_to_follow_up(repo, subject, is_shown):
    sprints(repo, WINCH).configure().commit("2026-03-01T10:00:01Z").write({"src/deck.py": "1\n"})
    repo.git("add", "-A")
    repo.git("commit", "-m", subject, when="2026-03-01T12:00:01Z")
    analysis = analysis_of(repo)
    (promise,) = left_to_do(analysis, analysis.ledger.reviews[0])
    assert (promise.response != SPOKEN_OF) == is_shown


def test_a_promise_that_a_commit_may_have_kept_before_it_was_listed_again_does_not_lead(repo):
    sprints(repo, WINCH).configure().commit("2026-03-01T10:00:01Z").write({"src/deck.py": "1\n"})
    repo.git("add", "-A")
    repo.git("commit", "-m", "Replace the gangway winch", when="2026-03-01T12:00:01Z")
    analysis = analysis_of(sprints(repo, WINCH, WINCH).commit("2026-03-02T10:00:01Z"))
    (promise,) = next(
        topic.findings for topic in briefing(analysis, latest_period(analysis.ledger)).topics if topic.id == "promised"
    )
    assert (promise.tag, promise.response, promise.urgency) == ("Listed again", SPOKEN_OF, 0)


def test_only_the_latest_retros_promises_are_to_follow_up(repo):
    analysis = analysis_of(sprints(repo, WINCH, ""))
    assert "follow-up" not in told(analysis, latest_period(analysis.ledger))


def test_where_few_items_state_a_cost_a_passing_word_does_not_make_one_the_costliest(repo):
    items = ["The timetable had to be rewritten.", *OTHERS]
    analysis = analysis_of(sprints(repo, "\n## What went wrong\n\n" + "".join(f"- {item}\n" for item in items)))
    assert analysis.ledger.items[0].entry.cost == "rework"
    assert set(told(analysis, latest_period(analysis.ledger))) == {"latest"}


def test_an_action_that_was_done_before_is_a_routine_and_does_not_lead(repo):
    analysis = analysis_of(sprints(repo, WINCH.replace("- ", "- [x] "), WINCH, WINCH))
    assert not briefing(analysis, latest_period(analysis.ledger)).priorities


def test_the_name_that_signs_cards_is_no_theme(repo):
    cards = (f"\n## Sad\n\n- {said} (Quill Marlow-Finch, 1 Up Vote)\n" for said in ("Fog", "Ropes", "Paint", "Gulls"))
    assert not analysis_of(sprints(repo, *cards)).themes.firm


def test_what_its_own_retro_has_in_progress_does_not_lead(repo):
    analysis = analysis_of(sprints(repo, WINCH.replace("May).", "May). Status: in progress")))
    assert analysis.ledger.actions[0].entry.status == "partly"
    assert not briefing(analysis, latest_period(analysis.ledger)).priorities
