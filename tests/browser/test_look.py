"""Every kind of page is loaded once, and looked at on a desk, in the dark and on a phone."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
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
RUN_AXE = """async ([context, rules]) => {
  const {violations} = await axe.run(context, {...rules, resultTypes: ["violations"], selectors: false});
  return violations
    .filter((one) => ["serious", "critical"].includes(one.impact))
    .map((one) => [one.id, one.nodes[0].html, one.nodes[0].failureSummary]);
}"""
ALL_BUT_CONTRAST, CONTRAST = {"rules": {"color-contrast": {"enabled": False}}}, {"runOnly": ["color-contrast"]}
LINK_COLOURS = {"runOnly": ["link-in-text-block"]}
# Contrast takes most of axe's time, and most text is painted as some other is. This marks the first of each kind, by
# the paint of all that it stands in, and all text in a chart, where marks lie on one another. It gives the new kinds.
MARK_NEW_PAINT = """(before) => {
  const seen = new Set(before), found = [];
  function visit(element, around) {
    const {color, background, opacity, font} = getComputedStyle(element);
    const paint = new Set([...around, [color, background, opacity, font].join()]);
    const kind = [element.tagName, element.getAttribute("class"), ...paint].join("|");
    const hasText = element.matches("input, select") ||
      [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /[\\p{L}\\p{N}]/u.test(node.data));
    const isShown = element.checkVisibility({visibilityProperty: true, opacityProperty: true});
    const isNew = hasText && isShown && !seen.has(kind);
    if (isNew) found.push(kind), seen.add(kind);
    element.toggleAttribute("data-check", isNew || element.matches("figure"));
    for (const child of element.children) visit(child, paint);
  }
  visit(document.querySelector("article"), []);
  return found;
}"""
# Tab stops that a sighted reader cannot see.
BAD_TAB_STOPS = """() => [...document.querySelectorAll("article :is(a, button, input, select, summary, [tabindex])")]
  .filter((stop) => stop.tabIndex >= 0 && stop.checkVisibility({visibilityProperty: true}))
  .filter((stop) => stop.closest(".rt-for-readers") || !stop.getBoundingClientRect().width)
  .map((stop) => stop.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def seen(example):
    """By scheme. It also puts axe beside the site, so that the browser compiles it once."""
    (example[1] / "axe.js").write_text(AXE_SCRIPT, "utf-8")
    return {"light": [], "dark": []}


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


def contrast_faults(page, seen):
    seen += page.evaluate(MARK_NEW_PAINT, seen)
    return page.evaluate(RUN_AXE, ["[data-check]", CONTRAST]) if page.locator("[data-check]").count() else []


def faults_of(page, seen):
    """`seen` holds the kinds of text whose contrast has been checked, and gains those of this page."""
    page.add_script_tag(url="/plain/axe.js")
    faults = {"light": page.evaluate(RUN_AXE, ["article", ALL_BUT_CONTRAST]) + contrast_faults(page, seen["light"])}
    page.evaluate("document.body.dataset.mdColorScheme = 'slate'")
    faults["dark"] = page.evaluate(RUN_AXE, ["article", LINK_COLOURS]) + contrast_faults(page, seen["dark"])
    page.set_viewport_size(PHONE)
    faults["overflow"] = page.evaluate("document.documentElement.scrollWidth") - PHONE["width"]
    faults["tab stops"] = page.evaluate(BAD_TAB_STOPS)
    page.set_viewport_size(DESK)
    return {kind: found for kind, found in faults.items() if found}


def test_every_kind_of_page_is_accessible_in_both_schemes_and_fits_a_phone(visit, example, seen):
    url, folder = example
    page, faults = visit(url), {}
    for key in pages_with_every_class(folder / "retros"):
        assert page.goto(f"{url}retros/{key}").ok
        expect(page.locator(".rt-filters[hidden]")).to_have_count(0)
        faults[key] = faults_of(page, seen)
    assert {key: found for key, found in faults.items() if found} == {}


@pytest.mark.parametrize("path", ["explore/?from=2026-05-01&to=2026-04-01", "issues/?from=soon"])
def test_a_hint_is_accessible_and_fits_a_phone(visit, plain, seen, path):
    page = visit(f"{plain}retros/{path}")
    expect(page.locator(".rt-hint")).not_to_be_empty()
    assert faults_of(page, seen) == {}


def test_print_keeps_the_story_and_drops_the_controls(visit, plain):
    page = visit(f"{plain}retros/issues/19/")
    page.emulate_media(media="print")
    expect(page.locator(".rt-timeline .rt-entry").first).to_be_visible()
    expect(page.locator(".md-sidebar--primary")).to_be_hidden()
    page.goto(f"{plain}retros/issues/")
    expect(page.locator("tbody tr").first).to_be_visible()
    expect(page.locator(".rt-filters")).to_be_hidden()
