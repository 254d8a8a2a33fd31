"""A checkout's address on the web, and the branch that it is published from."""

import re
from collections.abc import Callable

# Runs git with these arguments, and gives what it printed, or None if it failed.
Ask = Callable[..., str | None]

# "https://user:token@gitlab.com:8443/acme/shop", "ssh://git@github.com/acme/shop.git"
URL_REMOTE = re.compile(
    r"(?P<scheme>[\w+]+)://(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?P<port>:\d+)?/(?P<path>[^?#@]+)(?:[?#].*)?"
)
# "git@github.com:acme/shop.git". It has no port, so "git@github.com:1234/shop" has the owner 1234.
SCP_REMOTE = re.compile(r"(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)[:/](?P<path>[^?#@]+)")
# "github.com-work", "ssh.github.com": names for ssh alone
SSH_ALIAS = re.compile(r"(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?")
MAIN_LINES = ("main", "master", "trunk", "develop")
PLACES_OF_BRANCHES = ("refs/remotes/origin/", "refs/heads/")


def web_url(remote: str) -> str | None:
    """A remote's page on the web, without the credentials that CI puts in it."""
    found = URL_REMOTE.fullmatch(remote) or SCP_REMOTE.fullmatch(remote)
    if not found:
        return None
    path = found["path"].strip("/").removesuffix(".git")
    if remote.startswith(("http://", "https://")):
        return f"{found['scheme']}://{found['host']}{found['port'] or ''}/{path}"
    alias = SSH_ALIAS.fullmatch(found["host"])
    return f"https://{alias[1] if alias else found['host']}/{path}"


def origin_url(ask: Ask) -> str | None:
    """The page of `origin`. `insteadOf` only expands a short name, as it may also point a whole URL at a mirror."""
    written = ask("config", "--get", "remote.origin.url")
    if not written:
        return None
    return web_url(written) or web_url(ask("remote", "get-url", "origin") or "")


def default_branch(ask: Ask) -> str | None:
    """The branch that work is merged into, also when a feature branch or a bare commit is checked out."""
    if stated := ask("symbolic-ref", "-q", "refs/remotes/origin/HEAD"):
        return stated.removeprefix("refs/remotes/origin/")
    current = (ask("symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/")
    if current in MAIN_LINES:
        return current
    usual = {place + name: name for place in PLACES_OF_BRANCHES for name in MAIN_LINES}
    existing = (ask("for-each-ref", "--format=%(refname)", *usual) or "").split()
    for ref, name in usual.items():
        if ref in existing:
            return name
    return current or _branch_at_head(ask)


def _branch_at_head(ask: Ask) -> str | None:
    refs = (ask("for-each-ref", "--format=%(refname)", "--points-at=HEAD", *PLACES_OF_BRANCHES) or "").split()
    names = (ref.removeprefix(place) for place in PLACES_OF_BRANCHES for ref in refs if ref.startswith(place))
    return next(names, None)
