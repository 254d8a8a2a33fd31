"""The former home of `one_line`, until its callers import it from `secrets`."""

from mkdocs_retros.collect.secrets import one_line

__all__ = ["one_line"]
