"""The rules that a friction item is worded like."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight.lookup.index import quick_terms
from mkdocs_retros.text.index import Space, Vector
from mkdocs_retros.text.terms import language_of

FAINTEST, MOST_FOR_AN_ITEM = 0.14, 6
# A term in more rules than this tells none of them apart, and is not looked up.
MOST_WITH_A_TERM = 150


@dataclass(frozen=True)
class RuleLikeness:
    """How like one item a rule is."""

    rule: int  # its place among the rules
    cosine: float
    shared: int  # terms


def likest_rules(items: Sequence[str], rules: Sequence[str], cache: Cache) -> list[list[RuleLikeness]]:
    """For each item, the few rules that are at all like it, the likest first."""
    found = cache.get_or_make(fingerprint(str(len(items)), *items, *rules), lambda: _likest(items, rules, cache))
    cache.save()
    return found


def _likest(items: Sequence[str], rules: Sequence[str], cache: Cache) -> list[list[RuleLikeness]]:
    language = language_of(rules)
    of_items, of_rules = ([_terms(text, language, cache) for text in texts] for texts in (items, rules))
    space = Space([*of_items, *of_rules])
    having = defaultdict(list)
    for place, terms in enumerate(of_rules):
        for term, weight in space.vector(terms).items():
            having[term].append((place, weight))
    telling = {term: holders for term, holders in having.items() if len(holders) <= MOST_WITH_A_TERM}
    found = []
    for terms in of_items:
        weights = {term: weight for term, weight in space.vector(terms).items() if term in telling}
        nearest = _nearest(weights, telling)
        found.append([RuleLikeness(place, cosine, len(weights.keys() & of_rules[place])) for place, cosine in nearest])
    return found


def _terms(text: str, language: str, cache: Cache) -> list[str]:
    return cache.get_or_make(fingerprint("terms", language, text), lambda: quick_terms(text, language))


def _nearest(weights: Vector, having: Mapping[str, Sequence[tuple[int, float]]]) -> list[tuple[int, float]]:
    cosines: defaultdict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for place, theirs in having[term]:
            cosines[place] += weight * theirs
    like = [pair for pair in cosines.items() if pair[1] >= FAINTEST]
    return heapq.nlargest(MOST_FOR_AN_ITEM, like, key=lambda pair: pair[1])
