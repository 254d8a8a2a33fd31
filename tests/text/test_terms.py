import pytest

from mkdocs_retros.text.terms import language_of, terms


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("deploy the migration", "Deployed migrations", "en"),
        ("the plan's PRs", "plan’s PR", "en"),
        ("ＣＩ", "ci", "en"),
        ("die Besprechungen", "eine Besprechung", "de"),
        ("las reuniones", "una reunión", "es"),
        ("배포가", "배포를", "en"),
        ("сборки", "сборка", "en"),
    ],
)
def test_forms_of_a_word_are_one_term_and_grammar_is_none(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_an_identifier_counts_whole_and_by_its_parts():
    assert terms("vi.mockClear queue_runner.ts") == [
        "vi.mockclear",
        "vi",
        "mock",
        "clear",
        "queue_runner.ts",
        "queue",
        "runner",
    ]


def test_text_without_spaces_is_read_in_pairs_of_characters():
    assert terms("仕様の確認漏れ") == ["仕様", "確認", "認漏"]


@pytest.mark.parametrize(
    ("texts", "language"),
    [([], "en"), (["Die Tests waren zu langsam"], "de"), (["Não houve tempo para os testes"], "pt"), (["CI"], "en")],
)
def test_the_language_is_told_by_its_grammar(texts, language):
    assert language_of(texts) == language
