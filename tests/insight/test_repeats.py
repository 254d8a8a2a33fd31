import pytest
from support import analysis_of

from mkdocs_retros.insight.incidents import Archive

DISK = """# Database disk full

## Timeline

- {first} 09:00 The database disk fills with archive logs
- {last} 11:00 The database disk is enlarged

## Root cause

Archive logs filled the database disk.

## Action items

- [ ] Rotate the archive logs
"""
OTHER = "# Expired certificate\n\n## Timeline\n\n- 2026-01-05 09:00 Browsers refuse\n- 09:30 Renewed\n"


@pytest.mark.parametrize(("second", "undone"), [("2026-03-02", 0), ("2026-03-04", 0), ("2026-03-09", 1)])
def test_no_promise_is_broken_by_an_incident_that_began_before_the_first_was_over(repo, second, undone):
    repo.write(
        {
            "incidents/a.md": DISK.format(first="2026-03-02", last="2026-03-05"),
            "incidents/b.md": DISK.format(first=second, last=second),
            "incidents/c.md": OTHER,
        }
    )
    (repeat,) = analysis_of(repo).derived(Archive).repeats
    assert len(repeat.recurrences[0].undone) == undone
