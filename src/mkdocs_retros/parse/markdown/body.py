"""The whole document as HTML, with its anchors, its table of contents and its text for search."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.token import Token

from mkdocs_retros.model.body import Body, Heading, Paragraph
from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.markers import slot
from mkdocs_retros.parse.markdown.anchors import Anchors, mkdocs_anchor
from mkdocs_retros.parse.markdown.annotations import Annotations, Chips
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between, block_html, inline_html
from mkdocs_retros.text.mentions import HASH
from mkdocs_retros.text.strings import flat

LONGEST_OPENING = 700
# the label of "[#337]: https://…"
ISSUE_LABEL = re.compile(r"#(\d{1,9})", re.ASCII)


def read_paragraphs(outline: Outline) -> tuple[Paragraph, ...]:
    """Each heading, paragraph, bullet, row and code block, with its line."""
    return tuple(paragraph for section in outline.sections for paragraph in _of_section(section) if paragraph.text)


def _of_section(section: Section) -> Iterator[Paragraph]:
    upwards = section.upwards()
    role = next((each.role for each in upwards if each.role), "other")
    anchor = next((each.anchor for each in upwards if each.anchor), "")
    yield Paragraph(section.line, section.title, "heading", anchor)
    for block in section.blocks:
        for piece in _pieces(block):
            yield Paragraph(piece.line, _text(piece), role, anchor)


def _pieces(block: Block) -> list[Block]:
    return block.rows if block.kind == "table" else block.points


def _text(piece: Block) -> str:
    if piece.kind == "tr":
        return " · ".join(filter(None, piece.cells))
    return flat(piece.text)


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
    drawn, out = list(tokens), []
    for index, token in enumerate(tokens):
        names = anchors_of.get(id(token), [])
        own = names[:1] if token.nesting > 0 and not token.hidden else []
        if own or id(token) in tag_of:
            attrs = {**token.attrs, "id": own[0]} if own else token.attrs
            drawn[index] = token.copy(tag=tag_of.get(id(token), token.tag), attrs=attrs)
        if id(token) in chips_of:
            out.append(_with_chips(token.children or [], chips_of[id(token)]))
        elif token.type == "inline":
            out.append(inline_html(token.children or [], with_anchors=True))
        else:
            out.append(block_html(drawn, index, with_anchors=True))
        if names:  # a tag has one id, so any further anchor is an empty span inside it
            out += [f'<span id="{anchor}"></span>' for anchor in names[len(own) :]]
    return "".join(out)


def _with_chips(children: list[Token], chips: Chips) -> str:
    out, position = [slot("label", f"~{label}") + " " for label in chips.inferred], 0
    for label, start, end in chips.labels:
        out += [inline_html(between(children, position, start), with_anchors=True), slot("label", label)]
        position = end
    out.append(inline_html(between(children, position), with_anchors=True))
    if chips.item is not None:
        out.append(slot("item", str(chips.item)))
    return "".join(out)


def read_body(
    outline: Outline,
    title: Section | None,
    issue_urls: tuple[tuple[str, str], ...],
    *annotations: Annotations,
    quotable: bool = False,
) -> Body:
    """The document's page, without its `title`, and with what the readers annotated. Look-ups cite a `quotable` one."""
    tokens = outline.prose.tokens
    headings = {section: block for section, block in _real_headings(outline) if section is not title}
    top_level = min((section.level for section in headings), default=2)
    # The page has its own <h1>, so the document's other headings start at <h2>, whatever their level was.
    levels = {section: min(section.level - top_level + 2, 6) for section in headings}
    tags, anchors, chips = [], [], []
    for section, block in headings.items():
        tag = f"h{levels[section]}"
        tags += [(tokens[block.start], tag), (tokens[block.end - 1], tag)]
        anchors.append((block.token, section.anchor))
    for each in annotations:
        anchors += each.anchors
        chips += each.chips
    names = Anchors([*outline.anchors, *(anchor for _, anchor in anchors)])
    anchors += _other_anchors(outline, title, names)
    paragraphs = read_paragraphs(outline) if quotable else ()
    return Body(
        html=outline.prose.safe(page_html(_without_title(tokens, title), tags, anchors, chips)),
        title_anchor=title.anchor if title else names.claim("title"),
        headings=tuple(Heading(level, section.title, section.anchor) for section, level in levels.items()),
        anchors=frozenset(names.taken | outline.footnotes),
        references=outline.references,
        issue_urls=(*_defined_issues(outline), *issue_urls),
        sections=_search_sections(outline, title, top_level),
        paragraphs=paragraphs,
        opening=_opening(outline),
        hashes=tuple(sha for paragraph in paragraphs for sha in HASH.findall(paragraph.text)),
    )


def _real_headings(outline: Outline) -> Iterator[tuple[Section, Block]]:
    for section in outline.sections:
        if section.heading and not section.is_stand_in:
            yield section, section.heading


def _without_title(tokens: list[Token], title: Section | None) -> list[Token]:
    if title and title.heading:
        return tokens[: title.heading.start] + tokens[title.heading.end :]
    return tokens


def _other_anchors(outline: Outline, title: Section | None, names: Anchors) -> Iterator[tuple[Token, str]]:
    """Links may have been made to the anchor that MkDocs gives a heading."""
    for section, heading in _real_headings(outline):
        other = mkdocs_anchor(section.anchor)
        if section is not title and other and other not in names.taken:
            yield heading.token, names.claim(other)


def _defined_issues(outline: Outline) -> Iterator[tuple[str, str]]:
    for label, link in outline.env.get("references", {}).items():
        if found := ISSUE_LABEL.fullmatch(label):
            yield str(int(found[1])), link["href"]


def _opening(outline: Outline) -> Passage | None:
    """The first paragraph of prose."""
    for section in outline.sections[:6]:
        if block := next(filter(_is_prose, section.blocks), None):
            return Passage(section.title, flat(block.text)[:LONGEST_OPENING], outline.html([block]))
    return None


def _is_prose(block: Block) -> bool:
    """Not a block of fields such as "Branch: … | Date: …", though it may begin with "Goal:"."""
    if block.kind != "paragraph" or len(block.text.split()) <= 5:
        return False
    colons = block.text[:60].count(":")
    return colons == 0 or (colons == 1 and block.text.startswith("Goal"))


def _search_sections(outline: Outline, title: Section | None, top_level: int) -> tuple[tuple[str, str, str], ...]:
    parts: list[tuple[str, str, list[str]]] = [("", "", [])]
    for section in outline.sections:
        if section.level == top_level and section is not title:
            parts.append((section.anchor, section.title, []))
        elif section is not title and not section.sure_role:
            parts[-1][2].append(section.title)
        parts[-1][2].extend(block.text for block in section.blocks)
    return tuple((anchor, heading, flat(" ".join(texts))) for anchor, heading, texts in parts)
