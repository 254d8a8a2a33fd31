import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = (
    *("", "issues/", "issues/19/", "timeline/", "friction/", "friction/other/", "packages/api/", "explore/", "themes/"),
    *("changes/", "changes/file/AGENTS-md/", "actions/", "lenses/", "roadmaps/", "files/", "health/"),
    "reviewed/",
    "files/packages/api/docs/roadmaps/phase-1-reliable-bookings/",
    "files/packages/web/docs/roadmaps/phase-2-self-service-checkout/",
)


def every_kind_of_page(page, site):
    page.goto(f"{site}retros/themes/")
    theme = page.locator(".rt-themes li", has_text="Came back").locator("a").first.evaluate("link => link.href")
    page.goto(f"{site}retros/issues/19/")
    retro = page.get_by_role("link", name="Read in the retro").first.evaluate("link => link.href")
    for url in (*(f"{site}retros/{path}" for path in PAGES), theme, retro):
        assert page.goto(url).ok
        if "explore" in url:
            expect(page.locator(".rt-filters")).to_be_visible(timeout=30_000)
        yield url


def test_no_page_scrolls_sideways_on_a_phone(visit, plain):
    page = visit(plain, width=375)
    widths = {url: page.evaluate("document.documentElement.scrollWidth") for url in every_kind_of_page(page, plain)}
    assert {url: width for url, width in widths.items() if width > 375} == {}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_our_markup_has_no_serious_accessibility_violation(visit, plain, scheme):
    page, found = visit(plain, scheme=scheme), []
    for url in every_kind_of_page(page, plain):
        assert page.evaluate("document.body.dataset.mdColorScheme") == ("slate" if scheme == "dark" else "default")
        for violation in Axe().run(page, context="article").response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.append(
                    (url, violation["id"], violation["nodes"][0]["html"], violation["nodes"][0]["failureSummary"])
                )
    assert found == []


def test_print_keeps_the_story_and_drops_the_controls(visit, plain):
    page = visit(f"{plain}retros/issues/19/")
    page.emulate_media(media="print")
    expect(page.locator(".rt-timeline .rt-entry").first).to_be_visible()
    expect(page.locator(".md-sidebar--primary")).to_be_hidden()
    page.goto(f"{plain}retros/issues/")
    expect(page.locator("tbody tr").first).to_be_visible()
    expect(page.locator(".rt-filters")).to_be_hidden()
