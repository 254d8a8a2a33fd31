import pytest

JAM = "The gangway motor jammed at low tide, and the crew had to crank the ramp down by hand."
FIX = "## Changes made\n\n- `ops.md` — grease the gangway motor before low tide, so that no ramp is cranked by hand.\n"


def write(repo, *files):
    """Each file is a path, a day of March, and perhaps a title and more sections."""
    for path, day, title, more in ((*file, *("Retro", "")[len(file) - 2 :]) for file in files):
        repo.write({path: f"# {title}\n\nDate: 2026-03-{day:02}\n\n## What went wrong\n\n- {JAM}\n\n{more}"})
    return repo


@pytest.mark.parametrize(
    ("third", "is_theme"),
    [
        (("retros/c.md", 16), True),
        (("retros/2026-03-09-final.md", 9), False),
        (("retros/checkpoint-2.md", 9), False),
        (("retros/sprint-2.md", 9), True),
        (("retros/w12.md", 16, "Weekly retro summary, W12"), False),
        (("retros/c.md", 16, "The summary page was slow"), True),
        (("logs/retro-decisions.md", 16), False),
        (("web/retros/a.md", 16), True),
    ],
)
def test_a_checkpoint_a_roll_up_or_a_copy_in_a_log_is_no_third_occasion(repo, analyse, third, is_theme):
    analysis = analyse(write(repo, ("retros/a.md", 2), ("retros/b.md", 9), third))
    assert (len(analysis.ledger.items), len(analysis.themes.ranked)) == (3, is_theme)


def test_where_most_retros_are_called_reports_none_is_a_roll_up(repo, analyse):
    files = ((f"retros/{day}.md", day, "Weekly report") for day in (2, 9, 16))
    assert [theme.occasions for theme in analyse(write(repo, *files)).themes.ranked] == [3]


def test_a_roll_up_after_the_change_is_no_return(repo, analyse):
    files = [("retros/a.md", 2), ("retros/b.md", 9), ("retros/c.md", 16, "Retro", FIX), ("retros/summary.md", 23)]
    (theme,) = analyse(write(repo, *files)).themes.ranked
    assert (len(theme.items), theme.occasions, theme.verdict.kind) == (4, 3, "too-early")


@pytest.mark.parametrize(("day", "is_theme"), [(10, False), (16, True)])
def test_a_second_postmortem_on_the_next_day_tells_of_the_same_outage(repo, analyse, day, is_theme):
    for number, held in enumerate((2, 9, day)):
        report = f"# Postmortem: ramp\n\nDate: 2026-03-{held:02}\n\n## Impact\n\nNo ferry.\n\n## Root cause\n\n{JAM}\n"
        repo.write({f"postmortems/pm-{number}.md": report})
    assert bool(analyse(repo).themes.ranked) == is_theme


@pytest.mark.parametrize(
    "entry",
    [
        "| Problem | Error type | Found during | Owning group |\n|-|-|-|-|\n| {} | N/A | smoke run | core crew |",
        "### {}\n\n**Observed symptom:** none.\n\n**Underlying mechanism found:** none.\n\n**Next step:** no.",
        "- Tag: lost context. {}.",
    ],
)
def test_the_names_of_columns_and_fields_make_no_theme(repo, analyse, entry):
    for number, problem in enumerate(("Tabs leaked", "Gulls nested", "Fonts vanished", "Keys expired"), 1):
        repo.write({f"retros/sprint-{number}.md": f"# Retro\n\n## What went wrong\n\n{entry.format(problem)}\n"})
    analysis = analyse(repo)
    assert (len(analysis.ledger.items), analysis.themes.ranked) == (4, [])


@pytest.mark.parametrize(("first", "trend"), [(None, "new"), (1, "rising")])
def test_a_theme_is_new_or_rising_by_the_latest_period(repo, analyse, first, trend):
    for month, day in zip([2] * 4 + [3] * 4, (1, 4, 8, 12, 2, 9, 16, 23), strict=True):
        item = JAM if month == 3 or day == first else f"Gull{day}."
        repo.write(
            {f"retros/{month}-{day}.md": f"# Retro\n\nDate: 2026-0{month}-{day:02}\n\n## What went wrong\n\n- {item}\n"}
        )
    assert [theme.trend for theme in analyse(repo).themes.firm] == [trend]
