"""All the themes of a corpus, those that people chose and those that are suggested, ranked by what they cost lately."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review
from mkdocs_retros.insight.themes.fixes import (
    Fix,
    declined_fixes,
    possible_fixes,
    proposals_in,
    reported_fix,
    without_declined,
    wordings_of,
)
from mkdocs_retros.insight.themes.likeness import LONGEST_TEXT
from mkdocs_retros.insight.themes.occasions import Occasions
from mkdocs_retros.insight.themes.sorting import Seed, Text, Texts, sort_texts
from mkdocs_retros.insight.themes.suggestions import Group
from mkdocs_retros.insight.themes.theme import Calendar, Origin, RecentWeight, Theme, judged, trend_of
from mkdocs_retros.insight.themes.titles import capitalised
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.link.entry_ids import id_of
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.model.curation import CuratedTheme, Curation, ListedId
from mkdocs_retros.settings import PinnedTheme, slug

__all__ = ["Theme", "Themes"]

LAST_DAY = "9999"


class Themes:
    """The themes, with look-ups from items and changes. `cache` must serve no other purpose, since it is saved here."""

    def __init__(self, ledger: Ledger, pins: Sequence[PinnedTheme], curation: Curation, cache: Cache) -> None:
        self._items, self._made, self._occasions = ledger.items, possible_fixes(ledger), Occasions(ledger)
        self._proposals = [(fix, text) for fix in declined_fixes(ledger) for text in proposals_in(fix.entry)]
        self._wordings = [(fix, text) for fix in self._made for text in wordings_of(fix.entry)]
        self._reviews, self._period = ledger.reviews, latest_period(ledger)
        self._retros_before = sum(bool(one.date and one.date < self._period.start) for one in ledger.reviews)
        self._calendars = {LAST_DAY: Calendar(ledger.reviews)}
        self._index_of = {item.entry.id: index for index, item in enumerate(self._items)}
        self._chosen, self._curated = _joined(curation.themes, pins), {theme.id for theme in curation.themes}
        self._decided = self._indices(curation.one_offs).union(*(self._indices(theme.items) for theme in self._chosen))
        texts = self._texts(ledger)
        if (sorting := cache.get(key := fingerprint(json.dumps(texts)))) is None:
            cache.put(key, sorting := sort_texts(texts, cache))
            cache.save()

        lately = RecentWeight(ledger.all_reviews)
        themes = _with_unique_ids(self._themes(sorting.groups))
        self.ranked = sorted(themes, key=lambda theme: (not theme.firm, -lately(theme.items), theme.name))
        self.firm = [theme for theme in self.ranked if theme.firm]
        self.undecided = [item for index, item in enumerate(self._items) if index not in self._decided]
        self.answers: dict[Fix, list[FrictionRecord]] = {fix: [] for fix in self._made}
        for (fix, _), items in zip(self._wordings, sorting.answers, strict=True):
            self.answers[fix] += self._records(items)
        self.of_item = grouped((item, theme) for theme in self.ranked for item in theme.items)
        self.of_fix = grouped((fix, theme) for theme in self.ranked for fix in theme.fixes)

    def groups(self) -> dict[str, list[Theme]]:
        """The families that `retro-themes.yml` names, each with its themes, in the order of their rank."""
        return grouped((theme.group, theme) for theme in self.ranked if theme.group)

    def as_of(self, theme: Theme, day: str) -> Theme:
        """A theme as it stood at the end of a day, for a page about a past period."""

        def is_known(review: Review) -> bool:
            return review.order.day <= day

        if day not in self._calendars:
            self._calendars[day] = Calendar(list(filter(is_known, self._reviews)))
        then = replace(
            theme,
            items=[item for item in theme.items if is_known(item.review)],
            sightings=[item for item in theme.sightings if is_known(item.review)],
            declined_fixes=[fix for fix in theme.declined_fixes if is_known(fix.review)],
            lookalikes=[item for item in theme.lookalikes if is_known(item.review)],
            made={fix: review for fix, review in theme.made.items() if is_known(review)},
            rivals={fix: review for fix, review in theme.rivals.items() if is_known(review)},
        )
        return judged(then, self._calendars[day])

    def _texts(self, ledger: Ledger) -> Texts:
        numbers = {review: number for number, review in enumerate(ledger.all_reviews)}
        return Texts(
            items=[Text(item.entry.said[:LONGEST_TEXT], numbers[item.review], item.entry.html) for item in self._items],
            occasions=[self._occasions.of_item[item] for item in self._items],
            changes=[Text(text[:LONGEST_TEXT], numbers[fix.review]) for fix, text in self._wordings],
            proposals=[Text(text[:LONGEST_TEXT], numbers[fix.review]) for fix, text in self._proposals],
            packages=sorted({retro.package for retro in ledger.retros if retro.package}),
            seeds=list(map(self._seed, self._chosen)),
            decided=sorted(self._decided),
        )

    def _seed(self, theme: CuratedTheme) -> Seed:
        """An item that the file names is nowhere else."""
        named = self._indices(theme.items)
        matched = {index for index, item in enumerate(self._items) if _matches(theme, item.entry.text)}
        return Seed(sorted(named | (matched - self._decided)), grows=bool(named))

    def _indices(self, listed: Iterable[ListedId]) -> set[int]:
        """User-side entries have ids too, and are in no theme."""
        return {self._index_of[one.id] for one in listed if one.id in self._index_of}

    def _records(self, indices: Iterable[int]) -> list[FrictionRecord]:
        return [self._items[index] for index in indices]

    def _themes(self, groups: Sequence[Group]) -> Iterator[Theme]:
        for seed, group in zip(self._chosen, groups, strict=False):
            yield self._theme(seed, group, "curated" if seed.id in self._curated else "pinned")
        for group in groups[len(self._chosen) :]:
            name = group.keywords
            if group.headline and group.headline.short:
                name = capitalised(group.headline.short, self._items[group.headline.item].entry.html)
            yield self._theme(CuratedTheme(id=slug(group.keywords) or "theme", name=name), group, "suggested")

    def _theme(self, seed: CuratedTheme, group: Group, origin: Origin) -> Theme:
        sightings, made = self._occasions.sightings(self._records(group.core)), self._changes_made(seed, group)
        similar = self._records(sorted(group.lookalikes.difference(group.core).union(group.placed)))
        is_settled = origin != "suggested" and (made or seed.declined or (seed.changes, seed.seen) != (None, None))
        rivals = () if is_settled else (self._wordings[index][0] for index in group.rivals)
        theme = Theme(
            id=seed.id,
            name=seed.name,
            keywords=group.keywords or seed.name,
            origin=origin,
            firm=group.firm,
            piece=group.piece,
            group=seed.group,
            declined=seed.declined,
            trend=trend_of(sightings, self._period, self._retros_before) if group.firm else None,
            pattern=seed.match or group.pattern,
            sentence=group.headline.sentence if group.headline else "",
            typical=self._items[group.headline.item] if group.headline else None,
            items=self._records(sorted(group.core + group.placed)),
            sightings=sightings,
            declined_fixes=list(dict.fromkeys(self._proposals[index][0] for index in group.proposals)),
            placed=frozenset(self._records(group.placed)),
            lookalikes=[item for item in similar if self._occasions.of_item[item] is not None],
            made=made,
            rivals={fix: self._made[fix] for fix in rivals if fix not in made},
        )
        return judged(theme, self._calendars[LAST_DAY])

    def _changes_made(self, seed: CuratedTheme, group: Group) -> dict[Fix, Review]:
        """A theme's changes, oldest first: those that the file lists, and those that wording or its pattern finds."""
        ids = {one.id for one in seed.changes or ()}
        named = {fix for fix in self._made if id_of(fix.entry.text) in ids} if ids else set()
        found = {self._wordings[index][0] for index in group.changes}
        if seed.match:
            found.update(fix for fix in self._made if _matches(seed, without_declined(fix.entry.text)))
        if seed.changes is not None:  # the list replaces them, as far as its reader had read
            read = [self._made[fix] for fix in named] or [self._items[i].review for i in self._indices(seed.items)]
            last = max(read, key=lambda review: review.order, default=None)
            found = {fix for fix in found if last and self._made[fix].is_after(last)}
        if group.core:  # one that predates the problem is no fix, unless a reader says so
            found = {fix for fix in found if not self._items[group.core[0]].review.is_after(self._made[fix])}
        made = {fix: self._made[fix] for fix in named | found}
        if seed.fixed and self._reviews:
            reported = reported_fix(seed.fixed, seed.commit, self._reviews)
            made[reported] = reported.review
        return dict(sorted(made.items(), key=lambda pair: (pair[1].order, pair[0].review.order, pair[0].entry.line)))


def _matches(theme: CuratedTheme, text: str) -> bool:
    return bool(theme.match and re.search(theme.match, text, re.IGNORECASE))


def _joined(curated: Sequence[CuratedTheme], pins: Sequence[PinnedTheme]) -> list[CuratedTheme]:
    """A pin and a theme of the file that have one id are one theme, at the pin's address."""
    patterns = {pin.id: pin.match for pin in pins}
    in_file = {theme.id for theme in curated}
    themes = [CuratedTheme(id=pin.id, name=pin.name, match=pin.match) for pin in pins if pin.id not in in_file]
    return themes + [replace(theme, match=theme.match or patterns.get(theme.id)) for theme in curated]


def _with_unique_ids(themes: Iterable[Theme]) -> Iterator[Theme]:
    """Chosen themes come first, so they keep their addresses. No slug has an underscore."""
    uses: Counter[str] = Counter()
    for theme in themes:
        uses[theme.id] += 1
        yield theme if uses[theme.id] == 1 else replace(theme, id=f"{theme.id}_{uses[theme.id]}")
