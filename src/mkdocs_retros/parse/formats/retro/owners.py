"""Who owns an action. A bare word is taken for a name only where something shows that it is one."""

import re
from functools import cached_property

from mkdocs_retros.parse.formats.retro.actions import LONGEST_READ, fields
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import normal

# "@dana", and not the "@scope/package" of npm
HANDLE = re.compile(r"(?<![\w`.])@[A-Za-z][\w-]{0,38}(?![\w/-])")
_NAME = r"([A-ZÀ-Þ][a-zà-ÿ]{1,20}(?: [A-ZÀ-Þ][a-zà-ÿ]{0,20})?)"
# "Matt: figure out …", "[Dana] Write …", "Dana will write …", "… the runbook (Dana)", "… the runbook — Dana"
NAMED = (re.compile(rf"^\[?{_NAME}(?:[\]:] | (?:to|will) )"), re.compile(rf"(?:\(| [—–-] ){_NAME}\)?\.?$"))
# "Present: Dana, Mei"
NAMED_LINE = re.compile(r"^(\w[\w ]{1,20})[:：](.{1,400})$", re.MULTILINE)


class Owners:
    """The owners of one document's actions."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline

    def of(self, item: RawEntry) -> str | None:
        """By an "Owner" field or column, a handle, or a name at either end of the action's line."""
        words = self._outline.words
        if named := next((value.strip() for name, value in fields(item) if words.means(name, "owner")), None):
            return named if normal(named) and not words.means(named, "no_owner") else None
        if handle := HANDLE.search(" ".join(token.content for token in item.tokens if token.type == "text")):
            return handle[0]
        line = flat(item.opening[:LONGEST_READ])
        names = (found[1] for pattern in NAMED if (found := pattern.search(line)))
        return next((name for name in names if self._is_person(name)), None)

    def _is_person(self, name: str) -> bool:
        words, first = self._outline.words, name.split()[0]
        if words.means(first, "given_names"):
            return True
        return normal(first) in self._people and not words.means(first, "group_names")

    @cached_property
    def _people(self) -> set[str]:
        """The words of the lines and sections that say who took part, and of every handle."""
        words, said = self._outline.words, []
        for section in self._outline.sections:
            text = "\n".join(block.text for block in section.blocks)
            if words.means(section.title, "people"):
                said.append(text)
            said += [value for name, value in NAMED_LINE.findall(text) if words.means(name, "people")]
            said += HANDLE.findall(text)
        return set(normal(" ".join(said)).split())
