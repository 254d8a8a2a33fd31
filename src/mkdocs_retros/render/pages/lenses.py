"""The diagnostic lenses across all retros, with the entries that found nothing on a page apart."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.ledger import Record, newest_first
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.entries import Lens
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.views.common import Citation, source

PER_PAGE, PREVIEW = 80, 4
OTHER = "other"
LENSES = {
    "model-fit": ("Model fit", "Was each model right for the work that it was given?"),
    "escalation-delay": ("Escalation delay", "How long did the agent stay on one error before it changed course?"),
    "unused-tools": ("Unused tools", "Was a tool or helper at hand that would have prevented the friction?"),
    "feedback-loop": ("Feedback loop", "Were checks run along the way, or only at the end?"),
    OTHER: ("Other diagnostics", "Entries that name none of the four lenses."),
}


@dataclass(frozen=True)
class LensView:
    """One lens, and the view of `lens.html`."""

    id: str
    name: str
    question: str
    total: int
    found: int
    preview: tuple[tuple[Citation, Markup], ...]


@dataclass(frozen=True)
class LensesView:
    """The view of `lenses.html`."""

    lenses: tuple[LensView, ...]


def pages(site: Site) -> Iterator[Page]:
    """Each lens that has entries, and the index."""
    lenses, newest = [], newest_first(site.ledger.lenses)
    for id, (name, question) in LENSES.items():
        every = [lens for lens in newest if id in (lens.entry.names or (OTHER,))]
        if not every:
            continue
        found = [_finding(site, lens) for lens in every if lens.entry.notable]
        clear = [_finding(site, lens) for lens in every if not lens.entry.notable]
        view = LensView(id, name, question, len(every), len(found), tuple(found[:PREVIEW]))
        lenses.append(view)
        yield from site.list_pages(f"lenses/{id}", name, "lens.html", found, PER_PAGE, view)
        if clear:
            title = f"{name}: all clear"
            yield from site.list_pages(f"lenses/{id}/clear", title, "lens.html", clear, PER_PAGE, view)
    toc = [Heading(2, lens.name, lens.id) for lens in lenses]
    yield site.page("lenses/", "Diagnostic lenses", "lenses.html", LensesView(tuple(lenses)), toc=toc)


def _finding(site: Site, lens: Record[Lens]) -> tuple[Citation, Markup]:
    return source(site, lens), site.prose(lens.entry.html, lens.document)
