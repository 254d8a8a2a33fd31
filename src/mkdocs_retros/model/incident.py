"""The facts of an incident."""

from dataclasses import dataclass
from typing import Literal, get_args

Milestone = Literal["began", "detected", "declared", "mitigated", "recovered", "resolved"]
MILESTONES: tuple[Milestone, ...] = get_args(Milestone)
MinutesSource = Literal["stated", "computed"]


@dataclass(frozen=True, kw_only=True)
class Event:
    """A moment on an incident's timeline."""

    line: int
    at: str | None  # the author's own day and time, with an offset only where a known zone is stated
    text: str
    clock: str = ""  # "09:05", or what stands in the place of a time that cannot be read
    zone: str = ""  # as written
    gap: int | None = None  # minutes since the last event with a time; negative when they are out of order
    milestone: Milestone | None = None


@dataclass(frozen=True, kw_only=True)
class Cause:
    """A root cause or a contributing factor."""

    line: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Incident:
    """What a postmortem says of its incident."""

    severity: str | None = None  # as written
    started_at: str | None = None  # only a day, unless the author says at what time it began
    minutes: int | None = None  # to recovery
    minutes_source: MinutesSource | None = None
    detect_minutes: int | None = None
    detect_source: MinutesSource | None = None
    events: tuple[Event, ...] = ()
    causes: tuple[Cause, ...] = ()
    summary: str = ""  # the opening of the account
    doubts: tuple[str, ...] = ()  # times that contradict one another
    parts: tuple["Part", ...] = ()  # of a file that tells of several incidents, which then has no durations itself


@dataclass(frozen=True, kw_only=True)
class Part:
    """One of several incidents in a file, under a heading of its own."""

    title: str
    anchor: str
    line: int
    incident: Incident
