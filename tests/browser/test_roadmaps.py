"""Roadmaps, and a vault's notes, as a reader meets them."""

import pytest
from playwright.sync_api import expect

MARKS = {"Pay": " ⬜", "Wallet": " ⛔", "Passes": " (on hold)", "Receipts": " 🚧"}
ROADMAP = "# Ferry roadmap\n## Step 1: Seats ✅\n" + "".join(
    f"## Step {n}: {title}{mark}\nDepends on: Step 1\n" for n, (title, mark) in enumerate(MARKS.items(), 2)
)
NOTE = """# Sprint 4

## What went wrong

> [!bug]- Alerts
> - [[ROADMAP#Step 2: Pay ⬜|Payment]] was late, see [[Nowhere]]. %%between ourselves%%
"""


@pytest.fixture(scope="module")
def site(publish):
    files = {f"roadmaps/old-{n}.md": f"# Old roadmap {n}\n- [x] Work\n" for n in range(12)}
    return publish("roadmaps", {**files, "ROADMAP.md": ROADMAP, "retros/2026-01-09.md": NOTE})


def test_a_held_step_is_shown_as_such_and_is_not_ready(site, visit):
    standing = visit(f"{site[0]}retros/files/ROADMAP/").locator(".rt-standing").inner_text()
    assert " ".join(standing.split()) == (
        "In progress Step 5: Receipts Ready to start Step 2: Pay Blocked Step 3: Wallet Deferred Step 4: Passes"
    )


def test_a_graph_is_one_tab_stop_and_says_so_when_it_scrolls(site, visit):
    page = visit(f"{site[0]}retros/files/ROADMAP/", width=375)
    expect(page.locator(".rt-scroll-hint")).to_be_visible()
    page.locator(".rt-graph .rt-scroll").focus()
    page.keyboard.press("Tab")
    assert page.evaluate("!document.activeElement.closest('.rt-graph')")
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(page.locator(".rt-scroll-hint")).to_be_hidden()


def test_a_long_list_of_roadmaps_can_be_filtered(site, visit):
    page = visit(f"{site[0]}retros/roadmaps/")
    page.locator("select[name=show]").select_option("held")
    expect(page.locator(".rt-count")).to_have_text("1 of 13 roadmaps")
    expect(page.locator("tbody tr")).to_contain_text("Ferry roadmap")


def test_a_wiki_link_leads_to_its_heading_and_a_comment_is_in_no_file(site, visit):
    page = visit(f"{site[0]}retros/files/retros/2026-01-09/")
    page.get_by_text("Alerts", exact=True).click()
    page.get_by_role("link", name="Payment").click()
    expect(page.locator(":target")).to_contain_text("Step 2: Pay")
    assert not [path for path in site[1].rglob("*") if path.is_file() and b"between ourselves" in path.read_bytes()]
