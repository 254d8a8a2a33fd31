"""The events of which the author says that the incident began, was detected or was over."""

import re

from mkdocs_retros.model.incident import Milestone
from mkdocs_retros.parse.formats.postmortem.fields import MOMENT_KEYS
from mkdocs_retros.parse.formats.postmortem.words import named, phrases
from mkdocs_retros.text.vocabulary import normal

LONGEST_READ = 600
# the breaks in "Detected: the alert fires", "Rolled back (resolved)" and "Rolled back. Service restored"
CLAUSE_BREAK = re.compile(r"[()（）\[\]:：;,、。·!—–→]|\.(?: |$)| - ")
MOST_WORDS_BEFORE, MOST_WORDS_AFTER = 2, 3


def milestone_of(text: str) -> Milestone | None:
    """What an event marks. Only a label or a set phrase counts: "the rollback started" begins no incident."""
    clauses = [clause.strip() for clause in CLAUSE_BREAK.split(text[:LONGEST_READ]) if clause.strip()]
    if clauses and (labelled := _by_label(clauses[0], clauses[-1])):
        return labelled
    for clause in map(normal, clauses):
        for mark in MOMENT_KEYS:
            found = phrases(mark, "incident_milestones").search(clause)
            if found and _is_plainly_said(mark, clause, found):
                return mark
    return None


def _by_label(first_clause: str, last_clause: str) -> Milestone | None:
    first, last = named(first_clause, "incident_fields"), named(last_clause, "incident_fields")
    # A closing "(resolved)" is about the incident, but a closing "started" is as often about a job.
    labels = {first} if last == "began" else {first, last}
    return next((mark for mark in MOMENT_KEYS if mark in labels), None)


def _is_plainly_said(mark: Milestone, clause: str, found: re.Match[str]) -> bool:
    if phrases("hedge").search(clause):
        return False
    if mark == "began" and len(clause[: found.start()].split()) > MOST_WORDS_BEFORE:
        return False  # "our search for the cause of the outage began"
    after = clause[found.end() :].split()
    if after and phrases("by_means").fullmatch(after[0]) and mark != "began":
        return True
    # "The outage begins to ease" and "the incident started earlier" are about something else.
    return len(after) <= MOST_WORDS_AFTER and not (after and (after[0] in ("to", "at") or after[0].endswith("ing")))
