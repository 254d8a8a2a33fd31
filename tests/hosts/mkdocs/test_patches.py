import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from support import retro

from mkdocs_retros.hosts.mkdocs.patches import rebuilder


@pytest.mark.parametrize("directory_urls", [True, False])
def test_a_shared_sidebar_gives_the_bytes_of_one_drawn_for_each_page(repo, directory_urls):
    repo.write({f"{folder}/retro/000{n}-a.md": retro(n) for n, folder in enumerate(("notes", "notes", "a/b"), 1)})
    theme = {"name": "material", "font": False, "custom_dir": "overrides"}
    repo.write({"overrides/unused.html": ""}).configure(theme=theme, use_directory_urls=directory_urls)
    shared = repo.build("shared").contents()
    # An override turns sharing off, and this one changes nothing.
    repo.write({"overrides/partials/source.html": ""})
    assert repo.build("drawn").contents() == shared


def test_an_edited_theme_override_is_not_answered_from_the_cache(repo):
    repo.write({"notes/retro/0001-a.md": retro(1)})
    for word in ("first", "second"):
        repo.write({"overrides/partials/nav.html": f"<p>{word} {{{{ page.url }}}}</p>"})
        site = repo.configure(theme={"name": "material", "font": False, "custom_dir": "overrides"}).build()
        assert f"<p>{word} retros/issues/1/</p>" in site.page("retros/issues/1/").html


def test_the_same_files_of_a_theme_are_copied(repo):
    repo.write({"own/assets/a.txt": "", "own/.icons/a.svg": "", "notes/retro/0001-a.md": retro(1)})
    theme = {"name": "material", "font": False, "custom_dir": "own"}
    alone, site = repo.configure(theme=theme, plugins=["search"]).build("alone"), repo.configure(theme=theme).build()
    assert "assets/a.txt" in alone.files
    assert {name for name in site.files if not name.startswith("retros/")} == alone.files.keys()


def test_a_server_without_the_private_names_is_asked_through_a_watched_folder():
    watched = []
    with ExitStack() as while_serving:
        rebuilder(SimpleNamespace(watch=watched.append), while_serving)()
        assert os.listdir(watched[0]) == ["changed"]
    assert not os.path.exists(watched[0])
