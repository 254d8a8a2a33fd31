import pytest

from mkdocs_retros.insight.themes import catalogue, sorting

ZONES = [
    "slot times used a naive datetime, so daylight saving shifted them.",
    "`rabbit-hole` — a naive datetime broke the reminder after daylight saving began.",
    "compared a naive datetime with an aware one across daylight saving.",
    "the report grouped by a naive datetime and lost the daylight saving hour.",
]
LOCKS = [f"the lockfile drifted from the manifest in {place}." for place in ("billing", "search", "checkout")]


def numbers(records):
    return [int(record.document.issue) for record in records]


def sprints(repo, *retros, heading="What went wrong"):
    for number, bullets in enumerate(retros, 1):
        text = f"# Retro\n\n## {heading}\n\n" + "".join(f"- {bullet}\n" for bullet in bullets)
        repo.write({f"retros/sprint-{number}.md": text})
    return repo


def test_items_about_one_thing_form_a_firm_theme_that_an_authors_sentence_leads(history, analyse):
    (theme,) = analyse(history([ZONES[0]], [], [ZONES[1]], [ZONES[2]])).themes.ranked
    assert (numbers(theme.items), theme.firm, theme.pinned) == ([1, 3, 4], True, False)
    assert any(theme.name.lower() in text for text in ZONES)
    assert theme.name[0].isupper()
    assert set(theme.keywords.split(", ")) == {"naive datetime", "daylight saving"}


def test_a_theme_needs_three_retros(history, analyse):
    assert analyse(history(ZONES[:3], [ZONES[3]], [])).themes.ranked == []


def test_a_shared_impact_or_catcher_makes_no_theme(history, analyse):
    tail = " User-caught. Impact: one wasted commit and a slow pipeline rerun."
    repo = history(*([f"{what}.{tail}"] for what in ("Tabs leaked", "DNS lagged", "Icons vanished")))
    assert analyse(repo).themes.ranked == []


def test_items_that_share_only_a_tool_are_loose_and_get_no_verdict(history, analyse):
    troubles = ("timed out behind the proxy", "mangled the banner colours", "ignored the draft flag", "doubled a tag")
    (theme,) = analyse(history(*([f"ship-it-bot {trouble}."] for trouble in troubles))).themes.ranked
    assert (len(theme.items), theme.firm, theme.verdict) == (4, False, None)


def test_an_item_that_only_mentions_the_subject_is_not_in_a_firm_theme(history, analyse):
    aside = "the kiosk rebooted twice during the demo. It was no naive datetime, nor daylight saving."
    (theme,) = analyse(history(*([text] for text in (*ZONES, aside)))).themes.ranked
    assert (numbers(theme.items), theme.firm) == ([1, 2, 3, 4], True)


def test_of_equal_costs_what_recurred_lately_ranks_above_what_recurred_more_long_ago(history, analyse):
    repo = history(*([text] for text in ZONES), *[[]] * 5, *([text] for text in LOCKS))
    assert [numbers(theme.items) for theme in analyse(repo).themes.ranked] == [[10, 11, 12], [1, 2, 3, 4]]


def test_rework_ranks_above_trivia_that_is_later_and_more_frequent(history, analyse):
    grave, slight = " Impact: a failed CI run.", " Impact: one retry."
    repo = history(*([text + grave] for text in LOCKS), *([text + slight] for text in ZONES))
    assert [numbers(theme.items) for theme in analyse(repo).themes.ranked] == [[1, 2, 3], [4, 5, 6, 7]]


@pytest.mark.parametrize(
    ("bullets", "others"),
    [
        (["Flaky CI tests", "CI was flaky again", "Flaky tests blocked CI"], ["Holidays", "No designer", "Rain"]),
        (["Revisões de código atrasadas", "A revisão do código atrasou", "Revisões de código com atraso"],
         ["Férias da equipe", "O servidor caiu", "Falta de café"]),
        (["Instabile Tests in der Pipeline", "Die Pipeline hat instabile Tests",
          "Wieder ein instabiler Test der Pipeline"],
         ["Urlaub", "Kein Kaffee", "Der Drucker"]),
        (["仕様の確認漏れがあった", "また仕様の確認漏れ", "仕様の確認漏れが続いた"],
         ["会議が長い", "残業", "電車の遅延"]),
        (["배포가 느렸다", "배포는 또 느렸다", "배포도 느렸다"], ["회의가 길다", "휴가", "커피 부족"]),
    ],
)  # fmt: skip
def test_short_unlabelled_bullets_form_themes_in_any_language(repo, analyse, bullets, others):
    (theme,) = analyse(sprints(repo, *zip(bullets, others, strict=True))).themes.ranked
    assert [item.entry.text for item in theme.items] == bullets


def test_words_for_one_thing_find_each_other(repo, analyse):
    bullets = ["The readme was outdated", "Stale documentation", "The wiki is obsolete"]
    (theme,) = analyse(sprints(repo, [bullets[0]], [bullets[1]], [bullets[2]], ["Stale docs"])).themes.ranked
    assert len(theme.items) == 4


def test_a_warm_run_sorts_nothing_and_an_edit_stems_only_what_is_new(history, analyse, monkeypatch):
    repo = history(*([text] for text in ZONES))
    cold = analyse(repo).themes.ranked
    stemmed, sortings = [], []
    counts_of, sort_texts = sorting.counts_of, catalogue.sort_texts
    monkeypatch.setattr(sorting, "counts_of", lambda *given: stemmed.append(given[0]) or counts_of(*given))
    monkeypatch.setattr(catalogue, "sort_texts", lambda *given: sortings.append(1) or sort_texts(*given))
    file = repo.root / "notes/retro/0001-task.md"
    file.write_text(file.read_text("utf-8").replace("Shipped it.", "Shipped it.\n\nAt last."), "utf-8")
    assert [theme.name for theme in analyse(repo).themes.ranked] == [theme.name for theme in cold]
    assert (stemmed, sortings) == ([], [])
    file.write_text(file.read_text("utf-8").replace("lunch ran over", "tea ran out"), "utf-8")
    assert len(analyse(repo).themes.ranked) == 1
    assert ("tea ran out." in stemmed, "someone renamed a bucket." in stemmed) == (True, False)
    assert sortings == [1]


def test_a_change_that_answers_an_item_of_a_firm_theme_counts_in_whatever_words(history, analyse):
    item = f"{ZONES[1]} The cron scheduler fires twice for tenants overseas."
    change = "+`jobs.py` — the cron scheduler fires once for tenants overseas."
    (theme,) = analyse(history([ZONES[0]], [item, change], [ZONES[2]], [ZONES[3]])).themes.ranked
    assert (numbers(theme.fixes), theme.verdict.kind) == ([2], "recurring")


def test_a_templates_question_is_no_theme(history, analyse):
    assert analyse(history(*[["Which tool blocked the release train?"]] * 4)).themes.ranked == []
