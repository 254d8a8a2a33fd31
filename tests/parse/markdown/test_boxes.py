import pytest
from parse.reading import document


def indented(opening, text):
    return f"{opening}\n\n" + "".join(f"    {line}\n" for line in text.split("\n"))


def quoted(opening, text):
    return f"> {opening}\n" + "".join(f"> {line}\n" for line in text.split("\n"))


FORMS = {
    "admonition": lambda title, text: indented(f'!!! note "{title}"', text),
    "folded": lambda title, text: indented(f'??? failure "{title}"', text),
    "tab": lambda title, text: indented(f'=== "{title}"', text),
    "docusaurus": lambda title, text: f":::tip[{title}]\n{text}\n:::\n",
    "quarto": lambda title, text: f'::: {{.callout-note title="{title}"}}\n{text}\n:::\n',
    "blocks": lambda title, text: f"/// details | {title}\n{text}\n///\n",
    "callout": lambda title, text: quoted(f"[!failure]- {title}", text),
}


@pytest.mark.parametrize("box", FORMS.values(), ids=FORMS)
def test_entries_in_a_box_count_and_the_box_is_drawn(box):
    text = f"# R\n\n## What went wrong\n\n{box('From the web team', '- One.' + chr(10) + '- Two.')}\n- Three.\n"
    read = document(text)
    assert [(item.text, text.split("\n")[item.line - 1].lstrip("> -")) for item in read.frictions] == [
        (words, words) for words in ("One.", "Two.", "Three.")
    ]
    assert ">From the web team</" in read.body.html
    assert all(f'id="{item.anchor}"' in read.body.html for item in read.frictions)
    assert not any(mark in read.body.html for mark in ("!!!", "???", "===", ":::", "///", "[!", "<pre"))


@pytest.mark.parametrize("box", FORMS.values(), ids=FORMS)
def test_a_known_title_is_a_heading_for_as_long_as_its_box(box):
    read = document(f"# R\n\n## What went wrong\n\n- One.\n\n{box('Action items', '- Fix it.')}\n- Two.\n")
    assert [item.text for item in read.frictions] == ["One.", "Two."]
    assert [item.text for item in read.actions] == ["Fix it."]


def test_a_note_of_prose_is_no_entry_but_a_failure_is():
    hint, failure = indented("!!! tip", "List what hurt."), indented('??? failure "Refunds were doubled"', "Twice.")
    read = document(f"# R\n\n## What went wrong\n\n{hint}\n{failure}")
    assert [item.text for item in read.frictions] == ["Refunds were doubled Twice."]
    assert "<summary" not in read.frictions[0].html
    assert '<div class="admonition tip">\n<p class="admonition-title">Tip</p>' in read.body.html


def test_boxes_nest():
    html = document("# R\n\n:::note\n:::details Inner\nA\n:::\nB\n:::\nC\n").body.html
    assert html.replace("\n", "").endswith("<summary>Inner</summary><p>A</p></details><p>B</p></div><p>C</p>")


@pytest.mark.parametrize("typed", ["!!! urgent", "??? who knows", "::: mod.Class", "/// a comment"])
def test_what_only_looks_like_a_box_stays_text(typed):
    assert f"<p>{typed}</p>" in document(f"# R\n\n{typed}\n\nMore.\n").body.html


def test_the_title_of_a_tab_is_no_entry():
    read = document("# R\n\n## What went wrong\n\n- One.\n\n" + indented('=== "Linux"', "Run it again."))
    assert [item.text for item in read.frictions] == ["One."]
