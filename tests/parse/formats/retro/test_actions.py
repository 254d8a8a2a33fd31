import pytest
from parse.reading import document


def action(text, heading="Actions", above=""):
    (only,) = document(f"# R\n{above}\n## {heading}\n- {text}\n").actions
    return only


@pytest.mark.parametrize(
    ("text", "done", "status"),
    [
        ("Write it", None, None),
        ("[x] Write it", True, "done"),
        ("[ ] Write it", False, "open"),
        ("~~Write it~~", True, "done"),
        ("~~Write it~~ (won't do)", None, "dropped"),
        ("Write it (done)", True, "done"),
        ("Amend ADR-011 — DONE this week. It was short.", True, "done"),
        ("Write it — done right this time", None, None),
        ("Write it (Already done!)", True, "done"),
        ("[done] Write it", True, "done"),
        ("RESOLVED this week: write it", True, "done"),
        ("Write it — Status: in progress", False, "partly"),
        ("Write it (not started)", False, "open"),
        ("Write it. Fixed in the March release.", None, "done"),
        ("A rule on retries was proposed but declined.", None, "dropped"),
        ("Added a check to the pipeline.", None, "done"),
        ("Created a ticket to add a check.", None, None),
        ("The role of the exporter has been documented", None, "done"),
        ("We have enabled the alert.", None, "done"),
        ("We have added a backlog task for it", None, None),
        ("Check that the role has been documented", None, None),
        ("Improved alerts", None, None),
        ("Get it done", None, None),
        ("Never: deploy on Fridays", None, None),
        ("❌ Merge without a review", None, None),
        ("Agree what we mean by done. Completed work needs a demo.", None, None),
    ],
)
def test_a_status_is_never_assumed_and_done_is_only_the_actions_own_mark(text, done, status):
    assert (action(text).done, action(text).status) == (done, status)


@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ("Proposals (all accepted and implemented)", "done"),
        ("Follow-ups (not implemented here)", "open"),
        ("Follow-ups (proposed, deferred by the owner)", "open"),
        ("Actions\n### Completed", "done"),
        ("Actions\n### Short-term fixes (in progress)", "partly"),
        ("Process improvements applied", "done"),
        ("Open items", "open"),
        ("To do", None),
        ("Action items (new)", None),
        ("What could be done differently", None),
        ("Action items (must complete before March)", None),
    ],
)
def test_a_heading_gives_its_status_to_the_actions_below_it(heading, status):
    assert (action("Write it", heading).status, action("Write it", heading).done) == (status, None)


def test_an_actions_own_mark_overrules_its_heading_and_each_is_its_own_evidence():
    read = document("# R\n## Follow-ups (not implemented)\n- [x] One\n- Two\n")
    assert [(each.status, each.evidence.line) for each in read.actions] == [("done", 3), ("open", 2)]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("Write it by 2026-03-02", "2026-03-02"),
        ("Write it (due: March 2, 2026)", "2026-03-02"),
        ("Write it\n  - Deadline: 2 March 2026", "2026-03-02"),
        ("Fix the outage of 2026-03-02", None),
        ("Reviewed by Mei on 2026-03-02", None),
        ("Write it by 03/04/2026", None),
        ("Write it by Friday", None),
    ],
)
def test_a_due_day_needs_its_word_and_a_sure_date(text, due):
    assert action(text).due == due


def test_that_no_action_is_needed_is_no_action():
    listed = "- No follow-up tasks: it is merged.\n- No rule change is needed\n- No changes on Fridays\n"
    assert [each.text for each in document(f"# R\n## Actions\n{listed}").actions] == ["No changes on Fridays"]


def test_an_action_that_opens_with_its_owner_is_named_by_its_longest_part():
    assert action("Owner: Mei | Type: process | Action: Pin the image in CI").title == "Pin the image in CI"


def test_a_row_keeps_its_cells_apart_and_is_named_by_its_action():
    table = "| ID | Problem | Action | Owner | Due |\n|-|-|-|-|-|\n|AI-2.1|Disks fill|Add an alert|Mei|2026-03-02|"
    (row,) = document(f"# R\n## Actions\n{table}\n").actions
    assert (row.title, row.owner, row.due) == ("Add an alert", "Mei", "2026-03-02")
    assert row.text == "Add an alert · ID: AI-2.1 · Problem: Disks fill · Owner: Mei · Due: 2026-03-02"
    assert "Mei" not in row.html


@pytest.mark.parametrize(
    ("text", "owner"),
    [
        ("Write it", None),
        ("Write it @mei", "@mei"),
        ("[ ] Mei: write it", "Mei"),
        ("Dana to write it", "Dana"),
        ("Write it (Dana)", "Dana"),
        ("Write it (Owner: ops)", "ops"),
        ("Oyelaran: write it", "Oyelaran"),
        ("Write it — Owner: TBD", None),
        ("Move the queue (Kafka)", None),
        ("Latency: add an index", None),
        ("Start: load tests", None),
        ("Backend: write it", None),
        ("Upgrade @acme/queue", None),
    ],
)
def test_a_bare_word_is_an_owner_only_when_it_is_known_as_a_name(text, owner):
    assert action(text, above="Present: Oyelaran, the backend team\n").owner == owner


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        ("* Testing\n    * A\n    * B\n* Long-term fixes:\n    * C", ["A", "B", "C"]),
        ("- Improve the alerts\n  - on disk\n  - on memory", ["Improve the alerts"]),
        ("- Monitoring\n  - Owner: Mei", ["Monitoring"]),
        ("### Short-term improvements (by the end of March)\n- A\n- B", ["A", "B"]),
        ("### 1. Process improvements\n- A\n### 2. Technical debt\n- B", ["A", "B"]),
        ("### Things to settle before the demo\n| Action | Owner |\n|-|-|\n| A | Mei |\n| B | Mei |", ["A", "B"]),
        ("### 1. Split the suite\n- Owner: Mei\n### 2. Cache it\n- Owner: Mei", ["Split the suite", "Cache it"]),
        ("1. **Fix it**\n\nThis will help us in two ways:\n\n- one\n\n2. **Test it**\n\n- two", ["Fix it", "Test it"]),
    ],
)
def test_the_name_of_a_group_is_no_action(body, titles):
    assert [each.title for each in document(f"# R\n## Action items\n{body}\n").actions] == titles


def test_a_boards_export_loses_its_votes_and_keeps_the_actions_under_its_cards():
    read = document("# R\n## Went well\n- (+3/-0) Pairing\n## To improve\n- (+5/-1) Reviews\n  - Action: Book a slot\n")
    assert [entry.text for entry in (*read.wins, *read.actions)] == ["Pairing", "Book a slot"]
