"""The data that a user keeps for us beside the documents: the tracker's saved issues, and a reader's decisions."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import decode, text_and_encoding
from mkdocs_retros.collect.privacy.secrets import mask, one_line
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, Report, diagnose, quoted
from mkdocs_retros.model.curation import THEMES_FILE
from mkdocs_retros.model.document import Diagnostic
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import State, TrackedIssue
from mkdocs_retros.settings import Redaction, Settings

BAD = "bad-issue-state"
MOST_BYTES = 256 * 1024 * 1024  # the REST API's list has the body of every issue
HOW_TO_SAVE = "`gh issue list --state all --limit 100000 --json number,title,state,stateReason,createdAt,closedAt`"
# "337"
NUMBER = re.compile(r"[1-9][0-9]{0,17}")
# Keys that only a pull request or a merge request has.
REQUEST_KEYS = ("pull_request", "headRefName", "source_branch")
OPEN_STATES = ("open", "opened", "reopened")
NOT_DONE_REASONS = ("not_planned", "duplicate")
HEAD_BYTES, OPENING_LINES = 2048, 4


@dataclass(frozen=True)
class SavedIssues:
    """The issues of the repository's own tracker, and what was wrong with their list."""

    by_number: Mapping[str, TrackedIssue] = field(default_factory=dict)
    diagnostics: tuple[Diagnostic, ...] = ()


def read_saved_issues(settings: Settings, cache: Cache) -> SavedIssues:
    """The saved list, which is empty without the option or when the file cannot be used."""
    if settings.issue_state is None:
        return SavedIssues()
    file = Path(os.path.normpath(settings.root / settings.issue_state))
    # A workflow saves it outside the root, in a folder that is nobody else's business.
    path = file.relative_to(settings.root).as_posix() if file.is_relative_to(settings.root) else file.name
    try:
        data = _contents(file)
        key = fingerprint("saved issues", path, repr(settings.redact), data)
        return cache.get_or_make(key, lambda: _saved_issues(data, path, settings.redact))
    except Refused as refusal:
        cause = f"{refusal}, so no issue has a state; save it with {HOW_TO_SAVE}"
        return SavedIssues(diagnostics=(diagnose(path, refusal.line, refusal.code, cause),))


def _contents(file: Path) -> bytes:
    try:
        if not file.exists():
            raise Refused(BAD, "is named by `issue_state` and does not exist")
        if not file.is_file():
            raise Refused(BAD, "is named by `issue_state` and is not a regular file")
        if file.stat().st_size > MOST_BYTES:
            raise Refused(BAD, f"is larger than {MOST_BYTES // 2**20} MB")
        data = file.read_bytes()
    except (OSError, ValueError) as error:
        raise Refused(BAD, f"cannot be opened ({getattr(error, 'strerror', error)})") from None
    if not data.strip():
        raise Refused(BAD, "is named by `issue_state` and is empty")
    return data


def _saved_issues(data: bytes, path: str, redaction: Redaction) -> SavedIssues:
    records = [record for value in _json_values(data) for record in _records(value)]
    records = [r for r in records if not isinstance(r, dict) or all(r.get(key) is None for key in REQUEST_KEYS)]
    read = [_issue(record, Place(path, 1), redaction) for record in records]
    issues = {issue.number: issue for issue in read if issue}
    unread = read.count(None)
    if unread and not issues:
        raise Refused(BAD, "has no entry with both a `number` (or `iid`) and a `state` that is open or closed")
    if not unread:
        return SavedIssues(issues)
    cause = (
        f"left out {unread} of {len(read)} entries for want of a `number` (or `iid`), or of a `state` that is open"
        f" or closed; the first is entry {read.index(None) + 1}"
    )
    return SavedIssues(issues, (diagnose(path, 1, BAD, cause),))


def _json_values(data: bytes) -> Iterator[object]:
    """Paginated output is several arrays in a row, and `--jq '.[]'` prints an object on each line."""
    text = text_and_encoding(data)[0]
    decoder, position = json.JSONDecoder(strict=False), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise Refused(BAD, f"is not JSON ({error.msg.lower()}, column {error.colno})", error.lineno) from None
        except (RecursionError, ValueError):
            raise Refused(BAD, "is JSON that is nested too deeply or has too long a number") from None
        yield value


def _records(value: object) -> list[object]:
    """The entries of a list, of the list of pages that `--slurp` gives, or of a search result."""
    if isinstance(value, dict) and isinstance(value.get("items"), list):
        value = value["items"]
    if isinstance(value, dict) and "message" in value and "state" not in value:
        raise Refused(BAD, f"is an error from the tracker ({quoted(one_line(str(value['message']), Redaction()))})")
    if not isinstance(value, list):
        return [value]
    return [record for page in value for record in (page if isinstance(page, list) else [page])]


def _issue(record: object, place: Place, redaction: Redaction) -> TrackedIssue | None:
    if not isinstance(record, dict):
        return None
    number, state = str(record.get("iid", record.get("number"))), _state(record)
    if not (NUMBER.fullmatch(number) and state):
        return None
    title = record.get("title")
    return TrackedIssue(
        number=number,
        title=one_line(title, redaction) if isinstance(title, str) and not record.get("confidential") else "",
        state=state,
        opened_at=_time(record.get("createdAt") or record.get("created_at")),
        closed_at=None if state == "open" else _time(record.get("closedAt") or record.get("closed_at")),
        place=place,
    )


def _state(record: dict[str, Any]) -> State | None:
    state = str(record.get("state")).lower()
    if state in OPEN_STATES:
        return "open"
    if state != "closed":
        return None
    reason = str(record.get("stateReason") or record.get("state_reason")).lower()
    # GitLab gives no reason, and also closes an issue that is moved to another project or is a duplicate.
    links = record.get("_links")
    is_elsewhere = record.get("moved_to_id") or (isinstance(links, dict) and links.get("closed_as_duplicate_of"))
    return "not-planned" if reason in NOT_DONE_REASONS or is_elsewhere else "closed"


def _time(written: object) -> str | None:
    try:
        moment = datetime.fromisoformat(str(written))
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    # gh writes the year 1 for a time that is not set.
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ") if moment.year >= 1970 else None


@dataclass(frozen=True)
class ReadersFile:
    """The text of a reader's file without secrets, which is empty when there is no file or it cannot be read."""

    text: str = ""
    diagnostics: tuple[Diagnostic, ...] = ()


def read_readers_file(name: str, tree: Tree, settings: Settings) -> ReadersFile:
    """Read the themes or the decisions at the root, and say so if a file is there that is not used."""
    report, text, code = Report(name), "", "bad-themes" if name == THEMES_FILE else "bad-decisions"
    if not os.path.lexists(tree.root / name):
        slips = (name.replace(*slip) for slip in ((".yml", ".yaml"), ("retro-", "retros-"), ("-", "_")))
        found = (diagnose(slip, 1, code, f"is not read; name it {name}") for slip in slips if slip in tree.files)
        return ReadersFile(diagnostics=tuple(found))
    if tree.withholds(name):
        report.add(1, "not-collected", "is excluded or ignored, so nothing in it is used")
        return ReadersFile(diagnostics=tuple(report.found))
    try:
        text = mask(decode(tree.read(name), report), settings.redact, report)
    except Refused as refusal:
        report.add(refusal.line, code, str(refusal))
    return ReadersFile(text, tuple(report.found))


def opening_of_file(tree: Tree, path: str) -> str:
    """A hash of a file's first lines, which a rename and edits further down leave alone."""
    lines = [line.strip() for line in tree.read_or_nothing(path, HEAD_BYTES, head=True).splitlines() if line.strip()]
    return hashlib.sha256(b"".join(lines[:OPENING_LINES])).hexdigest()[:8] if lines else ""
