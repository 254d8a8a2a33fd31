"""The repository's own stages: the one in which each friction item says that it arose, and the time between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import pairwise

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.insight.themes.titles import CODE_MARK
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.text.statuses import CLAUSE_END
from mkdocs_retros.text.terms import stem
from mkdocs_retros.text.vocabulary import tables

# the " — " of "Implementation — TDD", and the " (" of "Ship (worktree)"
QUALIFIER = re.compile(r"\s[—–-]\s|\s?\(|:\s")
# "planning", "plan's"
WORD = re.compile(r"[^\W\d_]+(?:['’]s)?")
# A name that fewer retros use is an aside, such as "User Note".
LEAST_SHARE = 0.01
# "retro" may stand for "retrospective", and "plan" not for "platform".
SHORTEST_ABBREVIATION = 5
LONGEST_READ = 1500


def kind_of(stage: Stage) -> str:
    """A stage's name without what qualifies it."""
    return QUALIFIER.split(stage.name)[0].strip() or stage.name


@lru_cache(maxsize=20_000)
def _words_in(chunk: str) -> list[str]:
    """None in the name of a command or a file, such as "/tdd-plan" or "plan.md"."""
    return [] if CODE_MARK.search(chunk) else WORD.findall(chunk.casefold())


class Stages:
    """Ask for it as `analysis.derived(Stages)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._items = analysis.ledger.all_items
        staged = [retro for retro in analysis.ledger.retros if not retro.serial and not retro.incident]
        self._stages = [stage for retro in staged for stage in retro.stages if stage.heading]
        self._fewest = LEAST_SHARE * len(staged)

    @cached_property
    def arose_in(self) -> dict[FrictionRecord, str]:
        """The stage of each item that names one. Most are written down in the last stage, wherever they arose."""
        if len(set(self._names.values())) < 2:
            return {}
        return {item: name for item in self._items if (name := next(self._mentions(item), None))}

    def minutes_between(self, reviews: Iterable[Review]) -> dict[tuple[str, str], list[int]]:
        """From each stage to the next, where both have an exact time. The same time twice is one commit's."""
        minutes, known = defaultdict(list), set(self._names.values())
        for review in reviews:
            for first, second in pairwise(review.document.stages):
                names = kind_of(first), kind_of(second)
                if first.at and second.at and first.precision == second.precision == "exact" and known >= {*names}:
                    gap = datetime.fromisoformat(second.at) - datetime.fromisoformat(first.at)
                    if gap.total_seconds() > 0 and names[0] != names[1]:
                        minutes[names].append(round(gap.total_seconds() / 60))
        return minutes

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each stage by the words that stand for it: "implementation" and "tdd" for "Implementation — TDD"."""
        uses = Counter(
            (words[-1].casefold(), kind_of(stage))
            for stage in self._stages
            for part in QUALIFIER.split(stage.name.partition("(")[0])
            if (words := WORD.findall(part))
        )
        names: dict[str, str] = {}
        for (word, name), number in reversed(uses.most_common()):
            if number >= self._fewest:
                names |= {word[:end]: name for end in range(SHORTEST_ABBREVIATION, len(word))} | {stem(word): name}
        return names

    def _mentions(self, item: FrictionRecord) -> Iterator[str]:
        """In its account, since its impact is often felt in a later stage."""
        cues, account = tables()["stage_mentions"], item.entry.text[:LONGEST_READ].partition("Impact:")[0]
        for number, clause in enumerate(CLAUSE_END.split(account.replace(")", ","))):
            words = [word for part in clause.split() for word in _words_in(part)]
            for at, word in enumerate(words):
                if word in cues["found"]:
                    break
                is_owner = word.endswith(("'s", "’s"))
                if name := self._names.get(stem(word[:-2] if is_owner else word)):
                    before = [other for other in words[:at] if other not in cues["leading"]]
                    is_subject = number == 0 and (is_owner or not before)
                    if is_subject or {*before[-1:]} & {*cues["before"]} or {*words[at + 1 : at + 2]} & {*cues["after"]}:
                        yield name
