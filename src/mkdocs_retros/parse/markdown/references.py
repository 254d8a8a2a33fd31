"""Everything outside a document that it links to or mentions."""

from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.body import Reference
from mkdocs_retros.parse.markdown.tokens import BREAKS
from mkdocs_retros.text.mentions import WIDEST_RANGE, Mention


def find_references(tokens: Sequence[Token], report: Report, *, translated: bool) -> tuple[Reference, ...]:
    """Each with the first line that has it. In a `translated` text, a line break is not one of the source."""
    found: dict[str, Reference] = {}
    for token in tokens:
        line = token.meta.get("line", 1)
        for child in token.children or ():
            if child.type in BREAKS and not translated:
                line += 1
            if not child.meta:
                continue
            for reference in _made_by(child, line, report):
                found.setdefault(reference.key, reference)
    return tuple(found.values())


def _made_by(child: Token, line: int, report: Report) -> Iterator[Reference]:
    for mention in child.meta.get("mentions", ()):
        yield from _passed_over(mention, line, report)
        if child.type == "text" and "in_link" not in child.meta:
            yield Reference(mention.kind, mention.id, line)
    if "reference" in child.meta:
        kind, target = child.meta["reference"]
        yield Reference(kind, target, line)


def _passed_over(mention: Mention, line: int, report: Report) -> list[Reference]:
    """The issues between the ends of "#3–#5"."""
    if len(mention.between) <= WIDEST_RANGE:
        return [Reference("issue", str(number), line) for number in mention.between]
    cause = f"the range ending at #{mention.id} covers more than {WIDEST_RANGE} issues, so only its ends are linked"
    report.add(line, "wide-range", cause)
    return []
