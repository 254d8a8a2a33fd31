"""On which occasion each friction item happened. Several files may tell of one, and that is no recurrence."""

import posixpath
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review
from mkdocs_retros.link.series import NUMBER, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, normal, tables

# A shorter complaint may well be written twice in the same words.
FEWEST_WORDS_IN_A_COPY = 12
# "2026-03-02" and "20260302" in a path, whose numbers do not count retros
DAY = re.compile(r"(?<!\d)\d{4}[-_.]?\d\d[-_.]?\d\d(?!\d)")


class Occasions:
    """Numbers the occasions. An item of a roll-up has none, since it retells the retros before it."""

    def __init__(self, ledger: Ledger) -> None:
        roll_ups, import_day = _roll_ups(ledger), _import_day(ledger)
        numbers: dict[Hashable, int] = {}
        outages: dict[date, date] = {}
        originals: dict[str, FrictionRecord] = {}
        self.of_item: dict[FrictionRecord, int | None] = {}
        for review, items in ledger.items_in.items():
            if review.document.path in roll_ups:
                self.of_item |= dict.fromkeys(items)
                continue
            key = _occasion(review, import_day)
            if review.date and review.date != import_day and _is_of_one_fault(review.document):
                # An outage is often written up again the next day, in a second postmortem or as its solution.
                day = date.fromisoformat(review.date)
                key = outages.setdefault(day, outages.get(day - timedelta(1), day))
            number = numbers.setdefault(key, len(numbers))
            for item in items:
                original = originals.setdefault(item.entry.text, item)
                self.of_item[item] = self.of_item[original] if _is_copy(item, original) else number

    def sightings(self, items: Iterable[FrictionRecord]) -> list[FrictionRecord]:
        """Of some items, oldest first, those in the first retro of each occasion. Roll-ups count if all are in one."""
        items = list(items)
        first: dict[int | None, Review] = {}
        original = [item for item in items if self.of_item[item] is not None] or items
        return [item for item in original if first.setdefault(self.of_item[item], item.review) is item.review]


def _occasion(review: Review, import_day: str | None) -> Hashable:
    """The retros of one day are one occasion, unless their issues or their own numbers tell them apart."""
    document = review.document
    if review.date in (None, import_day):
        return review
    folder, name = ("", review.meeting.name) if review.meeting else posixpath.split(document.path)
    is_checkpoint = has(name.replace("_", " "), "roll_up", "checkpoint")
    numbers = NUMBER.findall(DAY.sub("", folder if is_checkpoint else f"{folder}/{name}"))
    work = document.issues or (document.mission and document.mission.folder)
    return review.date, work or tuple(numbers)


def _is_of_one_fault(document: Document) -> bool:
    return bool(document.incident) or document.format == "solution"


def _import_day(ledger: Ledger) -> str | None:
    """A day on which most retros were committed says nothing of when they were held."""
    days = Counter(retro.date for retro in ledger.retros if retro.date_source == "git")
    return next((day for day, retros in days.most_common(1) if 2 * retros > len(ledger.retros)), None)


def _is_copy(item: FrictionRecord, original: FrictionRecord) -> bool:
    """Whether it has the same words in another kind of file, such as a log, and not in a later retro of a series."""
    if item is original or len(item.entry.text.split()) < FEWEST_WORDS_IN_A_COPY:
        return False
    paths = (item.document.path, original.document.path)
    names = {NUMBER.sub("", posixpath.basename(path)) for path in paths}
    return len(names) > 1 and len(set(map(folder_of, paths))) > 1


def _roll_ups(ledger: Ledger) -> set[str]:
    """The paths of the summaries among the retros. Where most retros are called so, it is only their name."""
    found = {retro.path for retro in ledger.retros if _is_named_a_roll_up(retro)}
    return found if 2 * len(found) < len(ledger.retros) else set()


def _is_named_a_roll_up(retro: Document) -> bool:
    if retro.incident or retro.serial:
        return False
    known = tables()["roll_up"]
    for name in (retro.title, posixpath.splitext(posixpath.basename(retro.path))[0]):
        words = {word for word in normal(name.replace("_", " ")).split() if not has_digit(word)} - set(known["filler"])
        if words and words.issubset(known["names"]):
            return True
    return False
