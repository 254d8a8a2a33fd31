import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from support import Repo, retro

from mkdocs_retros.hosts.cli.drafting import issue_retro
from mkdocs_retros.hosts.cli.drafting.review import draft_review
from mkdocs_retros.hosts.cli.shared import read

NOW = datetime(2026, 7, 9, 14, 5, 6, tzinfo=UTC)
ACTIONS = ("Pin the `a | b` image in CI", "Write the runbook for Promise<void> handlers", "Rotate the pager each week")


def sprint(title="Sprint 13", day=None, actions=()):
    listed = "".join(f"- {action}\n" for action in actions)
    opening = f"# {title}\n\n" + (f"Date: {day}\n\n" if day else "")
    return f"{opening}## Glad\n\n- Pairing.\n\n## Sad\n\n- Slow CI.\n\n## Kudos\n\nAda.\n\n## Action items\n\n{listed}"


def outage(day="2025-11-03"):
    return (
        f"# Disk full\n\nDate: {day}\n\n## Impact\n\nNo orders.\n\n## Timeline\n\n- 10:00 Alert\n- 10:40 Fixed\n\n"
        "## Root cause\n\nLogs were not rotated.\n\n## Action items\n\n- Rotate the logs each night\n"
    )


def test_a_new_retro_and_its_next_stage_read_back_cleanly(repo):
    repo.retros("new", "42", 'Café: "menu" #2', "--stage", "Planning")
    repo.retros("new", "42", status=2)
    repo.retros("new", "#42", "--stage", "Final Retrospective")
    corpus = repo.load()
    (document,) = corpus.documents
    assert (document.path, document.issues) == ("docs/retro/0042-café-menu-2.md", ("42",))
    assert document.issue_title == 'Café: "menu" #2'
    assert [(s.name, s.precision) for s in document.stages] == [("Planning", "exact"), ("Final Retrospective", "exact")]
    assert (document.frictions, corpus.diagnostics) == ((), ())


def test_a_new_retro_goes_where_the_team_keeps_them_and_hints_at_its_labels(repo):
    repo.write({"notes/retros/0012-a.md": retro()}).configure({"labels": {"flaky": "Failed at random."}})
    repo.retros("new", "pay-7")
    assert "flaky: Failed at random." in (repo.root / "notes/retros/PAY-7.md").read_text("utf-8")
    assert [issue.key for issue in repo.load().issues] == ["12", "PAY-7"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_stage_is_appended_in_the_files_own_encoding(repo, encoding):
    before = retro().replace("\n", "\r\n").encode(encoding)
    repo.write({"retro/0012-a.md": before}).retros("new", "12", "--stage", "Révision")
    assert (repo.root / "retro/0012-a.md").read_bytes().startswith(before)
    assert repo.load().documents[0].stages[-1].name == "Révision"


def test_a_number_that_two_issues_share_needs_its_title(repo):
    plan = '---\nissue: 4\nissue_title: "Paint the shed"\n---\n\n# Paint the shed\n\nIn red.\n'
    repo.write({"api/docs/retro/0004-retry.md": retro(4, "Retry"), "web/docs/plans/0004-paint.md": plan})
    refusal = repo.retros("new", "4", "--stage", "Ship", status=2).stderr
    assert ("Retry" in refusal, "Paint the shed" in refusal) == (True, True)
    assert "Appended a stage to api/" in repo.retros("new", "4", "Retry", "--stage", "Ship").stdout


def test_there_is_no_issue_zero(repo):
    assert "not an issue number" in repo.retros("new", "0", status=2).stderr


@pytest.mark.parametrize(
    "hidden",
    [
        {"retro/0007-a.md": retro(7).replace("issue: 7", "issue: 7\ndraft: true")},
        {"docs/retro/0007-a.md": retro(7), ".gitignore": "0007-*\n"},
    ],
    ids=["draft", "ignored"],
)
def test_a_stage_goes_to_the_unpublished_retro_also_from_a_sub_folder(repo, hidden):
    repo.write(hidden | {"src/mkdocs.yml": "site_name: Another\n"}).git("init")
    Repo(repo.root / "src/app").retros("new", "7", "--stage", "Review")
    (file,) = repo.root.rglob("*.md")
    assert "## Stage: Review" in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"retro/2025/11/0003-a.md": retro(3), "retro/2025/12/0004-b.md": retro(4)}, "retro/2026/07/0009-fix.md"),
        (
            {"retro/0003-a.md": retro(3), "postmortems/a.md": outage(), "postmortems/b.md": outage()},
            "retro/0009-fix.md",
        ),
        ({"done/issue-003/RETRO.md": retro(3)}, "done/issue-009/RETRO.md"),
    ],
)
def test_an_issues_retro_goes_into_todays_folder_of_retros(repo, files, path):
    assert issue_retro.new_path(read(repo.write(files).root), "9", "Fix", [], NOW) == path


@pytest.mark.parametrize(
    ("names", "title", "path"),
    [
        ([], "Sprint 14", "docs/retro/2026-07-09-sprint-14.md"),
        (["retros/sprint-9.md", "retros/sprint-10.md"], "Sprint 14", "retros/sprint-14.md"),
        (["retros/sprint-9.md", "retros/sprint-10.md"], "Checkout", "retros/sprint-11.md"),
        (["team/RETRO_02.md"], "Sprint 3", "team/RETRO_03.md"),
        (["notes/epic-8-retro-2026-02-08.md"], "Epic 9: search", "notes/epic-9-retro-2026-07-09.md"),
        (["retros/m1-first-run.md", "retros/m2-web-ui.md"], "M3 Plugin API", "retros/m3-plugin-api.md"),
        (["retros/2025/03/17.md"], "Sprint 14", "retros/2026/07/09.md"),
        (["retros/2025-Q4/20251201_hack_week.md"], "Sprint 14", "retros/2026-Q3/20260709_sprint_14.md"),
        (["retros/111624-sprint-1.md"], "Sprint 2", "retros/070926-sprint-2.md"),
        (["sprints/sprint-5/retro.md", "sprints/sprint-6/retro.md"], "Sprint 7", "sprints/sprint-7/retro.md"),
        (["2018.2-shop/retros/sprint1.md"], "Sprint 2", "2018.2-shop/retros/sprint2.md"),
        (["plans/RETROSPECTIVE.md"], "Launch of 2 March 2026", "plans/2026-07-09-launch-retro.md"),
    ],
)
def test_a_retro_with_a_title_continues_the_teams_names(repo, names, title, path):
    linked = read(repo.write(dict.fromkeys(names, sprint(day="2024-11-16"))).root)
    assert draft_review(linked, title, NOW, incident=False).path == path


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("ops/IR-014 - Disk full.md", "ops/IR-015 - Queue stuck.md"),
        ("postmortems/PM2025-007 - Disk full.md", "postmortems/PM2026-001 - Queue stuck.md"),
        ("incidents/2025-11-03--disk.md", "incidents/2026-07-09--queue-stuck.md"),
    ],
)
def test_a_postmortem_continues_the_postmortems(repo, name, path):
    linked = read(repo.write({name: outage(), "retros/sprint-1.md": sprint(actions=ACTIONS)}).root)
    draft = draft_review(linked, "Queue stuck", NOW, incident=True)
    assert (draft.path, draft.listed) == (path, 1)


def test_a_sprint_among_issues_retros_takes_no_issues_number(repo):
    repo.write({"retro/0012-a.md": retro()}).retros("new", "Sprint 14")
    assert [issue.key for issue in repo.load().issues if issue.number] == ["12"]


def test_the_next_retro_has_the_teams_headings_and_its_answers_are_read_back(repo):
    only_once = "\n## The day that the office flooded\n\nWet.\n"
    repo.write({"retros/sprint-12.md": sprint("Sprint 12", "2026-01-02")})
    repo.write({"retros/sprint-13.md": sprint(day="2026-01-16", actions=ACTIONS) + only_once})
    assert "3 earlier actions" in repo.retros("new", "Sprint 14").stdout
    file = repo.root / "retros/sprint-14.md"
    text = file.read_text("utf-8")
    assert re.findall("(?m)^## (.*)", text) == ["Review of earlier actions", "Glad", "Sad", "Kudos", "Action items"]

    def fates():
        corpus = repo.load()
        _, earlier, started = corpus.documents
        assert (started.actions, started.frictions, started.wins) == ((), (), ())
        assert [diagnostic for diagnostic in corpus.diagnostics if diagnostic.severity != "note"] == []
        return [(action.status, action.evidence and action.evidence.path) for action in earlier.actions]

    assert fates() == [(None, None)] * 3
    for answer in ("done", "not done", "dropped"):
        text = text.replace("|  |  |", f"| {answer} | Said Ada. |", 1)
    file.write_text(text, "utf-8")
    assert fates() == [(status, "retros/sprint-14.md") for status in ("done", "not-done", "dropped")]
    assert "1 earlier action " in repo.retros("new", "Sprint 15").stdout
    repo.retros("new", "Sprint 15", status=2)


def test_an_answer_finds_its_action_by_link_and_owner_also_on_the_same_day(repo):
    twins = [f"Write a handover note (owner: {name})" for name in ("Tom", "Dana")]
    repo.write({"retros/web.md": sprint("Web", "2026-07-09", ["#2127", *twins])})
    draft = draft_review(read(repo.root), "API", NOW, incident=False)
    head, _, rows = draft.text.partition("| --- |\n")
    number, tom, dana, *rest = rows.split("\n")
    answers = zip((dana, tom, number), ("not done", "done", "dropped"), strict=True)
    rows = [f"{row.removesuffix('|  |  |')}| {answer} |  |" for row, answer in answers]
    repo.write({draft.path: head + "| --- |\n" + "\n".join(rows + rest)})
    actions = read(repo.root).documents["retros/web.md"].actions
    assert [action.status for action in actions] == ["dropped", "done", "not-done"]


def test_no_empty_heading_of_a_new_retro_is_counted_as_an_action(repo):
    text = sprint() + "### Tooling\n\n- Pin the image.\n\n### Technical debt\n\n- Split the parser.\n"
    linked = read(repo.write({"retros/sprint-1.md": text, "retros/sprint-2.md": text}).root)
    draft = draft_review(linked, "Sprint 3", NOW, incident=False)
    assert read(repo.write({draft.path: draft.text}).root).documents[draft.path].actions == ()


def test_bold_lines_that_stand_for_headings_are_kept_too(repo):
    text = "# Retro\n\n**What went well?**\n\n- Pairing.\n\n**What went wrong?**\n\n- Slow CI.\n\n**Thanks**\n\nAda.\n"
    linked = read(repo.write({"retros/sprint-1.md": text, "retros/sprint-2.md": text}).root)
    draft = draft_review(linked, "Sprint 3", NOW, incident=False)
    assert re.findall("(?m)^## (.*)", draft.text) == ["What went well?", "What went wrong?", "Thanks"]


def test_a_first_postmortem_reads_back_as_an_incident_once_it_is_filled_in(repo):
    repo.retros("new", "--incident", "Queue stuck")
    (file,) = repo.root.glob("docs/postmortems/*-queue-stuck.md")
    text = file.read_text("utf-8")
    for name, value in {"Severity": "SEV-2", "Started": "2026-03-02 10:00", "Resolved": "2026-03-02 10:45"}.items():
        text = text.replace(f"{name}:**", f"{name}:** {value}")
    file.write_text(text, "utf-8")
    (document,) = repo.load().documents
    assert (document.incident.severity, document.incident.minutes, document.date) == ("SEV-2", 45, "2026-03-02")


@pytest.mark.parametrize("arguments", [[], ["7"], ["--incident"]])
def test_a_date_in_the_title_does_not_date_the_retro(repo, arguments):
    before = date.today()
    repo.retros("new", *arguments, "The launch of 2025-03-02")
    corpus = repo.load()
    assert before <= date.fromisoformat(corpus.documents[0].date) <= date.today()
    assert corpus.diagnostics == ()


def test_actions_with_no_status_do_not_crowd_out_one_that_is_known_to_be_undone(repo):
    repo.write({"retros/sprint-1.md": sprint("Sprint 1", "2026-01-02", ["[ ] Rotate the pager each week"])})
    for number, word in enumerate(("Repaint shed", "Count kayak"), 2):
        chores = [f"{word} K{number}{n:02}" for n in range(30)]
        repo.write({f"retros/sprint-{number}.md": sprint(f"Sprint {number}", f"2026-0{number}-02", chores)})
    draft = draft_review(read(repo.root), "Sprint 4", NOW, incident=False)
    rows = re.findall(r"(?m)^\| (.*?) \| \[", draft.text)
    assert (rows[0], rows[1], rows[-1]) == ("Rotate the pager each week", "Repaint shed K221", "Count kayak K329")
    assert (draft.listed, draft.left_out) == (40, 21)


def test_a_first_sprint_is_not_filled_with_the_actions_of_old_incidents(repo):
    repo.write({"postmortems/disk.md": outage() + "".join(f"- Replace disk D{n}\n" for n in range(30))})
    draft = draft_review(read(repo.root), "Sprint 1", NOW, incident=False)
    assert (draft.listed, draft.left_out) == (15, 16)


def test_a_new_postmortem_keeps_the_last_ones_heading_for_causes(repo):
    repo.write({"postmortems/disk.md": outage().replace("## Root cause", "### Causes")})
    assert "### Causes\n" in draft_review(read(repo.root), "Queue stuck", NOW, incident=True).text


@pytest.mark.parametrize(
    ("name", "day", "path"),
    [
        ("retros/2026-W51.md", date(2027, 1, 1), "retros/2026-W53.md"),
        ("retros/2026-W53.md", date(2027, 1, 4), "retros/2027-W01.md"),
        ("retros/2024/2024-w51.md", date(2024, 12, 30), "retros/2025/2025-w01.md"),
        ("retros/2026W51.md", date(2027, 1, 1), "retros/2026W53.md"),
        ("retros/2026/retro-week-51.md", date(2027, 1, 1), "retros/2026/retro-week-53.md"),
        ("retros/2026-12-18-W51.md", date(2027, 1, 1), "retros/2027-01-01-W53.md"),
        ("retros/week-07.md", date(2027, 1, 1), "retros/week-08.md"),
    ],
)
def test_a_week_is_named_with_its_own_year(repo, name, day, path):
    linked, now = read(repo.write({name: sprint()}).root), NOW.replace(day.year, day.month, day.day)
    assert draft_review(linked, "Weekly", now, incident=False).path == path


COLUMNS = "| Start | Stop | Continue |\n| --- | --- | --- |\n"
ROWS = "| Category | Notes |\n| --- | --- |\n"


@pytest.mark.parametrize("around", ["{}", "## Board\n\n{}\n## Action items\n", "{}\n## Action items\n"])
@pytest.mark.parametrize(
    ("filled", "empty"),
    [
        (f"{COLUMNS}| Pin the image | Late merges | Pairing |\n", f"{COLUMNS}|  |  |  |\n"),
        (
            f"{ROWS}| Start | Pin the image |\n| Stop | Late merges |\n| Continue | Pairing |\n",
            f"{ROWS}| Start |  |\n| Stop |  |\n| Continue |  |\n",
        ),
    ],
    ids=["columns", "rows"],
)
def test_a_teams_table_is_kept_empty_and_reads_back_once_it_is_filled_in(repo, around, filled, empty):
    repo.write({f"retros/sprint-{n}.md": f"# Sprint {n} retro\n\n{around.format(filled)}" for n in (1, 2)})
    draft = draft_review(read(repo.root), "Sprint 3", NOW, incident=False)
    assert around.format(empty) in draft.text
    assert "What went well" not in draft.text
    for text, number in ((draft.text, 0), (draft.text.replace(empty, filled), 1)):
        started = read(repo.write({draft.path: text}).root).documents[draft.path]
        assert [len(entries) for entries in (started.actions, started.frictions, started.wins)] == [number] * 3


@pytest.mark.parametrize("files", [{}, {"docs/retro/0012-a.md": retro()}], ids=["new", "begun"])
def test_stages_that_are_added_at_once_are_all_kept(repo, files):
    names = {f"Review {letter}" for letter in "ABCDEF"}
    repo.write(files)
    with ThreadPoolExecutor(len(names)) as threads:
        list(threads.map(lambda name: repo.retros("new", "12", "--stage", name, env={}), names))
    (document,) = repo.load().documents
    assert {stage.name for stage in document.stages} >= names
    assert os.listdir(repo.root) == ["docs"]
