import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from support import retro

from mkdocs_retros.hosts.mkdocs.patches import rebuilder

COUNT_FOOTERS = """
from pathlib import Path

class Copyright:
    drawn = 0

    def __str__(self):
        Copyright.drawn += 1
        return "Ours"

def on_config(config):
    config.data["copyright"] = Copyright()

def on_post_build(config):
    Path(config.site_dir).with_name("footers").write_text(str(Copyright.drawn))
"""
UNPATCH = """
from mkdocs_retros.hosts.mkdocs import plugin

for name in ("prepare_theme", "share_frames", "share_sidebar"):
    assert callable(getattr(plugin, name))
    setattr(plugin, name, lambda *_: None)
"""
# Counts what Material's own sidebar draws. The event turns the sharing of whole frames off, which would hide this.
COUNT_SIDEBARS = """
from pathlib import Path

drawn = []

def on_env(env, **_):
    usual = env.get_template

    def get_template(name, *args, **options):
        drawn.append(name)
        return usual(name, *args, **options)

    env.get_template = get_template

def on_page_context(context, **_):
    pass

def on_post_build(config):
    Path(config.site_dir).with_name("sidebars").write_text(str(drawn.count("partials/nav-item.html")))
"""


@pytest.mark.parametrize("directory_urls", [True, False])
def test_a_shared_sidebar_gives_the_bytes_of_one_drawn_for_each_page(repo, directory_urls):
    repo.write({f"{folder}/retro/000{n}-a.md": retro(n) for n, folder in enumerate(("notes", "notes", "a/b"), 1)})
    theme = {"name": "material", "font": False, "custom_dir": "overrides"}
    repo.write({"overrides/unused.html": "", "count.py": COUNT_SIDEBARS})
    repo.configure(theme=theme, hooks=["count.py"], use_directory_urls=directory_urls)
    shared, sidebars = repo.build("shared").contents(), int((repo.root.parent / "sidebars").read_text())
    # An override turns sharing off, and this one changes nothing.
    repo.write({"overrides/partials/source.html": ""})
    assert repo.build("drawn").contents() == shared
    assert 0 < sidebars < int((repo.root.parent / "sidebars").read_text())


def test_an_edited_theme_override_is_not_answered_from_the_cache(repo):
    repo.write({"notes/retro/0001-a.md": retro(1)})
    for word in ("first", "second"):
        repo.write({"overrides/partials/nav.html": f"<p>{word} {{{{ page.url }}}}</p>"})
        site = repo.configure(theme={"name": "material", "font": False, "custom_dir": "overrides"}).build()
        assert f"<p>{word} retros/issues/1/</p>" in site.page("retros/issues/1/").html


def test_what_a_hooks_filter_makes_of_an_option_is_not_answered_from_the_cache(repo):
    hook = "def on_env(env, config, **_):\n    env.filters['greet'] = lambda text: text + config.site_name\n"
    repo.write({"hook.py": hook, "overrides/main.html": "<p>{{ 'Hello ' | greet }}</p>"})
    theme = {"name": "material", "font": False, "custom_dir": "overrides"}
    for name in ("Shop", "Kiosk"):
        assert repo.configure(site_name=name, theme=theme, hooks=["hook.py"]).build().page("").text == f"Hello {name}"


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


@pytest.mark.parametrize("directory_urls", [True, False])
def test_shared_frames_and_all_other_patches_give_the_bytes_of_an_unpatched_build(repo, directory_urls):
    repo.write({f"notes/retro/000{n}-a.md": retro(n, f"A <b> & {n}", friction=["It was slow."]) for n in (1, 2, 3)})
    features = ["content.action.edit", "content.action.view", "navigation.path", "navigation.footer", "navigation.tabs"]
    repo.write({"overrides/unused.html": "", "count.py": COUNT_FOOTERS}).configure(
        hooks=["count.py"],
        theme={"name": "material", "font": False, "custom_dir": "overrides", "features": features, "language": "de"},
        use_directory_urls=directory_urls,
        site_url="https://example.com/shop/",
        repo_url="https://github.com/example/shop",
    )
    shared, frames = repo.build("shared").contents(), int((repo.root.parent / "footers").read_text())
    repo.write({"count.py": COUNT_FOOTERS + UNPATCH})
    assert repo.build("drawn").contents() == shared
    assert frames < int((repo.root.parent / "footers").read_text())


def test_what_a_hook_gives_each_page_is_not_lost_in_a_shared_frame(repo):
    repo.write({f"notes/retro/000{n}-a.md": retro(n) for n in (1, 2)})
    hooks = {
        "meta": "def on_page_markdown(text, page, **_):\n    page.meta['description'] = 'At ' + page.url\n",
        "config": "def on_page_context(context, page, config, **_):\n    config.copyright = 'At ' + page.url\n",
    }
    for name, hook in hooks.items():
        site = repo.write({f"{name}.py": hook}).configure(hooks=[f"{name}.py"]).build(name)
        assert "At retros/issues/2/" in site.page("retros/issues/2/").html


def test_the_packed_pages_of_a_very_large_site_are_the_same(repo):
    repo.write({"notes/retro/0001-a.md": retro(1, friction=["It was slow."])})
    repo.write({"hook.py": "def on_page_content(html, page, **_):\n    return html + '<hr>' * ('1' in page.url)\n"})
    usual = repo.configure(hooks=["hook.py"]).build("usual").contents()
    repo.write({"large.py": "from mkdocs_retros.hosts.mkdocs import files\nfiles.MANY_DOCUMENTS = 0\n"})
    assert repo.configure(hooks=["hook.py", "large.py"]).build("packed").contents() == usual
