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
    assert "Not everything was read" not in site.article("retros/").text
    assert ("Next retro" in site.page("retros/health/").text) == (write is sprint)
    assert site.dead_links() == []
    assert "Caught by" not in site.article("retros/friction/").text


def test_a_list_that_is_not_counted_is_told_above_the_figures_with_its_cure(repo):
    repo.write({f"retros/sprint-{n}.md": sprint(n).replace("What went wrong", "Zonks") for n in (1, 2, 3)})
    site = repo.configure().build()
    above = site.article("retros/").text.partition("Are we getting better?")[0]
    assert "In 3 of the 3 retros in retros/, a list under “Zonks” is not counted." in above
    assert "retros/health/index.html" in site.links_from("retros/")
    assert all(cure in site.article("retros/health/").text for cure in ("retros review", "headings option"))
    assert "Nothing recurs yet" not in site.article("retros/themes/").text
    cured = repo.configure({"headings": {"friction": ["Zonks"]}}).build()
    assert "Not everything was read" not in cured.article("retros/").text


def test_the_first_page_gives_no_figure_that_rests_on_what_was_not_read(repo):
    prose = "## Zonks\n\nIt was slow.\n"
    files = {f"retros/sprint-{n}.md": f"# Sprint {n}\n\nDate: 2026-03-01\n\n## Keep\n\n- A\n\n{prose}" for n in (1, 2)}
    files["roadmaps/kept.md"] = "# Kept up\n\n- [x] Seats\n- [ ] Pay\n"
    files["roadmaps/untouched.md"] = "# Untouched\n\n- [ ] Seats\n- [ ] Pay\n"
    page = repo.write(files).configure().build().article("retros/")
    assert "No friction was read in 2 of the 2 retros" in page.text
    assert page.text.index("Sprint 2") < page.text.index("Sprint 1")
    assert ("Kept up" in page.text, "Untouched" in page.text) == (True, False)
    assert {attrs["title"] for tag, attrs in page.tags if tag == "span" and "title" in attrs} == {
        "No friction was read"
    }


def test_a_postmortem_is_found_by_the_id_in_its_files_name(repo):
    repo.write({"postmortems/PM2026-005 - Disk.md": postmortem(1)}).configure().build()
    index = json.loads((repo.root.parent / "site/search/search_index.json").read_text("utf-8"))
    assert "PM2026-005 Postmortem: outage 1" in [entry["title"] for entry in index["docs"]]
