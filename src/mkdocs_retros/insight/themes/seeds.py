"""The themes that people chose: those of `retro-themes.yml`, and those that the `themes` option pins."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.insight.themes.fixes import Fix
from mkdocs_retros.insight.themes.sorting import Seed
from mkdocs_retros.link.friction_ids import id_of
from mkdocs_retros.model.curation import CuratedTheme, Curation, ListedId
from mkdocs_retros.settings import PinnedTheme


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
            found.update(fix for fix in self._fixes if pattern.search(fix.entry.text))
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
