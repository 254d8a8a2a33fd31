"""The questions that are open: about files, headings, actions, friction items and themes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.themes.likeness import subject_of
from mkdocs_retros.insight.themes.theme import Theme
from mkdocs_retros.insight.wording import count, day, shorten
from mkdocs_retros.link.entry_ids import id_of
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.link.series import series_of
from mkdocs_retros.model.curation import LISTS, UNKNOWN, DoubtfulFile
from mkdocs_retros.model.document import Document, UnreadSection
from mkdocs_retros.model.entries import Place
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.index import Index
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import normal

ONE_OFF, DECLINED, NO_FIX = "one-off", "declined", "none"
LONGEST_SUBJECT, LONGEST_QUOTATION = 400, 160
# A shorter item may need its retro's title to be understood.
LONGEST_FRAGMENT = 80
# How many samples or candidates a question quotes, and how many files of a commit it names.
MOST_QUOTED = 3
# A heading that is used less often, and in a smaller share of its series, would hardly move a figure.
COMMON_USES, COMMON_SHARE = 4, 0.1
# A larger commit has words of everything, so only its subject is searched.
MOST_FILES_SEARCHED = 30
# The words that so many of a theme's items share most say what its fix would be about.
THEME_TERMS = 8
# Items that are in no suggestion are put in order by this faint a likeness.
FAINTLY_ALIKE = 0.04


@dataclass(frozen=True, kw_only=True)
class Question:
    """One thing to decide, with all the evidence for it."""

    id: str
    kind: str
    subject: str
    choices: tuple[str, ...]  # an item also takes any theme's name
    places: tuple[Place, ...]
    context: str = ""
    default: str = UNKNOWN  # for a person, who answers with a key
    about: tuple[str, ...] = ()  # the paths, headings or ids under which the answer is kept
    offered: dict[str, str] = field(default_factory=dict)  # the id of each candidate, with its day if it is a commit


def open_questions(analysis: Analysis) -> list[Question]:
    """Files and headings come first, since their answers add actions and items."""
    commits = _Commits(analysis)
    actions = list(_actions(analysis, commits))
    return [
        *_files(analysis),
        *_headings(analysis),
        *(action for action in actions if action.offered),
        *_items(analysis),
        *(action for action in actions if not action.offered),  # only someone who was there can tell
        *_themes(analysis, commits),
    ]


def one_line(text: str, most: int = LONGEST_QUOTATION) -> str:
    """An author's words, which then cannot start a line of their own."""
    return shorten(" ".join(text[: most * 2].split()), most)


def _files(analysis: Analysis) -> Iterator[Question]:
    linked = analysis.linked
    answered = {decision.subject for decision in linked.decisions.files}
    groups: defaultdict[tuple[str, str, str], list[DoubtfulFile]] = defaultdict(list)
    for file in linked.doubtful:
        # Some marks withhold only a retro, which this may turn out to be.
        if file.path not in answered and not linked.visibility.marks(file.path).reason(is_retro=True):
            groups[series_of(file.path), file.kind, file.reason].append(file)
    for (folder, kind, reason), files in sorted(groups.items(), key=lambda group: -len(group[1])):
        paths = tuple(file.path for file in files)
        verdict = "Left out" if kind == "none" else f"Read as a {kind}"
        samples = [
            f"{one_line(file.path)}: {one_line(file.outline, 2 * LONGEST_SUBJECT)}" for file in files[:MOST_QUOTED]
        ]
        yield Question(
            id=f"file-{id_of(repr([path.encode().hex() for path in paths]))}",
            kind="file",
            subject=one_line(paths[0] if len(paths) == 1 else f"{len(paths):,} files in {folder or '.'}/"),
            choices=LISTS["files"][1],
            places=tuple(Place(path, 1) for path in paths),
            context="\n".join([f"{verdict}, because {reason}.", *samples]),
            default=kind,
            about=paths,
        )


def _headings(analysis: Analysis) -> Iterator[Question]:
    answered = {normal(one.subject) or one.subject for one in analysis.linked.decisions.headings}
    groups: defaultdict[str, list[tuple[Document, UnreadSection]]] = defaultdict(list)
    for retro in analysis.ledger.retros:
        for section in retro.unread:
            if (normal(section.title) or section.title) not in answered:
                groups[_heading_stem(section.title)].append((retro, section))
    sizes = Counter(series_of(retro.path) for retro in analysis.ledger.retros)
    for stem, found in sorted(groups.items(), key=lambda group: -len(group[1])):
        if _is_worth_asking(found, sizes):
            titles = [title for title, _ in Counter(section.title for _, section in found).most_common()]
            samples = [f"In “{one_line(retro.title, 60)}”: {part.opening}" for retro, part in found[-MOST_QUOTED:]]
            yield Question(
                id=f"heading-{id_of(stem.encode().hex())}",
                kind="heading",
                subject=one_line(titles[0]),
                choices=LISTS["headings"][1],
                places=tuple(Place(retro.path, section.line) for retro, section in found),
                context="\n".join(samples),
                default="other",
                about=tuple({normal(title) or title: title for title in titles}.values()),
            )


def _heading_stem(title: str) -> str:
    """What "Sprint 4 risks" and "Sprint 5 risks (so far)" have in common."""
    return " ".join(word for word in normal(title.partition("(")[0]).split() if not has_digit(word)) or title


def _is_worth_asking(found: Sequence[tuple[Document, UnreadSection]], sizes: Counter[str]) -> bool:
    """One that looks like a retro's and is not rare in its series, or that most have in files without friction."""
    likely = Counter(series_of(retro.path) for retro, section in found if section.likely)
    lacking = Counter(series_of(retro.path) for retro, _ in found if not retro.frictions)
    if any(uses >= min(COMMON_USES, sizes[series] * COMMON_SHARE) for series, uses in likely.items()):
        return True
    return any(uses > max(1, sizes[series] // 2) for series, uses in lacking.items())


class _Commits:
    """Finds the commits that are worded most like a text. Nothing is indexed until it is first asked."""

    def __init__(self, analysis: Analysis) -> None:
        self._linked, self._files = analysis.linked, analysis.linked.work.files
        self.language = language_of(record.entry.text for record in (*analysis.ledger.items, *analysis.ledger.actions))

    def like(self, words: Sequence[str], since: str | None) -> list[LoggedCommit]:
        """A promise is often kept on its retro's day, even before the retro is committed."""
        commits, index = self._indexed

        def may_be_quoted(place: int) -> bool:
            return commits[place].day >= (since or "") and bool(self._files.commit(commits[place]).subject)

        return [commits[place] for place in _best(index, words, may_be_quoted)]

    def quoted(self, commit: LoggedCommit) -> str:
        """Its hash, day, subject and first files."""
        paths = [path for path in self._paths(commit) if self._files.is_shown(path)]
        names = ", ".join(path.rpartition("/")[2] for path in paths[:MOST_QUOTED])
        more = f" and {len(paths) - MOST_QUOTED:,} more" if len(paths) > MOST_QUOTED else ""
        return f"{commit.sha[:7]} ({commit.day}) {one_line(commit.subject)} [{one_line(names)}{more}]"

    def _paths(self, commit: LoggedCommit) -> list[str]:
        """Without the documents: to write of a promise is not to keep it."""
        paths = (self._files.history.log.files[place].path for place in commit.files)
        return [path for path in paths if path not in self._linked.documents]

    @cached_property
    def _indexed(self) -> tuple[list[LoggedCommit], Index]:
        commits, texts = [], []
        for commit in self._files.history.log.commits:
            if paths := self._paths(commit):
                names = {path.rpartition("/")[2] for path in paths} if len(paths) <= MOST_FILES_SEARCHED else ()
                commits.append(commit)
                texts.append(terms(commit.subject, self.language) * 2 + terms(" ".join(names), self.language))
        return commits, Index(texts)


def _best(index: Index, words: Sequence[str], is_wanted: Callable[[int], bool]) -> list[int]:
    """The places of the texts that fit some words best. One shared word is chance, unless there are hardly more."""
    query = index.shares(words)
    scores = index.scores(query)
    fewest = min(2, (len(query) + 1) // 2)
    ranked = (place for place in sorted(scores, key=lambda place: -round(scores[place], 9)))
    wanted = (place for place in ranked if len(query.keys() & index.counts[place]) >= fewest and is_wanted(place))
    return [place for _, place in zip(range(MOST_QUOTED), wanted, strict=False)]


def _actions(analysis: Analysis, commits: _Commits) -> Iterator[Question]:
    """Those that the site shows as owed come first, and then the latest."""
    decided = {decision.subject: decision for decision in analysis.linked.decisions.actions}
    every = analysis.derived(follow_through)
    for promise in dict.fromkeys([*every.unsettled, *every.promises]):
        record, action = promise.last, promise.last.entry
        if action.status in SETTLED:
            continue
        likely = commits.like(terms(action.text[: 2 * LONGEST_SUBJECT], commits.language), promise.made[0].date)
        offered = {commit.sha[:7]: commit.day for commit in likely}
        if action.id in decided and offered.keys() <= set(decided[action.id].seen):
            continue
        promised = f"Promised in “{one_line(record.document.title, 80)}” ({day(record.date)})."
        stated = f" Last known as {action.status}." if action.status else ""
        yield Question(
            id=f"action-{action.id}",
            kind="action",
            subject=one_line(action.text, LONGEST_SUBJECT),
            choices=(*(f"done {sha}" for sha in offered), *LISTS["actions"][1]),
            places=tuple(time.place for time in promise.made),
            context="\n".join([promised + stated, *map(commits.quoted, likely)]),
            about=(action.id,),
            offered=offered,
        )


def _items(analysis: Analysis) -> Iterator[Question]:
    """Loose suggestions first: they are what rules cannot sort, and they show a reader the broad problems early."""
    themes = analysis.themes
    unsure = {listed.id for listed in analysis.linked.curation.unsure}
    by_pattern = {item for theme in themes.ranked if theme.pinned for item in theme.items if item not in theme.placed}
    waiting = dict.fromkeys(item for item in themes.undecided if item.entry.id not in unsure and item not in by_pattern)
    grouped = [
        item for theme in sorted(themes.ranked, key=lambda theme: (theme.pinned, theme.firm)) for item in theme.items
    ]
    lone = [item for item in waiting if item not in themes.of_item]
    for item in dict.fromkeys([*grouped, *_like_with_like(lone)]):
        if item in waiting:
            theme = next(iter(themes.of_item.get(item, ())), None)
            yield Question(
                id=item.entry.id,
                kind="item",
                subject=one_line(item.entry.text, LONGEST_SUBJECT),
                choices=(ONE_OFF, UNKNOWN),
                places=(item.place,),
                context=f"In “{one_line(item.document.title, 80)}”." if len(item.entry.text) < LONGEST_FRAGMENT else "",
                default=theme.name if theme and theme.firm else UNKNOWN,
                about=(item.entry.id,),
            )


def _like_with_like(items: Sequence[FrictionRecord]) -> list[FrictionRecord]:
    texts = [subject_of(item.entry.text) for item in items]
    language = language_of(texts)
    groups = cluster(Index(terms(text, language) for text in texts).vectors(), FAINTLY_ALIKE)
    return [items[place] for group in sorted(groups, key=len, reverse=True) for place in group]


def _themes(analysis: Analysis, commits: _Commits) -> Iterator[Question]:
    """A reader's themes that recur, and have no fix and no refusal of one."""
    themes = [theme for theme in analysis.themes.firm if theme.pinned and theme.occasions > 1]
    themes = [theme for theme in themes if not (theme.fixes or theme.declined)]
    seen = {theme.id: theme.seen for theme in analysis.linked.curation.themes}
    fixes = list(analysis.themes.answers) if themes else []
    index = Index(terms(fix.entry.text, commits.language) for fix in fixes)
    for theme in themes:
        words, first = _words_of(theme, index, commits.language), theme.sightings[0]
        later = {place for place, fix in enumerate(fixes) if not first.review.is_after(fix.review)}
        worded = [fixes[place] for place in _best(index, words, later.__contains__)]
        changes = {id_of(fix.entry.text): fix for fix in (*theme.unsure_changes[-MOST_QUOTED:], *worded)}
        likely = commits.like(words, first.date)
        offered = dict.fromkeys(changes, "") | {commit.sha[:7]: commit.day for commit in likely}
        if (earlier := seen.get(theme.id)) is not None and offered.keys() <= set(earlier):
            continue
        context = [
            f"Seen on {count(theme.occasions, 'occasion')}, lately as:",
            *(f"- ({day(item.date)}) {one_line(item.entry.text)}" for item in theme.sightings[-2:]),
            *(f"Declined ({day(fix.date)}): {one_line(fix.entry.text)}" for fix in theme.declined_fixes[-2:]),
            *(
                f"change {id} ({day(fix.date)}) {one_line(fix.entry.text, LONGEST_SUBJECT)}"
                for id, fix in changes.items()
            ),
            *(f"commit {commits.quoted(commit)}" for commit in likely),
        ]
        candidates = (f"{'change' if id in changes else 'commit'} {id}" for id in offered)
        yield Question(
            id=f"theme-{theme.id}",
            kind="theme",
            subject=one_line(theme.name),
            choices=(*candidates, NO_FIX, DECLINED, UNKNOWN),
            places=tuple(item.place for item in theme.sightings[-2:]),
            context="\n".join(context),
            about=(theme.id,),
            offered=offered,
        )


def _words_of(theme: Theme, index: Index, language: str) -> list[str]:
    """Those of its name, and the rarer of those that its items share."""
    uses = Counter(term for item in theme.sightings for term in set(terms(subject_of(item.entry.text), language)))
    shared = sorted(
        (term for term in uses if uses[term] > 1), key=lambda term: (-uses[term] * index.rarity(term), term)
    )
    return [*terms(theme.name, language), *shared[:THEME_TERMS]]
