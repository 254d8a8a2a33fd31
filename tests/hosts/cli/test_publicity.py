from history_support import linked
from support import retro

from mkdocs_retros.hosts.cli.publicity import what_is_published


def test_every_file_whose_prose_becomes_public_is_named_and_no_draft_is(repo):
    changes = "### Changes made\n\n1. `ops/runbook.md` — added a step\n2. `ops/pay.md` — added a step\n"
    repo.write({"retro/0012-a.md": retro(more=changes), "AGENTS.md": "- Run the tests.\n"})
    repo.write({"ops/runbook.md": "Drain the queue.\n", "ops/pay.md": "---\ndraft: true\n---\nPay.\n"})
    lines = what_is_published(linked(repo), with_tracker=False)
    assert [line.strip() for line in lines if line.endswith(".md")] == ["AGENTS.md", "ops/runbook.md"]
