"""One retro, typed and saved in many ways, and what holds for any file at all."""

import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parse.reading import PATHS, assert_sound, codes, document, facts, parsed
from support import retro

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Clues
from mkdocs_retros.parse import document as reader
from mkdocs_retros.parse.result import ReadingOptions

CLEAN = retro(friction=("`scope-drift` (user-caught) — moved the queue too.\n  Impact: one revert.",))
BODY = CLEAN.split("---\n", 2)[2]
STAGE, FRICTION = "Stage: Final Retrospective (2026-03-03T16:40:05Z)", "#### What caused friction (agent side)"
TYPED = [
    ("issue: 12", "Issue: '#012'"),
    ("issue: 12", "issue: #12"),
    ("issue: 12", "issue:12"),
    ("issue: 12", "issue: [12]"),
    ("issue: 12", "issue: 12.0"),
    ("issue: 12", "issue: “12”"),
    ("issue: 12", "\tissue: 12"),
    ("issue: 12", "issue: 12 # the sync"),
    ("issue: 12", "issue: https://gitlab.com/acme/shop/-/issues/12"),
    ('"Retry the sync"', "fix: retry [the sync"),
    ("---\n\n", "\n"),
    ("---\n", "--- \n"),
    ("\n", "  \n"),
    ("\n\n", "\n"),
    ("\n", "\n\n"),
    ("# ", "#"),
    ("# ", "#\u00a0"),
    ("# ", "#\t"),
    ("#### ", "## "),
    ("#### ", "### "),
    ("#### ", "#### 1. "),
    ("#### ", ""),
    ("## Stage:", "# Stage:"),
    ("Stage: ", "STAGE - "),
    ("Stage: ", "Stage 3: "),
    ("Stage: ", "**Stage:** "),
    ("Stage: ", "Stage : "),
    ("Stage: ", ""),
    (f"## {STAGE}", f"**{STAGE}**"),
    (f"## {STAGE}", f"{STAGE}\n---"),
    (f"## {STAGE}", f"## {STAGE} ##"),
    ("(2026-03-03T16:40:05Z)", "— 2026-03-03T16:40:05Z"),
    ("(2026-03-03T16:40:05Z)", "[Tue, 3 Mar 2026 16:40:05 GMT]"),
    ("T16:40:05Z", " 11:40:05 -0500"),
    (f"\n{FRICTION}\n\n", "What caused friction (agent side):\n"),
    (FRICTION, "**What caused friction** (agent side)"),
    (FRICTION, "<h4>What caused friction (agent side)</h4>"),
    (FRICTION, "<details><summary>What caused friction (agent side)</summary>"),
    (FRICTION, "#### Agent-side friction"),
    ("#### What went well", "**What went well**"),
    ("#### What went well", "*What went well*"),
    ("#### What went well", "***What went well***"),
    ("#### What went well", "####What went well"),
    ("#### What went well", "<h4>What went well</h4>"),
    ("#### What went well", "<details><summary>What went well</summary>"),
    ("\n- ", "\n+ "),
    ("\n- ", "\n• "),
    ("\n- ", "\n– "),
    ("\n- ", "\n-\t"),
    ("\n- ", "\n-\u00a0"),
    ("\n- ", "\n1) "),
    ("\n- ", "\n  - "),
    ("\n- ", "\n    - "),
    ("\n- ", "\n\t- "),
    ("`scope-drift`", "**`scope-drift`**"),
    ("`scope-drift`", "_Scope Drift_"),
    ("`scope-drift`", "scope\\_drift"),
    ("`scope-drift`", "scope–drift"),
    ("`scope-drift`", "ScopeDrift"),
    ("`scope-drift`", "#scope-drift"),
    ("`scope-drift`", "‘scope-drift’"),
    ("`scope-drift`", '"scope-drift"'),
    ("`scope-drift`", "(scope-drift)"),
    ("`scope-drift` (user-caught) —", "**Scope drift (user caught):**"),
    ("`scope-drift` (user-caught) —", "`scope-drift`: (user-caught)"),
    ("(user-caught)", "(caught by the user)"),
    ("(user-caught)", "[User-Caught]"),
    (") — ", ")—"),
    (") — ", ") -- "),
    (") — ", ") -> "),
    (") — ", ") "),
    ("Impact:", "**Impact**:"),
    ("Impact:", "impact:"),
    ("  Impact:", "Impact:"),
    ("  Impact:", "\nImpact:"),
]


def gist(text):
    read = document(text)
    return (
        read.issue,
        [(stage.name, stage.stated_at) for stage in read.stages],
        [win.text for win in read.wins],
        [(item.labels, item.side, item.caught_by, item.impact) for item in read.frictions],
    )


@pytest.mark.parametrize(("clean", "typed"), TYPED)
def test_another_way_of_typing_gives_the_clean_result(clean, typed):
    assert clean in CLEAN
    assert gist(CLEAN.replace(clean, typed)) == gist(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "+++\nissue = 12\n+++\n" + BODY,
        "\n\n" + CLEAN,
        BODY,
        CLEAN.upper().replace("THE TEST CAME FIRST", "The test came first"),
        f"```markdown\n{CLEAN}\n```\n",
    ],
    ids=["toml", "blank lines first", "no front matter", "upper case", "as a chat gives it"],
)
def test_another_frame_gives_the_same_issue_and_labels(text):
    read = document(text)
    assert (read.issue, [item.labels for item in read.frictions]) == ("12", [("scope-drift",)])


def test_a_retro_in_which_nothing_is_recognised_is_kept_with_a_note_of_its_headings():
    result = parsed("# Sprint 3\n\n## Sunshine\n\n- Demos\n\n## Rain\n\n- Builds\n")
    assert result.document
    assert '"Sunshine", "Rain"' in result.diagnostics[0].message


@pytest.mark.parametrize("opening", ["```", "<!-- to do"])
def test_a_block_that_swallows_the_file_is_reported(opening):
    assert ("unclosed-block", 3) in codes(f"# Retro\n\n{opening}\n\n## Problems\n\n- Builds\n")


def test_a_fault_of_ours_is_an_error_for_that_file_alone(monkeypatch):
    monkeypatch.setattr(reader, "decode", lambda *_: 1 / 0)
    result = reader.parse(Source("retro.md", b"", Clues(name="retro")), ReadingOptions())
    assert [found.code for found in result.diagnostics] == ["parse-failed"]


@pytest.mark.parametrize("text", ["[", "gaps:\n-", "a: '\u2028\u2028\x85'\ngaps: [a]"])
def test_yaml_does_not_count_lines_that_the_file_does_not_have(text):
    assert_sound(text.encode(), "specs/sync/retrospective.yaml")


PIECES = [
    *CLEAN.splitlines(keepends=True),
    *("\n", "\r", "\t", "  ", "- ", "• ", "> ", "1. ", "**", "`", "```\n", "[", "]", "<b>", "<!--", "[^1]", "[^1]: "),
    *("|a|b|\n", "|-|-|\n", "a\tb\n", "- [x] ", "### Step 1: ", "Depends on: Step 2\n", "Stop:\n", "Date: 2026-02-31"),
    *("gaps:\n", "- summary: ", '"\\ud800"', "&#xD800;", "&#10;", "\u2028", "\x85", "+++\n", "[a] \n", "<br>"),
]
FILES = st.binary(max_size=300) | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda got: "".join(got).encode())


@pytest.mark.parametrize("path", PATHS)
@given(data=FILES)
def test_reading_never_raises_and_every_line_lies_in_its_file(path, data):
    assert_sound(data, path)


WORDS = st.lists(st.text(string.ascii_lowercase + "é", min_size=2, max_size=8), min_size=1, max_size=8)
SENTENCES = WORDS.map(lambda words: f"Then {' '.join(words)}.")
FRICTIONS = st.builds(
    "`{}`{} — {}{}".format,
    st.sampled_from(["other", "rabbit-hole", "missing-context"]),
    st.sampled_from(["", " (user-caught)", " (self-identified)"]),
    SENTENCES,
    st.sampled_from(["", " Impact: an hour in `Queue<T>`."]),
)
STAGES = st.builds(
    "## Stage: {} ({}Z)\n\n### Session summary\n\n{}\n\n#### What went well\n\n- {}\n\n"
    "#### What caused friction (agent side)\n\n- {}\n\n### Changes made\n\n1. Added a rule to `{}`.\n\n".format,
    st.sampled_from(["Planning", "Implementation — TDD", "Final Retrospective"]),
    st.dates().map(lambda day: f"20{day:%y-%m}-12T10:00:01"),
    SENTENCES,
    st.lists(SENTENCES, min_size=1, max_size=3).map("\n- ".join),
    st.lists(FRICTIONS, max_size=3).map(lambda items: "\n- ".join(items) or "None."),
    st.sampled_from(["AGENTS.md", "src/__init__.py"]),
)


@given(stages=st.lists(STAGES, min_size=1, max_size=3))
def test_the_pasted_form_of_a_retro_reads_the_same_as_its_markdown(stages):
    text = "# Retro: #12 — Retry the sync\n\n" + "".join(stages)
    pasted = re.sub(r"(?m)^#+ |`", "", text).replace("\n- ", "\n• ")
    assert facts(pasted, "docs/retros/sync.txt") == facts(text)
