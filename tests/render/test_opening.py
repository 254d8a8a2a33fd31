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


@pytest.mark.parametrize(
    ("write", "title", "nav"),
    [(retro, "Retros", "Overview"), (sprint, "The next retro", "Next retro"), (postmortem, "Incidents", "Incidents")],
)
def test_a_site_opens_on_the_page_that_fits_its_team(repo, write, title, nav):
    site = repo.write({f"notes/retros/{'abc'[n - 1]}.md": write(n) for n in (1, 2, 3)}).configure().build()
    assert site.article("retros/").text.startswith(title)
    assert site.article("retros/overview/").text.startswith("Retros 3 retros")
    assert nav in site.page("retros/health/").text
    assert site.dead_links() == []
    if write is postmortem:
        assert "Wins" not in site.article("retros/friction/").text
        assert "Caught by" not in site.article("retros/friction/").text
