import shutil
from datetime import date

from support import PROJECT, analysis_of, retro

from mkdocs_retros.render.addresses import Addresses
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, name_of
from mkdocs_retros.render.site import find, render


def content(one):
    return one.html if isinstance(one, Page) else one.data


def test_each_page_and_file_that_is_asked_for_by_itself_is_that_of_the_whole_site(repo):
    shutil.copytree(PROJECT / "docs/example", repo.root, dirs_exist_ok=True)
    many = [f"`other` — item{number}." for number in range(70)]
    repo.write({"notes/retro/0099-a.md": retro(99, friction=many), "AGENTS.md": "- Read the tide table first.\n"})
    site = Site(analysis_of(repo.configure({"rules": True})).linked, Addresses("retros"), date(2026, 7, 1))
    whole = {name_of(one): content(one) for one in render(site)}
    assert {"friction/other/page/2", "packages/api", "rules/file/AGENTS-md", "explore/items.js"} <= whole.keys()
    assert [key for key in whole if content(find(site, key)) != whole[key]] == []
    assert find(site, "issues/9999") is None
