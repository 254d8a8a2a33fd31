"""`retros digest`: the lessons as short Markdown or as JSON."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from mkdocs_retros.collect.git.commands import changed_files
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.lookup.answer import Budget, answer_diff, answer_question
from mkdocs_retros.insight.trends import latest_period, period_between
from mkdocs_retros.render.exports.digest import (
    DEFAULT_LIMIT,
    DIFF_TITLE,
    answer_as_data,
    answer_as_markdown,
    digest_as_data,
    digest_as_markdown,
)


@click.command()
@sources
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Only retros from this day on, as 2026-03-02."
)
@click.option("--about", metavar="TEXT_OR_PATH", help="The lessons on a file, a folder, an issue or a few words.")
@click.option(
    "--diff",
    "ref",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REF]",
    help="The lessons on the files changed since REF, or not yet committed. Prints nothing if there are none.",
)
@click.option(
    "--limit", type=click.IntRange(min=1), help="The most entries in each section, or the most retros quoted."
)
@click.option(
    "--words",
    type=click.IntRange(min=1),
    default=Budget.words,
    show_default=True,
    help="About how long an answer to --about or --diff may be.",
)
@click.option("--format", "form", type=click.Choice(["markdown", "json"]), default="markdown", show_default=True)
@common.few_collections()
def digest(
    root: Path,
    include: Globs,
    exclude: Globs,
    since: datetime | None,
    about: str | None,
    ref: str | None,
    limit: int | None,
    words: int,
    form: str,
) -> None:
    """Print the latest review, or the lessons on one subject, with path:line citations."""
    if about and ref:
        raise WrongUse("give --about or --diff, not both")
    linked = read(root, include=include, exclude=exclude)
    analysis = Analysis(linked)
    budget = Budget(words, limit or Budget.retros, since.date().isoformat() if since else None)
    if ref:
        answer, title = answer_diff(analysis, changed_files(linked.settings.root, ref), budget), DIFF_TITLE
    elif about and about.strip():
        answer, title = answer_question(analysis, about, budget), f"Lessons about {about}"
    else:
        put(_review(analysis, budget.since, limit or DEFAULT_LIMIT, form))
        return
    if form == "json":
        put(_as_json(answer_as_data(answer)))
    elif not (ref and answer.is_empty):
        put(answer_as_markdown(answer, title))


def _review(analysis: Analysis, since: str | None, limit: int, form: str) -> str:
    ledger = analysis.ledger
    period = latest_period(ledger)
    if since:
        period = period_between(ledger, since, max([since, *(ledger.span or ())]))
    review = briefing(analysis, period)
    if form == "json":
        return _as_json(digest_as_data(review, limit))
    return digest_as_markdown(review, limit)


def _as_json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
