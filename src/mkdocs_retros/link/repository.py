"""Where the repository's files, commits and issues are on the web. Edit links follow the site's own."""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from mkdocs_retros.collect.git.commands import Checkout, web_url
from mkdocs_retros.collect.git.history import History
from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.collect.privacy.history import HistoryVisibility
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.model.issue import Commit, CommitBasis
from mkdocs_retros.parse.changelog import SHORT_HASH
from mkdocs_retros.settings import CREDENTIALS, Host, Settings

# "{path}", "{path_noext!q}": what MkDocs fills in
PLACEHOLDER = re.compile(r"\{(path|path_noext)(!q)?\}")
# "https://github.com/acme/shop/edit/release/2.x/docs/{path}": a repository, then a branch and a folder
FILE_PAGE = re.compile(
    r"(?P<url>https?://[^/]+(?:/[^/?#]+){2,}?)/(?:-/)?(?:edit|_edit|blob|tree|src/branch|src)/(?P<place>[^?#{]+)"
)


@dataclass(frozen=True)
class Forge:
    """The forms of one kind of host's addresses, each after the repository's own."""

    file: str = "blob"
    edit: str | None = "edit"
    commit: str = "commit"
    issues: str = "issues"


GITHUB = Forge()
GITLAB = Forge("-/blob", "-/edit", "-/commit", "-/issues")
BITBUCKET = Forge("src", "src", "commits")
GITEA = Forge("src/branch", "_edit")
# MkDocs offers no edit link on a host that it does not know.
UNKNOWN = Forge(edit=None)
BY_HOST = {"gitlab": GITLAB, "github": GITHUB, "bitbucket.org": BITBUCKET}
BY_HOST |= dict.fromkeys(("codeberg", "gitea", "forgejo"), GITEA)
BY_EDIT_URL = {"/-/": GITLAB, "/_edit/": GITEA, "/src/branch/": GITEA, "/edit/": GITHUB, "/blob/": GITHUB}


@dataclass(frozen=True)
class EditLink:
    """How to edit the files of one folder of the repository."""

    template: str  # a whole URL, with the placeholders of MkDocs's `edit_uri_template`
    folder: str = ""

    def url(self, path: str) -> str:
        """The address for a path in the repository."""
        inside = path.removeprefix(self.folder)
        values = {"path": inside, "path_noext": posixpath.splitext(inside)[0]}
        return PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe="" if found[2] else "/"), self.template)


@dataclass(frozen=True)
class Repository:
    """The repository on the web. Paths are relative to the root."""

    url: str  # where the files and commits are
    branch: str
    prefix: str  # the root's place in it
    forge: Forge
    issue_url: str  # with "{issue}" in it
    edit_links: tuple[EditLink, ...]

    def file_url(self, path: str) -> str:
        """The page that shows a file."""
        return f"{self.url}/{self.forge.file}/{quote(self.branch)}/{quote(self.prefix + path)}"

    def edit_url(self, path: str) -> str | None:
        """The page that edits a file, unless the site has turned these links off."""
        whole = self.prefix + path
        return next((link.url(whole) for link in self.edit_links if whole.startswith(link.folder)), None)

    def commit_url(self, sha: str) -> str:
        """The page that shows a commit."""
        return f"{self.url}/{self.forge.commit}/{sha}"


def repository(settings: Settings, checkout: Checkout | None, *, with_remote: bool = True) -> Repository | None:
    """What the site's configuration says of the repository, completed by what git knows."""
    host = Host() if _is_apart(settings, checkout) else settings.host
    project = web_url(host.repo_url or "") or (checkout.remote if checkout and with_remote else None)
    template = _edit_template(host, project)
    page = FILE_PAGE.match(template)
    url = page["url"] if page else project
    if not url:
        return None
    prefix = _prefix(settings, checkout)
    docs = _docs_folder(settings, prefix)
    branch = _branch(checkout, page, docs)
    forge, project = _forge(url, template), project or url
    links = _own_edit_links(template, docs)
    if forge.edit and (template or host.edit_uri != ""):
        links.append(EditLink(f"{url}/{forge.edit}/{quote(branch)}/{{path}}"))
    issue_url = f"{project}/{_forge(project, template).issues}/{{issue}}"
    return Repository(url, branch, prefix, forge, issue_url, tuple(links))


def _is_apart(settings: Settings, checkout: Checkout | None) -> bool:
    """Whether the root is a checkout of another project than the site's, of which the site's links say nothing."""
    host = settings.host
    if not (checkout and checkout.remote and host.folder) or web_url(host.repo_url or "") == checkout.remote:
        return False
    return not host.folder.is_relative_to(_top(settings, checkout.prefix))


def _top(settings: Settings, prefix: str) -> Path:
    return (settings.root, *settings.root.parents)[prefix.count("/")]


def _edit_template(host: Host, project: str | None) -> str:
    """The whole URL that MkDocs would fill in for a page of `docs_dir`; empty if the site states none."""
    template = host.edit_uri_template
    if not template and host.edit_uri:
        template = host.edit_uri.removesuffix("/") + "/{path}"
    if not template:
        return ""
    base = project or ""
    if not template.startswith(("?", "#")):
        base += "/"
    try:
        whole = CREDENTIALS.sub("", urljoin(base, template), count=1)
    except ValueError:
        return ""
    return whole if whole.startswith(("https://", "http://")) else ""


def _prefix(settings: Settings, checkout: Checkout | None) -> str:
    if checkout:
        return checkout.prefix
    folder = settings.host.folder
    return f"{settings.root.relative_to(folder).as_posix()}/" if folder and folder in settings.root.parents else ""


def _docs_folder(settings: Settings, prefix: str) -> str | None:
    """The place of `docs_dir` in the repository: "website/docs/"."""
    top, docs = _top(settings, prefix), settings.host.docs_dir
    if not docs or not docs.is_relative_to(top):
        return None
    return "".join(f"{part}/" for part in docs.relative_to(top).parts)


def _branch(checkout: Checkout | None, page: re.Match[str] | None, docs: str | None) -> str:
    """The edit link's, or else git's. In "release/2.x/docs/", only the folder that follows it tells where it ends."""
    known = (checkout and checkout.branch) or "main"
    if page is None:
        return known
    place = unquote(page["place"])
    if docs is not None and place.endswith(f"/{docs}"):
        return place.removesuffix(f"/{docs}")
    return known if place.startswith(f"{known}/") else place.partition("/")[0]


def _forge(url: str, template: str) -> Forge:
    host = urlsplit(url).netloc.lower()
    by_host = (forge for word, forge in BY_HOST.items() if word in host)
    by_edit_url = (forge for mark, forge in BY_EDIT_URL.items() if template.startswith(url + mark))
    return next(by_host, None) or next(by_edit_url, UNKNOWN)


def _own_edit_links(template: str, docs: str | None) -> list[EditLink]:
    """The site's own link. If it names the docs folder before the path, it serves the whole repository without it."""
    if not template or docs is None:
        return []
    before, brace, after = template.partition("{path")
    for spelling in (docs, quote(docs), quote(docs, safe="")):
        start = before.removesuffix(spelling)
        if start != before and start.endswith(("/", "=", "%2F")) and "{path" not in after:
            return [EditLink(start + brace + after)]
    return [EditLink(template, docs)]


class TouchedFile(NamedTuple):
    """A file that some commits touched."""

    path: str  # today's, or its last
    commits: int  # how many of them
    deleted: bool
    former_paths: tuple[str, ...]


class Files:
    """The log's files by their places in it."""

    def __init__(self, history: History, tree: Tree, visibility: HistoryVisibility) -> None:
        self.history, self.visibility, self.tree = history, visibility, tree
        self._files, self._by_hash = history.log.files, {one.sha[:SHORT_HASH]: one for one in history.log.commits}
        self._is_shown = tree.visibility.shows("commits")

    def is_shown(self, path: str) -> bool:
        """Whether a name, of today or of the past, may be in what is being made."""
        return self._is_shown and not self.visibility.withholds_name(path)

    def is_present(self, path: str) -> bool:
        """Whether a file is there today, and is not withheld."""
        return path in self.tree.files and not self.visibility.withholds_name(path)

    def commit(self, logged: LoggedCommit, basis: CommitBasis | None = None) -> Commit:
        """A commit as pages and exports get it: with no subject, unless that may be shown."""
        subject = logged.subject if self._is_shown and not self.visibility.withholds_commit(logged) else ""
        return Commit(sha=logged.sha, at=logged.at, day=logged.day, subject=subject, basis=basis)

    def touched_by(self, commits: Iterable[LoggedCommit]) -> list[TouchedFile]:
        """The most often touched first."""
        counts = Counter(place for commit in commits for place in commit.files)
        by_path: dict[str, TouchedFile] = {}
        # Two files can have had one path, and the later one says how it stands.
        for place, count in sorted(counts.items()):
            file = self._files[place]
            if self.is_shown(file.path):
                earlier = by_path[file.path].commits if file.path in by_path else 0
                deleted = file.deleted and self.history.file(file.path) is None
                former = tuple(filter(self.is_shown, file.former_paths))
                by_path[file.path] = TouchedFile(file.path, earlier + count, deleted, former)
        return sorted(by_path.values(), key=lambda file: (-file.commits, file.path))

    def cited(self, sha: str) -> LoggedCommit | None:
        """The commit whose hash begins so."""
        commit = self._by_hash.get(sha[:SHORT_HASH])
        return commit if commit and commit.sha.startswith(sha) else None

    def named(self, name: str) -> list[int]:
        """The files that have or had this path, or one that ends with it."""
        name = unicodedata.normalize("NFC", name).lstrip("/")
        namesakes = self._by_name.get(posixpath.basename(name), ())
        return list(dict.fromkeys(place for path, place in namesakes if path == name or path.endswith(f"/{name}")))

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, int]]]:
        by_name = defaultdict(list)
        for place, file in enumerate(self._files):
            for path in (file.path, *file.former_paths):
                by_name[path.rpartition("/")[2]].append((path, place))
        return by_name
