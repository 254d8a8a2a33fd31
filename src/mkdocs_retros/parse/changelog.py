"""A changelog's versions, and the issues and commits that each names."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_retros.text.mentions import named_issues

LONGEST_LINE = 2000
SHORT_HASH = 7
# "CHANGELOG.md", "docs/CHANGES.rst", "HISTORY", "release-notes.md"
FILE_NAME = re.compile(r"(?i)(?:change-?log|changes|history|news|releases|release[-_]?notes)(?:\.(?:md|mdx|rst|txt))?")
# the version that opens a heading: "[1.4.0] - 2026-03-04", "v2.0.0-rc.1", "Version 1.4", "shop 2026.3", "shop@1.4.0"
VERSION = re.compile(
    r"\W{0,4}(?:[\w@/.-]{1,60}[ @:]\W{0,2}){0,2}?(v?\d{1,4}(?:\.\d{1,6}){1,3}(?:[-+]?[A-Za-z][\w.]*)?)(?![\w.]*\w)"
)
# "Unreleased", "1.5.0 (not yet released)", "Next"
UNRELEASED = re.compile(r"(?i)\b(?:unreleased|not (?:yet )?released|upcoming|in development|tbd|next)\b")
# "2026-03-04"
DATE = re.compile(r"\b20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])\b")
# "## 1.4.0"
HEADING = re.compile(r"(#{1,6}) ")
# the line under a title in reStructuredText
UNDERLINE = re.compile(r"([=~^-])\1{2,}\s*")
# "[#12](https://github.com/acme/shop/issues/12)"
LINK = re.compile(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,500})\)")
# "99dae2c", but not "1234567" or "defaced"
HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b")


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


def read_changelog(text: str) -> Changelog:
    """What is under "Unreleased", or under no version, is left out."""
    sections = _oldest_first([section for section in _sections(text.split("\n")) if section.version])
    by_issue, by_hash = defaultdict(list), {}
    for place, section in reversed(list(enumerate(sections))):
        for number, written in section.lines:
            line = ChangelogEntry(place, number, written)
            for id in named_issues(written):
                by_issue[id].append(line)
            by_hash.update({sha[:SHORT_HASH]: line._replace(text="") for sha in HASH.findall(written)})
    return Changelog([(section.version, section.date) for section in sections], dict(by_issue), by_hash)


def _sections(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    current, in_code = None, False
    for number, (written, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        line = LINK.sub(r"\1", written[:LONGEST_LINE])
        in_code ^= line.startswith("```")
        level = None if in_code else _level(line, below)
        if level and (current is None or level <= current.level or _is_next_version(line, current)):
            current = _section(line.lstrip("# "), level)
            sections += [current] if current else []
        elif current and line.strip() and not (line.startswith("[") and "]: " in line):
            current.lines.append((number, line))
    return sections


def _level(line: str, below: str) -> int | None:
    if heading := HEADING.match(line):
        return len(heading[1])
    underline = UNDERLINE.fullmatch(below[:LONGEST_LINE]) if line[:1].strip() and not line.startswith("- ") else None
    return "=-~^".index(underline[1]) + 1 if underline else None


def _is_next_version(line: str, current: _Section) -> bool:
    """Some tools head a patch release one level down: "### [1.4.1] (2026-03-05)"."""
    title = line.lstrip("# [")
    return (
        title.lstrip("v")[:1].isdigit() and bool(VERSION.match(title)) and bool(DATE.search(title) or not current.date)
    )


def _section(title: str, level: int) -> _Section | None:
    version, date = VERSION.match(title), DATE.search(title)
    if UNRELEASED.search(title) and not date:
        return _Section("", None, level, [])
    return _Section(version[1], date[0] if date else None, level, []) if version else None


def _oldest_first(sections: list[_Section]) -> list[_Section]:
    """Nearly every changelog is newest first."""
    if (
        len(sections) > 1
        and _numbers(sections[0]) < _numbers(sections[-1])
        and _numbers(sections[0]) < _numbers(sections[1])
    ):
        return sections
    return sections[::-1]


def _numbers(section: _Section) -> list[int]:
    release = section.version.lstrip("v").partition("-")[0]
    return [int(part) for part in release.split(".") if part.isdecimal() and len(part) < 10]
