"""A title without the words that only say what kind of document it is."""

import re

# the "Retro: #337 — " of "Retro: #337 — Dissolve the runtime", or "Implementation Plan: "
LEAD_IN = re.compile(
    r"(?i)(?:(?:retro(?:spective)?|(?:implementation )?plan|tasks)(?: ?[:—–] ?| - |(?P<serial> (?=#))))?"
    r"(?:(?:issues? )?(?:(?:#\d+|(?-i:[A-Z]{2,10})-\d+)(?:,? and |, | & |[–/+])?)+(?: ?[:—–] ?| - | ))?"
)


def subject(title: str) -> str:
    """What a document is about. "Retro #6" stays whole, as "#6" alone would pass for an issue."""
    found = LEAD_IN.match(title)
    if found is None or found["serial"] or title.startswith("#", found.end()):
        return title
    return title[found.end() :] or title


def issue_subject(title: str) -> str:
    """The same for a document of an issue, whose number is shown beside it."""
    found = LEAD_IN.match(title)
    rest = title[found.end() :] if found else title
    return title if not rest or rest.startswith("#") else rest
