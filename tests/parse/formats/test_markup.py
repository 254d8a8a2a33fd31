import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parse.reading import codes

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.formats.markup import translate
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.headings import vocabulary

RST = """\
=========
Disk full
=========

:Date: 2024-05-06

.. a private comment

Follow-up
---------

- Alert on ``disk`` use, see `the runbook <https://example.org/run>`_
  and :ref:`the rota <rota>`.

  - Page at 2 * 45%.

- Rotate the logs_.

.. _logs: https://example.org/logs

======= =====
Action  Owner
======= =====
Resize  ops
======= =====

.. warning:: It will fill again.

.. code:: sh

   df -h
"""


def to_markdown(path, text):
    return translate(Source(path, b""), text, vocabulary(), Report(path)) or Translation(text)


def numbered(path, text):
    converted = to_markdown(path, text)
    lines = converted.markdown.split("\n")
    numbers = converted.lines or range(1, len(lines) + 1)
    return [(number, line.rstrip()) for number, line in zip(numbers, lines, strict=True) if line.strip()]


def test_restructuredtext_keeps_its_structure_and_its_line_numbers():
    assert numbered("a.rst", RST)[:11] == [
        (2, "# Disk full"),
        (5, "**Date:** 2024-05-06"),
        (9, "## Follow-up"),
        (12, "- Alert on `disk` use, see [the runbook](<https://example.org/run>)"),
        (13, "  and the rota."),
        (15, "  - Page at 2 \\* 45%."),
        (17, "- Rotate the [logs](<https://example.org/logs>)."),
        (22, "| Action | Owner |"),
        (22, "| - | - |"),
        (24, "| Resize | ops |"),
        (27, "!!! warning"),
    ]
    assert "```sh\ndf -h\n```" in to_markdown("a.rst", RST).markdown


@pytest.mark.parametrize("directive", ["include:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}"])
def test_restructuredtext_reads_no_other_file(tmp_path, directive):
    (tmp_path / "other.txt").write_text("private words")
    markdown = to_markdown("a.rst", f".. {directive.format(tmp_path / 'other.txt')}\n").markdown
    assert "private words" not in markdown
    assert markdown.startswith("```\n.. ")


def test_text_that_docutils_cannot_read_in_good_time_is_kept():
    for text in ("*a " * 5000, "".join(" " * n + "- a\n\n" for n in range(0, 900, 2))):
        assert to_markdown("a.rst", text).markdown == text


def test_mdx_loses_its_code_and_keeps_what_components_wrap():
    text = (
        "import Tabs from '@theme/Tabs'\n\n## Causes {#causes}\n{/* not\nshown */}\n<Tabs>\n"
        '  <TabItem label="Web">\n    - A <Badge tone="red">slow</Badge> form, in `<Form>`\n  </TabItem>\n</Tabs>\n'
        "```js\nimport a from 'a'\n```\n"
    )
    assert numbered("a.mdx", text) == [
        (3, "## Causes"),
        (7, ":::tab Web"),
        (8, "- A slow form, in `<Form>`"),
        (9, ":::"),
        (11, "```js"),
        (12, "import a from 'a'"),
        (13, "```"),
    ]


def test_quarto_loses_its_attributes():
    text = "## Causes {#sec-causes}\n[`a` b]{.mark} `c.yml`{.file} {d}\n::: {.callout-note}\n:::\n```{python}\n```"
    assert (
        to_markdown("a.qmd", text).markdown == "## Causes\n`a` b `c.yml` {d}\n::: {.callout-note}\n:::\n```python\n```"
    )


def test_embedded_ruby_is_never_taken_for_prose():
    text = "# <%= current_page.data.title %>\n<%# private\nnote %>\nAsk <%= team %>."
    assert numbered("a.html.md.erb", text) == [(4, "Ask `<%= team %>`.")]


PIECES = [
    *("a", "Word", " ", "   ", "\n", "\n\n", "- ", "1. ", "`", "``", "```", "*", "_", "|", "====", "----", "::", ".. "),
    *(
        "note::",
        ":a: ",
        "+--+",
        "[1]_",
        "<A>",
        "</A>",
        "<Tab>",
        "<A\n/>",
        "{/*",
        "*/}",
        "<%",
        "<%=",
        "%>",
        "{.a}",
        "[a]",
    ),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_line_of_markdown_comes_from_a_line_of_the_file(text):
    for path in ("a.mdx", "a.qmd", "a.md.erb", "a.rst"):
        converted = to_markdown(path, text)
        if converted.lines is None:
            assert converted.markdown.count("\n") == text.count("\n")
        else:
            assert len(converted.lines) == converted.markdown.count("\n") + 1
            assert all(1 <= line <= text.count("\n") + 1 for line in converted.lines)


def test_restructured_text_that_is_read_as_markdown_says_so():
    assert ("read-as-markdown", 1) in codes("Retro\n=====\n\n" + "a_b " * 3000, "retros/1.rst")
    assert ("read-as-markdown", 1) not in codes("Retro\n=====\n\nAll is well.\n", "retros/1.rst")
