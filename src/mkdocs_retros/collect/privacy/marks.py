"""The marks by which an author says who may see a file: in its front matter, its opening lines or its path.

This does not wait for front matter that parses, or that stands where it should: a doubt keeps a file back.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from mkdocs_retros.collect.paths import folder_kind, name_words, stem_of
from mkdocs_retros.text.fields import named_values, short_value
from mkdocs_retros.text.markdown import KEY, marking_code, split_front_matter, without_preamble

HEAD_BYTES = 64 * 1024
# A document's own fields stand above its third section. Further down, "Status: draft" is an action's.
OPENING_LINES, OPENING_SECTIONS = 60, 2
LONGEST_LINE = 160  # of a title, or of a line of fields

YES, NO = {"true", "yes", "y", "on", "1"}, {"false", "no"}
PRIVATE_KEYS = {"private", "confidential", "internal", "restricted", "sensitive", "secret", "internal only"}
AUDIENCE_KEYS = {"visibility", "classification", "confidentiality", "sensitivity", "access", "audience", "distribution"}
AUDIENCE_KEYS |= {f"{what} classification" for what in ("data", "document", "information", "security")}
STATUS_KEYS = {"status", "document status", "report status", "postmortem status"}
STATUS_KEYS |= {"estado", "statut", "ステータス", "状態", "状态", "상태"}
DRAFT_WORDS = {"draft", "borrador", "rascunho", "brouillon", "entwurf", "ドラフト", "下書き", "草稿", "초안"}
PRIVATE_WORDS = {"private", "confidential", "internal", "restricted", "sensitive", "secret", "tlp"}
# Outside a field for it, a word such as "secret" is more often the subject than a mark.
PLAIN_WORDS = {"private", "confidential", "internal"}
# What may stand beside one of those: "For internal use only", but not "Internal error" or "Private method".
FILLER_WORDS = {"for", "use", "only", "strictly", "highly", "top", "company", "team", "and", "red", "amber", "strict"}
TELLING_WORDS = ("publi", "password", "level", "obfuscate", "exclude", *DRAFT_WORDS, *PRIVATE_WORDS)
# Not "internal", which is a folder of most Go programs.
PATH_WORDS = {"private", "confidential", "draft", "drafts"}
FOLDER_FILLER_WORDS = {"notes", "docs", "my", "team"}

# "draft: true", '  "draft" = yes', and the ", draft: true" of "{title: x, draft: true}"
PAIR = re.compile(r"""(?m)(?:^|[{,])[ \t]*+["']?([\w-]{1,30})["']?[ \t]*+[:=][ \t]*+([^,}\r\n]*+)""")
# "export const metadata = {", which stands for front matter in MDX
MDX_EXPORT = re.compile(r"(?m)^export const (?:meta|metadata|front[mM]atter)\b[^={\n]{0,40}= *+(\{[^}]*+\}?)")
# the "Draft" of "[Draft] Outage", "Draft: Outage", "Outage (Draft)" or "Outage — Draft"
TITLE_TAG = re.compile(r"(?:^|[\[(—–]| - )([^\[\]():—–]{1,40}?)(?=[\]):—–]| - |$)")
# "1:1 with Sam", "Sam / Ana one-on-one", "1on1 Sam", and not "11:15", "Sprint 1-1" or "a 1:1 mapping"
ONE_TO_ONE = re.compile(
    r"(?<![\w:.-])(?i:1:1|1[- ]?on[- ]?1|one[- ](?:on|to)[- ]one)s?(?!\w|[:.-]\w)"
    r"(?! (?!with|notes|meeting|between)[a-z])"
)
# the "1on1s" of a folder's name, and the "-one-on-one" that ends a file's
ONE_TO_ONE_NAME = re.compile(r"(?:^|-)(?:1-?on-?1|one-on-one|1:1)s?(?:-notes)?$")
# "internal" and "only" in "Internal_only"
WORD = re.compile(r"[^\W_]+")
NO_EMPHASIS = str.maketrans("", "", "*_`")

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Marks:
    """None is "not stated", so that a folder's defaults can apply."""

    draft: bool | None = None
    password: bool | None = None
    level: bool | None = None  # a password by another name, but only on a site that encrypts pages
    unsearched: bool | None = None
    restricted: str | None = None  # what says that it is private, confidential or the like; empty if that is denied
    draft_status: bool | None = None

    def reason(self, *, is_retro: bool) -> str | None:
        """Why the file is not to be published. A plan's status "Draft" only means that it is not yet approved."""
        if self.draft or self.password:
            return "it is a draft" if self.draft else "it has a password"
        return self.restricted or ("its status is draft" if is_retro and self.draft_status else None)

    def over(self, defaults: "Marks") -> "Marks":
        """These marks, with `defaults` for what they do not state."""
        return Marks(**(vars(defaults) | {name: value for name, value in vars(self).items() if value is not None}))


def marks_of(text: str) -> Marks:
    """The marks in a file's front matter, its title and the fields that it opens with."""
    text = without_preamble(text[:HEAD_BYTES])
    block = split_front_matter(text)
    if block and block.closed:
        pairs, text = _pairs(block.text), block.body
    else:
        # MkDocs reads "Title: Retry" as front matter without any fence.
        is_front = text.startswith(("---", "+++")) or KEY.match(text)
        pairs = _pairs(text.lstrip("-+\n").partition("\n\n")[0]) if is_front else []
    opening = "\n".join(text.lstrip("\n").split("\n", OPENING_LINES)[:OPENING_LINES])
    if (
        "export const" in opening
        and (exported := MDX_EXPORT.search(opening))
        and "```" not in opening[: exported.start()]
    ):
        pairs += _pairs(exported[1])
    return _marks(pairs, list(_opening_fields(opening)))


def marks_in(block: str) -> Marks:
    """The marks in a block of YAML or TOML."""
    return _marks(_pairs(block), [])


def marked_segment(path: str) -> str | None:
    """The folder, or the file's own name, that says that it is private, a draft or the notes of a 1:1."""
    *folders, name = path.split("/")
    ending = name_words(stem_of(name)).rstrip(")]")
    if WORD.findall(f"x {ending}")[-1] in PATH_WORDS - {"drafts"} or ONE_TO_ONE_NAME.search(ending):
        return name
    return next(filter(_is_marked_folder, folders), None)


def _is_marked_folder(name: str) -> bool:
    """True of "_drafts" and "private-retros", and not of "private-keys"."""
    words = set(WORD.findall(name_words(name)))
    if words.isdisjoint(PATH_WORDS):
        return bool(ONE_TO_ONE_NAME.search(name_words(name)))
    return all(word.isdecimal() or folder_kind(word) for word in words - PATH_WORDS - FOLDER_FILLER_WORDS)


def _pairs(block: str) -> Pairs:
    """The top-level keys, each with its value, or once with each of a list of values."""
    loaded = _mapping(block)
    # In sound YAML, an indented key belongs to something else, as in "pull_request:\n  draft: true".
    pairs = [(found[1], found[2]) for found in PAIR.finditer(block) if not loaded or found[0].startswith(found[1])]
    if isinstance(search := loaded.get("search"), Mapping):
        pairs.append(("search exclude", str(search.get("exclude", ""))))
    for key, value in loaded.items():
        pairs += [(key, item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    return pairs


def _mapping(block: str) -> Mapping[str, Any]:
    """Empty unless the block is sound YAML that states all its keys in place."""
    if not any(map(block.lower().__contains__, TELLING_WORDS)):
        return {}  # it has no mark, and YAML is slow
    try:
        # This loader builds only text, shares what an alias names, and fails cleanly on deep nesting.
        loaded = yaml.load(block, yaml.BaseLoader) if len(block) <= HEAD_BYTES else None
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return {}
    return loaded if isinstance(loaded, dict) and "<<" not in loaded else {}


def _opening_fields(opening: str) -> Iterator[tuple[str, str]]:
    """The title, the fields below it, and each heading with the line under it, as in "### Status" and "Draft"."""
    prose = (line for line, is_code in marking_code(opening.split("\n")) if not is_code and not line.startswith("    "))
    lines = [line.strip() for line in prose if line.strip(" |:-=")]
    sections, telling = 0, list(filter(opening.lower().__contains__, TELLING_WORDS))
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        is_title = line.startswith("# ") and not sections
        if is_title or (number == 0 and len(line) <= LONGEST_LINE):
            yield "title", _plain(line)
        sections += line.startswith("#") and not is_title
        if sections > OPENING_SECTIONS and not line.startswith("#"):
            continue
        start = line[:LONGEST_LINE].lower()
        if not ("status" in start or any(map((start + below[:LONGEST_LINE].lower()).__contains__, telling))):
            continue  # nearly every line: this runs on each version of each document
        plain = _plain(line)
        if line.startswith("#"):
            yield plain, below
        elif not sections and (line.startswith(("**", "__", ">")) or plain[:5].isupper()):
            yield "banner", plain
        if sections > OPENING_SECTIONS:
            continue
        yield from ((field.name, field.value) for field in named_values(plain))
        if line.startswith("|"):  # a name stands beside its value, or above it
            cells = plain.strip("|").split("|")
            yield from (
                *pairwise(cells),
                *zip(cells, below.strip("|").split("|") if len(cells) > 2 else (), strict=False),
            )


def _plain(line: str) -> str:
    """Without its markup. A bold name in the middle of a line opens a field of its own."""
    return line[:LONGEST_LINE].replace(" **", " · ").translate(NO_EMPHASIS).lstrip("#>:·- ")


def _marks(front: Pairs, fields: Pairs) -> Marks:
    values: dict[str, list[str]] = {}
    for key, value in (*front, *fields):
        values.setdefault(" ".join(WORD.findall(key.lower())), []).append(value)

    def says(answers: set[str], *keys: str) -> bool | None:
        stated = [_clause(value) for key in keys for value in values.get(key, ())]
        return any(len(words) == 1 and words[0] in answers for words in stated) if stated else None

    def given(*keys: str) -> bool | None:
        stated = [value.strip("\"' ") for key, value in front if key.lower() in keys]
        return any(stated) if stated else None

    # A title may only seem to be a mark, and `public: true` says so.
    titles = [] if says(YES, "public") else [title.strip("\"' ") for title in values.get("title", ())]
    tags = [tag for title in titles for tag in TITLE_TAG.findall(title)] + values.get("banner", [])
    statuses = [status for key in STATUS_KEYS for status in values.get(key, ())[:1]]
    restrictions = {
        **{f"it is marked {key}": says(YES, key) for key in sorted(PRIVATE_KEYS & values.keys())},
        **{
            f"its {key} is not public": _any_private(values[key], PRIVATE_WORDS)
            for key in sorted(AUDIENCE_KEYS & values.keys())
        },
        "it is marked as not public": says(NO, "public"),
        "its title or first lines say that it is not public": _any_private([*tags, *statuses], PLAIN_WORDS) or None,
        "it is tagged confidential or private": _any_private(values.get("tags", ()), PLAIN_WORDS - {"internal"})
        or None,
        "it is the notes of a 1:1": any(map(ONE_TO_ONE.search, titles)) or None,
    }
    denied = "" if False in restrictions.values() else None
    is_draft_status = any(DRAFT_WORDS & {*_clause(s)[:1]} for s in statuses) or ["draft"] in map(_clause, tags)
    return Marks(
        # Jekyll and Obsidian say it the other way round.
        draft=says(NO, "publish", "published") or says(YES, "draft"),
        password=given("password"),
        level=given("level", "obfuscate"),
        unsearched=says(YES, "search exclude"),
        restricted=next((reason for reason, holds in restrictions.items() if holds), denied),
        draft_status=is_draft_status or (False if statuses else None),
    )


def _clause(value: str) -> list[str]:
    """The first words of a value, in lower case."""
    return WORD.findall(
        short_value(value.lower().replace("!!bool", "").replace(" - ", ",").partition("#")[0].lstrip(" [("))
    )


def _any_private(values: Iterable[str], marks: set[str]) -> bool:
    """Whether some value is nothing but one of `marks`, or has a company's name before "confidential"."""
    for words in (_clause(value) for value in values):
        rest = set(words) - FILLER_WORDS
        is_denial = not rest.isdisjoint({"not", "non"})
        if words[1:] == (["public"] if is_denial else ["confidential"]) or (rest and rest <= marks):
            return True
    return False
