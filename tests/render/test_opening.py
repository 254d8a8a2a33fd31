import json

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
    assert "In 3 of the 3 retros in retros/, a list is not counted because its heading, “Zonks”, is not known." in above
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
    files["roadmaps/kept.md"] = "# Kept up\n\n- [x] Seats\n- [ ] Pay\n"
    files["roadmaps/untouched.md"] = "# Untouched\n\n- [ ] Seats\n- [ ] Pay\n"
    page = repo.write(files).configure().build().article("retros/")
    assert "No friction was read in 2 of the 2 retros" in page.text
    assert page.text.index("Sprint 2") < page.text.index("Sprint 1")
    assert ("Kept up" in page.text, "Untouched" in page.text) == (True, False)
    assert "1 win" not in page.text


def test_the_latest_entries_are_quoted_under_their_authors_own_headings(repo):
    board = "# Sprint 4 retro\n\nDate: 2026-03-04\n\n| Glad | Sad |\n| --- | --- |\n| We paired | The fog came |\n\n"
    actions = "## Try next\n\n- [x] Buy a horn.\n- [ ] Hire a pilot.\n\n**Status: all ashore**\n"
    page = repo.write({"retros/sprint-3.md": sprint(3), "retros/sprint-4.md": board + actions}).configure().build()
    text = page.article("retros/").text
    assert "From “Sad” in Sprint 4 retro, 4 Mar 2026: The fog came More friction" in text
    assert "From “Try next” in Sprint 4 retro, 4 Mar 2026: Hire a pilot. All actions" in text


def test_retros_with_one_title_and_no_date_are_told_apart_by_their_files_and_commits(repo):
    for number, day in ((1, 1), (3, 2), (2, 3)):
        text = f"# Contents\n\n## What went well\n\n- Win {number}.\n\n## What went wrong\n\n- Slip {number}.\n"
        repo.write({f"retros/closing-{number}.md": text}).commit(f"2026-03-0{day}T10:00:01Z")
    text = repo.configure().build().article("retros/").text
    assert "in closing-3, committed 2 Mar 2026: Slip 3." in text
    assert "Latest 2 Mar 2026 closing-3 dated by its commit 3 Mar 2026 closing-2" in text


@pytest.mark.parametrize(("last", "shown"), [("2026-03-20", ["Now"]), ("2026-06-01", [])])
def test_only_the_roadmap_that_is_kept_up_is_on_the_first_page(repo, last, shown):
    for name, day in (("Then", "2026-03-01"), ("Now", "2026-03-10")):
        repo.write({f"roadmaps/{name}.md": f"# {name}\n\n- [x] Seats\n- [ ] Pay\n"}).commit(f"{day}T10:00:01Z")
    text = repo.configure().commit(f"{last}T10:00:01Z").build().article("retros/").text
    assert [name for name in ("Then", "Now") if f"{name} 1 of 2 done" in text] == shown


def test_a_postmortem_is_found_by_the_id_in_its_files_name(repo):
    repo.write({"postmortems/PM2026-005 - Disk.md": postmortem(1)}).configure().build()
    index = json.loads((repo.root.parent / "site/search/search_index.json").read_text("utf-8"))
    assert "PM2026-005 Postmortem: outage 1" in [entry["title"] for entry in index["docs"]]
