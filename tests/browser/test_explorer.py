import csv
import io
import re
from operator import itemgetter

import pytest
from playwright.sync_api import expect
from support import Repo, retro

FILES = {
    "packages/api/docs/retro/0001-a.md": retro(1, "The plan's queue", "2026-03-02T10:00:01Z", [
        "`rabbit-hole` (user-caught) — tuned the `queue` timeout of the plan's café. Impact: an hour of rework.",
        '`other` — =1+1 was typed in a cell, with `--strict` and `say("hi")`.',
    ]),
    "packages/web/docs/retro/0002-b.md": retro(2, "Banner", "2026-04-02T10:00:01Z", [
        "`rabbit-hole` / `scope-drift` (self-identified) — restyled the user’s banner.",
    ], more="#### What caused friction (user side)\n\n- Praise for the banner.\n"),
    "packages/web/docs/retro/0003-c.md": retro(3, "Smooth", "2026-04-09T10:00:01Z", []),
    "retro-themes.yml": "version: 1\nthemes:\n  - {name: Styling, group: Looks, match: restyled}\n",
}  # fmt: skip
FOUND_BY_QUERY = {
    "": 4,
    "text=QUEUE+timeout": 1,
    "label=rabbit-hole": 2,
    "label=other&label=scope-drift": 2,
    "caught=user": 1,
    "caught=-&side=counted": 1,
    "side=user": 1,
    "package=web": 2,
    "cost=rework": 1,
    "cost=shipped": 0,
    "cost=shipped&cost=rework&sort=cost": 1,
    "arose_in=-": 4,
    "cost=-&side=counted": 2,
    "group=Looks": 1,
    "group=-&side=counted": 2,
    "theme=styling": 1,
    "theme=long-gone": 0,
    "label=long-gone": 0,
    "from=2026-04-02": 2,
    "to=2026-03-02&label=rabbit-hole": 1,
}
FOUND_BY_TEXT = {
    "timeout tuned": 1,
    '"timeout tuned"': 0,
    '"queue timeout"': 1,
    "“the  banner”": 1,
    "‘queue timeout’": 1,
    '"queue time': 1,
    '"tuned the `queue` timeout" hour': 1,
    "`--strict`": 1,
    "—strict": 1,
    '`say("hi")`': 1,
    "rabbit-hole": 2,
    "`scope-drift` banner": 1,
    "plan’s cafe": 1,
    "user's": 1,
    '"': 4,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("small") / "shop").write(FILES)


@pytest.fixture(scope="module")
def small(publish, shop):
    return publish("small", shop, features=["navigation.instant"])


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_the_url_holds_the_filter(visit, small):
    page = visit(small[0])
    for query, count in FOUND_BY_QUERY.items():
        page.goto(f"{small[0]}retros/explore/?{query}")
        expect(page.locator(".rt-count"), query).to_contain_text(re.compile(f"^{count} of 4 items"))
        expect(page.locator(".rt-entry"), query).to_have_count(count)


def test_text_is_found_however_it_was_typed_or_pasted(visit, small):
    page, found = visit(f"{small[0]}retros/explore/"), {}
    for text in FOUND_BY_TEXT:
        page.get_by_label("Text").fill(text)
        found[text] = page.locator(".rt-entry").count()
    assert found == FOUND_BY_TEXT


def test_a_tables_filter_reads_text_in_the_same_way(visit, small):
    page = visit(f"{small[0]}retros/issues/")
    for text, count in {"“plan’s queue”": 1, '"queue plan"': 0, "`banner`": 1}.items():
        page.get_by_label("Filter").fill(text)
        expect(page.locator(".rt-count"), text).to_have_text(f"{count} of 3 issues")


@pytest.mark.parametrize("path", ["explore/", "issues/"])
def test_dates_that_cannot_be_meant_get_a_hint(visit, small, path):
    page = visit(f"{small[0]}retros/{path}?from=2026-04-05&to=2026-04-01")
    hint, count = page.locator(".rt-hint"), page.locator(".rt-count")
    expect(hint).to_contain_text("From is after To")
    page.get_by_role("button", name="Swap them").click()
    expect(page).to_have_url(re.compile("from=2026-04-01&to=2026-04-05$"))
    expect(count).to_have_text(re.compile("^[12] of"))
    expect(hint).to_be_empty()

    page.goto(f"{small[0]}retros/{path}?from=2026-02-30&to=yesterday")
    expect(hint).to_have_text(re.compile("“2026-02-30” is not a date .* From is ignored. “yesterday” is not a date"))
    page.get_by_label("To", exact=True).fill("2026-05-01")
    expect(hint).to_be_empty()

    page.get_by_label("From").press_sequentially("03")
    page.locator(".rt-filters [type=search]").focus()
    expect(hint).to_have_text("From is not a whole, real date, so it is ignored.")


def test_the_count_names_the_retros_that_the_dashboard_divides_by(visit, small):
    page = visit(f"{small[0]}retros/friction/")
    page.get_by_role("link", name="3 friction items").click()
    count = page.locator(".rt-count")
    expect(count).to_have_text("3 of 4 items, in 2 of the 3 retros")
    page.get_by_label("From").fill("2026-04-01")
    expect(count).to_have_text("1 of 4 items, in 1 of the 2 retros in these dates")
    page.get_by_role("button", name="Clear filters").click()
    expect(count).to_have_text("4 of 4 items, in 2 of the 3 retros. Other pages do not count the 1 on the user side.")


def test_several_costs_can_be_chosen_and_the_costliest_put_first(visit, small):
    page = visit(f"{small[0]}retros/explore/")
    page.get_by_label("Rework").check()
    expect(page.locator(".rt-entry")).to_have_count(1)
    page.get_by_role("checkbox", name="Not stated").check()
    expect(page.locator(".rt-entry").first).to_contain_text("banner")
    page.get_by_label("Order").select_option("cost")
    expect(page.locator(".rt-entry").first).to_contain_text("an hour of rework")
    expect(page).to_have_url(re.compile("cost=rework&cost=-&sort=cost$"))
    assert page.locator(".rt-explorer").inner_text().count("are inferred") == 1


def test_the_keyboard_alone_filters_and_counts_follow(visit, small):
    page = visit(f"{small[0]}retros/explore/")
    page.get_by_label("Text").focus()
    page.keyboard.type("banner")
    expect(page.locator(".rt-filters .rt-chip", has_text="rabbit-hole")).to_have_text("rabbit-hole 1")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator(".rt-entry")).to_have_count(1)
    expect(page.locator("option[value=web]")).to_have_text("web (1)")
    expect(page).to_have_url(f"{small[0]}retros/explore/?text=banner&label=scope-drift")
    page.get_by_role("button", name="Clear filters").press("Enter")
    expect(page.locator(".rt-entry")).to_have_count(4)


def test_going_back_under_instant_navigation_restores_the_filter(visit, small):
    page = visit(f"{small[0]}retros/")
    page.locator("label.md-nav__link", has_text="What hurts").click()
    page.locator(".md-nav--primary").get_by_role("link", name="Explore").click()
    page.get_by_label("Package").select_option("api")
    page.locator(".rt-entry .rt-facts a").first.click()
    expect(page.locator("h1")).to_contain_text("Retro: #1")
    page.go_back()
    expect(page.locator(".rt-count")).to_contain_text("2 of 4 items")
    expect(page.get_by_label("Package")).to_have_value("api")


def test_the_download_has_the_filtered_items_and_no_formula(visit, small):
    rows = downloaded(visit(f"{small[0]}retros/explore/?package=api"))
    assert [(row["labels"], row["caught_by"], row["cost"], row["text"]) for row in rows] == [
        ("rabbit-hole", "user", "rework", "tuned the queue timeout of the plan's café. Impact: an hour of rework."),
        ("other", "", "", '\'=1+1 was typed in a cell, with --strict and say("hi").'),
    ]


def test_the_download_has_the_rows_that_the_command_exports(visit, shop, small):
    exported = list(csv.DictReader(io.StringIO(shop.retros("export", "--format", "csv").stdout)))
    rows = downloaded(visit(f"{small[0]}retros/explore/"))
    assert sorted(rows, key=itemgetter("id")) == sorted(exported, key=itemgetter("id"))
    assert list(rows[0]) == list(exported[0])
    assert all(row["full_url"].startswith(f"{small[0]}retros/files/") for row in rows)


def test_it_works_from_a_file(visit, publish):
    _, folder = publish("disk", FILES, use_directory_urls=False)
    page = visit((folder / "retros/explore/index.html").as_uri() + "?label=other")
    expect(page.locator(".rt-entry")).to_have_count(1)
    page.locator(".rt-entry .rt-facts a").click()
    expect(page.locator("h1")).to_contain_text("Retro: #1")


def test_without_script_the_newest_items_still_read(visit, small):
    page = visit(f"{small[0]}retros/explore/", java_script_enabled=False)
    expect(page.locator(".rt-entry")).to_have_count(4)
    expect(page.locator(".rt-filters")).to_be_hidden()


def test_ten_thousand_items_are_filtered_with_only_a_screenful_drawn(visit, publish):
    files = {
        f"notes/retro/{n:04}-x.md": retro(n, friction=[f"`other` — item{n}x{k}z" for k in range(200)])
        for n in range(1, 51)
    }
    page = visit(publish("large", files)[0] + "retros/explore/")
    expect(page.locator(".rt-count")).to_contain_text("10,000 of 10,000 items")
    expect(page.locator(".rt-entry")).to_have_count(50)
    expect(page.get_by_label("Caught by")).to_be_hidden()  # this team does not say
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".rt-entry")).to_have_count(100)
    page.locator(".rt-entry .rt-facts a").nth(80).click()
    expect(page.locator("h1")).to_contain_text("Retro: #")
    page.go_back()
    expect(page.locator(".rt-entry")).to_have_count(100)
    page.get_by_label("Text").fill("item7x199z")
    expect(page.locator(".rt-entry")).to_have_count(1)
