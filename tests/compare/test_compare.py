import json

from compare.run import PROJECT, differences, export

RETRO = "# Sprint 1 retro\n\nDate: {}\n\n## What went wrong\n\n- Slow builds\n{}\n## Actions\n\n- [{}] Cache them\n"


def exported(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return json.loads(export(PROJECT / "src", root))


def test_documents_entries_dates_and_statuses_that_differ_are_listed(tmp_path):
    old = RETRO.format("2026-03-02", "\n", " ")
    new = RETRO.format("2026-03-03", "- Flaky tests\n", "x")
    before = exported(tmp_path / "a", {"retros/1.md": old, "retros/2.md": old.replace("Slow", "Red")})
    after = exported(tmp_path / "b", {"retros/1.md": new})
    assert {found[:3] for found in differences(before, after)} >= {
        ("lost", "documents", "retros/2.md"),
        ("gained", "frictions", "retros/1.md:8"),
        ("changed", "documents.date", "retros/1.md"),
        ("changed", "actions.status", "retros/1.md:12"),
    }
    assert not list(differences(after, after))
