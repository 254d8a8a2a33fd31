"""A number that is a link opens exactly that many rows."""

import json
import re
from collections import defaultdict
from html import unescape
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect
from support import Repo, retro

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
# The same on the lists of rules and of changes.
ENTRIES = {"rules": '<li class="rt-entry rt-statute', "changes": '<li class="rt-entry rt-change'}
# <a class="rt-squares" href="…" title="3 friction items"><b>3</b>
SQUARES = re.compile(r'<a class="rt-squares" href="([^"]*)"[^>]*><b>(\d+)</b>')
# on an issue's timeline, from "<h3>Friction <span…" to the next heading
STAGE_FRICTION = re.compile(r"<h3>Friction <.*?(?=<h[23]|\Z)", re.DOTALL)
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


def test_the_squares_of_friction_lead_to_that_many_items(example):
    pages, wrong, followed = counted_links(*example)[0], [], set()
    documents = json.loads((example[1] / "retros/data.json").read_bytes())["documents"]
    user_side = {example[0] + one["url"]: sum(f["side"] == "user" for f in one["frictions"]) for one in documents}
    for address, html in pages.items():
        for href, number in SQUARES.findall(html):
            if (target := urljoin(address, href)) in user_side:
                items = pages[target].count(' id="friction-') - user_side[target]
            else:
                items = "".join(STAGE_FRICTION.findall(pages[target])).count('<li class="rt-entry" style=')
            followed.add(target.split("/retros/")[1].partition("/")[0])
            wrong += [(address, href, number, items)] * (items != int(number))
    assert not wrong
    assert followed == {"issues", "files"}


def test_a_count_of_rules_or_of_changes_opens_that_many(publish, tmp_path):
    tools = ("kiosk", "printer", "scanner", "router", "turnstile")
    rules = [f"never flash the {tool} firmware before the {tool} backup" for tool in tools]
    files = {"AGENTS.md": rules[:3], "api/AGENTS.md": rules[3:]}
    repo = Repo(tmp_path / "shop").write({path: "".join(f"- {rule}.\n" for rule in own) for path, own in files.items()})
    repo.commit("2026-03-01T10:05:00Z")
    friction = [f'`other` — did it anyway, though AGENTS.md says "{rule}".' for rule in rules]
    changes = [f"`{path}` — added a rule." for path in (*files, "AGENTS.md")] + [
        f"Added a {t} check." for t in tools * 2
    ]
    more = "### Changes made\n\n" + "".join(f"1. {change}\n" for change in changes)
    repo.write({"notes/retro/0017-a.md": retro(17, when="2026-03-09T10:00:01Z", friction=friction, more=more)})
    pages, lists = counted_links(*publish("counted", repo, retros={"rules": True}))
    found = {}
    for listed, queries in lists.items():
        if (key := listed.split("/retros/")[1]).startswith(tuple(ENTRIES)):
            found[key] = pages[listed].count(ENTRIES[key.partition("/")[0]])
            assert {number for number, _ in queries[""]} == {found[key]}, key
    assert found == {
        "rules/broken/": 5,
        "rules/broken/file/AGENTS-md/": 3,
        "rules/broken/file/api-AGENTS-md/": 2,
        "changes/file/AGENTS-md/": 2,
        "changes/file/api-AGENTS-md/": 1,
        "changes/no-file/": 10,
    }
