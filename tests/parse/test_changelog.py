import pytest

from mkdocs_retros.parse.changelog import is_changelog, read_changelog


def first_version(text, issue="12"):
    changelog = read_changelog(text)
    lines = changelog.by_issue.get(issue)
    return changelog.versions[min(lines).version] if lines else None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## [1.4.0] - 2026-03-04\n\n### Fixed\n\n- Retry (#12)\n", ("1.4.0", "2026-03-04")),
        ("## [2.0.0](https://example.com/v1.9.0...v2.0.0)\n\n* retry ([#12](https://example.com/12))", ("2.0.0", None)),
        ("# Version 1.4\n\nFixes GH-12.\n", ("1.4", None)),
        ("## @acme/shop@1.4.0-rc.1\n\n- #12\n", ("1.4.0-rc.1", None)),
        ("Changes\n=======\n\nv1.4.0 (2026-03-04)\n-------------------\n\n- :issue:`12`\n", ("v1.4.0", "2026-03-04")),
        ("## 1.5.0\n\n- again #12\n\n## 1.4.0\n\n- #12\n", ("1.4.0", None)),
        ("## 1.9.0\n\n- #12\n\n## 1.10.0\n\n- again #12\n", ("1.9.0", None)),
        ("## 1.5.0 (2026-03-09)\n\n- #13\n\n### 1.4.1 (2026-03-05)\n\n- #12\n", ("1.4.1", "2026-03-05")),
        ("## 1.5.0\n\n### Python 3.12\n\n- #12\n", ("1.5.0", None)),
        ("## 1.5.0\n\n```sh\n# 2.0 is next\n```\n\n- #12\n", ("1.5.0", None)),
        ("## Unreleased\n\n### Python 3.12\n\n- #12\n", None),
        ("## Unreleased\n\n- #12\n\n## 1.4.0\n", None),
        ("## 1.5.0 (unreleased)\n\n- #12\n", None),
        ("## 1.4.0\n\n- other/repo#12 and #120\n\n[#12]: https://example.com/12\n", None),
    ],
)
def test_an_issue_is_in_the_oldest_released_version_that_names_it(text, expected):
    assert first_version(text) == expected


def test_a_changelog_is_known_by_its_name():
    paths = ["CHANGELOG.md", "a/docs/CHANGES.rst", "NEWS", "src/history.py", "changelog/notes.md"]
    assert [path for path in paths if is_changelog(path)] == paths[:3]
