"""Long text that is seldom read is held compressed. It would be over half of a build's memory, and of the cache."""

import pickle
import zlib
from typing import Generic, TypeVar

T = TypeVar("T")

FASTEST = 1


class Packed(Generic[T]):
    """A field that is set and read like any other. Each reading makes a new copy."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: object, owner: type | None = None) -> T:
        if holder is None:
            return self._default
        value: T = pickle.loads(zlib.decompress(vars(holder)[self._name]))
        return value

    def __set__(self, holder: object, value: T) -> None:
        vars(holder)[self._name] = zlib.compress(pickle.dumps(value), FASTEST)
