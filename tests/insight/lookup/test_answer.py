import pytest
from support import analysis_of, retro

from mkdocs_retros.insight.lookup.answer import Budget, answer_diff, answer_question
from mkdocs_retros.insight.lookup.passages import MOST_WORDS, size, within_reason

ROOMY = Budget(words=1500, retros=10)
MOCKS = [f"the mock typing of `vi.fn` was wrong in src/{name}.ts." for name in ("queue", "cart", "menu")]


def quotes(answer):
    return [told for retro in answer.retros for told in retro.lessons]


def cited(repo, question, budget=ROOMY):
    paths = [quote.path for quote in quotes(answer_question(analysis_of(repo), question, budget))]
    return [int(path.partition("retro/")[2][:4]) for path in dict.fromkeys(paths)]


@pytest.mark.parametrize(
    ("question", "retros"),
    [
        ("src/queue.ts", [1]),
        ("packages/shop/src/cart.ts", [2]),
        ("src\\menu.ts", [3]),
        ("src/", [1, 2, 3]),
        ("typing mocks", [1, 2, 3]),
        ("mocked carts and unicorns", [2]),
        ("#2", [2]),
        ("unicorns", []),
    ],
)
def test_a_question_is_a_path_an_issue_or_words_of_which_none_is_required(history, question, retros):
    assert sorted(cited(history(*([text] for text in MOCKS)), question)) == retros


@pytest.mark.parametrize(
    ("question", "retros"), [("packages/api", {1, 2}), ("packages/api/src/index.ts", {1}), ("web", {2, 3})]
)
def test_a_path_keeps_to_its_package(repo, question, retros):
    files = {
        "packages/api/docs/retro/0001-a.md": retro(1, friction=["`other` — `src/index.ts` grew."]),
        "packages/api/docs/retro/0002-a.md": retro(2, friction=["`other` — `web/src/index.ts` was stale."]),
        "packages/web/docs/retro/0003-a.md": retro(3, friction=["`other` — nobody owns `src/index.ts`."]),
    }
    assert set(cited(repo.write(files), question)) == retros


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("### Observations\n\n- The `parseTideTable` helper is slow.\n", "tide tables"),
        ("### Notes\n\n```\nError: ECONNRESET\n```\n", "econnreset"),
        ("### Notes\n\n| Code | Seen |\n| --- | --- |\n| 429 | twice |\n", "429"),
        ("### Notes\n\nIt needs backpressure.\n", "ckpres"),
        ("### Notes\n\nIt came down to `a ?? b`.\n", "??"),
        ("### Quarantine\n\nDone.\n", "quarantine"),
    ],
)
def test_what_grep_finds_in_a_retro_is_found_and_cited_by_its_line(repo, text, question):
    written = retro(more=text)
    repo.write({"docs/retro/0012-a.md": written, "docs/retro/0013-a.md": retro(13)})
    lines = {quote.line for quote in quotes(answer_question(analysis_of(repo), question, ROOMY))}
    assert any(line > 20 for line in lines)
    assert cited(repo, question) == [12]


def test_a_file_leads_to_the_retros_whose_plan_names_it_or_whose_commits_touched_it(repo):
    repo.write({"src/tide-table.ts": "1\n" * 20}).commit("2026-03-01T00:00:01Z")
    repo.write({"src/tide-table.ts": "1\n" * 21})
    repo.git("commit", "-am", "fix: keep the last row (#2)")
    repo.git("mv", "src/tide-table.ts", "src/tides.ts")
    repo.commit("2026-03-02T00:00:01Z")
    files = {f"docs/retro/000{number}-a.md": retro(number) for number in (1, 2, 3)}
    repo.write(files | {"docs/plans/0001-a.md": "# Plan: #1 — Tides\n\n## Goal\n\nEdit `src/tide-table.ts`.\n"})
    assert set(cited(repo.commit("2026-03-04T00:00:01Z"), "src/tides.ts")) == {1, 2}


def test_the_costly_come_before_the_trivial(history):
    grave = "the tariff was stale. Impact: a broken release was published to npm."
    assert cited(history([grave], ["the tariff was stale. Impact: one retry, no rework."]), "tariff") == [1, 2]


def test_a_budget_leaves_out_whole_lessons_and_says_how_many(history):
    text = "the tariff was stale, " + "and nobody looked " * 15 + "at all."
    answer = answer_question(analysis_of(history(*[[text]] * 6)), "tariff", Budget(words=200, retros=10))
    assert [quote.text for quote in quotes(answer)] == [text, text]
    assert answer.left_out == 4


def test_a_very_long_lesson_loses_whole_sentences_and_keeps_those_that_fit():
    filler = " ".join(f"Step {number} took a while and was dull." for number in range(60))
    kept = within_reason(f"It broke. {filler} The tariff was stale.", lambda sentence: "tariff" in sentence)
    assert kept.startswith("It broke. Step 0")
    assert kept.endswith("was dull. […] The tariff was stale.")
    assert size(kept) <= MOST_WORDS + 1


def test_a_diff_tells_nothing_of_a_file_that_every_retro_names(history):
    analysis = analysis_of(history(*[["AGENTS.md was not read."]] * 14, [MOCKS[0]]))
    assert [quote.text for quote in quotes(answer_diff(analysis, ["AGENTS.md", "src/queue.ts"], ROOMY))] == [
        "the mock typing of vi.fn was wrong in src/queue.ts."
    ]


def test_an_answer_owns_up_to_the_words_that_no_retro_has(history):
    answer = answer_question(analysis_of(history(*[[MOCKS[0]]] * 5)), "the flaky mocks", ROOMY)
    assert (answer.unknown_words, len(answer.retros), answer.left_out) == (("flaky",), 3, 2)


def test_a_retro_is_quoted_where_it_speaks_of_the_subject_and_not_at_its_worst(repo):
    repo.write({"docs/retro/0012-a.md": retro(more="### Notes\n\nThe tariff was late.\n\nA tide was missed.\n")})
    assert quotes(answer_question(analysis_of(repo), "tariff tide", ROOMY))[0].text == "The tariff was late."


def test_a_file_that_no_retro_names_is_unknown_though_a_part_of_its_name_is_not(history):
    answer = answer_question(analysis_of(history(["the kiosks were slow."])), "kiosks.tf", ROOMY)
    assert (answer.unknown_words, len(answer.retros)) == (("kiosks.tf",), 1)


def test_beside_a_retro_with_the_whole_question_those_with_its_commonest_word_are_not_told(history):
    others = [[f"the {name} table was wide."] for name in ("price", "seat")]
    answer = answer_question(
        analysis_of(history(["the tide table was stale."], *others, *[["no."]] * 9)), "tide table", ROOMY
    )
    assert ([quote.text for quote in quotes(answer)], answer.left_out) == (["the tide table was stale."], 0)


def test_what_is_carried_from_retro_to_retro_is_told_once(repo):
    debt = "### Follow-ups\n\n- [ ] Split the tariff table of the northern ferries.\n"
    repo.write({f"docs/retro/000{n}-a.md": retro(n, when=f"2026-03-0{n}T10:00:01Z", more=debt) for n in (1, 2, 3)})
    answer = answer_question(analysis_of(repo), "tariff", ROOMY)
    assert [told.path for told in answer.unsettled] == ["docs/retro/0003-a.md"]
    assert (quotes(answer), answer.left_out) == ([], 0)


def test_a_retro_is_not_quoted_by_its_title_when_it_says_more(repo):
    repo.write({"docs/retro/a.md": "# Retro: ferry tariff\n\n## Went well\n\n- The ferry left on time.\n"})
    repo.write({f"docs/retro/{n}.md": "# Retro\n\n## Went well\n\n- A ferry.\n" for n in range(4)})
    assert quotes(answer_question(analysis_of(repo), "ferry tariff", ROOMY))[0].text == "The ferry left on time."


def test_a_change_that_shares_only_the_words_of_every_retro_is_no_remedy(repo):
    files = {f"docs/retro/000{n}-a.md": retro(n, more="### Notes\n\nA sprint review.\n") for n in range(1, 9)}
    changes = "### Changes made\n\n1. Moved the sprint review to Monday.\n2. Reloaded the stale tariff.\n"
    files["docs/retro/0009-a.md"] = retro(9, friction=["`other` — a stale tariff at the sprint review."], more=changes)
    told = answer_question(analysis_of(repo.write(files)), "stale tariff", ROOMY).retros[0].lessons[0]
    assert [remedy.text for remedy in told.remedies] == ["Reloaded the stale tariff."]


@pytest.mark.parametrize(("retros", "told"), [(2, 0), (3, 3)])
def test_a_diff_tells_of_minor_friction_only_with_a_file_that_keeps_causing_it(history, retros, told):
    minor = "an edit of src/{}.ts was rejected. Impact: one retry, no rework."
    analysis = analysis_of(history(*[[minor.format("queue")]] * retros, [minor.format("cart")]))
    found = quotes(answer_diff(analysis, ["src/queue.ts", "src/cart.ts"], ROOMY))
    assert [quote.text for quote in found] == [minor.format("queue")] * told


def postmortem(title):
    return (
        f"# Postmortem: {title}\n\n## Summary\n\nA new turnstile build wiped the tickets of one pier.\n\n"
        "## Timeline\n\n- 2026-03-02 09:10 The turnstile wiped its tickets.\n- 2026-03-02 09:40 Restored.\n\n"
        "## Root cause\n\n- Nothing pinned the version of the firmware.\n"
    )


@pytest.mark.parametrize(
    ("title", "first"),
    [
        ("Queues at the pier", "A new turnstile build wiped the tickets of one pier."),
        ("Turnstile outage", "Nothing pinned the version of the firmware."),
    ],
)
def test_an_incident_is_told_by_its_cause_if_it_is_about_the_subject_or_else_by_its_summary(repo, title, first):
    repo.write({"docs/postmortems/2026-03-02-pier.md": postmortem(title)})
    assert quotes(answer_question(analysis_of(repo), "turnstile wiped tickets", ROOMY))[0].text == first


def test_a_retro_with_one_stray_word_of_the_question_is_not_told_beside_a_real_answer(history):
    stray = "an import duty was paid on one import, then on the next import."
    texts = ("the ferry tariff import timed out.", stray, "the ferry was late.", "the tariff was stale.", "it rained.")
    assert cited(history(*([text] for text in texts)), "tariff import") == [1]


def test_a_retro_is_not_quoted_where_it_lists_its_own_file(repo):
    text = "# Retro\n\n## Notes\n\n- The import of the new tariff failed.\n- `tariff-import.md` — these notes.\n"
    answer = answer_question(analysis_of(repo.write({"docs/retro/tariff-import.md": text})), "tariff import", ROOMY)
    assert [quote.text for quote in quotes(answer)] == ["The import of the new tariff failed."]


def test_a_retro_is_quoted_at_a_lesson_before_a_field_of_its_masthead(repo):
    lesson = "Reload the tariff before the first sailing."
    text = f"# Sprint 4\n\nGoal: a new tariff\n\n## What went well\n\n- A demo.\n\n## Insights\n\n- {lesson}\n"
    answer = answer_question(analysis_of(repo.write({"docs/retro/sprint-4.md": text})), "tariff", ROOMY)
    assert quotes(answer)[0].text == lesson


def test_a_retro_in_which_the_words_of_a_question_never_meet_is_not_told(history):
    strewn = ["the ferry was late, as was the next ferry.", "the tariff was stale, as was the next tariff."]
    repo = history(["the ferry tariff was wrong."], strewn, ["it rained."], ["it snowed."])
    assert cited(repo, "ferry tariff") == [1]
    far = answer_question(analysis_of(repo), "rained snowed", ROOMY)
    assert (far.is_far, len(far.retros)) == (True, 2)


LISTED = """# Lessons

- [Stale] Never import a tariff on Monday, since it failed twice.
- Always round a tariff down; the old way (superseded by this) broke refunds.
- Never cache a tariff: the API answers with status: stale.
"""
HEADED = """# Lessons

## The tariff cache (superseded by the next)

**Problem:** the pier lost its tariff.

## The tariff import

**Problem:** a kiosk doubled a tariff.

**Rule:** never import one twice.

**Status:** obsolete

## The tariff export

**Problem:** the depot got no tariff.

**Status:** active
"""
SOLVED = (
    "---\nproblem_type: bug\n{}\n---\n# Rounding\n\n## Problem\n\nA tariff was rounded.\n\n## Solution\n\nUse cents.\n"
)


@pytest.mark.parametrize(
    ("files", "marks"),
    [
        ({"tasks/lessons.md": LISTED}, {3: "stale", 4: None, 5: None}),
        ({"tasks/lessons.md": HEADED}, {3: "superseded", 7: "obsolete", 15: None}),
        ({"docs/solutions/a.md": SOLVED.format("status: Stale")}, {9: "stale"}),
        ({"docs/solutions/a.md": SOLVED.format("superseded_by: b.md")}, {9: "superseded"}),
        ({"docs/solutions/a.md": SOLVED.format("status: resolved")}, {9: None}),
    ],
)
def test_a_lesson_says_that_it_is_outdated_only_where_its_author_marked_it(repo, files, marks):
    answer = answer_question(analysis_of(repo.write(files)), "tariff", ROOMY)
    assert {quote.line: quote.outdated for quote in quotes(answer)} == marks
