"""The corpus as JSON and as CSV. Keys may be added to either, and are never renamed or removed."""

import csv
import io
import json
from typing import Any

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.model import Document, Step
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.context import Site

SCHEMA_VERSION = 1
CSV_COLUMNS = (
    *("path", "line", "url", "issue", "package", "date", "stage", "labels", "inferred"),
    *("side", "caught_by", "impact", "themes", "text"),
)
# A spreadsheet runs a cell that begins with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_json(site: Site, *, indent: int | None = None) -> str:
    corpus, links = site.linked.corpus, site.links
    data = {
        "schema_version": SCHEMA_VERSION,
        "documents": [_document(site, document) for document in corpus.documents],
        "issues": [
            _pick(issue, "key number title tracker tracker_url package date documents")
            | {"url": _url(links.issue(issue))}
            for issue in corpus.issues
        ],
        "themes": [_theme(site, theme) for theme in site.themes.ranked],
        "diagnostics": [_pick(diagnostic, "path line severity code message") for diagnostic in corpus.diagnostics],
    }
    return json.dumps(data, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":")) + "\n"


def as_csv(site: Site) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(CSV_COLUMNS)
    for document in site.linked.corpus.documents:
        for friction in document.frictions:
            item = site.record(friction)
            cells = (
                *(
                    document.path,
                    friction.line,
                    _url(site.links.entry(item)),
                    document.issue,
                    document.package,
                    item.date,
                ),
                *(document.stages[friction.stage].name, " ".join(friction.labels), str(friction.inferred).lower()),
                *(friction.side, friction.caught_by, friction.impact),
                *(" ".join(theme.id for theme in site.themes.of_item.get(item, ())), friction.text),
            )
            texts = ("" if cell is None else str(cell) for cell in cells)
            writer.writerow(f"'{text}" if text.lstrip(" ").startswith(FORMULA_STARTS) else text for text in texts)
    return out.getvalue()


def _url(link: str) -> str:
    return link.removeprefix(ROOT)


def _pick(value: object, names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names.split()}


def _document(site: Site, document: Document) -> dict[str, Any]:
    def entries(name: str, more: str = "") -> list[dict[str, Any]]:
        return [_pick(entry, f"line text anchor {more}") for entry in getattr(document, name)]

    stages = [
        _pick(stage, "name line stated_at at at_source precision observations")
        | {"summary": stage.summary and stage.summary.text}
        for stage in document.stages
    ]
    return _pick(document, "path kind title package issue issues date date_source") | {
        "url": _url(site.links.document(document)),
        "stages": stages,
        "wins": entries("wins", "stage"),
        "frictions": entries("frictions", "stage labels inferred side caught_by impact"),
        "changes": entries("changes", "stage targets made"),
        "actions": entries("actions", "stage done owner issues"),
        "lenses": entries("lenses", "stage names notable"),
        "steps": [_step(step) for step in document.steps],
        "updates": entries("updates", "author date"),
        "terms": [_pick(term, "name text") for term in document.terms],
    }


def _step(step: Step) -> dict[str, Any]:
    named = _pick(step, "id line title anchor issues depends_on better_after status status_source")
    return named | {"fields": [_pick(field, "name text") for field in step.fields]}


def _theme(site: Site, theme: Theme) -> dict[str, Any]:
    def places(entries: Any) -> list[dict[str, Any]]:
        return [{"path": record.document.path, "line": record.entry.line} for record in entries]

    return _pick(theme, "id name pinned sentence") | {
        "url": _url(site.links.theme(theme)),
        "outcome": theme.outcome.kind,
        "items": places(theme.items),
        "changes": places(theme.fixes),
        "returns": places(theme.outcome.returns),
    }
