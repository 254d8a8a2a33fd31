"""Writing a user's files, so that nothing of theirs is lost.

In a folder that we fill again and again, a manifest lists our files, and no other is ever replaced or deleted.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from mkdocs_retros.collect.tree import BUILD_MANIFEST
from mkdocs_retros.settings import Settings, SettingsError

# Each of our files, with the hash of what we wrote; None when any content counts as ours.
Manifest = Mapping[str, str | None]
# What differs between two sites outside our prefix, which `mkdocs build` and `retros build` both write.
SITE_FILES = ("index.html", "404.html", "sitemap.xml", "sitemap.xml.gz", "search/search_index.json")


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the file and swap, so that a full disk or an interruption leaves it as it was.

    A link is followed, and the file keeps its permissions.
    """
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device, which has nothing to lose
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".retros-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            target.open("ab").close()  # a swap would get round a file's being read-only
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror}; it was left as it was", os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def refuse_git_folder(path: Path) -> None:
    """Raise `SettingsError` if `path` is, or lies in, the folder in which git keeps a repository."""
    real = Path(os.path.realpath(path))
    for folder in (real, *real.parents):
        if folder.name.lower() == ".git" or all((folder / name).exists() for name in ("HEAD", "objects", "refs")):
            raise SettingsError(f"{folder} is git's own folder; name a place outside it")


def replaceable_files(site_dir: Path, settings: Settings) -> Manifest:
    """The files that `retros build` may replace or delete in a folder. One that is no place for a site is refused."""
    refuse_git_folder(site_dir)
    if site_dir.is_file():
        raise SettingsError(f"{site_dir} is a file; name a folder to build into")
    if settings.root.is_relative_to(site_dir):
        raise SettingsError(f"{site_dir} holds the sources; build into a folder of its own")
    listed = read_manifest(site_dir / BUILD_MANIFEST)
    has_our_pages = (site_dir / settings.prefix / "data.json").is_file()
    if has_our_pages and site_dir == settings.host.site_dir:
        # `mkdocs build` empties the project's own `site_dir` each time, and leaves our manifest out of date.
        pages = (path.relative_to(site_dir).as_posix() for path in (site_dir / settings.prefix).rglob("*"))
        return listed | dict.fromkeys((*SITE_FILES, *pages))
    if listed:
        return listed
    if has_our_pages:
        cause = f"holds a site without a {BUILD_MANIFEST}, so its files cannot be told from yours"
        raise SettingsError(f"{site_dir} {cause}; delete that site, or name a new or empty folder")
    if source := next(site_dir.glob("**/*.md"), None):
        raise SettingsError(f"{site_dir} holds sources, such as {source.name}; build into a folder of its own")
    return {}


def read_manifest(manifest: Path) -> dict[str, str | None]:
    """The files that an earlier run wrote. Those of a run that was cut short have no hashes."""
    try:
        stated = json.loads(manifest.read_bytes())
        hashes = stated.get("hashes", {})
        return {str(name): hashes.get(name) for name in stated["files"]}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def fill(manifest: Path, files: Mapping[str, bytes | Path], listed: Manifest) -> None:
    """Bring the manifest's folder up to date with `files`, given as bytes or as a file to copy."""
    folder = manifest.parent.resolve()
    refuse_git_folder(folder)
    if folder.exists() and not folder.is_dir():
        raise SettingsError(f"{folder} is a file; name a folder")
    wanted = {name: _hash(_bytes_of(content)) for name, content in files.items()}
    present = {name: _hash_on_disk(folder, name) for name in {*wanted, *listed}}
    ours = {name for name in listed if present[name] and listed[name] in (None, present[name])}
    stale = ours - wanted.keys()
    for name in wanted:
        if name not in ours and present[name] != wanted[name]:
            _check_free(folder, name, stale, was_ours=name in listed)
    # Listed before they are written, so that a run that is cut short can be run again.
    _write_manifest(manifest, dict.fromkeys({*wanted, *ours}))
    for name in sorted(stale):
        _remove(folder, name)
    for name, content in files.items():
        if present[name] != wanted[name] or not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(_bytes_of(content))
    _write_manifest(manifest, wanted)


def _bytes_of(content: bytes | Path) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def _hash(data: bytes) -> str:
    # Git may change the line ends of a site that is committed.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _hash_on_disk(folder: Path, name: str) -> str | None:
    """None for a file that is missing, or is reached through a link or "..", as none of ours is."""
    path = folder / name
    if not (path.is_file() and path.resolve() == path and path.is_relative_to(folder)):
        return None
    return _hash(path.read_bytes())


def _check_free(folder: Path, name: str, stale: set[str], *, was_ours: bool) -> None:
    path = folder / name
    for parent in path.parents[: name.count("/")]:
        is_going = parent.relative_to(folder).as_posix() in stale
        if parent.is_symlink() or (parent.is_file() and not is_going):
            raise SettingsError(f"{parent} is in the way of {name}; move it, or choose another folder")
    if not (path.exists() or path.is_symlink()):
        return
    # On a disk that ignores case, it may be a file of ours whose name is about to change.
    if any(old.casefold() == name.casefold() and path.samefile(folder / old) for old in stale):
        return
    cause = "was edited after retros wrote it" if was_ours else "was not written by retros"
    raise SettingsError(f"{path} {cause}, and would be replaced; move it, or choose another folder")


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # at the first folder that is not empty
        for parent in (folder / name).parents[: name.count("/")]:
            parent.rmdir()


def _write_manifest(manifest: Path, listing: Manifest) -> None:
    """Record which files of the folder are ours."""
    hashes = {name: listing[name] for name in sorted(listing) if listing[name]}
    write_whole(manifest, json.dumps({"files": sorted(listing), "hashes": hashes}, indent=0).encode())
