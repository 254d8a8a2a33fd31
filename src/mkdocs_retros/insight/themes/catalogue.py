"""All the themes of a corpus, those that people chose and those that are suggested, ranked by what they cost lately."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review
from mkdocs_retros.insight.themes import verdicts
from mkdocs_retros.insight.themes.fixes import (
    Fix,
    declined_fixes,
    possible_fixes,
    proposals_in,
    reported_fix,
    without_declined,
    wordings_of,
)
from mkdocs_retros.insight.themes.likeness import LONGEST_TEXT, Counts, counts_of, opening_of, without_field_names
from mkdocs_retros.insight.themes.occasions import Occasions
from mkdocs_retros.insight.themes.sorting import Group, Seed, Sorting, Texts, sort_texts
from mkdocs_retros.insight.themes.theme import Origin, RecentWeight, Theme, trend_of
from mkdocs_retros.insight.themes.titles import capitalised, first_block
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.link.entry_ids import id_of
from mkdocs_retros.model.curation import CuratedTheme, Curation, ListedId
from mkdocs_retros.settings import PinnedTheme, slug
from mkdocs_retros.text.terms import language_of

__all__ = ["Theme", "Themes"]


class Seeds:
    """Each chosen theme with its items, by their index. An item that the file names is nowhere else."""

    def __init__(
        self,
        curation: Curation,
        pins: Sequence[PinnedTheme],
        items: Sequence[FrictionRecord],
        fixes: Mapping[Fix, Review],
    ) -> None:
        self._items, self._fixes = items, fixes
        self._index_of = {item.entry.id: index for index, item in enumerate(items)}
        self.themes = _joined(curation.themes, pins)
        named = [mention for theme in self.themes for mention in theme.items]
        self.decided = frozenset(self._indices([*named, *curation.one_offs]))
        self.seeds = tuple(map(self._seed, self.themes))

    def changes_for(self, theme: CuratedTheme, found: Iterable[Fix]) -> set[Fix]:
        """Those that wording or the pattern finds. A list in the file replaces them, as far as its reader had read."""
        found = set(found)
        if theme.match:
            pattern = re.compile(theme.match, re.IGNORECASE)
            found.update(fix for fix in self._fixes if pattern.search(without_declined(fix.entry.text)))
        if theme.changes is None:
            return found
        named = self.named_changes(theme)
        read = [self._fixes[fix] for fix in named] or [
            self._items[index].review for index in self._indices(theme.items)
        ]
        if not read:
            return set()
        last_read = max(read, key=lambda review: review.order)
        return named | {fix for fix in found if self._fixes[fix].is_after(last_read)}

    def named_changes(self, theme: CuratedTheme) -> set[Fix]:
        """The changes that the file lists for a theme."""
        return {fix for mention in theme.changes or () for fix in self._fixes_by_id.get(mention.id, ())}

    @cached_property
    def _fixes_by_id(self) -> dict[str, list[Fix]]:
        by_id = defaultdict(list)
        for fix in self._fixes:
            by_id[id_of(fix.entry.text)].append(fix)
        return by_id

    def _indices(self, mentions: Iterable[ListedId]) -> set[int]:
        """User-side entries have ids too, and are in no theme."""
        return {self._index_of[mention.id] for mention in mentions if mention.id in self._index_of}

    def _seed(self, theme: CuratedTheme) -> Seed:
        named = self._indices(theme.items)
        matched = set()
        if theme.match:
            pattern = re.compile(theme.match, re.IGNORECASE)
            matched = {index for index, item in enumerate(self._items) if pattern.search(item.entry.text)}
        return Seed(tuple(sorted(named | (matched - self.decided))), grows=bool(named))


def _joined(curated: Sequence[CuratedTheme], pins: Sequence[PinnedTheme]) -> list[CuratedTheme]:
    """A pin and a theme of the file that have one id are one theme, at the pin's address."""
    patterns = {pin.id: pin.match for pin in pins}
    in_file = {theme.id for theme in curated}
    themes = [CuratedTheme(id=pin.id, name=pin.name, match=pin.match) for pin in pins if pin.id not in in_file]
    return themes + [replace(theme, match=theme.match or patterns.get(theme.id)) for theme in curated]


class Themes:
    """The themes, with look-ups from items and changes. `cache` must serve no other purpose, since it is saved here."""

    def __init__(self, ledger: Ledger, pins: Sequence[PinnedTheme], curation: Curation, cache: Cache) -> None:
        self._items = ledger.items
        self._made = possible_fixes(ledger)
        self._proposals = [(fix, text) for fix in declined_fixes(ledger) for text in proposals_in(fix.entry)]
        self._wordings = [(fix, text) for fix in self._made for text in wordings_of(fix.entry)]
        self._fixes = [fix for fix, _ in self._wordings]
        self._occasions = Occasions(ledger)
        self._reviews, self._calendar = ledger.reviews, verdicts.Calendar(ledger.reviews)
        self._period = latest_period(ledger)
        self._retros_before = sum(bool(one.date and one.date < self._period.start) for one in ledger.reviews)
        self._calendars: dict[str, verdicts.Calendar] = {}
        self._seeds = Seeds(curation, pins, self._items, self._made)
        self._curated = {theme.id for theme in curation.themes}
        sorting = _sorted(self._texts(ledger), cache)

        lately = RecentWeight(ledger.all_reviews)
        themes = _with_unique_ids(self._themes(sorting))
        self.ranked = sorted(themes, key=lambda theme: (not theme.firm, -lately(theme.items), theme.name))
        self.firm = [theme for theme in self.ranked if theme.firm]
        self.undecided = [item for index, item in enumerate(self._items) if index not in self._seeds.decided]
        self.answers: dict[Fix, list[FrictionRecord]] = {fix: [] for fix in self._made}
        for index, items in sorting.answers.items():
            self.answers[self._fixes[index]] += self._records(items)
        self.of_item: defaultdict[FrictionRecord, list[Theme]] = defaultdict(list)
        self.of_fix: defaultdict[Fix, list[Theme]] = defaultdict(list)
        for theme in self.ranked:
            for item in theme.items:
                self.of_item[item].append(theme)
            for fix in theme.fixes:
                self.of_fix[fix].append(theme)

    def groups(self) -> dict[str, list[Theme]]:
        """The families that `retro-themes.yml` names, each with its themes, in the order of their rank."""
        families = defaultdict(list)
        for theme in self.ranked:
            if theme.group:
                families[theme.group].append(theme)
        return dict(families)

    def as_of(self, theme: Theme, day: str) -> Theme:
        """A theme as it stood at the end of a day, for a page about a past period."""

        def is_known(review: Review) -> bool:
            return review.order.day <= day

        if day not in self._calendars:
            self._calendars[day] = verdicts.Calendar(list(filter(is_known, self._reviews)))
        calendar = self._calendars[day]
        items = [item for item in theme.items if is_known(item.review)]
        sightings = [item for item in theme.sightings if is_known(item.review)]
        lookalikes = [item for item in theme.lookalikes if is_known(item.review)]
        made = {fix: review for fix, review in theme.made.items() if is_known(review)}
        then = replace(
            theme,
            items=items,
            sightings=sightings,
            declined_fixes=[fix for fix in theme.declined_fixes if is_known(fix.review)],
            lookalikes=lookalikes,
            made=made,
            rivals={fix: review for fix, review in theme.rivals.items() if is_known(review)},
            sequels=verdicts.sequels(sightings, made, calendar),
            verdict=verdicts.verdict(sightings, made, lookalikes, calendar) if theme.firm else None,
        )
        return _only_what_is_proven(then)

    def _texts(self, ledger: Ledger) -> Texts:
        numbers = {review: number for number, review in enumerate(ledger.all_reviews)}
        blocks = [first_block(item.entry) for item in self._items]
        # A line break after a heading lets a field that follows it be seen as one.
        texts = [
            item.entry.text[:LONGEST_TEXT].replace(f"{block} ", f"{block}\n", 1)
            for item, block in zip(self._items, blocks, strict=True)
        ]
        items = tuple(text.replace("\n", " ") for text in without_field_names(texts))
        return Texts(
            language=language_of(items),
            items=items,
            item_retros=tuple(numbers[item.review] for item in self._items),
            first_blocks=tuple(blocks),
            item_occasions=tuple(self._occasions.of_item[item] for item in self._items),
            changes=tuple(without_field_names([text[:LONGEST_TEXT] for _, text in self._wordings])),
            change_retros=tuple(numbers[fix.review] for fix in self._fixes),
            proposals=tuple(text[:LONGEST_TEXT] for _, text in self._proposals),
            proposal_retros=tuple(numbers[fix.review] for fix, _ in self._proposals),
            packages=tuple(sorted({retro.package for retro in ledger.retros if retro.package})),
            seeds=self._seeds.seeds,
            decided=tuple(sorted(self._seeds.decided)),
        )

    def _records(self, indices: Iterable[int]) -> list[FrictionRecord]:
        return [self._items[index] for index in indices]

    def _themes(self, sorting: Sorting) -> Iterator[Theme]:
        chosen = self._seeds.themes
        for seed, group in zip(chosen, sorting.groups, strict=False):
            theme = self._theme(seed, group, "curated" if seed.id in self._curated else "pinned")
            is_settled = theme.made or seed.declined or seed.changes is not None or seed.seen is not None
            yield theme if is_settled else self._with_rivals(theme, group)
        for group in sorting.groups[len(chosen) :]:
            theme = self._theme(self._as_if_chosen(group), group, "suggested")
            yield self._with_rivals(replace(theme, pattern=group.pattern, piece=group.piece), group)

    def _with_rivals(self, theme: Theme, group: Group) -> Theme:
        others = (self._fixes[index] for index in group.rivals)
        return _only_what_is_proven(replace(theme, rivals={f: self._made[f] for f in others if f not in theme.made}))

    def _as_if_chosen(self, group: Group) -> CuratedTheme:
        name = group.keywords
        if group.headline and group.headline.short:
            name = capitalised(group.headline.short, self._items[group.headline.item].entry.html)
        return CuratedTheme(id=slug(group.keywords) or "theme", name=name)

    def _theme(self, seed: CuratedTheme, group: Group, origin: Origin) -> Theme:
        sightings = self._occasions.sightings(self._records(group.core))
        made = self._changes_made(seed, group)
        similar = self._records(sorted({*group.lookalikes, *group.placed}))
        lookalikes = [item for item in similar if self._occasions.of_item[item] is not None]
        return Theme(
            id=seed.id,
            name=seed.name,
            keywords=group.keywords or seed.name,
            origin=origin,
            firm=group.firm,
            group=seed.group,
            declined=seed.declined,
            trend=trend_of(sightings, self._period, self._retros_before) if group.firm else None,
            pattern=seed.match or "",
            sentence=group.headline.sentence if group.headline else "",
            typical=self._items[group.headline.item] if group.headline else None,
            items=self._records(group.members),
            sightings=sightings,
            declined_fixes=list(dict.fromkeys(self._proposals[index][0] for index in group.proposals)),
            placed=frozenset(self._records(group.placed)),
            lookalikes=lookalikes,
            made=made,
            sequels=verdicts.sequels(sightings, made, self._calendar),
            verdict=verdicts.verdict(sightings, made, lookalikes, self._calendar) if group.firm else None,
        )

    def _changes_made(self, seed: CuratedTheme, group: Group) -> dict[Fix, Review]:
        """A theme's changes, oldest first. One that predates the problem is no fix, unless a reader says so."""
        fixes = self._seeds.changes_for(seed, (self._fixes[index] for index in group.changes))
        if group.core:
            first_seen = self._items[group.core[0]].review
            early = {fix for fix in fixes if first_seen.is_after(self._made[fix])}
            fixes -= early - self._seeds.named_changes(seed)
        made = {fix: self._made[fix] for fix in fixes}
        if seed.fixed and self._reviews:
            reported = reported_fix(seed.fixed, seed.commit, self._reviews)
            made[reported] = reported.review
        return dict(sorted(made.items(), key=lambda pair: (pair[1].order, pair[0].review.order, pair[0].entry.line)))


def _only_what_is_proven(theme: Theme) -> Theme:
    """A piece of a problem can show that it came back after a change, but not that it stopped or had no fix."""
    if theme.unsure_changes:
        theme = replace(theme, verdict=None)
    if not theme.piece or (theme.verdict and theme.verdict.kind == "recurring"):
        return theme
    return replace(theme, firm=False, verdict=None, trend=None)


def _with_unique_ids(themes: Iterable[Theme]) -> Iterator[Theme]:
    """Chosen themes come first, so they keep their addresses. No slug has an underscore."""
    uses: Counter[str] = Counter()
    for theme in themes:
        uses[theme.id] += 1
        yield theme if uses[theme.id] == 1 else replace(theme, id=f"{theme.id}_{uses[theme.id]}")


def _sorted(texts: Texts, cache: Cache) -> Sorting:
    """The last sorting if no entry's words have changed. Otherwise only new words are stemmed."""
    key, counts_key = fingerprint(repr(texts)), f"counts {texts.language}"
    sorting: Sorting | None = cache.get(key)
    if sorting is None:
        counts = _counts(texts, cache.get(counts_key) or {})
        sorting = sort_texts(texts, counts)
        cache.put(counts_key, counts)
        cache.put(key, sorting)
        cache.save()
    return sorting


def _counts(texts: Texts, known: dict[str, Counts]) -> dict[str, Counts]:
    wanted = [text for item in texts.items for text in (item, opening_of(item))] + [*texts.changes, *texts.proposals]
    return {text: known.get(text) or counts_of(text, texts.language) for text in wanted}
