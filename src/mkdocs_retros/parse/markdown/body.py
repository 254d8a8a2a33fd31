"""The whole document as HTML, with its anchors, its table of contents and its text for search."""

import re

from markdown_it.token import Token

from mkdocs_retros.model.body import Body, Heading
from mkdocs_retros.model.entries import Passage
from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, Outline, Section
from mkdocs_retros.parse.markdown.prose import flat

LONGEST_OPENING = 700
# the label of "[#337]: https://…"
ISSUE_LABEL = re.compile(r"#(\d{1,9})", re.ASCII)
# the run of hyphens that GitHub keeps in "a--b", and Python-Markdown does not
HYPHENS = re.compile(r"-{2,}")


def read_body(outline: Outline, title: Section | None, issue_urls: tuple[tuple[str, str], ...]) -> Body:
    prose = outline.prose
    headings = [s for s in outline.sections if s.heading and s.level < KNOWN_LINE and s is not title]
    opening = _opening(outline)
    # The page has its own <h1>, so the document's other headings start at <h2>, whatever their level was.
    shift = 2 - min((section.level for section in headings), default=2)
    for section in headings:
        _place_heading(outline, section, min(section.level + shift, 6))
    for token in prose.tokens:
        if "anchors" in token.meta:
            _place_anchors(token)
    skipped = title.heading if title and title.heading else None
    if skipped:
        prose.html(skipped.start, skipped.end)  # not shown, but what it mentions counts
        prose.tokens[skipped.start : skipped.end] = []
    html = prose.html(0, len(prose.tokens), in_page=True)
    labels = ((ISSUE_LABEL.fullmatch(label), link) for label, link in outline.env.get("references", {}).items())
    footnotes = {f"fn{token.meta['id'] + 1}" for token in prose.tokens if token.type == "footnote_open"}
    return Body(
        html=html,
        title_anchor=title.anchor if title else prose.claim("title"),
        headings=tuple(Heading(min(s.level + shift, 6), s.title, s.anchor) for s in headings),
        anchors=frozenset(prose.anchors | footnotes),
        references=tuple(prose.references.values()),
        issue_urls=(*((str(int(label[1])), link["href"]) for label, link in labels if label), *issue_urls),
        sections=_search_sections(outline, title, 2 - shift),
        opening=opening,
    )


def _place_heading(outline: Outline, section: Section, level: int) -> None:
    if section.heading is None:
        return
    tokens, prose = outline.prose.tokens, outline.prose
    tokens[section.heading.start].tag = tokens[section.heading.end - 1].tag = f"h{level}"
    tokens[section.heading.start].attrs["id"] = section.anchor
    # A site's other pages may already link here by the anchor that MkDocs gave this heading.
    familiar = HYPHENS.sub("-", section.anchor).strip("-")
    if familiar and familiar not in prose.anchors:
        tokens[section.heading.start].meta.setdefault("anchors", []).append(prose.claim(familiar))


def _place_anchors(token: Token) -> None:
    """A tag has one id, so any further anchor is an empty span inside it."""
    anchors = list(token.meta["anchors"])
    if "id" not in token.attrs:
        token.attrs["id"] = anchors.pop(0)
    token.meta["after"] = "".join(f'<span id="{anchor}"></span>' for anchor in anchors)


def _opening(outline: Outline) -> Passage | None:
    """The first paragraphs of prose, passing over a block of fields such as "Branch: … | Date: …"."""
    for section in outline.sections[:6]:
        blocks = [
            b
            for b in section.blocks
            if b.kind == "paragraph"
            and len(b.text.split()) > 5
            and b.text[:60].count(":") < 1 + b.text.startswith("Goal")
        ]
        if blocks:
            return Passage(section.title, flat(blocks[0].text)[:LONGEST_OPENING], outline.html(blocks[:1]))
    return None


def _search_sections(outline: Outline, title: Section | None, top_level: int) -> tuple[tuple[str, str, str], ...]:
    parts: list[tuple[str, str, list[str]]] = [("", "", [])]
    for section in outline.sections:
        if section.level == top_level and section is not title:
            parts.append((section.anchor, section.title, []))
        elif section is not title and not (section.meaning and section.meaning.whole):
            parts[-1][2].append(section.title)
        parts[-1][2].extend(block.text for block in section.blocks)
    return tuple((anchor, heading, flat(" ".join(texts))) for anchor, heading, texts in parts)
