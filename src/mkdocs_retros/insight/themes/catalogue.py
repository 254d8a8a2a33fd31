"""Recurring themes: friction items grouped by what they are about, with the changes that were made for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger
from mkdocs_retros.insight.themes import fixes, naming
from mkdocs_retros.insight.themes.fixes import Fix, Outcome
from mkdocs_retros.insight.themes.suggestions import Group, suggest, weigh
from mkdocs_retros.insight.themes.terms import Vector, dot, subject_of, total, unit, words_of
from mkdocs_retros.settings import PinnedTheme, Settings, slug

LONGEST_SENTENCE = 260
MOST_SENTENCES_WEIGHED = 12


@dataclass(frozen=True, eq=False)
class Theme:
    id: str
    name: str
    pinned: bool
    pattern: str
    sentence: str  # the most typical one
    typical: FrictionRecord | None
    items: list[FrictionRecord]  # oldest first
    fixes: list[Fix]
    outcome: Outcome

    @property
    def retros(self) -> int:
        return len({item.review for item in self.items})


def _suggested(
    settings: Settings,
    subjects: tuple[str, ...],
    retro_of: tuple[int, ...],
    taken: frozenset[int],
    packages: frozenset[str],
) -> list[Group]:
    cache, key = Cache(settings, "themes"), fingerprint(repr((retro_of, sorted(taken), sorted(packages))), *subjects)
    if cache.get(key) is None:
        cache.put(key, suggest(subjects, retro_of, taken, packages))
        cache.save()
    return list(cache.get(key))


class Themes:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger, items = ledger, ledger.items
        self._subjects = tuple(subject_of(item.entry) for item in items)
        self.space, self._vectors = weigh(self._subjects)
        self._fixes = {fix: fixes.fix_vector(fix, self.space) for fix in ledger.changes if fixes.is_fix(fix.entry)}
        self.answers = fixes.answered_items(self._fixes, dict(zip(items, self._vectors, strict=True)), ledger)

        groups = [Group(pin.name, pin.match, self._matching(pin), pin.id) for pin in settings.themes]
        taken = frozenset(index for group in groups for index in group.members)
        numbers = {review: number for number, review in enumerate(ledger.all_reviews)}
        places = frozenset(retro.package for retro in ledger.retros if retro.package)
        groups += _suggested(settings, self._subjects, tuple(numbers[item.review] for item in items), taken, places)
        # An occurrence counts half as much for each quarter of the retros that has been written since.
        half_life = max(len(numbers) / 4, 5)
        heat = {review: 0.5 ** ((len(numbers) - number) / half_life) for review, number in numbers.items()}
        groups.sort(
            key=lambda group: (-sum(sorted(heat[r] for r in {items[i].review for i in group.members})), group.name)
        )

        self.ranked = list(self._themes(groups))
        self.of_item: defaultdict[FrictionRecord, list[Theme]] = defaultdict(list)
        self.of_fix: defaultdict[Fix, list[Theme]] = defaultdict(list)
        for theme in self.ranked:
            for item in theme.items:
                self.of_item[item].append(theme)
            for fix in theme.fixes:
                self.of_fix[fix].append(theme)

    def _matching(self, pin: PinnedTheme) -> tuple[int, ...]:
        pattern = re.compile(pin.match, re.IGNORECASE)
        return tuple(index for index, item in enumerate(self._ledger.items) if pattern.search(item.entry.text))

    def _themes(self, groups: list[Group]) -> Iterator[Theme]:
        items = self._ledger.items
        centres = [unit(total(self._vectors[index] for index in group.members)) for group in groups]
        tied = self._tie(groups, centres)
        ids = Counter(group.id for group in groups if group.id)
        for number, (group, centre) in enumerate(zip(groups, centres, strict=True)):
            id = group.id or slug(group.name) or "theme"
            ids[id] += group.id is None
            members = [items[index] for index in group.members]
            sentence, typical = self._typical(group, centre)
            yield Theme(
                id=id if group.id or ids[id] == 1 else f"{id}_{ids[id]}",
                name=group.name
                if group.id
                else naming.capitalised(group.name, "".join(item.entry.html for item in members)),
                pinned=group.id is not None,
                pattern=group.pattern,
                sentence=sentence,
                typical=typical,
                items=members,
                fixes=tied[number],
                outcome=fixes.outcome(members, tied[number], self._ledger.reviews),
            )

    def _tie(self, groups: list[Group], centres: list[Vector]) -> defaultdict[int, list[Fix]]:
        """A change is for a theme when it answers one of its items, or is worded very much like all of them."""
        holding, telling = defaultdict(list), defaultdict(list)
        for number, group in enumerate(groups):
            for index in group.members:
                holding[self._ledger.items[index]].append(number)
            for stem in sorted(centres[number], key=centres[number].__getitem__)[-2:]:
                telling[stem].append(number)
        pins = {number: re.compile(group.pattern, re.IGNORECASE) for number, group in enumerate(groups) if group.id}
        tied = defaultdict(list)
        for fix, vector in self._fixes.items():
            least = {number: fixes.BY_WORDING_ALONE for stem in vector for number in telling.get(stem, ())}
            least |= {number: fixes.WITH_AN_ITEM for item in self.answers[fix] for number in holding[item]}
            least |= {number: 0.0 for number, pattern in pins.items() if pattern.search(fix.entry.text)}
            for number, enough in least.items():
                if dot(vector, centres[number]) >= enough:
                    tied[number].append(fix)
        return tied

    def _typical(self, group: Group, centre: Vector) -> tuple[str, FrictionRecord | None]:
        """The opening sentence that is nearest to the middle of the group."""
        nearest = sorted(group.members, key=lambda index: -dot(self._vectors[index], centre))[:MOST_SENTENCES_WEIGHED]
        items = [self._ledger.items[index] for index in nearest]
        sentences = [(naming.SENTENCE_BREAK.split(item.entry.text, maxsplit=1)[0], item) for item in items]

        def worth(sentence: str) -> float:
            return dot(self.space.vector(words_of(sentence)), centre) * (0.7 if len(sentence) > LONGEST_SENTENCE else 1)

        return max(sentences, key=lambda pair: worth(pair[0])) if sentences else ("", None)
