"""What is said of a theme, so that the pages and the digest say it alike."""

from collections.abc import Iterable

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.themes.costs import cost_counts
from mkdocs_retros.insight.themes.fixes import Fix
from mkdocs_retros.insight.themes.theme import Theme
from mkdocs_retros.insight.themes.verdicts import Rate, Verdict, VerdictKind
from mkdocs_retros.insight.wording import count, day

VERDICTS: dict[VerdictKind, str] = {
    "recurring": "Still recurring",
    "no-change": "No change",
    "too-early": "Too early",
    "holding": "Holding",
}
COSTS = {"shipped": "shipped", "rework": "rework", "minor": "minor", None: "not stated"}
REMOVED = "That change was later removed."


def verdict_sentence(theme: Theme) -> str:
    """The verdict and its evidence, or why there is none."""
    if theme.verdict is None:
        return verdict_evidence(theme)
    return f"{VERDICTS[theme.verdict.kind]}. {verdict_evidence(theme)}"


def verdict_evidence(theme: Theme) -> str:
    """The rates behind the verdict, or why there is none. It gives order in time, and never cause."""
    verdict = theme.verdict
    if verdict is None:
        return _why_no_verdict(theme)
    if verdict.change is None or verdict.made is None:
        return f"Seen in {count(theme.retros, 'retro')}, with no fix recorded since it first appeared."
    change = "the change" if len(theme.fixes) == 1 else f"the latest of {len(theme.fixes)} changes"
    if verdict.made.date:
        change += f" ({day(verdict.made.date)})"
    return " ".join([_rates(verdict, change), *_remarks(theme, verdict)])


def sequel_sentence(theme: Theme, fix: Fix) -> str:
    """What followed one of a theme's changes. A loose theme has only whether it was removed."""
    sentences = []
    if theme.firm and (sequel := theme.sequels.get(fix)):
        sentences.append(_followed(sequel.rate, "since" if sequel.is_latest else "up to the next change"))
    if fix.entry.in_force is False:
        sentences.append("It was later removed.")
    return " ".join(sentences)


def cost_phrase(items: Iterable[FrictionRecord]) -> str:
    """As "1 shipped, 3 rework, 2 not stated"."""
    return ", ".join(f"{number:,} {COSTS[cost]}" for cost, number in cost_counts(items).items())


def _why_no_verdict(theme: Theme) -> str:
    if not theme.items:
        return "No item is in this theme."
    if theme.piece and not theme.firm:
        return "These items may be only a part of a larger problem, so there is no verdict."
    if not theme.firm:
        return "These items may be more than one problem, so there is no verdict."
    if unsure := theme.unsure_changes:
        change = "A later change" if theme.fixes else "A change"
        return f"{change} may be for it, which a reader should check ({unsure[-1].citation})."
    made = f"{count(len(theme.fixes), 'change')} made"
    if theme.doubts:
        return f"{made}. {_may_have_come_back(theme)}"
    return f"{made}, but the dates do not show whether it came back."


def _may_have_come_back(theme: Theme) -> str:
    return f"It may have come back, in {count(len(theme.doubts), 'similar item')} that a reader should check."


def _rates(verdict: Verdict, change: str) -> str:
    before, after = verdict.before, verdict.after
    earlier = f"{before.seen:,} of {before.retros:,} before"
    if not after.retros:
        return f"No retro has been written since {change}; it was seen in {earlier}."
    if not after.seen:
        return f"Not seen in the {count(after.retros, 'retro')} since {change}, against {earlier}."
    since = f"Seen in {after.seen:,} of the {count(after.retros, 'retro')} since {change}"
    return f"{since}, against {earlier}." if before.seen else f"{since}."


def _remarks(theme: Theme, verdict: Verdict) -> list[str]:
    remarks = []
    if verdict.kind == "holding":
        remarks.append(f"At that rate, {verdict.expected:,} were to be expected.")
    if verdict.kind == "too-early" and verdict.retros_needed:
        remarks.append(f"{count(verdict.retros_needed, 'more retro')} will tell.")
    if verdict.returns and theme.placed.issuperset(verdict.returns):
        remarks.append("What came since was placed here by its wording, and no reader has confirmed it.")
    if verdict.change and verdict.change.entry.in_force is False:
        remarks.append(REMOVED)
    return remarks


def _followed(rate: Rate, stretch: str) -> str:
    if not rate.retros:
        return f"No retro was written {stretch}."
    if not rate.seen:
        return f"Not seen in the {count(rate.retros, 'retro')} {stretch}."
    return f"Seen again in {rate.seen:,} of the {count(rate.retros, 'retro')} {stretch}."
