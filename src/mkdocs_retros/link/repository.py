"""Where the repository's files and issues are on the web, on GitHub or GitLab."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from mkdocs_retros.collect.git import Checkout, web_url
from mkdocs_retros.settings import Settings

# the branch in an `edit_uri` such as "edit/main/docs/" or "-/blob/trunk/docs"
EDIT_BRANCH = re.compile(r"(?:^|/)(?:edit|blob|tree)/([^/]+)")


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str
    prefix: str  # the root's place in it
    editable: bool

    @property
    def issue_url(self) -> str:
        return self._page("issues/{issue}")

    def file_url(self, path: str) -> str:
        return self._page(f"blob/{quote(self.branch)}/{quote(self.prefix + path)}")

    def edit_url(self, path: str) -> str | None:
        return self._page(f"edit/{quote(self.branch)}/{quote(self.prefix + path)}") if self.editable else None

    def _page(self, rest: str) -> str:
        return f"{self.url}/-/{rest}" if "gitlab" in self.url.split("/")[2] else f"{self.url}/{rest}"


def repository(settings: Settings, checkout: Checkout | None) -> Repository | None:
    host = settings.host
    url = web_url(host.repo_url or "") or (checkout and checkout.remote)
    if not url:
        return None
    prefix = checkout.prefix if checkout else ""
    if not checkout and host.folder and host.folder in settings.root.parents:
        prefix = f"{settings.root.relative_to(host.folder).as_posix()}/"
    named = EDIT_BRANCH.search(host.edit_uri or "")
    branch = named[1] if named else (checkout and checkout.branch) or "main"
    return Repository(url, branch, prefix, editable=host.edit_uri != "")
