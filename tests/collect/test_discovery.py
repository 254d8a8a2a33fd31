import pytest
from support import retro

from mkdocs_retros.collect import discovery
from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.discovery import discover, package_of
from mkdocs_retros.collect.paths import clues_of
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.collect.tree import scan
from mkdocs_retros.parse.result import format_paths


@pytest.mark.parametrize(
    ("path", "folder", "name"),
    [
        ("docs/retro/0012-a.md", "retro", None),
        ("Incident Reports/2026/a.md", "retro", None),
        ("plans/post-mortems/a.md", "retro", None),
        ("team/RETRO_02.md", None, "retro"),
        ("SprintRetrospective.md", None, "retro"),
        ("振り返り.md", None, "retro"),
        (".planning/ROADMAP.md", None, "roadmap"),
        ("specs/001-a/plan.md", None, "plan"),
        ("retro-games/a.md", None, None),
        ("retrofit.md", None, None),
        ("explanation.md", None, None),
    ],
)
def test_a_path_suggests_a_kind_by_its_nearest_folder_or_its_name(path, folder, name):
    clues = clues_of(path, "shop", False)
    assert (clues.folder, clues.name) == (folder, name)


@pytest.mark.parametrize(
    ("path", "package"),
    [
        ("packages/web/docs/retro/a.md", "web"),
        ("docs/retro/a.md", None),
        ("retro/a.md", None),
    ],
)
def test_the_package_is_the_folder_that_owns_the_docs(path, package):
    assert package_of(path) == package


def paths(repo):
    return [document.path for document in repo.load().documents]


def test_front_matter_makes_a_retro_of_a_file_with_any_name(repo):
    declared = "---\nkind: retro\n---\n# Notes\n\n## Problems\n\n- A\n"
    repo.write({"a.md": declared, "b.md": declared.encode("utf-16"), "c.md": "# Notes\n\n## Problems\n\n- A\n"})
    assert paths(repo) == ["a.md", "b.md"]


def test_a_link_to_a_collected_file_does_not_count_it_twice(repo):
    repo.write({"retros/b.md": retro()})
    (repo.root / "retros/a.md").symlink_to("b.md")
    assert paths(repo) == ["retros/b.md"]


def test_only_a_file_that_looks_like_ours_is_worth_an_error(repo):
    repo.write({"retros/a.md": bytes(999), "architecture.md": bytes(999), "notes.txt": bytes(999)})
    assert [(found.path, found.code) for found in repo.load().diagnostics] == [("retros/a.md", "binary-file")]


def test_the_files_of_a_mission_share_its_name(repo):
    meta = '{"friendly_name": "Tides"}'
    repo.write({"work/a/meta.json": meta, "work/a/plan.md": "# Plan\n\nA.", "work/a/retrospective.yaml": "gaps: []"})
    assert [document.mission.name for document in repo.load().documents] == ["Tides", "Tides"]


SPRINT = "# Sprint 3\n\n## What went well\n\n- A demo.\n\n## What went wrong\n\n- A clash.\n"


def sources(repo, cache=None):
    settings = project_settings(repo.root)
    return [source.path for source in discover(scan(settings), settings, format_paths(), cache).sources]


def test_only_files_whose_headings_give_a_hint_are_parsed(repo):
    repo.write(
        {
            "a.md": SPRINT,
            "b.md": SPRINT.replace("\n", "\r\n").encode("utf-16"),
            "c.rst": "What went well\n--------------\n\n- A demo.\n",
            "d.md": "**What went well**\n".encode("utf-8-sig"),
            "e.md": "# Notes\n\nThe launch went well, and a retro will follow.\n",
        }
    )
    assert sources(repo) == ["a.md", "b.md", "c.rst", "d.md"]


def test_an_unchanged_file_is_not_glanced_at_again(repo, monkeypatch):
    repo.write({"a.md": "# A\n", "b.md": "# B\n"})
    cache, seen, glance = Cache(project_settings(repo.root), "test"), [], discovery._glance
    assert sources(repo, cache) == []
    monkeypatch.setattr(discovery, "_glance", lambda tree, path, *rest: seen.append(path) or glance(tree, path, *rest))
    repo.write({"b.md": SPRINT})
    assert (sources(repo, cache), seen) == (["b.md"], ["b.md"])


def test_a_report_saved_without_its_ending_is_read_in_a_folder_of_them(repo):
    repo.write({"incidents/IR-9 - Disk full": SPRINT, "incidents/Makefile": "all:\n", "notes/Sprint 3": SPRINT})
    assert paths(repo) == ["incidents/IR-9 - Disk full"]


def test_a_document_of_a_kind_that_is_not_read_gets_a_note_among_retros(repo):
    repo.write({"retros/a.docx": "PK", "retros/a.png": "PNG", "manual.docx": "PK"})
    assert [(found.path, found.code) for found in repo.load().diagnostics] == [("retros/a.docx", "not-collected")]


def test_a_skipped_file_that_include_names_gets_a_note(repo):
    repo.write({"notes/a.pdf": "%PDF", "notes/b.md": "---\nkind: guide\n---\nA", "retros/c.pdf": "%PDF"})
    found = repo.configure({"include": ["notes/"]}).load().diagnostics
    assert [(d.path, d.code) for d in found] == [("notes/a.pdf", "not-collected"), ("notes/b.md", "not-collected")]


def test_a_repository_of_postmortems_is_a_folder_of_them_for_its_dated_files():
    assert clues_of("2026-03-02-disk.md", "acme-postmortems", False).folder == "retro"
    assert clues_of("tools.md", "acme-postmortems", False).folder is None


def test_a_numbered_retro_needs_no_ending_and_a_script_is_none(repo):
    text = "# Sprint retrospective\n\n## What went well\n\n- A\n"
    repo.write({"docs/sprints/sprint-4-retrospective": text, "bin/new-retro": text})
    assert [document.path for document in repo.load().documents] == ["docs/sprints/sprint-4-retrospective"]
