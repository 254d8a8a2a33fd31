"""Each friction item as a row."""

import csv
import io

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.text import address

# New columns go at the end, since scripts count on the order.
CSV_COLUMNS = (
    *("path", "line", "url", "issue", "package", "date", "stage", "labels", "inferred"),
    *("side", "caught_by", "impact", "themes", "text", "cost", "id", "full_url", "arose_in"),
)
# A spreadsheet runs a cell that begins with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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
