"""Each rule of the instruction files beside the change that added it, and each change beside what is left of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.link.rules.changes import ChangedFiles
from mkdocs_retros.link.rules.lineage import Lineage, Writing, words_of
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.rule import Addition, InstructionFile, ProseLine, Rule, Rulebook
from mkdocs_retros.text.sentences import ends_a_sentence
from mkdocs_retros.text.terms import listed

FEWEST_WORDS, MOST_WORDS, LONGEST_CAPTION = 3, 90, 12
# A writing stands while its line has this share of the words that it brought.
STANDING_SHARE = 0.4
# It also stands when any rule has this share of the longer of those words.
COPIED_SHARE = 0.75

# By a commit and a file: the changes that say that they changed it, each with its text.
Claims = Mapping[tuple[str, str], Sequence[tuple[Place, str]]]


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


def with_standing(document: Document, rulebook: Rulebook) -> Document:
    """The document with `in_force` on each change whose commit added prose to an instruction file."""
    additions = [rulebook.additions.get(Place(document.path, change.line)) for change in document.changes]
    if not any(additions):
        return document
    changes = (
        replace(change, in_force=addition.in_force) if addition else change
        for change, addition in zip(document.changes, additions, strict=True)
    )
    return replace(document, changes=tuple(changes))


def without_removed_text(rulebook: Rulebook, files: Iterable[InstructionFile]) -> Rulebook:
    """Only the added lines that a file still has word for word: a rewording may have taken a password out."""
    today = {line.text for file in files for line in file.lines}
    additions = {
        place: replace(addition, lines=tuple((text, True) for text, _ in addition.lines if text in today))
        for place, addition in rulebook.additions.items()
    }
    return Rulebook(rulebook.rules, additions)


def _claims(files: Mapping[str, InstructionFile], documents: Iterable[Document], changed: ChangedFiles) -> Claims:
    """A change in several steps may name a file that is not its target. It counts where no other claims that file."""
    claims, mentions = defaultdict(list), defaultdict(list)
    for document in documents:
        for change in document.changes:
            place = Place(document.path, change.line)
            made = {path: sha for path, sha in changed.get(place, {}).items() if sha}
            for path, sha in made.items():
                if path in files:
                    claims[sha, path].append((place, change.text))
            for path in (path for path in files if path in change.text and path not in made):
                for sha in dict.fromkeys(made.values()):
                    mentions[sha, path].append((place, change.text))
    return dict(mentions) | dict(claims)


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
