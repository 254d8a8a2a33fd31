import json
import re

import pytest
from support import retro


def sprint(number):
    return (
        f"# Sprint {number} retro\n\nDate: 2026-03-0{number}\n\n## What went well\n\n- We paired.\n\n"
        f"## What went wrong\n\n- The user found bug {number}.\n\n## Action items\n\n- [ ] Write test {number}.\n"
    )


def postmortem(number):
    return (
        f"# Postmortem: outage {number}\n\nDate: 2026-03-0{number}\n\n## Timeline\n\n- 10:00 The disk filled.\n"
        "- 10:30 Service was restored.\n\n## Root cause\n\nThe user noticed that logs were never rotated.\n"
    )


@pytest.mark.parametrize("write", [retro, sprint, postmortem])
def test_every_site_opens_on_the_answer_and_only_a_team_that_meets_is_offered_the_next_retro(repo, write):
    site = repo.write({f"notes/retros/{'abc'[n - 1]}.md": write(n) for n in (1, 2, 3)}).configure().build()
    assert site.article("retros/").text == site.article("retros/overview/").text
    assert "Are we getting better?" in site.article("retros/").text
    assert "Not everything is counted" not in site.article("retros/").text
    assert ("Next retro" in site.page("retros/health/").text) == (write is sprint)
    assert site.dead_links() == []
    assert "Caught by" not in site.article("retros/friction/").text


def test_a_list_that_is_not_counted_is_told_above_the_figures_with_its_cure(repo):
    repo.write({f"retros/sprint-{n}.md": sprint(n).replace("What went wrong", "Zonks") for n in (1, 2, 3)})
    site = repo.configure().build()
    above = site.article("retros/").text.partition("Are we getting better?")[0]
    assert "unknown headings is left out, such as “Zonks” in at least 3 files" in above
    assert "retros/health/index.html" in site.links_from("retros/")
    assert all(cure in site.article("retros/health/").text for cure in ("retros review", "headings option"))
    assert "Nothing recurs yet" not in site.article("retros/themes/").text
    cured = repo.configure({"headings": {"friction": ["Zonks"]}}).build()
    assert "Not everything is counted" not in cured.article("retros/").text


def test_a_known_heading_is_no_slip_for_another(repo):
    repo.write({f"retros/sprint-{n}.md": sprint(n) + "\n## Stats\n\n- 4 stories\n" for n in (1, 2, 3)})
    assert "Not everything is counted" not in repo.configure().build().article("retros/").text


def test_the_first_page_gives_no_figure_that_rests_on_what_was_not_read(repo):
    prose = "## Zonks\n\nIt was slow.\n"
    files = {f"retros/sprint-{n}.md": f"# Sprint {n}\n\nDate: 2026-03-01\n\n## Keep\n\n- A\n\n{prose}" for n in (1, 2)}
    page = repo.write(files).configure().build().article("retros/")
    assert "No friction was recognised in 2 files" in page.text
    assert page.text.index("Sprint 2") < page.text.index("Sprint 1")
    assert "1 win" not in page.text


def test_an_unknown_heading_is_counted_in_every_retro_that_has_it(repo):
    files = {f"retros/sprint-{n}.md": sprint(n) + "\n## Zonks\n\n- A zonk.\n" for n in (1, 2)}
    files["retros/sprint-3.md"] = sprint(3) + "\n## Zonks\n\nThere was one, in prose.\n"
    files["retros/sprint-4.md"] = sprint(4)
    assert "“Zonks” in at least 3 files" in repo.write(files).configure().build().article("retros/").text


def test_the_latest_entries_are_quoted_under_their_authors_own_headings(repo):
    board = "# Sprint 4 retro\n\nDate: 2026-03-04\n\n| Glad | Sad |\n| --- | --- |\n| We paired | The fog came |\n\n"
    actions = "## Actions\n\n### Process\n\n- [x] Buy a horn.\n- [ ] Hire a pilot.\n\n**Status: all ashore**\n"
    site = repo.write({"retros/sprint-3.md": sprint(3), "retros/sprint-4.md": board + actions}).configure().build()
    quoted = site.article("retros/").text.partition("In the team’s words")[2].partition("Latest retros")[0]
    quoted, before = quoted.split("In the retros before")
    assert before == " Some lines of Sprint 3 retro, as written then. “What went wrong” The user found bug 3. "
    assert quoted.split("under its own headings.") == [
        " Some lines of Sprint 4 retro, as written then, ",
        " “Sad” The fog came “Actions › Process” Buy a horn. [done] Hire a pilot. “Glad” We paired ",
    ]


@pytest.mark.parametrize("nothing", ["- 😕 Nothing captured", "[![](mood.png)](mood.png)"])
def test_a_retro_with_nothing_to_quote_gives_way_to_a_recent_one(repo, nothing):
    blank = f"# Sprint 4 retro\n\nDate: 2026-03-04\n\n## What went wrong\n\n{nothing}\n"
    site = repo.write({"retros/sprint-3.md": sprint(3), "retros/sprint-4.md": blank}).configure().build()
    assert "Some lines of Sprint 3 retro" in site.article("retros/").text


def test_a_quotation_is_one_paragraph_and_a_lead_in_has_what_it_leads_to(repo):
    wrong = "### Fog\n\nIt hid the pier.\n\nNobody rang.\n\n### The ropes were rotten\n\nAll of them.\n"
    text = f"# Sprint 1 retro\n\n## What went wrong\n\n{wrong}"
    site = repo.write({"retros/sprint-1.md": text}).configure().build()
    assert "Fog: It hid the pier. The ropes were rotten Latest" in site.article("retros/").text


def test_the_opening_names_the_folder_with_most_retros(repo):
    folders = ("work/week-1", "work/week-2", "work/others", "notes")
    repo.write({f"{folder}/retro-{n}.md": sprint(n) for n, folder in enumerate(folders, 1)})
    assert "4 files were read for retros: 3 in work/, and 1 other." in repo.configure().build().article("retros/").text


def test_sprint_notes_with_one_side_are_a_retro_by_their_series_and_the_rest_are_counted(repo):
    notes = {n: sprint(n).replace(" retro", "") for n in (1, 2)}
    notes[3] = "# Sprint 3\n\nDate: 2026-03-03\n\n## What went wrong\n\n- No time.\n"
    notes[4] = "# Sprint 4\n\nDate: 2026-03-04\n\n## Findings\n\n- It is fast.\n\n## Next steps\n\n- Plan it.\n"
    repo.write({f"notes/sprint{n}.md": text for n, text in notes.items()} | {"other/sprint5.md": notes[3]})
    text = repo.configure().build().article("retros/").text
    assert "all named notes/sprint*.md. No retro was recognised in 1 more file with such a name." in text
    assert "is a retro" in repo.retros("check", "--explain", "notes/sprint3.md").stdout


def test_a_review_beside_its_sprints_retro_is_left_out_with_a_note_and_a_members_own_retro_is_not(repo):
    review = "# Design review\n\n## Story 1\n\n### Strengths\n\n- Neat.\n\n### Problems\n\n- Too wide.\n"
    repo.write({"sprint-1/retro.md": sprint(1), "sprint-1/design.md": review, "sprint-1/ash.md": undated("Ash")})
    corpus = repo.write({"sprint-2/design.md": review + "- Too tall.\n"}).load()
    assert [one.path for one in corpus.documents] == ["sprint-1/ash.md", "sprint-1/retro.md", "sprint-2/design.md"]
    assert [one.path for one in corpus.diagnostics if one.code == "not-collected"] == ["sprint-1/design.md"]
    assert "is its sprint's retro" in repo.retros("check", "--explain", "sprint-1/design.md").stdout


def test_a_retro_that_is_dated_after_its_last_commit_is_ordered_by_git_and_says_so(repo):
    repo.write({"retros/anchor.md": sprint(9)}).commit("2026-03-03T10:00:01Z")
    repo.write({"retros/buoy.md": sprint(5)}).commit("2026-03-05T10:00:01Z")
    assert (
        latest(repo)
        == "Sprint 5 retro 5 Mar 2026 Sprint 9 retro first committed 3 Mar 2026, though it gives 9 Mar 2026"
    )


def test_a_retro_that_was_amended_into_an_older_commit_keeps_its_date(repo):
    repo.write({"retros/anchor.md": ""}).commit("2026-03-01T10:00:01Z").write({"retros/anchor.md": sprint(9)})
    repo.git("commit", "--amend", "--all", "--no-edit", when="2026-03-09T10:00:01Z")
    assert repo.git("log", "--format=%as %cs") == "2026-03-01 2026-03-09\n"
    assert latest(repo) == "Sprint 9 retro 9 Mar 2026"


def test_an_incident_that_lay_hidden_is_the_latest_by_the_end_of_its_timeline(repo):
    hidden = postmortem(1).replace("- 10:00", "- 2026-03-01 10:00").replace("- 10:30", "- 2026-03-08 10:30")
    repo.write({"postmortems/1.md": hidden, "postmortems/2.md": postmortem(2)})
    assert latest(repo) == "Postmortem: outage 1 1 Mar 2026, timeline to 8 Mar 2026 Postmortem: outage 2 2 Mar 2026"


def test_a_quotation_that_leaves_out_a_sentence_shows_it(repo):
    told = "were a great help to the whole crew and to the pilot all that week. However, " + "they rot, " * 20
    lines = "".join(f"- Ropes that we left on pier {n} {told}\n" for n in "abcd")
    repo.write({"retros/sprint-1.md": f"# Sprint 1 retro\n\n## What went wrong\n\n{lines}"})
    assert "all that week. … Ropes" in repo.configure().build().article("retros/").text


def test_health_counts_a_promise_that_was_made_again_once_as_the_actions_page_does(repo):
    again = "\n- Replace the gangway winch.\n"
    site = repo.write({f"retros/sprint-{n}.md": sprint(n) + again for n in (1, 2)}).configure().build()
    assert "Actions whose fate is known 100%, 3 of 3" in site.article("retros/health/").text


def test_a_retro_in_prose_is_quoted_too(repo):
    for n, late in ((2, "the design"), (3, "the work")):
        told = f"We left most of {late} until Friday. " * 2
        notes = f"# Sprint {n}\n\n## Sprint Retrospective Meeting\n\n{told}\n\n### Mood\n\nSay how you feel.\n"
        repo.write({f"notes/sprint{n}/README.md": notes})
    text = repo.configure().build().article("retros/").text
    assert "“Sprint Retrospective Meeting” We left most of the work" in text
    assert "Say how you feel" not in text


def undated(name):
    return f"# {name}\n\n## What went well\n\n- A win.\n\n## What went wrong\n\n- A slip.\n"


def latest(repo):
    text = repo.configure().build().article("retros/").text
    return re.split("Latest retros |by the dates in their reports ", text)[1].partition(" The whole timeline")[0]


def test_retros_with_one_title_are_told_apart_by_their_files_and_ordered_by_their_numbers(repo):
    for number, day in ((1, 1), (3, 2), (2, 3)):
        repo.write({f"retros/end-{number}.md": undated("Contents") + f"- Slip {number}.\n"})
        repo.commit(f"2026-03-0{day}T10:00:01Z")
    assert (
        latest(repo)
        == "end-3 first committed 2 Mar 2026 end-2 first committed 3 Mar 2026 end-1 first committed 1 Mar 2026"
    )


def test_git_orders_the_retros_of_one_day_and_an_empty_file_is_not_yet_written(repo):
    repo.write({"retros/anchor.md": ""}).commit("2026-02-01T10:00:01Z")
    repo.write({"retros/buoy.md": undated("Buoy")}).commit("2026-03-01T10:00:01Z")
    repo.write({"retros/anchor.md": undated("Anchor")}).commit("2026-03-01T11:00:01Z")
    assert latest(repo) == "Anchor first committed 1 Mar 2026 Buoy first committed 1 Mar 2026"


def test_a_log_of_lessons_or_a_guide_is_not_the_latest_retro_and_late_commits_are_told(repo):
    repo.write({"retros/sprint-1.md": sprint(1)}).commit("2026-03-20T10:00:01Z")
    lesson = "# Lessons learned\n\n## 2026-04-02: Ropes\n\n**Mistake:** We left it out.\n\n**Rule:** Coil it.\n"
    repo.write({"tasks/lessons.md": lesson, "retros/casebook.md": "# Casebook\n\nWhere to look things up.\n"})
    repo.commit("2026-05-01T10:00:01Z")
    assert len(repo.load().documents) == 3
    listed, left_out = latest(repo).split(" Logs of lessons, and files that may be no retros, are not listed. ")
    assert listed == "Sprint 1 retro dated 1 Mar 2026, first committed 20 Mar 2026"
    assert left_out == "Commits go on to 1 May 2026."


def test_a_long_log_of_lessons_does_not_outnumber_the_postmortems(repo):
    lessons = "".join(
        f"## 2026-02-0{n}: Rope {n}\n\n**Mistake:** It frayed.\n\n**Rule:** Coil it.\n\n" for n in range(1, 6)
    )
    repo.write({f"postmortems/{n}.md": postmortem(n) for n in (1, 2)} | {"tasks/lessons.md": f"# Lessons\n\n{lessons}"})
    assert "Incident reports found: 2" in repo.configure().build().article("retros/").text


def test_a_report_of_an_incident_among_retros_is_listed_as_one(repo):
    repo.write({f"retros/sprint-{n}.md": sprint(n) for n in (1, 2)} | {"debug/disk.md": postmortem(3)})
    assert latest(repo).startswith("Postmortem: outage 3 read as a postmortem · 3 Mar 2026 Sprint 2 retro 2 Mar 2026")


def test_a_count_of_incidents_says_what_it_leaves_out(repo):
    repo.write({f"postmortems/{n}.md": postmortem(n) for n in (1, 2, 3)} | {"postmortems/4.md": sprint(4)})
    text = repo.configure().build().article("retros/").text
    assert "Incident reports found: 3 so far." in text
    assert "Left out: 1 retro of that time in which no incident was recognised." in text


def test_until_there_is_a_retro_the_roadmaps_are_listed_by_their_last_change(repo):
    for name, day in (("Then", "2026-03-01"), ("Now", "2026-03-10")):
        repo.write({f"roadmaps/{name}.md": f"# {name}\n\n- [x] Seats\n- [ ] Pay\n"}).commit(f"{day}T10:00:01Z")
    text = repo.configure().build().article("retros/").text
    assert "Roadmaps Now last changed 10 Mar 2026 Then last changed 1 Mar 2026" in text


def test_a_postmortem_is_found_by_the_id_in_its_files_name(repo):
    repo.write({"postmortems/PM2026-005 - Disk.md": postmortem(1)}).configure().build()
    index = json.loads((repo.root.parent / "site/search/search_index.json").read_text("utf-8"))
    assert "PM2026-005 Postmortem: outage 1" in [entry["title"] for entry in index["docs"]]


def test_what_is_filed_below_the_retros_and_gave_nothing_is_not_among_the_latest(repo):
    repo.write({f"retros/sprint-{n}.md": sprint(n) for n in (1, 2)})
    repo.write(
        {f"retros/pictures/{name}.md": f"# The {name}\n\nDate: 2026-03-09\n" for name in ("pier", "deck", "bow")}
    )
    left_out = "Logs of lessons, and files that may be no retros, are not listed."
    assert latest(repo) == f"Sprint 2 retro 2 Mar 2026 Sprint 1 retro 1 Mar 2026 {left_out}"
    text = repo.build().article("retros/").text
    assert "5 files were read for retros: 2 named retros/sprint-*.md, and 3 others." in text
    assert "Not everything is counted" not in text


def test_a_year_of_retros_that_gave_nothing_is_still_the_latest(repo):
    repo.write({"retros/sprint-1.md": sprint(1), "retros/2026/march.md": "# March\n\nDate: 2026-03-09\n\nSlow.\n"})
    assert latest(repo).startswith("March 9 Mar 2026")


def test_retros_with_no_date_and_no_number_are_not_called_the_latest(repo):
    repo.write({f"retros/{name}.md": undated(name) + f"- {name}\n" for name in ("anchor", "buoy")})
    text = repo.configure().build().article("retros/").text
    assert "Some retros, in no known order" in text
    assert "Latest" not in text


def test_a_cause_is_quoted_with_the_list_that_it_leads_into(repo):
    cause = "The order matters here:\n\n1. The disk was small.\n2. Logs grew.\n\nSo it filled.\n"
    text = postmortem(1).partition("The user noticed")[0] + cause
    page = repo.write({"postmortems/1.md": text}).configure().build().article("retros/")
    assert "The order matters here: The disk was small. · Logs grew. · So it filled." in page.text


@pytest.mark.parametrize(
    ("began", "added", "shown"),
    [
        ("2027-02-01", "2027-03-02", "first committed 2 Mar 2027, though it gives 1 Mar 2026"),
        ("2026-01-01", "2027-03-02", "1 Mar 2026"),
        ("2027-02-01", "2027-04-02", "1 Mar 2026"),
    ],
)
def test_a_year_before_the_repository_began_is_a_slip_if_the_day_is_the_commits(repo, began, added, shown):
    repo.configure().commit(f"{began}T10:00:01Z").write({"postmortems/1.md": postmortem(1)}).commit(
        f"{added}T10:00:01Z"
    )
    assert latest(repo).partition(" Commits")[0] == f"Postmortem: outage 1 {shown}"
    assert repo.load().documents[0].date == (added if "though" in shown else "2026-03-01")


def test_an_incident_of_seconds_has_a_length_and_code_is_not_quoted_as_prose(repo):
    for n, lasted in enumerate(("2 hours", "10 seconds", "1 hour"), 1):
        wrong = "## What went wrong\n\n- What we ran:\n\n  ```\n  fill --disk\n  ```\n\n- Nobody looked.\n"
        repo.write({f"postmortems/{n}.md": f"# Outage {n}\n\nDate: 2026-03-0{n}\n\nDuration: {lasted}\n\n{wrong}"})
    text = repo.configure().build().article("retros/").text
    assert "The longest of 3 incidents. Outage 1 2 h, as it states · 1 Mar 2026 Outage 3 1 h" in text
    assert "Outage 2 under 1 min" in text
    assert "Outage 3 stated length 1 h · 3 Mar 2026" in text
    assert ("Nobody looked" in text, "fill --disk" in text) == (True, False)


def test_a_missions_retro_is_not_named_for_its_list_of_tasks(repo):
    repo.write({"specs/001-ferry/tasks.md": "# Book a ferry — Tasks\n\n- [x] T001 Seats\n"})
    repo.write({"specs/001-ferry/spec.md": "# Spec\n", "specs/001-ferry/retrospective.md": sprint(1)})
    assert latest(repo) == "Book a ferry 1 Mar 2026"


def test_a_report_among_postmortems_is_one_though_it_has_no_timeline(repo):
    plain = "# The queue\n\nDate: 2026-03-04\n\nIt stood still.\n\n## Action items\n\n- Watch it.\n"
    repo.write({f"reports/retros/{n}.md": postmortem(n) for n in (1, 2, 3)})
    repo.write({"reports/retros/4.md": plain, "reports/retros/goals.md": plain.replace("queue", "year")})
    assert [one.path[15:] for one in repo.load().documents if one.incident] == ["1.md", "2.md", "3.md", "4.md"]
    assert "most of its series are postmortems" in repo.retros("check", "--explain", "reports/retros/4.md").stdout


def test_work_on_incidents_is_no_incident(repo):
    text = (
        "## Progress\n\n" + "The incident page now shows each outage and failure. " * 8 + "\n\n## Friction\n\n- Slow.\n"
    )
    (found,) = repo.write({"retros/2026-03-02-incident-dashboard.md": text}).load().documents
    assert (found.incident, len(found.frictions)) == (None, 1)


def test_the_plan_of_a_tool_for_incidents_is_no_incident(repo):
    text = "# Incident analysis tools\n\n" + "The tool will show each outage and failure. " * 8
    repo.write({f"docs/{folder}/2026-03-02-incident-tools.md": f"{text}{folder}" for folder in ("design-plans", "ops")})
    assert [one.path[:8] for one in repo.load().documents if one.incident] == ["docs/ops"]


@pytest.mark.parametrize(("title", "is_incident"), [("Lessons learned", False), ("Outages", True)])
def test_a_log_of_lessons_with_timelines_is_no_log_of_incidents(repo, title, is_incident):
    parts = "".join(postmortem(n).replace("# ", "## ").replace("Postmortem: outage", "Lesson") for n in range(1, 5))
    repo.write({"docs/lessons.md": f"# {title}\n\n{parts}"})
    assert [bool(one.incident) for one in repo.load().documents] == [is_incident]


def test_an_incident_has_its_own_title_and_not_its_issues(repo):
    plan = "# Repaint the deck\n\n- [ ] Sand it\n"
    repo.write({"docs/plans/0012-deck.md": plan, "postmortems/1.md": f"---\nissue: 12\n---\n{postmortem(1)}"})
    assert latest(repo) == "Postmortem: outage 1 1 Mar 2026"


def test_a_list_that_ends_within_a_day_says_so(repo):
    repo.write({f"retros/{name}.md": sprint(1) + f"- {name}\n" for name in "abcdefg"})
    assert latest(repo).endswith("Not all of 1 Mar 2026 are listed.")


def test_a_gap_is_counted_over_all_folders(repo):
    repo.write({f"{team}/retros/{n}.md": sprint(n) + f"\n## Zonks\n\n- {team}\n" for team in "ab" for n in (1, 2, 3)})
    text = repo.configure().build().article("retros/").text
    assert (text.count("“Zonks”"), "“Zonks” in at least 6 files" in text) == (1, True)


def test_one_unknown_heading_stands_for_those_of_all_folders(repo):
    teams = {"Zonks": (1, 2, 3), "Blips": (4, 5, 6, 7)}
    repo.write({f"{team}/retros/{n}.md": sprint(n) + f"\n## {team}\n\n- A\n" for team in teams for n in teams[team]})
    text = repo.configure().build().article("retros/").text
    assert ("“Blips” in at least 4 files" in text, text.count("unknown headings")) == (True, 1)


def test_done_actions_do_not_crowd_out_an_open_one(repo):
    done = "".join(f"- [x] Paint the {part}.\n" for part in ("bow", "deck", "mast", "hull"))
    repo.write({"retros/sprint-1.md": sprint(1).replace("- [ ]", f"{done}- [ ]")})
    assert "Paint the mast. [done] Write test 1." in repo.configure().build().article("retros/").text


def test_a_name_counts_all_that_it_matches_and_fixtures_are_not_read_wherever_their_docs_begin(repo):
    names = ("sprint-1", "sprint-2", "sprint-3", "sprint-4b")
    repo.write({f"retros/{name}.md": sprint(n) for n, name in enumerate(names, 1)})
    repo.write({"tests/fixtures/ferry/docs/retros/sprint-9.md": sprint(9)})
    assert (
        "4 files were read for retros: all named retros/sprint-*.md."
        in repo.configure().build().article("retros/").text
    )


def test_a_lone_file_that_was_added_to_does_not_look_abandoned(repo):
    repo.write({"retro.md": undated("Retro")}).commit("2026-01-05T10:00:01Z")
    repo.write({"retro.md": undated("Retro") + "- Another.\n"}).commit("2026-05-05T10:00:01Z")
    assert latest(repo) == "Retro first committed 5 Jan 2026, last changed 5 May 2026"


def test_no_incident_is_called_the_longest_while_one_has_no_length(repo):
    repo.write(
        {f"postmortems/{n}.md": postmortem(n).replace("Date:", f"Duration: {n} hours\n\nDate:") for n in (1, 2, 3)}
    )
    assert "The longest of 3 incidents" in repo.configure().build().article("retros/").text
    repo.write({"postmortems/4.md": postmortem(4)})
    assert "The longest" not in repo.build().article("retros/").text


@pytest.mark.parametrize(
    "answer",
    [
        "- Write test 1: Done, on the first day.\n",
        "1. **Write test 1**\nDone. On the first day.\n\n### Results\n\n- We are calmer.\n",
        "| Status | Action |\n| --- | --- |\n| Done | Write test 1 |\n",
    ],
)
def test_what_a_retro_says_of_earlier_actions_is_quoted(repo, answer):
    later = f"{sprint(2)}\n## Previous action items\n\n{answer}"
    site = repo.write({"retros/sprint-1.md": sprint(1), "retros/sprint-2.md": later}).configure().build()
    quoted = site.article("retros/").text.partition("What became of earlier actions")[2].partition("Latest")[0]
    assert quoted.startswith(" What Sprint 2 retro said of them. Write test 1 Done")
    assert ("calmer" in quoted, site.dead_links()) == (False, [])


def test_a_review_that_was_read_only_in_part_is_not_quoted(repo):
    later = f"{sprint(2)}\n## Previous action items\n\n- Write test 1: Done.\n- Nobody got round to the rope.\n"
    site = repo.write({"retros/sprint-1.md": sprint(1), "retros/sprint-2.md": later}).configure().build()
    assert "What became of" not in site.article("retros/").text


def test_an_incident_is_listed_with_its_summary_and_not_with_what_stands_above_that(repo):
    told = postmortem(1).replace(
        "## Timeline", "This is a draft's copy.\n\n## Summary\n\nNobody could pay.\n\n## Timeline"
    )
    repo.write({"postmortems/1.md": told, "postmortems/2.md": told.replace("pay", "log in").replace("03-01", "03-02")})
    assert latest(repo) == "2 2 Mar 2026 1 “Nobody could pay.” 1 Mar 2026"
    assert "under its own headings. “Nobody could log in.”" in repo.build().article("retros/").text


def test_a_plain_list_of_lessons_is_quoted_and_a_summary_that_is_the_templates_is_not(repo):
    more = "\n## Summary\n\nSay how it went.\n\n## Key insights\n\n- Tides wait for nobody {}.\n"
    repo.write({f"retros/sprint-{n}.md": sprint(n) + more.format(n) for n in (1, 2)})
    text = repo.configure().build().article("retros/").text
    assert ("“Key insights” Tides wait for nobody 2." in text, "Say how it went" in text) == (True, False)


def test_a_checklist_of_lessons_leaves_no_bare_heading(repo):
    repo.write({"retros/sprint-1.md": sprint(1) + "\n## Key insights\n\n- [x] Tides wait.\n- [ ] Ropes rot.\n"})
    text = repo.configure().build().article("retros/").text
    assert ("“What went wrong”" in text, "“Key insights”" in text) == (True, False)


def test_a_section_of_what_is_already_resolved_lists_changes(repo):
    repo.write({"retros/sprint-1.md": sprint(1) + "\n## Already resolved\n\n- Added a horn.\n- Fixed the bell.\n"})
    assert [one.text for one in repo.load().documents[0].changes] == ["Added a horn.", "Fixed the bell."]


def test_a_date_that_is_left_from_the_file_that_was_copied_gives_way_to_git(repo):
    repo.write({"retros/2026-03-01.md": sprint(1)}).commit("2026-03-01T10:00:01Z")
    repo.write({"retros/2026-03-15.md": sprint(1).replace("Sprint 1", "Sprint 2")}).commit("2026-03-15T10:00:01Z")
    assert (
        latest(repo)
        == "Sprint 2 retro first committed 15 Mar 2026, though it gives 1 Mar 2026 Sprint 1 retro 1 Mar 2026"
    )


def test_a_title_in_mistyped_bold_has_no_stars(repo):
    repo.write({"retros/sprint-1.md": sprint(1).replace("Sprint 1 retro", "** Sprint 1 **")})
    assert latest(repo) == "Sprint 1 1 Mar 2026"
