"""A new retro of a sprint or an incident: the team's own headings, and the earlier actions to answer."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from mkdocs_retros.hosts.cli.drafting import naming
from mkdocs_retros.hosts.cli.drafting.naming import DIGITS, is_incident, is_kind_word, retros_of, usual_series
from mkdocs_retros.hosts.cli.drafting.template import Part, cell, markdown_table, team_template
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import ActionRecord, Promise, follow_through
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.markdown.entries import ROW_NUMBER
from mkdocs_retros.settings import SettingsError, slug
from mkdocs_retros.text.dates import find_moment

MOST_ACTIONS, MOST_OF_INCIDENTS = 40, 15
REVIEW_HEADING = "## Review of earlier actions"
FACTS = "- **Severity:**\n- **Started:**{day}\n- **Detected:**\n- **Resolved:**"
REVIEW_HINT = "<!-- Under Status, write done, partly, not done or dropped. An empty cell says nothing. -->"
# the "Retrospective: " of "Retrospective: Epic 9", the "Post-mortem — " of "Post-mortem — Disk full"
TITLE_LEAD = re.compile(r"(?P<words>[^\W\d_]+(?:[- ][^\W\d_]+)?)(?::| [-–—]) ")
# "0335-phase-4.md", but not "2026-03-02.md"
NUMBER_FIRST = re.compile(r"(?!20\d\d[-_.]?[01]\d)\d")


@dataclass(frozen=True)
class Draft:
    """A file to write. `path` is from the root."""

    path: str
    text: str
    listed: int  # earlier actions
    left_out: int


def draft_review(linked: LinkedCorpus, title: str, now: datetime, *, incident: bool) -> Draft:
    """The next retro, or postmortem, of the series that the team keeps."""
    retros = retros_of(linked, incidents=incident)
    series = usual_series(retros if incident else _not_of_issues(retros))
    for document in series:
        if document.date == f"{now:%Y-%m-%d}" and document.title in (title, _title([document], title)):
            raise SettingsError(f"{document.path} was started today with this title already")
    path = _free_path(linked, _path(series, retros, title, now, incident=incident), title)
    waiting = _waiting(linked, series, incident=incident)
    template = team_template(series or usual_series(retros), linked, incident=incident)
    listed = _most_pressing(waiting, series)
    # The stated date keeps one in the title from dating the retro, and the kind has it read while it is empty.
    matter = f"---\nkind: {'postmortem' if incident else 'retro'}\ndate: {now:%Y-%m-%d}\n---"
    blocks = [matter, f"# {_title(series, title)}"]
    if incident:
        # An incident is dated by its start, and for want of one, by its title.
        blocks.append(FACTS.format(day=f" {now:%Y-%m-%d}" if find_moment(title) else ""))
    blocks += _sections(template, _table(listed, path), review_last=incident)
    return Draft(path, "\n\n".join(blocks) + "\n", len(listed), len(waiting) - len(listed))


def _not_of_issues(retros: Sequence[Document]) -> list[Document]:
    """A name that holds an issue's number is no model for a sprint's, and nor are the few others among such names."""
    others = [retro for retro in retros if not _is_of_issue(retro)]
    in_all, in_others = (Counter(posixpath.dirname(retro.path) for retro in group) for group in (retros, others))
    mostly_issues = {folder for folder, number in in_all.items() if in_others[folder] * 2 < number}
    return [
        retro
        for retro in others
        if posixpath.dirname(retro.path) not in mostly_issues or not NUMBER_FIRST.match(posixpath.basename(retro.path))
    ]


def _is_of_issue(retro: Document) -> bool:
    numbers = {number.lstrip("0") for number in DIGITS.findall(retro.path)}
    return bool(retro.issue and (retro.issue in numbers or retro.issue.lower() in retro.path.lower()))


def _path(series: Sequence[Document], retros: Sequence[Document], title: str, now: datetime, *, incident: bool) -> str:
    if series and (path := naming.next_path(series, title, now)):
        return path
    kind = "postmortem" if incident else "retro"
    folder = "docs/postmortems" if incident else "docs/retro"
    if usual := series or usual_series(retros):
        folder = naming.shared_folder(usual, now)
    words = [f"{now:%Y-%m-%d}", slug(naming.name_words(title))]
    if not any(map(is_kind_word, slug(f"{folder} {title}", 400).split("-"))):
        words.append(kind)
    return posixpath.join(folder, "-".join(filter(None, words)) + ".md")


def _free_path(linked: LinkedCorpus, path: str, title: str) -> str:
    """Where names hold only a date, a second retro of the day adds its title."""
    words = slug(naming.name_words(title))
    is_in_name = words.replace("-", "") in slug(path, 1000).replace("-", "")
    if is_in_name or not (linked.settings.root / path).exists():
        return path
    return naming.MARKDOWN_ENDING.sub(lambda ending: f"-{words}{ending[0]}", path)


def _title(series: Sequence[Document], title: str) -> str:
    lead = TITLE_LEAD.match(series[-1].title) if series else None
    if not lead or any(map(is_kind_word, slug(title).split("-"))):
        return title
    return lead[0] + title if all(map(is_kind_word, slug(lead["words"]).split("-"))) else title


def _waiting(linked: LinkedCorpus, series: Sequence[Document], *, incident: bool) -> list[Promise]:
    """The promises that are neither done nor dropped, oldest first. A sprint answers for incidents too."""
    own, analysis = {document.path for document in series}, Analysis(linked)
    every = follow_through(analysis)
    return [
        promise
        for action in analysis.ledger.actions
        if (promise := every.of(action.entry)).last is action and promise.standing not in SETTLED
        if is_incident(action.document) or (not incident and (action.document.path in own or not own))
    ]


def _most_pressing(waiting: Sequence[Promise], series: Sequence[Document]) -> list[ActionRecord]:
    """As many as a meeting can answer. Actions with no status must not bury one that is known to be undone."""
    last = series[-1] if series else None
    ranked = sorted(waiting, key=lambda one: (one.last.document is last, one.standing != "unknown"))[::-1]
    surplus = set([promise for promise in ranked if is_incident(promise.last.document)][MOST_OF_INCIDENTS:])
    chosen = set([promise for promise in ranked if promise not in surplus][:MOST_ACTIONS])
    return [promise.last for promise in waiting if promise in chosen]


def _sections(template: list[Part], earlier: str, *, review_last: bool) -> list[str]:
    """The template's blocks, with the table of earlier actions under the team's own heading for them, or ours."""
    parts = list(template)
    own = next((at for at, part in enumerate(parts) if part.is_review), None)
    if own is not None:
        parts[own] = Part(parts[own].heading, earlier)
    elif earlier:
        # A table with no heading must not fall under ours.
        parts.insert(len(parts) if review_last or not parts[0].heading else 0, Part(REVIEW_HEADING, earlier))
    return [block for part in parts for block in (part.heading, part.table) if block]


def _table(actions: Sequence[ActionRecord], path: str) -> str:
    """An answer finds its action again by the row's link, its words and its owner."""
    rows = [["Action", "From", "Owner", "Status", "Notes"]]
    for action in actions:
        link = quote(posixpath.relpath(action.document.path, posixpath.dirname(path) or "."))
        name = action.date or posixpath.splitext(posixpath.basename(action.document.path))[0]
        title = action.entry.title
        title = f"“{title}”" if ROW_NUMBER.fullmatch(title) else title  # or "#12" would only number its row
        rows.append([cell(title), f"[{cell(name)}]({link})", cell(action.entry.owner or ""), "", ""])
    if not any(action.entry.owner for action in actions):
        rows = [[*row[:2], *row[3:]] for row in rows]
    return f"{REVIEW_HINT}\n\n{markdown_table(rows)}" if actions else ""
