"""The path that continues a series: today's date and the next number where the others have theirs."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Literal

from mkdocs_retros.link.corpus import LinkedCorpus, natural
from mkdocs_retros.model.document import Document
from mkdocs_retros.settings import slug
from mkdocs_retros.text.dates import MONTH_NUMBERS, find_moment

# "retro", "Retrospective", "postmortem": a word that says what a file is, and not which one
KIND_WORD = re.compile(
    r"(?i)retros?|r[eé]trospe[ck]tiv(?:e|es|en|a|as)|post|mortems?|postmortems?|incidents?|report|review|readme|index"
    r"|振り返り|ふりかえり|회고|复盘|回顾"
)
# "postmortems/", "incident-reports/", "2026-03-02-outage.md"
INCIDENT_PATH = re.compile(r"(?i)post[-_ ]?mortem|incident|outage")
# the "sprint" and the "4" of "sprint-4"
WORD, DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")
# A pattern whose group is the team's separator, and today's date in that form, with "_" for the separator.
DateForm = tuple[re.Pattern[str], str]
WHOLE_DATES = (
    (re.compile(r"(?<!\d)20\d{6}([-_T]?)\d{6}(?!\d)"), "%Y%m%d_%H%M%S"),  # "20260703-094842"
    (re.compile(r"(?<!\d)20\d\d([-_./]?)[01]\d\1[0-3]\d(?!\d)"), "%Y_%m_%d"),  # "2026-07-03", "2026/07/03"
    (re.compile(r"(?<!\d)20\d\d/[01]\d([-_.])[0-3]\d(?!\d)"), "%Y/%m_%d"),  # "2026/07-03"
)
MONTH = (re.compile(r"(?<!\d)20\d\d([-_./])(?:0[1-9]|1[0-2])(?!\d)"), "%Y_%m")  # "2026-07"
# "2025/", "2025-Q3/", "PM2025-002.md", but not a folder such as "2018.2-shop/"
YEAR = re.compile(r"(?<![\d.])20\d\d()(?=/|[-_ ]?[QqWw]\d|(?!\d)[^/]*$)")
# "16-11-2024", "111624": only a document's own date tells in which order these are
LONG_DATE = re.compile(r"(?<!\d)\d\d([-_.]?)\d\d\1(?:20\d\d)(?!\d)")
SHORT_DATE = re.compile(r"(?<!\d)\d\d([-_.]?)\d\d\1\d\d(?!\d)")
AMBIGUOUS_DATES = (
    *((LONG_DATE, form) for form in ("%d_%m_%Y", "%m_%d_%Y")),
    *((SHORT_DATE, form) for form in ("%y_%m_%d", "%d_%m_%y", "%m_%d_%y")),
)
# the endings under which plain Markdown is at home; any other becomes ".md"
MARKDOWN_ENDING = re.compile(r"(?:\.html)?\.(?:md|markdown|qmd)(?:\.erb)?$")
# the " on " before the date in "Disk full on 2 March 2026"
LEADS_TO_DATE = re.compile(r"(?i)(?: (?:on|of|from|for|am|vom|du|le|del?|el|em))? ?$")
# the "Q3" of "2026-Q3"
QUARTER = re.compile(r"(?<![^\W_])[Qq][1-4](?!\d)")
# the "W27" of "2026-W27", "2026W27", "2026/retro-W27" or "W27-2026"; also "KW27" and "week-27"
WEEK = re.compile(r"(?i)(?<![^\W\d_])(?P<word>[ck]?w|week[-_ ]?)[0-5]\d(?!\d)")
# a date that has been put between NULs, a number such as "4" or "4.5", or a word; each with what comes before it
PIECE = re.compile(r"(?P<gap>[^\w\0]*+_*+)(?:\0(?P<date>[^\0]*)\0|(?P<number>\d+(?:\.\d+)?)|(?P<word>[^\W\d_]+))")
# "Sprint 14: checkout", "M8 plugins", "Epic #4.5"
NUMBERED_TITLE = re.compile(r"(?P<word>[^\W\d_]+)[ #]{0,2}(?P<number>\d{1,3}(?:\.\d+)?)(?![\w.])(?P<rest>.*)")
MOST_COMPARED = 8


def is_incident(document: Document) -> bool:
    """Whether a retro is a postmortem."""
    return document.incident is not None or bool(INCIDENT_PATH.search(posixpath.dirname(document.path)))


def is_generic(name: str) -> bool:
    """Whether a file's name, such as "RETRO.md", leaves it to its folder to tell it from the others."""
    stem = posixpath.splitext(name)[0]
    return not DIGITS.search(stem) and all(map(KIND_WORD.fullmatch, WORD.findall(stem)))


def retros_of(linked: LinkedCorpus, *, incidents: bool) -> list[Document]:
    """The postmortems, or the other retros. Those of the folder that the user is in, if it has any."""
    retros = [
        document
        for document in linked.corpus.documents
        if document.kind == "retro" and not document.mission and is_incident(document) == incidents
    ]
    root, here = linked.settings.root, Path.cwd().resolve()
    for folder in (here, *here.parents):
        if root not in folder.parents:
            break
        if nearby := [retro for retro in retros if (root / retro.path).is_relative_to(folder)]:
            return nearby
    return retros


def usual_series(documents: Sequence[Document]) -> list[Document]:
    """The documents of the place that the team uses now, oldest first. Dated or numbered folders are one place."""
    places: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        places[_place(document.path)].append(document)
    if not places:
        return []
    # An archive may be the larger folder, so only the latest documents vote.
    dated = sorted((document for document in documents if document.date), key=lambda document: document.date or "")
    voters = dated[-5:] if len(dated) * 2 > len(documents) else documents
    votes = Counter(_place(document.path) for document in voters)
    return _in_order(places[max(votes, key=lambda place: (votes[place], len(places[place])))])


def _place(path: str) -> str:
    folder, name = posixpath.split(path)
    if is_generic(name) and DIGITS.search(posixpath.basename(folder)):
        folder = posixpath.join(posixpath.dirname(folder), "*")
    return DIGITS.sub("#", folder)


def _in_order(series: list[Document]) -> list[Document]:
    by_name = sorted(series, key=lambda document: natural(document.path))
    dated = [document for document in by_name if document.date]
    if len(dated) * 2 <= len(series):
        return by_name
    return sorted(by_name, key=lambda document: document.date or "")


@dataclass(frozen=True)
class _Piece:
    gap: str
    kind: Literal["date", "number", "word"]
    text: str


def name_words(title: str) -> str:
    """A title without its date, which in a name would pass for the document's own."""
    moment = find_moment(title)
    if not moment:
        return title
    before, _, after = title.partition(moment.written)
    return f"{LEADS_TO_DATE.sub('', before)} {after}".strip()


def shared_folder(series: Sequence[Document], now: datetime) -> str:
    """The folder that holds a series, as it would be named today."""
    folder, name, _ = _split(_redated(series, now)[-1])
    return posixpath.dirname(posixpath.join(folder, name).replace("\0", ""))


def next_path(series: Sequence[Document], title: str, now: datetime, number: str | None = None) -> str | None:
    """The path after the last of `series`; None if it has no name of its own to go by, as "RETRO.md" has none."""
    paths = [_split(path) for path in _redated(series, now)]
    names = [_pieces(name) for _, name, _ in paths]
    model = _model(names)
    folder, name, after = paths[model]
    if is_generic(name):
        return None
    head, free, tail = _fixed_parts(names[model], names[-MOST_COMPARED:])
    following = number or _next_number(series, names, _lead(names[model]), now)
    fixed, words = _renumbered([*head, *tail], name_words(title), following, keep=bool(number))
    head, tail = fixed[: len(head)], fixed[len(head) :]
    middle = _titled(words, free, fixed) if free else []
    stem = "".join(piece.gap + piece.text for piece in [*head, *middle, *tail]).lstrip("-_ .")
    if not middle and not any(piece.kind != "word" for piece in fixed):
        stem = "-".join(filter(None, (f"{now:%Y-%m-%d}", stem)))
    return posixpath.join(folder, stem + after).replace("\0", "")


def _model(names: list[list[_Piece]]) -> int:
    """Which name to follow: the latest of those that begin as most of the recent ones do."""
    starts = [[piece.text if piece.kind == "date" else piece.kind for piece in name[:1]] for name in names]
    recent = starts[-MOST_COMPARED:]
    usual = max(reversed(recent), key=recent.count)
    return max(at for at, start in enumerate(starts) if start == usual)


def _redated(series: Sequence[Document], now: datetime) -> list[str]:
    """Each path with today's date, between NULs, in place of each date that it has."""
    forms = [*WHOLE_DATES, *_own_date_form(series), MONTH]
    return [_with_dates(document.path, forms, now) for document in series]


def _with_dates(path: str, forms: Sequence[DateForm], now: datetime) -> str:
    is_weekly = WEEK.search(path) and YEAR.search(path)  # with no year, "W27" may count a project's own weeks
    # A week goes with its own year: 1 January 2027 is in 2026-W53.
    for form in (*forms, (YEAR, "%G" if is_weekly else "%Y")):
        parts = path.split("\0")  # so that one form does not read another's result
        parts[::2] = [_with_date(part, form, now) for part in parts[::2]]
        path = "\0".join(parts)
    if "\0" in path:
        path = QUARTER.sub(lambda found: f"\0{found[0][0]}{(now.month + 2) // 3}\0", path)
    return WEEK.sub(lambda found: f"\0{found['word']}{now:%V}\0", path) if is_weekly else path


def _with_date(text: str, form: DateForm, day: datetime) -> str:
    pattern, spelling = form
    return pattern.sub(lambda found: f"\0{day.strftime(spelling).replace('_', found[1])}\0", text)


def _own_date_form(series: Sequence[Document]) -> list[DateForm]:
    """The order of day, month and year that gives most documents the names that they have."""
    fits: Counter[DateForm] = Counter()
    for document in series:
        for form in AMBIGUOUS_DATES:
            if document.date and form[0].search(document.path):
                respelt = _with_date(document.path, form, datetime.fromisoformat(document.date))
                fits[form] += respelt.replace("\0", "") == document.path
    return [form for form, number in fits.most_common(1) if number]


def _split(path: str) -> tuple[str, str, str]:
    """The folder that stays, the name that changes, and what follows that: an ending, or "/RETRO.md"."""
    ending = MARKDOWN_ENDING.search(path)
    stem, after = (path[: ending.start()], ending[0]) if ending else (posixpath.splitext(path)[0], ".md")
    folder, name = _last_part(stem)
    if is_generic(name) and DIGITS.search(_last_part(folder)[1]):
        after = f"/{name}{after}"
        folder, name = _last_part(folder)
    return folder, name, after


def _last_part(path: str) -> tuple[str, str]:
    """As `posixpath.split`, but a date such as "2026/07/03" stays whole."""
    slashes = [at for at, char in enumerate(path) if char == "/" and path.count("\0", 0, at) % 2 == 0]
    return (path[: slashes[-1]], path[slashes[-1] + 1 :]) if slashes else ("", path)


def _pieces(name: str) -> list[_Piece]:
    kinds: tuple[Literal["date", "number", "word"], ...] = ("date", "number", "word")
    return [_Piece(found["gap"], kind, found[kind]) for found in PIECE.finditer(name) for kind in kinds if found[kind]]


def _fixed_parts(name: list[_Piece], others: list[list[_Piece]]) -> tuple[list[_Piece], list[_Piece], list[_Piece]]:
    """What every name begins with, the words that are this one's own, and what every name ends with."""
    uses = Counter(word for other in others for word in {piece.text.lower() for piece in other})

    def is_fixed(at: int) -> bool:
        piece = name[at]
        if piece.kind != "word" or KIND_WORD.fullmatch(piece.text):
            return True
        if len(others) > 1:
            return uses[piece.text.lower()] * 2 > len(others) and piece.text.lower() not in MONTH_NUMBERS
        return at + 1 < len(name) and name[at + 1].kind != "word" and not any(p.kind == "date" for p in name[:at])

    own = [at for at in range(len(name)) if not is_fixed(at)]
    if not own:
        return name, [], []
    end = own[-1] + 1
    while end < len(name) and name[end].kind == "number":
        end += 1  # the "4" of "…-phase-4" belongs to the words
    return name[: own[0]], name[own[0] : end], name[end:]


def _next_number(series: Sequence[Document], names: list[list[_Piece]], lead: list[str], now: datetime) -> str:
    """One more than the highest after `lead`. Where that ends in a year, each year starts anew."""
    numbers, is_yearly = [0], lead[-1:] == [str(now.year)]
    for document, name in zip(series, names, strict=True):
        is_numbered = _lead(name) == lead and len(name) > len(lead)
        if is_numbered and (not is_yearly or str(now.year) in document.path):
            numbers.append(int(name[len(lead)].text.partition(".")[0]))
    return str(max(numbers) + 1)


def _lead(name: list[_Piece]) -> list[str]:
    """What comes before a name's first number."""
    return [piece.text.lower() for piece in takewhile(lambda piece: piece.kind != "number", name)]


def _renumbered(pieces: list[_Piece], title: str, number: str, *, keep: bool) -> tuple[list[_Piece], str]:
    """The pieces with their new number, and what is left of the title. "Sprint 14" has a number of its own."""
    at = next((at for at, piece in enumerate(pieces) if piece.kind == "number"), None)
    if at is None:
        return pieces, title
    pieces, named = list(pieces), NUMBERED_TITLE.fullmatch(title)
    if named and at and not keep and (label := _label_for(named["word"], pieces[at - 1])):
        pieces[at - 1], number, title = label, named["number"], named["rest"]
    width = len(pieces[at].text) if pieces[at].text.startswith("0") else 1
    pieces[at] = replace(pieces[at], text=number.zfill(width))
    return pieces, title


def _label_for(word: str, label: _Piece) -> _Piece | None:
    """What is to stand before the title's own number. None when the title counts something else than the names do."""
    if label.kind != "word":
        return None
    if word.lower().startswith(label.text.lower()) or KIND_WORD.fullmatch(label.text):
        return label
    return replace(label, text=_cased(word, label.text)) if len(label.text) > 3 else None


def _cased(word: str, like: str) -> str:
    if like.isupper():
        return word.upper()
    return word.capitalize() if like.istitle() else word.lower()


def _titled(title: str, free: list[_Piece], fixed: list[_Piece]) -> list[_Piece]:
    """The title's words, joined and cased as the last name's own words are."""
    said = {piece.text.lower() for piece in fixed if KIND_WORD.fullmatch(piece.text)}
    words = [word for word in slug(title).split("-") if word and word not in said]
    if not words:
        return []
    gaps = Counter(piece.gap for piece in free[1:] if piece.gap in ("-", "_", " "))
    text = (gaps.most_common(1)[0][0] if gaps else "-").join(words)
    if free[0].text[0].isupper() and WORD.match(text):
        text = text[0].upper() + text[1:]
    return [_Piece(free[0].gap or "-", "word", text)]
