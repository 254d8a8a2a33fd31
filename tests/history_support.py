"""A fictional history, told commit by commit."""

from support import Repo

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.pipeline import Reader


def commit(repo: Repo, when: str, subject: str, files: dict | None = None) -> str:
    """`when` is "03" or "03T10:05", in March 2026."""
    if not (repo.root / ".git").exists():
        repo.git("init")
    repo.write(files or {}).git("add", "-A")
    day, _, time = when.partition("T")
    repo.git("commit", "--allow-empty", "-m", subject, when=f"2026-03-{day}T{time or '12:00'}:07Z")
    return repo.git("rev-parse", "HEAD").strip()


def linked(repo: Repo):
    return Reader().read(project_settings(repo.root))


def subjects(issue):
    return [commit.subject for commit in issue.commits]


def history_notes(corpus):
    return [(d.path, d.message) for d in corpus.corpus.diagnostics if d.code == "no-history"]
