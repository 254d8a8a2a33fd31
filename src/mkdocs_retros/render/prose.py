"""Authors' HTML with its references turned into links, now that every page has an address."""

import re
from collections.abc import Callable
from html import escape, unescape

from markupsafe import Markup

from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.document import Document
from mkdocs_retros.render.links import Links

_MORE = r'((?: [\w-]+="[^"]*")*)'
# '<a data-ref="issue:337">#337</a>'
LINK = re.compile(rf'<a data-ref="([^"]*)"{_MORE}>(.*?)</a>', re.DOTALL)
# '<img data-ref="image:chart.png" alt="Chart">'
IMAGE = re.compile(rf'<img data-ref="([^"]*)"{_MORE}>')
# the ' alt="Chart"' of an image
ALT = re.compile(r' alt="([^"]*)"')
# '<span data-label="other"></span>', '<span data-item="2"></span>'
SLOT = re.compile(r'<span data-(label|item)="([^"]*)"></span>')
# the "Impact:" that begins a sentence of an item
IMPACT = re.compile(r"(?<=[.)!?])\s+Impact:(?![^<]*</(?:code|a)>|[^<>]*>)")


def with_links(html: str, document: Document, linked: LinkedCorpus, links: Links) -> Markup:
    targets = linked.targets[document.path]

    def link(found: re.Match[str]) -> str:
        target = targets.get(unescape(found[1]))
        url = target and links.target(target)
        if not (target and url):
            return found[3]
        named = target.kind == "issue" and "title=" not in found[2]
        title = f' title="{escape(linked.issues[target.value].title)}"' if named else ""
        return f'<a href="{escape(url)}"{found[2]}{title}>{found[3]}</a>'

    def image(found: re.Match[str]) -> str:
        target = targets.get(unescape(found[1]))
        if target and (url := links.target(target)):
            return f'<img src="{escape(url)}"{found[2]}>'
        alt = ALT.search(found[2])
        return escape(unescape(alt[1])) if alt else ""

    return Markup(LINK.sub(link, IMAGE.sub(image, html)))


def with_slots(html: str, fill: Callable[[str, str], str]) -> Markup:
    """Fill the places that the parser left for labels and for each item's theme."""
    return Markup(SLOT.sub(lambda found: fill(found[1], unescape(found[2])), html))


def with_impact_apart(html: Markup) -> Markup:
    return Markup(IMPACT.sub('<br><b class="rt-impact">Impact:</b>', html, count=1))
