import pytest
from parse.reading import document, parsed

BODY = """
## Timeline

- 2025-12-30 22:10 The disk fills
- 23:05 The disk is enlarged

## Contributing factors

- Nothing watched the disk.

## Action items

- Alert on disk use.
"""


def format_of(text, path):
    found = parsed(text, path).document
    return found and found.format


def test_a_postmortem_is_found_under_any_name(repo):
    repo.write({"IR-014 - Disk full.md": "# Disk full\n" + BODY, "ops/notes/tuesday.md": "# Tuesday\n" + BODY})
    assert [found.format for found in repo.load().documents] == ["postmortem", "postmortem"]


def test_a_report_whose_days_could_be_either_way_round_is_known_by_its_length_and_causes():
    facts = "| Customers | Incident Duration |\n| - | - |\n| All | ~24h40m |\n"
    events = "- **08-01-2026** The key expired\n- **11-01-2026 10:00** Calls failed\n- **12-01-2026 10:40** Restored\n"
    text = f"# No ferries\n\n## Impact\n\n{facts}\n## Timeline\n\n{events}\n## Root Cause\n\nNobody renewed the key.\n"
    assert format_of(text, "2026/key.md") == "postmortem"


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("incidents/template.md", "Disk full"),
        ("docs/runbooks/disk.md", "Disk full"),
        ("docs/writing.md", "How to write a postmortem"),
        ("incidents/process.md", "Incident process"),
        ("docs/sample.md", "Example postmortem: a full disk"),
        (".claude/commands/review.md", "Disk full"),
    ],
)
def test_a_guide_a_runbook_or_a_template_is_none_even_with_a_worked_example(path, title):
    assert format_of(f"# {title}\n{BODY}", path) is None


def test_a_guides_word_in_a_real_title_does_no_harm():
    assert format_of("# The backup process filled a disk\n" + BODY, "notes/backup.md") == "postmortem"


def test_a_projects_postmortem_is_a_plain_retro():
    text = "# Postmortem: our first game\n\n## What went well\n\n- Art.\n\n## What went wrong\n\n- Builds failed.\n"
    assert format_of(text, "postmortems/2026-03-02-game.md") == "retro"


def test_a_meetings_agenda_is_no_timeline_of_an_incident():
    text = "# Offsite\n\n## Timeline\n\n- 09:00 Tea\n- 10:00 Why builds failed\n- 12:00 Lunch\n\n## Actions\n\n- Pay\n"
    assert format_of(text, "notes/2026-03-02.md") is None


def test_a_span_of_days_in_the_opening_dates_it_by_the_first():
    text = "# Outage\n\nBetween March 2 and March 5, 2026 imports failed.\n\n## Root cause\n\nA lock.\n"
    assert document(text, "incidents/2026-03-05.md").date == "2026-03-02"


def test_its_date_is_the_day_that_the_incident_began():
    found = document("# Disk full\n\nDate: 2026-01-06\n" + BODY, "incidents/2026-01-06-disk.md")
    assert (found.date, found.stages[0].stated_at) == ("2025-12-30", "2025-12-30")


def test_history_at_the_top_of_a_timeline_is_not_its_beginning():
    text = "# Disk full\n" + BODY.replace("- 2025-12-30", "- 2025-09-01 10:00 Rotation is turned off\n- 2025-12-30")
    assert document(text, "incidents/disk.md").date == "2025-12-30"


def test_causes_are_friction_only_where_there_is_no_friction_section():
    def friction(more):
        return [item.text for item in document(f"# Disk full\n{BODY}{more}", "incidents/disk.md").frictions]

    assert friction("") == ["Nothing watched the disk."]
    assert friction("\n## What went wrong\n\n- The pager was off.\n") == ["The pager was off."]


def test_each_incident_of_a_log_has_its_own_facts_and_day():
    entry = "## {} — {}\n\nDuration: {} min\n\n### Root cause\n\n{}.\n\n"
    text = (
        "# Incident log\n\n"
        + entry.format("2026-03-02", "Disk", 20, "Logs")
        + entry.format("2026-07-09", "DNS", 5, "A typo")
    )
    found = document(text, "ops/log.md")
    parts = [part.incident for part in found.incident.parts]
    assert [(part.started_at, part.minutes) for part in parts] == [("2026-03-02", 20), ("2026-07-09", 5)]
    assert found.incident.minutes is None
    assert [found.stages[item.stage].stated_at for item in found.frictions] == ["2026-03-02", "2026-07-09"]


@pytest.mark.parametrize(
    ("path", "title"), [("docs/disk.md", "RCA: Disk full"), ("after-action-2025-12-30.md", "Disk")]
)
def test_causes_and_actions_under_a_postmortems_name_need_no_timeline(repo, path, title):
    causes = BODY[BODY.index("## Contributing") :]
    repo.write({path: f"# {title}\n\nThe API was down for an hour, and nobody noticed the failure.\n\n{causes}"})
    assert [found.format for found in repo.load().documents] == ["postmortem"]


def test_a_dated_report_that_something_was_down_is_a_postmortem(repo):
    told = "\n\nThe search server was down when we came in. " + "We read its logs and then restarted it. " * 6
    names = {"search-down": "Search down", "scale-down": "Scale down", "new-server": "New server"}
    repo.write({f"reports/2026-03-02-{name}.md": f"# 2026-03-02 {title}{told}" for name, title in names.items()})
    assert [found.path for found in repo.load().documents] == ["reports/2026-03-02-search-down.md"]


def test_the_log_of_a_days_work_is_no_incident():
    assert format_of("# Session summary\n" + BODY, "notes/tuesday.md") != "postmortem"
    assert format_of("# Outage status report\n" + BODY, "notes/tuesday.md") == "postmortem"


def test_causes_are_enough_for_a_numbered_file_among_postmortems():
    assert (
        format_of("# Slow search\n\n## Root cause\n\nAn index was gone.\n", "postmortems/008-slow.md") == "postmortem"
    )


def test_an_undated_reference_page_about_incidents_is_none():
    text = "# Incidents\n\nAn incident is an outage.\n\n## Root cause\n\nA string.\n\n## Action items\n\n- `id`\n"
    assert format_of(text, "docs/api/incidents.md") is None


@pytest.mark.parametrize(
    ("title", "is_one"), [("RCA: Slow redirects", True), ("RCA: [Title]", False), ("Incident: Slow redirects", False)]
)
def test_an_undated_report_is_known_by_its_title_and_the_steps_of_a_response(title, is_one):
    text = f"# {title}\n\n## Symptoms\n\nThey take long.\n\n## Resolution\n\nOne hop less.\n"
    assert (format_of(text, "docs/redirects.md") == "postmortem") is is_one


@pytest.mark.parametrize("title", ["Backup audit -- 2025-12-30 09:00 UTC", "Storage audit report", "Restore proof"])
def test_a_routine_check_with_a_timeline_and_causes_is_no_incident(title):
    assert format_of(f"# {title}\n{BODY}", "ops/disk.md") != "postmortem"
    assert format_of(f"# {title}\n{BODY}", "postmortems/disk.md") == "postmortem"


@pytest.mark.parametrize("title", ["Audit logs were lost", "Nightly audit: the export failed"])
def test_trouble_with_an_audit_is_an_incident(title):
    assert format_of(f"# {title}\n{BODY}", "ops/disk.md") == "postmortem"


@pytest.mark.parametrize(
    ("title", "is_one"),
    [("Stale prices — Root Cause Analysis", True), ("[Title] — RCA", False), ("Notes on root cause analysis", False)],
)
def test_a_title_may_end_in_the_name_of_a_report(title, is_one):
    text = f"# {title}\n\n## Investigation\n\nThe cache kept old rows.\n\n## Resolution\n\nWe cleared it.\n"
    assert (format_of(text, "ops/prices.md") == "postmortem") is is_one


@pytest.mark.parametrize(
    ("field", "date", "notes"), [("Reported on: 2026-02-10", "2026-02-10", 1), ("Author: Dana", "2025-12-30", 0)]
)
def test_a_timeline_weeks_from_the_day_that_title_path_and_field_agree_on_is_not_believed(field, date, notes):
    found = parsed(f"# 10 February 2026: disk full\n\n{field}\n{BODY}", "incidents/2026-02-10.md")
    assert found.document.date == date
    assert [note.code for note in found.diagnostics].count("contradictory-times") == notes


REPORT = "# Mail queue\n\n## Symptom\n\nNo mail.\n\n## Investigation\n\nA lock.\n\n## Resolution\n\nWe removed it.\n"


def test_a_dated_report_of_symptom_investigation_and_resolution_is_admitted_by_its_headings(repo):
    repo.write(
        {
            "ops/2026-03-02-mail.md": REPORT,
            "ops/mail.md": REPORT,
            "ops/2026-03-03-design.md": REPORT + "\n## Alternatives considered\n\nA second queue.\n",
            "ops/2026-03-04-chat.md": "## User\n\nWhy?\n\n## Assistant\n\n" + REPORT,
        }
    )
    assert [(found.path, found.format) for found in repo.load().documents] == [("ops/2026-03-02-mail.md", "postmortem")]
