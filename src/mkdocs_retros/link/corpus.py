"""The corpus with every link between its parts."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.collect.history import FileHistory
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.link import roadmaps
from mkdocs_retros.link.issues import join
from mkdocs_retros.link.references import Resolver, Target
from mkdocs_retros.link.repository import Repository
from mkdocs_retros.link.times import with_times
from mkdocs_retros.link.trackers import Trackers
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Corpus, Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.settings import Settings, matcher

# the "10" of "Phase 10"
DIGITS = re.compile(r"([0-9]{1,18})")


@dataclass(frozen=True)
class LinkedCorpus:
    settings: Settings
    corpus: Corpus
    documents: Mapping[str, Document]  # by path
    issues: Mapping[str, Issue]  # by key
    issues_of: Mapping[str, Sequence[Issue]]  # by document
    choices: Mapping[str, Sequence[Issue]]  # by a number that several issues share
    targets: Mapping[str, Mapping[str, Target]]  # by document, then by a reference's key
    mentions: Mapping[str, Sequence[Document]]  # by issue: the documents of other issues that name it
    backlinks: Mapping[str, Sequence[Document]]  # by document
    step_targets: Mapping[tuple[str, str], Sequence[tuple[str, Target | None]]]  # by document and step: its issues
    steps_of: Mapping[str, Sequence[tuple[Document, Step]]]  # by issue
    retros_about: Mapping[str, Sequence[str]]  # by roadmap
    images: Mapping[str, bytes]
    absent_images: frozenset[str]  # shown by a document, and not there yet
    withheld: frozenset[str]  # drafts and refused files
    repository: Repository | None
    has_history: bool


def natural(text: str) -> list[str | int]:
    """A sort key under which Phase 2 comes before Phase 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(DIGITS.split(text.lower()))]


def link(
    settings: Settings,
    parsed: Sequence[Document],
    diagnostics: Sequence[Diagnostic],
    *,
    tree: Tree,
    withheld: frozenset[str],
    history: Mapping[str, FileHistory],
    repository: Repository | None,
    read_image: Callable[[str], bytes],
) -> LinkedCorpus:
    timed = with_times(parsed, history)
    documents = {document.path: document for document in timed}
    trackers = Trackers(settings, repository, timed)
    joined = join(timed, trackers)
    issues = {issue.key: issue for issue in sorted(joined.issues, key=lambda issue: natural(issue.key))}
    visible = replace(tree, files=tree.files - withheld, withheld=tree.withheld | withheld)
    resolver = Resolver(documents, joined, trackers, visible, read_image)
    targets = {
        document.path: {
            ref.key: target for ref in document.body.references if (target := resolver.resolve(document, ref))
        }
        for document in timed
    }

    step_targets, steps_of = {}, defaultdict(list)
    for document in (document for document in timed if document.steps):
        joined_steps = []
        for step in document.steps:
            found = step_targets[document.path, step.id] = [(n, resolver.issue(document, n)) for n in step.issues]
            ours = [issues[target.value] for _, target in found if target and target.kind == "issue"]
            joined_steps.append((roadmaps.with_known_status(step, ours, documents), ours))
        documents[document.path] = replace(document, steps=tuple(step for step, _ in joined_steps))
        for step, ours in joined_steps:
            for issue in ours:
                steps_of[issue.key].append((documents[document.path], step))

    issues_of, mentions, backlinks = defaultdict(list), defaultdict(list), defaultdict(list)
    for issue in issues.values():
        for path in issue.documents:
            issues_of[path].append(issue)
    for path, document in documents.items():
        for kind, value in dict.fromkeys((target.kind, target.value) for target in targets[path].values()):
            if kind == "issue" and path not in issues[value].documents:
                mentions[value].append(document)
            elif kind == "document" and value != path:
                backlinks[value].append(document)

    cycles = [cycle for document in timed if document.steps for cycle in roadmaps.cycles(document)]
    reported = _not_silenced({*diagnostics, *joined.diagnostics, *resolver.diagnostics, *cycles}, settings)
    return LinkedCorpus(
        settings=settings,
        corpus=Corpus(tuple(documents.values()), tuple(issues.values()), tuple(reported)),
        documents=documents,
        issues=issues,
        issues_of=dict(issues_of),
        choices={number: shared for number, shared in resolver.by_number.items() if len(shared) > 1},
        targets=targets,
        mentions=dict(mentions),
        backlinks=dict(backlinks),
        step_targets=step_targets,
        steps_of=dict(steps_of),
        retros_about=roadmaps.retros_about(timed, targets),
        images=resolver.images,
        absent_images=frozenset(resolver.absent_images),
        withheld=withheld,
        repository=repository,
        has_history=any(not file.added.boundary for file in history.values()),
    )


def _not_silenced(diagnostics: set[Diagnostic], settings: Settings) -> list[Diagnostic]:
    rules = [(code, matcher([glob or "*"])) for code, _, glob in (rule.partition(":") for rule in settings.ignore)]
    return sorted(d for d in diagnostics if not any(d.code == code and covers(d.path) for code, covers in rules))
