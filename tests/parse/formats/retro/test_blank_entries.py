import pytest
from parse.reading import document
from support import retro


@pytest.mark.parametrize(
    "text",
    [
        "None.",
        "**None material.** The plan held.",
        "No friction observed",
        "Nothing notable — it went fast.",
        "N/A",
        "X",
        "No `rabbit-hole` or `scope-drift` this session.",
        "No user-side friction this time.",
        "No issues.",
        "Nothing major.",
        "(none)",
        "Nothing else rose to the level of friction.",
        "No agent-side rework. Every step landed as planned.",
        "`rabbit-hole`: none.",
        "`missing-context` — none this time; the plan had it all.",
        "特になし",
    ],
)
def test_a_note_that_nothing_happened_is_no_item(text):
    assert document(retro(friction=[text])).frictions == ()


@pytest.mark.parametrize(
    "text",
    [
        "None of the tests ran.",
        "Nothing was documented.",
        "No issues were filed for it.",
        "No tests for the parser",
        "No rework, but the build took an hour.",
        "`rabbit-hole` — none of the three fixes worked.",
    ],
)
def test_an_item_may_begin_like_such_a_note(text):
    assert len(document(retro(friction=[text])).frictions) == 1
