"""The path that continues a series: today's date and the next number where the others have theirs.

Each path is first made a format for `strftime`, such as "notes/epic-8-retro-%Y-%m-%d.md".
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.document import Document
from mkdocs_retros.settings import slug
from mkdocs_retros.text.dates import MONTH_NUMBERS, find_moment
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import means

# "postmortems/", "incident-reports/"
INCIDENT_PATH = re.compile(r"(?i)post[-_ ]?mortem|incident|outage")
# the "sprint" and the "4" of "sprint-4"
WORD, DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")
DATES = (
    (re.compile(r"(?<!\d)20\d{6}([-_T]?)\d{6}(?!\d)"), r"%Y%m%d\1%H%M%S"),  # "20260703-094842"
    (re.compile(r"(?<!\d)20\d\d([-_./]?)[01]\d\1[0-3]\d(?!\d)"), r"%Y\1%m\1%d"),  # "2026-07-03", "2026/07/03"
    (re.compile(r"(?<!\d)20\d\d/[01]\d([-_.])[0-3]\d(?!\d)"), r"%Y/%m\1%d"),  # "2026/07-03"
    (re.compile(r"(?<!\d)20\d\d([-_./])(?:0[1-9]|1[0-2])(?!\d)"), r"%Y\1%m"),  # "2026-07"
)
# "16-11-2024", "111624": only a document's own date tells in which order these are
AMBIGUOUS_DATES = [
    gap.join(f"%{part}" for part in order) for order in ("dmY", "mdY", "ymd", "dmy", "mdy") for gap in ("", *"-_.")
]
# "2025/", "2025-Q3/", "PM2025-002.md", but not a folder such as "2018.2-shop/"
YEAR = re.compile(r"(?<![\d.])20\d\d(?=/|[-_ ]?[QqWw]\d|(?!\d)[^/]*$)")
# the "3" of "2026-Q3"; the "W27" of "2026-W27", "2026W27" or "2026/retro-W27", also "KW27" and "week-27"
QUARTER = re.compile(r"(?<=[Qq])(?<![^\W_].)[1-4](?!\d)")
WEEK = re.compile(r"(?i)(?<![^\W\d_])([ck]?w|week[-_ ]?)[0-5]\d(?!\d)")
# the endings under which plain Markdown is at home; any other becomes ".md"
MARKDOWN_ENDING = re.compile(r"(?:\.html)?\.(?:md|markdown|qmd)(?:\.erb)?$")
# the " on " before the date in "Disk full on 2 March 2026"
LEADS_TO_DATE = re.compile(r"(?i)(?: (?:on|of|from|for|am|vom|du|le|del?|el|em))? ?$")
# "%Y-%m-%d", "Q%q", "4.5" or "sprint", with what parts it from the piece before
PIECE = re.compile(r"((?:[^\w%]|_|%%)*+)((?:[QqWw]?%\w[-_.]?)*[QqWw]?%\w|\d+(?:\.\d+)?|[^\W\d_]+)")
# "Sprint 14: checkout", "M8 plugins", "Epic #4.5"
NUMBERED_TITLE = re.compile(r"(?P<word>[^\W\d_]+)[ #]{0,2}(?P<number>\d{1,3}(?:\.\d+)?)(?![\w.])(?P<rest>.*)")
MOST_COMPARED, MOST_VOTERS = 8, 5


class _Piece(NamedTuple):
    gap: str
    text: str

    @property
    def kind(self) -> str:
        return "date" if "%" in self.text else "number" if self.text[0].isdigit() else "word"


def is_incident(document: Document) -> bool:
    """Whether a retro is a postmortem."""
    return document.incident is not None or bool(INCIDENT_PATH.search(posixpath.dirname(document.path)))


def is_kind_word(word: str) -> bool:
    """True of "retro" or "report", which say what a file is and not which one."""
    return means(word, "kind_words")


def _is_generic(name: str) -> bool:
    """Whether a file's name, such as "RETRO", leaves it to its folder to tell it from the others."""
    return not has_digit(name) and "%" not in name and all(map(is_kind_word, WORD.findall(name)))


def retros_of(linked: LinkedCorpus, *, incidents: bool) -> list[Document]:
    """The postmortems, or the other retros. Those of the folder that the user is in, if it has any."""
    documents = linked.corpus.documents
    retros = [one for one in documents if one.kind == "retro" and not one.mission and is_incident(one) == incidents]
    root, here = linked.settings.root, Path.cwd().resolve()
    folders = (folder for folder in (here, *here.parents) if root in folder.parents)
    nearby = ([retro for retro in retros if (root / retro.path).is_relative_to(folder)] for folder in folders)
    return next(filter(None, nearby), retros)


def usual_series(documents: Sequence[Document]) -> list[Document]:
    """The documents of the place that the team uses now, oldest first. Dated or numbered folders are one place."""
    ordered = sorted(documents, key=lambda document: natural(document.path))
    is_dated = sum(bool(document.date) for document in ordered) * 2 > len(ordered)
    if is_dated:
        ordered.sort(key=lambda document: document.date or "")
    places = defaultdict(list)
    for document in ordered:
        places[_place(document)].append(document)
    # An archive may be the larger folder, so only the latest documents vote.
    votes = Counter(map(_place, ordered[-MOST_VOTERS:] if is_dated else ordered))
    return places[max(votes, key=lambda place: (votes[place], len(places[place])), default="")]


def _place(document: Document) -> str:
    return DIGITS.sub("#", _split(document.path)[0])


def name_words(title: str) -> str:
    """A title without its date, which in a name would pass for the document's own."""
    moment = find_moment(title)
    if not moment:
        return title
    before, _, after = title.partition(moment.written)
    return f"{LEADS_TO_DATE.sub('', before)} {after}".strip()


def shared_folder(series: Sequence[Document], now: datetime) -> str:
    """The folder that holds a series, as it would be named today."""
    return _on(now, _split(_formats(series)[-1])[0])


def next_path(series: Sequence[Document], title: str, now: datetime, number: str | None = None) -> str | None:
    """The path after the last of `series`; None if it has no name of its own to go by, as "RETRO.md" has none."""
    paths = [_split(path) for path in _formats(series)]
    names = [[_Piece(*found) for found in PIECE.findall(name)] for _, name, _ in paths]
    # The latest name of those that begin as most of the recent ones do.
    starts = [name[0].kind if name else "" for name in names]
    model = max(range(len(names)), key=lambda at: (starts[-MOST_COMPARED:].count(starts[at]), at))
    folder, stem, ending = paths[model]
    if _is_generic(stem):
        return None
    head, own, tail = _fixed_parts(names[model], names[-MOST_COMPARED:])
    fixed, title = [*head, *tail], name_words(title)
    if (at := next((at for at, piece in enumerate(fixed) if piece.kind == "number"), None)) is not None:
        named, label = NUMBERED_TITLE.fullmatch(title), fixed[at - 1]
        if named and not number and at and (word := _label(label, named["word"])):
            fixed[at - 1], number, title = _Piece(label.gap, word), named["number"], named["rest"]
        number = number or _next_number(series, names, _lead(names[model]), now)
        fixed[at] = _Piece(fixed[at].gap, number.zfill(len(fixed[at].text) if fixed[at].text[0] == "0" else 1))
    pieces = [*fixed[: len(head)], *_titled(title, own, fixed), *fixed[len(head) :]]
    stem = "".join(piece.gap + piece.text for piece in pieces).lstrip("-_ .")
    if len(pieces) == len(fixed) and all(piece.kind == "word" for piece in fixed):
        stem = f"%Y-%m-%d-{stem}".rstrip("-")
    return _on(now, posixpath.join(folder, stem + ending))


def _on(day: datetime, path: str) -> str:
    return day.strftime(path.replace("%q", str((day.month + 2) // 3)))


def _formats(series: Sequence[Document]) -> list[str]:
    """Each path as a format, in which "%q" is the quarter."""
    paths = [document.path.replace("%", "%%") for document in series]
    days = [datetime.fromisoformat(document.date) if document.date else None for document in series]

    def with_own_day(form: str) -> list[str]:
        return [
            re.sub(rf"(?<!\d){re.escape(day.strftime(form))}(?!\d)", form, path) if day else path
            for day, path in zip(days, paths, strict=True)
        ]

    for pattern, form in DATES[:-1]:
        paths = [pattern.sub(form, path) for path in paths]
    paths = max(map(with_own_day, AMBIGUOUS_DATES), key=lambda dated: sum("%m" in path for path in dated))
    return [_with_periods(DATES[-1][0].sub(DATES[-1][1], path)) for path in paths]


def _with_periods(path: str) -> str:
    # With no year, "W27" may count a project's own weeks. A week goes with its own year: 1 January 2027 is in 2026-W53.
    if WEEK.search(path) and (YEAR.search(path) or "%Y" in path):
        return YEAR.sub("%G", WEEK.sub(r"\1%V", path))
    path = YEAR.sub("%Y", path)
    return QUARTER.sub("%q", path) if "%" in path else path


def _split(path: str) -> tuple[str, str, str]:
    """The folder that stays, the name that changes, and what follows that: an ending, or "/RETRO.md"."""
    ending = MARKDOWN_ENDING.search(path)
    stem, after = (path[: ending.start()], ending[0]) if ending else (posixpath.splitext(path)[0], ".md")
    folder, name = posixpath.split(stem)
    if _is_generic(name) and (has_digit(own_folder := posixpath.basename(folder)) or "%d" in own_folder):
        return posixpath.dirname(folder), own_folder, f"/{name}{after}"
    return folder, name, after


def _fixed_parts(name: list[_Piece], others: list[list[_Piece]]) -> tuple[list[_Piece], list[_Piece], list[_Piece]]:
    """What every name begins with, the words that are this one's own, and what every name ends with."""
    uses = Counter(word for other in others for word in {piece.text.lower() for piece in other})
    kinds = [piece.kind for piece in name]

    def is_own(at: int) -> bool:
        word = name[at].text.lower()
        if kinds[at] != "word" or is_kind_word(word):
            return False
        if len(others) > 1:
            return uses[word] * 2 <= len(others) or word in MONTH_NUMBERS
        return kinds[at + 1 : at + 2] in ([], ["word"]) or "date" in kinds[:at]

    own = [at for at in range(len(name)) if is_own(at)]
    start, end = (own[0], own[-1] + 1) if own else (len(name), len(name))
    while kinds[end : end + 1] == ["number"]:
        end += 1  # the "4" of "…-phase-4" belongs to the words
    return name[:start], name[start:end], name[end:]


def _label(last: _Piece, word: str) -> str | None:
    """What is to stand before a title's own number, as "sprint" does. None if the names count something else."""
    if word.lower().startswith(last.text.lower()) or is_kind_word(last.text):
        return last.text
    is_a_unit = last.kind == "word" and len(last.text) > len("ADR")
    return (word.capitalize() if last.text.istitle() else word.lower()) if is_a_unit else None


def _next_number(series: Sequence[Document], names: list[list[_Piece]], lead: list[str], now: datetime) -> str:
    """One more than the highest after `lead`. Where that ends in a year, each year starts anew."""
    numbers = [
        int(name[len(lead)].text.partition(".")[0])
        for document, name in zip(series, names, strict=True)
        if _lead(name) == lead and len(name) > len(lead) and (lead[-1:] != ["%y"] or str(now.year) in document.path)
    ]
    return str(max(numbers, default=0) + 1)


def _lead(name: list[_Piece]) -> list[str]:
    """What comes before a name's first number."""
    end = next((at for at, piece in enumerate(name) if piece.kind == "number"), len(name))
    return [piece.text.lower() for piece in name[:end]]


def _titled(title: str, own: list[_Piece], fixed: list[_Piece]) -> list[_Piece]:
    """The title's words, joined and cased as the last name's own words are."""
    kind_words = {piece.text.lower() for piece in fixed if is_kind_word(piece.text)}
    words = [word for word in slug(title).split("-") if word and word not in kind_words]
    if not (own and words):
        return []
    text = next((piece.gap for piece in reversed(own[1:]) if piece.gap in ("-", "_", " ")), "-").join(words)
    return [_Piece(own[0].gap or "-", text.capitalize() if own[0].text[0].isupper() else text)]
