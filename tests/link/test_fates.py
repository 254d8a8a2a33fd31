import json

import pytest
from support import retro

from mkdocs_retros.link import promises

SLOT, NOTES = "Book a review slot each morning", "Write the release notes before the demo"


def sprint(number, *actions, review=()):
    rows = "".join(f"| {text} | {status} |\n" for text, status in review)
    table = f"## Previous actions\n\n| Action | Status |\n|-|-|\n{rows}\n" if review else ""
    listed = "".join(f"- {action}\n" for action in actions)
    return {f"retros/sprint-{number}.md": f"# Sprint {number}\n\n## Went well\n\n- A\n\n{table}## Actions\n\n{listed}"}


def actions_of(repo, ending):
    return next(each for each in repo.load().documents if each.path.endswith(ending)).actions


def statuses(repo, ending):
    return [action.status for action in actions_of(repo, ending)]


def test_a_review_settles_what_it_quotes_however_briefly_and_nothing_else(repo):
    review = [("Release notes", "❌"), ("Morning review slot", "Done"), ("Hire a designer", "Done")]
    repo.write(sprint(9, SLOT, NOTES, "Buy a gong") | sprint(10, review=review))
    slot, notes, gong = actions_of(repo, "-9.md")
    assert [(each.status, each.done) for each in (slot, notes, gong)] == [
        ("done", None),
        ("not-done", None),
        (None, None),
    ]
    assert (slot.basis, slot.evidence.path, slot.evidence.line) == ("review", "retros/sprint-10.md", 12)


@pytest.mark.parametrize(("said", "status"), [("morning slot for Epic 4", "done"), ("hire a designer", None)])
def test_an_answer_finds_its_action_by_the_teams_code_if_they_share_words(repo, said, status):
    listed = f"| ID | Action |\n|-|-|\n| E1-AI-2 | {SLOT} of Epic 2 |\n| E1-AI-3 | {NOTES} |\n"
    repo.write({path: text + listed for path, text in sprint(1).items()})
    repo.write(sprint(2, "Buy a gong") | sprint(3, review=[(f"E1-AI-2 {said}", "done")]))
    assert statuses(repo, "-1.md") == [status, None]


def test_the_latest_statement_wins_and_a_blank_one_is_none(repo):
    repo.write(sprint(1, f"[ ] {SLOT}", NOTES) | sprint(2, review=[(SLOT, "no"), (NOTES, "partly")]))
    repo.write(sprint(3, review=[(SLOT, "yes"), (NOTES, "")]))
    assert statuses(repo, "-1.md") == ["done", "partly"]


def test_a_review_says_nothing_of_later_actions(repo):
    assert statuses(repo.write(sprint(1, review=[(SLOT, "done")]) | sprint(2, SLOT)), "-2.md") == [None]


def test_a_loose_quotation_does_not_reopen_what_was_settled_long_ago(repo):
    repo.write(sprint(1, "[x] Update the wiki with epic 11 completion") | sprint(2, SLOT))
    repo.write(sprint(3, review=[("Wiki updates at epic completion", "❌")]))
    assert statuses(repo, "-1.md") == ["done"]


def test_a_promise_made_again_names_each_time_and_shares_its_fate(repo):
    repo.write(sprint(1, NOTES) | sprint(2, f"{NOTES}, really") | sprint(3, f"{NOTES} (third try)"))
    assert [place.path for place in actions_of(repo, "-3.md")[0].repeats] == [
        "retros/sprint-1.md",
        "retros/sprint-2.md",
    ]
    repo.write(sprint(4, review=[(NOTES, "done")]))
    assert statuses(repo, "-1.md") == statuses(repo, "-3.md") == ["done"]


@pytest.mark.parametrize(
    ("first", "second", "folder"),
    [
        ("Archive the board of epic 4", "Archive the board of epic 5", "retros"),
        ("Add an alert on disk use", "Add a runbook for restores", "retros"),
        (NOTES, NOTES, "web/retros"),
        ("Add monitoring alerts for the payments service", "Add monitoring alerts for the search service", "retros"),
        ("Run the nightly load tests on staging", "Run the nightly load tests on production", "retros"),
        ("Run the nightly load tests (Android)", "Run the nightly load tests (iOS)", "retros"),
        ("Resize the disk volume of db1", "Resize the disk volume of db2", "retros"),
        ("Deploy the web shop on Fridays", "Never deploy the web shop on Fridays", "retros"),
        (f"{NOTES} (owner: Mei)", f"{NOTES} (owner: Dana)", "retros"),
        ("Out of scope, tracked elsewhere: the fare table", "Out of scope, tracked elsewhere: dark mode", "retros"),
        ("Write an incident report", "Write an incident report", "retros"),
        (f"[x] {NOTES}", NOTES, "retros"),
        ("Pair on the payment code", "Continue to pair on the payment code", "retros"),
    ],
)
def test_another_object_owner_or_team_makes_another_promise(repo, first, second, folder):
    repo.write(sprint(1, first) | {f"{folder}/sprint-2.md": f"# Sprint 2\n\n## Actions\n\n- {second}\n"})
    assert actions_of(repo, "-2.md")[0].repeats == ()


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("`AGENTS.md` — added the rule on queue order.", "done"),
        ("`AGENTS.md` — added a rule on slow builds.", None),
        ("`CLAUDE.md` — added the rule on queue order.", None),
        ("Proposed the rule on queue order; declined.", None),
        ("Recorded the rule on queue order here.", None),
    ],
)
def test_only_a_change_that_carries_an_action_out_settles_it(repo, change, status):
    more = f"### Proposals\n\n1. Add a rule on queue order to `AGENTS.md`.\n\n### Changes made\n\n1. {change}\n"
    assert statuses(repo.write({"docs/retro/0012-a.md": retro(more=more)}), "a.md") == [status]


def test_a_later_final_retro_settles_the_action_that_its_issue_tracks(repo):
    follow_ups = [
        "Shuffle the queue (#14).",
        "Filed #14 to try it.",
        "Do for the cache what we did after #14.",
        "Look at it once more (#11).",
    ]
    more = "### Follow-ups\n\n" + "".join(f"- {text}\n" for text in follow_ups)
    files = {
        "docs/retro/0011-z.md": retro(11, when="2026-03-01T10:00:05Z"),
        "docs/retro/0012-a.md": retro(more=more),
        "docs/retro/0014-b.md": retro(14, "Shuffle", when="2026-03-09T10:00:05Z"),
    }
    found = [(action.status, action.settled_by) for action in actions_of(repo.write(files), "a.md")]
    assert found == [("done", "14"), ("done", "14"), (None, None), (None, None)]


def test_the_tracker_settles_actions_and_an_open_issue_overrules_nothing(repo):
    closed = {"state": "CLOSED", "closedAt": "2026-03-08T09:00:00Z"}
    saved = [
        {"number": 14, "title": "A", "stateReason": "COMPLETED", **closed},
        {"number": 15, "title": "B", "stateReason": "NOT_PLANNED", **closed},
        {"number": 16, "title": "C", "state": "OPEN"},
        {"number": 9, "title": "D", "state": "CLOSED", "closedAt": "2026-01-01T09:00:00Z"},
    ]
    more = "### Follow-ups\n\n- [ ] A (#14)\n- B (#15)\n- C (#16)\n- [x] File it (#16)\n- Both (#14, #16)\n- Old (#9)\n"
    repo.write({"docs/retro/0012-a.md": retro(more=more), "issues.json": json.dumps(saved)})
    (document,) = repo.configure({"issue_state": "issues.json"}).export()["documents"]
    assert [action["status"] for action in document["actions"]] == ["done", "dropped", "open", "done", "partly", None]


def test_an_issue_that_gitlab_closed_as_a_duplicate_was_not_done(repo):
    saved = [{"iid": 14, "state": "closed", "_links": {"closed_as_duplicate_of": "https://example.com/issues/15"}}]
    repo.write({"docs/retro/0012-a.md": retro(more="### Follow-ups\n\n- A (#14)\n"), "issues.json": json.dumps(saved)})
    assert statuses(repo.configure({"issue_state": "issues.json"}), "a.md") == ["dropped"]


def test_an_answer_about_another_object_is_not_this_actions(repo):
    repo.write(sprint(1, "Add monitoring alerts for the payments service"))
    repo.write(sprint(2, review=[("Add monitoring alerts for the search service", "done")]))
    assert statuses(repo, "-1.md") == [None]


def test_a_box_that_was_ticked_after_a_review_wins_and_has_no_date(repo):
    repo.write(sprint(1, f"[x] {SLOT}") | sprint(2, review=[(SLOT, "not done")]))
    assert [(action.status, action.as_of) for action in actions_of(repo, "-1.md")] == [("done", None)]


def test_what_a_retro_retires_and_lists_once_more_stays_dropped(repo):
    repo.write(sprint(1, NOTES) | sprint(2, f"{NOTES} → backlog", review=[(NOTES, "Retired")]))
    assert statuses(repo, "-1.md") == statuses(repo, "-2.md") == ["dropped"]


def test_what_a_retro_drops_and_then_asks_for_is_a_new_promise(repo):
    repo.write(sprint(1, NOTES) | sprint(2, NOTES, review=[(NOTES, "Not needed")]))
    assert statuses(repo, "-1.md") + statuses(repo, "-2.md") == ["dropped", None]


def test_what_a_review_finds_undone_may_be_taken_up_in_other_words(repo):
    again = "Draft the release notes early, with the testers"
    repo.write(sprint(1, NOTES) | sprint(2, again, review=[(NOTES, "no")]) | sprint(3, review=[(again, "done")]))
    assert statuses(repo, "-1.md") == ["done"]


def test_an_issue_that_is_the_subject_of_a_sentence_tracks_nothing(repo):
    files = {
        "docs/retro/0012-a.md": retro(more="### Follow-ups\n\n- Lint the fixtures: #14 showed the gap.\n"),
        "docs/retro/0014-b.md": retro(14, "Shuffle", when="2026-03-09T10:00:05Z"),
    }
    assert statuses(repo.write(files), "a.md") == [None]


EPIC = f"# Epic 1 retrospective\n\n## Action items\n\n1. {SLOT}\n2. {NOTES}\n3. Buy a gong\n"


def test_bmads_sprint_status_gives_each_epics_actions_their_status(repo):
    listed = [(1, SLOT, "done"), (1, NOTES, "in-progress"), (2, "Buy a gong", "done"), (1, "Buy a gong", "doen")]
    items = "".join(f"  - {{epic: {epic}, action: {text}, status: {status}}}\n" for epic, text, status in listed)
    repo.write({"bmad/epic-1-retro-2026-03-06.md": EPIC, "bmad/sprint-status.yaml": f"action_items:\n{items}"})
    found = [(action.status, action.evidence and action.evidence.line) for action in actions_of(repo, "06.md")]
    assert found == [("done", 2), ("partly", 3), (None, None)]
    assert [(each.code, each.line) for each in repo.load().diagnostics] == [("unknown-status", 5)]


def test_a_sprint_status_that_is_broken_is_reported_and_costs_no_retro(repo):
    corpus = repo.write(
        {"bmad/epic-1-retro-2026-03-06.md": EPIC, "bmad/sprint-status.yaml": "action_items: [\n"}
    ).load()
    assert [(each.code, each.path) for each in corpus.diagnostics] == [("bad-meta", "bmad/sprint-status.yaml")]
    assert len(corpus.documents[0].actions) == 3


def test_comparisons_grow_in_step_with_the_number_of_actions(repo, monkeypatch):
    calls, repeats = [], promises.Matcher.repeats
    monkeypatch.setattr(promises.Matcher, "repeats", lambda *args: calls.append(1) or repeats(*args))
    for number in range(150):
        repo.write(sprint(number, NOTES))
    assert len(actions_of(repo, "-149.md")[0].repeats) == 50
    assert len(calls) < 150 * 2 * promises.MOST_FOR_A_TERM


def test_a_change_further_down_overrules_the_heading_that_put_it_off(repo):
    later = "### Follow-ups (deferred)\n\n- `AGENTS.md` points to a harbour skill that is missing.\n\n"
    made = "### Changes made\n\n1. Created `skills/a.md`, the missing harbour skill. `AGENTS.md` points to it.\n"
    assert statuses(repo.write({"docs/retro/0012-a.md": retro(more=later + made)}), "a.md") == ["done"]


@pytest.mark.parametrize(("verb", "status"), [("Drop", "dropped"), ("Shorten", "not-done")])
def test_an_unfinished_promise_is_dropped_by_an_action_that_gives_it_up(repo, verb, status):
    promise = "Send the nightly ferry report to the harbour master"
    review = f"## Previous action items\n\n| Action | Status |\n|-|-|\n| {promise} | not done |\n"
    first = f"# Sprint 1\n\nDate: 2026-03-02\n\n## Action items\n\n- {promise}\n"
    second = f"# Sprint 2\n\nDate: 2026-03-16\n\n{review}\n## Action items\n\n- {verb} the nightly ferry report\n"
    documents = repo.write({"retros/sprint-1.md": first, "retros/sprint-2.md": second}).load().documents
    assert documents[0].actions[0].status == status


def test_an_action_that_reviews_carry_on_is_found_as_briefly_as_the_first_time(repo):
    repo.write(sprint(1, "Write an outage template with what the ferry taught us"))
    repo.write(sprint(2, SLOT, review=[("Outage template", "pending")]))
    assert statuses(repo.write(sprint(3, review=[("Outage template", "done")])), "-1.md") == ["done"]


def test_a_duty_that_passes_on_is_not_promised_again(repo):
    repo.write(sprint(1, "Harbour watch role changeout - Quill out, Wren in."))
    repo.write(sprint(2, "Harbour watch role changeout - Wren out, Finch in."))
    assert not actions_of(repo, "-2.md")[0].repeats


def test_a_detail_below_an_action_does_not_finish_it(repo):
    assert statuses(
        repo.write(sprint(1, "Write to the crew\n  - Tell them the old passes have been deleted")), "-1.md"
    ) == [None]
