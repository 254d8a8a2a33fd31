import pytest
from parse.reading import document, parsed
from support import retro

from mkdocs_retros.settings import DEFAULT_LABELS, Label


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("`rabbit-hole` — tuned it.", ("rabbit-hole",)),
        ("`rabbit-hole` / `other` (twice) — tuned it.", ("rabbit-hole", "other")),
        ("**Rabbit hole.** Tuned it.", ("rabbit-hole",)),
        ("`tool-gap` — no linter.", ("tool-gap",)),
        ("A slow start, but no rabbit-hole.", ()),
        ("Other people had the file open.", ()),
        ("`queue.ts` — it was too long.", ()),
        ("`../../out` — a path.", ()),
    ],
)
def test_only_leading_labels_count(text, labels):
    assert document(retro(friction=[text])).frictions[0].labels == labels


def test_a_near_miss_is_kept_and_reported_with_a_suggestion():
    result = parsed(retro(friction=["`missing-contxt` — guessed."]))
    assert result.document.frictions[0].labels == ("missing-contxt",)
    assert 'did you mean "missing-context"' in result.diagnostics[0].message


def test_a_labelled_entry_is_friction_under_any_heading():
    read = document(retro(friction=[], more="#### What went well\n\n- `scope-drift` — did too much.\n"))
    assert [item.labels for item in read.frictions] == [("scope-drift",)]


def test_a_pattern_labels_only_what_its_author_did_not():
    labels = (*DEFAULT_LABELS, Label("ci", match="flaky"))
    read = document(retro(friction=["A flaky test.", "`other` — a flaky test."]), labels=labels)
    assert [(item.labels, item.inferred) for item in read.frictions] == [(("ci",), True), (("other",), False)]
