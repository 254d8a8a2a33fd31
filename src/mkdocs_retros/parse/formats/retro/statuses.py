"""An action's fate by the words of its status."""

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.text.statuses import Status, status_of

FATES: dict[Status | None, Fate] = {
    "done": "done",
    "in-progress": "partly",
    "not-done": "not-done",
    "dropped": "dropped",
}
FATES |= {"open": "open", "blocked": "open", "deferred": "open"}


def status_in(text: str, words: object = None) -> Fate | None:
    """The fate that an answer opens with."""
    return FATES.get(status_of(text))
