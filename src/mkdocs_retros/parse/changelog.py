"""A changelog's versions, and the issues and commits that each names."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.markdown import HEADING, marking_code
from mkdocs_retros.text.mentions import HASH, named_issues
from mkdocs_retros.text.vocabulary import has

LONGEST_LINE = 2000
SHORT_HASH = 7
# "CHANGELOG.md", "docs/CHANGES.rst", "HISTORY", "release-notes.md"
FILE_NAME = re.compile(r"(?i)(?:change-?log|changes|history|news|releases|release[-_]?notes)(?:\.(?:md|mdx|rst|txt))?")
# the version that opens a heading, after any name: "[1.4.0] - 2026-03-04", "v2.0.0-rc.1", "1.4.0-0", "1.4.0.post1",
# "Version 1.4", "Acme Shop Admin 2026.3", "shop@1.4.0"
VERSION = re.compile(
    r"\W{0,4}(?P<name>(?:[\w@/.-]{1,120}[ @:]\W{0,2}){0,8}?)(?P<version>v?(?P<numbers>\d{1,4}(?:\.\d{1,6}){1,3})"
    r"(?:(?:[-+.]?[A-Za-z]|-\d{1,3}\b(?!-))(?:[.+]?\w)*+)?)(?![\w.]*\w)"
)
# A longer name is a sentence, unless it has capitals or its heading has a date: "How to upgrade from 1.3".
MOST_WORDS_IN_ANY_NAME = 2
# So many links to one repository's issues make it the changelog's own, as under the name that it had before.
FEWEST_OWN_LINKS = 5
# the line under a title in reStructuredText
UNDERLINE = re.compile(r"([=~^-])\1{2,}\s*")
# "[#12](https://github.com/acme/shop/issues/12)", or "[#12]" with its address further down
LINK = re.compile(r"\[([^\[\]]{1,200})\](?:\(([^()\s]{1,500})\))?")
# "[#12]: https://github.com/acme/shop/issues/12"
DEFINITION = re.compile(r"^\[([^\[\]\n]{1,200})\]: +(\S+)", re.MULTILINE)
# the "github.com/acme/shop" of "https://github.com/acme/shop/issues/12"
ISSUE_URL = re.compile(r"://([^\s()]{1,200}?)(?:/-)?/(?:issues|pulls?|merge_requests|pull-requests)/\d")
# the same of "## [1.4.0](https://github.com/acme/shop/compare/v1.3.0...v1.4.0)", or of such a definition
VERSION_URL = re.compile(r"^[#\[].{1,300}?://([^\s()]{1,200}?)(?:/-)?/(?:compare|releases|tags)/", re.MULTILINE)


class ChangelogEntry(NamedTuple):
    """An entry of a changelog."""

    version: int  # the place of its version, oldest first
    number: int
    text: str


@dataclass(frozen=True)
class Changelog:
    """The released versions, each with its date, and their entries by what those name."""

    versions: list[tuple[str, str | None]]
    by_issue: dict[str, list[ChangelogEntry]]
    by_hash: dict[str, ChangelogEntry]  # the first SHORT_HASH characters


@dataclass
class _Section:
    version: str  # empty for what is not released yet
    date: str | None
    level: int
    lines: list[tuple[int, str]]


def is_changelog(path: str) -> bool:
    """Whether a file is named like one."""
    return bool(FILE_NAME.fullmatch(path, path.rfind("/") + 1))


def read_changelog(text: str, repo_url: str | None = None) -> Changelog:
    """What is under "Unreleased" or under no version is left out, and so are the issues of other repositories."""
    sections = _oldest_first([section for section in _sections(_plain_lines(text, repo_url)) if section.version])
    by_issue, by_hash = defaultdict(list), {}
    for place, section in reversed(list(enumerate(sections))):
        for number, written in section.lines:
            line = ChangelogEntry(place, number, written)
            for id in named_issues(written):
                by_issue[id].append(line)
            by_hash.update({sha[:SHORT_HASH]: line._replace(text="") for sha in HASH.findall(written)})
    return Changelog([(section.version, section.date) for section in sections], dict(by_issue), by_hash)


def _plain_lines(text: str, repo_url: str | None) -> list[str]:
    """The lines with each link as its words, or as nothing if it leads to another repository's issue."""
    own, defined = _own_repositories(text, repo_url), dict(DEFINITION.findall(text))

    def words(link: re.Match[str]) -> str:
        issue = ISSUE_URL.search(link[2] or defined.get(link[1], ""))
        if issue and issue[1].lower() not in own:
            return ""
        return link[1] if link[2] else link[0]

    return ["" if DEFINITION.match(line) else LINK.sub(words, line[:LONGEST_LINE]) for line in text.split("\n")]


def _own_repositories(text: str, repo_url: str | None) -> set[str]:
    """The site's, those that the versions link to, and the one whose issues are linked most."""
    own = {*VERSION_URL.findall(text), (repo_url or "").partition("://")[2].rstrip("/")}
    most_linked = Counter(ISSUE_URL.findall(text)).most_common(1)
    own |= {name for name, links in most_linked if links >= FEWEST_OWN_LINKS or not repo_url}
    return {name.lower() for name in own}


def _sections(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    current = None
    for number, ((line, is_code), below) in enumerate(zip(marking_code(lines), [*lines[1:], ""], strict=True), 1):
        level = None if is_code else _level(line, below)
        if level and (current is None or level <= current.level or _is_next_version(line, current)):
            current = _section(line.lstrip("# "), level)
            sections += [current] if current else []
        elif current and line.strip():
            current.lines.append((number, line))
    return sections


def _level(line: str, below: str) -> int | None:
    if heading := HEADING.match(line):
        return len(heading[1])
    underline = UNDERLINE.fullmatch(below) if line[:1].strip() and not line.startswith("- ") else None
    return "=-~^".index(underline[1]) + 1 if underline else None


def _is_next_version(line: str, current: _Section) -> bool:
    """Some tools head a patch release one level down: "### [1.4.1] (2026-03-05)"."""
    title = line.lstrip("# [")
    section = _section(title, current.level) if title.lstrip("v")[:1].isdigit() else None
    return bool(section and (section.date or not current.date))


def _section(title: str, level: int) -> _Section | None:
    found = VERSION.match(title)
    rest = title.replace(found["version"], " ", 1) if found else title  # "2026.3.4" is no date, nor "2.0-next" to come
    moment = find_moment(rest)
    if has(rest, "unreleased") and not moment:
        return _Section("", None, level, [])
    if not found:
        return None
    name = found["name"].split()
    if len(name) > MOST_WORDS_IN_ANY_NAME and not moment and any(map(str.islower, name[:-1])):
        return None
    return _Section(found["version"], moment.day if moment else None, level, [])


def _oldest_first(sections: list[_Section]) -> list[_Section]:
    """Nearly every changelog is newest first."""
    is_rising = len(sections) > 1 and _numbers(sections[0]) < min(_numbers(sections[1]), _numbers(sections[-1]))
    return sections if is_rising else sections[::-1]


def _numbers(section: _Section) -> list[int]:
    found = VERSION.match(section.version)
    return [int(part) for part in found["numbers"].split(".")] if found else []
