import random
import shutil
from datetime import date

from support import PROJECT

from mkdocs_retros.collect.cache import Memo
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.pipeline import Reader
from mkdocs_retros.render.addresses import Addresses
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.site import render

EDITS = [
    ("(agent side)\n\n", "(agent side)\n\n- `other` — a naive datetime shifted the slot over daylight saving.\n"),
    ("(agent side)\n\n", "(agent side)\n\n- `brand-new` — the Playwright checkout test hit its timeout.\n"),
    ("### Changes made\n\n", "### Changes made\n\n1. `AGENTS.md` — no fixed timeout in a Playwright checkout test.\n"),
    ("### Session summary\n\n", "### Session summary\n\nAs in #11, #29 and [this](0011-store-rental-slots.md).\n"),
    ('issue_title: "', 'issue_title: "Now '),
    ("# Retro: ", "# Retro, again: "),
    ("(2026-0", "(2027-0"),
    ("✅ ", ""),
    ("- Depends on: PR", "- Follows PR"),
]


def test_whatever_is_edited_the_kept_pages_are_those_of_a_fresh_build(repo):
    shutil.copytree(PROJECT / "docs/example/packages", repo.root / "packages")
    reader, memory, chance, last, kept = Reader(), Memo(), random.Random(5), [], 0
    for old, new in [*EDITS, *EDITS[:4]]:
        file = chance.choice([file for file in sorted(repo.root.rglob("*.md")) if old in file.read_text("utf-8")])
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        linked = reader.read(project_settings(repo.root))
        rebuilt, fresh = (list(render(Site(linked, Addresses("retros"), date.min, m))) for m in (memory, None))
        assert rebuilt == fresh, new
        kept += len(set(map(id, rebuilt)) & set(map(id, last)))
        last = rebuilt
    assert kept > 200
