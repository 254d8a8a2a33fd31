import tracemalloc

import pytest
from parse.reading import codes, document
from support import retro


@pytest.mark.parametrize(
    "flood",
    ["".join("  " * n + "- a\n" for n in range(120)), ">" * 500, "- " * 500, "![" * 3000, "<div>" * 3000],
    ids=["lists", "quotes", "one line", "brackets", "tags"],
)
def test_nothing_after_deep_nesting_is_lost(flood):
    read = document(retro(more=f"### Notes\n\n{flood}\n\n### Actions\n\n- Last.\n"))
    assert [action.text for action in read.actions] == ["Last."]


def test_a_flood_of_brackets_stays_as_typed_and_the_link_after_it_works():
    html = document(f"# R\n\n{'[' * 100} `[[[[[[[[a` [b](c.md)\n").body.html
    assert f'{"[" * 100} <code>[[[[[[[[a</code> <a data-ref="link:c.md">b</a>' in html


def test_a_page_is_not_hundreds_of_times_the_size_of_its_file():
    text = f"[a]: /{'a' * 200_000}\n\n" + "[a] " * 2000
    assert len(document(f"# R\n\n{text}").body.html) < 60 * len(text)


def table(columns, row, rows):
    return "|a" * columns + "\n" + "|-" * columns + "\n" + f"{row}\n" * rows + "\n"


def test_a_file_with_too_many_cells_is_refused_before_they_are_read():
    tracemalloc.start()
    found = codes(retro(more=table(40, "|a" * 40, 3000)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == [("too-large", 22)]
    assert peak < 20 * 2**20


def test_the_cells_of_all_tables_count_and_so_do_those_that_fill_up_a_row(monkeypatch):
    monkeypatch.setattr("mkdocs_retros.parse.markdown.parser.MOST_CELLS", 200)
    assert codes(retro(more=table(10, "a", 9) * 2 + f"```\n{'|' * 300}\n```\n")) == []
    assert codes(retro(more=table(10, "a", 9) * 3)) == [("too-large", 46)]


def test_a_range_mentions_all_between_unless_it_is_absurd():
    assert {found.target for found in document(retro(more="See #3–#5.")).body.references} == {"3", "4", "5", "12"}
    assert codes(retro(more="See #1–#999999999.")) == [("wide-range", 22)]
