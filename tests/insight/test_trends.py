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
    assert "3 friction items from 2 retros: 1.50 per retro." in page.text


def test_every_part_of_the_dashboard_is_of_one_period_beside_the_one_before(history):
    site = history(*[["early."]] * 4, *[[]] * 4, *[["a.", "b."]] * 5).build()
    text = site.article("retros/friction/").text
    assert "15 friction items from 5 retros in the 30 days to 25 May 2026: 3.00 per retro, against 1.00 before" in text
    labels = re.sub(r"<[^>]*>|\s+", " ", site.article("retros/friction/").html).split()
    assert "other 10 2.00 0.00 missing-context 5 1.00 1.00 The 30 days to 25 May 2026, against" in " ".join(labels)
    assert "10 of the 15 labelled items are “other”" in text
    assert "27 friction items from 13 retros:" in site.article("retros/friction/period/all/").text


def test_each_milestone_of_one_file_is_a_retro_of_its_own(repo):
    milestone = "## Milestone: v{0}\n\n**Shipped:** 2026-0{0}-10\n\n"
    milestone += "### What Worked\n\n- Pairing.\n\n### What Was Inefficient\n\n- Wait {0}.\n\n"
    site = (
        repo.write({".planning/RETROSPECTIVE.md": "# Retrospective\n\n" + milestone.format(1) + milestone.format(2)})
        .configure()
        .build()
    )
    assert "2 friction items from 2 retros: 1.00 per retro." in site.article("retros/friction/").text


def test_a_retro_that_was_only_just_started_is_no_denominator_and_finishes_no_step(repo):
    repo.write(
        {"docs/retro/0001-a.md": retro(1), "ROADMAP.md": "# Roadmap\n\n## Step 1: A (#1)\n\n## Step 2: B (#2)\n"}
    )
    repo.retros("new", "2", "Second")
    assert [step.status for document in repo.load().documents for step in document.steps] == ["done", None]
    assert "1 friction item from 1 retro:" in repo.configure().build().article("retros/friction/").text
