"""What authors call the files that they write about."""

import posixpath


def known_as(path: str) -> str:
    """A file's name in running text: "agents" for `AGENTS.md`, and its folder for `testing/SKILL.md`."""
    folder, name = posixpath.split(path.lower())
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in ("skill", "readme", "index") else stem
