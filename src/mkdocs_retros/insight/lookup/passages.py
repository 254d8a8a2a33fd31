"""The retros as passages that can be searched and quoted."""

import posixpath
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.model.body import Paragraph
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Friction, Statement
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.index import Index
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import any_of

# How much a reader learns from each kind of text. A timeline's event says when, and a field who; neither says why.
WORTH = {"change": 1.1, "observations": 1.0, "action": 0.7, "summary": 0.6, "win": 0.6, "fact": 0.3, "heading": 0.1}
OTHER_WORTH, FRICTION_WORTH = 0.8, 1.6
COST_WORTH = {"minor": 0.85, None: 1.0, "rework": 1.2, "shipped": 1.5}
MOST_WORDS_IN_A_FIELD = 25
# A paragraph that is longer than this, and stands within an entry, is a part of that entry.
SHORTEST_PART = 50
TITLE_TIMES = 2  # a title's words count this many times more
MOST_WORDS, GAP = 150, "[…]"
# Languages without spaces, and logs, are measured by their characters.
CHARACTERS_IN_A_WORD = 12
_OUTDATED = f"(?i:{any_of('outdated', 'is')})"
# "Status: stale", "[Obsolete] Pin the driver", "Superseded by: L-12", and at the end of a heading "(superseded by 7)"
OUTDATED = re.compile(rf"(?:(?<!\w)Status: ?\W{{0,3}}|^\[)({_OUTDATED})\b|^(Superseded) by:")
OUTDATED_HEADING = re.compile(rf"[(\[]({_OUTDATED})(?: by [^()\[\]]+)?[)\]]$")


@dataclass(frozen=True, eq=False)
class Passage:
    """An entry of a retro, or any other paragraph of it."""

    retro: Document
    line: int
    kind: str  # "friction", "change", "action", "fact", or the role of its section
    text: str
    entry: Statement | None = None

    @property
    def worth(self) -> float:
        """What hurt is worth more than what was merely noted, and more for what it cost."""
        if isinstance(self.entry, Friction):
            return FRICTION_WORTH * COST_WORTH[self.entry.cost]
        return WORTH.get(self.kind, OTHER_WORTH)

    @property
    def searched(self) -> str:
        """Its text, with the labels that were taken off it."""
        return " ".join((*self.entry.labels, self.text)) if isinstance(self.entry, Friction) else self.text

    @property
    def is_a_name(self) -> bool:
        """Whether it is only the retro's title or its file's name, which an answer prints anyway."""
        names = (self.retro.path, posixpath.basename(self.retro.path))
        return self.entry is None and (self.text == self.retro.title or self.text.startswith(names))


class RetroIndex:
    """The text and the terms of every retro, by its path. Ask for it as `analysis.derived(RetroIndex)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, stored = analysis, analysis.cache("lookup")
        self.retros = {retro.path: retro for retro in analysis.ledger.retros}
        texts = {path: "\n".join(one.text for one in retro.paragraphs) for path, retro in self.retros.items()}
        self.texts = {path: f"{title_of(self.retros[path])}\n{text}".lower() for path, text in texts.items()}
        language = language_of(texts.values())
        terms_of = partial(terms, language=language, numbers=True)

        def counted(text: str) -> dict[str, int]:
            return stored.get_or_make(fingerprint(language, text), lambda: dict(Counter(terms_of(text))))

        titled = (text + f" {title_of(self.retros[path])}" * TITLE_TIMES for path, text in texts.items())
        self.index = Index(map(counted, titled), unseen=1)
        stored.save()
        # A server is asked about the same passages again and again.
        self.terms, self.passages, self.plans = cache(terms_of), cache(self._passages), cache(self._plans)

    def scores(self, words: str) -> dict[str, float]:
        """How well each retro answers some words, from 0 to 1."""
        paths = list(self.retros)
        return {paths[n]: score for n, score in self.index.scores(self.index.shares(self.terms(words))).items()}

    def _passages(self, path: str) -> list[Passage]:
        """Everything that a retro says, once, in its own order."""
        retro = self.retros[path]
        entries = {"friction": retro.frictions, "change": retro.changes, "action": retro.actions}
        found = [Passage(retro, one.line, kind, one.text, one) for kind, some in entries.items() for one in some]
        lines, in_entries = {one.line for one in found}, "\n".join(one.text for one in found)
        events = {event.line for event in retro.incident.events} if retro.incident else set()
        for line, text, role, _ in retro.paragraphs:
            if line not in lines and not (len(text) > SHORTEST_PART and text in in_entries):
                is_field = role in ("summary", "other") and size(text) <= MOST_WORDS_IN_A_FIELD and leading_field(text)
                found.append(Passage(retro, line, "fact" if is_field or line in events else role, text))
        return sorted(found, key=lambda passage: passage.line)

    def _plans(self, path: str) -> list[tuple[Document, str]]:
        """The plans of a retro's issues, each with its text in lower case."""
        issues = self._analysis.linked.issues_of.get(path, ())
        plans = (plan for issue in issues for plan in self._analysis.documents_of(issue) if plan.kind == "plan")
        return [(plan, "\n".join(text for _, _, text in plan.body.sections).lower()) for plan in plans]


def title_of(retro: Document) -> str:
    """A retro's title, with that of its issue."""
    return f"{retro.title} {retro.issue_title or ''}"


def outdated(retro: Document, line: int) -> str | None:
    """The word, such as "stale", with which its author has marked the lesson at a line, or the whole file."""
    for one in retro.paragraphs:
        mark = OUTDATED.search(one.text) or (one.role == "heading" and OUTDATED_HEADING.search(one.text))
        if mark and line in _reach(retro, one):
            return mark[mark.lastindex or 0].lower()
    return retro.outdated


def _reach(retro: Document, mark: Paragraph) -> range:
    """A mark in a list holds for its own entry, and any other for all that is under its heading."""
    levels = {heading.anchor: heading.level for heading in retro.body.headings}
    headings = {one.line: levels.get(one.anchor, 1) for one in retro.paragraphs if one.role == "heading"}
    start = max((line for line in headings if line <= mark.line), default=0)
    entries = [entry.line for entry in (*retro.frictions, *retro.changes, *retro.actions)]
    entries += [mark.line] if mark.text.startswith("[") else []
    if start not in entries and (own := max((line for line in entries if start < line <= mark.line), default=0)):
        return range(own, mark.line + 1)
    ends = (line for line, level in headings.items() if line > mark.line and level <= headings.get(start, 0))
    return range(start, next(ends, sys.maxsize))


def size(text: str) -> int:
    """In words."""
    return max(len(text.split()), len(text) // CHARACTERS_IN_A_WORD)


def within_reason(text: str, fit: Callable[[str], float]) -> str:
    """All of a text, or of a very long one its first sentence and those that `fit` best, with the gaps marked."""
    if size(text) <= MOST_WORDS:
        return text
    parts, kept, room = sentences(text), set(), MOST_WORDS
    for place in sorted(range(len(parts)), key=lambda place: (place > 0, -fit(parts[place]))):
        if size(parts[place]) <= room:
            kept.add(place)
            room -= size(parts[place])
    if not kept:
        return " ".join(text[: MOST_WORDS * CHARACTERS_IN_A_WORD].split()[:MOST_WORDS]) + f" {GAP}"
    return " ".join(part if n in kept else GAP for n, part in enumerate(parts) if n in kept or n - 1 in kept or n == 0)
