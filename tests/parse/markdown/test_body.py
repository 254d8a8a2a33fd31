from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parse.reading import RETRO, ROADMAP, assert_sound, document
from support import Html

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.markdown.body import read_body
from mkdocs_retros.parse.markdown.outline import Annotations, Outline
from mkdocs_retros.text.headings import vocabulary


@pytest.mark.parametrize(
    ("heading", "github", "mkdocs"),
    [
        ("⚠️ Risks", "\ufe0f-risks", "\ufe0f-risks"),
        ("`__init__`", "__init__", "__init__"),
        ("जोखिम", "जोखिम", "जोखिम"),
        (":warning: Risks", "warning-risks", "warning-risks"),
        ("A — b", "a--b", "a-b"),
        ("`__search`", "search", "search"),
    ],
)
def test_a_heading_has_githubs_anchor_and_mkdocs_too(heading, github, mkdocs):
    body = document(f"# R\n\n## {heading}\n").body
    assert body.headings[0].anchor == github
    assert f'id="{mkdocs}"' in body.html
    assert {github, mkdocs} <= body.anchors


def test_emoji_codes_are_drawn_outside_code():
    html = document("# R\n\n:tada::+1: `:tada:` :no_such_code: 10:100:12 a::x::b\n").body.html
    assert Html(html).text == "🎉👍 :tada: :no_such_code: 10:100:12 a::x::b"


def test_an_excerpt_has_no_anchor_and_sets_the_impact_apart():
    read = document('# R\n## What went wrong\n- <a name="x"></a>It broke[^1]. Impact: `a. Impact:`\n\n[^1]: Twice.\n')
    assert " id=" not in read.frictions[0].html
    assert read.frictions[0].html.count("rt-impact") == 1
    assert 'id="x"' in read.body.html
    assert "rt-impact" not in read.body.html


def test_rendering_leaves_the_tokens_as_they_were():
    outline = Outline("# R\n\n### A\n\n- `other` — see #3\n", None, vocabulary(), Report("a.md"))
    before = deepcopy(outline.prose.tokens)
    item, annotations = outline.blocks[-1].children[0], Annotations(outline)
    annotations.anchor(item.token, "friction-1")
    annotations.mark(item.lead, [("other", 0, 5)], item=0)
    first = read_body(outline, outline.sections[1], (), annotations)
    assert '<li id="friction-1"><span data-label="other"></span>' in first.html
    assert outline.prose.tokens == before
    assert read_body(outline, outline.sections[1], (), annotations) == first


def test_tags_that_need_no_end_do_not_nest_without_limit():
    assert document("# R\n\n" + "<li><dd>" * 5000).body.html.count("<dd>") == 200


PIECES = [
    *("a", " ", "    ", "\n", "\n\n", "- ", "> ", "## ", "Actions", "Step 1: ", "`", "```", "|", "%%", "[[a]]", "[/] "),
    *("!!! bug", '??? a "Actions"', '=== "a"', ":::", ":::tab a", "///", "[!bug]", "[!NOTE]", "[^1]", "[^1]: ", ":x:"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([RETRO, ROADMAP]))
def test_any_mixture_of_boxes_comments_and_marks_is_read(text, path):
    assert_sound(f"# R\n## What went wrong\n{text}".encode(), path)


def test_what_google_docs_and_notion_export_is_drawn_as_it_was_meant():
    picture = "![][one]\n\n[one]: <data:image/png;base64,AAAA>"
    read = document(f"# Pier {{#top}}\n\n<aside>\nBe brief.\n</aside>\n\n## Problems {{#ouch}}\n\n- Ice\n\n{picture}\n")
    assert (read.title, read.body.headings[0].anchor, len(read.frictions)) == ("Pier", "ouch", 1)
    assert "<aside>" in read.body.html
    assert [reference.target for reference in read.body.references] == ["data:image/png;base64,AAAA"]
