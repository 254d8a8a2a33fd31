import re

import pytest
import yaml
from parse.reading import document, parsed

WINS = "## What went well\n- A\n"


def counts(text, title="Sprint 4", **rules):
    read = document(f"# {title}\n{text}\n", **rules)
    return len(read.wins), len(read.frictions), len(read.actions)


def notes(text, **rules):
    found = parsed(f"# Sprint 4\n{text}\n", **rules).diagnostics
    return [(note.line, note.message) for note in found if note.code == "unknown-heading"]


@pytest.mark.parametrize(
    ("heading", "right"),
    [
        ("Workflow issues", (1, 1, 0)),
        ("Critical failures & lessons learned", (1, 1, 0)),
        ("Défis et points d'attention", (1, 1, 0)),
        ("Improvements for sprint 5", (1, 0, 1)),
        ("Findings", (1, 1, 0)),
        ("Related issues", (1, 0, 0)),
        ("GitHub Actions", (1, 0, 0)),
        ("Problems solved", (1, 0, 0)),
    ],
)
def test_beside_a_known_heading_another_is_known_by_its_main_word(heading, right):
    assert counts(f"{WINS}## {heading}\n- B") == right


def test_a_main_word_alone_is_not_enough_outside_a_retro():
    assert counts("## Network issues\n- A\n## Action items\n- B", "The outage") == (0, 0, 1)


def test_findings_and_remediation_give_way_to_a_plainer_section():
    text = "## Findings\n- A\n- B\n## Problems\n- C\n## Remediation\n- D\n- E\n## Action items\n- F"
    assert counts(text) == (0, 1, 1)
    assert counts("## Remediation\n- D\n- E") == (0, 0, 2)


def test_a_common_word_is_a_heading_only_beside_wins_and_friction():
    assert counts("## Keep\n- A\n## Improve\n- B\n## Add\n- C\n## Remove\n- D") == (1, 2, 1)
    assert counts("## Keep\n- A\n## Add\n- C") == (1, 0, 0)


def test_a_count_of_blockers_is_no_blocker():
    assert counts(f"- **Blockers encountered:** 0\n{WINS}") == (1, 0, 0)


@pytest.mark.parametrize(
    ("slip", "role"), [("Stpo", "friction"), ("Acton itmes", "action"), ("What went wrnog", "friction")]
)
def test_a_misspelt_heading_is_reported_with_the_role_that_was_meant(slip, role):
    ((line, message),) = notes(f"{WINS}## {slip}\n- B")
    assert line == 4
    assert f"`headings: {{{role}: [{slip}]}}`" in message


@pytest.mark.parametrize("heading", ["Rocks ahead", "Ouch: [again], #2", "Off"])
def test_the_line_to_paste_is_yaml_that_cures_the_note(heading):
    text = f"{WINS}## {heading}\n- B"
    ((_, message),) = notes(text)
    ((role, (name,)),) = yaml.safe_load(re.search("`(headings: .*)`", message)[1])["headings"].items()
    assert (counts(text, headings=((role, name),)), notes(text, headings=((role, name),))) == ((1, 1, 0), [])
    assert notes(text, headings=(("other", name),)) == []


def test_one_heading_has_one_message_in_whichever_file():
    assert notes(f"{WINS}## Rocks\n- B")[0][1] == notes("## Rocks\n1. B\n2. C\n## Try\n- D")[0][1]


@pytest.mark.parametrize(
    "text",
    [
        f"{WINS}## Rocks\nOnly prose.",
        f"{WINS}## Key decisions\n- B",
        f"{WINS}### Rocks\n- B",
        f"{WINS}## Went wrong\n- B\n## Try\n- C\n## Rocks\n- D",
        f"{WINS}## Metrics\n### Rocks\n- B",
    ],
)
def test_a_heading_that_surely_hides_no_entries_is_not_reported(text):
    assert notes(text) == []
