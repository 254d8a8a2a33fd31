"""Finding an action again by its words: in a review, in a change, or promised once more. In doubt, it is not found."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from mkdocs_retros.link.series import Order, Position
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Answer, Change, Place
from mkdocs_retros.text.index import Index
from mkdocs_retros.text.mentions import PATH
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.terms import language_of, stem, terms, words
from mkdocs_retros.text.vocabulary import normal, opens, tables

LONGEST_NAME, LONGEST_TEXT = 240, 600
# A search looks at the latest actions with each of its rarest terms, so its cost does not grow with the corpus.
MOST_TERMS_SOUGHT, MOST_FOR_A_TERM = 8, 12
FEWEST_WORDS_IN_A_NAME, MOST_WORDS_SWAPPED = 3, 2
# How much of a quotation, or of what a change does, must stand in an action: where it is expected, and anywhere.
WHERE_EXPECTED, ANYWHERE = 0.5, 0.75
SAME_NAME = 0.6  # how alike two names must be, even when one holds the other
# where the name of an action ends and its explanation begins: "Pin Flux: it broke twice"
EXPLANATION = re.compile(r"[:;] | [—–→·-] |(?<=\w{3})\. |。")
# a remark, which is no part of a name: " (carried forward)", and not the brackets of "run()"
REMARK = re.compile(r"\s\([^()]{0,200}\)")
# the "12" of "Epic 12", "3.2", "25-4" or "db2"
NUMBER = re.compile(r"\b[a-z]{0,9}\d{1,9}(?:[.-]\d{1,9}){0,3}")
# the team's own label for an action, which opens it or is its "ID": "E3-AI-2", "AI-1", "A4"
CODE = re.compile(r"(?:^| · (?:ID|#): )([A-Z][A-Z\d-]{0,15}\d)\b")


class Wording:
    """What a text is about, without the `usual` words that any action may have. Most texts need only their terms."""

    def __init__(self, text: str, language: str, usual: set[str]) -> None:
        self._text, self._language, self._usual = text[:LONGEST_TEXT], language, usual
        self.terms = frozenset(terms(self._text, language)) - usual  # with the parts of identifiers

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Its stems, in order."""
        return tuple(word.stem for word in words(self._text, self._language) if word.stem not in self._usual)

    @cached_property
    def numbers(self) -> set[str]:
        """Those that may tell its object from another."""
        return set(NUMBER.findall(self._text.lower()))

    @cached_property
    def is_negative(self) -> bool:
        """Whether it opens with "Stop" or "Do not"."""
        return opens(self._text[:LONGEST_NAME], "promise", "negative")

    def differs_from(self, other: "Wording") -> bool:
        """Whether it has another object: "epic 5" for "epic 4", or "the search alerts" for "the payments alerts"."""
        return bool(self.numbers - other.numbers and other.numbers - self.numbers) or self.swaps_a_word_of(other)

    def swaps_a_word_of(self, other: "Wording") -> bool:
        """Whether the two are the same but for one place, where each has a word or two of its own."""
        one, two = self.swapped(other)
        return bool(one and two) and one.isdisjoint(two)

    def swapped(self, other: "Wording") -> tuple[set[str], set[str]]:
        """The word or two that each has at the one place where they differ; none if they differ in more."""
        one, two = self.words, other.words
        while one and two and one[0] == two[0]:
            one, two = one[1:], two[1:]
        while one and two and one[-1] == two[-1]:
            one, two = one[:-1], two[:-1]
        return ({*one}, {*two}) if max(len(one), len(two)) <= MOST_WORDS_SWAPPED else (set(), set())


@dataclass(frozen=True, eq=False)
class Promised:
    """An action, where and when it was written."""

    document: Document
    action: Action
    position: Position
    name: Wording
    whole: Wording

    @cached_property
    def place(self) -> Place:
        """Its file and line."""
        return Place(self.document.path, self.action.line)

    def gives_up(self, earlier: "Promised") -> bool:
        """True of "Drop the nightly ferry report" after "Send the nightly ferry report"."""
        rest = set(self.name.words[1:])
        is_of_it = len(rest) >= FEWEST_WORDS_IN_A_NAME and rest <= set(earlier.name.words)
        return is_of_it and opens(self.action.title, "promise", "gives_up") and not earlier.name.is_negative


class Matcher:
    """Compares texts with the actions of some retros. `like` finds only those that `remember` was given."""

    def __init__(self, retros: Sequence[Document], order: Order) -> None:
        language = language_of(action.text for retro in retros for action in retro.actions)
        usual = {stem(word, language) for word in tables()["promise"]["usual"]}
        self._wording = lru_cache(maxsize=4096)(partial(Wording, language=language, usual=usual))
        self.name, self._asked = lru_cache(maxsize=4096)(self._name), lru_cache(maxsize=4096)(self._request)
        every = (
            Promised(retro, one, order.of(retro, one.stage), self.name(_from_title(one)), self._wording(one.said))
            for retro in retros
            for one in retro.actions
        )
        self.all = sorted(every, key=lambda promised: promised.position)
        self._weight = lru_cache(maxsize=4096)(Index(promised.whole.terms for promised in self.all).weight)
        # Actions are found by their places in `all`, which sort far faster than positions do.
        self._places = {promised: place for place, promised in enumerate(self.all)}
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)

    def _name(self, text: str) -> Wording:
        """A text up to the first break that has a few telling words before it, which "Still deferred:" has not."""
        text = REMARK.sub("", text[:LONGEST_TEXT])[:LONGEST_NAME]
        names = (self._wording(text[: found.start()]) for found in EXPLANATION.finditer(text))
        return next((name for name in names if len(name.words) >= FEWEST_WORDS_IN_A_NAME), None) or self._wording(text)

    def remember(self, actions: Iterable[Promised]) -> None:
        """Let these be found from now on."""
        for promised in actions:
            for term in promised.whole.terms:
                self._by_term[term].append(self._places[promised])

    def like(self, text: str) -> list[Promised]:
        """The remembered actions that share a telling term with a text, oldest first."""
        known = sorted((len(self._by_term[term]), term) for term in self._wording(text).terms if term in self._by_term)
        found = {place for _, term in known[:MOST_TERMS_SOUGHT] for place in self._by_term[term][-MOST_FOR_A_TERM:]}
        return [self.all[place] for place in sorted(found)]

    def quotes(self, answer: Answer, promised: Promised, *, is_expected: bool) -> float:
        """How well an answer quotes an action; 0 if it does not. Where that `is_expected`, it may be brief."""
        is_same_owner = _may_be_one_owner(answer.owner, promised.action.owner)
        if normal(answer.text) == normal(promised.action.title):
            return 3 + is_same_owner  # even of another owner, to whom it may have been handed
        quotation, name = self.name(answer.text), promised.name
        if self._has_its_code(answer, promised):
            return 2 + self._likeness(quotation, name)
        if quotation.differs_from(name) or quotation.is_negative != name.is_negative or not is_same_owner:
            return 0
        shared, text = len(quotation.terms & name.terms), promised.whole if is_expected else name
        # A quotation may run on into a remark.
        share = 1 if name.terms <= quotation.terms else self._share(quotation, text)
        if is_expected:
            fits = shared >= 2 and share >= WHERE_EXPECTED
        else:
            fits = shared >= FEWEST_WORDS_IN_A_NAME and share >= ANYWHERE and name.numbers <= quotation.numbers
        return share + self._likeness(quotation, name) + is_expected / 4 if fits else 0

    def _has_its_code(self, answer: Answer, promised: Promised) -> bool:
        """Each retro may have its own "AI-1", so they must share some words too."""
        code = CODE.match(answer.text)
        if not code or code[1] not in CODE.findall(promised.action.text):
            return False
        return self._share(self._wording(answer.text[code.end() :]), promised.whole) >= WHERE_EXPECTED

    def repeats(self, later: Promised, earlier: Promised) -> float:
        """How surely an action is an earlier one again; 0 if it is not. One name must hold all of the other."""
        one, two = later.name, earlier.name
        if len(set(one.words) & set(two.words)) < 2 or one.is_negative != two.is_negative:
            return 0
        if one.differs_from(two) or not _may_be_one_owner(later.action.owner, earlier.action.owner):
            return 0
        now, then = later.whole.swapped(earlier.whole)
        if now - then and then - now:
            return 0  # "Run the load tests (Android)" and "… (iOS)"; "Chair: Ana out, Bo in" and "… Bo out, Cy in"
        likeness = self._likeness(one, two)
        is_telling = one.terms == two.terms or min(len(one.words), len(two.words)) >= FEWEST_WORDS_IN_A_NAME
        is_held = one.terms <= two.terms or two.terms <= one.terms
        return likeness if is_telling and is_held and likeness >= SAME_NAME else 0

    def takes_up(self, promised: Promised, answer: Answer) -> float:
        """The same, more loosely and so always less surely, for an action that its retro has just answered for."""
        has_its_numbers = self.name(answer.text).numbers <= promised.name.numbers
        return self.quotes(answer, promised, is_expected=True) / 10 if has_its_numbers else 0

    def carried_out_by(self, change: Change, retro: Document) -> Iterator[Promised]:
        """The actions, of its own retro or an earlier one, that a change does. Files are compared apart from words."""
        for promised in self.like(change.text):
            (sentence, files), is_own = self._asked(promised), promised.document is retro
            asked = self._wording(sentence)
            if not is_own and self._share(asked, self._wording(change.text)) < ANYWHERE:
                continue
            text = change.text[:LONGEST_TEXT] if is_own else first_sentence(change.text[:LONGEST_NAME])
            # In its own retro, a change may answer for a file that it only names: "This mends the link in AGENTS.md".
            changed = _file_names([*change.targets, *PATH.findall(text if is_own and change.targets else "")])
            done = self._wording(PATH.sub(" ", text))
            shared, share = len(set(asked.words) & set(done.words)), self._share(asked, done)
            if is_own:
                fits = shared >= 2 and max(share, self._share(self.name(sentence), done)) >= WHERE_EXPECTED
            else:
                fits = shared >= FEWEST_WORDS_IN_A_NAME and share >= ANYWHERE
            if fits and not (files and changed and files.isdisjoint(changed)) and not asked.differs_from(done):
                yield promised

    def _request(self, promised: Promised) -> tuple[str, set[str]]:
        """An action's first sentence without its files, and their names."""
        sentence = REMARK.sub("", first_sentence((promised.action.title or promised.action.text)[:LONGEST_TEXT]))
        return PATH.sub(" ", sentence), _file_names(PATH.findall(sentence))

    def _share(self, part: Wording, of: Wording) -> float:
        """How much of `part` stands in the other text, from 0 to 1. Rare terms count for more."""
        return self._weight(part.terms & of.terms) / (self._weight(part.terms) or 1)

    def _likeness(self, one: Wording, other: Wording) -> float:
        return 2 * self._weight(one.terms & other.terms) / (self._weight(one.terms) + self._weight(other.terms) or 1)


def _from_title(action: Action) -> str:
    """Its title, and then its details, to which the name runs on if the title says too little."""
    text = f"{action.title} · {action.text.partition(action.title)[2]}" if action.title else action.text
    return text.removeprefix(action.voice)


def _may_be_one_owner(one: str | None, other: str | None) -> bool:
    """True of "Bob (QA)" and "Bob and Mei", and when either is not stated."""
    names = [set(normal(REMARK.sub("", owner)).split()) for owner in (one, other) if owner]
    return len(names) < 2 or not names[0].isdisjoint(names[1])


def _file_names(paths: Iterable[str]) -> set[str]:
    return {posixpath.basename(path) for path in paths}
