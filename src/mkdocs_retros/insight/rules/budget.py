"""The size of the instruction files over time, and the rules that say the same in two places."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from mkdocs_retros.collect.paths import INSTRUCTION_NAMES
from mkdocs_retros.model.rule import InstructionFile
from mkdocs_retros.text.index import Index, Neighbours
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import normal, tables

# A shorter rule is a step such as "Run the tests.", and a pointer to another file would be as long.
FEWEST_WORDS = 10
# Below this likeness, a rule that has all of another's terms is mostly about something else.
LEAST_LIKENESS = 0.75
# the ".claude" of "api/.claude/rules/a.md", or ".cursorrules"
AGENT_FOLDER = re.compile(r"(?<![^/])\.([^/]+)")


def words_by_day(files: Iterable[InstructionFile]) -> dict[str, int]:
    """The words of some files together, at the end of each day on which a commit changed one."""
    change: Counter[str] = Counter()
    for file in files:
        day, words = "", 0
        for edit in file.edits:
            day = max(day, edit.commit.at[:10])  # a rebased commit keeps its older date
            change[day] += edit.words - words
            words = edit.words
    days = sorted(change)
    return dict(zip(days, accumulate(change[day] for day in days), strict=True))


def find_copies(rules: Sequence[tuple[str, str]]) -> dict[int, list[int]]:
    """For a rule to keep, the rules that add nothing to it. Each is a path and a text, and is known by its place."""
    language = language_of(text for _, text in rules)
    by_wording = defaultdict(list)
    for place, (_, text) in enumerate(rules):
        if len(text.split()) >= FEWEST_WORDS:
            by_wording[tuple(terms(text, language, numbers=True)), _qualifiers(text)].append(place)
    wordings = list(by_wording)
    vectors = Index(own for own, _ in wordings).vectors()
    neighbours = Neighbours(vectors)
    within: dict[int, tuple[int, ...]] = {}
    for wording, vector in zip(wordings, vectors, strict=True):
        near = (wordings[other] for _, other in neighbours.near(vector, LEAST_LIKENESS))
        said = (other for other in near if other[1] == wording[1] and _is_subsequence(other[0], wording[0]))
        within |= dict.fromkeys(by_wording[wording], tuple(place for other in said for place in by_wording[other]))
    copies: dict[int, list[int]] = {}
    taken: set[int] = set()
    # The one to keep is in a file that every agent reads, or else it is the fullest.
    for kept in sorted(within, key=lambda place: (_audience(rules[place][0]), -len(rules[place][1]), place)):
        if kept not in taken:
            taken.add(kept)
            own = [one for one in within[kept] if one not in taken and _also_reads(rules[one][0], rules[kept][0])]
            taken.update(own)
            copies[kept] = sorted(own)
    return {kept: own for kept, own in copies.items() if own}


def _qualifiers(text: str) -> tuple[str, ...]:
    """Words such as "not" and "before", which are no terms and yet turn a rule round."""
    return tuple(word for word in normal(text).split() if word in tables()["rule_qualifiers"]["words"])


def _is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(term in rest for term in part)


def _also_reads(path: str, other: str) -> bool:
    """Whether whoever reads one file can do with the other. A copy for another agent or another package is needed."""
    (agent, folder), (other_agent, other_folder) = _audience(path), _audience(other)
    return folder.startswith(other_folder) and (agent == other_agent or (not other_agent and path.startswith(".")))


def _audience(path: str) -> tuple[str, str]:
    """A file's agent and folder: ("claude", "api/") for `api/CLAUDE.md` and `api/.claude/a.md`. Empty for any."""
    if own := AGENT_FOLDER.search(path):
        return own[1].removesuffix("rules"), path[: own.start()]
    name = path.rpartition("/")[2]
    if name == "SKILL.md" or name not in INSTRUCTION_NAMES:
        return "", ""
    return "" if name.startswith("AGENT") else name.partition(".")[0].lower(), path.removesuffix(name)
