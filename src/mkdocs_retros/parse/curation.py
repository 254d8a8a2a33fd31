"""From the text of a reader's two files to decisions. What is wrong is reported, and the rest is kept."""

import re
from collections.abc import Iterator
from datetime import date

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from mkdocs_retros.diagnostics import Refused, Report, quoted
from mkdocs_retros.model.curation import (
    DECISIONS_FILE,
    LISTS,
    THEMES_FILE,
    CuratedTheme,
    Curation,
    Decision,
    Decisions,
    ListedId,
)
from mkdocs_retros.parse.front_matter import yaml_line, yaml_root
from mkdocs_retros.settings import slug

THEME_KEYS = ("name", "id", "group", "match", "items", "changes", "fixed", "commit", "declined", "seen")
OPTIONAL_KEYS = {"files": ("opening",), "headings": (), "actions": ("text", "commit", "date", "seen")}
NULLS = ("", "~", "null")
# "3f9a1c2"
COMMIT = re.compile(r"[0-9a-f]{7,64}")


def parse_curation(text: str) -> Curation:
    """Every value is read as text, so the id `00123456` is not a number."""
    reader = _Reader(THEMES_FILE, "bad-themes")
    fields = reader.file(text, ("themes", "one_offs", "unsure"))
    themes = tuple(reader.themes(fields.get("themes")))
    one_offs, unsure = (reader.mentions(fields.get(key), f"`{key}`") for key in ("one_offs", "unsure"))
    return Curation(themes, one_offs, unsure, tuple(reader.report.found))


def parse_decisions(text: str) -> Decisions:
    """The decisions as they are written, whether or not their subjects exist."""
    reader = _Reader(DECISIONS_FILE, "bad-decisions")
    fields = reader.file(text, tuple(LISTS))
    files, headings, actions = (tuple(reader.decisions(fields.get(name), name)) for name in LISTS)
    return Decisions(files, headings, actions, tuple(reader.report.found))


def _is_null(node: Node | None) -> bool:
    """Whether a value is missing, or left empty."""
    return node is None or (isinstance(node, ScalarNode) and not node.style and node.value in NULLS)


class _Reader:
    def __init__(self, path: str, code: str) -> None:
        self.report, self._code = Report(path), code

    def complain(self, node: Node, message: str) -> None:
        self.report.add(yaml_line(node), self._code, message)

    def file(self, text: str, keys: tuple[str, ...]) -> dict[str, Node]:
        try:
            fields = self.mapping(yaml_root(text), "the file", ("version", *keys))
        except Refused as refusal:
            self.report.add(refusal.line, self._code, f"{refusal}, so nothing in it is used")
            return {}
        if self.text(fields.get("version"), "`version`") in (None, "1"):
            return fields
        self.complain(fields["version"], "only `version: 1` can be read, so nothing in this file is used")
        return {}

    def mapping(self, node: Node | None, what: str, keys: tuple[str, ...]) -> dict[str, Node]:
        if node is None or _is_null(node):
            return {}
        if not isinstance(node, MappingNode):
            self.complain(node, f"{what} should be a mapping, with the keys {', '.join(keys)}")
            return {}
        fields: dict[str, Node] = {}
        for key, value in node.value:
            name = key.value if isinstance(key, ScalarNode) else "?"
            if name not in keys:
                self.complain(key, f"{what} has an unknown key {quoted(name)}; the keys are {', '.join(keys)}")
            elif name in fields:
                self.complain(key, f"{what} has `{name}` twice, and only the first is used; join the two")
            else:
                fields[name] = value
        return fields

    def sequence(self, node: Node | None, what: str) -> list[Node]:
        if node is None or _is_null(node):
            return []
        if not isinstance(node, SequenceNode):
            self.complain(node, f"{what} should be a list")
            return []
        return list(node.value)

    def text(self, node: Node | None, what: str) -> str | None:
        if node is None or _is_null(node):
            return None
        if not isinstance(node, ScalarNode):
            self.complain(node, f"{what} should be text; put it in quotes")
            return None
        return " ".join(node.value.split()) or None

    def mentions(self, node: Node | None, what: str) -> tuple[ListedId, ...]:
        """A list of ids. One id may stand alone."""
        nodes = [node] if isinstance(node, ScalarNode) else self.sequence(node, what)
        written = ((self.text(one, f"each id of {what}"), one) for one in nodes)
        return tuple(ListedId(id.lower(), yaml_line(one)) for id, one in written if id)

    def decisions(self, node: Node | None, name: str) -> Iterator[Decision]:
        key, choices = LISTS[name]
        first_lines: dict[str, int] = {}
        for place, entry in enumerate(self.sequence(node, f"`{name}`")):
            fields = self.mapping(entry, f"an entry of `{name}`", (key, "is", *OPTIONAL_KEYS[name]))
            subject, answer = self.text(fields.get(key), f"`{key}`"), self.text(fields.get("is"), "`is`")
            if not subject or not answer or answer not in choices:
                self.complain(entry, f"an entry of `{name}` needs `{key}`, and `is` with one of {', '.join(choices)}")
            elif subject in first_lines:
                self.complain(entry, f"has the same `{key}` as line {first_lines[subject]}, which is the one used")
            else:
                first_lines[subject] = yaml_line(entry)
                yield Decision(
                    subject=fields[key].value if name == "files" else subject,  # a path may have two spaces in a row
                    answer=answer,
                    line=yaml_line(entry),
                    place=place,
                    opening=self.text(fields.get("opening"), "`opening`"),
                    commit=self._commit(fields.get("commit")),
                    date=self._day(fields.get("date"), "`date`"),
                    seen=tuple(one.id for one in self.mentions(fields.get("seen"), "`seen`")),
                )

    def _commit(self, node: Node | None) -> str | None:
        written = self.text(node, "`commit`")
        if node and written and not COMMIT.fullmatch(written.lower()):
            self.complain(node, "`commit` should be a hash of at least 7 digits")
            return None
        return written and written.lower()

    def _day(self, node: Node | None, what: str) -> str | None:
        written = self.text(node, what)
        if node and written:
            try:
                return date.fromisoformat(written).isoformat()
            except ValueError:
                self.complain(node, f"{what} should be a day, such as 2026-03-02")
        return None

    def themes(self, node: Node | None) -> Iterator[CuratedTheme]:
        first_lines: dict[str, int] = {}
        for entry in self.sequence(node, "`themes`"):
            if theme := self._theme(entry):
                if theme.id in first_lines:
                    where = f"line {first_lines[theme.id]}"
                    self.complain(entry, f"has the same id as the theme on {where}; join them, or give one an `id`")
                first_lines.setdefault(theme.id, theme.line)
                yield theme

    def _theme(self, node: Node) -> CuratedTheme | None:
        fields = self.mapping(node, "a theme", THEME_KEYS)
        name = self.text(fields.get("name"), "`name`")
        if not name:
            if isinstance(node, MappingNode):
                self.complain(node, "a theme needs a `name`, so this one is not used")
            return None
        if "commit" in fields and "fixed" not in fields:
            self.complain(fields["commit"], "`commit` needs `fixed`, with the day of that commit")
        if (self.text(fields.get("declined"), "`declined`") or "").lower() in ("true", "false", "yes", "no"):
            self.complain(fields.pop("declined"), "`declined` should be the reason, so it is not used")
        return CuratedTheme(
            id=slug(self.text(fields.get("id"), "`id`") or name) or "theme",
            name=name,
            line=yaml_line(node),
            group=self.text(fields.get("group"), "`group`"),
            match=self._pattern(fields.get("match")),
            items=self.mentions(fields.get("items"), "`items`"),
            changes=self.mentions(fields["changes"], "`changes`") if "changes" in fields else None,
            fixed=self._day(fields.get("fixed"), "`fixed`"),
            commit=self._commit(fields.get("commit")),
            declined=self.text(fields.get("declined"), "`declined`") or "",
            seen=tuple(one.id for one in self.mentions(fields["seen"], "`seen`")) if "seen" in fields else None,
        )

    def _pattern(self, node: Node | None) -> str | None:
        """One regular expression, or a list of them, as in the `themes` option."""
        if node is None:
            return None
        ways = node.value if isinstance(node, SequenceNode) else [node]
        pattern = "|".join(filter(None, (self.text(way, "`match`") for way in ways)))
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            self.complain(node, f"`match` is not a regular expression, so it is not used: {error}")
            return None
        return pattern or None
