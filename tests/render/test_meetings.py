"""The pages for an incident review and for the next retro, built once from the demo's incidents and sprints."""

import json
import re
import shutil

import pytest
from support import PROJECT, Repo

AGAIN = "retros/files/incidents/2026-06-13-database-disk-full/"
LOG = """# Incident log

## 2026-07-01 — Queue <script>stalls</script>

Duration: 20 min

### Root cause

A poison message.

## 2026-07-09 — DNS

Start: 09:00
End: 09:05

### Root cause

A typo.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("meetings") / "shop")
    for folder in ("incidents", "sprint-retros"):
        shutil.copytree(PROJECT / "docs/example" / folder, repo.root / folder)
    return repo.write({"ops/log.md": LOG}).configure().build()


def between(text, start, end):
    return text.partition(start)[2].partition(end)[0]


def test_no_link_is_dead(site):
    assert site.dead_links() == []


def test_a_promise_that_was_not_kept_before_a_repeat_leads(site):
    lead = between(site.article("retros/incidents/").text, "Not done by the next incident", "By quarter")
    assert "Limit how much write-ahead log" in lead
    assert "3 months later" in lead
    assert "suggested by shared words" in lead
    assert "Rewrite the database runbook" not in lead


def test_an_action_done_only_after_the_repeat_was_not_done_in_time(site):
    lead = between(site.article("retros/incidents/").text, "Not done by the next incident", "By quarter")
    assert "Alert when the database disk is 80% full" in lead


def test_recovery_has_a_median_and_its_denominator(site):
    assert "Median time to recover 39 min 8 of 8 give one" in site.article("retros/incidents/").text


def test_an_incident_is_counted_in_the_quarter_in_which_it_began(site):
    assert 'title="1 incident: SEV-3, Q4 2025"' in site.article("retros/incidents/").html


def test_only_incidents_that_read_alike_are_repeats(site):
    groups = json.loads(site.files["retros/data.json"].read_text("utf-8"))["repeat_incidents"]
    assert [[path[10:20] for path in group["documents"]] for group in groups] == [["2026-03-14", "2026-06-13"]]


def test_a_cause_of_two_incidents_recurs(site):
    causes = between(site.article("retros/incidents/").text, "Causes that recur", "Follow-through")
    assert "No alert watches free space on the database disk. 2 incidents" in causes
    assert "reminder job" not in causes


def test_an_incidents_page_has_its_facts_gaps_and_forerunner(site):
    above = site.article(AGAIN).text.partition("As written")[0]
    assert "Time to recover 52 min As stated" in above
    assert "+11 h 22 min" in above
    assert "reads like the incident of 14 Mar 2026" in above


def test_each_incident_of_a_log_is_drawn_and_a_computed_time_says_so(site):
    page = site.article("retros/files/ops/log/")
    assert "Time to recover 20 min As stated" in page.text
    assert "Time to recover 5 min Computed" in page.text
    assert "script" not in [tag for tag, _ in page.tags + site.article("retros/incidents/").tags]


def test_the_next_retro_starts_from_the_last_sprint_and_leaves_incidents_out(site):
    text = site.article("retros/next-retro/").text
    assert "It starts from Sprint 9 retro" in text
    assert "Go through refunds" in between(text, "Not done", "Done")
    assert "write-ahead" not in text


def test_the_next_retro_tells_what_goes_on_from_what_has_stopped(site):
    text = site.article("retros/next-retro/").text
    assert "3 times" in between(text, "Promised more than once", "What we keep raising")
    assert "In 5 of 7 retros" in between(text, "What we keep raising", "What has stopped")
    assert "Staging data" in text.partition("What has stopped")[2]


def test_earlier_promises_that_were_not_kept_stand_above_those_that_were(repo):
    actions = [
        "- [ ] Rotate the pager",
        "- Label the cables",
        "- Pin the image",
        "- [x] Order the chairs",
        "- Book a room",
    ]
    for number, action in enumerate(actions, 1):
        opening = f"# Sprint {number}\n\nDate: 2026-03-0{number}\n\n## What went well\n\n- Tea.\n\n"
        repo.write({f"retros/sprint-{number}.md": f"{opening}## Action items\n\n{action}\n"})
    earlier = repo.configure().build().article("retros/next-retro/").text.partition("Before that")[2]
    assert re.findall("Rotate|Label|Pin|Order", earlier) == ["Rotate", "Pin", "Order"]


def test_only_a_promise_made_again_shows_that_it_was_undone_also_between_unlike_incidents(repo):
    alarm = "Add an alarm for logs that are not shipped"
    for day, cause, actions in (
        ("2026-02-14", "The node image lost its runtime.", f"- {alarm}\n- [ ] Pin the node image\n"),
        ("2026-04-11", "A certificate expired.", f"- {alarm} (per node)\n"),
    ):
        text = f"# Outage\n\nDate: {day}\n\n## Timeline\n\n- 10:00 Alert\n\n## Root cause\n\n{cause}\n\n"
        repo.write({f"postmortems/{day}.md": f"{text}## Action items\n\n{actions}"})
    page = repo.configure().build().article("retros/incidents/").text
    lead = between(page, "Not done by the next incident", "56 days later")
    assert (alarm in lead, "Pin the node image" in lead) == (True, False)


def test_an_action_that_its_own_postmortem_ticks_is_not_called_undone_for_a_like_promise(repo):
    shutil.copytree(PROJECT / "docs/example/incidents", repo.root / "incidents")
    earlier = next((repo.root / "incidents").glob("2026-03-14*"))
    alert = "Alert when the database disk is 80% full"
    ticked = earlier.read_text("utf-8").replace(f"[ ] {alert}", f"[x] {alert}")
    assert ticked != earlier.read_text("utf-8")
    earlier.write_text(ticked, "utf-8")
    page = repo.configure().build().article("retros/incidents/").text
    lead = between(page, "Not done by the next incident", "By quarter")
    assert "Limit how much write-ahead log" in lead
    assert alert not in lead
