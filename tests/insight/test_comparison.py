import json
import random
from datetime import date, timedelta

import pytest
from support import analysis_of, retro

from mkdocs_retros.insight.comparison import is_beyond_chance, trend
from mkdocs_retros.insight.trends import latest_period

COSTLY, CHEAP = "`other` — it broke. Impact: an hour of rework.", "`other` — it broke. Impact: one retry, no rework."


def day(number):
    return date(2026, 1, 1) + timedelta(number)


def twelve_retros(repo, before, latest, folder="docs"):
    for n in range(12):
        friction = before if n < 6 else latest
        repo.write({f"{folder}/retro/{n + 1:04}-a.md": retro(n + 1, when=f"{day(5 * n)}T10:00:01Z", friction=friction)})
    return repo


def trend_of(repo):
    analysis = analysis_of(repo)
    return trend(analysis, latest_period(analysis.ledger))


def test_a_team_that_has_not_changed_is_seldom_told_that_it_has_though_its_bad_days_come_in_bursts():
    chance = random.Random(1)
    teams = [[chance.choice([0, 0, 0, 0, 1, 1, 6]) for _ in range(30)] for _ in range(200)]
    assert sum(is_beyond_chance(team[:8], team[8:], 0.05) for team in teams) <= 10


def test_the_export_the_digest_and_the_overview_give_one_answer(repo):
    found = twelve_retros(repo, [COSTLY], [CHEAP]).configure().export()["trend"]
    assert (found["direction"], found["measure"]) == ("better", "cost")
    assert found["previous"] == {"from": "2025-12-28", "to": "2026-01-26", "count": 6, "total": 6, "value": 1}
    assert (found["latest"]["count"], found["latest"]["total"]) == (0, 6)
    headline, _, sentence = found["summary"].partition(". ")
    assert repo.retros("digest").stdout.splitlines()[2] == f"**{headline}.** {sentence}"
    assert json.loads(repo.retros("digest", "--format", "json").stdout)["trend"] == found
    assert f"{headline} {sentence}" in repo.build().article("retros/").text


def test_each_package_has_its_own_answer(repo):
    twelve_retros(repo, [COSTLY], [CHEAP], "packages/api/docs")
    found = trend_of(twelve_retros(repo, [CHEAP], [COSTLY], "packages/web/docs"))
    assert found.direction == "unclear"
    assert {name: one.direction for name, one in found.packages.items()} == {"api": "better", "web": "worse"}


@pytest.mark.parametrize(
    ("latest", "headline"), [([COSTLY], "Nothing to compare"), (["`other` — it broke."], "This site cannot tell")]
)
def test_beginning_to_state_costs_is_not_getting_worse(repo, latest, headline):
    found = trend_of(twelve_retros(repo, ["`other` — it broke."], latest))
    assert (found.direction, found.headline) == ("unclear", headline)


@pytest.mark.parametrize(("status", "direction"), [("Dropped", "worse"), ("Open", "unclear")])
def test_without_costs_promises_are_the_measure_and_one_that_is_still_open_is_not_broken(repo, status, direction):
    for n in range(12):
        rows = "".join(
            f"| {word}{'bcdfghjklmnp'[n] * 3} | {'Done' if n < 6 else status} |\n" for word in ("mast", "keel")
        )
        text = f"# Sprint {n} retro\n\nDate: {day(5 * n)}\n\n## What went wrong\n\n- Rain {n}.\n\n## Action items\n\n"
        repo.write({f"retros/sprint-{n}.md": f"{text}| Action | Status |\n| --- | --- |\n{rows}"})
    found = trend_of(repo)
    assert (found.overall.measure, found.overall.previous.text, found.direction) == ("promises", "100%", direction)


def test_postmortems_are_measured_by_their_number_and_their_time_to_recover(repo):
    for n in range(16):
        facts = f"- Date: {day(60 * n)}\n- Time to recover: {n + (600 if n > 8 else 10)} minutes"
        repo.write({f"incidents/{n}.md": f"# Outage {n}\n\n{facts}\n\n## Root cause\n\nNothing watched part {n}.\n"})
    found = trend_of(repo)
    assert (found.overall.latest.count, found.overall.previous.count, found.overall.direction) == (7, 6, "unclear")
    assert (found.direction, found.headline) == ("worse", "Slower to recover")


def test_times_to_recover_are_not_compared_when_half_of_the_incidents_give_none(repo):
    for n in range(16):
        facts = f"- Date: {day(60 * n)}\n" + f"- Time to recover: {n + (600 if n > 8 else 10)} minutes" * (n % 2)
        repo.write({f"incidents/{n}.md": f"# Outage {n}\n\n{facts}\n\n## Root cause\n\nNothing watched part {n}.\n"})
    found = trend_of(repo)
    assert (found.overall.latest.count, found.recovery) == (7, None)


def test_one_incident_is_not_set_against_none_when_the_rest_came_before(repo):
    for n, days in enumerate([0, 1, 2, 3, 20, 100]):
        facts = f"- Date: {day(days)}\n- Time to recover: 10 minutes"
        repo.write({f"incidents/{n}.md": f"# Outage {n}\n\n{facts}\n\n## Root cause\n\nNothing watched part {n}.\n"})
    found = trend_of(repo)
    assert (found.headline, found.overall.latest.count) == ("Nothing to compare", 6)


def test_a_few_incidents_are_too_few_to_call_it_no_change(repo):
    for n, days in enumerate([0, 10, 20, 700, 800, 900, 1000]):
        facts = f"- Date: {day(days)}\n- Time to recover: 10 minutes"
        repo.write({f"incidents/{n}.md": f"# Outage {n}\n\n{facts}\n\n## Root cause\n\nNothing watched part {n}.\n"})
    assert trend_of(repo).headline == "Too few to tell"


def test_a_team_that_has_only_begun_to_write_postmortems_is_not_getting_worse(repo):
    for n, days in enumerate([0, *range(400, 760, 12)]):
        facts = f"- Date: {day(days)}\n- Time to recover: 10 minutes"
        repo.write({f"incidents/{n}.md": f"# Outage {n}\n\n{facts}\n\n## Root cause\n\nNothing watched part {n}.\n"})
    assert trend_of(repo).headline == "Nothing to compare"


def test_boxes_that_were_ticked_as_they_were_written_are_no_promises_kept(repo):
    for n in range(12):
        boxes = "".join(f"- [x] Paint the {word}{'bcdfghjklmnp'[n] * 3}.\n" for word in ("mast", "keel"))
        text = f"# Sprint {n} retro\n\nDate: {day(5 * n)}\n\n## What went wrong\n\n- Rain {n}.\n\n## Action items\n\n"
        repo.write({f"retros/sprint-{n}.md": text + boxes}).commit(f"{day(5 * n)}T12:00:00Z")
    assert trend_of(repo).headline == "This site cannot tell"
