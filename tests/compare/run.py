"""What the working tree reads differently from a commit: `make compare BASE=<commit> CORPUS=<folder of repositories>`.

Both versions run `retros export` on each repository in the folder. The commit's exports are kept in `.cache/compare/`,
by the repository's path; pass `--fresh` after changing a repository.
"""

import argparse
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path

PROJECT = Path(__file__).parents[2]
KEPT = PROJECT / ".cache" / "compare"
# For each list in a document, the values that are compared. A part is known by its line.
PARTS = {
    "stages": ("name", "at"),
    "wins": ("text",),
    "frictions": ("text", "id", "labels", "side", "caught_by", "cost"),
    "changes": ("text", "targets", "made", "commit"),
    "actions": ("text", "owner", "done", "status"),
    "lenses": ("text", "names", "notable"),
    "steps": ("title", "id", "status", "depends_on", "held"),
    "updates": ("text", "date"),
    "events": ("text", "at"),
    "causes": ("text",),
}
DOCUMENT = ("kind", "title", "date", "issues", "severity", "started_at", "minutes", "detect_minutes")
LONGEST_VALUE = 110


def source_at(commit):
    """A folder with the package as it was at a commit."""
    sha = git("rev-parse", f"{commit}^{{commit}}").decode().strip()
    folder = KEPT / sha
    if not (folder / "src").exists():
        with tarfile.open(fileobj=io.BytesIO(git("archive", sha, "src"))) as archive:
            archive.extractall(folder, filter="data")
    return folder / "src"


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=PROJECT, stdout=subprocess.PIPE, check=True).stdout


def export(source, repository):
    command = [sys.executable, "-P", "-c", "from mkdocs_retros.hosts.cli import main; main()", "export", repository]
    environment = os.environ | {"PYTHONPATH": str(source), "XDG_CACHE_HOME": str(source.parent / ".cache")}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{source} cannot export {repository}:\n{done.stderr}")
    return done.stdout


def kept_export(source, repository, *, fresh):
    file = source.parent / f"{hashlib.sha256(bytes(repository)).hexdigest()[:16]}.json"
    if fresh or not file.exists():
        file.write_text(export(source, repository), "utf-8")
    return file.read_text("utf-8")


def facts(data):
    """Everything compared, as values by (path, line, kind, how many such came before)."""
    found, seen = {}, Counter()

    def add(path, line, kind, part, names):
        seen[path, line, kind] += 1
        found[path, line, kind, seen[path, line, kind]] = {name: part.get(name) for name in names}

    for document in data["documents"]:
        document = document | (document["incident"] or {})
        add(document["path"], 0, "documents", document, DOCUMENT)
        for kind, names in PARTS.items():
            for part in document.get(kind, ()):
                add(document["path"], part["line"], kind, part, names)
    for issue in data["issues"]:
        add(f"issue {issue['key']}", 0, "issues", issue | {"commits": len(issue["commits"])}, ("release", "commits"))
    for theme in data["themes"]:
        add(f"theme {theme['id']}", 0, "themes", theme | {"items": len(theme["items"])}, ("name", "items", "verdict"))
    return found


def differences(before, after):
    """Each as (what happened, kind, place, detail). A document that came or went stands for all its parts."""
    old, new = facts(before), facts(after)
    whole = {key[0] for key in old.keys() ^ new.keys() if key[2] == "documents"}
    for key in sorted(old.keys() | new.keys()):
        path, line, kind, _ = key
        place = f"{path}:{line}" if line else path
        if path in whole and kind != "documents":
            continue
        if key in old and key in new:
            for name, value in old[key].items():
                if value != new[key][name]:
                    yield "changed", f"{kind}.{name}", place, change(value, new[key][name])
        else:
            main = next(iter((new.get(key) or old[key]).values()))
            yield "gained" if key in new else "lost", kind, place, repr(main)[:LONGEST_VALUE]


def change(old, new):
    """Both values, from a little before where they part."""
    old, new = repr(old), repr(new)
    same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    start = max(same - 30, 0)
    return f"{old[start:][:LONGEST_VALUE]} -> {new[start:][:LONGEST_VALUE]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="the commit to compare with")
    parser.add_argument("corpus", type=Path, nargs="+", help="folders, each of whose sub-folders is a repository")
    parser.add_argument("--only", default="", help="only the repositories with this in their name")
    parser.add_argument("--fresh", action="store_true", help="export with the commit again")
    options = parser.parse_args()
    base, totals = source_at(options.base), Counter()
    folders = (path.resolve() for corpus in options.corpus for path in sorted(corpus.iterdir()))
    repositories = [path for path in folders if path.is_dir() and options.only in path.name]
    for repository in repositories:
        before, after = kept_export(base, repository, fresh=options.fresh), export(PROJECT / "src", repository)
        for what, kind, place, detail in differences(json.loads(before), json.loads(after)):
            print(f"{what} {kind} {repository.name}/{place}: {detail}", flush=True)
            totals[kind, what] += 1
    print(f"\n{len(repositories)} repositories, {totals.total()} differences")
    for (kind, what), count in sorted(totals.items()):
        print(f"{count:7} {kind} {what}")


if __name__ == "__main__":
    main()
