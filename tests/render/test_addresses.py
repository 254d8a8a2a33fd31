from hypothesis import given
from hypothesis import strategies as st

from mkdocs_retros.render.addresses import document_slug, segment, unique


@given(st.text())
def test_any_name_gives_one_visible_part_of_a_url(name):
    part = segment(name)
    assert part
    assert not part.startswith(".")
    assert not set(part) & set('/\\?#%"<> ')
    assert part.lower() not in ("index", "readme")


def test_files_whose_slugs_meet_get_different_ones_and_the_plain_name_keeps_its_own():
    slugs = unique(["retro/a b.md", "retro/a-b.md", "retro/A-B.txt", "retro/a?b.md"], document_slug)
    assert slugs["retro/a-b.md"] == "retro/a-b"
    assert len({slug.lower() for slug in slugs.values()}) == 4


def test_no_name_is_one_that_windows_keeps_for_a_device():
    names = ["COM1", "lpt9", "nul.old", "com10", "console"]
    assert [segment(name) for name in names] == ["COM1_", "lpt9_", "nul_.old", "com10", "console"]
