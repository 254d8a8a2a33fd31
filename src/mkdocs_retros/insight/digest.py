"""The lessons as short Markdown with `path:line` citations, for a meeting or an agent's instructions."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Record
from mkdocs_retros.insight.themes.catalogue import Theme, Themes
from mkdocs_retros.insight.themes.sentences import verdict_sentence
from mkdocs_retros.insight.wording import count, shorten
from mkdocs_retros.model.entries import Entry

N = TypeVar("N", bound=Record[Entry])
DEFAULT_LIMIT = 8
LONGEST_QUOTE = 240
# the "<" of "Promise<void>" and the "]" of a link, which a Markdown reader would act on
MARKUP = re.compile(r"[<\\]|\](?=\()")


def digest(ledger: Ledger, themes: Themes, *, since: str | None = None, limit: int = DEFAULT_LIMIT) -> str:
    def chosen(entries: Sequence[N]) -> list[N]:
        return [record for record in reversed(entries) if not since or (record.date or "") >= since]

    items = chosen(ledger.items)
    wanted = set(items)
    ranked = [theme for theme in themes.firm if wanted.intersection(theme.items)]
    if since:
        ranked.sort(key=lambda theme: -len(wanted.intersection(theme.items)))
    returned = [theme for theme in ranked if theme.verdict and wanted.intersection(theme.verdict.returns)]
    actions = sorted(chosen([a for a in ledger.actions if not a.entry.done]), key=lambda a: a.entry.done is None)
    retros = sum(not since or (review.date or "") >= since for review in ledger.reviews)

    sections = {
        "What keeps recurring": [_theme(theme, wanted) for theme in ranked],
        "What came back after a change": [_return(theme) for theme in returned],
        "Latest friction": list(map(_quote, items)) if not ranked else [],
        "Open actions": [_quote(a, "open" if a.entry.done is False else "status not stated") for a in actions],
    }
    scope = f" since {since}" if since else ""
    lines = [f"# Lessons{scope}", "", f"From {count(len(items), 'friction item')}, out of {count(retros, 'retro')}."]
    for heading, bullets in sections.items():
        lines += _section(heading, bullets, limit) if bullets else ()
    return "\n".join(lines if any(sections.values()) else [*lines, "", "Nothing was found."]) + "\n"


def _section(heading: str, bullets: list[str], limit: int) -> Iterator[str]:
    yield from ("", f"## {heading}" + (f" ({limit} of {len(bullets)})" if len(bullets) > limit else ""), "")
    yield from (f"- {bullet}" for bullet in bullets[:limit])


def _plain(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", shorten(" ".join(text.split()), LONGEST_QUOTE))


def _cite(record: Record[Entry]) -> str:
    return "`" + " ".join(record.citation.replace("`", "'").splitlines()) + "`"


def _quote(record: Record[Entry], remark: str = "") -> str:
    facts = ", ".join(filter(None, (remark, getattr(record.entry, "owner", None), record.date)))
    return f"{_plain(record.entry.text)} ({_plain(facts)}{', ' * bool(facts)}{_cite(record)})"


def _theme(theme: Theme, wanted: set[FrictionRecord]) -> str:
    items = [item for item in theme.items if item in wanted]
    seen = f"{count(len(theme.items), 'time')} in {count(theme.retros, 'retro')}"
    seen += f", {len(items)} of them here" if len(items) < len(theme.items) else ""
    typical = theme.typical if theme.typical in items else None
    said = f"{_plain(theme.sentence)} ({_cite(typical)})" if typical else _quote(items[-1])
    return f"**{_plain(theme.name)}**, {seen}: {said}"


def _return(theme: Theme) -> str:
    last_seen, latest = _cite(theme.items[-1]), _quote(theme.fixes[-1])
    return f"**{_plain(theme.name)}**. {verdict_sentence(theme)} Last seen at {last_seen}. Latest change: {latest}"
