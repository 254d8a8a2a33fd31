from dataclasses import replace

import pytest

from mkdocs_retros.insight.review.task import theme_in_full
from mkdocs_retros.insight.themes.fixes import is_fix
from mkdocs_retros.insight.themes.theme import sequel_sentence, verdict_sentence
from mkdocs_retros.model.entries import Change

SEEN = "appended notes through a heredoc, which mangled the dashes and quotes."
RULE = "+`AGENTS.md` — added a rule: never append notes through a heredoc."
PIN = [{"name": "Heredoc", "match": "heredoc"}]


@pytest.fixture
def judged(history, analyse):
    """One retro for each sign: "x" for a sighting, "+" for a rule, "*" for both and "." for neither."""

    def judged(signs, *more):
        entries = {"x": [SEEN], "+": [RULE], "*": [SEEN, RULE], ".": []}
        themes = analyse(history(*(entries[sign] for sign in signs), *more, themes=PIN)).themes
        return themes, next(theme for theme in themes.ranked if theme.pinned)

    return judged


@pytest.mark.parametrize(
    ("signs", "sentence"),
    [
        ("x.x.x",
         "No fix found. Seen on 3 occasions, with no fix found in the retros up to 30 Mar 2026."),
        ("x.x..*..x.",
         "Came back. Seen in 1 of 4 retros since the change (6 Apr 2026), against 3 of 6 before. "
            "It was last seen on 27 Apr 2026."),
        ("x.x..*.....",
         "Too early. Not seen in the 5 retros since the change (6 Apr 2026), against 3 of 6 before."),
        ("x.*..*......",
         "Holding. Not seen in the 6 retros since the latest of 2 changes (6 Apr 2026), against 3 of 6 before."),
        ("x.x..*",
         "Too early. No retro has been written since the change (6 Apr 2026); it was seen in 3 of 6 before."),
        ("....x*...",
         "Too early. Not seen in the 3 retros since the change (6 Apr 2026), against 2 of 5 before."),
        ("+x.x",
         "No fix found. Seen on 2 occasions, with no fix found in the retros up to 23 Mar 2026."),
    ],
)  # fmt: skip
def test_the_verdict_is_from_the_latest_change(judged, signs, sentence):
    _, theme = judged(signs)
    assert verdict_sentence(theme) == sentence


def test_each_change_shows_what_followed_it_and_whether_it_was_removed(judged):
    _, theme = judged("*.x.*...")
    first, latest = theme.fixes
    assert sequel_sentence(theme, first) == "Seen again in 2 of 4 retros up to the next change."
    assert sequel_sentence(theme, latest) == "Not seen in the 3 retros since."
    removed = replace(latest, entry=replace(latest.entry, in_force=False))
    theme = replace(theme, verdict=theme.verdict._replace(change=removed))
    assert sequel_sentence(theme, removed) == "It was later removed."
    assert verdict_sentence(theme).endswith("That change was later removed.")


LIKE = "appended notes through cat, which mangled the dashes and quotes."


def test_a_like_item_outside_the_theme_withholds_the_verdict_that_would_be_holding(judged):
    _, theme = judged("xx*......", [LIKE])
    assert (theme.verdict, [item.document.issue for item in theme.doubts]) == (None, ["10"])
    assert verdict_sentence(theme).startswith("1 change made. It may have come back, in 1 similar item")


def test_a_like_item_also_withholds_too_early_since_more_retros_would_not_settle_it(judged):
    _, theme = judged("xx*.", [LIKE])
    assert (theme.verdict, [item.document.issue for item in theme.doubts]) == (None, ["5"])


def test_a_piece_of_a_larger_problem_is_firm_only_once_it_has_come_back(judged):
    themes, theme = judged("xx*...x")
    past = [themes.as_of(replace(theme, piece=True), day) for day in ("2026-03-09", "2026-04-06", "2026-12-31")]
    assert [(then.firm, then.verdict and then.verdict.kind) for then in past] == [
        (False, None),
        (False, None),
        (True, "recurring"),
    ]
    assert "only a part of a larger problem" in verdict_sentence(past[0])


def test_a_past_day_knows_nothing_of_later_retros(judged):
    themes, theme = judged("xx*...x")
    assert theme.verdict.kind == "recurring"
    assert [themes.as_of(theme, day).verdict.kind for day in ("2026-03-09", "2026-03-23", "2026-04-06")] == [
        "no-change",
        "too-early",
        "holding",
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "+`docs/architecture.md` — marked the heredoc step as done.",
        "+No `AGENTS.md` change for the heredoc.",
        "+Filed #9 about the heredoc.",
        "+`ci.yml` — raised the upload size.",
    ],
)
def test_ticking_declining_filing_or_changing_something_else_is_no_fix(judged, entry):
    _, theme = judged("xx", [SEEN, entry])
    assert (theme.fixes, theme.verdict.kind) == ([], "no-change")


@pytest.mark.parametrize(
    ("path", "counts"),
    [("docs/retro/0001-a.md", False), (".claude/skills/retro/SKILL.md", True), ("retros/template.md", True)],
)
def test_writing_a_retro_is_no_change_but_changing_its_template_is(path, counts):
    assert is_fix(Change(line=1, text="Edited it.", targets=(path,))) is counts


def sprint(friction, action=""):
    return f"# Retro\n\n## What went wrong\n\n- {friction}\n\n" + (f"## Action items\n\n- {action}\n" if action else "")


@pytest.mark.parametrize(("box", "kind"), [("[x]", "holding"), ("[ ]", "no-change")])
def test_a_finished_action_is_a_change_and_numbered_sprints_need_no_dates(repo, analyse, box, kind):
    retros = [sprint(SEEN), sprint(SEEN), sprint(SEEN, f"{box} Stop appending notes through a heredoc")]
    retros += [sprint(other) for other in ("Rain", "No coffee", "A fire drill")]
    repo.write({f"retros/sprint-{number}.md": text for number, text in enumerate(retros, 8)})
    (theme,) = analyse(repo).themes.ranked
    assert theme.verdict.kind == kind


def test_with_neither_dates_nor_numbers_no_verdict_is_given(repo, analyse):
    for name in "abc":
        repo.write({f"retros/{name}.md": sprint(SEEN) + f"## Changes made\n\n- {RULE[1:]}\n"})
    (theme,) = analyse(repo).themes.ranked
    assert (theme.firm, theme.verdict) == (True, None)


@pytest.mark.parametrize(
    ("signs", "rival", "kind"),
    [
        ("x.x.", 4, None),
        (".x.x", 1, "no-change"),
        ("*.x.", 4, None),
        ("*.x.", 3, None),
        ("*.x.", 2, "recurring"),
        ("xx*......", 5, "holding"),
    ],
)
def test_a_change_that_may_be_for_it_withholds_only_the_verdict_that_it_would_overturn(judged, signs, rival, kind):
    entries = {"x": [SEEN], "*": [SEEN, RULE], ".": []}
    retros = [list(entries[sign]) for sign in signs]
    retros[rival - 1].append("+`ci.yml` — raised the upload size.")
    themes, theme = judged("", *retros)
    (other,) = set(themes.answers) - set(theme.fixes)
    theme = themes.as_of(replace(theme, rivals={other: other.review}), "2026-12-31")
    assert (theme.firm, theme.verdict and theme.verdict.kind) == (True, kind)
    assert (other.citation in verdict_sentence(theme)) is (kind is None)
    assert ("raised the upload size" in theme_in_full(theme)) is (kind is None)


@pytest.mark.parametrize(
    "entry",
    [
        "+`ci.yml` — raised the upload size. Declined: a louder pager (noisy), a rule on notes through a heredoc.",
        "+None.\n\nA rule against notes through a heredoc was considered and rejected.",
        "+None.\n\n### Follow-ups\n\n- ~~Stop appending notes through a heredoc~~ (dropped)",
    ],
)
def test_a_fix_that_was_proposed_and_declined_is_shown_and_is_no_change(judged, entry):
    themes, theme = judged("xx", [SEEN, entry], [SEEN, "+A louder pager was declined."])
    assert ([fix.document.issue for fix in theme.declined_fixes], theme.fixes) == (["3"], [])
    assert verdict_sentence(theme).endswith("A fix was proposed and declined in 1 retro.")
    assert themes.as_of(theme, "2026-03-09").declined_fixes == []


def test_each_of_the_changes_that_one_entry_lists_is_tied_by_itself(history, analyse):
    others = ("tide tables", "gangway checklist", "harbour map", "kiosk password", "depot rota", "fuel ledger")
    listed = " ".join(f"Added {other} callout beside {other[::-1]} {other[1:]} {other[2:]}." for other in others)
    entry = f"+`AGENTS.md` — {listed} Added a rule: never append notes through a heredoc."
    (theme,) = analyse(history([SEEN], [SEEN], [entry], [SEEN])).themes.ranked
    assert (len(theme.fixes), theme.verdict.kind) == (1, "recurring")
