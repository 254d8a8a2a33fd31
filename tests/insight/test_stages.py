import csv

from support import analysis_of, retro

from mkdocs_retros.insight.stages import Stages

AROSE_IN = {
    "during planning I never opened the schema.": "Planning",
    "the initial plan missed two callers.": "Planning",
    "two files were not in the plan's list. Caught at TDD time.": "Planning",
    "the TDD stage ran no linter.": "Implementation",
    "while implementing, I renamed too much.": "Implementation",
    "during the retro I blamed the wrong commit.": "Final Retrospective",
    "a stale mock, caught during implementation.": None,
    "a stale mock. Impact: an hour lost in the TDD stage.": None,
    "the /tdd-plan step and plan.md disagree.": None,
    "during deployment the disk filled.": None,
    "I forgot to link the plan.": None,
}


def staged(number, planned, friction=()):
    earlier = f"## Stage: Planning ({planned})\n\n## Stage: Implementation — TDD (2026-03-03T16:10:05Z)\n\n"
    return retro(number, friction=[f"`other` — {text}" for text in friction]).replace("## Stage", earlier + "## Stage")


def test_an_item_arose_in_the_stage_that_its_account_names_and_not_where_it_was_caught(repo):
    repo.write({"docs/retro/0001-a.md": staged(1, "2026-03-03T15:00:05Z", AROSE_IN)})
    assert {item["text"]: item["arose_in"] for item in repo.export()["documents"][0]["frictions"]} == AROSE_IN
    rows = csv.DictReader(repo.retros("export", "--format", "csv").stdout.splitlines())
    assert [row["arose_in"] or None for row in rows] == list(AROSE_IN.values())


def test_only_exact_times_say_how_long_a_stage_took(repo):
    times = {1: "2026-03-03T15:00:05Z", 2: "2026-03-03T15:00:00Z"}
    analysis = analysis_of(repo.write({f"docs/retro/000{n}-a.md": staged(n, at) for n, at in times.items()}))
    assert analysis.derived(Stages).minutes_between(analysis.ledger.reviews) == {
        ("Planning", "Implementation"): [70],
        ("Implementation", "Final Retrospective"): [30, 30],
    }
