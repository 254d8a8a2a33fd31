"""The files of `docs_dir` that must leave a site: drafts, files that cannot be read, and what only those show."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from mkdocs_retros.collect.visibility import REFUSED
from mkdocs_retros.hosts.common import like_documents
from mkdocs_retros.hosts.mkdocs.ownership import text_of
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import composed

# What may stand right before a path: the "(" of "![a](b.png)", the quote of 'src="b.png"', the space of "[a]: b.png".
BEFORE_PATH = re.compile(r"""[\s(<"'=,]""")
LONGEST_PATH = 300
# Files that may name an image without being a page.
TEXT_ENDINGS = (".html", ".htm", ".css", ".js", ".json", ".yml", ".yaml", ".xml", ".webmanifest")


def to_remove(linked: LinkedCorpus, paths: Iterable[str]) -> set[str]:
    """Of `paths`, those that look like ours and are drafts or were refused, whether or not they were to be read."""
    visibility = linked.visibility
    unread = {path: visibility.marks(path) for path in paths if path not in linked.documents}
    # A page with a password is the site's to lock, and one with any other mark is the site's to publish or not.
    refused = {
        path for path, marks in unread.items() if visibility.recorded.get(path) == REFUSED and not marks.password
    }
    return refused | like_documents(linked, {path for path, marks in unread.items() if marks.draft})


def shown_only_by(
    root: Path, drafts: Collection[str], attachments: Collection[str], others: Iterable[Path]
) -> set[str]:
    """Those of `attachments`, such as images, that a draft refers to and none of the `others` does."""
    by_name: dict[str, list[str]] = {}
    for path in attachments:
        by_name.setdefault(composed(posixpath.basename(path)), []).append(path)
    private = {path for draft in drafts for path in _referred_to(root, root / draft, by_name)}
    for file in others if private else ():
        by_name = {name: paths for name, paths in by_name.items() if not private.isdisjoint(paths)}
        private.difference_update(_referred_to(root, file, by_name))
    return private


def _referred_to(root: Path, file: Path, by_name: Mapping[str, list[str]]) -> Iterator[str]:
    text = composed(unquote(unescape(text_of(file))))
    for name, paths in by_name.items():
        for folder in _folders_written_before(name, text):
            yield from (path for path in paths if _may_mean(file, folder + name, root / path))


def _folders_written_before(name: str, text: str) -> set[str]:
    """For each mention of a file's name, the "../images/" before it, which may be empty."""
    befores = text.split(name)[:-1]
    folders = {BEFORE_PATH.split(before[-LONGEST_PATH:])[-1] for before in befores}
    return {folder for folder in folders if not folder or folder.endswith("/")}


def _may_mean(file: Path, written: str, target: Path) -> bool:
    wanted = composed(target.as_posix())
    # Raw HTML is relative to the page's address, which is one folder deeper than its source.
    bases = (file.parent.as_posix(), file.with_suffix("").as_posix())
    if any(composed(posixpath.normpath(posixpath.join(base, written))) == wanted for base in bases):
        return True
    if file.suffix in TEXT_ENDINGS or written.startswith(("/", "http")):
        return True  # there is no telling where these start from
    # A space in a folder's name has cut the path short.
    return "/" in written and wanted.endswith(f" {written}")
