"""Every format, in the order in which they are asked. See `parse/format.py` for what one is.

Each may translate what the one above gave. Then the first that recognises the Markdown reads it,
so a narrow format stands above a broad one.
"""

from mkdocs_retros.parse.formats import (
    gsd,
    lessons,
    markup,
    pasted,
    plan,
    postmortem,
    retro,
    roadmap,
    solution,
    spec_kitty,
    typed_bullets,
    unread,
)

FORMATS = (
    markup.FORMAT,
    spec_kitty.FORMAT,
    gsd.FORMAT,
    pasted.FORMAT,
    typed_bullets.FORMAT,
    postmortem.FORMAT,
    lessons.FORMAT,
    solution.FORMAT,
    roadmap.FORMAT,
    plan.FORMAT,
    retro.FORMAT,
    unread.FORMAT,
)
