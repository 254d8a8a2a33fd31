"""The headings that a team's retros have in common."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.hosts.cli.drafting.series import DIGITS, WORD
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.formats.postmortem.words import named
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.vocabulary import ENTRY_ROLES, Vocabulary, normal

MOST_COMPARED, DEEPEST = 5, 4
RETRO_HEADINGS = ("What went well", "What went wrong", "Action items")
INCIDENT_HEADINGS = ("Summary", "Impact", "Timeline", "Root cause", "What went well", "Action items")
# the " (Epic 8)" of "Follow-through (Epic 8)", or a bare " 8": true of one retro only
LAST_TIME = re.compile(r" ?\((?=[^()]*\d)[^()]*+\)| #?\d+(?:\.\d+)?\b")
# "**What went well?**", alone on its line
BOLD_LINE = re.compile(r"(?m)^\*\*([^*\n]{2,140})\*\*:?[ \r]*$")

# A document's headings in order, by their wording.
HeadingsByWording = dict[str, Heading]


def role_of(heading: Heading, words: Vocabulary) -> str | None:
    """What a heading's section holds, if the vocabulary knows."""
    meaning = words.meaning(heading.text)
    return meaning.role if meaning else None


def team_headings(
    series: Sequence[Document], linked: LinkedCorpus, words: Vocabulary, *, incident: bool
) -> list[Heading]:
    """The team's headings; or the bold lines that it uses for headings; or else a starter's."""
    recent = [document for document in series[-MOST_COMPARED:] if not _is_staged(document)]
    headings = _usual([_outline(_headings(document)) for document in recent], words)
    if len(headings) < 2:
        headings = _usual([_outline(_bold_lines(document, linked)) for document in recent], words)
    if len(headings) < 2:
        return [Heading(2, text, "") for text in (INCIDENT_HEADINGS if incident else RETRO_HEADINGS)]
    return _without_entries(headings, words)


def _without_entries(headings: list[Heading], words: Vocabulary) -> list[Heading]:
    """Left empty, a heading of no known meaning inside a list of actions or the like would be counted as one."""
    kept: list[Heading] = []
    for heading in headings:
        in_list = any(role_of(above, words) in ENTRY_ROLES for above in _above(heading, kept))
        meaning = words.meaning(heading.text)
        if not in_list or (meaning and meaning.whole and meaning.role in ENTRY_ROLES):
            kept.append(heading)
    return kept


def _above(heading: Heading, earlier: list[Heading]) -> Iterator[Heading]:
    level = heading.level
    for other in reversed(earlier):
        if other.level < level:
            level = other.level
            yield other


def _usual(outlines: list[HeadingsByWording], words: Vocabulary) -> list[Heading]:
    """What most documents share, or if that is little, what looks standard in the last."""
    headings = _shared(outlines)
    if len(headings) < 3 and outlines:
        return max(headings, _standard(outlines[-1], words), key=len)
    return headings


def _headings(document: Document) -> list[Heading]:
    return [heading for heading in document.body.headings if heading.anchor != document.body.title_anchor]


def _bold_lines(document: Document, linked: LinkedCorpus) -> list[Heading]:
    text = mask(linked.tree.read(document.path).decode(errors="replace"), linked.settings.redact)
    return [Heading(2, line.rstrip(": "), "") for line in BOLD_LINE.findall(text)]


def _is_staged(document: Document) -> bool:
    return not document.serial and any(stage.heading for stage in document.stages)


def _outline(headings: Sequence[Heading]) -> HeadingsByWording:
    outline: HeadingsByWording = {}
    for heading in headings:
        text = LAST_TIME.sub("", heading.text).strip()
        is_of_one_day = find_moment(heading.text) or (DIGITS.search(text) and not WORD.search(text))
        if heading.level <= DEEPEST and not is_of_one_day:
            outline.setdefault(normal(text) or text, Heading(heading.level, text, ""))
    return outline


def _shared(outlines: list[HeadingsByWording]) -> list[Heading]:
    """In the order of the most typical document."""
    uses = Counter(key for outline in outlines for key in outline)
    usual = {key for key, number in uses.items() if number > 1 and number * 2 >= len(outlines)}
    typical = max(reversed(outlines), key=lambda outline: len(usual & outline.keys()), default={})
    return _kept(typical, usual)


def _standard(outline: HeadingsByWording, words: Vocabulary) -> list[Heading]:
    """With one document to go by: the headings that the vocabulary knows, and the short ones at their level."""
    known = {key for key, heading in outline.items() if _is_known(heading, words)}
    level = min((outline[key].level for key in known), default=0)
    short = {key for key, heading in outline.items() if heading.level == level and len(heading.text.split()) <= 3}
    return _kept(outline, known | short)


def _is_known(heading: Heading, words: Vocabulary) -> bool:
    meaning = words.meaning(heading.text)
    return bool(meaning and meaning.whole) or named(heading.text, "incident_sections") is not None


def _kept(outline: HeadingsByWording, keys: set[str]) -> list[Heading]:
    """Each as deep as the kept headings above it make it, so that none falls under a stranger."""
    kept: list[Heading] = []
    above: list[str] = []
    for key, heading in outline.items():
        above = [other for other in above if outline[other].level < heading.level]
        if key in keys:
            kept.append(Heading(2 + len(above), heading.text, ""))
            above.append(key)
    return kept
