"""Builds a git repository of the fictional example, with commits, releases, rules and a saved list of issues."""

import json
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import mkdocs_retros
from mkdocs_retros import Corpus, Document, Issue

SCRIPT = Path(__file__).with_name("history.toml")
AUTHOR = "Fictional <demo@example.com>"


@dataclass(frozen=True)
class Commit:
    """`add` appends to a file, or starts it. `remove` takes a line out."""

    at: datetime
    subject: str
    add: dict[str, str] = field(default_factory=dict)
    remove: dict[str, str] = field(default_factory=dict)
    move: dict[str, str] = field(default_factory=dict)
    tag: str | None = None


def build_repository(example: Path, target: Path) -> None:
    """Makes `target`, which must be empty, a checkout that ends with the files of `example`."""
    script = tomllib.loads(SCRIPT.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as copy:  # away from any real history, which would date the files
        shutil.copytree(example, copy, dirs_exist_ok=True)
        corpus = mkdocs_retros.load(copy)
    commits = sorted(_commits(example, corpus, script), key=lambda commit: commit.at)
    _git(target, "init", "--quiet", "--initial-branch=main")
    _git(target, "remote", "add", "origin", script["remote"])
    _git(target, "fast-import", "--quiet", stream=b"".join(_stream(commits)))
    _git(target, "checkout", "--quiet", "--force", "main")
    for decisions in example.glob("retro-*.yml"):
        shutil.copy(decisions, target)
    (target / "issues.json").write_text(json.dumps([*_tracker(corpus, script["tracker"])]), "utf-8")


def _commits(example: Path, corpus: Corpus, script: dict[str, Any]) -> Iterator[Commit]:
    for commit in script["commits"]:
        yield Commit(**commit | {"at": _moment(commit["at"])})
    for day, tag in script["releases"].items():
        yield Commit(_moment(f"{day}T20:00:00Z"), f"Release {tag}", {"RELEASES": tag}, tag=tag)
    documents = {document.path: document for document in corpus.documents}
    began = {}
    for issue in corpus.issues:
        stages = [stage.at for path in issue.documents for stage in documents[path].stages if stage.at]
        began |= dict.fromkeys(issue.documents, min(stages, default=None))
        if len(stages) > 1:
            yield from _work(issue, _moment(min(stages)), _moment(max(stages)))
    for document in corpus.documents:
        files = {document.path: (example / document.path).read_text("utf-8")}
        files |= dict(rule for name, rule in script["rules"].items() if _is_retro_named(document, name))
        number = f" (#{document.issue})" if document.issue else ""
        yield Commit(_written(document, began.get(document.path)), f"Add the {document.kind}{number}", files)


def _is_retro_named(document: Document, name: str) -> bool:
    return document.kind == "retro" and Path(document.path).name.startswith(name)


def _written(document: Document, began: str | None) -> datetime:
    last = max((stage.at for stage in document.stages if stage.at), default=None)
    return _moment(last or document.date or began or "2026-02-27") + timedelta(minutes=2)


def _work(issue: Issue, start: datetime, end: datetime) -> Iterator[Commit]:
    name = Path(issue.documents[-1]).stem.partition("-")[2].replace("-", "_")
    folder, third = f"packages/{issue.package}", (end - start) / 3
    yield Commit(start + third, f"Add failing tests (#{issue.number})", {f"{folder}/tests/{name}.py": "# Fictional."})
    yield Commit(end - third, f"{issue.title} (#{issue.number})", {f"{folder}/src/{name}.py": "# Fictional."})


def _tracker(corpus: Corpus, others: dict[str, list[str]]) -> Iterator[dict[str, object]]:
    for document in corpus.documents:
        if document.issue and document.frictions and document.date:
            closed = f"{document.date}T19:00:00Z"
            yield {"number": int(document.issue), "title": document.issue_title, "state": "CLOSED", "closedAt": closed}
    for number, (title, state, reason) in others.items():
        yield {"number": int(number), "title": title, "state": state, "stateReason": reason}


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text if "T" in text else f"{text}T17:00:00Z")


def _stream(commits: list[Commit]) -> Iterator[bytes]:
    """What `git fast-import` reads."""
    files: dict[str, str] = {}
    for mark, commit in enumerate(commits, 1):
        yield f"commit refs/heads/main\nmark :{mark}\ncommitter {AUTHOR} {int(commit.at.timestamp())} +0000\n".encode()
        yield _data(commit.subject)
        for path, text in commit.add.items():
            files[path] = files.get(path, "") + text.removesuffix("\n") + "\n"
        for path, line in commit.remove.items():
            files[path] = files[path].replace(f"{line}\n", "")
        for path in (*commit.add, *commit.remove):
            yield f"M 100644 inline {path}\n".encode() + _data(files[path])
        for old, new in commit.move.items():
            yield f"R {old} {new}\n".encode()
        if commit.tag:
            yield f"reset refs/tags/{commit.tag}\nfrom :{mark}\n".encode()


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())


def _git(folder: Path, *arguments: str, stream: bytes = b"") -> None:
    subprocess.run(["git", "-C", folder, *arguments], input=stream, check=True)
