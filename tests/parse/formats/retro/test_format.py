import pytest
from parse.reading import document, parsed


@pytest.mark.parametrize(
    ("fields", "day"),
    [
        ("**Period**: 2026-03-02 to 2026-03-13 (2 weeks)", "2026-03-13"),
        ("Sprint dates: March 2, 2026 – March 13, 2026", "2026-03-13"),
        ("- Sprint end: 2026-03-13", "2026-03-13"),
        ("Period: 2026-03-02 to 2026-03-13\nDate: 2026-03-16", "2026-03-16"),
        ("Period: 2026-03-02 to the release", None),
        ("Period: 02/03/2026 - 09/03/2026", None),
    ],
)
def test_a_retro_with_no_date_of_its_own_takes_the_end_of_its_period(fields, day):
    found = document(f"# Sprint 4\n\n{fields}\n\n## Problems\n\n- Builds\n")
    assert (found.date, found.stages[0].stated_at) == (day, day)


SIDES = "## What went well\n\n- A\n\n## Challenges\n\n- B\n"


@pytest.mark.parametrize(
    ("top", "bottom", "day"),
    [
        ("**Sprint duration:** three days (March 11–13, 2026)", "", "2026-03-13"),
        ("**Duration:** February 19 - March 13, 2026", "", "2026-03-13"),
        ("**Epic completed:** 2026-03-13", "", "2026-03-13"),
        ("**回顾日期**: 2026-03-13", "", "2026-03-13"),
        ("", "## Closing\n\n**Retrospective completed:** 2026-03-13", "2026-03-13"),
        ("", "## Closing\n\n**Next retrospective:** 2026-03-13", None),
    ],
)
def test_a_retro_is_dated_by_the_end_of_its_period_or_by_its_last_lines(top, bottom, day):
    assert document(f"# Sprint 4\n\n{top}\n\n{SIDES}\n{bottom}\n").date == day


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/incidents/create.md", "# Create an incident\n\n## Summary\n\nWrite two lines.\n"),
        ("docs/themes/retro.md", "# Retro\n\nWarm colours.\n\n## Next steps\n\n- Try the dark one\n"),
        ("docs/physics/friction.md", "# Friction\n\n## Static\n\n- Holds a body\n\n## Problems\n\n- A block slides\n"),
        ("docs/handbook/retrospectives.md", f"# Retrospectives\n\n{SIDES}"),
        ("docs/debug/post-mortem.md", "# Post-mortem debugging\n\n## What went wrong\n\nRead the traceback.\n"),
        (".opencode/command/epic-retrospective.md", f"# Retrospective\n\n{SIDES}"),
    ],
)
def test_a_page_of_a_manual_that_shares_a_retros_word_is_left_out(path, text):
    assert parsed(text, path).document is None


def test_a_file_that_is_only_called_retro_is_one_by_its_wins():
    assert document(f"# Retro\n\n{SIDES}", "docs/retro.md").wins


@pytest.mark.parametrize(
    ("top", "day"),
    [
        ("**Wrapped up at**: 2026-03-13T16:00:00Z", "2026-03-13"),
        ("- **State:** Closed (2026-03-13).", "2026-03-13"),
        ("## 🗓 Date: 2026-03-13", "2026-03-13"),
        ("Opened: 2026-03-02\nSigned off: 2026-03-13", "2026-03-13"),
        ("Previous retro: 2026-03-02", None),
        ("## Previous retro\n\nDate: 2026-03-02", None),
        ("Due: 2026-03-20", None),
        ("Design: docs/2026-03-02-ferry.md", None),
    ],
)
def test_a_label_near_the_top_dates_a_retro_whatever_it_is_called_unless_it_names_another_day(top, day):
    assert document(f"# Sprint 4\n\n{top}\n\n{SIDES}").date == day


PROSE = "The pier took twice as long as we guessed, since nobody had poured concrete under water. We will ask first."


@pytest.mark.parametrize(
    ("path", "text", "is_taken"),
    [
        ("notes/b.md", f"# Sprint 2\n## Tasks\n- Build the pier\n## Retrospective\n{PROSE}", True),
        ("doc/sprint4/README.md", f"# Rétrospective de sprint\n## Bilan\n{PROSE}", True),
        ("notes/b.md", "# Sprint 5 retro\n## Action items\n- Paint the pier", True),
        ("notes/b.md", f"# Design of the pier\n## Piles\nSteel.\n## Retrospective\n{PROSE}", False),
        ("log/2026-03-02-retro.md", f"## User\nIs it filed?\n## Assistant\n{PROSE}", False),
    ],
)
def test_a_files_own_headings_admit_it(path, text, is_taken):
    assert bool(parsed(text, path).document) is is_taken


def test_a_board_under_a_retros_heading_admits_the_notes_that_it_is_in():
    board = "| Went well | Went wrong |\n|-|-|\n| The demo | The build |\n"
    found = document(f"# Closing\n## Summary\nWe sailed.\n## 2. Retrospective of the sprint\n{board}", "docs/15/out.md")
    assert (len(found.wins), len(found.frictions)) == (1, 1)


@pytest.mark.parametrize(("path", "found"), [("docs/sprint_7.md", 1), ("docs/sprints/07/out.md", 1), ("docs/db.md", 0)])
def test_the_notes_of_a_sprint_are_a_retro_if_they_have_both_sides(repo, path, found):
    repo.write({path: "## Resultados\n\n**Pontos Negativos**\n\n- Provas\n\n**Pontos Positivos**\n\n- Pares\n"})
    assert len(repo.load().documents) == found


@pytest.mark.parametrize(
    ("title", "parts", "stages"),
    [("Retros", "Sprint {}", 2), ("Retros", "{}. The ferry", 1), ("Cycle 4 retro", "Epic {}", 1)],
)
def test_the_chapters_of_one_retro_are_no_retros_of_their_own(title, parts, stages):
    chapters = "".join(f"## {parts.format(n)}\n### What went well\n- Win {n}\n" for n in (1, 2))
    found = document(f"# {title}\nDate: 2026-03-02\n{chapters}")
    assert (len(found.stages), len(found.wins)) == (stages, 2)


def test_a_short_action_is_not_passed_over_for_the_comment_on_its_status():
    table = "| Pledge taken | Status | Effect |\n|-|-|-|\n| Horn drill | Done | Fog was no trouble |\n"
    assert [one.text for one in document(f"# Retro\n## Previous action items\n{table}").answers] == ["Horn drill"]


def test_the_stories_of_a_retro_that_goes_on_to_sum_up_are_its_chapters():
    stories = "".join(f"### Story {n}\n**Achievements**:\n- Win {n}\n" for n in (1, 2))
    found = document(f"# Sprint 9 retro\n## Stories\n{stories}## What could be improved\n- Estimates\n")
    assert (len(found.stages), len(found.wins), len(found.frictions)) == (1, 2, 1)
