"""The whole document as HTML, with its anchors, its table of contents and its text for search."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from mkdocs_retros.model.body import Body, Heading, Paragraph, slot
from mkdocs_retros.model.entries import Passage
from mkdocs_retros.parse.markdown.anchors import Anchors, mkdocs_anchor
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.outline import Annotations, Chips, Outline
from mkdocs_retros.parse.markdown.prose import between, block_html, inline_html
from mkdocs_retros.text.mentions import HASH
from mkdocs_retros.text.strings import flat

LONGEST_OPENING = 700
# the label of "[#337]: https://…"
ISSUE_LABEL = re.compile(r"#(\d{1,9})", re.ASCII)


def _paragraphs(section: Section) -> Iterator[Paragraph]:
    """The heading, and each paragraph, bullet, row and code block."""
    upwards = section.upwards()
    role = next((each.role for each in upwards if each.role), "other")
    anchor = next((each.anchor for each in upwards if each.anchor), "")
    yield Paragraph(section.line, section.title, "heading", anchor)
    for block in section.blocks:
        if block.kind == "table":
            yield from (Paragraph(row.line, " · ".join(filter(None, row.cells)), role, anchor) for row in block.rows)
        else:
            yield from (Paragraph(point.line, flat(point.text), role, anchor) for point in block.points)


def _page_html(
    tokens: list[Token], tags: dict[int, str], anchors: Iterable[tuple[Token, str]], chips: dict[int, Chips]
) -> str:
    """The tokens, some of them with anchors. `tags` and `chips` go by a token's `id`."""
    anchors_of = defaultdict(list)
    for token, anchor in anchors:
        anchors_of[id(token)].append(anchor)
    drawn, out = list(tokens), []
    for index, token in enumerate(tokens):
        names = anchors_of.get(id(token), [])
        if names and token.nesting > 0 and not token.hidden:
            drawn[index] = token.copy(tag=tags.get(id(token), token.tag), attrs={**token.attrs, "id": names.pop(0)})
        elif id(token) in tags:
            drawn[index] = token.copy(tag=tags[id(token)])
        if token.type != "inline":
            out.append(block_html(drawn, index, with_anchors=True))
        elif id(token) in chips:
            out.append(_with_chips(token.children or [], chips[id(token)]))
        else:
            out.append(inline_html(token.children or [], with_anchors=True))
        for anchor in names:  # a tag has one id, so any further anchor is an empty span inside it
            out.append(f'<span id="{anchor}"></span>')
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
    headings = {s: s.heading for s in outline.sections if s.heading and not s.is_stand_in and s is not title}
    top_level = min((section.level for section in headings), default=2)
    # The page has its own <h1>, so the document's other headings start at <h2>, whatever their level was.
    levels = {section: min(section.level - top_level + 2, 6) for section in headings}
    tags = {id(tokens[end]): f"h{levels[s]}" for s, block in headings.items() for end in (block.start, block.end - 1)}
    anchors = [(block.token, section.anchor) for section, block in headings.items()]
    anchors += [pair for each in annotations for pair in each.anchors]
    names = Anchors([*outline.anchors, *(anchor for _, anchor in anchors)])
    for section, block in headings.items():  # links may have been made to the anchor that MkDocs gives a heading
        if (other := mkdocs_anchor(section.anchor)) and other not in names.taken:
            anchors.append((block.token, names.claim(other)))
    chips = {id(token): marked for each in annotations for token, marked in each.chips}
    if title and title.heading:
        tokens = tokens[: title.heading.start] + tokens[title.heading.end :]
    paragraphs = tuple(each for s in outline.sections if quotable for each in _paragraphs(s) if each.text)
    links = ((ISSUE_LABEL.fullmatch(label), link) for label, link in outline.env.get("references", {}).items())
    return Body(
        html=outline.prose.safe(_page_html(tokens, tags, anchors, chips)),
        title_anchor=title.anchor if title else names.claim("title"),
        headings=tuple(Heading(level, section.title, section.anchor) for section, level in levels.items()),
        anchors=frozenset(names.taken | outline.footnotes),
        references=outline.references,
        issue_urls=(*((str(int(issue[1])), link["href"]) for issue, link in links if issue), *issue_urls),
        sections=_search_sections(outline, title, top_level),
        paragraphs=paragraphs,
        opening=_opening(outline),
        hashes=tuple(sha for paragraph in paragraphs for sha in HASH.findall(paragraph.text)),
    )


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
