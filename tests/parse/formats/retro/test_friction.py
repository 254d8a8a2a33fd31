import pytest

from mkdocs_retros.parse.formats.retro.friction import catcher, impact


@pytest.mark.parametrize(
    ("remark", "text", "who"),
    [
        ("(user-caught)", "The linter caught the rest.", "user"),
        ("(self-identified, not user-caught)", "", "self"),
        ("", "Caught by the pre-commit hook.", "tool"),
        ("", "The reviewer caught it.", "reviewer"),
        ("", "The user had to point this out.", "user"),
        ("", "Self-identified: no (user-caught, by a question).", "user"),
        ("", "It was not user-caught.", None),
        ("", "It would have been caught by the linter.", None),
        ("", "CI caught one and the reviewer caught the other.", None),
        ("", "The user asked for a table.", None),
    ],
)
def test_who_caught_it_is_only_what_is_stated(remark, text, who):
    assert catcher(remark, text) == who


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Guessed. Impact: one revert, e.g. the lock. Fixed since.", "one revert, e.g. the lock."),
        ("Guessed.\n\nImpact:\n\nan hour", "an hour"),
        ("It had no impact on users.", None),
    ],
)
def test_the_impact_is_one_sentence_as_written(text, said):
    assert impact(text) == said
