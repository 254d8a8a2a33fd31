"""The saved list of issues: its forms, its faults, and which issues it may speak for."""

import json

import pytest
from history_support import linked
from support import retro

OPENED, CLOSED = "2026-03-01T08:00:00Z", "2026-03-04T09:00:00Z"
GH = {"number": 12, "title": "True title", "state": "CLOSED", "createdAt": OPENED, "closedAt": CLOSED}
REST = {"number": 12, "title": "True title", "state": "closed", "created_at": OPENED, "closed_at": CLOSED}
GITLAB = {**REST, "number": None, "id": 9001, "iid": 12, "closed_at": "2026-03-04T10:00:00.000+01:00"}
PULL = {**REST, "title": "A pull request", "state": "open", "pull_request": {}}
ROADMAP = "# Roadmap\n\n## Step 1: Shuffle (#14)\n\n## Step 2: Dashboard (#15)\n\n## Step 3: Client (#16)\n"


def read(repo, saved, **options):
    content = json.dumps(saved) if isinstance(saved, list | dict) else saved
    repo.write({"docs/retro/0012-sync.md": retro(), "issues.json": content})
    return linked(repo.configure({"issue_state": "issues.json"} | options))


def faults(corpus):
    return [str(d) for d in corpus.corpus.diagnostics if d.code == "bad-issue-state"]


@pytest.mark.parametrize(
    "saved",
    [
        [GH],
        [REST, PULL],
        [GITLAB],
        [[REST], [PULL]],
        {"items": [REST]},
        json.dumps([REST]) + json.dumps([PULL]),
        f"{json.dumps(REST)}\n{json.dumps(PULL)}\n",
        json.dumps([GH]).encode("utf-16"),
        json.dumps([GH]).encode("utf-8-sig"),
    ],
    ids=["gh", "rest", "gitlab", "slurped", "search", "pages", "lines", "powershell", "bom"],
)
def test_every_form_gives_the_state_the_times_and_the_true_title(repo, saved):
    corpus = read(repo, saved)
    issue = corpus.issues["12"]
    assert (issue.state, issue.title, issue.opened_at, issue.closed_at) == ("closed", "True title", OPENED, CLOSED)
    assert faults(corpus) == []


def test_steps_are_settled_by_issues_that_have_no_document(repo):
    saved = [
        GH | {"number": 14},
        GH | {"number": 15, "state": "OPEN"},
        GH | {"number": 16, "stateReason": "NOT_PLANNED"},
    ]
    corpus = read(repo.write({"ROADMAP.md": ROADMAP}), saved)
    assert [step.status for step in corpus.documents["ROADMAP.md"].steps] == ["done", "open", "dropped"]
    assert [(issue.state, issue.closed_at) for issue in corpus.planned.values()][1] == ("open", None)


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("", "issues.json:1: warning bad-issue-state: is named by `issue_state` and is empty"),
        ('[\n{"number": 12,', "issues.json:2: warning bad-issue-state: is not JSON"),
        ({"message": "Bad credentials"}, 'is an error from the tracker ("Bad credentials")'),
        ([{"number": 12, "title": "No state"}], "has no entry with both"),
        ([GH, 7], "left out 1 of 2 entries"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["empty", "cut", "error", "fields", "entry", "deep"],
)
def test_a_bad_list_is_a_warning_that_says_what_is_wrong(repo, saved, said):
    (fault,) = faults(read(repo, saved))
    assert said in fault


def test_a_list_that_was_never_saved_does_not_stop_a_strict_build_or_show_its_folder(repo):
    repo.write({"docs/retro/0012-sync.md": retro()}).configure({"issue_state": str(repo.root.parent / "issues.json")})
    health = repo.build().article("retros/health/").text
    assert "does not exist" in health
    assert str(repo.root.parent) not in health


def test_the_list_does_not_speak_for_another_tracker_or_for_work_older_than_its_issue(repo):
    other = {"trackers": {"old": {"url": "https://example.com/old/{issue}", "paths": ["docs/"]}}}
    assert read(repo, [GH], **other).issues["12"].state is None
    assert read(repo, [GH | {"createdAt": "2026-06-01T00:00:00Z"}]).issues["12"].state is None


def test_titles_are_masked_and_a_confidential_one_is_not_used(repo):
    assert read(repo, [GH], redact={"patterns": ["True"]}).issues["12"].title == "REDACTED title"
    assert read(repo, [GITLAB | {"confidential": True}]).issues["12"].title == "Retry the sync"


def test_a_title_keeps_its_joined_emoji_and_loses_control_characters(repo):
    title = "\x1b[32mLab\x1b[0m 👨\u200d🔬\n\ud800work"
    assert read(repo, [GH | {"title": title}]).issues["12"].title == "Lab 👨\u200d🔬 work"
