import re

import pytest
from support import PROJECT

# a page of a PDF
PDF_PAGE = re.compile(rb"/Type\s*/Page\b")
WORDS = "alpha bravo cedar delta ember fjord grove heron iris juniper kelp lotus maple nettle osprey pine".split()  # noqa: SIM905


def crowded_sprint(number):
    """Long entries, more than any list of the page shows, of which some recur and some stop."""
    topics = WORDS[:8] if number > 4 else WORDS
    friction = "".join(f"- The {word} {word}box was slow, {f'{word}ish ' * 12}again.\n" for word in topics)
    actions = "".join(f"- [ ] Replace the {word} {f'{word}ware ' * 20}\n" for word in WORDS)
    actions += "".join(f"- [ ] Review {f'{word}{WORDS[number]} ' * 20}\n" for word in WORDS[:4])
    return f"# Sprint {number}\n\n## What went wrong\n\n{friction}\n## Action items\n\n{actions}"


@pytest.fixture(scope="module")
def url(publish):
    files = {f"incidents/{path.name}": path.read_bytes() for path in (PROJECT / "docs/example/incidents").iterdir()}
    files |= {f"retros/2026-{number:02}-01-sprint.md": crowded_sprint(number) for number in range(1, 9)}
    return publish("meetings", files)[0] + "retros/"


def test_the_next_retro_prints_on_two_sheets_however_much_there_is(url, visit):
    page = visit(url + "next-retro/")
    assert page.locator("article h2").count() == 4
    assert len(PDF_PAGE.findall(page.pdf(format="Letter"))) <= 2


def test_a_quarters_column_opens_its_incidents(url, visit):
    page = visit(url + "incidents/")
    page.locator("#rt-quarters + figure .rt-column a").last.click()
    page.get_by_role("heading", name="Incidents of Q2 2026").wait_for()
    page.get_by_text("of 4 incidents").wait_for()


def test_the_table_sorts_by_minutes_and_not_by_their_spelling(url, visit):
    page = visit(url + "incidents/")
    page.get_by_role("button", name="To recover").click()
    cells = page.locator(".rt-incidents tbody td:nth-child(5)").all_inner_texts()
    assert cells == ["19 min*", "26 min", "52 min", "1 h 35 min", "2 h 10 min", "10 h 5 min"]


@pytest.mark.parametrize("key", ["incidents/", "next-retro/", "files/incidents/2026-06-13-database-disk-full/"])
def test_a_page_fits_a_phone_without_javascript(url, visit, key):
    page = visit(url + key, width=375, scheme="dark", java_script_enabled=False)
    assert page.evaluate("document.querySelector('.md-main').scrollWidth") <= 375
