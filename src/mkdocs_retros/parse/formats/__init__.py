"""Every format, in the order in which they are asked. See `parse/format.py` for what one is.

The first that translates a file gives its Markdown. Then the first that recognises the Markdown reads it,
so a narrow format stands above a broad one.
"""

from mkdocs_retros.parse.formats import pasted, plan, retro, roadmap, spec_kitty, typed_bullets

FORMATS = (
    spec_kitty.FORMAT,
    pasted.FORMAT,
    typed_bullets.FORMAT,
    roadmap.FORMAT,
    plan.FORMAT,
    retro.FORMAT,
)
