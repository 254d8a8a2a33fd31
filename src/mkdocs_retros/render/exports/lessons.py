"""The answer to a look-up, as Markdown and as JSON."""

from collections.abc import Iterator
from typing import Any

from mkdocs_retros.insight.lookup.answer import LookupResult, Quote
from mkdocs_retros.insight.wording import count
from mkdocs_retros.render.exports.text import QUOTATION_NOTICE, pick, plain, quotation

DIFF_TITLE = "Lessons on the changed files"
LEADS = {"friction": "What went wrong", "change": "Changed", "action": "Promised", "note": "Noted"}
REMEDY_LEADS = {"rule": "The rule that came of it", "change": "Changed for it"}
COSTS = {"minor": "minor", "rework": "cost rework", "shipped": "reached a release or users"}
STANDING = {True: "still in force", False: "since removed", None: ""}
FATES = {"not-done": "not done", "partly": "partly done", None: "status not stated"}


def answer_as_markdown(answer: LookupResult, title: str) -> str:
    """Whole lessons, each marked as a quotation and cited."""
    return "\n".join([f"# {plain(title)}", "", *_body(answer)]).rstrip() + "\n"


def answer_as_data(answer: LookupResult) -> dict[str, Any]:
    """The same, for a program."""
    return {
        "rules": [pick(rule, "text path line") for rule in answer.rules],
        "lessons": [{"retro": title, "date": day, **_data(one)} for title, day, some in answer.retros for one in some],
        "actions": [_data(action) for action in answer.unsettled],
        "unknown_words": answer.unknown_words,
        "retros_left_out": answer.left_out,
        "retros_searched": answer.searched,
    }


def _data(quote: Quote) -> dict[str, Any]:
    return pick(quote, "text path line kind cost in_force status outdated") | {
        "theme": quote.theme and quote.theme[0],
        "changes": [pick(remedy, "text path line in_force") for remedy in quote.remedies],
    }


def _body(answer: LookupResult) -> Iterator[str]:
    if answer.is_empty:
        yield f"Nothing was found in {count(answer.searched, 'retro')}."
        return
    if words := " or ".join(f"“{plain(word)}”" for word in answer.unknown_words):
        yield f"No retro has {words}, so these are only the nearest matches."
    elif answer.is_far and answer.retros:
        yield "No lesson has two of these words, so these are only the nearest matches."
    yield from (QUOTATION_NOTICE, "")
    if answer.rules:
        yield from ("## Rules in force", "")
        yield from (line for rule in answer.rules for line in quotation("Rule", rule.text, rule.path, rule.line))
    sections = [(f"{plain(title)} ({day or 'undated'})", lessons) for title, day, lessons in answer.retros]
    for heading, lessons in (*sections, ("Promised, and not done", answer.unsettled)):
        yield from (f"## {heading}", "") if lessons else ()
        for lesson in lessons:
            yield from _quoted(lesson, LEADS[lesson.kind])
            for remedy in lesson.remedies:
                yield from _quoted(remedy, REMEDY_LEADS[remedy.kind], "tied by wording")
    if answer.left_out:
        yield f"Left out: at least {count(answer.left_out, 'more retro')}. To see more, raise `--limit` and `--words`."


def _quoted(quote: Quote, lead: str, *more: str) -> Iterator[str]:
    facts = (
        quote.outdated and f"MARKED {quote.outdated.upper()}",
        *more,
        quote.cost and f"inferred: {COSTS[quote.cost]}",
        quote.theme and f"“{plain(quote.theme[0])}” is in {count(quote.theme[1], 'retro')}",
        FATES.get(quote.status, quote.status) if quote.kind == "action" else None,
        STANDING[quote.in_force],
    )
    stated = "; ".join(fact for fact in facts if fact)
    return quotation(f"{lead} ({stated})" if stated else lead, quote.text, quote.path, quote.line)
