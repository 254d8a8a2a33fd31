"""The Jinja environment: our templates, a site's overrides of them, and the filters that they use."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from mkdocs_retros.insight import wording
from mkdocs_retros.link.titles import subject
from mkdocs_retros.model.issue import Issue

TEMPLATES = Path(__file__).parent / "templates"
CATCHERS = {"self": "self-caught", "tool": "tool-caught", "reviewer": "reviewer-caught", "user": "user-caught"}
WHO_CAUGHT = {
    "self": "The agent itself",
    "tool": "A tool",
    "reviewer": "A reviewer",
    "user": "The user",
    "-": "Not stated",
}
OUTCOMES = {"came-back": "Came back", "no-change": "No change", "quiet": "Quiet", "undated": "Cannot tell"}
STATUSES = {"done": "Done", "in-progress": "In progress", "open": "Open", "dropped": "Dropped", None: "Not stated"}


def environment(overrides: Sequence[Path], compiled: jinja2.BytecodeCache, **names: object) -> jinja2.Environment:
    """A site's `retros/x.html` replaces ours, which it can still extend as `retros/default/x.html`."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    built_in = jinja2.PrefixLoader({"retros": jinja2.ChoiceLoader([jinja2.PrefixLoader({"default": ours}), ours])})
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(overrides), built_in]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,
        bytecode_cache=compiled,
    )
    templates.filters.update(plural=wording.count, day=wording.day, month=wording.month, shorten=wording.shorten)
    templates.filters.update(verdict=wording.verdict, subject=subject, percent=percent, number=number, coded=coded)
    templates.globals.update(names, CATCHERS=CATCHERS, WHO_CAUGHT=WHO_CAUGHT, OUTCOMES=OUTCOMES, STATUSES=STATUSES)
    return templates


def coded(message: str) -> Markup:
    """A diagnostic's message, with its `option` names as code."""
    parts = message.split("`") if message.count("`") % 2 == 0 else [message]
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


def percent(part: float, whole: float) -> str:
    """Rounding never turns "some" into 0% or "nearly all" into 100%."""
    share = int(100 * part / whole + 0.5) if whole else 0
    return "<1%" if part and not share else ">99%" if share == 100 and part < whole else f"{share}%"


def number(issue: Issue) -> str:
    """Nothing, for a mission."""
    return wording.cited(issue.number or "")


def full_name(issue: Issue) -> str:
    return f"{number(issue)} {issue.title}".strip()
