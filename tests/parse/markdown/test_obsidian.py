import dataclasses

import pytest
from parse.reading import codes, document


@pytest.mark.parametrize(
    "typed",
    [
        "- One. %%private%%\n\n\n\n\n- Two.",
        "- One. %% private\n  `private` %%\n\n\n\n- Two.",
        "- One.\n%%\n- private\n\n## private %%\n- Two.",
        "- One.\n\n\n\n\n- Two.\n%%\n- private",
    ],
)
def test_a_comment_is_nowhere_and_moves_no_line(typed):
    read = document(f"# R\n## What went wrong\n{typed}\n")
    assert [(item.line, item.text) for item in read.frictions] == [(3, "One."), (8, "Two.")]
    assert "private" not in str(dataclasses.asdict(read))


def test_a_comment_that_is_never_closed_is_reported():
    assert codes("# R\n## What went wrong\n- One.\n%%\n- Two.\n") == [("unclosed-block", 4)]


@pytest.mark.parametrize("typed", ["`%%a` and `b%%`", "```mermaid\n%% a\n%% b\n```", "50%% or 60%%", "a %%d\n\nb %%s"])
def test_percent_signs_that_are_no_comment_stay(typed):
    assert document(f"# R\n\n{typed}\n").body.html.count("%%") == 2


def test_a_wiki_link_reads_as_its_words():
    read = document("# R\n## What went wrong\n- As in [[Sprint 4#Actions|last time]], ![[a.png]] [[ -f x ]] [[1]](b)\n")
    assert read.frictions[0].text == "As in last time, a.png [[ -f x ]] [1]"
    assert [found.key for found in read.body.references] == ["wiki:Sprint 4#Actions", "embed:a.png", "link:b"]


def test_further_task_marks_give_an_action_its_status():
    read = document("# R\n## Actions\n- [/] One\n- [-] Two\n- [x] Three\n")
    assert {each.text: each.status for each in read.actions} == {"One": "partly", "Two": "dropped", "Three": "done"}
    assert 'aria-label="In progress"' in read.body.html
