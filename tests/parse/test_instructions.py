import pytest

from mkdocs_retros.parse.instructions import prose_lines

TEXT = """\
# Rules

Run the tests
with `make test`.

## The [API](docs/api.md "Its guide")

<rules>
- Keep `src/**/*.py` **typed**,
  always.
1. [ ] Write `<!-- lint -->` by <name>
</rules>

| Tool | Use |
| --- | --- |
| ruff | lint |

[#12]: https://example.com/12
"""


def test_prose_is_the_lines_of_paragraphs_bullets_and_rows_without_their_markup():
    assert prose_lines(TEXT) == [
        (3, "Run the tests", ("Rules",), True, False),
        (4, "with `make test`.", ("Rules",), False, False),
        (9, "Keep `src/**/*.py` typed,", ("Rules", "The API"), True, True),
        (10, "always.", ("Rules", "The API"), False, True),
        (11, "Write `<!-- lint -->` by <name>", ("Rules", "The API"), True, True),
        (16, "ruff · lint", ("Rules", "The API"), True, False),
    ]


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- walrus -->",
        "\t<!-- one\nwalrus\n-->",
        "Glued.<!-- one\n\n# walrus\n\nwalrus -->",
        "- A bullet.\n\t<!-- walrus -->",
        "[//]: # (walrus)",
        "Above.\n[//]: # (a (walrus) too)",
        "[comment]: <> (one\nwalrus)",
        "    walrus",
        "- A bullet.\n\n      walrus",
        "```sh\n# walrus\n\nwalrus\n```",
        "> ~~~\n> walrus\n> ~~~",
        "<pre>\none\n\nwalrus\n</pre>",
        "Run <pre>walrus</pre> now.",
        "<code>\nwalrus\n</code>",
        "<details>\n\n    walrus\n\n</details>",
        "{/* walrus */}",
        "%% walrus %%",
    ],
)
def test_comments_and_code_are_no_prose(hidden):
    texts = [line.text for line in prose_lines(f"---\ntool: walrus\n---\nBefore.\n\n{hidden}\n\nAfter.\n")]
    assert (texts[0], texts[-1]) == ("Before.", "After.")
    assert "walrus" not in repr(texts)
