"""Where each line of an instruction file came from, through moves between files and small rewordings."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.model.issue import Commit
from mkdocs_retros.model.rule import Edit, InstructionFile

# "pnpm" and "install" in "`pnpm install`", or one character of Japanese or Chinese
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")
# A new line rewords a removed one when they share this much of the shorter's words, and of the longer's.
SHARE_OF_SHORTER, SHARE_OF_LONGER, FEWEST_SHARED = 0.7, 0.35, 3
FEWEST_IN_A_PIECE = 5
# A word in more of a commit's removed lines than this is not looked up, so that a large commit stays cheap.
MOST_WITH_A_WORD = 50


@dataclass(frozen=True)
class Writing:
    """A line as one commit wrote or reworded it."""

    sha: str
    path: str
    text: str
    new_words: frozenset[str]


@dataclass(frozen=True)
class Descent:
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
