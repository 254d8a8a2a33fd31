from support import retro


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
