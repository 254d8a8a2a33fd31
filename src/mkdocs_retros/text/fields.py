"""Fields in plain text: the one grammar of "Name: value". `parse.markdown.fields` adds tables and headings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

# Drawing each field takes a pass over its paragraph.
MOST_FIELDS = 30
# "Owner: " or "✅ Fix (temporary): ". It stands `apart` at the start of a line or after " · " or " | ".
# Otherwise it opens a clause: "It broke. Impact: ", "(owner: ", "— due: ".
NAME = re.compile(
    r"(?:(?P<apart>^|(?<= [·•|] ))[^\w\n(\[]{0,3}|(?<=[.!?;,)→—–-] )[^\w\s(\[]{0,2} ?|(?<=[(（\[。，、；]))"
    r"(?P<name>[^\W\d][\w'’/&-]{0,30}+(?: [\w'’/&-]{1,20}+){0,5}+)"
    r"(?: ?[(（][^()（）\n]{1,40}[)）])? ?[:：](?![/:])[ \t]*",
    re.MULTILINE,
)
# where a short value ends: the "," of "Dana, by Friday", the " (" of "Dana (QA)", the "." of "Dana. Then"
VALUE_END = re.compile(r"[\n,，、;|()（）\[\]—–。]|\.(?!\w)")


@dataclass(frozen=True)
class NamedValue:
    """A name and its value, with their places in the text. The value runs on to the next name, or to the end."""

    name: str
    value: str
    start: int
    value_start: int
    end: int


def named_values(
    text: str, is_known: Callable[[str], object] | None = None, *, others: bool = True
) -> list[NamedValue]:
    """The fields of a text. A known name may open any clause; `others` count only where they stand apart."""
    if ":" not in text and "：" not in text:
        return []
    wanted = (
        found
        for found in NAME.finditer(text)
        if (others and found["apart"] is not None) or (is_known and is_known(found["name"]))
    )
    names = list(islice(wanted, MOST_FIELDS))
    ends = [*(following.start() for following in names[1:]), len(text)]
    return [_named_value(text, found, end) for found, end in zip(names, ends, strict=False)]


def leading_field(text: str) -> NamedValue | None:
    """The field with which a text begins. Its value is all the rest."""
    found = NAME.match(text)
    return _named_value(text, found, len(text)) if found else None


def short_value(value: str) -> str:
    """The first clause of a value, such as a name or a status."""
    return VALUE_END.split(value, maxsplit=1)[0].strip()


def _named_value(text: str, name: re.Match[str], end: int) -> NamedValue:
    value = text[name.end() : end].rstrip().removesuffix(" ·").removesuffix(" •").removesuffix(" |")
    return NamedValue(name["name"], value.strip(), name.start(), name.end(), name.end() + len(value))
