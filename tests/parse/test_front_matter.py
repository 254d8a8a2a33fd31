import pytest
from parse.reading import codes, parsed


@pytest.mark.parametrize(
    ("top", "found"),
    [
        ("---\nissue: 1\ntitle: a: b\n---", ("bad-front-matter", 3)),
        ("---\nissue: 1\n", ("bad-front-matter", 1)),
        ("+++\nissue = \n+++", ("bad-front-matter", 2)),
        ("---\nissue: soon\n---", ("bad-issue", 2)),
        ("---\ndate: 2026-13-01\n---", ("bad-date", 2)),
        ("---\na: &a [*a]\n---", ("runaway-yaml", 2)),
    ],
)
def test_what_is_wrong_with_front_matter_is_reported_at_its_line(top, found):
    assert codes(f"{top}\n# R\n## Wins\n- A\n") == [found]


def test_aliases_that_multiply_are_refused():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    result = parsed(f"---\na0: &a0 x\n{levels}---\n# R\n")
    assert (result.document, result.diagnostics[0].code) == (None, "runaway-yaml")


def test_a_toml_key_of_endless_parts_is_not_built():
    assert codes(f"+++\nissue = 1\n{'a.' * 5000}a = 1\n+++\n# R\n## Wins\n- A\n") == [("bad-front-matter", 2)]
