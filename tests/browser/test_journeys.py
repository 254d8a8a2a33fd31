import re

import pytest
from playwright.sync_api import expect
from support import retro

TRAP = "<img src=x onerror=window.hit=1><script>window.hit=1</script>"


@pytest.fixture(scope="module")
def searched(publish):
    """A site with search: numbers and words that are easily confused, and retros that try to run a script."""
    item = "`missing-context` — missing context on #13, and other things, as in 13 other missing context items."
    files = {
        f"notes/retro/{n:04}-x.md": retro(
            n, f"Add the missing context to other {n} pages", friction=[item, "`other` — slow."]
        )
        for n in (13, 130, 131, 1300)
    }
    files["notes/retro/0004-x.md"] = retro(4, "Help others")
    files["roadmaps/phase-4.md"] = "# Phase 4: Tidy the code\n\n- [ ] One\n- [ ] Two\n"
    for n in (7, 8, 9):
        friction = [f"`other` — zebra crossing `{TRAP}` <svg onload=window.hit=1>"]
        files[f"notes/retro/{n:04}-x.md"] = retro(n, f"Zebra {TRAP}", friction=friction)
    return publish("searched", files, features=["search.highlight"], search=True)[0]


@pytest.fixture(scope="module")
def long(publish):
    """More issues than fit on a page, and packages of which one has two meetings in a file."""
    meetings = "".join(f"## Sprint {n} (2026-03-0{n})\n### What went wrong\n- Slow {n}\n" for n in (1, 2))
    files = {f"notes/plans/{n:04}-task.md": f"# Task number {n}\n\nText.\n" for n in range(1, 302)}
    files["packages/api/docs/retro/0401-a.md"] = retro(401)
    files["packages/api/docs/retro/sprints.md"] = f"# Retros\n{meetings}"
    files["packages/admin-api/docs/retro/0402-b.md"] = retro(402)
    return publish("long", files)[0]


def wait_for_search(page):
    expect(page.locator(".md-search-result__meta")).not_to_contain_text("Initializing")


def search(page, words):
    wait_for_search(page)
    box = page.locator("[data-md-component=search-query]")
    box.fill(words)
    box.press("End")  # Material searches when a key is released


@pytest.mark.parametrize("site", ["plain", "instant"])
def test_a_chart_mark_leads_to_its_items_then_to_the_retro_and_on_to_the_issue(request, visit, site):
    page = visit(request.getfixturevalue(site) + "retros/friction/")
    mark = page.locator(".rt-column a").first
    count = int(mark.get_attribute("title").split()[0])
    mark.press("Enter")

    expect(page.locator(".rt-count")).to_contain_text(re.compile(rf"^{count} of \d+ items"))
    expect(page.locator(".rt-entry")).to_have_count(count)
    words = page.locator(".rt-entry p").first.inner_text()[:30]
    page.evaluate("window.stillHere = true")
    page.locator(".rt-entry .rt-facts a").first.click()

    expect(page.locator("h1")).to_contain_text("Retro: #")
    expect(page.locator("li[id^=friction-]", has_text=words)).to_be_in_viewport()
    number = re.search(r"#\d+", page.locator("h1").inner_text())[0]
    page.get_by_role("link", name=f"Timeline of {number}").click()

    expect(page.locator(".rt-timeline .rt-entry", has_text=words)).to_be_visible()
    expect(page.locator("h1")).to_contain_text(number)
    assert page.evaluate("Boolean(window.stillHere)") == (site == "instant")


def test_a_graph_node_leads_to_its_step(visit, instant):
    page = visit(instant + "retros/roadmaps/")
    page.get_by_role("link", name="Phase 1").click()
    page.locator(".rt-node", has_text="Step 8").click()
    expect(page.locator("#row-step-8")).to_be_in_viewport()


def test_the_issue_list_sorts_and_filters(visit, instant):
    page = visit(instant + "retros/")
    page.locator("label.md-nav__link", has_text="What happened").click()
    page.locator(".md-nav--primary").get_by_role("link", name="Issues").click()
    page.get_by_role("button", name="No.").click()
    numbers = [int(text.lstrip("#")) for text in page.locator("tbody .rt-id").all_inner_texts()]
    assert len(numbers) > 20
    assert numbers == sorted(numbers)
    page.get_by_label("Filter").fill("#45")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page).to_have_url(re.compile("text=%2345&sort=1$"))


@pytest.mark.parametrize("site", ["plain", "instant"])
def test_going_back_keeps_a_lists_order(request, visit, site):
    page = visit(request.getfixturevalue(site) + "retros/issues/")
    page.get_by_role("button", name="Title").click()
    first = page.locator("tbody tr").first.inner_text()
    page.locator("tbody a").first.click()
    expect(page.locator(".rt-timeline")).to_be_visible()
    page.go_back()
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Title")
    assert page.locator("tbody tr").first.inner_text() == first


@pytest.mark.parametrize("site", ["plain", "instant"])
def test_links_that_change_only_the_query_work_one_after_another(request, visit, site):
    page = visit(request.getfixturevalue(site) + "retros/actions/")
    for fate in ("last seen open", "done"):
        link = page.get_by_role("link", name=re.compile(rf"^\d+ {fate}$"))
        count = link.inner_text().split()[0]
        link.click()
        expect(page.locator(".rt-count")).to_have_text(re.compile(f"^{count} of"))
        expect(page.locator("#all")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_label("Show")).to_have_value("open")


def test_a_count_of_retros_leads_to_just_that_many(visit, long):
    page = visit(long + "retros/packages/api/")
    page.get_by_role("link", name="3 retros", exact=True).click()
    expect(page.locator(".rt-count")).to_have_text("3 of 4 retros")
    page.goto(long + "retros/explore/?text=slow&package=api")
    expect(page.locator(".rt-count")).to_have_text("2 of 4 items, in 2 of the 3 retros of api")


def test_the_filter_of_a_paged_list_covers_every_page(visit, long):
    page = visit(long + "retros/issues/")
    expect(page.locator("tbody tr")).to_have_count(300)
    expect(page.get_by_role("link", name="Task number 2", exact=True)).to_have_count(0)
    page.get_by_label("Filter").fill("number 2")
    page.get_by_role("link", name="Task number 2", exact=True).click()
    expect(page.locator("h1")).to_have_text("#2 Task number 2")


def test_search_finds_an_issue_by_its_number_and_a_label_by_its_name(visit, searched):
    page = visit(searched)
    for query, wanted in [
        ("13", "issues/13/"),
        ("#13", "issues/13/"),
        ("130", "issues/130/"),
        ("issue 1300", "issues/1300/"),
        ("4", "issues/4/"),
        ("phase 4", "files/roadmaps/phase-4/"),
        ("missing-context", "friction/missing-context/"),
        ("other", "friction/other/"),
    ]:
        search(page, query)
        expect(page.locator(".md-search-result__link").first).to_have_attribute(
            "href", re.compile(f"retros/{wanted}(\\?|$)")
        )


def test_a_hostile_retro_runs_nothing_in_any_page_or_search_result(visit, searched):
    page = visit(searched)
    for path in ("issues/", "issues/7/", "explore/?text=zebra", "themes/", "files/notes/retro/0007-x/"):
        page.goto(f"{searched}retros/{path}")
        expect(page.locator(".md-content__inner")).to_contain_text("<script>window.hit=1</script>")
        assert page.evaluate("window.hit") is None
    search(page, "zebra")
    expect(page.locator(".md-search-result__list")).to_contain_text("<script>")
    assert page.evaluate("window.hit") is None


@pytest.mark.parametrize("path", ["explore/", "issues/"])
def test_a_shared_text_filter_leaves_the_sites_search_alone(visit, searched, path):
    page = visit(f"{searched}retros/{path}")
    page.locator(".rt-filters [type=search]").fill("tide")
    expect(page).to_have_url(re.compile("=tide$"))
    page.reload()
    wait_for_search(page)
    expect(page.locator("#__search")).not_to_be_checked()
    expect(page.locator(".rt-filters [type=search]")).to_have_value("tide")
