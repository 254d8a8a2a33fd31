import csv
import io
import re

import pytest
from playwright.sync_api import expect
from support import retro

expect.set_options(timeout=30_000)

FILES = {
    "packages/api/docs/retro/0001-a.md": retro(1, "Queue", "2026-03-02T10:00:01Z", [
        "`rabbit-hole` (user-caught) — tuned the `queue` timeout. Impact: an hour.",
        "`other` — =1+1 was typed in a cell.",
    ]),
    "packages/web/docs/retro/0002-b.md": retro(2, "Banner", "2026-04-02T10:00:01Z", [
        "`rabbit-hole` / `scope-drift` (self-identified) — restyled the banner.",
    ], more="#### What caused friction (user side)\n\n- Praise for the banner.\n"),
}  # fmt: skip


@pytest.fixture(scope="module")
def small(publish):
    return publish("small", FILES, features=["navigation.instant"], retros={"themes": {"Styling": "restyled"}})


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 4),
        ("text=QUEUE+timeout", 1),
        ("label=rabbit-hole", 2),
        ("label=other&label=scope-drift", 2),
        ("caught=user", 1),
        ("caught=-&side=counted", 1),
        ("side=user", 1),
        ("package=web", 2),
        ("theme=styling", 1),
        ("theme=long-gone", 0),
        ("label=long-gone", 0),
        ("from=2026-04-02", 2),
        ("to=2026-03-02&label=rabbit-hole", 1),
    ],
)
def test_the_url_holds_the_filter(visit, small, query, count):
    page = visit(f"{small[0]}retros/explore/?{query}")
    expect(page.locator(".rt-count")).to_contain_text(re.compile(f"^{count} of 4 items"))
    expect(page.locator(".rt-entry")).to_have_count(count)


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
    page.locator(".md-nav--primary").get_by_role("link", name="Explore").click()
    page.get_by_label("Package").select_option("api")
    page.locator(".rt-entry .rt-facts a").first.click()
    expect(page.locator("h1")).to_contain_text("Retro: #1")
    page.go_back()
    expect(page.locator(".rt-count")).to_contain_text("2 of 4 items")
    expect(page.get_by_label("Package")).to_have_value("api")


def test_the_download_has_the_filtered_items_and_no_formula(visit, small):
    page = visit(f"{small[0]}retros/explore/?package=api")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [(row["labels"], row["caught_by"], row["impact"], row["text"]) for row in rows] == [
        ("rabbit-hole", "user", "an hour.", "tuned the queue timeout. Impact: an hour."),
        ("other", "", "", "'=1+1 was typed in a cell."),
    ]


def test_it_works_from_a_file(visit, publish):
    _, folder = publish("disk", FILES, use_directory_urls=False, plugins=["retros"])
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
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".rt-entry")).to_have_count(100)
    page.locator(".rt-entry .rt-facts a").nth(80).click()
    expect(page.locator("h1")).to_contain_text("Retro: #")
    page.go_back()
    expect(page.locator(".rt-entry")).to_have_count(100)
    page.get_by_label("Text").fill("item7x199z")
    expect(page.locator(".rt-entry")).to_have_count(1)


def test_each_sitting_of_one_file_counts_as_a_retro(visit, publish):
    sittings = "".join(f"## Sprint {n} (2026-03-0{n})\n### What went wrong\n- Slow {n}\n" for n in (1, 2))
    page = visit(publish("sittings", {"notes/retro/sprints.md": f"# Retros\n{sittings}"})[0] + "retros/explore/")
    expect(page.locator(".rt-count")).to_have_text("2 of 2 items, in 2 retros")
