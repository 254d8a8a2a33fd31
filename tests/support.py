"""What the tests share: a repository to write files in, real commands to run on it, and a reader of built sites.

Every name, issue and event in the tests' data is fictional.
"""

import json
import os
import posixpath
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import forking
import yaml

import mkdocs_retros
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.pipeline import Reader

PROJECT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
PNG = b"\x89PNG\r\n\x1a\n a picture"


def retro(
    issue=12, title="Retry the sync", when="2026-03-03T16:40:05Z", friction=("`other` — the cache was cold.",), more=""
):
    """A small staged retro. Its stage is on line 8, and its first friction item on line 20."""
    items = "\n".join(f"- {item}" for item in friction) or "- None."
    return (
        f"---\nissue: {issue}\nissue_title: {json.dumps(title)}\n---\n\n# Retro: #{issue} — {title}\n\n"
        f"## Stage: Final Retrospective ({when})\n\n### Session summary\n\nShipped it.\n\n"
        f"#### What went well\n\n- The test came first.\n\n#### What caused friction (agent side)\n\n{items}\n\n{more}"
    )


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def configure(self, retros=None, **config):
        """Write a `mkdocs.yml` with Material, search and the plugin, and a home page unless there is one."""
        base = {
            "site_name": "Shop",
            "theme": {"name": "material", "font": False},
            "plugins": ["search", {"retros": retros or {}}],
        }
        self.write({"mkdocs.yml": yaml.safe_dump(base | config, allow_unicode=True)})
        return self if (self.root / "docs/index.md").exists() else self.write({"docs/index.md": "# Shop\n"})

    def load(self):
        return mkdocs_retros.load(self.root)

    def run(self, program, *args, status=0, env=None):
        """With an `env`, even an empty one, the program starts from nothing, as it does for a user."""
        arguments = list(map(str, args))
        if env is None and program in forking.PROGRAMS:
            done = forking.run(program, arguments, self.root)
        else:
            command, environment = [BIN / program, *arguments], os.environ | (env or {})
            done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", env=environment)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def retros(self, *args, **options):
        return self.run("retros", *args, **options)

    def export(self, *args):
        return json.loads(self.retros("export", *args).stdout)

    def build(self, name="site", program="mkdocs", **options):
        """A real `mkdocs build --strict`, into a folder beside the repository."""
        self.run(program, "build", "--strict", "-d", self.root.parent / name, **options)
        return Built(self.root.parent / name)

    def git(self, *args, when="2026-01-01T00:00:01Z"):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
        env = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        return subprocess.run(
            ["git", *who, *map(str, args)], cwd=self.root, env=env, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, when):
        if not (self.root / ".git").exists():
            self.git("init")
        self.git("add", "-A")
        self.git("commit", "-m", "Work", when=when)
        return self


def analysis_of(repo):
    """What is concluded from a repository, with no site around it."""
    linked = Reader().read(project_settings(repo.root))
    return Analysis(linked)


class Html(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self._texts = html, [], []
        self.feed(html)
        self.text = " ".join("".join(self._texts).split())
        self.ids = [attrs["id"] for _, attrs in self.tags if "id" in attrs]
        self.urls = [attrs[key] for _, attrs in self.tags for key in ("href", "src", "xlink:href") if attrs.get(key)]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self._texts.append(data)


class Built:
    def __init__(self, folder):
        self.folder = folder
        self.files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}

    def page(self, url):
        return Html(self.files[self.file_at("", url)].read_text("utf-8"))

    def article(self, url):
        """A page without the theme around it."""
        html = self.files[self.file_at("", url)].read_text("utf-8")
        return Html(html[html.index("<article") : html.rindex("</article>")])

    @staticmethod
    def file_at(page, url):
        path = posixpath.join(posixpath.dirname(page), unquote(urlsplit(url).path))
        return posixpath.normpath(
            posixpath.join(path, "index.html") if posixpath.basename(path) in ("", ".", "..") else path
        )

    def links_from(self, url):
        """The files of this site that a page's article links to."""
        page = self.file_at("", url)
        return {
            self.file_at(page, link)
            for link in self.article(url).urls
            if urlsplit(link).path and not urlsplit(link).netloc
        }

    def dead_links(self):
        pages = {
            name: Html(path.read_text("utf-8"))
            for name, path in self.files.items()
            if name.endswith(".html") and name != "404.html"
        }
        assert pages
        dead = []
        for name, page in pages.items():
            for url in page.urls:
                parts = urlsplit(url)
                target = self.file_at(name, url) if parts.path else name
                lost_anchor = parts.fragment and target in pages and unquote(parts.fragment) not in pages[target].ids
                if not (parts.scheme or parts.netloc) and (target not in self.files or lost_anchor):
                    dead.append((name, url))
        return dead

    def contents(self):
        return {name: path.read_bytes() for name, path in self.files.items()}


def shop(repo):
    """A small monorepo with something of everything: odd names and places, images, a roadmap and own pages."""
    roadmap = "# Phase 1\n\n## Steps\n\n1. **Retry** (#12)\n2. **Menu** (#13)\n   - Depends on: Step 1\n"
    odd = "### A *starred* `a_b` & {braces} [x] #\n\n#### C# \\*plain\\* 100%\n\n```py\na = 1\n\n\n# b\n```\n\n"
    return repo.write(
        {
            "packages/api/docs/retro/0012-retry.md": retro(
                friction=["`missing-context` (user-caught) — the queue had a retry. Impact: an hour."],
                more=f"{odd}![Trace](trace%20one.png) See [the plan](../plans/0012-retry.md#goal) and #13.\n",
            ),
            "packages/api/docs/retro/trace one.png": PNG,
            "packages/api/docs/plans/0012-retry.md": "# Plan: #12 — Retry the sync\n\n## Goal\n\nRetry.\n",
            "packages/api/docs/roadmaps/phase-1.md": roadmap,
            "notes/retro/0013 café menu.md": retro(13, "Café menu", "2026-03-20T10:00:07Z"),
            "docs/retro/0014-labels.md": retro(
                14, "Labels", "2026-04-02T10:00:07Z", more="![Label](label.png) [Guide](../guide.md) and #12.\n"
            ),
            "docs/retro/label.png": PNG,
            "docs/.old/retro/0016-vat.md": retro(16, "VAT"),
            ".agents/retros/0015-tax.md": retro(15, "Tax", more="See [it](<../../notes/retro/0013 café menu.md>).\n"),
            "docs/guide.md": "# Guide\n\nRead [this](retro/0014-labels.md#what-went-well), [all](retros/index.md).\n",
        }
    )
