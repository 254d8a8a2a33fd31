from datetime import date, timedelta

import pytest
from support import retro

NOISE = [
    "a printer jammed", "lunch ran over", "someone renamed a bucket", "a certificate expired", "fonts were blurry",
    "an invoice bounced", "a laptop overheated", "the wiki moved", "a pager rang", "a quota filled up", "a badge broke",
    "stickers arrived crumpled",
]  # fmt: skip


@pytest.fixture
def history(repo):
    """Write one retro a week from 2 March 2026. Each is a list of friction texts, with "+" before a change."""

    def history(*retros, **options):
        for number, entries in enumerate(retros, 1):
            friction = [text if text.startswith("`") else f"`other` — {text}" for text in entries if text[0] != "+"]
            friction.append(f"`missing-context` — {NOISE[number % len(NOISE)]}.")
            changes = "".join(f"1. {text[1:]}\n" for text in entries if text[0] == "+")
            when = f"{date(2026, 3, 2) + timedelta(weeks=number - 1)}T10:00:01Z"
            text = retro(number, f"Task {number}", when, friction, f"### Changes made\n\n{changes}")
            repo.write({f"notes/retro/{number:04}-task.md": text})
        return repo.configure(options)

    return history
