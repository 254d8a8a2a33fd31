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


@pytest.mark.parametrize(
    "text",
    [("|a" * 100 + "\n" + "|-" * 100 + "\n" + "a\n" * 100 + "\n") * 40, f"[a]: /{'a' * 200_000}\n\n" + "[a] " * 2000],
    ids=["empty cells", "one long link"],
)
def test_a_page_is_not_hundreds_of_times_the_size_of_its_file(text):
    assert len(document(f"# R\n\n{text}").body.html) < 60 * len(text)


def test_a_range_mentions_all_between_unless_it_is_absurd():
    assert {found.target for found in document(retro(more="See #3–#5.")).body.references} == {"3", "4", "5", "12"}
    assert codes(retro(more="See #1–#999999999.")) == [("wide-range", 22)]
