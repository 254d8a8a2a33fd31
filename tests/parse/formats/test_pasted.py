import pytest
from parse.reading import document


@pytest.mark.parametrize(
    "table",
    [
        "issue\tissue_title\n12\tRetry",
        "issue\t12\nissue_title\tRetry",
        "issue\tissue_title \t\n12\tRetry  ",
    ],
)
def test_the_front_matter_is_a_table_with_its_keys_across_or_down(table):
    read = document(f"{table}\nRetro\n\nWhat went well\n\n• A\n  ◦ B\n", "retros/a.txt")
    assert (read.issue, read.issue_title, [(win.line, win.text) for win in read.wins]) == ("12", "Retry", [(7, "A B")])


def test_short_lines_after_a_summarys_text_are_headings_again():
    text = "Plan\n\nSummary\n\nSplit the module\n\nProject structure\n\nIt stays flat.\n\n• One\n"
    assert [heading.text for heading in document(text, "plans/a.txt").body.headings] == ["Summary", "Project structure"]
