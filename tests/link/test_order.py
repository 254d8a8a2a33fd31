from dataclasses import replace

from parse.reading import document

from mkdocs_retros.link.series import Order


def retro(path, date=None, source="stated"):
    return replace(document("# R\n## Went well\n- A\n", path), date=date, date_source=date and source)


def in_order(*retros):
    return [each.path for each in sorted(retros, key=Order(retros).of)]


def test_undated_retros_are_in_the_order_of_their_numbers():
    names = ["retros/sprint-2.md", "retros/sprint-9.md", "retros/sprint-10.md"]
    assert in_order(*map(retro, reversed(names))) == names


def test_a_number_may_stand_in_the_folder():
    names = ["retros/sprint-9/retro.md", "retros/sprint-10/retro.md"]
    assert in_order(*map(retro, reversed(names))) == names


def test_an_undated_retro_stands_between_its_dated_neighbours():
    retros = [retro("retros/s3.md", "2026-03-01"), retro("retros/s2.md"), retro("retros/s1.md", "2026-01-01")]
    assert in_order(*retros) == ["retros/s1.md", "retros/s2.md", "retros/s3.md"]


def test_numbers_overrule_the_day_of_a_commit_and_never_a_stated_one():
    for source, first in (("git", "retros/s1.md"), ("stated", "retros/s2.md")):
        retros = [retro("retros/s1.md", "2026-03-01", source), retro("retros/s2.md", "2026-01-01", source)]
        assert in_order(*retros)[0] == first


def test_only_retros_of_one_series_are_known_to_follow_each_other_by_number():
    one, two, other = retros = [retro(f"retros/{name}.md") for name in ("sprint-1", "sprint-2", "epic-3")]
    at = Order(retros).of
    assert (at(two).is_after(at(one)), at(one).is_after(at(two)), at(other).is_after(at(one))) == (True, False, False)
