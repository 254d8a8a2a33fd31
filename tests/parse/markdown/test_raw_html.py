import dataclasses

import pytest
from parse.reading import ROADMAP, document, values
from support import Html, retro


def fragments(typed):
    """Every `html` field of a retro and a roadmap that have this text wherever text can stand."""
    as_retro = retro(
        friction=[f"`other` — {typed}"], more=f"### {typed}\n\n{typed}\n\n### Actions\n|a|b|\n|-|-|\n|{typed}|{typed}|"
    )
    as_roadmap = f"# Roadmap\n### Step 1: {typed}\nTarget: {typed}\n## Comments\n### @mei\n{typed}\n"
    trees = [dataclasses.asdict(read) for read in (document(as_retro), document(as_roadmap, ROADMAP))]
    return list(values(trees, "html"))


@pytest.mark.parametrize(
    "typed",
    [
        "<script>go()</script>",
        "<img src=x onerror=go()>",
        "<svg onload=go()>",
        '<iframe src="x"></iframe>',
        "<style>*{}</style>",
        '<p style="color:red" onclick="go()">a</p>',
        "[a](javascript:go())",
        "<javascript:go()>",
        '<a href=" JaVa&#9;Script&colon;go()">a</a>',
        "![a](data:image/svg+xml;base64,AA)",
        "[a](data:image/png;base64,AA)",
        '<a href="vbscript:go()">a</a>',
        '[a](b "\\" onclick=\\"go()")',
        "<!--><script>go()</script>-->",
        "<details open ontoggle=go()>",
    ],
)
def test_nothing_that_can_run_survives(typed):
    for tag, attributes in (found for html in fragments(typed) for found in Html(html).tags):
        assert tag not in ("script", "svg", "iframe", "style")
        assert not [name for name in attributes if name.startswith("on") or name in ("style", "href", "src")]
        assert ":" not in attributes.get("data-ref", "").partition(":")[2]


@pytest.mark.parametrize(
    "typed",
    [
        '<a data-ref="issue:666">a</a>',
        '<span data-label="666"></span>',
        '<span data-item="666"></span>',
        "<b title='\" data-item=\"666'>a</b>",
        '<b title="&lt;span data-item=">666</b>',
        '<b title="&lt;a data-ref=">666"&gt;a</b>',
        '<b>a</b> `<span data-item="666"></span>`',
    ],
)
def test_an_author_cannot_forge_our_markers(typed):
    for html in fragments(typed):
        attributes = [pair for _, given in Html(html).tags for pair in given.items()]
        ours = [value for name, value in attributes if name.startswith("data-")]
        assert not [value for value in ours if "666" in value]
        assert html.count("<a data-") + html.count("<span data-") == len(ours)


@pytest.mark.parametrize(
    "typed",
    [
        "Promise<void>",
        "Map<S, Table>",
        "List<Table>",
        "{{ x }} {% raw %}",
        "a < b && c > d",
        "<script>go()</script>",
    ],
)
def test_what_only_looks_like_markup_stays_visible(typed):
    assert typed in Html(document(f"# R\n\nIt was {typed}\n").body.html).text


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("<details><summary>A</summary>\n\nB\n\n</details>", "<details><summary>A</summary>"),
        ("Press <kbd>K</kbd>", "<kbd>K</kbd>"),
        ("A<br/>B", "A<br>"),
        ('<img src="a.png" width=40>', '<img data-ref="image:a.png" width="40" alt="">'),
        ("<div><b>Left open", "</b></div>"),
    ],
)
def test_githubs_harmless_html_works(typed, html):
    assert html in document(f"# R\n\n{typed}\n").body.html


def test_code_is_shown_as_typed():
    assert Html(document('# R\n```\n<input type="checkbox">\n```\n').body.html).text == '<input type="checkbox">'
