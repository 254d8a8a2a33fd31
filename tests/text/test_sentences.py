import pytest

from mkdocs_retros.text.sentences import ends_a_sentence, joined, sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It broke. We waited!", 2),
        ("Tools, e.g. Make, vs. Go.", 1),
        ("See a.md and v1.2 too.", 1),
        ("壊れた。待った。", 2),
    ],
)
def test_a_sentence_ends_at_a_stop_that_is_no_abbreviation(text, count):
    assert len(sentences(text)) == count


def test_a_closing_mark_may_follow_the_stop():
    assert [ends_a_sentence(text) for text in ('Say "no."', "Tools, e.g.", "A title")] == [True, False, False]


def test_joined_texts_are_parted_by_stops():
    assert joined(["Slow CI", "Why?", "It queues"]) == "Slow CI. Why? It queues"
