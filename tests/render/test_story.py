"""An issue's page, the list of issues and the timeline, from one real build."""

import json
import re

import pytest
from history_support import commit
from support import Html, Repo, retro

MISSION = "specs/057-tides-01KW2E7A"
META = {"friendly_name": "Tides", "mission_id": "01KW2E7ABCDEFGHJKMNPQRSTVW", "created_at": "2026-02-02T08:00:01Z"}
SAVED = [{"number": 337, "state": "CLOSED", "createdAt": "2026-03-01T08:00:00Z", "closedAt": "2026-03-04T13:00:00Z"}]
FRICTION = (
    "#### What caused friction (agent side)\n\n- A typo.\n  Impact: no rework.\n"
    "- The cache went stale.\n  Impact: a failed CI run, and the work was redone.\n"
)


def stages(issue, *names_and_times, summary="Done."):
    sections = (f"## Stage: {name} ({time})\n\n### Session summary\n\n{summary}\n\n" for name, time in names_and_times)
    return f"---\nissue: {issue}\n---\n\n# Retro: #{issue} — Work\n\n{''.join(sections)}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("story") / "shop")
    path, build = "docs/retro/0337-sync.md", ("Build", "2026-03-02T16:00:05Z")
    commit(repo, "02T09:00", "Plan #337", {"docs/plans/0337-sync.md": "# Plan: #337 — Sync\n\n## Goal\n\nGo.\n"})
    commit(repo, "02T10:00", "Retry <b>twice</b> (#337)", {"src/sync.py": ""})
    commit(repo, "03", "Back off (#337)", {"src/sync.py": "1"})
    commit(repo, "04", "Release", {"CHANGELOG.md": "## 1.4.0 (2026-03-04)\n\n- Retry (#337)\n"})
    commit(repo, "10", "Plan #40", {"docs/plans/0040-a.md": "# Plan: #40 — Cache\n\nKeep the answers.\n"})
    commit(repo, "10T13:00", "Notes for #40", {"docs/retro/0040-a.md": stages(40, ("Planning", "2026-02-01"))})
    late = ("Look back", "2026-03-10T13:30:07Z")
    files = {
        "docs/retro/0040-b.md": stages(40, late, summary="#40 was reverted on Friday.") + FRICTION,
        "docs/retro/0041-a.md": stages(41, late, summary="One bad commit was reverted. #41 can be reverted."),
        path: stages(337, ("Look back", "2026-03-05T09:00:05Z"), build),
        "docs/retro/0337-sync-review.md": stages(337, ("Review", "2026-03-03T15:00:05Z")),
        "docs/retro/0020-march.md": retro(20, "March", "2026-03-31T10:00:05Z"),
        "docs/retro/0021-april.md": retro(21, "April", "2026-04-01T10:00:05Z"),
        "docs/retro/six.md": "# Retro #6\n\nDate: 2026-04-20\n\n## What went well\n\n- Pairing.\n",
        "ROADMAP.md": "# Roadmap\n\n## Step 1: Sync (#337)\n\n## Step 2: Shuffle the queue (#414)\n",
        f"{MISSION}/plan.md": "# Plan: Tides\n\nDate: 2026-02-03\n\n## Goal\n\nGo.\n",
        f"{MISSION}/tasks.md": "# Tasks: Tides\n\n- [ ] T001 Draw\n- [ ] T002 Print\n",
        f"{MISSION}/meta.json": json.dumps(META),
        "specs/058-moons/plan.md": "# Plan: Moons\n\n## Goal\n\nGo.\n",
        "specs/058-moons/meta.json": json.dumps({"created_at": "2026-02-10T08:00:01Z"}),
        "issues.json": json.dumps(SAVED),
    }
    repo.write(files).configure({"issue_state": "issues.json", "git": True}, repo_url="https://github.com/acme/shop")
    return repo.build()


def story(site, key):
    """The headings of an issue's timeline, and the size of each run of commits."""
    html = site.article(f"retros/issues/{key}/").html
    found = re.findall(r'<h2 id="event-\d+">([^<]+)|<summary>(\d+ commits?) ', html)
    return [heading or commits for heading, commits in found]


def row(site, title):
    return next(row for row in site.article("retros/issues/").html.split("<tr ") if f">{title}</a>" in row)


def test_a_story_is_in_order_whatever_the_order_and_number_of_its_files(site):
    assert story(site, "337") == [
        *("Opened", "Plan", "2 commits", "Build", "1 commit", "Review"),
        *("Released in 1.4.0", "Closed", "Look back"),
    ]


def ending(site, key):
    return " ".join(Html(site.article(f"retros/issues/{key}/").html.partition('class="rt-timeline"')[0]).text.split())


def test_a_page_opens_with_the_result_the_time_and_the_worst_friction(site):
    assert "Released in 1.4.0 4 Mar 2026" in ending(site, "337")
    assert "4 days from Opened to Look back" in ending(site, "337")
    for said in ("Reverted “#40 was reverted on Friday.”", "1 h 30 min from its plan", "rework The cache went stale."):
        assert said in ending(site, "40")


def test_a_reverted_commit_is_not_a_reverted_issue(site):
    assert "No release found" in ending(site, "41")


def test_a_stage_of_planning_stands_for_its_plan_and_says_when_git_contradicts_it(site):
    page = site.article("retros/issues/40/")
    assert story(site, "40") == ["2 commits", "Planning", "Look back"]
    assert "Read the plan" in page.text
    assert "Keep the answers" not in page.text
    assert "git contradicts the stated 1 Feb 2026" in page.text


def test_commits_are_text_and_lead_to_the_repository_as_do_their_files(site):
    page = site.article("retros/issues/337/")
    assert "Retry <b>twice</b> (#337)" in page.text
    assert sum(url.startswith("https://github.com/acme/shop/commit/") for url in page.urls) == 3
    assert "https://github.com/acme/shop/blob/main/src/sync.py" in page.urls
    assert "test@example.com" not in page.html
    assert site.dead_links() == []


def test_a_mission_has_its_plan_before_its_tasks_and_a_date_from_its_own_times(site):
    assert story(site, "057-tides-01kw2e7a") == ["Mission created", "Plan", "Tasks"]
    assert "Moons" in site.article("retros/timeline/2026-02/").text
    assert "retros/timeline/undated/index.html" not in site.files


def test_search_and_the_filter_know_padded_numbers_missions_and_mere_steps(site):
    index = json.loads(site.files["search/search_index.json"].read_text())["docs"]
    tags = {entry["location"]: entry.get("tags", []) for entry in index}
    assert "0337" in tags["retros/issues/337/"]
    assert {"057", "01KW2E7A", META["mission_id"]} <= set(tags["retros/issues/057-tides-01kw2e7a/"])
    assert "#414" in tags["retros/issues/414/"]
    assert "0337" in Html(row(site, "Sync")).text
    assert META["mission_id"] in Html(row(site, "Tides")).text
    assert "only a step of a roadmap" in site.article("retros/issues/414/").text


def test_no_retro_yet_means_that_there_is_none(site):
    assert 'data-show="reviewed closed"' in row(site, "Sync")
    assert 'data-show="unreviewed planned"' in row(site, "Shuffle the queue")


def test_a_week_that_goes_on_in_another_month_says_so(site):
    assert "1 of this week’s 2. For the rest, see April 2026." in site.article("retros/timeline/2026-03/").text
    assert "this week’s" not in site.article("retros/timeline/").text


def test_a_numbered_retro_is_not_listed_like_an_issue(site):
    assert ">Retro #6</a>" in site.article("retros/timeline/").html
