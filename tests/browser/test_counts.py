"""A number that is a link opens exactly that many rows."""

import re
from collections import defaultdict
from html import unescape
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

# <a href="…" title="3 items">0.50</a>
LINK = re.compile(r"<a\s([^>]*)>(.*?)</a>", re.DOTALL)
ATTRIBUTE, TAG = re.compile(r'([\w:]+)="([^"]*)"'), re.compile(r"<[^>]*>")
# the "1,200" of "All 1,200 items", and no part of "0.49", "85%", "#12", "Q2 2026" or "3 Mar"
COUNT = re.compile(
    r"(?<![\w.#’])(?!20\d\d\b)\d[\d,]*(?![\w.%]|\s(?:min|h|d|days|Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\b)"
)
# a median, whose other numbers are no counts either
LENGTH_OF_TIME = re.compile(r"\d+ (?:min|h|d)\b")
# What marks a row, on the kinds of list that have no filter.
PLAIN_ROWS = {"lenses": '<li class="rt-entry"', "timeline": 'class="rt-when"', "themes": 'class="rt-theme-name"'}
ROWS_OF_EACH = """async (queries) => {
  const found = [];
  for (const query of queries) {
    history.replaceState(null, "", `${location.pathname}?${query}`);
    dispatchEvent(new PopStateEvent("popstate"));
    await new Promise((done) => setTimeout(done));
    found.push(document.querySelector(".rt-count").textContent);
  }
  return found;
}"""


def counted_links(url, folder):
    """By list and by query, each number that leads there and where it stands."""
    pages = {url + path.relative_to(folder).as_posix().removesuffix("index.html"): path.read_text("utf-8")
             for path in folder.glob("retros/**/index.html")}  # fmt: skip
    lists = defaultdict(lambda: defaultdict(set))
    for address, html in pages.items():
        for attributes, inner in LINK.findall(html[html.index("<article") : html.rindex("</article>")]):
            values = {name: unescape(value) for name, value in ATTRIBUTE.findall(attributes)}
            target = urlsplit(urljoin(address, values.get("href") or values.get("xlink:href", "")))
            listed, text = target._replace(query="", fragment="").geturl(), unescape(TAG.sub(" ", inner))
            found = COUNT.search(text) or COUNT.search(values.get("title", ""))
            is_to_the_list = target.fragment in ("", "all", "rt-all")
            if found and is_to_the_list and listed in pages and not LENGTH_OF_TIME.search(text):
                lists[listed][target.query].add((int(found[0].replace(",", "")), address))
    return pages, lists


def test_every_counted_link_on_every_page_opens_that_many_rows(visit, example):
    (pages, lists), page, wrong, followed = counted_links(*example), visit(example[0]), [], set()
    for listed, queries in lists.items():
        kind, html = listed.split("/retros/")[1].partition("/")[0], pages[listed]
        if 'class="rt-count' in html:
            page.goto(listed)
            expect(page.locator(".rt-filters")).to_be_visible()
            found = [int(text.split()[0]) for text in page.evaluate(ROWS_OF_EACH, list(queries))]
        elif kind in PLAIN_ROWS and PLAIN_ROWS[kind] in html:
            found = [html.count(PLAIN_ROWS[kind])]
        else:
            continue  # one document, issue or rule, whose name may hold a number
        followed.add(kind)
        for (query, links), rows in zip(queries.items(), found, strict=True):
            wrong += [(where, number, listed, query, rows) for number, where in links if rows != number]
    assert not wrong, "\n".join(map(str, wrong))
    assert followed >= {"explore", "reviewed", "files", "actions", "incidents", *PLAIN_ROWS}
    assert sum(map(len, lists.values())) > 100
