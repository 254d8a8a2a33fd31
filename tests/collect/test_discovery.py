import pytest
from support import retro

from mkdocs_retros.collect.discovery import clues_of, package_of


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
