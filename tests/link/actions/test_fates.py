import json

import pytest
from support import retro

from mkdocs_retros.link.actions import promises
from mkdocs_retros.link.actions.fates import unsettled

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
    assert [document.path for document, _ in unsettled(repo.load().documents)] == ["retros/sprint-3.md"]
    repo.write(sprint(4, review=[(NOTES, "done")]))
    assert (statuses(repo, "-1.md"), unsettled(repo.load().documents)) == (["done"], [])


@pytest.mark.parametrize(
    ("first", "second", "folder"),
    [
        ("Archive the board of epic 4", "Archive the board of epic 5", "retros"),
        ("Add an alert on disk use", "Add a runbook for restores", "retros"),
        (NOTES, NOTES, "web/retros"),
    ],
)
def test_another_number_subject_or_team_makes_another_promise(repo, first, second, folder):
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


def test_comparisons_grow_in_step_with_the_number_of_actions(repo, monkeypatch):
    calls, likeness = [], promises.Promises.likeness
    monkeypatch.setattr(promises.Promises, "likeness", lambda *args: calls.append(1) or likeness(*args))
    for number in range(150):
        repo.write(sprint(number, NOTES))
    assert len(actions_of(repo, "-149.md")[0].repeats) == 50
    assert len(calls) < 150 * 2 * promises.MOST_FOR_A_TERM


def test_a_change_further_down_overrules_the_heading_that_put_it_off(repo):
    later = "### Follow-ups (deferred)\n\n- `AGENTS.md` points to a harbour skill that is missing.\n\n"
    made = "### Changes made\n\n1. Created `skills/a.md`, the missing harbour skill. `AGENTS.md` points to it.\n"
    assert statuses(repo.write({"docs/retro/0012-a.md": retro(more=later + made)}), "a.md") == ["done"]
