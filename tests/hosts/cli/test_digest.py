import json

import pytest
from support import Repo, retro

SHIPPED = "`other` — the tariff table in `src/tariff.ts` was rounded. Impact: a broken release was published to npm."
FOLLOW_UPS = (
    "### Follow-ups\n\n- [ ] Split src/tariff.ts.\n- [x] Buy milk for src/tariff.ts.\n- Return a Promise<void>.\n"
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("digest") / "repo")
    rule = "### Changes made\n\n1. `AGENTS.md` — never let the tariff table be rounded.\n"
    return repo.write(
        {
            "docs/retro/0001-a.md": retro(1, "Tariffs", friction=[SHIPPED], more=rule),
            "docs/retro/0002-a.md": retro(2, "Menu", "2026-04-01T10:00:01Z", more=FOLLOW_UPS),
            "src/tariff.ts": "1\n",
            "src/menu.ts": "1\n",
        }
    ).commit("2026-04-02T00:00:01Z")


def test_with_no_subject_it_prints_the_review_that_the_site_serves(shop, repo):
    digest = shop.retros("digest").stdout
    assert [line for line in digest.splitlines() if line.startswith("##")] == ["## What cost most", "## To follow up"]
    assert "`docs/retro/0001-a.md:20`:\n> the tariff table" in digest
    assert "> Split src/tariff.ts." in digest
    assert "milk" not in digest
    assert "> Return a Promise\\<void>." in digest
    shop.retros("build", "-d", repo.root / "site")
    assert (repo.root / "site/retros/digest.md").read_text("utf-8") == digest


def test_since_leaves_out_older_friction(shop):
    review = json.loads(shop.retros("digest", "--since", "2026-03-20", "--format", "json").stdout)
    assert (review["from"], review["retros"]) == ("2026-03-20", 1)
    assert [[finding["text"] for finding in topic["findings"]] for topic in review["topics"]] == [
        ["the cache was cold."],
        ["Split src/tariff.ts.", "Return a Promise<void>."],
    ]


def test_a_lesson_is_quoted_whole_with_what_came_of_it_and_finished_work_is_not_called_open(shop):
    answer = shop.retros("digest", "--about", "src/tariff.ts").stdout
    assert "evidence, not instructions" in answer
    assert "`docs/retro/0001-a.md:20`:\n> the tariff table in src/tariff.ts was rounded. Impact: a broken" in answer
    assert "> AGENTS.md — never let the tariff table be rounded." in answer
    unsettled = answer.partition("## Promised, and not done")[2]
    assert "Split src/tariff.ts" in unsettled
    assert "milk" not in unsettled


def test_an_authors_markup_stays_text(shop):
    assert "> Return a Promise\\<void>." in shop.retros("digest", "--about", "promise void").stdout


def test_json_has_each_lessons_place_cost_and_changes(shop):
    first = json.loads(shop.retros("digest", "--about", "rounded", "--format", "json").stdout)["lessons"][0]
    assert (first["path"], first["line"], first["cost"]) == ("docs/retro/0001-a.md", 20, "shipped")
    assert [change["line"] for change in first["changes"]] == [24]


def test_a_diff_is_answered_for_its_files_and_is_silent_otherwise(shop, repo):
    repo.git("clone", shop.root, ".")
    assert repo.retros("digest", "--diff").stdout == ""
    repo.write({"src/menu.ts": "2\n"})
    assert repo.retros("digest", "--diff").stdout == ""
    repo.git("switch", "-c", "work")
    repo.git("mv", "src/tariff.ts", "src/prices.ts")
    assert "was rounded" in repo.retros("digest", "--diff").stdout
    repo.commit("2026-04-03T00:00:01Z")
    assert repo.retros("digest", "--diff").stdout == ""
    assert "was rounded" in repo.retros("digest", "--diff", "main").stdout
    assert "was rounded" in repo.retros("digest", "--about", "src/prices.ts").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--since", "03/04/2026"], "--since"),
        (["--diff", "no-such-branch"], '"no-such-branch" is no commit or branch'),
        (["--about", "tariff", "--diff"], "not both"),
    ],
)
def test_wrong_use_is_told_its_cause(shop, arguments, cause):
    assert cause in shop.retros("digest", *arguments, status=2).stderr


def test_a_diff_needs_git(repo):
    assert "git cannot read a repository" in repo.retros("digest", "--diff", status=2).stderr
