import re

from support import retro

PLANNING_ONLY = (
    "---\nissue: 9\n---\n\n# Retro: #9\n\n## Stage: Planning (2026-03-03T10:00:01Z)\n\n### Session summary\n\nBegun.\n"
)


def test_the_rate_leaves_out_the_user_side_and_retros_still_in_planning(repo):
    three = ["`other` / `scope-drift` — one.", "Two, with no label.", "`other` — three."]
    praise = "#### What caused friction (user side)\n\n- A helpful nudge.\n"
    repo.write({
        "notes/retro/0001-a.md": retro(1, friction=three, more=praise),
        "notes/retro/0002-b.md": retro(2, when="2026-03-10T10:00:01Z", friction=[]),
        "notes/retro/0009-c.md": PLANNING_ONLY,
    })  # fmt: skip
    page = repo.configure().build().article("retros/friction/")
    assert "3 friction items from 2 retros: 1.5 per retro." in page.text
    assert re.findall(r"<td>(.*?)</td>", page.html)[:6] == [
        *("1", "3.0", "scope-drift 1, other 2, no label 1"),
        *("1", "0.0", "0"),
    ]


def test_the_headline_compares_with_the_period_before(history):
    text = history(*[[]] * 4, *[["a.", "b."]] * 5).build().article("retros/friction/").text
    assert "The 30 days to 27 Apr 2026" in text
    assert "Friction per retro 3.0 15 items in 5 retros 1.0 in the 30 days before" in text


def test_with_too_few_retros_nothing_is_compared(history):
    text = history([], []).build().article("retros/friction/").text
    assert "So far" in text
    assert "days before" not in text


def test_a_growing_other_is_reported_with_its_themes_as_candidates(history):
    late = [[f"the sandbox proxy refused the {thing} upload."] for thing in ("logo", "chart", "map", "video")]
    text = history(*[[]] * 8, *late).build().article("retros/friction/").text
    assert "grew from 0% (0 of 5 labelled items" in text
    assert "to 50% (3 of 6 labelled items" in text
    assert "The sandbox proxy refused" in text.partition("Candidates for a new label")[2]


def test_a_steady_other_is_not(history):
    assert "taxonomy" not in history(*[["misc."]] * 8).build().article("retros/friction/").text


def test_each_milestone_of_one_file_is_a_retro_of_its_own(repo):
    milestone = "## Milestone: v{0}\n\n**Shipped:** 2026-0{0}-10\n\n"
    milestone += "### What Worked\n\n- Pairing.\n\n### What Was Inefficient\n\n- Wait {0}.\n\n"
    site = (
        repo.write({".planning/RETROSPECTIVE.md": "# Retrospective\n\n" + milestone.format(1) + milestone.format(2)})
        .configure()
        .build()
    )
    assert "2 friction items from 2 retros: 1.0 per retro." in site.article("retros/friction/").text
    assert "Wins against friction" in site.article("retros/friction/").text


def test_a_retro_that_was_only_just_started_is_no_denominator_and_finishes_no_step(repo):
    repo.write(
        {"docs/retro/0001-a.md": retro(1), "ROADMAP.md": "# Roadmap\n\n## Step 1: A (#1)\n\n## Step 2: B (#2)\n"}
    )
    repo.retros("new", "2", "Second")
    assert [step.status for document in repo.load().documents for step in document.steps] == ["done", None]
    assert "1 friction item from 1 retro:" in repo.configure().build().article("retros/friction/").text
