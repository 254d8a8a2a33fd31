"""Every format, in the order in which they are asked. See `parse/format.py` for what one is.

Each may translate what the one above gave. Then the first that recognises the Markdown reads it,
so a narrow format stands above a broad one.
"""

from mkdocs_retros.parse.formats import gsd, pasted, plan, typed_bullets, unread
from mkdocs_retros.parse.formats.lessons import format as lessons
from mkdocs_retros.parse.formats.lessons import solution
from mkdocs_retros.parse.formats.markup import format as markup
from mkdocs_retros.parse.formats.postmortem import format as postmortem
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.roadmap import format as roadmap
from mkdocs_retros.parse.formats.spec_kitty import format as spec_kitty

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
