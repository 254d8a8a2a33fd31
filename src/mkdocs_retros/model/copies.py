"""`dataclasses.replace`, several times faster, for the steps that touch every entry of a corpus on every run."""

from typing import TYPE_CHECKING, TypeVar

__all__ = ["replace"]

T = TypeVar("T")

if TYPE_CHECKING:
    from dataclasses import replace  # so that the names and types of the fields are checked
else:

    def replace(original: T, /, **changes: object) -> T:
        """A copy with other values in some fields. It runs no `__init__`, so it is only for plain fields."""
        copy = object.__new__(type(original))
        vars(copy).update(vars(original), **changes)
        return copy
