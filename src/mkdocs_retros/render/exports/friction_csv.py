"""Each friction item as a row."""

import csv
import io

from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.values import address

CSV_COLUMNS = (
    *("path", "line", "url", "issue", "package", "date", "stage", "labels", "inferred"),
    *("side", "caught_by", "impact", "themes", "text"),
)
# A spreadsheet runs a cell that begins with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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
                    address(site.links.entry(item)),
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
