"""What keeps the dataclasses of a large corpus small and quick: compressed fields, and cheap copies."""

import pickle
import zlib
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

__all__ = ["Packed", "replace"]

T = TypeVar("T")

FASTEST = 1


class Packed(Generic[T]):
    """A compressed field, which is set and read like any other. Its values must not be mutable.

    Long text that is seldom read would be over half of a build's memory, and of the cache.
    """

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: object, owner: type | None = None) -> T:
        if holder is None:
            return self._default
        value: T = _unpacked(vars(holder)[self._name])
        return value

    def __set__(self, holder: object, value: T) -> None:
        vars(holder)[self._name] = zlib.compress(pickle.dumps(value), FASTEST)


@lru_cache(maxsize=2)
def _unpacked(data: bytes) -> Any:
    """A value is often read several times in a row."""
    return pickle.loads(zlib.decompress(data))


if TYPE_CHECKING:
    from dataclasses import replace  # so that the names and types of the fields are checked
else:

    def replace(original: T, /, **changes: object) -> T:
        """`dataclasses.replace`, several times faster. It runs no `__init__`, so it is only for plain fields."""
        copy = object.__new__(type(original))
        vars(copy).update(vars(original), **changes)
        return copy
