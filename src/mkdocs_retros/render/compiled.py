"""Compiled templates, kept in the cache. Compiling ours and the theme's is a fifth of a warm build."""

import marshal

import jinja2
from jinja2.bccache import Bucket

from mkdocs_retros.collect.cache import Cache, fingerprint


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja's store of compiled templates, in one of our caches."""

    def __init__(self, cache: Cache, configuration: str = "") -> None:
        self.cache, self._configuration = cache, configuration

    def load_bytecode(self, bucket: Bucket) -> None:
        stored = self.cache.get(self._key(bucket))
        bucket.code = marshal.loads(stored) if stored else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.cache.put(self._key(bucket), marshal.dumps(bucket.code))

    def _key(self, bucket: Bucket) -> str:
        """The template's text, and whatever in the environment changes the code that is made of it."""
        env = bucket.environment
        filters = [(name, getattr(function, "jinja_pass_arg", None)) for name, function in env.filters.items()]
        shape = (list(env.extensions), filters, bool(env.autoescape), env.trim_blocks, env.lstrip_blocks)
        return fingerprint(bucket.key, bucket.checksum, repr(shape), self._configuration)
