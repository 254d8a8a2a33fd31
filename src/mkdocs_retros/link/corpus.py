"""The corpus with every link between its parts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.git.history import FileHistory, History, gap_notes
from mkdocs_retros.collect.instructions import InstructionReader, Instructions
from mkdocs_retros.collect.privacy.history import HistoryVisibility
from mkdocs_retros.collect.privacy.visibility import Visibility
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.user_files import ReadersFile, SavedIssues
from mkdocs_retros.link import roadmaps
from mkdocs_retros.link.actions.fates import with_fates
from mkdocs_retros.link.curation import link_curation, link_decisions, with_decided_fates, without_false_actions
from mkdocs_retros.link.entry_ids import with_ids
from mkdocs_retros.link.issues.grouping import join
from mkdocs_retros.link.issues.states import IssueStates, is_planned, planned_issues, with_states
from mkdocs_retros.link.issues.times import Clock, is_answered_by_git, squash_notes, with_times
from mkdocs_retros.link.issues.trackers import Trackers
from mkdocs_retros.link.issues.work import Work, find_work
from mkdocs_retros.link.references import Resolver, Target
from mkdocs_retros.link.repository import Files, Repository
from mkdocs_retros.link.rules.changes import with_commits
from mkdocs_retros.link.rules.rulebook import find_rules, with_standing, without_removed_text
from mkdocs_retros.model.curation import Curation, Decisions, DoubtfulFile
from mkdocs_retros.model.document import Corpus, Diagnostic, Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.model.rule import InstructionFile, Rulebook
from mkdocs_retros.parse.changelog import Changelog
from mkdocs_retros.settings import Settings, matcher

Documents = Mapping[str, Document]  # by path
Issues = Mapping[str, Issue]  # by key
Targets = Mapping[str, Mapping[str, Target]]  # by document, then by a reference's key
StepTargets = Mapping[tuple[str, str], Sequence[tuple[str, Target | None]]]  # by document and step: its issues
# the "10" of "Phase 10"
DIGITS = re.compile(r"([0-9]{1,18})")


def targets_of(documents: Documents, resolver: Resolver) -> Targets:
    """Where each reference leads."""
    return {
        path: {ref.key: target for ref in document.body.references if (target := resolver.resolve(document, ref))}
        for path, document in documents.items()
    }


def step_targets_of(documents: Documents, resolver: Resolver) -> StepTargets:
    """Where the issues of each step are."""
    return {
        (path, step.id): [(number, resolver.issue(document, number)) for number in step.issues]
        for path, document in documents.items()
        for step in document.steps
    }


def issue_keys(named: Sequence[tuple[str, Target | None]]) -> list[str]:
    """The keys of those of a step's issues that have documents."""
    return [target.value for _, target in named if target and target.kind == "issue"]


def steps_by_issue(
    documents: Documents, step_targets: StepTargets, resolver: Resolver
) -> dict[str, list[tuple[Document, Step]]]:
    """The steps that name each issue."""
    steps = defaultdict(list)
    for path, document in documents.items():
        for step in document.steps:
            planned = [number for number in step.issues if is_planned(resolver, document, number)]
            for key in (*issue_keys(step_targets[path, step.id]), *planned):
                steps[key].append((document, step))
    return dict(steps)


def issues_by_document(issues: Issues) -> dict[str, list[Issue]]:
    """The issues that each document is about."""
    by_document = defaultdict(list)
    for issue in issues.values():
        for path in issue.documents:
            by_document[path].append(issue)
    return dict(by_document)


def _named(targets: Mapping[str, Target], kind: str) -> Iterable[str]:
    return dict.fromkeys(target.value for target in targets.values() if target.kind == kind)


def mentions_by_issue(documents: Documents, targets: Targets, issues: Issues) -> dict[str, list[Document]]:
    """The documents of other issues that name each."""
    mentions = defaultdict(list)
    for path, document in documents.items():
        for key in _named(targets[path], "issue"):
            if path not in issues[key].documents:
                mentions[key].append(document)
    return dict(mentions)


def backlinks_by_document(documents: Documents, targets: Targets) -> dict[str, list[Document]]:
    """The other documents that link to each."""
    backlinks = defaultdict(list)
    for path, document in documents.items():
        for other in _named(targets[path], "document"):
            if other != path:
                backlinks[other].append(document)
    return dict(backlinks)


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
    issues_of: Mapping[str, Sequence[Issue]]  # by document
    choices: Mapping[str, Sequence[Issue]]  # by a number that several issues share
    targets: Targets
    mentions: Mapping[str, Sequence[Document]]  # by issue: the documents of other issues that name it
    backlinks: Mapping[str, Sequence[Document]]  # by document
    step_targets: StepTargets
    steps_of: Mapping[str, Sequence[tuple[Document, Step]]]  # by issue
    retros_about: Mapping[str, Sequence[str]]  # by roadmap
    states: IssueStates
    work: Work
    instructions: Mapping[str, InstructionFile]  # by path
    rulebook: Rulebook
    has_instructions: bool  # whether or not they may be shown
    curation: Curation
    decisions: Decisions
    doubtful: Sequence[DoubtfulFile]
    images: Mapping[str, bytes]
    absent_images: frozenset[str]  # shown by a document, and not there yet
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


def natural(text: str) -> list[str | int]:
    """A sort key under which Phase 2 comes before Phase 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(DIGITS.split(text.lower()))]


def link(settings: Settings, parsed: Sequence[Document], inputs: Inputs) -> LinkedCorpus:
    """Join documents to their history, their issues and each other."""
    clock = Clock(parsed, inputs.file_histories, inputs.history.log)
    documents = _by_path(with_ids(with_times(parsed, clock)))
    decisions = link_decisions(inputs.decisions, documents.values(), inputs.tree)
    documents = _by_path(without_false_actions(documents.values(), decisions))
    trackers = Trackers(settings, inputs.repository, parsed)
    joined = with_states(join(list(documents.values()), trackers), inputs.saved_issues.by_number, documents)
    resolver = Resolver(documents, joined, trackers, inputs.tree, inputs.read_image)
    planned = planned_issues(documents.values(), resolver, inputs.saved_issues.by_number)
    files = Files(inputs.history, inputs.tree, inputs.history_visibility)
    work = find_work(documents, [*joined.issues, *planned.values()], files, clock, inputs.changelogs)
    issues = {issue.key: work.fill(issue) for issue in sorted(joined.issues, key=lambda issue: natural(issue.key))}
    documents = _by_path(with_commits(document, work.changed) for document in documents.values())
    instructions = _read_instructions(inputs, work)
    rulebook = find_rules(instructions.files, documents.values(), work.changed, inputs.cache)
    documents = _by_path(with_standing(document, rulebook) for document in documents.values())
    instructions, rulebook = _visible_rules(instructions, rulebook, inputs.tree.visibility)
    states = IssueStates(inputs.saved_issues.by_number, issues, resolver)
    targets = targets_of(documents, resolver)
    step_targets = step_targets_of(documents, resolver)
    documents = _with_step_statuses(documents, step_targets, states)
    documents = _by_path(with_fates(list(documents.values()), states.issue, states.of))
    documents = _by_path(with_decided_fates(documents.values(), decisions))
    curation = link_curation(inputs.themes_file, documents.values())

    diagnostics = {
        *(found for found in inputs.diagnostics if not is_answered_by_git(found, documents)),
        *joined.diagnostics,
        *resolver.diagnostics,
        *curation.diagnostics,
        *decisions.diagnostics,
        *instructions.diagnostics,
        *_cycles(documents),
        *_history_notes(documents, inputs, instructions, clock),
    }
    return LinkedCorpus(
        settings=settings,
        corpus=Corpus(tuple(documents.values()), tuple(issues.values()), not_silenced(diagnostics, settings)),
        documents=documents,
        issues=issues,
        planned={key: work.fill(issue) for key, issue in planned.items()},
        issues_of=issues_by_document(issues),
        choices={number: shared for number, shared in resolver.by_number.items() if len(shared) > 1},
        targets=targets,
        mentions=mentions_by_issue(documents, targets, issues),
        backlinks=backlinks_by_document(documents, targets),
        step_targets=step_targets,
        steps_of=steps_by_issue(documents, step_targets, resolver),
        retros_about=roadmaps.retros_about(list(documents.values()), targets),
        states=states,
        work=work,
        instructions=instructions.files,
        rulebook=rulebook,
        has_instructions=bool(inputs.instruction_paths),
        curation=curation,
        decisions=decisions,
        doubtful=inputs.doubtful,
        images=resolver.images,
        absent_images=frozenset(resolver.absent_images),
        withheld=inputs.withheld,
        tree=inputs.tree,
        repository=inputs.repository,
        has_history=any(file.added for file in inputs.file_histories.values()),
    )


def _by_path(documents: Iterable[Document]) -> dict[str, Document]:
    return {document.path: document for document in documents}


def _read_instructions(inputs: Inputs, work: Work) -> Instructions:
    """Where they are not shown, they are only needed to say whether a change to one of them is still in force."""
    paths = inputs.instruction_paths
    is_needed = inputs.tree.visibility.shows("rules") or not work.changed_paths().isdisjoint(paths)
    return inputs.instructions.read(paths if is_needed else (), work.files.commit)


def _visible_rules(
    instructions: Instructions, rulebook: Rulebook, visibility: Visibility
) -> tuple[Instructions, Rulebook]:
    if not visibility.shows("rules"):
        return Instructions({}, [], []), Rulebook()
    if not visibility.shows("removed text"):
        return instructions, without_removed_text(rulebook, instructions.files.values())
    return instructions, rulebook


def _with_step_statuses(documents: Documents, step_targets: StepTargets, states: IssueStates) -> dict[str, Document]:
    def settled(document: Document, step: Step) -> Step:
        ours = [states.issues[key] for key in issue_keys(step_targets[document.path, step.id])]
        tracked = [states.of(document, number) for number in step.issues]
        return roadmaps.with_known_status(step, ours, documents, [issue.state if issue else None for issue in tracked])

    with_steps = (document for document in documents.values() if document.steps)
    return {**documents, **_by_path(replace(d, steps=tuple(settled(d, step) for step in d.steps)) for d in with_steps)}


def _cycles(documents: Documents) -> list[Diagnostic]:
    return [cycle for document in documents.values() if document.steps for cycle in roadmaps.cycles(document)]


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
