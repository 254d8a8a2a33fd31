"""The corpus with every link between its parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.git.history import FileHistory, History, gap_notes
from mkdocs_retros.collect.instructions import InstructionReader, Instructions
from mkdocs_retros.collect.privacy.history import HistoryVisibility
from mkdocs_retros.collect.privacy.visibility import Visibility
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.user_files import ReadersFile, SavedIssues
from mkdocs_retros.link import roadmaps
from mkdocs_retros.link.curation import link_curation, link_decisions, with_decided_fates, without_false_actions
from mkdocs_retros.link.entry_ids import with_ids
from mkdocs_retros.link.fates import with_fates
from mkdocs_retros.link.issues.grouping import grouped, join
from mkdocs_retros.link.issues.times import Clock, is_answered_by_git, squash_notes, with_times
from mkdocs_retros.link.issues.trackers import Trackers
from mkdocs_retros.link.issues.work import ChangedFiles, Work, find_work
from mkdocs_retros.link.references import Resolver, Target
from mkdocs_retros.link.repository import Files, Repository
from mkdocs_retros.link.rules import find_rules, without_removed_text
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.curation import Curation, Decisions, DoubtfulFile
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Corpus, Diagnostic, Document
from mkdocs_retros.model.entries import Change, Place
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.model.rule import InstructionFile, Rulebook
from mkdocs_retros.parse.changelog import Changelog
from mkdocs_retros.settings import Settings, matcher

Documents = Mapping[str, Document]  # by path
Issues = Mapping[str, Issue]  # by key
StepIssues = Sequence[tuple[str, Target | None]]  # each of a step's numbers, and where it leads


def issue_keys(named: StepIssues) -> list[str]:
    """The keys of those of a step's issues that have documents."""
    return [target.value for _, target in named if target and target.kind == "issue"]


@dataclass(frozen=True)
class Inputs:
    """What was collected besides the documents."""

    diagnostics: Sequence[Diagnostic]
    tree: Tree  # without what is withheld
    withheld: frozenset[str]
    history: History
    history_visibility: HistoryVisibility
    file_histories: Mapping[str, FileHistory]  # by document
    changelogs: Mapping[str, Changelog]  # by path
    instructions: InstructionReader
    instruction_paths: Sequence[str]
    themes_file: ReadersFile
    decisions: Decisions
    doubtful: Sequence[DoubtfulFile]
    saved_issues: SavedIssues
    repository: Repository | None
    read_image: Callable[[str], bytes]
    cache: Cache  # for what is worked out from git


@dataclass(frozen=True)
class LinkedCorpus:
    """The corpus, with look-ups from each of its parts to the others."""

    settings: Settings
    corpus: Corpus
    documents: Documents
    issues: Issues
    planned: Issues  # those that are only a roadmap's step so far
    choices: Mapping[str, Sequence[Issue]]  # by a number that several issues share
    targets: Mapping[str, Mapping[str, Target]]  # by document, then by a reference's key
    step_targets: Mapping[tuple[str, str], StepIssues]  # by document and step
    steps_of: Mapping[str, Sequence[tuple[Document, Step]]]  # by issue
    work: Work
    instructions: Mapping[str, InstructionFile]  # by path
    rulebook: Rulebook
    has_instructions: bool  # whether or not they may be shown
    curation: Curation
    decisions: Decisions
    doubtful: Sequence[DoubtfulFile]
    images: Mapping[str, bytes]
    withheld: frozenset[str]  # the files that were opened, and then held back for a mark or refused
    tree: Tree  # the files that may be shown or named
    repository: Repository | None
    has_history: bool

    @property
    def visibility(self) -> Visibility:
        """Who may see each file, and each part of the repository."""
        return self.tree.visibility

    def file_url(self, path: str) -> str | None:
        """A file's page on the web, if the repository's address is known."""
        return self.repository.file_url(path) if self.repository else None

    def commit_url(self, sha: str) -> str | None:
        """The same for a commit."""
        return self.repository.commit_url(sha) if self.repository else None

    @cached_property
    def issues_of(self) -> Mapping[str, Sequence[Issue]]:
        """The issues that each document is about."""
        return grouped((path, issue) for issue in self.issues.values() for path in issue.documents)

    @cached_property
    def mentions(self) -> Mapping[str, Sequence[Document]]:
        """By issue, the documents of other issues that name it."""
        return grouped((key, one) for key, one in self._naming("issue") if one.path not in self.issues[key].documents)

    @cached_property
    def backlinks(self) -> Mapping[str, Sequence[Document]]:
        """By document, the others that link to it."""
        return grouped((path, one) for path, one in self._naming("document") if path != one.path)

    @cached_property
    def retros_about(self) -> Mapping[str, Sequence[str]]:
        """By roadmap, its own retros."""
        return roadmaps.retros_about(self.corpus.documents)

    def _naming(self, kind: str) -> Iterator[tuple[str, Document]]:
        for path, targets in self.targets.items():
            for value in dict.fromkeys(target.value for target in targets.values() if target.kind == kind):
                yield value, self.documents[path]


def link(settings: Settings, parsed: Sequence[Document], inputs: Inputs) -> LinkedCorpus:
    """Join documents to their history, their issues and each other."""
    clock = Clock(parsed, inputs.file_histories, inputs.history.log)
    identified = with_ids(with_times(parsed, clock))
    decisions = link_decisions(inputs.decisions, identified, inputs.tree)
    documents = _by_path(without_false_actions(identified, decisions))
    trackers = Trackers(settings, inputs.repository, parsed, inputs.saved_issues.by_number)
    joined = join(documents, trackers)
    resolver = Resolver(documents, joined, trackers, inputs.tree, inputs.read_image)
    planned = roadmaps.planned_issues(documents.values(), resolver)
    files = Files(inputs.history, inputs.tree, inputs.history_visibility)
    work = find_work(documents, [*joined.issues, *planned.values()], resolver.reused, files, clock, inputs.changelogs)
    issues = {issue.key: work.fill(issue) for issue in sorted(joined.issues, key=lambda issue: natural(issue.key))}
    instructions = _read_instructions(inputs, work)
    rulebook = find_rules(instructions.files, documents.values(), work.changed, inputs.cache)
    documents = _by_path(_with_evidence(document, work.changed, rulebook) for document in documents.values())
    if not inputs.tree.visibility.shows("rules"):
        instructions, rulebook = Instructions({}, [], []), Rulebook()
    elif not inputs.tree.visibility.shows("removed text"):
        rulebook = without_removed_text(rulebook, instructions.files.values())
    documents = _by_path(roadmaps.with_known_statuses(document, documents, resolver) for document in documents.values())
    documents = _by_path(with_decided_fates(with_fates(documents, resolver), decisions))
    curation = link_curation(inputs.themes_file, documents.values())
    targets = {
        path: {ref.key: target for ref in document.body.references if (target := resolver.resolve(document, ref))}
        for path, document in documents.items()
    }
    steps = [(document, step) for document in documents.values() for step in document.steps]
    step_targets = {(d.path, step.id): [(n, resolver.issue(d, n)) for n in step.issues] for d, step in steps}
    steps_of = grouped(
        (key, (d, step))
        for d, step in steps
        for key in (*issue_keys(step_targets[d.path, step.id]), *(n for n in step.issues if resolver.is_planned(d, n)))
    )
    diagnostics = {
        *(found for found in inputs.diagnostics if not is_answered_by_git(found, documents)),
        *(found for part in (joined, resolver, curation, decisions, instructions) for found in part.diagnostics),
        *(cycle for document in documents.values() if document.steps for cycle in roadmaps.cycles(document)),
        *_history_notes(documents, inputs, instructions, clock),
    }
    return LinkedCorpus(
        settings=settings,
        corpus=Corpus(tuple(documents.values()), tuple(issues.values()), not_silenced(diagnostics, settings)),
        documents=documents,
        issues=issues,
        planned={key: work.fill(issue) for key, issue in planned.items()},
        choices={number: shared for number, shared in resolver.by_number.items() if len(shared) > 1},
        targets=targets,
        step_targets=step_targets,
        steps_of=steps_of,
        work=work,
        instructions=instructions.files,
        rulebook=rulebook,
        has_instructions=bool(inputs.instruction_paths),
        curation=curation,
        decisions=decisions,
        doubtful=inputs.doubtful,
        images=resolver.images,
        withheld=inputs.withheld,
        tree=inputs.tree,
        repository=inputs.repository,
        has_history=any(file.added for file in inputs.file_histories.values()),
    )


def _by_path(documents: Iterable[Document]) -> dict[str, Document]:
    return {document.path: document for document in documents}


def _read_instructions(inputs: Inputs, work: Work) -> Instructions:
    """Where they are not shown, they are only needed to say whether a change to one of them is still in force."""
    paths, changed = inputs.instruction_paths, {path for files in work.changed.values() for path in files}
    is_needed = inputs.tree.visibility.shows("rules") or not changed.isdisjoint(paths)
    return inputs.instructions.read(paths if is_needed else (), work.files.commit)


def _with_evidence(document: Document, changed: ChangedFiles, rulebook: Rulebook) -> Document:
    """Each change with the commit of the first of its files that has one, and whether its prose is in force."""

    def settled(change: Change) -> Change:
        place = Place(document.path, change.line)
        sha, addition = next(filter(None, changed[place].values()), change.commit), rulebook.additions.get(place)
        return replace(change, commit=sha, in_force=addition.in_force if addition else change.in_force)

    return replace(document, changes=tuple(map(settled, document.changes))) if document.changes else document


def _history_notes(documents: Documents, inputs: Inputs, instructions: Instructions, clock: Clock) -> list[Diagnostic]:
    if not documents:
        return []
    unreadable = [path for path, file in inputs.file_histories.items() if not file.readable]
    gaps = gap_notes(inputs.tree.root, inputs.history, {*unreadable, *instructions.unreadable})
    return [*gaps, *squash_notes(documents.values(), clock)]


def not_silenced(diagnostics: set[Diagnostic], settings: Settings) -> tuple[Diagnostic, ...]:
    """Those that the `ignore` option lets through, in order."""
    rules = [(code, matcher([glob or "*"])) for code, _, glob in (rule.partition(":") for rule in settings.ignore)]
    kept = (d for d in diagnostics if not any(d.code == code and covers(d.path) for code, covers in rules))
    return tuple(sorted(kept))
