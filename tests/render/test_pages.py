import re
import shutil

import pytest
from support import PROJECT, Repo, retro

ROADMAP = "retros/files/packages/web/docs/roadmaps/phase-2-self-service-checkout/"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("demo") / "shop")
    shutil.copytree(PROJECT / "docs/example/packages", repo.root / "packages")
    return repo.configure().build()


def in_order(text, *parts):
    position = 0
    for part in parts:
        position = text.index(part, position) + len(part)
    return True


def test_the_demo_has_no_dead_link_and_no_anchor_twice(demo):
    assert demo.dead_links() == []
    for name in demo.files:
        if name.startswith("retros/") and name.endswith(".html"):
            ids = demo.article(name).ids
            assert len(ids) == len(set(ids)), name


def test_the_demo_answers_first_and_then_says_what_to_do(demo):
    assert in_order(
        demo.article("retros/").text, "Are we getting better?", "What stands out", "So far:", "What cost most"
    )


def test_a_roadmap_says_what_is_ready_and_what_is_blocked(demo):
    text = demo.article(ROADMAP).text
    assert in_order(
        text,
        "3 of 7 done, 1 in progress",
        "In progress PR 4",
        "Waits for no step PR 5",
        "Waiting PR 6",
        "PR 7",
        "Updates, in order",
    )


def test_steps_of_no_stated_status_are_in_order_but_neither_ready_nor_blocked(repo):
    text = "# Roadmap\n\n### Step 1: Lay\n\n### Step 2: Build\n\n- Depends on: Step 1\n"
    site = repo.write({"roadmaps/next.md": text}).configure().build()
    assert in_order(site.article("retros/files/roadmaps/next/").text, "Waits for no step Step 1", "Waiting Step 2")
    assert "ready to start" not in site.article("retros/roadmaps/").text
    assert "blocked" not in site.article("retros/roadmaps/").text


def test_an_issue_tells_its_story_in_order(repo):
    steps = "".join(
        f"### Step {n}: Part {n} (#{n + 10})\n\n- Depends on: {f'Step {n - 1}' if n > 1 else 'none'}\n\n"
        for n in (1, 2, 3)
    )
    planning = "## Stage: Planning (2026-03-03T16:00:05Z)\n\n### Session summary\n\nChose backoff.\n\n## Stage: Final"
    story = retro(more="### Changes made\n\n1. `AGENTS.md` — warm the cache first.\n")
    story = story.replace("## Stage: Final", planning)
    site = repo.write({
        "ROADMAP.md": f"# Roadmap\n\n{steps}",
        "notes/plans/0012-retry.md": "# Retry the sync\n\nThe sync gives up after one failed call.\n",
        "notes/retro/0012-retry.md": story,
    }).configure().build()  # fmt: skip
    assert in_order(
        site.article("retros/issues/12/").text,
        *("Step 2", "Waited for Step 1", "Unblocked Step 3"),
        *("Planning", "as stated", "Read the plan", "Chose backoff"),
        *("40 min elapsed since Planning", "Final Retrospective", "the cache was cold", "warm the cache first"),
    )


def test_no_gap_is_shown_beside_a_rounded_time(repo):
    text = retro().replace("## Stage: Final", "## Stage: Planning (2026-03-03T16:00:00Z)\n\n## Stage: Final")
    page = repo.write({"notes/retro/0012-a.md": text}).configure().build().article("retros/issues/12/").text
    assert "about 3 Mar 2026, 16:00 UTC as stated, and rounded" in page
    assert "elapsed" not in page


def test_changes_lenses_and_actions_leave_out_what_says_nothing(repo):
    more = (
        "### Diagnostic details\n\n- **Feedback-loop gap analysis** — tests only ran at the end.\n"
        "- **Unused-tool detection** — nothing notable.\n\n"
        "### Changes made\n\n1. `AGENTS.md` — added a cache rule.\n2. No `CLAUDE.md` change was needed.\n\n"
        "### Follow-ups\n\n- [ ] Warm it nightly.\n"
    )
    site = repo.write({"notes/retro/0012-a.md": retro(more=more)}).configure().build()
    changes, lenses = site.article("retros/changes/").text, site.article("retros/lenses/").text
    assert ("AGENTS.md" in changes, "CLAUDE.md" in changes) == (True, False)
    assert ("only ran at the end" in lenses, "nothing notable" in lenses) == (True, False)
    assert in_order(site.article("retros/actions/").text, "Last seen open", "Warm it nightly", "Issue #12", "120 days")


def test_roadmaps_are_in_natural_order(repo):
    repo.write({f"roadmaps/phase-{n}.md": f"# Phase {n}\n\n- [x] One\n- [ ] Two\n" for n in (10, 2, 1)})
    assert in_order(repo.configure().build().article("retros/roadmaps/").text, "Phase 1 ", "Phase 2 ", "Phase 10 ")


def test_an_empty_view_is_out_of_the_navigation_and_says_what_would_fill_it(repo):
    site = repo.write({"notes/retro/0012-a.md": retro()}).configure().build()
    assert "retros/themes/" not in " ".join(site.page("index.html").urls)
    assert "three or more occasions" in site.article("retros/themes/").text


def test_a_long_list_is_paged_and_loses_nothing(repo):
    site = (
        repo.write({"notes/retro/0012-a.md": retro(friction=[f"`other` — item{n}z." for n in range(130)])})
        .configure()
        .build()
    )
    pages = [site.article(f"retros/friction/other/{rest}").text for rest in ("", "page/2/", "page/3/")]
    assert [sum(f"item{n}z" in text for text in pages) for n in range(130)] == [1] * 130
    assert site.dead_links() == []


@pytest.mark.parametrize(
    ("mode", "found"), [("retros", (True, True, False)), ("full", (True, True, True)), ("off", (False, False, False))]
)
def test_the_search_option_says_how_much_is_indexed(repo, mode, found):
    plan = "# Plan\n\nThe opening words of this plan say aardvark.\n\n## Design\n\nDeep inside is a zebra.\n"
    site = repo.write({"notes/retro/0012-a.md": retro(), "notes/plans/a.md": plan}).configure({"search": mode}).build()
    index = site.files["search/search_index.json"].read_text("utf-8")
    assert tuple(word in index for word in ("cache was cold", "aardvark", "zebra")) == found


def test_many_faults_of_one_code_are_folded_and_do_not_bury_the_others(repo):
    files = {f"retro/{n:04}-a.md": retro(n, when=f"2026-13-{n:02}T10:00:00Z") for n in range(1, 9)}
    files["retro/0020-a.md"] = retro(20, more="#### Odds and ends\n\n- The kettle broke.\n")
    html = repo.write(files).configure().build().article("retros/health/").html
    before, folded, after = re.split("</?details", html)
    assert (before.count('<li><span class="rt-status'), folded.count("<li>")) == (3, 5)
    assert "5 more of " in folded
    assert "Odds and ends" in after
