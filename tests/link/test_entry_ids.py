import pytest
from support import analysis_of, retro

from mkdocs_retros.link.entry_ids import MARK_LENGTH, id_of


def ids(repo):
    return {document.issue: [item.id for item in document.frictions] for document in repo.load().documents}


def test_ids_are_unique_and_survive_a_rename_a_reflow_and_later_items_with_the_same_words(repo):
    same = "`other` — the cache was cold."
    repo.write({"retro/0002-b.md": retro(2, friction=[same, same, "`other` — DNS lagged."])})
    before = ids(repo)["2"]
    (repo.root / "retro/0002-b.md").unlink()
    reflowed = ["`other` — a new item.", same, same, "`rabbit-hole` — *DNS*\n  lagged."]
    repo.write(
        {"retro/0002-z.md": retro(2, friction=reflowed), "retro/0001-a.md": retro(1, when="2026-04-01T10:00:01Z")}
    )
    after = ids(repo)
    assert after["2"][1:] == before
    assert len({*after["1"], *after["2"]}) == 5


def test_a_decision_stays_with_its_item_when_others_with_the_same_words_come_and_go(repo):
    def placed():
        themes = analysis_of(repo).themes.ranked
        return {t.name: [item.document.issue for item in t.sightings] for t in themes if t.pinned}

    repo.write({f"retro/000{n}-a.md": retro(n, f"Work {n}", f"2026-03-0{n}T10:00:01Z") for n in (2, 3, 4)})
    listed = "".join(f"- {{name: T{n}, items: {ids(repo)[n]}}}\n" for n in "23")
    repo.write({"retro-themes.yml": f"themes:\n{listed}", "retro/0001-a.md": retro(1, "One", "2026-03-01T10:00:01Z")})
    assert placed() == {"T2": ["2"], "T3": ["3"]}
    (repo.root / "retro/0002-a.md").unlink()
    for title, day in (("Retitled", 3), ("Work 3", 9)):
        repo.write({"retro/0003-a.md": retro(3, title, f"2026-03-0{day}T10:00:01Z")})
        assert placed() == {"T2": [], "T3": ["3"]}


@pytest.mark.parametrize(
    ("cut", "found"),
    [
        ("Ferries: the gangway jammed.", True),
        ("the gangway jammed. Nobody had oil.", True),
        ("other — Ferries: the gangway jammed. Nobody had oil.", True),
        ("Ferries: the gangway stuck. Nobody had oil.", False),
    ],
)
def test_an_id_finds_its_item_when_the_text_is_cut_differently_and_not_when_it_is_reworded(repo, cut, found):
    text = "Ferries: the gangway jammed. Nobody had oil."
    repo.write({"retro/0002-b.md": retro(2, friction=["`other` — DNS lagged.", f"`other` — {text}"])})
    analysis = analysis_of(repo.write({"retro-themes.yml": f"themes:\n- {{name: Jams, items: ['{id_of(cut)}']}}\n"}))
    assert [item.entry.text for item in analysis.themes.ranked[0].items] == [text] * found
    assert [d.code for d in analysis.linked.curation.diagnostics] == ["unknown-item"] * (not found)


def test_a_listed_change_is_found_when_its_text_is_cut_differently(repo):
    changes = "### Changes made\n\n1. `AGENTS.md` — oil the gangway. Do it weekly.\n"
    repo.write({"retro/0002-b.md": retro(2, "B", "2026-03-02T10:00:01Z", ["`other` — DNS lagged."], changes)})
    listed = f"items: ['{id_of('DNS lagged')}'], changes: ['{id_of('oil the gangway')}']"
    (theme,) = analysis_of(repo.write({"retro-themes.yml": f"themes:\n- {{name: A, {listed}}}\n"})).themes.ranked
    assert len(theme.fixes) == 1


def marked(text, day, title):
    return f"{id_of(text)}-{id_of(day)[:MARK_LENGTH]}{id_of(title)[:MARK_LENGTH]}"


def placed_by(repo, id):
    analysis = analysis_of(repo.write({"retro-themes.yml": f"themes:\n- {{name: Jams, items: ['{id}']}}\n"}))
    return [item.document.path for theme in analysis.themes.ranked if theme.pinned for item in theme.sightings]


def test_an_id_finds_its_item_when_git_overrules_the_day_that_it_was_made_from(repo):
    text = "# Retro\n\nDate: 2026-03-{}\n\n## What went wrong\n\n- The gangway jammed.\n"
    repo.write({"retros/a.md": text.format("01"), "retros/b.md": text.format("20") + "- Fog.\n"})
    (stored,) = [one.frictions[0].id for one in repo.load().documents if one.path == "retros/b.md"]
    repo.commit("2026-03-05T10:00:01Z")
    assert [one.date for one in repo.load().documents if one.path == "retros/b.md"] == ["2026-03-05"]
    assert placed_by(repo, stored) == ["retros/b.md"]


def test_an_id_finds_its_item_in_a_log_that_was_read_as_one_retro(repo):
    sprint = "## Sprint {0}, 2026-03-0{0}\n\n### What went well\n\n- Sun.\n\n### What went wrong\n\n- {1}\n\n"
    log = "# Ferry retros\n\n" + sprint.format(1, "Fog came.") + sprint.format(2, "The gangway jammed.")
    repo.write({"RETROS.md": log})
    assert placed_by(repo, marked("The gangway jammed.", "2026-01-09", "Ferry retros")) == ["RETROS.md"]
    assert placed_by(repo, marked("The gangway jammed.", "2026-01-09", "Other retros")) == []
