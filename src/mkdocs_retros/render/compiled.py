"""Compiled templates, kept in the cache. Compiling ours and the theme's is a fifth of a warm build."""

import marshal

import jinja2
from jinja2.bccache import Bucket

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.collect.caches import Caches


class CompiledTemplates(jinja2.BytecodeCache):
    """Jinja's store of compiled templates, which all of a user's sites share."""

    def __init__(self, caches: Caches, configuration: str = "") -> None:
        self._caches, self._configuration = caches, configuration

    def load_bytecode(self, bucket: Bucket) -> None:
        """Fill the bucket, if its template was compiled before."""
        key = self._key(bucket)
        stored = self._caches.shared(key).get(key)
        bucket.code = marshal.loads(stored) if stored else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Keep what was just compiled."""
        key = self._key(bucket)
        cache = self._caches.shared(key)
        cache.put(key, marshal.dumps(bucket.code))
        cache.save()

    def _key(self, bucket: Bucket) -> str:
        """The template's text, and whatever in the environment changes the code that is made of it."""
        env = bucket.environment
        filters = [(name, getattr(function, "jinja_pass_arg", None)) for name, function in env.filters.items()]
        shape = (list(env.extensions), filters, bool(env.autoescape), env.trim_blocks, env.lstrip_blocks)
        return fingerprint(bucket.key, bucket.checksum, repr(shape), self._configuration)
