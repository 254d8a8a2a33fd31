"""A whole document as HTML, with what its readers annotated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from markdown_it.token import Token

from mkdocs_retros.model.markers import slot
from mkdocs_retros.parse.markdown.annotations import Chips
from mkdocs_retros.parse.markdown.prose import between, block_html, inline_html


def page_html(
    tokens: Sequence[Token],
    tags: Iterable[tuple[Token, str]],
    anchors: Iterable[tuple[Token, str]],
    chips: Iterable[tuple[Token, Chips]],
) -> str:
    """The tokens, some of them with another tag, with anchors or with chips."""
    tag_of = {id(token): tag for token, tag in tags}
    chips_of = {id(token): each for token, each in chips}
    anchors_of = defaultdict(list)
    for token, anchor in anchors:
        anchors_of[id(token)].append(anchor)
    drawn = [_dressed(token, tag_of.get(id(token)), anchors_of.get(id(token))) for token in tokens]
    out = []
    for index, token in enumerate(tokens):
        if id(token) in chips_of:
            out.append(_with_chips(token.children or [], chips_of[id(token)]))
        elif token.type == "inline":
            out.append(inline_html(token.children or [], with_anchors=True))
        else:
            out.append(block_html(drawn, index, with_anchors=True))
        # A tag has one id, so any further anchor is an empty span inside it.
        further = anchors_of.get(id(token), [])[int(_takes_an_id(token)) :]
        out += [f'<span id="{anchor}"></span>' for anchor in further]
    return "".join(out)


def _takes_an_id(token: Token) -> bool:
    return token.nesting > 0 and not token.hidden


def _dressed(token: Token, tag: str | None, anchors: list[str] | None) -> Token:
    if tag:
        token = token.copy(tag=tag)
    if anchors and _takes_an_id(token):
        token = token.copy(attrs={**token.attrs, "id": anchors[0]})
    return token


def _with_chips(children: list[Token], chips: Chips) -> str:
    out, position = [slot("label", f"~{label}") + " " for label in chips.inferred], 0
    for label, start, end in chips.labels:
        out += [inline_html(between(children, position, start), with_anchors=True), slot("label", label)]
        position = end
    out.append(inline_html(between(children, position), with_anchors=True))
    if chips.item is not None:
        out.append(slot("item", str(chips.item)))
    return "".join(out)
