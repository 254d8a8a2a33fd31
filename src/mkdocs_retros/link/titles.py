"""A title without the words that only say what kind of document it is."""

import re

# the "Retro: #337 — " of "Retro: #337 — Dissolve the runtime", or "Implementation Plan: "
LEAD_IN = re.compile(
    r"(?i)(?:(?:retro(?:spective)?|(?:implementation )?plan|tasks)(?: ?[:—–] ?| - | (?=#)))?"
    r"(?:(?:issues? )?(?:(?:#\d+|(?-i:[A-Z]{2,10})-\d+)(?:,? and |, | & |[–/+])?)+(?: ?[:—–] ?| - | ))?"
)


def subject(title: str) -> str:
    found = LEAD_IN.match(title)
    return title[found.end() if found else 0 :] or title
