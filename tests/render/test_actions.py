import re

import pytest
from support import Repo

from mkdocs_retros.hosts.cli.shared import read
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through

FIRST = """# Sprint 1 (2020-01-09)

## Action items

- Book a review slot each morning
- Write the release notes before the demo
- Renew the certificate by 2020-02-01
- Buy a gong
- [x] Rotate the keys by 2020-02-01
"""
SECOND = """# Sprint 2 (2020-01-23)

## Previous actions

- Book a review slot: yes, <script>every</script> day
- Write the release notes: no, we forgot

## Action items

- Write the release notes before the demo
"""


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("actions"))
    return repo.write({"notes/retros/sprint-1.md": FIRST, "notes/retros/sprint-2.md": SECOND}).configure().build()


def test_a_promise_made_twice_counts_once_and_a_few_give_no_share(site):
    text = site.article("retros/actions/").text
    assert in_order(text, "stated for 3 of 5 actions", "2 done", "1 promised again", "2 not stated")
    assert "followed through" not in text


@pytest.mark.parametrize(("ticked", "unticked", "has_share"), [(9, 0, False), (10, 10, True), (10, 11, False)])
def test_a_share_needs_ten_that_were_followed_up_and_most_of_all(repo, ticked, unticked, has_share):
    boxes = "".join(
        f"- [{'x' if number < ticked else ' '}] Replace disk {number}\n" for number in range(ticked + unticked)
    )
    analysis = Analysis(read(repo.write({"retros/sprint-1.md": f"# Sprint 1\n\n## Actions\n\n{boxes}"}).root))
    assert follow_through(analysis).share == (50 if has_share else None)


def test_what_is_overdue_or_promised_twice_comes_before_the_list(site):
    leading = site.article("retros/actions/").text.partition("All actions")[0]
    assert in_order(
        leading, "Past their date", "Renew the certificate", "Promised again", "release notes", "twice", "Sprint 1"
    )
    assert "Rotate the keys" not in leading


def test_what_is_not_stated_is_never_called_open(site):
    rows = site.article("retros/actions/").text.partition("All actions")[2]
    assert ("Not stated" in rows, "open" in rows) == (True, False)


def test_a_fate_links_to_the_answer_that_gave_it(site):
    page = site.article("retros/actions/")
    (link,) = [attrs["href"] for tag, attrs in page.tags if attrs.get("href", "").endswith("#answer-1")]
    retro = site.page("retros/" + link.removeprefix("../").partition("#")[0])
    assert any(attrs.get("id") == "answer-1" for _, attrs in retro.tags)
    assert in_order(page.text, "as of 23 Jan 2020", "Reviewed in Sprint 2", "yes,")
    assert "script" not in [tag for tag, _ in page.tags]
