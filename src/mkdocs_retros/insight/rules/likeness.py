"""The rules that a friction item is worded like."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight.lookup.index import quick_terms
from mkdocs_retros.parse.text.terms import language_of
from mkdocs_retros.parse.text.vectors import Space

FAINTEST, MOST_FOR_AN_ITEM = 0.14, 6
# A term in more rules than this tells none of them apart, and is not looked up.
MOST_WITH_A_TERM = 150


@dataclass(frozen=True)
class Likeness:
    """How like one item a rule is."""

    rule: int  # its place among the rules
    cosine: float
    shared: int  # terms


def likest_rules(items: Sequence[str], rules: Sequence[str], cache: Cache) -> list[list[Likeness]]:
    """For each item, the few rules that are at all like it, the likest first."""
    key = fingerprint(str(len(items)), *items, *rules)
    if cache.get(key) is None:
        cache.put(key, _likest(items, rules))
    found: list[list[Likeness]] = cache.get(key)
    cache.save()
    return found


def _likest(items: Sequence[str], rules: Sequence[str]) -> list[list[Likeness]]:
    language = language_of(rules)
    of_items, of_rules = ([quick_terms(text, language) for text in texts] for texts in (items, rules))
    space = Space([*of_items, *of_rules])
    having = defaultdict(list)
    for place, terms in enumerate(of_rules):
        for term, weight in space.vector(terms).items():
            having[term].append((place, weight))
    found = []
    for terms in of_items:
        products = defaultdict(list)
        for term, weight in space.vector(terms).items():
            if len(having[term]) <= MOST_WITH_A_TERM:
                for place, theirs in having[term]:
                    products[place].append(weight * theirs)
        like = (
            Likeness(place, cosine, len(each)) for place, each in products.items() if (cosine := sum(each)) >= FAINTEST
        )
        found.append(heapq.nlargest(MOST_FOR_AN_ITEM, like, key=lambda one: one.cosine))
    return found
