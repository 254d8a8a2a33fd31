"""Authors' HTML with its references turned into links, now that every page has an address."""

from collections.abc import Callable
from html import unescape

from markupsafe import Markup

from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.markers import Address, fill_links, fill_slots
from mkdocs_retros.render.links import Links

# where words must not run together
BLOCK_TAGS = frozenset({"p", "li", "br", "td", "th", "pre", "div", "summary"})


def with_links(html: str, document: Document, linked: LinkedCorpus, links: Links) -> Markup:
    """An `html` field of `document`, ready to show."""
    targets = linked.targets[document.path]

    def address_of(key: str) -> Address | None:
        target = targets.get(key)
        url = target and links.target(target)
        if not (target and url):
            return None
        return Address(url, linked.issues[target.value].title if target.kind == "issue" else None)

    return Markup(fill_links(html, address_of))


def with_slots(html: str, fill: Callable[[str, str], str]) -> Markup:
    """Fill the places that the parser left for labels and for each item's theme."""
    return Markup(fill_slots(str(html), fill))


def plain_text(html: str, code_mark: str) -> str:
    """The words of an `html` field on one line, with `code_mark` on both sides of each piece of code."""
    first, *pieces = html.split("<")
    out = [first]
    for piece in pieces:
        tag, _, text = piece.partition(">")
        name = tag.removeprefix("/").partition(" ")[0]
        if name == "code":
            out.append(code_mark)
        elif name in BLOCK_TAGS:
            out.append(" ")
        out.append(text)
    return " ".join(unescape("".join(out)).split())
