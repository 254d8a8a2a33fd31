import pytest
from support import retro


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
