"""The corpus as JSON, and each friction item as a row of CSV."""

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from mkdocs_retros.insight.comparison import trend
from mkdocs_retros.insight.incidents import Archive
from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.rules.audit import Audit, AuditedRule
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.fixes import ReportedFix
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Statement
from mkdocs_retros.model.incident import Incident
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render.addresses import address
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.digest import pick, trend_as_data

SCHEMA_VERSION = 1
# New columns go at the end, since scripts count on the order.
CSV_COLUMNS = (
    *("path", "line", "url", "issue", "package", "date", "stage", "labels", "inferred"),
    *("side", "caught_by", "impact", "themes", "text", "cost", "id", "full_url", "arose_in"),
)
# A spreadsheet runs a cell that begins with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _theme(site: Site, theme: Theme) -> dict[str, Any]:
    return pick(theme, "id name pinned sentence firm group") | {
        "url": address(site.links.theme(theme)),
        "verdict": theme.verdict.kind if theme.verdict else None,
        "items": _places(theme.items),
        "suggested_items": _places(item for item in theme.items if item in theme.placed),
        "changes": _places(fix for fix in theme.fixes if not isinstance(fix.entry, ReportedFix)),
        "declined": theme.declined or None,
    }


def as_json(site: Site, *, indent: int) -> str:
    """Everything that was read and concluded."""
    data = _head(site) | {name: list(values) for name, values in _lists(site).items()}
    return json.dumps(data, ensure_ascii=False, indent=indent) + "\n"


def as_compact_json(site: Site) -> bytes:
    """The same without spaces. It is encoded in pieces, since one string would take many times the memory."""
    encode, out = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode, io.BytesIO()
    out.write(encode(_head(site)).removesuffix("}").encode())
    for name, values in _lists(site).items():
        out.write(b',"%s":[' % name.encode())
        out.write(b",".join(encode(value).encode() for value in values))
        out.write(b"]")
    out.write(b"}\n")
    return out.getvalue()


def _head(site: Site) -> dict[str, object]:
    return {"schema_version": SCHEMA_VERSION, "trend": trend_as_data(trend(site, latest_period(site.ledger)))}


def _lists(site: Site) -> dict[str, Iterable[object]]:
    corpus = site.linked.corpus
    return {
        "documents": (_document(site, document) for document in corpus.documents),
        "issues": (_issue(site, issue) for issue in corpus.issues),
        "themes": (_theme(site, theme) for theme in site.themes.ranked),
        "rules": map(_rule, site.derived(Audit).rules),
        "repeat_incidents": ({"name": one.name, "documents": one.paths} for one in site.derived(Archive).repeats),
        "diagnostics": (pick(diagnostic, "path line severity code message") for diagnostic in corpus.diagnostics),
    }


def _document(site: Site, document: Document) -> dict[str, Any]:
    def entries(name: str, more: str = "") -> list[dict[str, Any]]:
        return [pick(entry, f"line text anchor {more}") for entry in getattr(document, name)]

    hidden = {} if site.linked.visibility.shows("commits") else {"commit": None}
    stages = [
        pick(stage, "name line stated_at at at_source precision observations")
        | {"summary": stage.summary and stage.summary.text}
        for stage in document.stages
    ]
    return pick(document, "path kind format title package issue issues date date_source") | {
        "url": address(site.links.document(document)),
        "stages": stages,
        "wins": entries("wins", "stage"),
        "frictions": [
            pick(item, "line text anchor stage labels inferred side caught_by impact id cost")
            | {"arose_in": site.derived(Stages).arose_in.get(site.record(item))}
            for item in document.frictions
        ],
        "changes": [change | hidden for change in entries("changes", "stage targets made commit in_force")],
        "actions": [_action(action) for action in document.actions],
        "lenses": entries("lenses", "stage names notable"),
        "steps": [_step(step) for step in document.steps],
        "updates": entries("updates", "author date"),
        "incident": document.incident and _incident(document.incident),
        "terms": [pick(term, "name text") for term in document.terms],
    }


def _action(action: Action) -> dict[str, Any]:
    return pick(action, "line text anchor stage done owner issues status id") | {
        "evidence": action.evidence and asdict(action.evidence),
        "repeats": [asdict(place) for place in action.repeats],
    }


def _rule(audited: AuditedRule) -> dict[str, Any]:
    rule = audited.rule
    return pick(rule, "path line text") | {
        "source": rule.source and asdict(rule.source),
        "breaches": _places(audited.breaches),
    }


def _incident(incident: Incident) -> dict[str, Any]:
    return pick(incident, "severity started_at minutes minutes_source detect_minutes") | {
        "events": [pick(event, "line at text") for event in incident.events],
        "causes": [pick(cause, "line text") for cause in incident.causes],
        "parts": [pick(part, "title line") | _incident(part.incident) for part in incident.parts],
    }


def _issue(site: Site, issue: Issue) -> dict[str, Any]:
    return pick(issue, "key number title tracker tracker_url package date documents release state") | {
        "url": address(site.links.issue(issue)),
        "commits": [
            pick(commit, "sha at day subject basis")
            for commit in issue.commits
            if site.linked.visibility.shows("commits")
        ],
    }


def _step(step: Step) -> dict[str, Any]:
    named = pick(step, "id line title anchor issues depends_on better_after status status_source held backlog")
    named["tasks"] = [pick(task, "line title status") for task in step.tasks]
    return named | {"fields": [pick(field, "name text") for field in step.fields]}


def _places(records: Iterable[Record[Statement]]) -> list[dict[str, Any]]:
    return [{"path": record.document.path, "line": record.entry.line} for record in records]


def as_csv(site: Site) -> str:
    """A heading row, then the items in the order of their files."""
    out = io.StringIO()
    writer = csv.DictWriter(out, CSV_COLUMNS)
    writer.writeheader()
    for document in site.linked.corpus.documents:
        for friction in document.frictions:
            writer.writerow({column: _cell(value) for column, value in _row(site, site.record(friction)).items()})
    return out.getvalue()


def _row(site: Site, item: FrictionRecord) -> dict[str, object]:
    friction, document = item.entry, item.document
    url, site_url = address(site.links.entry(item)), site.linked.settings.host.site_url
    return {
        "path": document.path,
        "line": friction.line,
        "url": url,
        "issue": document.issue,
        "package": document.package,
        "date": item.date,
        "stage": document.stages[friction.stage].name,
        "labels": " ".join(friction.labels),
        "inferred": str(friction.inferred).lower(),
        "side": friction.side,
        "caught_by": friction.caught_by,
        "impact": friction.impact,
        "themes": " ".join(theme.id for theme in site.themes.of_item.get(item, ())),
        "text": friction.text,
        "cost": friction.cost,
        "id": friction.id,
        "full_url": f"{site_url.rstrip('/')}/{url}" if site_url else None,
        "arose_in": site.derived(Stages).arose_in.get(item),
    }


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip(" ").startswith(FORMULA_STARTS) else text
