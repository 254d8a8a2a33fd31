"""Where sentences end."""

import re

# the space after "It failed."; not that of "e.g. this", "vs. Go", "## 4. Check" or "etc. and"
SENTENCE_BREAK = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\(\.\.\.)(?<!# \d\.)(?<!# \d[a-z]\.)"
    r"\s++(?![a-z]{1,3}\b)|(?<=[。！？])\s*+(?=\S)"
)
# where a title's remark begins: the "(" of "Done (2026)", the " — " of "Pending — next priorities", the ":" of "RCA: …"
REMARK_START = re.compile(r"[(（:：—–]| --? ")
STOPS = tuple(".!?。！？")
CLOSERS = ")]\"'”’*`_"


def sentences(text: str) -> list[str]:
    """The sentences of a text, each with its full stop. An empty text has one, which is empty."""
    return SENTENCE_BREAK.split(text)


def first_sentence(text: str) -> str:
    """The text up to the end of its first sentence."""
    return SENTENCE_BREAK.split(text, maxsplit=1)[0]


def ends_a_sentence(text: str) -> bool:
    """Whether a text closes with a full stop or the like, before any bracket or quotation mark."""
    bare = text.rstrip().rstrip(CLOSERS)
    return bare.endswith(STOPS) and not bare.endswith(("e.g.", "i.e."))


def joined(texts: list[str]) -> str:
    """Texts as one, with a full stop between any two that had no mark to part them."""
    parted = [text if text.endswith((*STOPS, ":", ";", "：")) else f"{text}." for text in texts[:-1]]
    return " ".join([*parted, *texts[-1:]])


def without_remark(title: str) -> str:
    """The "Long-term fixes" of "Long-term fixes (by March)"."""
    return REMARK_START.split(title, maxsplit=1)[0].strip()
