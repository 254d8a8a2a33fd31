"""The files that the working tree, or a branch, has changed."""

from pathlib import Path

from mkdocs_retros.collect import git
from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.settings import SettingsError


def changed_files(root: Path, ref: str) -> list[str]:
    """What differs from where this branch left `ref`, committed or not, under both names of a renamed file."""
    if git.ask(root, "rev-parse", "--git-dir") is None:
        raise SettingsError(f"--diff: git cannot read a repository at {root}")
    commit = git.ask(root, "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise SettingsError(f"--diff: {quoted(ref)} is no commit or branch here; a folder goes before --diff")
    base = git.ask(root, "merge-base", commit, "HEAD")
    if base is None:
        raise SettingsError(f"--diff: {quoted(ref)} and HEAD share no commit here; fetch the whole history")
    changed = git.ask(root, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", base, "--")
    added = git.ask(root, "ls-files", "-z", "--others", "--exclude-standard")
    return sorted(set(f"{changed or ''}\0{added or ''}".split("\0")) - {""})
