"""The Jinja environment: our templates, a site's overrides of them, and the filters that they use."""

from collections.abc import Sequence
from pathlib import Path
from types import CodeType

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from mkdocs_retros.insight import wording
from mkdocs_retros.link.titles import subject
from mkdocs_retros.model import Issue

TEMPLATES = Path(__file__).parent / "templates"
CATCHERS = {"self": "self-caught", "tool": "tool-caught", "reviewer": "reviewer-caught", "user": "user-caught"}
OUTCOMES = {"came-back": "Came back", "no-change": "No change", "quiet": "Quiet", "undated": "Cannot tell"}
STATUSES = {"done": "Done", "in-progress": "In progress", "open": "Open", "dropped": "Dropped", None: "Not stated"}


class CompiledTemplates(jinja2.BytecodeCache):
    """Keeps compiled templates between the rebuilds of `mkdocs serve`, for as long as their text is the same."""

    def __init__(self) -> None:
        self._code: dict[str, tuple[str, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = self._code.get(bucket.key, ("", None))
        bucket.code = code if checksum == bucket.checksum else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = (bucket.checksum, bucket.code)


_COMPILED = CompiledTemplates()


def environment(overrides: Sequence[Path], **names: object) -> jinja2.Environment:
    """A site's `retros/x.html` replaces ours, which it can still extend as `retros/default/x.html`."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    built_in = jinja2.PrefixLoader({"retros": jinja2.ChoiceLoader([jinja2.PrefixLoader({"default": ours}), ours])})
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(overrides), built_in]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_COMPILED,
    )
    templates.filters.update(plural=wording.count, day=wording.day, month=wording.month, shorten=wording.shorten)
    templates.filters.update(verdict=wording.verdict, subject=subject, percent=percent, number=number, coded=coded)
    templates.globals.update(names, CATCHERS=CATCHERS, OUTCOMES=OUTCOMES, STATUSES=STATUSES)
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
    """An issue as people cite it: "#337", "PAY-12", or nothing for a mission."""
    return f"#{issue.number}" if (issue.number or "").isdecimal() else issue.number or ""
