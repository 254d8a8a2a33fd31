"""The answer of `retros digest --about` and `--diff`, as Markdown and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from mkdocs_retros.insight.lookup.answer import LookupResult, QuotedLesson
from mkdocs_retros.insight.wording import count
from mkdocs_retros.render.exports.text import QUOTATION_NOTICE, plain, quotation

LEADS = {"friction": "What went wrong", "change": "Changed", "action": "Promised", "note": "Noted"}
COSTS = {"minor": "minor", "rework": "cost rework", "shipped": "reached a release or users"}
STANDING = {True: "still in force", False: "since removed", None: ""}
FATES = {"not-done": "not done", "partly": "partly done", None: "status not stated"}


def answer_as_markdown(answer: LookupResult, title: str) -> str:
    """Whole lessons, each marked as a quotation and cited."""
    return "\n".join([f"# {plain(title)}", "", *_body(answer)]).rstrip() + "\n"


def answer_as_data(answer: LookupResult) -> dict[str, Any]:
    """The same, for a program."""
    return {
        "rules": [asdict(rule) for rule in answer.rules],
        "lessons": [
            {"retro": retro.title, "date": retro.date, **_told(told)}
            for retro in answer.retros
            for told in retro.lessons
        ],
        "actions": [_told(told) for told in answer.unsettled],
        "unknown_words": answer.unknown_words,
        "retros_left_out": answer.left_out,
        "retros_searched": answer.searched,
    }


def _told(told: QuotedLesson) -> dict[str, Any]:
    return asdict(told.quote) | {
        "kind": told.kind,
        "cost": told.cost,
        "theme": told.theme and told.theme[0],
        "in_force": told.in_force,
        "status": told.status,
        "changes": [asdict(remedy.quote) | {"in_force": remedy.in_force} for remedy in told.remedies],
    }


def _body(answer: LookupResult) -> Iterator[str]:
    if answer.is_empty:
        yield f"Nothing was found in {count(answer.searched, 'retro')}."
        return
    if answer.unknown_words:
        words = " or ".join(f"“{plain(word)}”" for word in answer.unknown_words)
        yield f"No retro has {words}, so these are only the nearest matches."
    yield from (QUOTATION_NOTICE, "")
    if answer.rules:
        yield from ("## Rules in force", "")
        for rule in answer.rules:
            yield from quotation("Rule", **asdict(rule))
    for retro in answer.retros:
        yield from (f"## {plain(retro.title)} ({retro.date or 'undated'})", "")
        for told in retro.lessons:
            yield from _lesson(told)
    if answer.unsettled:
        yield from ("## Promised, and not done", "")
        for told in answer.unsettled:
            yield from _lesson(told)
    if answer.left_out:
        yield f"Left out: {count(answer.left_out, 'more retro')}. To see more, raise `--limit` and `--words`."


def _lesson(told: QuotedLesson) -> Iterator[str]:
    yield from quotation(_lead(LEADS[told.kind], *_facts(told)), **asdict(told.quote))
    for remedy in told.remedies:
        what = "The rule that came of it" if remedy.is_rule else "Changed for it"
        lead = _lead(what, "tied by wording", STANDING[remedy.in_force])
        yield from quotation(lead, **asdict(remedy.quote))


def _facts(told: QuotedLesson) -> Iterator[str]:
    if told.cost:
        yield f"inferred: {COSTS[told.cost]}"
    if told.theme:
        yield f"“{plain(told.theme[0])}” is in {count(told.theme[1], 'retro')}"
    if told.kind == "action":
        yield FATES.get(told.status) or str(told.status)
    yield STANDING[told.in_force]


def _lead(words: str, *facts: str) -> str:
    stated = "; ".join(filter(None, facts))
    return f"{words} ({stated})" if stated else words
