"""Which entries may be a fix for a problem, made or declined, and which files they changed."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from mkdocs_retros.insight.ledger import Ledger, Record, Review
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.model.entries import Change, Place
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.vocabulary import tables

OWN_FOLDERS = ("retro", "retros", "retrospectives", "plans")
OPENING = 80
# what parts "roadmap.md — marked #87 as done; ticked step 3", and "Declined: a lint rule, a hook"
CLAUSE_BREAK = re.compile(r"[—–:;.,] ")

Fix = Record[Change]


@dataclass(frozen=True, kw_only=True)
class FinishedAction(Change):
    """An action that was done, which counts as a change."""


@dataclass(frozen=True, kw_only=True)
class DeclinedFix(Change):
    """A dropped action, or a sentence among the changes or actions that turns a proposal down."""


@dataclass(frozen=True, kw_only=True)
class ReportedFix(Change):
    """A fix that no retro records, and that a reader dated."""

    day: str


def reported_fix(day: str, commit: str | None, reviews: Sequence[Review]) -> Fix:
    """It stands at the last retro of its day, or else at the next, which may still tell of what it fixed."""
    dated = [review for review in reviews if review.date] or reviews
    by_then = min((review.date for review in dated if review.date and review.date >= day), default=None)
    review = next((review for review in reversed(dated) if review.date == by_then), dated[-1])
    text = f"Commit {commit[:7]}, which a reader named as the fix." if commit else "A fix that a reader dated."
    return Record(ReportedFix(line=1, text=text, html=f"<p>{text}</p>", commit=commit, day=day), review)


def day_made(fix: Fix, review: Review) -> str | None:
    """The day of a fix, given the retro by which it had been made."""
    return fix.entry.day if isinstance(fix.entry, ReportedFix) else review.date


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
    for record in ledger.actions:
        action = record.entry
        if action.status != "done":
            continue
        made = record.review
        if action.evidence and action.evidence.path in ledger.reviews_in:
            made = ledger.review_at(action.evidence.path, action.evidence.line)
        change = FinishedAction(
            line=action.line, text=action.text, html=action.html, anchor=action.anchor, stage=action.stage
        )
        yield Record(change, record.review), max(made, record.review, key=lambda review: review.order)


def declined_fixes(ledger: Ledger) -> list[Fix]:
    """The fixes that retros record as proposed and not made, oldest first."""
    dropped = {action.place: action for action in ledger.actions if action.entry.status == "dropped"}
    fixes: list[Fix] = [
        Record(DeclinedFix(line=one.entry.line, text=one.entry.text, anchor=one.entry.anchor), one.review)
        for one in dropped.values()
    ]
    for path, reviews in ledger.reviews_in.items():
        for line, paragraph, role, anchor in reviews[0].document.paragraphs:
            if role in ("change", "action") and _declines(paragraph) and Place(path, line) not in dropped:
                text = " ".join(filter(_declines, sentences(paragraph)))
                fixes.append(Record(DeclinedFix(line=line, text=text, anchor=anchor), ledger.review_at(path, line)))
    return sorted(fixes, key=lambda fix: fix.review.order)


def _declines(text: str) -> bool:
    return any(map(text.lower().__contains__, tables()["declining"]["has"]))


def proposals_in(declined: Change) -> list[str]:
    """The words of each proposal that a declined fix lists. "Rejected" would be like any theme of rejected things."""
    verbs = {word for phrase in tables()["declining"]["has"] for word in phrase.split()}
    parts = CLAUSE_BREAK.split(declined.text)
    return [" ".join("/" if word.lower().strip("().") in verbs else word for word in part.split()) for part in parts]


def without_declined(text: str) -> str:
    """A change's text, less the sentences on what was not done."""
    return " ".join(filterfalse(_declines, sentences(text))) if _declines(text) else text


def wordings_of(change: Change) -> list[str]:
    """The words of each change that an entry lists, without the files that it changed, which say where and not what."""
    text = without_declined(change.text)
    for path in change.targets:
        text = text.replace(path, " ; ")
    parts = [""]
    for sentence in sentences(text):
        if parts[-1] and sentence.partition(" ")[0].lower() in tables()["changes"]["verbs"]:
            parts.append("")
        parts[-1] = f"{parts[-1]} {sentence}".lstrip()
    return parts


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
    by_path = grouped((path, change) for change in changes for path in changed_files(change.entry))
    return sorted((ChangedFile(*pair) for pair in by_path.items()), key=lambda file: (-len(file.changes), file.path))
