"""Histories that were merged into a folder, as by `git subtree add`. Their own commits name files without it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mkdocs_retros.collect import git

MOST_SUBTREES = 200
Parents = Mapping[str, Sequence[str]]  # of each commit, parents first


def subtree_folders(root: Path, parents: Parents, known: Mapping[str, str]) -> dict[str, str]:
    """The folder of each commit of such a history, together with those that are `known` from before."""
    origins = _origins(parents)
    joins: dict[str, str] = {}  # the merge that first brought each origin's history into another
    for sha, above in parents.items():
        origin = origins.get(above[1], "") if len(above) > 1 else ""
        if origin in parents and origin != origins[sha] and not parents[origin]:
            joins.setdefault(origin, sha)
    folders = dict(known)
    # The last merge is the outermost, and the folders of those within it go below its own.
    for origin, merge in list(reversed(joins.items()))[:MOST_SUBTREES]:
        folders[origin] = folders.get(origins[merge], "") + _folder_in(root, merge, parents[merge][1])
    return {sha: folder for sha, origin in origins.items() if (folder := folders.get(origin))} | dict(known)


def _origins(parents: Parents) -> dict[str, str]:
    """Where the first parents of each commit lead: to a first commit, or to one that is not among these."""
    origins: dict[str, str] = {}
    for sha, above in parents.items():
        origins[sha] = origins.get(above[0], above[0]) if above else sha
    return origins


def _folder_in(root: Path, merge: str, merged: str) -> str:
    """The folder of a merge that is exactly the merged commit's files, with its closing slash; else empty."""
    tree = git.ask(root, "rev-parse", f"{merged}^{{tree}}")
    for row in (git.ask(root, "ls-tree", "-r", "-d", "-z", "--full-tree", merge) or "").split("\0"):
        facts, _, folder = row.partition("\t")
        if facts.rpartition(" ")[2] == tree:
            return f"{folder}/"
    return ""
