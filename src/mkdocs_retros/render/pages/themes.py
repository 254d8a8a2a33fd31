"""The recurring themes, and for each its occurrences and changes on one time axis."""

import json
from collections.abc import Iterator

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.templating import OUTCOMES

THEMES_PER_PAGE, ENTRIES_PER_PAGE = 50, 80
MOST_MARKS = 300
SNIPPET = """\
plugins:
  - retros:
      themes:
        - name: {name}
          id: "{id}"
          match: '{pattern}'"""


def pages(site: Site) -> Iterator[Page]:
    ranked = site.themes.ranked
    dates = [review.date for review in site.ledger.all_reviews if review.date]

    def axis(theme: Theme) -> charts.Axis | None:
        if len(set(dates[:1] + dates[-1:])) < 2 or not any(item.date for item in theme.items):
            return None
        items, fixes = theme.items[-MOST_MARKS:], theme.fixes[-MOST_MARKS:]
        return charts.time_axis((dates[0], dates[-1]), items, theme.outcome.returns, fixes, site.links.entry)

    axes = {theme: axis(theme) for theme in ranked}
    views = [("themes/", "All", ranked)]
    for kind, name in OUTCOMES.items():
        if some := [theme for theme in ranked if theme.outcome.kind == kind]:
            views.append((f"themes/outcome/{kind}", name, some))
    for key, _, some in views:
        nav = "Themes" if some and some is ranked else None
        yield from site.list_pages(
            key, "Recurring themes", "themes.html", some, THEMES_PER_PAGE, nav=nav, axes=axes, views=views
        )
    for theme in ranked:
        # Within one retro the friction comes first, and then the change made for it.
        story = sorted([*theme.items, *theme.fixes], key=lambda record: (record.review.order, record.entry.line))
        yield from site.list_pages(
            site.links.key("themes", theme.id),
            theme.name,
            "theme.html",
            story,
            ENTRIES_PER_PAGE,
            search=Searchable(theme.name, f"Recurring theme. {theme.sentence}", boost=5),
            theme=theme,
            axis=axes[theme],
            fixes=set(theme.fixes),
            returns=set(theme.outcome.returns),
            labels=charts.label_counts(theme.items).most_common(),
            snippet=_snippet(theme),
        )


def _snippet(theme: Theme) -> str:
    """YAML for `mkdocs.yml`, with the id that keeps this page's URL."""
    pattern = theme.pattern.replace("'", "''")
    name = json.dumps(theme.name, ensure_ascii=False)
    return SNIPPET.format(name=name, id=theme.id, pattern=pattern)
