"""Which retros are the latest, by their own dates and numbers and by git."""

from posixpath import basename, dirname

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.link.series import series_of
from mkdocs_retros.text.vocabulary import has

# More are the team's way of writing.
SHARE_OF_STRAYS = 1 / 3

Moment = tuple[str, str]  # a day, and a time that orders it


def held(analysis: Analysis) -> list[Review]:
    """The retros of a day or a sprint, oldest first. Ask for them as `analysis.derived(held)`."""
    every = [one for one in analysis.ledger.all_reviews if one.document.path not in analysis.derived(strays)]
    moments: dict[Review, Moment] = {}
    last_of_series: dict[str, Review] = {}
    for review in [*filter(_is_of_one_time, every)] or every:
        moment, before = _moment(analysis, review), last_of_series.get(review.order.series)
        # Sprint 9 follows sprint 8, whichever was committed first.
        if before and review.is_after(before) and not review.document.incident:
            moment = max(moment, moments[before])
        moments[review] = moment
        last_of_series[review.order.series] = review
    return sorted(moments, key=moments.__getitem__)


def strays(analysis: Analysis) -> set[str]:
    """Files with no wins or friction that may be no retros: a few doubtful ones, and what is filed below retros."""
    ledger = analysis.ledger
    counted = {review.document.path for review in ledger.reviews}
    doubtful = ({file.path for file in analysis.linked.doubtful} & ledger.reviews_in.keys()) - counted
    series = set(map(series_of, counted))
    # `retros/2026/` is the same series going on.
    unnamed = (one.path for one in ledger.retros if not has(one.title, "retro_names"))
    below = (path for path in unnamed if series_of(dirname(path)) in series and not basename(dirname(path)).isdecimal())
    attached = {path for path in below if series_of(path) not in series}
    return attached | (doubtful if len(doubtful) < SHARE_OF_STRAYS * len(ledger.retros) else set())


def last_edited(analysis: Analysis, path: str) -> str | None:
    """The day of a file's latest commit."""
    history = analysis.linked.work.files.history
    file = history.file(path)
    return history.log.commits[file.commits[-1]].day if file and file.commits else None


def timeline_end(review: Review) -> str | None:
    """The last day on the timeline of a report of one incident."""
    incident = review.document.incident
    events = incident.events if incident and not review.meeting else ()
    return max((event.at[:10] for event in events if event.at), default=None)


def _is_of_one_time(review: Review) -> bool:
    """A log of lessons or an index is not: it may be added to on any day."""
    is_particular = review.counted or review.states_its_date or review.order.numbers
    return bool(is_particular) and review.document.format != "lessons"


def _moment(analysis: Analysis, review: Review) -> Moment:
    order, arrival = review.order, "" if review.meeting else analysis.linked.work.clock.arrival(review.document)
    if (last := timeline_end(review)) and last > order.day:  # a fault that lay hidden for weeks is news when it ends
        return last, arrival
    return order.day, order.time or arrival
