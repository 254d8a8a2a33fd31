"""A commit's subject or an issue's title, made fit to show."""

import re

from mkdocs_retros.collect.decode import COLOUR
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.settings import Redaction

LONGEST = 300
# a NUL, half of a surrogate pair, or a mark that turns text round; not the joiners of emoji and of Persian
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def one_line(text: str, redaction: Redaction) -> str:
    """Masked, short, and without control characters."""
    line = " ".join(UNPRINTABLE.sub(" ", mask(COLOUR.sub("", text), redaction)).split())
    return line if len(line) <= LONGEST else line[: LONGEST - 1] + "…"
