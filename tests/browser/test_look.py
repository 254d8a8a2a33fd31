"""Every kind of page is loaded once, and looked at on a desk, in the dark and on a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE, DESK = {"width": 375, "height": 900}, {"width": 1440, "height": 900}
# the "rt-chip" of class="rt-chip rt-inferred"
OUR_CLASS = re.compile(r"\brt-[a-z-]+(?=[^<>=]*\")")
# Pages that must be among those looked at, whatever else is.
EXPECTED = {
    *("", "issues/", "timeline/", "friction/", "explore/", "themes/", "changes/", "actions/", "lenses/", "roadmaps/"),
    *("files/", "health/", "reviewed/", "incidents/", "next-retro/", "rules/"),
    *("issues/19/", "friction/other/", "packages/api/", "changes/file/AGENTS-md/"),
    *("rules/file/AGENTS-md/", "rules/stale/", "files/packages/web/docs/retro/0019-availability-calendar/"),
    "files/incidents/2026-06-13-database-disk-full/",
    "files/packages/api/docs/roadmaps/phase-1-reliable-bookings/",
    "files/packages/web/docs/roadmaps/phase-2-self-service-checkout/",
}
ALL_RULES = {"resultTypes": ["violations"]}
COLOUR_RULES = ALL_RULES | {"runOnly": ["color-contrast", "link-in-text-block"]}
# Tab stops that a sighted reader cannot see.
BAD_TAB_STOPS = """() => [...document.querySelectorAll("article :is(a, button, input, select, summary, [tabindex])")]
  .filter((stop) => stop.tabIndex >= 0 && stop.checkVisibility({visibilityProperty: true}))
  .filter((stop) => stop.closest(".rt-for-readers") || !stop.getBoundingClientRect().width)
  .map((stop) => stop.outerHTML.slice(0, 200))"""


def pages_with_every_class(folder):
    """The expected pages, then the fewest more that show each of our classes, so that a new page is not missed."""
    classes = {
        path.relative_to(folder).as_posix().removesuffix("index.html"): set(OUR_CLASS.findall(path.read_text("utf-8")))
        for path in sorted(folder.rglob("index.html"))
    }
    chosen = sorted(EXPECTED)
    unseen = set().union(*classes.values()).difference(*(classes[key] for key in chosen))
    while unseen:
        chosen.append(max(classes, key=lambda key: len(classes[key] & unseen)))
        unseen -= classes[chosen[-1]]
    return chosen


def serious(results):
    violations = [one for one in results["violations"] if one["impact"] in ("serious", "critical")]
    return [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in violations]


def faults_of(page):
    faults = {"light": serious(Axe().run(page, context="article", options=ALL_RULES).response)}
    page.evaluate("document.body.dataset.mdColorScheme = 'slate'")
    faults["dark"] = serious(page.evaluate("options => axe.run('article', options)", COLOUR_RULES))
    page.set_viewport_size(PHONE)
    faults["overflow"] = page.evaluate("document.documentElement.scrollWidth") - PHONE["width"]
    faults["tab stops"] = page.evaluate(BAD_TAB_STOPS)
    page.set_viewport_size(DESK)
    return {kind: found for kind, found in faults.items() if found}


def test_every_kind_of_page_is_accessible_in_both_schemes_and_fits_a_phone(visit, example):
    url, folder = example
    page, faults = visit(url), {}
    for key in pages_with_every_class(folder / "retros"):
        assert page.goto(f"{url}retros/{key}").ok
        expect(page.locator(".rt-filters[hidden]")).to_have_count(0)
        faults[key] = faults_of(page)
    assert {key: found for key, found in faults.items() if found} == {}


@pytest.mark.parametrize("path", ["explore/?from=2026-05-01&to=2026-04-01", "issues/?from=soon"])
def test_a_hint_is_accessible_and_fits_a_phone(visit, plain, path):
    page = visit(f"{plain}retros/{path}")
    expect(page.locator(".rt-hint")).not_to_be_empty()
    assert faults_of(page) == {}


def test_print_keeps_the_story_and_drops_the_controls(visit, plain):
    page = visit(f"{plain}retros/issues/19/")
    page.emulate_media(media="print")
    expect(page.locator(".rt-timeline .rt-entry").first).to_be_visible()
    expect(page.locator(".md-sidebar--primary")).to_be_hidden()
    page.goto(f"{plain}retros/issues/")
    expect(page.locator("tbody tr").first).to_be_visible()
    expect(page.locator(".rt-filters")).to_be_hidden()
