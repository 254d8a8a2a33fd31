import pytest

from mkdocs_retros.model.entries import Friction
from mkdocs_retros.parse.formats.retro.friction import cost_of, gravity


def with_impact(impact):
    return Friction(line=1, text=f"The cache was cold. Impact: {impact}", impact=impact)


@pytest.mark.parametrize(
    ("impact", "cost"),
    [
        ("one retry.", "minor"),
        ("added friction but no rework.", "minor"),
        ("two extra tool calls; no extra commits and no CI failures.", "minor"),
        ("one amend, no rework.", "minor"),
        ("one failed commit attempt.", "minor"),
        ("an amend and a second review.", "rework"),
        ("no harm to users, but a failed CI run.", "rework"),
        ("the plan was rewritten.", "rework"),
        ("one fix commit; it would have shipped to production otherwise.", "rework"),
        ("a wrong price shipped to production.", "shipped"),
        ("a broken build was published to PyPI.", "shipped"),
        ("caught before it reached production.", None),
        ("see above.", None),
    ],
)
def test_the_cost_is_the_highest_that_the_impact_says_happened(impact, cost):
    assert cost_of(with_impact(impact)) == cost


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("We had to redo the import screen.", "rework"),
        ("The bug reached production.", "shipped"),
        ("The retry logic has a minor flaw.", None),
        ("The hotfix process is unclear.", None),
        ("Tivemos que refazer a tela.", "rework"),
        ("Se corrigió sin retrabajo.", "minor"),
        ("Der Fehler in Produktion traf alle.", "shipped"),
        ("仕様の誤解で手戻りが発生した。", "rework"),
    ],
)
def test_without_an_impact_only_plain_statements_count(text, cost):
    assert cost_of(Friction(line=1, text=text)) == cost


def test_a_revert_is_graver_than_one_more_commit():
    assert gravity(with_impact("the full cycle was reverted.")) > gravity(with_impact("one extra commit, no CI run."))
