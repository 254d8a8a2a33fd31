"""What the retros of one folder share says how to read each."""

import pytest

from mkdocs_retros import load


def retro(top="", wrong="- Builds were slow."):
    return f"# Retro\n\n{top}\n\n## What went well\n\n- The demo.\n\n## What went wrong\n\n{wrong}\n"


def read(repo, files):
    repo.write(files)
    corpus = load(repo.root)
    return {document.path: document for document in corpus.documents}, corpus.diagnostics


@pytest.mark.parametrize(("sibling", "day"), [("25/03/2026", "2026-04-03"), ("03/25/2026", "2026-03-04")])
def test_one_unambiguous_sibling_settles_day_and_month_for_all(repo, sibling, day):
    files = {"weeks/1/retro.md": retro(f"Date: {sibling}"), "weeks/2/retro.md": retro("Date: 03/04/2026")}
    documents, diagnostics = read(repo, files)
    assert (documents["weeks/2/retro.md"].date, diagnostics) == (day, ())


def test_siblings_that_disagree_settle_nothing(repo):
    days = ("25/03/2026", "03/26/2026", "03/04/2026")
    documents, diagnostics = read(repo, {f"retros/{n}.md": retro(f"Date: {day}") for n, day in enumerate(days)})
    assert (documents["retros/2.md"].date, [found.code for found in diagnostics]) == (None, ["ambiguous-date"])


@pytest.mark.parametrize(
    "template", ["- List up to three things.", "- What slowed you down?", "Be honest, and name nobody.", "- The demo."]
)
def test_a_prompt_in_most_files_is_no_entry(repo, template):
    files = {f"retros/{n}.md": retro(wrong=f"{template}\n\n- Fault {'abc'[n]}.") for n in range(3)}
    documents, _ = read(repo, files)
    assert [item.text for item in documents["retros/1.md"].frictions] == ["Fault b."]
    assert template.removeprefix("- ") in documents["retros/1.md"].body.html


def test_a_line_of_the_template_beside_them_is_no_entry(repo):
    wrong = "- Something that hurt\n"
    documents, _ = read(repo, {"retros/template.md": retro(wrong=wrong), "retros/1.md": retro(wrong=f"{wrong}- Ice.")})
    assert [item.text for item in documents["retros/1.md"].frictions] == ["Ice."]


def test_a_complaint_that_is_repeated_word_for_word_counts_each_time(repo):
    documents, _ = read(repo, {f"retros/2026-03-0{n}.md": retro() for n in (1, 2, 3)})
    assert [len(document.frictions) for document in documents.values()] == [1, 1, 1]


def test_a_copy_with_the_same_name_and_bytes_is_counted_once(repo):
    documents, diagnostics = read(repo, {"retros/archive/4.md": retro(), "retros/4.md": retro()})
    assert list(documents) == ["retros/4.md"]
    assert [(found.path, found.code) for found in diagnostics] == [("retros/archive/4.md", "not-collected")]
