import pytest
from parse.reading import document


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("- A\n  - under it\n- B", ["A under it", "B"]),
        ("Ana: A. It ran.\n\nBo: B. So did it.", ["Ana: A. It ran.", "Bo: B. So did it."]),
        ("### Tools\n- A\n### People\n- B", ["A", "B"]),
        ("### 1. A\n- why\n### 2. B\nwhy", ["A why", "B why"]),
        ("### 1. A\n**Problem:**\n- why\n### 2. B\n**Problem:**\n- why", ["A Problem: why", "B Problem: why"]),
        ("**1. A**\nwhy\n- more\n\n**2. B**\nwhy", ["A why more", "B why"]),
        ("### High\n**F1 — A.** why\n\n**F2 — B.** why", ["F1 — A. why", "F2 — B. why"]),
        ("**A.** why\n\nmore\n\n**B.** why", ["A. why more", "B. why"]),
        ("Builds were slow.\n\nNode 22.1 broke staging.", ["Builds were slow.", "Node 22.1 broke staging."]),
        ("Builds were slow.\n\nThis cost a day.", ["Builds were slow. This cost a day."]),
        ("It broke. We waited.\n\nNobody came.", ["It broke. We waited. Nobody came."]),
        ("None.\n\nThe plan held up well.", []),
        ("Two things hurt us in this sprint, as it turned out:\n- A\n- B", ["A", "B"]),
        ("### Problem 1\n#### Description\n- A\n#### Fix\n- B", ["Problem 1 Description A Fix B"]),
        ("- A\n### What went well for the team?\n- B", ["A"]),
        ("> - A\n> - B", ["A", "B"]),
        ("❌ A\n❌ B", ["❌ A", "❌ B"]),
        ("-Slow builds\n-Late reviews", ["Slow builds", "Late reviews"]),
        ("```\n• not a list\n```", []),
        ("| # | Problem | Cause |\n|-|-|-|\n| 1 | A | not known yet |\n| 2 | | |", ["A · Cause: not known yet"]),
        ("- A\nWhat went well:\n- B", ["A"]),
        ("- A\nWhat went well\n- B", ["A"]),
        ("- A\n\n### Tools\n- B\n\n**Action items:**\n- C", ["A", "B"]),
        ("_What slowed you down?_\n- A\n- [Title]: [why]\n- ...\n-", ["A"]),
    ],
)
def test_entries_are_found_in_any_shape(body, texts):
    assert [item.text for item in document(f"# Retro 2026-03-02\n\n## Problems\n\n{body}\n").frictions] == texts


def test_a_known_section_is_read_at_any_depth_of_another():
    read = document("# R\n## Problems\n### Tools\n- A\n\n**Action items:**\n- B\n")
    assert [action.text for action in read.actions] == ["B"]


def test_a_first_heading_with_a_meaning_is_no_title():
    read = document("# What went well\n- A\n# What went wrong\n- B\n")
    assert (len(read.wins), len(read.frictions)) == (1, 1)


def test_numbered_remedies_belong_to_the_entry_above_them():
    entry = "**Problem:**\n- slow\n- flaky\n\n**Option 1: Cache**\n- cheap\n\n**Option 2: Split**\n- dear\n\n"
    found = document(f"# Retro\n\n## What went wrong\n\n### 1. Builds\n\n{entry}### 2. Tests\n\n{entry}")
    assert [item.text.split()[0] for item in found.frictions] == ["Builds", "Tests"]


def test_key_takeaways_count_only_what_no_section_has_listed():
    takeaways = "## Key takeaways\n\n### What slowed us down\n\n- Builds again\n\n### What went well\n\n- Pairing\n"
    found = document(f"# Retro\n\n## What went wrong\n\n- Slow builds\n\n{takeaways}")
    assert [item.text for item in (*found.frictions, *found.wins)] == ["Slow builds", "Pairing"]


def test_a_measurable_action_item_belongs_to_its_goal():
    found = document("# Retro\n\n## Action item\n\n- Goal: A\n- Experiment: B\n- Measurable action item: C\n")
    assert len(found.actions) == 1


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("**Build and release process:**\n- A\n- B\n\n**People:**\n- C", ["A", "B", "C"]),
        ("- A\n\n**Observations:**\n- B", ["A"]),
        ("- A\n\n**Done:**\n- B", ["A"]),
        ("- A\n- ![The board](board.png)", ["A"]),
        ("    - A\n    - B\n        - under it", ["A", "B under it"]),
        ("-slow builds\n-late reviews", ["slow builds", "late reviews"]),
        ("| What | Why |\n|-|-|\n| N/A | N/A |\n| A | B |", ["A · Why: B"]),
        ("| Tool | Fault | Why |\n|-|-|-|\n| EMPTY | EMPTY | EMPTY |", []),
        ("| | |\n|-|-|\n| **Problem** | **Why** |\n| A | B |", ["A · Why: B"]),
    ],
)
def test_each_bullet_under_a_label_is_an_entry_until_a_label_ends_the_count(body, texts):
    assert [item.text for item in document(f"# Retro 2026-03-02\n\n## Problems\n\n{body}\n").frictions] == texts


@pytest.mark.parametrize(
    "body",
    [
        "**What went well.** A\n\n**What went wrong.** B\n\n- Problems\n  - C",
        "| Keep | Stop |\n|-|-|\n| - A | - B<br>- C |",
        "| Keep | Stop |\n|-|-|\n| A | <ul><li>B</li><li>C</li></ul> |",
        "| | |\n|-|-|\n| **Went well** | A |\n| **Went wrong** | 1. B<br>2. C |",
    ],
)
def test_a_label_may_open_a_paragraph_or_be_a_bullet_or_a_cell(body):
    read = document(f"# Retro\n\n{body}\n")
    assert ([win.text for win in read.wins], [item.text for item in read.frictions]) == (["A"], ["B", "C"])


def test_an_action_may_be_tagged_under_what_gave_rise_to_it():
    read = document("# Retro\n## Went wrong\n- Late\n  - Why?\n    - **[Action Item]** Leave earlier\n")
    assert [action.text for action in read.actions] == ["Leave earlier"]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("- Deferred to May:\n  - Move the ferry tables to the new host\n  - Sell season tickets on the web too", 2),
        ("- Update the docs:\n  - The README\n  - The API", 1),
    ],
)
def test_a_bullet_that_leads_into_whole_actions_is_their_group(body, count):
    assert len(document(f"# Retro\n## Action items\n{body}\n").actions) == count


def test_a_list_under_a_heading_of_both_sides_is_neither():
    found = document("# Retro\n## What went well / hard\n- Hard: the merge\n")
    assert (found.wins, found.frictions, [section.title for section in found.unread]) == (
        (),
        (),
        ["What went well / hard"],
    )
