"""What a file's front matter says about who may see it.

This does not wait for front matter that parses, or that stands where it should: a doubt keeps a file back.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

HEAD_BYTES = 64 * 1024
FENCES = ("---", "+++")
# blank lines, "<!-- markdownlint-disable -->", and the "```markdown" of a file saved from a chat
PREAMBLE = re.compile(r"(?:[\s\ufeff]++|<!--(?>.*?-->)|`{3,5}(?:markdown|md)\b)*+", re.DOTALL)
# "Title: Retry", which MkDocs reads as front matter without any fence
BARE_PAIR = re.compile(r"[\w-]{1,40}:")
# "draft: true", '  "draft" = yes', and the ", draft: true" of "{title: x, draft: true}"
PAIR = re.compile(
    r"""(?im)(?:^|[{,])[ \t]*+["']?(draft|publish(?:ed)?|password|level|obfuscate|exclude)["']?"""
    r"[ \t]*+[:=][ \t]*+([^,}\r\n]*+)"
)
# "true", '"Yes" # until Monday'
TRUE = re.compile(r"""(?i)["']?(?:true|yes|y|on|1)\b""")
# "false", '"No"'
FALSE = re.compile(r"""(?i)["']?(?:false|no)\b""")
# "export const metadata = {", which stands for front matter in MDX
MDX_EXPORT = re.compile(r"(?m)^export const (?:meta|metadata|front[mM]atter)\b[^={\n]{0,40}= *+(\{[^}]*+\}?)")
# ":draft: true", among the fields that stand for front matter in reStructuredText
DRAFT_FIELD, FIELDS_WITHIN = re.compile(r"(?im)^:draft:[ \t]*+(?:true|yes)\b"), 2000
# the words without which there is nothing to look for
MARK_WORDS = re.compile(r"(?i)draft|publish|password|level|obfuscate|exclude")
NOTHING = ("", '""', "''")


@dataclass(frozen=True)
class Marks:
    """None is "not stated", so that a folder's defaults can apply."""

    draft: bool | None = None
    password: bool | None = None
    level: bool | None = None  # a password by another name, but only on a site that encrypts pages
    unsearched: bool | None = None

    @property
    def private(self) -> bool:
        """Whether the text must stay out of all that we write, on any site."""
        return bool(self.draft or self.password)

    def over(self, defaults: "Marks") -> "Marks":
        """These marks, with `defaults` for what they do not state."""
        return Marks(**(vars(defaults) | {name: value for name, value in vars(self).items() if value is not None}))


def as_text(head: bytes) -> str:
    """The start of a file in any encoding, well enough to find ASCII keys in it."""
    return head.replace(b"\0", b"").decode("utf-8", "ignore")


def preamble_end(text: str) -> int:
    """Where the comments and blank lines that may stand above front matter end."""
    found = PREAMBLE.match(text)
    return found.end() if found else 0


def marks_of(text: str) -> Marks:
    """The marks in a file's front matter."""
    if DRAFT_FIELD.search(text, 0, FIELDS_WITHIN):
        return Marks(draft=True)
    marks = marks_in("\n".join(_front_lines(text[preamble_end(text) :])))
    exported = MDX_EXPORT.search(text, 0, FIELDS_WITHIN)
    if exported and "```" not in text[: exported.start()]:
        return marks.over(Marks(draft=marks_in(exported[1]).draft))
    return marks


def marks_in(block: str) -> Marks:
    """The marks in a block of YAML or TOML."""
    if not MARK_WORDS.search(block):
        return Marks()
    loaded = _mapping(block)
    # In sound YAML, an indented key belongs to something else, as in "pull_request:\n  draft: true".
    pairs = [(found[1], found[2]) for found in PAIR.finditer(block) if not loaded or found[0].startswith(found[1])]
    search = loaded.get("search")
    if isinstance(search, Mapping):
        pairs.append(("exclude", search.get("exclude", "")))
    pairs += [(key, value) for key, value in loaded.items() if isinstance(value, str)]

    def stated(*keys: str) -> list[str]:
        return [value.strip() for key, value in pairs if key.lower() in keys and isinstance(value, str)]

    # Jekyll and Obsidian say it the other way round.
    unpublished = any(map(FALSE.match, stated("publish", "published")))
    return Marks(
        draft=unpublished or _any_true(stated("draft")),
        password=_any_given(stated("password")),
        level=_any_given(stated("level", "obfuscate")),
        unsearched=_any_true(stated("exclude")) if "search" in block else None,
    )


def _front_lines(text: str) -> Iterator[str]:
    lines = iter(text.splitlines())
    first = next(lines, "")
    fenced = first.startswith(FENCES)
    if not (fenced or BARE_PAIR.match(first)):
        return
    yield first.lstrip("-+")
    after_blank = False
    for line in lines:
        is_prose = after_blank and (not fenced or line.startswith(("## ", "```")))
        if is_prose or line.rstrip() in (*FENCES, "..."):
            return
        after_blank = not line.strip()
        yield line


def _mapping(block: str) -> Mapping[str, Any]:
    """Empty unless the block is sound YAML that states all its keys in place."""
    try:
        # This loader builds only text, shares what an alias names, and fails cleanly on deep nesting.
        loaded = yaml.load(block, yaml.BaseLoader) if len(block) <= HEAD_BYTES else None
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return {}
    return loaded if isinstance(loaded, dict) and "<<" not in loaded else {}


def _any_true(values: list[str]) -> bool | None:
    return any(TRUE.match(value) for value in values) if values else None


def _any_given(values: list[str]) -> bool | None:
    return any(value not in NOTHING for value in values) if values else None
