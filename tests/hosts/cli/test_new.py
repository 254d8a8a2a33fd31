import pytest
from support import retro


def test_a_new_retro_and_its_next_stage_read_back_cleanly(repo):
    repo.retros("new", "42", 'Café: "menu" #2', "--stage", "Planning")
    repo.retros("new", "42", status=2)
    repo.retros("new", "#42", "--stage", "Final Retrospective")
    corpus = repo.load()
    (document,) = corpus.documents
    assert (document.path, document.issues) == ("docs/retro/0042-café-menu-2.md", ("42",))
    assert document.issue_title == 'Café: "menu" #2'
    assert [(s.name, s.precision) for s in document.stages] == [("Planning", "exact"), ("Final Retrospective", "exact")]
    assert (document.frictions, corpus.diagnostics) == ((), ())


def test_a_new_retro_goes_where_the_team_keeps_them_and_hints_at_its_labels(repo):
    repo.write({"notes/retros/0012-a.md": retro()}).configure({"labels": {"flaky": "Failed at random."}})
    repo.retros("new", "pay-7")
    assert "flaky: Failed at random." in (repo.root / "notes/retros/PAY-7.md").read_text("utf-8")
    assert [issue.key for issue in repo.load().issues] == ["12", "PAY-7"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_stage_is_appended_in_the_files_own_encoding(repo, encoding):
    before = retro().replace("\n", "\r\n").encode(encoding)
    repo.write({"retro/0012-a.md": before}).retros("new", "12", "--stage", "Révision")
    assert (repo.root / "retro/0012-a.md").read_bytes().startswith(before)
    assert repo.load().documents[0].stages[-1].name == "Révision"


def test_a_number_that_two_issues_share_needs_its_title(repo):
    plan = '---\nissue: 4\nissue_title: "Paint the shed"\n---\n\n# Paint the shed\n\nIn red.\n'
    repo.write({"api/docs/retro/0004-retry.md": retro(4, "Retry"), "web/docs/plans/0004-paint.md": plan})
    refusal = repo.retros("new", "4", "--stage", "Ship", status=2).stderr
    assert ("Retry" in refusal, "Paint the shed" in refusal) == (True, True)
    assert "Appended a stage to api/" in repo.retros("new", "4", "Retry", "--stage", "Ship").stdout


def test_there_is_no_issue_zero(repo):
    assert "not an issue number" in repo.retros("new", "0", status=2).stderr
