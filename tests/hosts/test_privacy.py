"""A private repository with a public site. A marker is planted in every withheld place, and looked for everywhere."""

import random
import shutil
from dataclasses import replace

import pytest
from history_support import commit
from support import Built, Repo, retro

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.hosts.common import today
from mkdocs_retros.pipeline import Reader
from mkdocs_retros.render.addresses import Addresses
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.site import render

NOTES = "# {title}\n\n{fields}\n\n## What went well\n\n- The demo.\n\n## What went wrong\n\n- The {marker} broke.\n"
FRONT = ["draft: true", "private: yes", "confidential: true", "internal: true", "public: false", "visibility: private"]
FIELDS = ["**Status:** Draft", "Classification: Confidential", "| Sensitivity | Restricted |"]
PATHS = ["retros/_drafts/{}.md", "private/retros/{}.md", "retros/{}.draft.md", "hr/retros/{}.md", "retros/{}-own.md"]
ASIDES = ["Lock.<!-- {} -->", "\t<!-- {} -->", "[//]: # ({})", "Run:\n\n    {}", "<pre>\n{}\n</pre>", "```\n{}\n```"]
CHANGES = "### Changes made\n\n1. `AGENTS.md` — added a rule\n2. `ops/oncall.md` — added a step\n"


class Planted:
    """A repository, with the markers that no output may have, that no site may have, and that a site has if asked."""

    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)
        self.withheld, self.local, self.on_request = {}, {}, {}
        commit(repo, "01", "Start", {".gitignore": "*-own.md\n", "AGENTS.md": "# Rules\n"})
        repo.git("remote", "add", "origin", f"https://git.example.com/{self.marker(self.on_request, 'remote')}/shop")
        self.plant_work()
        self.plant_documents()
        self.plant_strays()

    def marker(self, kind, place):
        word = "zq" + "".join(self.random.choices("bcdfghklmnprstvw", k=8))
        kind[word] = place
        return word

    def notes(self, place, title="Sprint retro", fields="", kind=None):
        return NOTES.format(
            title=title, fields=fields, marker=self.marker(self.withheld if kind is None else kind, place)
        )

    def commit(self, place, files):
        commit(self.repo, "05", f"Fix {self.marker(self.withheld, f'the subject of {place}')} (#12)", files)

    def plant_work(self):
        repo, asked = self.repo, self.on_request
        commit(
            repo, "02", f"Fix {self.marker(asked, 'subject')} (#12)", {f"src/{self.marker(asked, 'file name')}.py": "1"}
        )
        asides = [aside.format(self.marker(self.withheld, aside)) for aside in self.random.sample(ASIDES, len(ASIDES))]
        rule = "- Sign in to the staging server before every release"
        rules = "\n\n".join([f"- Run the {self.marker(asked, 'rule')} tests first.", "Also:", *asides, ""])
        reworded, deleted = self.marker(self.local, "a reworded rule"), self.marker(self.local, "a removed rule")
        removed = f"{rule} with {reworded}.\n- Ask {deleted} for it.\n"
        files = {"AGENTS.md": rules + removed, "retros/0012-a.md": retro(more=CHANGES)}
        files |= {
            name: f"Ring {self.marker(self.withheld, name)} at night.\n"
            for name in ("ops/oncall.md", ".claude/rules/a.local.md")
        }
        commit(repo, "03T16:41", "Retro (#12)", files)
        commit(repo, "04", "Tidy", {"AGENTS.md": f"{rules}{rule}.\n"})

    def plant_documents(self):
        texts = [f"---\n{mark}\n---\n{self.notes(mark)}" for mark in FRONT]
        texts += [self.notes(field, fields=field) for field in FIELDS] + [self.notes("a 1:1", "1:1 with Sam")]
        folders = self.random.choices(["retros", "postmortems", "packages/api/docs/retro"], k=len(texts))
        files = [(f"{folder}/{{}}.md", text) for folder, text in zip(folders, texts, strict=True)]
        files += [(path, self.notes(path)) for path in PATHS]
        for path, text in self.random.sample(files, len(files)):
            self.commit(path, {path.format(self.marker(self.withheld, f"the name of {path}")): text})
        gone = f"retros/{self.marker(self.withheld, 'the name of a deleted retro')}.md"
        self.commit("a deleted retro", {gone: self.notes("a deleted retro")})
        self.repo.git("rm", gone)
        self.commit("a deletion", {})
        self.commit("a former draft", {"retros/late.md": f"---\ndraft: true\n---\n{self.notes('a former draft')}"})
        commit(self.repo, "06", "Publish", {"retros/late.md": self.notes("", kind={})})

    def plant_strays(self):
        repo = self.repo
        repo.git("worktree", "add", "trees/a", "-b", "a")
        repo.write({"trees/a/retros/b.md": self.notes("a worktree")})
        Repo(repo.root / "client").write({"retros/a.md": self.notes("a clone")}).commit("2026-03-06T00:00:01Z")
        repo.write({"thoughts.md": self.notes("an untracked file", "Thoughts", kind=self.local)})


def places(markers, text):
    return sorted(place for word, place in markers.items() if word in text)


def everything_in(built):
    return "\n".join(f"{name}\n{data.decode(errors='replace')}" for name, data in built.contents().items())


@pytest.mark.parametrize("seed", [1, 2])
def test_no_output_has_a_marker_that_is_not_meant_for_it(repo, seed):
    planted = Planted(repo, seed)
    repo.configure({"exclude": ["hr/"]})
    # The local commands go first, so that the sites are built from a cache that has seen everything.
    local = (
        repo.retros("export").stdout + repo.retros("export", "--format", "csv").stdout + repo.retros("digest").stdout
    )
    assert places(planted.withheld, local + repr(repo.load())) == []
    assert places(planted.on_request, local) == ["remote", "rule", "subject"]
    for flags in ([], ["--git", "--rules"]):
        shutil.rmtree(repo.root.parent / "out", ignore_errors=True)
        repo.retros("export", "--format", "markdown", "-o", "../out/markdown", *flags)
        if flags:
            repo.retros("build", "-d", "../out/site", *flags)
        else:
            repo.build("out/site")
        for name in ("markdown", "site"):
            text = everything_in(Built(repo.root.parent / "out" / name))
            assert places(planted.withheld | planted.local, text) == []
            assert places(planted.on_request, text) == (sorted(planted.on_request.values()) if flags else [])


def pages(repo, audience):
    linked = Reader().read(replace(project_settings(repo.root), audience=audience))
    site = Site(linked, Addresses("retros", True), today())
    return {page.key: page.html for page in render(site) if isinstance(page, Page)}


def test_a_preview_has_it_all_and_marks_it_and_a_built_site_says_how_to_get_it(repo):
    planted = Planted(repo.configure({"exclude": ["hr/"]}), 3)
    preview, built = pages(repo, "preview"), pages(repo, "public")
    local = planted.local | planted.on_request
    assert places(planted.withheld | local, "".join(preview.values())) == sorted(local.values())
    assert "nly in this preview" not in "".join(built.values())
    for key, option in {"issues/12": "git: true", "rules/": "rules: true", "files/thoughts": "git add"}.items():
        assert "Only in this preview" in preview[key]
        assert option in preview[key]
        assert key == "files/thoughts" or option in built[key]


def test_a_marked_or_excluded_page_of_the_site_stays_its_own_and_is_masked(repo):
    text = NOTES.format(title="Sprint retro", fields="", marker="ghp_" + "aB3x" * 9)
    repo.write({"docs/retros/a.md": text, "docs/retros/b.md": f"---\ninternal: true\n---\n{text}"})
    site = repo.write({"docs/retros/private/c.md": text}).configure({"exclude": ["a.md"], "prefix": "ours"}).build()
    assert all("The REDACTED broke." in site.article(f"retros/{name}/").text for name in ("a", "b", "private/c"))
    assert "aB3x" not in everything_in(site)
    assert b"Sprint" not in site.files["ours/data.json"].read_bytes()


def test_a_shallow_clone_is_a_warning_only_if_it_costs_dates(repo):
    commit(repo, "01", "Start", {"retros/0012-a.md": retro()})
    commit(repo.configure(), "02", "Site")
    repo.git("clone", "--depth", "1", repo.root.as_uri(), "../clone")
    clone = Repo(repo.root.parent / "clone")
    clone.build()
    clone.write({"retros/sprint-1.md": NOTES.format(title="Sprint retro", fields="", marker="disk")})
    assert (
        "no date for 1 document: this is a shallow clone" in clone.run("mkdocs", "build", "--strict", status=1).stderr
    )
