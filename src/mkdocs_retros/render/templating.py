"""The templates: ours, a site's overrides of them, and the filters that they use."""

import marshal
import traceback
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.insight import wording
from mkdocs_retros.render.addresses import Links
from mkdocs_retros.settings import Settings, SettingsError

TEMPLATES = Path(__file__).parent / "templates"


class Templates:
    """Turns values into HTML. Beside its values, a template sees only `link`, the site's addresses."""

    def __init__(self, overrides: Sequence[Path], compiled: jinja2.BytecodeCache, links: Links) -> None:
        self._environment = jinja2.Environment(
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,
            undefined=jinja2.StrictUndefined,
            bytecode_cache=compiled,
        )
        self._environment.filters.update(
            plural=wording.count,
            day=wording.day,
            month=wording.month,
            shorten=wording.shorten,
            percent=wording.percent,
            coded=coded,
        )
        self._environment.globals["link"] = links
        self._environment.loader = _Loader(overrides, self._environment)

    def render(self, template: str, values: Mapping[str, object]) -> str:
        """A whole template."""
        with explaining_faults():
            return self._environment.get_template(f"retros/{template}").render(values)

    def macro(self, template: str, name: str) -> Callable[..., Markup]:
        """One macro of a template, for a piece that goes inside an author's text or into a script."""
        found: Callable[..., Markup] = getattr(self._environment.get_template(f"retros/{template}").module, name)
        return found


@contextmanager
def explaining_faults() -> Iterator[None]:
    """A fault in a site's template is one of its configuration, and is told with its file and line."""
    try:
        yield
    except jinja2.TemplateError as error:
        frames = reversed(traceback.extract_tb(error.__traceback__))
        places = (f"{frame.filename}:{frame.lineno}" for frame in frames if frame.filename.endswith((".html", ".xml")))
        raise SettingsError(f"{next(places, 'a template')}: {type(error).__name__}: {error.message}") from None


class _Loader(jinja2.BaseLoader):
    """A site's `retros/x.html` replaces ours, which it can still extend as `retros/default/x.html`.

    An undefined name is an error in our templates. In a site's it is empty text, as in Jinja by default.
    """

    def __init__(self, overrides: Sequence[Path], strict: jinja2.Environment) -> None:
        files = jinja2.FileSystemLoader(TEMPLATES)
        self._ours = jinja2.PrefixLoader(
            {"retros": jinja2.ChoiceLoader([jinja2.PrefixLoader({"default": files}), files])}
        )
        self._theirs = jinja2.FileSystemLoader(overrides)
        self._strict = strict
        self._lenient = strict.overlay(undefined=jinja2.Undefined, loader=self)

    def load(
        self, environment: jinja2.Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> jinja2.Template:
        globals = dict(globals or {})  # Jinja's own chain of mappings is slow to copy, which every page does
        try:
            return self._theirs.load(self._lenient, name, globals)
        except jinja2.TemplateNotFound:
            return self._ours.load(self._strict, name, globals)


def coded(message: str) -> Markup:
    """A diagnostic's message, with its `option` names as code."""
    if "`" not in message or message.count("`") % 2:
        return Markup.escape(message)
    parts = message.split("`")
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja's store of compiled templates, which all of a user's sites share. Compiling is a fifth of a warm build."""

    def __init__(self, settings: Settings, configuration: str = "") -> None:
        self._settings, self._configuration = settings, configuration

    def load_bytecode(self, bucket: Bucket) -> None:
        """Fill the bucket, if its template was compiled before."""
        key = self._key(bucket)
        stored = Cache(self._settings, key, for_any_root=True).get(key)
        bucket.code = marshal.loads(stored) if stored else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Keep what was just compiled."""
        key = self._key(bucket)
        cache = Cache(self._settings, key, for_any_root=True)
        cache.put(key, marshal.dumps(bucket.code))
        cache.save()

    def _key(self, bucket: Bucket) -> str:
        """The template's text, and whatever in the environment changes the code that is made of it."""
        env = bucket.environment
        filters = [(name, getattr(function, "jinja_pass_arg", None)) for name, function in env.filters.items()]
        shape = (list(env.extensions), filters, bool(env.autoescape), env.trim_blocks, env.lstrip_blocks)
        return fingerprint(bucket.key, bucket.checksum, repr(shape), self._configuration)
