"""Writing one file so that a full disk or an interruption leaves it as it was."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the file, then swap. A link is followed, and the file keeps its permissions."""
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
