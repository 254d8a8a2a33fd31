"""The lines of a review. Each states what a file says or a reader decided; of a suggestion, only the likeness."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.comparison import tells_costs
from mkdocs_retros.insight.follow_through import (
    STANDING_NAMES,
    Promise,
    follow_through,
    is_spoken_of_since,
    last_stated_in,
)
from mkdocs_retros.insight.incidents import Archive
from mkdocs_retros.insight.ledger import FrictionRecord, Record, Review, is_costly, newest_first, retros_with
from mkdocs_retros.insight.recency import held
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.themes.theme import VERDICTS, Theme, costliest, sequel_sentence, verdict_evidence, weight
from mkdocs_retros.insight.trends import Period, days_before
from mkdocs_retros.insight.wording import count, day, duration, shorten
from mkdocs_retros.model.entries import Action, Statement
from mkdocs_retros.text.terms import language_of, terms

LONGEST_QUOTE, MOST_QUOTES, FEWEST_TO_RANK = 120, 3, 3
# A suggestion leads only if so many terms are in the opening of every item that is quoted for it.
FEWEST_SHARED, LONGEST_OPENING = 2, 180
COSTS = {"shipped": "Reached a release", "rework": "Cost rework"}
# Urgency is on the scale of a theme's weight, where rework in one retro is 6. However often something trivial is
# raised or promised, it stays under that.
TRIVIAL = 6
# A stage holds many problems, so it comes after any one of them that has this share of its cost.
SHARE_OF_A_STAGE = 1 / 6
# A stage is named when it has this many of the period's costly items, and this share of them.
FEWEST_IN_A_STAGE, STAGE_SHARE = 5, 1 / 3
# Where fewer of the retros list changes, a fix is told in prose or not at all, and what matches is seldom it.
SHARE_WITH_CHANGES = 1 / 4
SPOKEN_OF = "A later retro or commit has many of its words, so it may be done."


@dataclass(frozen=True)
class Finding:
    """One line of the review: an entry, a theme or a stage, and our sentences on it."""

    kind: str  # a cost, a verdict, a standing, "new", "rising", "suggested", "incident", "stage" or "note"
    tag: str
    evidence: str
    record: Record[Statement]  # for a theme, its latest item or change
    theme: Theme | None = None
    title: str | None = None  # where it is about more than its entry
    response: str = ""  # what has been done about it
    urgency: float = 0
    is_suggested: bool = False  # only likeness of words holds it together
    filters: Mapping[str, str] = field(default_factory=dict)  # the explorer's, where it is about many costly items
    subject: str = ""  # of a promise, which may have been made in two wordings that were not joined
    quotes: Sequence[FrictionRecord] = ()  # by which a reader can judge a suggestion

    @property
    def text(self) -> str:
        """The author's words, or the name of what it is about."""
        return self.theme.name if self.theme else self.title or self.record.entry.text


def costliest_items(period: Period) -> list[Finding]:
    """The worst item of each retro. In a team that seldom states a cost, a word such as "rewritten" is none."""
    worst: dict[Review, Finding] = {}
    is_usual = tells_costs(period.items)
    for item in costliest([item for item in period.items if not item.document.incident]):
        cost, impact = item.entry.cost or "", item.entry.impact
        if is_usual or impact:
            worst.setdefault(item.review, Finding(cost, COSTS[cost], f"Impact: {impact}" if impact else "", item))
    return list(worst.values())


def longest_incidents(analysis: Analysis, period: Period) -> Iterator[Finding]:
    """Of a postmortem, what cost is the incident, more than any one of its causes."""
    inside = analysis.derived(Archive).within(period)
    timed = [one for one in inside if one.incident.minutes is not None]
    if len(timed) < max(FEWEST_TO_RANK, len(inside)):
        return  # a long one is the most likely to have no single length
    for one in sorted(timed, key=lambda one: -(one.incident.minutes or 0)):
        review = analysis.ledger.review_at(one.document.path, one.line)
        start = Record(Statement(line=one.line, text=one.title, anchor=one.anchor), review)
        basis = "as it states" if one.incident.minutes_source == "stated" else "by the times that it gives"
        lasted = f"{duration(one.incident.minutes or 0)}, {basis}."
        yield Finding("incident", "", lasted, start, title=one.subject or one.title)


def recurring(analysis: Analysis, period: Period, theme: Theme) -> Iterator[Finding]:
    """A firm theme that was seen in the period, and not for the only time."""
    inside = [item for item in theme.sightings if period.holds(item.date)]
    kind = theme.verdict.kind if theme.verdict else None
    if not inside or theme.occasions < 2 or kind == "holding":
        return
    costly = list(filter(is_costly, inside))
    earlier = [item for item in theme.sightings if is_costly(item) and not period.holds(item.date)]
    trivial = weight(item for item in inside if not is_costly(item))
    urgency = weight(costly) + weight(earlier) / 3 + TRIVIAL * trivial / (trivial + 4)
    # A problem that was not seen since its fix can wait. A reader's broad theme is always just after some fix.
    if theme.fixes and kind != "recurring" and not (theme.pinned and theme.fixes[1:]):
        urgency = min(urgency, 2) if kind else urgency / 2
    finding = _chosen(analysis, period, theme, inside) if theme.pinned else _suggested(analysis, period, theme, inside)
    is_told = costly and tells_costs(period.items)
    evidence = finding.evidence + (f"; it cost rework or worse in {retros_with(costly):,}." if is_told else ".")
    # A suggestion misses the fixes and the returns that are in other words, so an old one may be long over.
    is_current = theme.pinned or period.is_past(analysis.ledger) or _goes_on(analysis, theme)
    yield replace(finding, evidence=evidence, urgency=urgency * is_current * _is_evident(finding))


def _is_evident(finding: Finding) -> bool:
    """Long entries can be alike in their details, and yet open with different problems."""
    return not finding.quotes or _open_alike([quote.entry.said for quote in finding.quotes])


def is_told_by(finding: Finding, other: Finding) -> bool:
    """Whether a suggestion may be only another side of one that is quoted from the same retros."""
    shared = {quote.review for quote in finding.quotes} & {quote.review for quote in other.quotes}
    return bool(other.urgency and len(shared) > 1) and _open_alike([finding.text, other.text])


def _open_alike(texts: Sequence[str]) -> bool:
    language = language_of(texts)
    return len(set.intersection(*({*terms(text[:LONGEST_OPENING], language)} for text in texts))) >= FEWEST_SHARED


def _chosen(analysis: Analysis, period: Period, theme: Theme, inside: Sequence[FrictionRecord]) -> Finding:
    """A reader has said that these items are one problem, so it has a verdict."""
    kind = theme.verdict.kind if theme.verdict else None
    evidence = f"Raised in {retros_with(inside):,} of the {count(len(period.reviews), 'retro')} counted"
    if period.start:
        evidence += " in that period" if period.is_past(analysis.ledger) else f" since {day(period.start)}"
    evidence += f", last {_when(analysis, inside[-1].review)}"
    finding = Finding(kind or "undated", VERDICTS[kind] if kind else "Recurs", evidence, inside[-1], theme)
    if theme.trend and kind != "too-early" and not period.is_past(analysis.ledger):
        finding = replace(finding, kind=theme.trend, tag=theme.trend.capitalize())
    return replace(finding, response=_tried(theme))


def _suggested(analysis: Analysis, period: Period, theme: Theme, inside: Sequence[FrictionRecord]) -> Finding:
    """It is not called new, rising or unfixed: that would take what likeness did not find for a fact."""
    evidence = f"Similar wording was found in at least {count(theme.retros, 'retro')}"
    if theme.retros > theme.occasions:
        evidence += ", of which some may tell of the same occasion"
    elif period.start and theme.occasions / 2 < retros_with(inside) < theme.occasions:
        evidence += f", {retros_with(inside):,} of them since {day(period.start)}"
    lists_changes = retros_with(analysis.ledger.changes) >= SHARE_WITH_CHANGES * len(analysis.ledger.reviews)
    response = _tried(theme) if lists_changes else ""
    quotes = list({item.review: item for item in reversed(theme.sightings)}.values())[:MOST_QUOTES]
    finding = Finding("suggested", "Seems to recur", evidence, inside[-1], theme)
    return replace(finding, response=response, is_suggested=True, quotes=quotes)


def _tried(theme: Theme) -> str:
    """What has been done about a theme."""
    if not theme.fixes:
        return verdict_evidence(theme) if theme.verdict else "A change may be for it, which a reader should check."
    fix = theme.fixes[-1]
    made = "A change" if len(theme.fixes) == 1 else f"{len(theme.fixes)} changes, the latest"
    made += f" by {day(theme.made[fix].date)}" if theme.made[fix].date else ""
    title = (isinstance(fix.entry, Action) and fix.entry.title) or fix.entry.text.partition(" · ")[0]
    return f"{made}: {_quoted(title)} {sequel_sentence(theme, fix) if theme.verdict else ''}".strip()


def holding(theme: Theme) -> Finding:
    """A theme that was not seen since its latest change."""
    evidence = verdict_evidence(theme)
    return Finding("holding", VERDICTS["holding"], evidence, theme.fixes[-1], theme, is_suggested=not theme.pinned)


def promised(analysis: Analysis, period: Period, promise: Promise) -> Finding:
    """One that was only open in its own retro asks for nothing yet, and an old one may since have been kept."""
    last, name = promise.last, STANDING_NAMES[promise.standing]
    # Teams list ideas and yearly chores among their actions, so the authors' own heading says what it is.
    evidence = f"In similar words in at least {promise.times} retros, last" if promise.times > 1 else "Listed"
    under = f", under {_quoted(last.entry.under)}" if last.entry.under else ""
    evidence += f" {_when(analysis, last.review)}{under}."
    is_own = promise.times == 1 and last.entry.basis == "own"  # a status that was written with it is no news
    if promise.standing != "promised-again" and promise.as_of:
        evidence += f" {name} then." if is_own else f" {name} as of {day(promise.as_of)}."
    tag = "Listed again" if promise.standing == "promised-again" else name
    finding = Finding(promise.standing, tag, evidence, last, subject=promise.name, is_suggested=promise.times > 1)
    stated_in = last_stated_in(analysis, promise)
    later = [one for one in analysis.derived(held)[-2:] if one.is_after(stated_in)]
    # What a later retro no longer carries was more likely kept in silence. A postmortem is not expected to ask.
    is_carried = all(one.document.incident for one in later)
    is_undated = promise.standing == "open" and not promise.as_of  # a list of statuses that nobody may have kept up
    if is_own or is_undated or not (promise.is_followed_up and _is_recent(period, promise.as_of) and is_carried):
        return replace(finding, response="No later list of actions gives it a status.")
    if promise.name in analysis.derived(follow_through).chores:
        return replace(finding, response="It has been done before, and may be a routine.")
    if is_spoken_of_since(analysis, promise):
        return replace(finding, response=SPOKEN_OF)
    if promise.standing == "promised-again" and promise.as_of and promise.made[0].date == promise.as_of:
        return replace(finding, response="All are of one day, and may be one list that was copied.")
    firmness = promise.times + 2 * (promise.standing == "not-done")
    urgency = TRIVIAL * firmness / (firmness + 2) / (1 if period.holds(promise.as_of) else 3)
    response = "Nothing more on it was recognised in later retros." if later else "No later retro was found."
    return replace(finding, response=response, urgency=urgency)


def left_to_do(analysis: Analysis, review: Review) -> Iterator[Finding]:
    """What one retro promised for the first time, and nothing has answered."""
    for one in analysis.derived(follow_through).promises:
        if one.last.review is review and not one.is_followed_up:
            yield Finding("note", "", "", one.last, response=SPOKEN_OF if is_spoken_of_since(analysis, one) else "")


def last_items(period: Period) -> list[Finding]:
    """The friction of the latest retros."""
    items = (item for item in newest_first(period.items) if item.entry.text.strip() and not item.document.incident)
    return [Finding("note", "", "", item) for item in items]


def costliest_stage(analysis: Analysis, period: Period) -> Iterator[Finding]:
    """The stage in which most of the costly items say that they arose, if it stands out."""
    costly, arose_in = list(filter(is_costly, period.items)), analysis.derived(Stages).arose_in
    counts = Counter(arose_in[item] for item in costly if item in arose_in)
    for stage, number in counts.most_common(1):
        if number < max(FEWEST_IN_A_STAGE, STAGE_SHARE * len(costly)):
            return
        items = [item for item in costly if arose_in.get(item) == stage]
        evidence = f"{number:,} of the {len(costly):,} costly items say that they arose there"
        label = leading_label(items)
        evidence += f", and {label[1]:,} of those are labelled {label[0]}." if label else "."
        retros = {item.review for item in items}
        changes = [one for one in analysis.ledger.changes if one.review in retros and one.entry.made]
        response = f"{retros_with(changes):,} of their {count(len(retros), 'retro')} list a change"
        targets = Counter(target for one in changes for target in one.entry.targets).most_common(1)
        response += f", most often to {targets[0][0]}." if targets else "."
        urgency = weight(items) * SHARE_OF_A_STAGE
        title, filters = f"More rework starts in {stage} than in any other stage", {"arose_in": stage}
        yield Finding("stage", "Costliest stage", evidence, items[-1], None, title, response, urgency, filters=filters)


def leading_label(items: Sequence[FrictionRecord]) -> tuple[str, int] | None:
    """With its number of items; never `other`, which names nothing."""
    counts = Counter(label for item in items for label in item.entry.labels if label != "other")
    return next(iter(counts.most_common(1)), None)


def _goes_on(analysis: Analysis, theme: Theme) -> bool:
    """Whether it was raised lately, and not long before that. One mention after a silence may only look back."""
    raised = {item.review for item in theme.sightings}
    return bool(raised & _latest(analysis, 2, 1 / 10)) and len(raised & _latest(analysis, 5, 1 / 4)) > 1


def _latest(analysis: Analysis, fewest: int, share: float) -> set[Review]:
    """So many of the last retros, or that share of them. One with no date may be of any time."""
    every = analysis.derived(held)
    return {review for review in every[-max(fewest, int(share * len(every))) :] if review.date or not every[-1].date}


def _is_recent(period: Period, when: str | None) -> bool:
    """In the period, or in the one before it."""
    return not period.start or (when or "") >= days_before(period.start, period.days)


def _when(analysis: Analysis, review: Review) -> str:
    """A postmortem is dated by its incident, and a file may be added to git before it is filled in, or long after."""
    if not review.states_its_date:
        return f"in {_quoted(analysis.name_of(review))}"
    return f"{'after the incident of' if review.document.incident else 'on'} {day(review.date)}"


def _quoted(text: str) -> str:
    return f"“{shorten(' '.join(text.split()), LONGEST_QUOTE)}”"
