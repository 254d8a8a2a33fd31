import pytest

from mkdocs_retros.text.index import Index, Neighbours, dot, typical_first

TEXTS = [["ferry", "late", "fog"], ["ferry", "late"], ["ferry", "gull"], ["kiosk"]]


def test_a_term_is_rarer_in_fewer_texts_down_to_the_rarest_that_is_asked_for():
    plain, capped = Index(TEXTS), Index(TEXTS, rarest=2)
    assert plain.rarity("ferry") < plain.rarity("late") < plain.rarity("fog") == plain.rarity("unheard")
    assert capped.rarity("ferry") < capped.rarity("late") == capped.rarity("fog")


def test_neighbours_come_nearest_first_with_their_exact_likeness():
    vectors = Index(TEXTS).vectors()
    found = Neighbours(vectors).near(vectors[1], least=0.5)
    assert found == [(pytest.approx(1), 1), (dot(vectors[0], vectors[1]), 0)]
    assert typical_first(vectors, [0, 1, 2])[0] == 1


def test_a_text_with_all_of_a_query_ranks_above_one_with_some_and_one_with_none_is_left_out():
    index = Index(TEXTS, unseen=1)
    scores = index.scores(index.shares(["late", "fog"]))
    assert sorted(scores, key=scores.get, reverse=True) == [0, 1]
