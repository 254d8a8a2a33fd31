"""Each rule of the instruction files, followed through moves and rewordings to the change that added it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.link.issues.work import ChangedFiles
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import Commit
from mkdocs_retros.model.rule import Addition, Edit, InstructionFile, ProseLine, Rule, Rulebook
from mkdocs_retros.text.sentences import ends_a_sentence
from mkdocs_retros.text.terms import listed

# "pnpm" and "install" in "`pnpm install`", or one character of Japanese or Chinese
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")
# A new line rewords a removed one when they share this much of the shorter's words, and of the longer's.
SHARE_OF_SHORTER, SHARE_OF_LONGER, FEWEST_SHARED = 0.7, 0.35, 3
FEWEST_IN_A_PIECE = 5
# A word in more of a commit's removed lines than this is not looked up, so that a large commit stays cheap.
MOST_WITH_A_WORD = 50
FEWEST_WORDS, MOST_WORDS, LONGEST_CAPTION = 3, 90, 12
# A writing stands while its line has the first share of the words that it brought, or any rule has the second.
STANDING_SHARE, COPIED_SHARE = 0.4, 0.75

# By a commit and a file: the changes that say that they changed it, each with its text.
Claims = Mapping[tuple[str, str], Sequence[tuple[Place, str]]]


class Writing(NamedTuple):
    """A line as one commit wrote or reworded it."""

    sha: str
    path: str
    text: str
    new_words: frozenset[str]


class Descent(NamedTuple):
    """A line's past. Its `origin` is None when the line is older than the history at hand."""

    origin: Commit | None
    writings: tuple[Writing, ...] = ()

    def joined(self, copy: "Descent | None") -> "Descent":
        """The past of a line that two files had: the older origin, and what was written to either."""
        if copy is None:
            return self
        older, newer = sorted((self, copy), key=lambda one: (one.origin is None, one.origin.at if one.origin else ""))
        return Descent(older.origin, tuple(dict.fromkeys(older.writings + newer.writings)))


def words_of(text: str) -> frozenset[str]:
    """What two wordings are compared by."""
    return frozenset(WORD.findall(text.lower()))


class Lineage:
    """The commits to all instruction files, played from the oldest on."""

    def __init__(self, files: Sequence[InstructionFile]) -> None:
        self.writings: list[Writing] = []
        self._living: defaultdict[str, dict[str, Descent]] = defaultdict(dict)  # by a line, then its file
        by_commit: defaultdict[Commit, list[tuple[str, Edit]]] = defaultdict(list)
        for file in files:
            for edit in file.edits:
                by_commit[edit.commit].append((file.path, edit))
        for commit in sorted(by_commit, key=lambda commit: commit.at):
            self._play(commit, by_commit[commit])

    def descent(self, path: str, line: str) -> Descent:
        """Of a line that is in a file today."""
        return self._living[line].get(path, Descent(None))

    def _play(self, commit: Commit, edits: Sequence[tuple[str, Edit]]) -> None:
        removed: dict[str, Descent] = {}
        for path, edit in edits:
            for text in edit.removed:
                removed[text] = self.descent(path, text).joined(removed.get(text))
        for text, past in removed.items():  # a move may be a copy in one commit and a deletion in the next
            self._living[text] = {path: descent.joined(past) for path, descent in self._living[text].items()}
        added = [(path, text) for path, edit in edits for text in edit.added]
        moved = {text for _, text in added if text in removed}
        dropped = _Removed({text: descent for text, descent in removed.items() if text not in moved})
        for path, text in added:
            if text in moved:  # it may also take the place of a copy that was worded a little differently
                twin = dropped.likest(words_of(text))
                self._living[text][path] = removed[text].joined(twin[0] if twin else None)
            else:
                self._living[text][path] = self._written(commit, path, text, dropped)

    def _written(self, commit: Commit, path: str, text: str, removed: "_Removed") -> Descent:
        words = words_of(text)
        before, former = removed.likest(words) or (Descent(commit), frozenset())
        if words <= former:
            return before
        writing = Writing(commit.sha, path, text, words - former)
        self.writings.append(writing)
        return Descent(before.origin, (*before.writings, writing))


class _Removed:
    """The lines that one commit took out, and did not put back elsewhere."""

    def __init__(self, lines: Mapping[str, Descent]) -> None:
        self._lines = [(descent, words_of(text)) for text, descent in lines.items()]
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        for place, (_, words) in enumerate(self._lines):
            for word in words:
                self._having[word].append(place)

    def likest(self, words: frozenset[str]) -> tuple[Descent, frozenset[str]] | None:
        """The one that a new line rewords, if any, and its words."""
        lists = (self._having.get(word, ()) for word in words)
        met = Counter(place for places in lists if len(places) <= MOST_WITH_A_WORD for place in places)
        for place in sorted(met, key=lambda place: (-met[place], place))[:5]:
            if _rewords(words, self._lines[place][1]):
                return self._lines[place]
        return None


def _rewords(new: frozenset[str], old: frozenset[str]) -> bool:
    if len(new) >= FEWEST_IN_A_PIECE and new <= old:
        return True  # a long line was cut into its sentences
    shorter, longer = sorted((len(new), len(old)))
    return len(new & old) >= max(FEWEST_SHARED, SHARE_OF_SHORTER * shorter, SHARE_OF_LONGER * longer)


def find_rules(
    files: Mapping[str, InstructionFile], documents: Iterable[Document], changed: ChangedFiles, cache: Cache
) -> Rulebook:
    """Without history there are still the rules, with nothing known of their past."""
    if not files:
        return Rulebook()
    claims = _claims(files, documents, changed)
    versions = [
        (file.path, file.lines, [edit.commit for edit in file.edits], [edit.added for edit in file.edits[-1:]])
        for file in files.values()
    ]
    key = fingerprint("rules", repr(versions), repr(claims))
    return cache.get_or_make(key, lambda: _rulebook(list(files.values()), claims))


def without_removed_text(rulebook: Rulebook, files: Iterable[InstructionFile]) -> Rulebook:
    """Only the added lines that a file still has word for word: a rewording may have taken a password out."""
    today = {line.text for file in files for line in file.lines}
    additions = {
        place: replace(addition, lines=tuple((text, True) for text, _ in addition.lines if text in today))
        for place, addition in rulebook.additions.items()
    }
    return Rulebook(rulebook.rules, additions)


def _claims(files: Mapping[str, InstructionFile], documents: Iterable[Document], changed: ChangedFiles) -> Claims:
    claims = defaultdict(list)
    for document in documents:
        for change in document.changes:
            place = Place(document.path, change.line)
            for path, sha in changed.get(place, {}).items():
                if sha and path in files:
                    claims[sha, path].append((place, change.text))
    return dict(claims)


def _rulebook(files: Sequence[InstructionFile], claims: Claims) -> Rulebook:
    lineage = Lineage(files)
    authors = {writing: place for writing in lineage.writings if (place := _author(writing, claims))}
    rules = tuple(rule for file in files for rule in _rules(file, lineage, authors))
    standing, today = _standing(files, lineage), [words_of(rule.text) for rule in rules]
    lines = defaultdict(list)
    for writing, place in authors.items():
        lines[place].append((writing.text, writing in standing or _is_copied(writing, today)))
    additions = {
        place: Addition(lines=tuple(dict.fromkeys(some)), in_force=any(stands for _, stands in some))
        for place, some in lines.items()
    }
    return Rulebook(rules, additions)


def _author(writing: Writing, claims: Claims) -> Place | None:
    """Of the changes that one commit carried out in a file, the one that is worded most like the line."""
    changes = claims.get((writing.sha, writing.path))
    if not changes:
        return None
    return max(changes, key=lambda change: sum(map(len, writing.new_words & words_of(change[1]))))[0]


def _standing(files: Sequence[InstructionFile], lineage: Lineage) -> set[Writing]:
    """The writings of which enough is left in the lines that descend from them."""
    left: defaultdict[Writing, set[str]] = defaultdict(set)
    for file in files:
        for line in file.lines:
            for writing in lineage.descent(file.path, line.text).writings:
                left[writing] |= writing.new_words & words_of(line.text)
    return {writing for writing, words in left.items() if len(words) >= STANDING_SHARE * len(writing.new_words)}


def _is_copied(writing: Writing, today: Sequence[frozenset[str]]) -> bool:
    """A rule may be copied in one commit and deleted in another, or joined to its neighbour."""
    words = {word for word in writing.new_words if len(word) > 3}
    return len(words) >= FEWEST_WORDS and any(len(words & rule) >= COPIED_SHARE * len(words) for rule in today)


def _rules(file: InstructionFile, lineage: Lineage, authors: Mapping[Writing, Place]) -> Iterator[Rule]:
    joined: list[Rule] = []
    for statement in _statements(file.lines):
        rule = _rule(file.path, statement, lineage, authors)
        if not statement[0].opens and _is_one(joined[-1], rule, in_bullet=statement[0].in_bullet):
            amendments = tuple(dict.fromkeys((*joined[-1].amendments, *rule.amendments)))
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {rule.text}", amendments=amendments)
        else:
            joined.append(rule)
    return (rule for rule in joined if len(words_of(rule.text)) >= FEWEST_WORDS and not _is_a_caption(rule.text))


def _statements(lines: Iterable[ProseLine]) -> list[list[ProseLine]]:
    """Runs of lines that end where a sentence does, or where their paragraph, bullet or row does."""
    statements: list[list[ProseLine]] = []
    for line in lines:
        if line.opens or ends_a_sentence(statements[-1][-1].text):
            statements.append([])
        statements[-1].append(line)
    return statements


def _is_one(first: Rule, second: Rule, *, in_bullet: bool) -> bool:
    """A sentence that explains the one before it, or shares its bullet, is part of that rule, if they came together."""
    is_short = len(first.text.split()) + len(second.text.split()) <= MOST_WORDS
    opening = second.text.partition(" ")[0].rstrip(",:").lower()
    goes_on = opening in listed("going_on") or not opening[:1].isalpha() or first.text.endswith(":")
    return is_short and (goes_on or in_bullet) and (first.added, first.source) == (second.added, second.source)


def _is_a_caption(text: str) -> bool:
    """As "The standard flow is:", which only leads into a list, or a short row of a table to look things up in."""
    return (text.endswith(":") or " · " in text) and len(text.split()) <= LONGEST_CAPTION


def _rule(path: str, statement: Sequence[ProseLine], lineage: Lineage, authors: Mapping[Writing, Place]) -> Rule:
    descents = [lineage.descent(path, line.text) for line in statement]
    oldest = min(descents, key=lambda descent: descent.origin.at if descent.origin else "")
    source = authors.get(oldest.writings[0]) if oldest.origin and oldest.writings else None
    changes = (authors.get(writing) for descent in descents for writing in descent.writings)
    return Rule(
        path=path,
        line=statement[0].number,
        text=" ".join(line.text for line in statement),
        headings=statement[0].headings,
        added=oldest.origin,
        source=source,
        amendments=tuple(dict.fromkeys(place for place in changes if place and place != source)),
    )
