"""The diagnostic lenses across all retros, without the entries that found nothing."""

from collections.abc import Iterator

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page

PER_PAGE, PREVIEW = 80, 4
OTHER = "other"
LENSES = {
    "model-fit": ("Model fit", "Was each model right for the work that it was given?"),
    "escalation-delay": ("Escalation delay", "How long did the agent stay on one error before it changed course?"),
    "unused-tools": ("Unused tools", "Was a tool or helper at hand that would have prevented the friction?"),
    "feedback-loop": ("Feedback loop", "Were checks run along the way, or only at the end?"),
    OTHER: ("Other diagnostics", "Entries that name none of the four lenses."),
}


def pages(site: Site) -> Iterator[Page]:
    lenses, newest = [], newest_first(site.ledger.lenses)
    for id, (name, question) in LENSES.items():
        every = [record for record in newest if id in (record.entry.names or (OTHER,))]
        found = [record for record in every if record.entry.notable]
        lens = {"id": id, "name": name, "question": question, "total": len(every), "found": found}
        if every:
            lenses.append(lens)
            yield from site.list_pages(f"lenses/{id}", name, "lens.html", found, PER_PAGE, lens=lens)
    nav = "Lenses" if any(lens["found"] for lens in lenses) else None
    yield site.page("lenses/", "Diagnostic lenses", "lenses.html", nav=nav, toc=True, lenses=lenses, preview=PREVIEW)
