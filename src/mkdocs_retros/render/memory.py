"""The former name of `Memo`, until its callers import it from `collect.cache`."""

from mkdocs_retros.collect.cache import Memo as Memory

__all__ = ["Memory"]
