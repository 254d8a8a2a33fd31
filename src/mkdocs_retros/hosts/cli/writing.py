"""Writing a user's files, so that nothing of theirs is lost."""

import os
import shutil
from pathlib import Path

from mkdocs_retros.settings import SettingsError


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
