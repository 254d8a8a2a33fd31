import pytest

from mkdocs_retros.parse.changelog import is_changelog, read_changelog


def first_version(text, issue="12", repo_url=None):
    changelog = read_changelog(text, repo_url)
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
        ("## 1.5.0\n\n~~~\n# run this\n~~~\n\n- #12\n", ("1.5.0", None)),
        ("## 1.5.0 (9 March 2026)\n\n- #12\n", ("1.5.0", "2026-03-09")),
        ("## 2026.3.4\n\n- #12\n", ("2026.3.4", None)),
        ("## 1.5.0-2026-03-09\n\n- #12\n", ("1.5.0", "2026-03-09")),
        ("## [2.1.0-3] - 2026-03-09\n\n- #12\n", ("2.1.0-3", "2026-03-09")),
        ("## 2.1.0-next.3\n\n- #12\n", ("2.1.0-next.3", None)),
        ("## 2.1.0.post1\n\n- #12\n", ("2.1.0.post1", None)),
        ("## 2.1.1rc1\n\n- again #12\n\n## 2.1.0.post1\n\n- #12\n", ("2.1.0.post1", None)),
        ("## Acme Shop Admin Console version 2.1\n\n- #12\n", ("2.1", None)),
        ("## Tools for the Acme shop 2.1 (2026-03-09)\n\n- #12\n", ("2.1", "2026-03-09")),
        ("## How to upgrade from 1.3\n\n- #12\n", None),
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


SHOP, LIBRARY = "https://example.com/acme/shop", "https://example.com/other/library"


@pytest.mark.parametrize(
    ("text", "is_ours"),
    [
        (f"## 1.4.0\n\n- [#12]({SHOP}/issues/12)\n", True),
        (f"## 1.4.0\n\n- [#12]({LIBRARY}/issues/12)\n", False),
        (f"## 1.4.0\n\n- [#12]({LIBRARY}/-/merge_requests/12)\n", False),
        (f"## 1.4.0\n\n- Update it [#12]\n\n[#12]: {LIBRARY}/pull/12\n", False),
        (f"## [1.4.0]({LIBRARY}/compare/a...b)\n\n- [#12]({LIBRARY}/issues/12)\n", True),
        ("## 1.4.0\n\n" + "".join(f"- [#{n}]({LIBRARY}/issues/{n})\n" for n in range(10, 15)), True),
    ],
)
def test_a_link_to_another_repository_is_not_our_issue_unless_the_changelog_was_written_there(text, is_ours):
    assert bool(first_version(text, repo_url=SHOP)) == is_ours


def test_with_no_repository_known_the_one_that_is_linked_most_is_ours():
    text = f"## 1.4.0\n\n- [#10]({SHOP}/issues/10), [#11]({SHOP}/issues/11), [#12]({LIBRARY}/issues/12)\n"
    assert list(read_changelog(text).by_issue) == ["10", "11"]
