"""Markdown with embedded Ruby, as Middleman sites have it. The Ruby is never run."""

import re

from mkdocs_retros.text.fences import replace_in_prose

# "# <%= current_page.data.title %>", which repeats the title of the front matter
COMPUTED_HEADING = re.compile(r"^#{1,6} +<%=[^%\n]{0,200}%>[ \t]*$", re.MULTILINE)
# "<% if live %>", "<%# a comment %>", "<%= partial 'contact' %>"
TAG = re.compile(r"<%(?P<prints>=?)(?P<ruby>(?:[^%<]|%(?!>)|<(?!%))*+)%>")


def to_markdown(text: str) -> str:
    """Statements and comments vanish. What a tag would print is unknown, so the tag is shown as code."""
    return replace_in_prose(TAG, _shown, COMPUTED_HEADING.sub("", text))


def _shown(tag: re.Match[str]) -> str:
    return f"`{' '.join(tag[0].replace('`', '').split())}`" if tag["prints"] else ""
