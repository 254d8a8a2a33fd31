from mkdocs_retros.parse.text.statements import statements

TEXT = """\
# Rules

Run the tests, e.g.
with `make test`.
Then **push**.

## The [API](docs/api.md)

- Keep `src/**/*.py` typed,
  always.
1. Ask first

| Tool | Use |
| --- | --- |
| ruff | lint |

[#12]: https://example.com/12
"""


def test_statements_are_bullets_rows_and_lines_that_end_a_sentence():
    assert [(one.lines, one.section, one.continues, one.text) for one in statements(TEXT)] == [
        ((3, 4), "Rules", False, "Run the tests, e.g. with `make test`."),
        ((5,), "Rules", True, "Then push."),
        ((9, 10), "The API", False, "Keep `src/**/*.py` typed, always."),
        ((11,), "The API", False, "Ask first"),
        ((15,), "The API", False, "ruff · lint"),
    ]
