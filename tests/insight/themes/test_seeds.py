import pytest

from mkdocs_retros.insight.review.task import next_task, theme_in_full
from mkdocs_retros.link.entry_ids import id_of

LOCKS = [f"the lockfile drifted from the manifest in {place}." for place in ("billing", "search", "checkout", "admin")]
ODD = "a pinned version was forgotten."
RULES = ["`AGENTS.md` — commit the lockfile with the manifest.", "`ci.yml` — installs are now frozen."]
IDS = [id_of(text) for text in LOCKS]


@pytest.fixture
def shop(history):
    return history([LOCKS[0], ODD], [LOCKS[1], f"+{RULES[1]}"], [LOCKS[2]], [LOCKS[3], f"+{RULES[0]}"])


def texts(records):
    return [record.entry.text for record in records]


def test_named_items_are_where_the_file_puts_them_and_like_ones_join_as_suggested(shop, analyse):
    file = f"themes:\n- name: Versions drift\n  group: Builds\n  items: [{IDS[0]}, {IDS[1]}, {id_of(ODD)}]\n"
    file += f"one_offs: [{IDS[2]}]\n"
    themes = analyse(shop.write({"retro-themes.yml": file})).themes
    (theme,) = themes.ranked
    assert (theme.id, theme.firm, themes.groups()) == ("versions-drift", True, {"Builds": [theme]})
    assert (texts(theme.items), texts(theme.placed)) == ([LOCKS[0], ODD, LOCKS[1], LOCKS[3]], [LOCKS[3]])
    assert (
        f"`{theme.items[3].entry.id}` {LOCKS[3]} (23 Mar 2026, notes/retro/0004-task.md:20) Suggested."
        in theme_in_full(theme)
    )


def test_a_pattern_takes_no_item_that_the_file_names_and_a_pin_keeps_its_address(shop, analyse):
    shop.configure({"themes": [{"name": "Locks", "match": "lockfile"}]})
    file = f"themes:\n- {{name: Drift, id: locks, items: {id_of(ODD)}}}\n- {{name: Admin, items: [{IDS[3]}]}}\n"
    file += f"one_offs: {IDS[0]}\n"
    found = {theme.id: texts(theme.items) for theme in analyse(shop.write({"retro-themes.yml": file})).themes.ranked}
    assert found == {"locks": [ODD, LOCKS[1], LOCKS[2]], "admin": [LOCKS[3]]}


@pytest.mark.parametrize(
    ("changes", "items", "lines"),
    [(None, 4, ["0004"]), ("[]", 4, []), ("[]", 2, ["0004"]), (f"[{id_of(RULES[1])}]", 4, ["0002", "0004"])],
)
def test_a_list_of_changes_replaces_those_found_as_far_as_its_reader_had_read(shop, analyse, changes, items, lines):
    file = f"themes:\n- name: Drift\n  items: [{', '.join(IDS[:items])}]\n" + (
        f"  changes: {changes}\n" if changes else ""
    )
    (theme,) = analyse(shop.write({"retro-themes.yml": file})).themes.ranked
    assert [fix.document.path[12:16] for fix in theme.fixes] == lines


def test_the_task_is_bounded_offers_each_item_once_and_ends(shop, analyse):
    offered = []
    while batch := [question["id"] for question in next_task(analyse(shop), 4, ["item"])["questions"]]:
        assert len(batch) <= 4
        offered += batch
        shop.write({"retro-themes.yml": f"one_offs: [{', '.join(offered)}]\n"})
    assert len(set(offered)) == len(offered) == 9


@pytest.mark.parametrize(
    ("file", "found"),
    [
        (f"themes:\n- name: A\n  items:\n  - {IDS[0]}\n  - 00123456\n", [(5, "unknown-item")]),
        (f"themes:\n- name: A\n  items: [{IDS[0]}]\none_offs: [{IDS[0].upper()}]\n", [(4, "duplicate-item")]),
        ("themes:\n- name: A\n  changes: [deadbeef]\n", [(3, "unknown-item")]),
        ("themes:\n- name: A\n  items: [a\n", [(3, "bad-themes")]),
        ("themes:\n- name: A: b\n", [(2, "bad-themes")]),
        ("themes:\n- group: A\n- name: B\n  item: []\n  match: '('\n- name: b\n",
         [(n, "bad-themes") for n in (2, 4, 5, 6)]),
        ("themes: []\nthemes: []\n", [(2, "bad-themes")]),
        ("- name: A\n", [(1, "bad-themes")]),
        ("version: 2\nthemes: 7\n", [(1, "bad-themes")]),
        ("themes: " + "[" * 500, [(1, "bad-themes")]),
        (b"\0" * 400, [(1, "bad-themes")]),
        ("\ufeff# Nothing yet.\r\nversion: 1\r\nthemes:\r\none_offs: ~\r\n", []),
    ],
)  # fmt: skip
def test_what_is_wrong_in_the_file_is_reported_with_its_line(shop, file, found):
    diagnostics = shop.write({"retro-themes.yml": file}).load().diagnostics
    assert [(d.line, d.code) for d in diagnostics if d.path == "retro-themes.yml"] == found


def test_a_secret_in_the_file_is_masked(shop, analyse):
    token = "ghp_" + "a1B2c3" * 6
    analysis = analyse(shop.write({"retro-themes.yml": f"themes:\n- name: Leaked {token}\n"}))
    assert all(token.lower() not in f"{theme.name} {theme.id}".lower() for theme in analysis.themes.ranked)
    assert [d.line for d in analysis.linked.corpus.diagnostics if d.code == "secret"] == [2]


def test_an_item_that_is_only_similar_is_a_question_and_no_return(history, analyse):
    repo = history([LOCKS[0]], [LOCKS[1], f"+{RULES[0]}"], [LOCKS[2]])

    def with_items(ids):
        return analyse(repo.write({"retro-themes.yml": f"themes:\n- {{name: Drift, items: {ids}}}\n"})).themes.firm[0]

    unsure = with_items(IDS[:2])
    assert (unsure.verdict, texts(unsure.doubts), unsure.occasions) == (None, [LOCKS[2]], 2)
    assert with_items(IDS[:3]).verdict.kind == "recurring"
