"""The options, validated once for the plugin, the command and `load()`."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pathspec

from mkdocs_retros.diagnostics import CODES

ROLES = ("win", "friction", "action", "change", "review", "other")
SEARCH_MODES = ("retros", "full", "off")
MOST_STEPS_UP = 2
Audience = Literal["public", "preview", "local"]

# "#0072b2", "teal"
COLOUR = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?|[a-z]{3,20}")
# "retros", "team/retros"
PREFIX = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*")
# the "user:token@" of "https://user:token@example.com/"
CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
# the " & " of "Docs & tests"
NOT_WORD = re.compile(r"[\W_]+")


class SettingsError(ValueError):
    """The root or an option is wrong. The message says which, and what would be right."""


@dataclass(frozen=True)
class Label:
    """A kind of friction."""

    name: str
    description: str = ""
    colour: str | None = None
    aliases: tuple[str, ...] = ()
    match: str | None = None


@dataclass(frozen=True)
class Tracker:
    """An issue tracker that some of the documents belong to."""

    name: str
    url: str
    paths: tuple[str, ...] = ()
    until: str | None = None


@dataclass(frozen=True)
class PinnedTheme:
    """A theme of every friction item that a pattern matches."""

    id: str
    name: str
    match: str


@dataclass(frozen=True)
class Redaction:
    """What is masked besides secrets, which always are."""

    home: bool = False
    email: bool = False
    patterns: tuple[str, ...] = ()


# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
DEFAULT_LABELS = (
    Label("missing-context", "Did not look at what already existed.", "#0072b2"),
    Label("premature-convergence", "Took the first idea without weighing others.", "#e69f00"),
    Label("wrong-abstraction", "Worked at the wrong level.", "#8c613c"),
    Label("scope-drift", "Did more than was asked, or something else.", "#cc79a7"),
    Label("rabbit-hole", "Chased symptoms instead of the cause.", "#56b4e9"),
    Label("instruction-violation", "Broke a stated rule.", "#d55e00"),
    Label("other", "Fits none of the other labels.", "#8d84ad"),
)


@dataclass(frozen=True)
class Host:
    """What the surrounding MkDocs project says, beyond our own options."""

    folder: Path | None = None
    site_name: str | None = None
    site_url: str | None = None
    repo_url: str | None = None
    edit_uri: str | None = None
    edit_uri_template: str | None = None
    directory_urls: bool = True
    docs_dir: Path | None = None
    site_dir: Path | None = None
    custom_dir: Path | None = None
    hides: Callable[[str], bool] | None = None  # given a whole path with forward slashes
    encrypts: bool = False  # a plugin puts pages behind passwords
    meta_file: str = ".meta.yml"  # holds the default front matter of its folder


def slug(text: str, most: int = 60) -> str:
    """Lower-case words joined by hyphens: safe as a label, a file name or part of a URL."""
    words = NOT_WORD.sub("-", text.lower()).strip("-")
    return words.encode()[:most].decode(errors="ignore").strip("-")


def composed(name: str) -> str:
    """A name as git and editors write it (NFC). A disk may give the same name decomposed."""
    return unicodedata.normalize("NFC", name)


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A test of paths against gitignore-style globs."""
    spec = pathspec.GitIgnoreSpec.from_lines(map(composed, globs))
    return lambda path: bool(spec.patterns) and spec.match_file(composed(path))


def _one_of(value: object, where: str, allowed: Iterable[str]) -> str:
    choices = list(allowed)
    if value in choices:
        return str(value)
    near = difflib.get_close_matches(str(value), choices, n=1)
    advice = f"did you mean '{near[0]}'?" if near else f"expected one of {', '.join(choices)}"
    raise SettingsError(f"{where}: '{value}' is not known; {advice}")


def _mapping(value: object, where: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise SettingsError(f"{where}: expected a mapping of 'key: value', got {value!r}")
    return {str(key) if keys is None else _one_of(key, where, keys): item for key, item in value.items()}


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise SettingsError(f"{where}: expected text, got {value!r}")
    return value.strip()


def _texts(value: object, where: str) -> tuple[str, ...]:
    return tuple(_text(item, where) for item in (value if isinstance(value, list | tuple) else [value]))


def _globs(value: object, where: str) -> tuple[str, ...]:
    globs = tuple(line.strip().removeprefix("./") for text in _texts(value, where) for line in text.splitlines())
    try:
        matcher(globs)
    except (ValueError, re.error) as error:
        raise SettingsError(f"{where}: {error}") from None
    return globs


def _switch(value: object, where: str) -> bool:
    if not isinstance(value, bool):
        raise SettingsError(f"{where}: expected true or false, got {value!r}")
    return value


def _pattern(value: object, where: str) -> str:
    pattern = "|".join(_texts(value, where))
    try:
        re.compile(pattern)
    except re.error as error:
        raise SettingsError(f"{where}: '{pattern}' is not a regular expression: {error}") from None
    return pattern


def _prefix(value: object, where: str) -> str:
    prefix = _text(value, where).strip("/")
    if not PREFIX.fullmatch(prefix):
        raise SettingsError(f"{where}: expected a folder inside the site, such as 'retros', got {value!r}")
    return prefix


def _issue_url(value: object, where: str) -> str:
    url = CREDENTIALS.sub("", _text(value, where), count=1)  # every page would publish them
    if "{issue}" not in url or not url.startswith(("https://", "http://")):
        raise SettingsError(f"{where}: expected an http(s) URL with {{issue}} in it, got {url!r}")
    return url


def _named(value: object, where: str, keys: tuple[str, ...], short: str) -> list[tuple[str, str, dict[str, Any]]]:
    """Entries keyed by name, or listed with a `name` each. A bare value stands for the key `short`."""
    if isinstance(value, list):
        listed = [_mapping({"name": entry} if isinstance(entry, str) else entry, where) for entry in value]
        pairs = [(_text(entry.pop("name", None), f"{where}: name"), entry) for entry in listed]
    else:
        pairs = list(_mapping(value, where).items())
    entries, seen = [], {""}
    for name, entry in pairs:
        here = f"{where}.{name}"
        if slug(name) in seen:
            raise SettingsError(f"{here}: each name must have letters or digits, and differ from the others")
        seen.add(slug(name))
        entries.append((name, here, _mapping({short: entry} if isinstance(entry, str) else entry or {}, here, keys)))
    return entries


def _trackers(value: object, where: str) -> tuple[Tracker, ...]:
    trackers = []
    for name, here, entry in _named(value, where, ("url", "paths", "until"), "url"):
        try:
            until = date.fromisoformat(str(entry["until"])).isoformat() if entry.get("until") else None
        except ValueError:
            raise SettingsError(f"{here}.until: expected a date such as 2026-05-16, got {entry['until']!r}") from None
        paths = _globs(entry.get("paths", []), f"{here}.paths")
        trackers.append(Tracker(name, _issue_url(entry.get("url"), f"{here}.url"), paths, until))
    return tuple(trackers)


def _labels(value: object, where: str) -> tuple[Label, ...]:
    labels = {label.name: label for label in DEFAULT_LABELS}
    keys = ("description", "aliases", "colour", "color", "match")
    for name, here, entry in _named(value, where, keys, "description"):
        label = labels.get(slug(name), Label(slug(name)))
        colour = entry.get("colour", entry.get("color", label.colour))
        if (colour or entry.keys() & {"colour", "color"}) and not COLOUR.fullmatch(str(colour)):
            raise SettingsError(f"{here}.colour: expected a quoted colour such as '#0072b2', got {colour!r}")
        labels[label.name] = replace(
            label,
            colour=colour,
            description=_text(entry["description"], here) if "description" in entry else label.description,
            aliases=tuple(map(slug, _texts(entry.get("aliases", []), f"{here}.aliases"))),
            match=_pattern(entry["match"], f"{here}.match") if "match" in entry else None,
        )
    return tuple(sorted(labels.values(), key=lambda label: label.name == "other"))


def _headings(value: object, where: str) -> tuple[tuple[str, str], ...]:
    return tuple(
        (_one_of(role.removesuffix("s"), where, ROLES), heading)
        for role, headings in _mapping(value, where).items()
        for heading in _texts(headings, f"{where}.{role}")
    )


def _themes(value: object, where: str) -> tuple[PinnedTheme, ...]:
    themes = tuple(
        PinnedTheme(slug(_text(entry.get("id", name), here)), name, _pattern(entry.get("match"), f"{here}.match"))
        for name, here, entry in _named(value, where, ("id", "match"), "match")
    )
    if len({theme.id for theme in themes} - {""}) < len(themes):
        raise SettingsError(f"{where}: each id must have letters or digits, and differ from the others")
    return themes


def _ignore(value: object, where: str) -> tuple[str, ...]:
    rules = _texts(value, where)
    for rule in rules:
        code, _, glob = rule.partition(":")
        _one_of(code, where, CODES)
        _globs(glob or [], where)
    return rules


def _search(value: object, where: str) -> str:
    return _one_of("off" if value is False else value, where, SEARCH_MODES)  # YAML reads a bare `off` as false


def _redact(value: object, where: str) -> Redaction:
    if isinstance(value, bool):
        return Redaction(home=value, email=value)
    given = _mapping(value, where, ("home", "email", "patterns"))
    patterns = _texts(given.get("patterns", []), f"{where}.patterns")
    return Redaction(
        home=_switch(given.get("home", False), f"{where}.home"),
        email=_switch(given.get("email", False), f"{where}.email"),
        patterns=tuple(_pattern(pattern, f"{where}.patterns") for pattern in patterns),
    )


def _rules(value: object, where: str) -> bool | tuple[str, ...]:
    return value if isinstance(value, bool) else _globs(value, where) or False


def _read_by(reader: Callable[[object, str], Any]) -> dict[str, Any]:
    return {"reader": reader}


@dataclass(frozen=True)
class Settings:
    """Each option, with its type, its default and what checks it. The plugin's own schema is made from this."""

    root: Path
    """Where to look."""
    include: tuple[str, ...] = field(default=(), metadata=_read_by(_globs))
    """Globs that replace the tests of name, content and gitignore."""
    exclude: tuple[str, ...] = field(default=(), metadata=_read_by(_globs))
    """Globs to leave out."""
    prefix: str = field(default="retros", metadata=_read_by(_prefix))
    """Where the pages are in the site."""
    title: str = field(default="Retros", metadata=_read_by(_text))
    """Their name in the navigation."""
    issue_url: str | None = field(default=None, metadata=_read_by(_issue_url))
    """A URL with `{issue}` in it."""
    trackers: tuple[Tracker, ...] = field(default=(), metadata=_read_by(_trackers))
    """Further trackers, for packages that have their own."""
    labels: tuple[Label, ...] = field(default=DEFAULT_LABELS, metadata=_read_by(_labels))
    """The usual labels, with those that the team adds or changes."""
    headings: tuple[tuple[str, str], ...] = field(default=(), metadata=_read_by(_headings))
    """The team's own headings, each after its role."""
    themes: tuple[PinnedTheme, ...] = field(default=(), metadata=_read_by(_themes))
    """Themes that are pinned by a pattern."""
    ignore: tuple[str, ...] = field(default=(), metadata=_read_by(_ignore))
    """Diagnostics to silence, as `code` or `code:glob`."""
    search: str = field(default="retros", metadata=_read_by(_search))
    """How much is indexed: one of `SEARCH_MODES`."""
    git: bool | None = field(default=None, metadata=_read_by(_switch))
    """Whether to publish the history. Unset, it is read, and a built site has only its dates and versions."""
    cache: bool = field(default=True, metadata=_read_by(_switch))
    """Whether to keep parsed files between runs."""
    redact: Redaction = field(default=Redaction(), metadata=_read_by(_redact))
    """What is masked besides secrets."""
    issue_state: str | None = field(default=None, metadata=_read_by(_text))
    """A JSON file of the tracker's issues, relative to the root."""
    rules: bool | tuple[str, ...] | None = field(default=None, metadata=_read_by(_rules))
    """Whether to publish instruction files, or globs that choose them. Unset, they are for local use only."""
    host: Host = Host()
    """Not an option: what the site around us says."""
    audience: Audience = "public"
    """Not an option: whether a site is being built, a site is being previewed, or a command is being answered."""


READERS: dict[str, Callable[[object, str], Any]] = {
    option.name: option.metadata["reader"] for option in fields(Settings) if option.metadata
}


def validate(options: Mapping[str, Any], folder: Path, host: Host) -> Settings:
    """Turn options as written in `mkdocs.yml` into settings. `root` is relative to `folder`."""
    written = _mapping(options, "retros", ("root", *READERS, "enabled"))
    # `enabled` is MkDocs's own, which it gives to every plugin.
    given = {key: value for key, value in written.items() if value is not None and key != "enabled"}
    root = (folder / _text(given.pop("root"), "root") if "root" in given else _usual_root(folder, host)).resolve()
    if not root.is_dir():
        raise SettingsError(f"root: {root} is not a folder")
    return Settings(root=root, host=host, **{key: READERS[key](value, key) for key, value in given.items()})


def _usual_root(folder: Path, host: Host) -> Path:
    """The folder of `mkdocs.yml`, or the nearest above it that holds `docs_dir`, within the same repository."""
    for place in (folder, *folder.parents[:MOST_STEPS_UP]):
        if host.docs_dir is None or host.docs_dir.is_relative_to(place):
            return folder if place == place.parent else place
        if (place / ".git").exists():
            break
    return folder
