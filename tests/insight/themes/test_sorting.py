import pytest

from mkdocs_retros.insight.themes.sorting import Texts, sort_texts
from mkdocs_retros.insight.themes.suggestions import Suggester, Suggestion


@pytest.mark.parametrize(("changed", "firm"), [("gull", False), ("ferri", True)])
def test_a_piece_has_come_back_only_if_a_later_item_is_like_the_change(monkeypatch, changed, firm):
    monkeypatch.setattr(Suggester, "suggest", lambda *_: [Suggestion((0, 1, 2), firm=True, piece=True)])
    counts = {f"ferry {word}": {"ferri": 1.0, word: 1.0} for word in ("gull", "fog", "tide")}
    texts = Texts("en", tuple(counts), (0, 1, 2), ("change",), (0,), ((),), (), (), ())
    (group,) = sort_texts(texts, counts | {"change": {changed: 1.0}}).groups
    assert (group.changes, group.firm) == ((0,), firm)
