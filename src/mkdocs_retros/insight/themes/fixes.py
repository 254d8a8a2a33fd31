"""Which entries changed something, and so may be a fix for a problem."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import Ledger, Record, Review
from mkdocs_retros.model.entries import Action, Change
from mkdocs_retros.text.vocabulary import tables

OWN_FOLDERS = ("retro", "retros", "retrospectives", "plans")
OPENING = 80
# what parts the clauses of "roadmap.md — marked #87 as done; ticked step 3"
CLAUSE_BREAK = re.compile(r"[—–:;.] ")

Fix = Record[Change]


@dataclass(frozen=True, kw_only=True)
class FinishedAction(Change):
    """An action that was done, which counts as a change."""


def changed_files(change: Change) -> list[str]:
    """Its targets, apart from retros and plans: writing the retro is not a change of the rules."""
    return [path for path in change.targets if not _is_retro_or_plan(path)]


def _is_retro_or_plan(path: str) -> bool:
    in_own_folder = posixpath.basename(posixpath.dirname(path)) in OWN_FOLDERS
    return in_own_folder and path.endswith(".md") and not _is_rule_file(path)


def is_fix(change: Change) -> bool:
    """Whether an entry changed something, rather than recording, filing or declining."""
    if not change.made or change.targets:
        return bool(changed_files(change))
    opening = change.text[:OPENING].lower()
    return not opening.startswith(tuple(tables()["bookkeeping"]["opens"])) and "this retro" not in opening


def _is_rule_file(path: str) -> bool:
    """Instructions, prompts and configuration: "AGENTS.md", ".pi/retro.md", "skills/x/a.md", "ci.yml"."""
    known = tables()["rule_files"]
    *folders, name = parts = path.lower().split("/")
    stem, *endings = name.split(".")
    return (
        any(part.startswith(".") and part.strip(".") for part in parts)
        or not set(folders).isdisjoint(known["folders"])
        or (stem in known["names"] and endings in ([], ["md"]))
        or not set(endings).isdisjoint(known["endings"])
    )


def _ticks_a_step(text: str) -> bool:
    """As "Ticked step 3", "marked #87 as done" and "Mark epic-10: done" do."""
    known, clauses = tables()["ticking"], CLAUSE_BREAK.split(text.lower())
    return any(
        clause.startswith(tuple(known["opens"]))
        or (
            clause.partition(" ")[0] in known["verbs"]
            and any(state in f"{clause} {after[:12]}" for state in known["states"])
        )
        for clause, after in zip(clauses, [*clauses[1:], ""], strict=True)
    )


def possible_fixes(ledger: Ledger) -> dict[Fix, Review]:
    """The changes and finished actions, each with the retro by which it had been made, oldest first."""
    changes = [(change, change.review) for change in ledger.changes if is_fix(change.entry)]
    fixes = [(fix, made) for fix, made in (*changes, *_finished(ledger)) if not _ticks_a_step(fix.entry.text)]
    return dict(sorted(fixes, key=lambda pair: pair[1].order))


def _finished(ledger: Ledger) -> Iterator[tuple[Fix, Review]]:
    """An action that a later retro reports as done counts from that retro, since it may have been done just before."""
    reviews_in: dict[str, list[Review]] = {}
    for review in ledger.all_reviews:
        reviews_in.setdefault(review.document.path, []).append(review)
    for record in ledger.actions:
        action = record.entry
        if action.status != "done":
            continue
        made = record.review
        if action.evidence and action.evidence.path in reviews_in:
            made = _review_at(reviews_in[action.evidence.path], action.evidence.line)
        yield Record(_as_change(action), record.review), max(made, record.review, key=lambda review: review.order)


def _review_at(reviews: list[Review], line: int) -> Review:
    """Of the retros in one file, the one that holds a line."""
    starts = {review.sitting.line: review for review in reviews if review.sitting and review.sitting.line <= line}
    return starts[max(starts)] if starts else reviews[0]


def _as_change(action: Action) -> FinishedAction:
    return FinishedAction(
        line=action.line, text=action.text, html=action.html, anchor=action.anchor, stage=action.stage
    )


def wording_of(change: Change) -> str:
    """Its text without the files that it changed, which say where and not what."""
    text = change.text
    for path in change.targets:
        text = text.replace(path, " ; ")
    return text


@dataclass(frozen=True)
class ChangedFile:
    """A file, and the changes that retros made to it."""

    path: str
    changes: list[Fix]  # oldest first

    @property
    def is_rule(self) -> bool:
        """Whether it tells people or tools how to work, and is not the product's own code."""
        return _is_rule_file(self.path)


def changed_file_histories(changes: Sequence[Fix]) -> list[ChangedFile]:
    """The most often changed first."""
    by_path = defaultdict(list)
    for change in changes:
        for path in changed_files(change.entry):
            by_path[path].append(change)
    return sorted((ChangedFile(*pair) for pair in by_path.items()), key=lambda file: (-len(file.changes), file.path))
