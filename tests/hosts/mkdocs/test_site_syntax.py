import pytest

from mkdocs_retros.hosts.mkdocs.ownership import ANYWHERE, IN_PROSE, syntax_used

EXAMPLES = {
    "admonition": "- A list\n\n    !!! warning\n",
    "pymdownx.details": '???+ note "More"',
    "pymdownx.tabbed": '=== "Linux"',
    "pymdownx.blocks": "/// note",
    "attr_list": "![A chart](a.png){ width=300 }",
    "md_in_html": '<div class="grid cards" markdown>',
    "def_list": "SLO\n:   A promise.",
    "abbr": "*[SLO]: Service level objective",
    "toc": "[TOC]",
    "wikilinks": "See [[Release notes]].",
    "pymdownx.arithmatex": "It grows as $n^2$.",
    "pymdownx.caret": "^^New^^",
    "pymdownx.critic": "{--gone--}",
    "pymdownx.emoji": ":material-check:",
    "pymdownx.keys": "Press ++ctrl+c++.",
    "pymdownx.mark": "Mind ==this==.",
    "pymdownx.progressbar": '[=80% "Done"]',
    "pymdownx.tilde": "H~2~O",
    "mkdocstrings": "::: shop.basket",
    "autorefs": "[Basket][shop.Basket]",
    "markdown": '<video controls src="a.mp4"></video>',
    "pymdownx.snippets": '```py\n--8<-- "a.py"\n```',
    "pymdownx.superfences": '```py title="a.py"\n```',
    "pymdownx.inlinehilite": "`#!py print()`",
    "macros": "Version `{{ version }}`",
    "markdownextradata": "{{ customer.name }}",
    "include-markdown": '{%\n  include-markdown "a.md"\n%}',
    "markdown_include.include": "{!a.md!}",
    "table-reader": '{{ read_csv("a.csv") }}',
    "plantuml_markdown": "```plantuml\n```",
}
WRITTEN_FOR_GITHUB = """\
It cost $5 and then $12, as `a == b == c` and x == y, in C++ and C++17. Wow!!! Really???
We ran `${{ github.ref }}` on ~5 to ~~10~~ hosts :tada:, with {braces} and `{ .dot }`.

````md
!!! note
```
=== "Tab"
````
"""


@pytest.mark.parametrize("name", [*IN_PROSE, *ANYWHERE])
def test_syntax_counts_only_on_a_site_that_gives_it_a_meaning(name):
    assert syntax_used(EXAMPLES[name], [name]) == {name}
    assert syntax_used(EXAMPLES[name], []) <= {"markdown"}


def test_a_bundle_switches_on_its_parts():
    text = "/// note\n\n## A { #a }\n"
    assert syntax_used(text, ["markdown.extensions.extra", "pymdownx.blocks.tab"]) == {"attr_list", "pymdownx.blocks"}


def test_ordinary_prose_and_quoted_syntax_are_not_the_sites():
    assert syntax_used(WRITTEN_FOR_GITHUB, EXAMPLES) == set()
