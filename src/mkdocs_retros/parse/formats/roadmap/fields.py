"""A step's named parts, such as "Depends on: Step 1", and the issues that are its own."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice, pairwise

from mkdocs_retros.model.entries import Passage
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.markdown.blocks import Block, walk_blocks
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between, text_of
from mkdocs_retros.text.mentions import Mention, mentions
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, tables

MOST_FIELDS = 30  # in one paragraph
ROLE_OF = {name: role for role, names in tables()["step_field"].items() for name in names}
_KNOWN = "|".join(any_of("step_field", role) for role in ("depends", "status", "usual"))
# "Target: " or any short name at the start of a line or after " · ", and the known names after a sentence
FIELD = re.compile(
    r"(?:(?:^|(?<= [·•|] ))(?P<any>[A-Z][\w/-]{1,24}(?: [\w/-]{1,20}){0,2})(?: \([^()\n]{1,40}\))?"
    rf"|(?:(?<=[.)] )(?=[A-Z])|(?<= [·•|] ))(?P<known>(?i:{_KNOWN}))):\s",
    re.MULTILINE,
)
# "(#337)", "(#581 → superseded by #591)", "(PAY-12)"
ISSUE_REMARK = re.compile(
    r"\(\[?(?:issues? )?(?:#\d|(?!FR-|NFR-|SC-|WP-|IC-|C-|US-|ADR-|RFC-)[A-Z]{2,10}-\d)[^()]{0,100}\)"
)
# what stands before an issue that is only mentioned: the "from " of "the regression from #10"
MENTIONED = re.compile(rf"(?i)\b(?:{any_of('step_mention', 'is')})\.?:? (?:(?:the|issue|pr) )?$")
# what stands between the members of "#1, #2 and #3"
JOINT = re.compile(r"[ ,/+&–-]*(?:and |or )?")
# an issue within a sentence: the "e " before and the " b" after it in "Undo the #10 bypass"
WORD_BEFORE = re.compile(rf"(?i)\b(?!(?:{any_of('step_mention', 'settles')})s? )[^\W\d]+ $")
WORD_AFTER = re.compile(r"['’]s\b| [a-z]")


def role(field: Passage) -> str | None:
    """What a field is about: `depends`, `status`, `issue` or `landed`."""
    return ROLE_OF.get(field.name.lower())


def texts(fields: Iterable[Passage], wanted: str) -> list[str]:
    """The text of each field with this role."""
    return [field.text for field in fields if role(field) == wanted]


def read_fields(item: RawEntry) -> Iterator[Passage]:
    """From a row's cells, from lines such as "Target: …", and from what follows a heading such as "Status"."""
    yield from (Passage(name, value, escape(value)) for name, value in item.cells.items() if value)
    for block in (part for part in walk_blocks(item.blocks) if part.kind == "inline"):
        title = block.text.partition("\n")[0] if block.token is item.lead else ""
        yield from _in_a_line(item.outline, block, _title_end(title))
    for name, value in pairwise(item.blocks):
        title = name.text[:40].strip(" :")
        if ROLE_OF.get(title.lower()) in ("depends", "status") and value.kind not in ("heading", "fence", "table"):
            yield Passage(title, value.text, item.outline.html([value]))


def _title_end(first_line: str) -> int:
    """A title is no field, though some may follow it after " · "."""
    return first_line.find(" · ") if " · " in first_line else len(first_line)


def _in_a_line(outline: Outline, block: Block, start: int) -> Iterator[Passage]:
    found = list(islice(FIELD.finditer(block.text, start), MOST_FIELDS))
    ends = [len(block.text[: following.start()].rstrip(" ·•|")) for following in found[1:]]
    for field, end in zip(found, [*ends, None], strict=False):
        children = between(block.token.children or [], field.end(), end)
        if text := flat(text_of(children)):
            yield Passage(field["any"] or field["known"], text, outline.prose.excerpt(outline.prose.inline(children)))


def own_issues(title: str, remark: str, fields: Iterable[Passage]) -> tuple[str, ...]:
    """The issues that a step is, by a remark such as "(#337)", else by a field, else by its title."""
    about = remark.partition("→")[0].partition("superseded")[0] or next(iter(texts(fields, "issue")), "")
    found = list(_not_in_passing(about)) or [each for each in _not_in_passing(title) if each.kind == "issue"]
    return tuple(dict.fromkeys(mention.id for mention in found))


def _not_in_passing(text: str) -> Iterator[Mention]:
    is_own, end = False, 0
    for mention in mentions(text):
        before = text[max(mention.start - 30, 0) : mention.start]
        if not (end and JOINT.fullmatch(text, end, mention.start)):
            in_a_sentence = WORD_BEFORE.search(before) and WORD_AFTER.match(text, mention.end)
            is_own = not (MENTIONED.search(before) or (in_a_sentence and not text.startswith(" and #", mention.end)))
        end = mention.end
        if is_own:
            yield mention
