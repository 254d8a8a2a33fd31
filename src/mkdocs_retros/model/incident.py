"""The facts of an incident."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Event:
    """A moment on an incident's timeline."""

    line: int
    at: str | None
    text: str


@dataclass(frozen=True, kw_only=True)
class Cause:
    """A root cause or a contributing factor."""

    line: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Incident:
    """What a postmortem says of its incident."""

    severity: str | None = None  # as written
    started_at: str | None = None
    minutes: int | None = None  # to recovery
    detect_minutes: int | None = None
    events: tuple[Event, ...] = ()
    causes: tuple[Cause, ...] = ()
