"""The retro of one issue, which grows by a stage for each session."""

import json
import posixpath
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mkdocs_retros.collect.decode import as_text, text_and_encoding
from mkdocs_retros.collect.paths import clues_of
from mkdocs_retros.hosts.cli.drafting import naming
from mkdocs_retros.hosts.cli.drafting.naming import DIGITS, retros_of, usual_series
from mkdocs_retros.insight.wording import cited
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.metadata import ISSUE_VALUE
from mkdocs_retros.settings import SettingsError, slug
from mkdocs_retros.text.dates import find_moment

DEFAULT_FOLDER, DEFAULT_STAGE = "docs/retro", "Final Retrospective"
STAGE = "## Stage: {name} ({time})\n\n### Session summary\n\n### Observations\n"
HINT = """\
<!--
Write each piece of friction as a bullet: `label` (self-identified or user-caught) — what happened. Impact: its cost.
{labels}
-->"""
REVIEW = """
#### What went well

#### What caused friction (agent side)

{hint}

#### What caused friction (user side)

### Changes made

### Follow-ups
"""
HEAD_LENGTH = 4096
# "issue: 7", '"issue": "#7"' or "issue = 7", in front matter that may be too broken to read
STATED_ISSUE = re.compile(r"""(?m)(?:^|[{,] ?)["']?issue["']? ?[:=] ?["']?([^\s"',}]+)""")
# the "0007" of "0007-retry.md", but not the "2026" of "2026-03-02.md"
LEADING_ISSUE = re.compile(r"(?:issue-)?(\d+|[A-Z][A-Z0-9]+-\d+)(?!\d|-\d\d[-.])")


def issue_named(written: str) -> str | None:
    """The number or key in "#42", "pay-7" or an issue's URL."""
    found = ISSUE_VALUE.fullmatch(written.strip())
    return (found["number"] or found["key"].upper()) if found else None


def documents_of(linked: LinkedCorpus, number: str, title: str | None) -> list[Document]:
    """Where issues share a number, the title or the current folder has to say which is meant."""
    issues = [issue for issue in linked.corpus.issues if issue.number == number]
    named = [issue for issue in issues if title and slug(title) == slug(issue.title)]
    here = [issue for issue in issues if any(_is_here(linked, path) for path in issue.documents)]
    if len(meant := named or here or issues) > 1:
        listed = "".join(f"\n  {issue.title} ({issue.documents[0]})" for issue in meant)
        raise SettingsError(f"{number} is {len(meant)} different issues; give the TITLE of the one you mean:{listed}")
    return [linked.documents[path] for issue in meant for path in issue.documents]


def existing_retros(linked: LinkedCorpus, issue: str, title: str | None, known: list[Document]) -> list[str]:
    """The paths of the issue's retros, narrowed by the title or the current folder. A draft is one of them."""
    retros = [document for document in known if document.kind == "retro"]
    named = [retro.path for retro in retros if title and slug(title) == slug(retro.issue_title or "")]
    paths = [retro.path for retro in retros] or [path for path in _unpublished(linked) if _is_of(linked, path, issue)]
    return named or [path for path in paths if _is_here(linked, path)] or paths


def _is_here(linked: LinkedCorpus, path: str) -> bool:
    return (linked.settings.root / path).is_relative_to(Path.cwd().resolve())


def _unpublished(linked: LinkedCorpus) -> Iterator[str]:
    """Files that may be retros but are not on the site: drafts, and what is excluded or ignored."""
    root = linked.settings.root
    folders = {DEFAULT_FOLDER, *(posixpath.dirname(d.path) for d in linked.corpus.documents if d.kind == "retro")}
    beside = {file.relative_to(root).as_posix() for folder in folders for file in (root / folder).glob("*.md")}
    for path in sorted({*linked.withheld, *linked.tree.withheld, *beside} - linked.documents.keys()):
        clues = clues_of(path, root.name, False)
        is_inside = (root / path).is_file() and (root / path).resolve().is_relative_to(root)
        if path.endswith(".md") and (clues.name or clues.folder) == "retro" and is_inside:
            yield path


def _is_of(linked: LinkedCorpus, path: str, issue: str) -> bool:
    head = as_text((linked.settings.root / path).read_bytes())[:HEAD_LENGTH]
    found = STATED_ISSUE.search(head) or LEADING_ISSUE.match(posixpath.basename(path))
    return bool(found and issue_named(found[1]) == issue)


def stage_text(linked: LinkedCorpus, name: str | None, now: datetime) -> str:
    """An empty stage, with the team's labels as a hint."""
    name = " ".join((name or "").split()) or DEFAULT_STAGE
    # A whole minute would be taken for a guess.
    time = (now.astimezone(UTC) + timedelta(seconds=now.second == 0)).strftime("%Y-%m-%dT%H:%M:%SZ")
    labels = "\n".join(
        f"  {label.name}: {label.description}".replace("-->", "->").rstrip(": ") for label in linked.settings.labels
    )
    hint = HINT.format(labels=labels)
    return STAGE.format(name=name, time=time) + (REVIEW.format(hint=hint) if "retro" in name.lower() else f"\n{hint}\n")


def new_path(linked: LinkedCorpus, issue: str, title: str | None, known: list[Document], now: datetime) -> str:
    """Where the team keeps its issues' retros: in the package of the issue's plan, if it has one."""
    series = _series_of_issues(linked, known)
    if series and _has_own_folder(series[-1]) and (path := naming.next_path(series, title or "", now, issue)):
        return path
    folder = naming.shared_folder(series, now) if series else DEFAULT_FOLDER
    stem = _stem(issue, title, known)
    # Outside a folder named for retros, it is the file's own name that gets it found.
    is_named = "retro" in (folder or linked.settings.root.name).lower()
    return posixpath.join(folder, f"{stem}.md" if is_named else f"{stem}-retro.md")


def _series_of_issues(linked: LinkedCorpus, known: list[Document]) -> list[Document]:
    retros = retros_of(linked, incidents=False)
    if known:
        retros = [retro for retro in retros if retro.package == known[0].package] or retros
    return usual_series([retro for retro in retros if retro.issues] or retros)


def _stem(issue: str, title: str | None, known: list[Document]) -> str:
    """With no title, the name of the issue's plan is taken, if that begins with the number."""
    number = issue.zfill(4)
    if title:
        return "-".join(filter(None, (number, slug(naming.name_words(title)))))
    if known and posixpath.basename(known[0].path).startswith(number):
        return Path(known[0].path).stem
    return number


def _has_own_folder(retro: Document) -> bool:
    """As "issue-004/RETRO.md" has."""
    name = posixpath.basename(posixpath.dirname(retro.path))
    return any(number.lstrip("0") == retro.issue for number in DIGITS.findall(name)) and not find_moment(retro.path)


def new_text(issue: str, title: str, stage: str, now: datetime) -> str:
    """A whole retro with its first stage."""
    matter = [f"issue: {issue}"]
    if title:
        matter.append(f"issue_title: {json.dumps(title, ensure_ascii=False)}")
    if find_moment(title):
        matter.append(f"date: {now:%Y-%m-%d}")  # or the title's would be taken for it
    heading = " — ".join(filter(None, (cited(issue), title)))
    return "\n".join(["---", *matter, "---", "", f"# Retro: {heading}", "", stage])


def with_stage(path: Path, stage: str) -> bytes:
    """A file with one more stage, in its own encoding and line ends, and with every byte that it had."""
    data = path.read_bytes()
    text, encoding = text_and_encoding(data)
    if "\0" in text or not any(line.startswith("#") for line in text.splitlines()):
        raise SettingsError(f"{path} is not Markdown that a stage can be appended to; add the stage by hand")
    gap = "\n" if text.endswith("\n") else "\n\n"
    newline = "\r\n" if "\r\n" in text else "\n"
    return data + (gap + stage).replace("\n", newline).encode(encoding, "replace")
