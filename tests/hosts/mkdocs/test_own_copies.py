"""What a site publishes by itself, beside our pages."""

from history_support import linked
from support import retro

from mkdocs_retros.hosts.cli.publicity import page_changes

TOKEN = "gh" + "p_" + "Zq81mXv02LpR7cWn45TbYh39KdFs6GjA0uE1"
WRONG = "## What went wrong\n\n- The disk filled.\n"


def test_a_secret_is_masked_in_front_matter_and_in_files_that_mkdocs_copies(repo):
    matter = f"---\nhide: []\ntitle: Pushed {TOKEN}\ndescription: With {TOKEN}\n---\n"
    record = f"not_helpful:\n- summary: Pushed {TOKEN}\n"
    repo.write({"docs/retro/a.md": f"{matter}# Retro\n\n{WRONG}", "docs/specs/001-a/retrospective.yaml": record})
    repo.write({"docs/retro/b.rst": f"Retro\n=====\n\nWhat went wrong\n---------------\n\n- Pushed {TOKEN}\n"})
    site = repo.configure().build()
    assert [name for name, data in site.contents().items() if TOKEN.encode() in data] == []
    assert "- Pushed REDACTED" in site.files["retro/b.rst"].read_text()
    assert "Pushed REDACTED" in site.page("").text


def test_a_page_moves_only_if_more_than_its_name_and_headings_make_it_a_record(repo):
    unsure = {
        "docs/debugging/post-mortem.md": f"# Post-mortem debugging\n\n{WRONG}",
        "docs/incidents/severities.md": "# Severity levels\n\nSEV-1 means that the shop is down.\n",
        "docs/migration-plan.md": "# Migration plan\n\n## Goal\n\nNo downtime.\n\n## Steps\n\n1. Back up\n",
    }
    sure = {
        "docs/retro/0012-a.md": retro(),
        "docs/retro/spring.md": f"# Spring\n\n{WRONG}",
        "docs/retro-2026-03-02.md": f"# Retro\n\n{WRONG}",
    }
    repo.write(unsure | sure).configure()
    assert set(page_changes(linked(repo), {"plugins": ["retros"]}).moved) == sure.keys()


def test_behind_one_password_no_page_leads_to_a_file_that_is_not_written(repo):
    # The hook sees each page before it is locked.
    hook = (
        "from mkdocs.plugins import event_priority\n\n@event_priority(1000)\ndef on_page_content(html, page, **_):\n"
        "    with open('seen.txt', 'a', encoding='utf-8') as seen:\n        seen.write(html)\n"
    )
    plugins = ["search", "retros", {"encryptcontent": {"global_password": "seven Tangerines, 4 kayaks & a map"}}]
    repo.write({"retro/0012-a.md": retro(), "hook.py": hook}).configure(plugins=plugins, hooks=["hook.py"]).build()
    seen = (repo.root / "seen.txt").read_text("utf-8")
    assert "rt-explorer" in seen
    assert [name for name in ("data.json", "feed.xml", "digest.md", "items.js") if name in seen] == []
