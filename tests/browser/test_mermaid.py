"""An author's diagram, drawn by the real Mermaid. `make mermaid` fetches the library."""

import pytest
from playwright.sync_api import expect
from support import PROJECT, retro

DIAGRAM = '```mermaid\nflowchart LR\n  hold["Hold & pay"] -->|under 5 min| booked[Réservé]\n  hold --> expired\n```\n'
# Material draws into a closed shadow root, which a test cannot look into.
OPEN_SHADOWS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return attach.call(this, {...options, mode: "open"}); };
}"""


def test_an_authors_diagram_is_drawn_from_a_copy_that_the_site_serves(visit, publish):
    library = next((PROJECT / ".cache").glob("mermaid-*.min.js"), None)
    if library is None:
        pytest.skip("no Mermaid: run `make mermaid`")
    files = {"notes/retro/0012-holds.md": retro(more=DIAGRAM), "docs/mermaid.min.js": library.read_bytes()}
    url, _ = publish("mermaid", files, features=["navigation.instant"], extra_javascript=["mermaid.min.js"])

    page = visit(f"{url}retros/files/")
    page.evaluate(f"() => {OPEN_SHADOWS}")
    page.locator("tbody a").first.click()

    expect(page.locator(".mermaid svg .node")).to_have_text(["Hold & pay", "Réservé", "expired"])
    expect(page.locator(".mermaid svg .flowchart-link")).to_have_count(2)
    expect(page.locator(".mermaid").get_by_text("under 5 min")).to_be_visible()
    expect(page.locator("pre.mermaid")).to_have_count(0)
