"""An Atom feed of the newest retros."""

import uuid
from typing import Any
from urllib.parse import quote

from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.wording import count, shorten
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.context import Site

MOST_ENTRIES = 30
URL_MARKS = "%/:?#[]@!$&()*+,;="


def feed(site: Site) -> str:
    """The feed's XML."""
    host = site.linked.settings.host
    entries = [_entry(site, review) for review in reversed(site.ledger.all_reviews[-MOST_ENTRIES:]) if review.date]
    values = {
        "title": " · ".join(dict.fromkeys(filter(None, (host.site_name, site.linked.settings.title)))),
        "id": _feed_id(site),
        "updated": max((entry["updated"] for entry in entries), default="1970-01-01T00:00:00Z"),
        "entries": entries,
    }
    xml = site.templates.render("feed.xml", values)
    # Feed readers want whole URLs, which only `site_url` can give.
    if host.site_url:
        return xml.replace(ROOT, quote(host.site_url.rstrip("/"), URL_MARKS).replace("&", "&amp;") + "/")
    return xml.replace(ROOT, "../" * (site.links.addresses.prefix.count("/") + 1))


def _feed_id(site: Site) -> str:
    """Many sites are called "Docs", so it comes from the site's address, or failing that from its repository's."""
    host = site.linked.settings.host
    if not (home := host.site_url or host.repo_url):
        return _id(site, "")
    return uuid.uuid5(uuid.NAMESPACE_URL, f"{home.rstrip('/')}/{site.links.addresses.prefix}").urn


def _id(site: Site, name: str) -> str:
    """The same wherever the site is served from, so that a move does not show every retro as new."""
    return uuid.uuid5(
        uuid.NAMESPACE_URL, f"{site.linked.settings.host.site_name}/{site.linked.settings.prefix}/{name}"
    ).urn


def _entry(site: Site, review: Review) -> dict[str, Any]:
    document, meeting = review.document, review.meeting
    wins, own = site.ledger.wins_in[review], site.ledger.items_in[review]
    told = (meeting or document.stages[-1]).summary or document.body.opening
    tally = f"{count(wins, 'win')}, {count(len(own), 'friction item')}." if review.counted else ""
    return {
        "id": _id(site, f"{document.path}#{meeting.anchor}" if meeting else document.path),
        "title": f"{document.title}: {meeting.name}" if meeting else document.title,
        "href": site.links.review(review),
        "updated": review.time or f"{review.date}T00:00:00Z",
        "summary": f"{shorten(told.text, 500) if told else ''} {tally}".strip(),
        "labels": sorted({label for item in own for label in item.entry.labels}),
    }
