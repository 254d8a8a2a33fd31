import pytest
from history_support import commit
from support import Repo, analysis_of, retro

from mkdocs_retros.insight.rules.audit import Audit

QUEUE = "- Never assume that the queue keeps order; sort by sequence number.\n"
REWORDED = "- Never assume that the booking queue keeps order: sort by its sequence number.\n"
PATHS = "- Use paths from the repository root.\n"
SEED = "- Load the fixtures with `scripts/seed.py`, as in `example/none.py`.\n"
CODE = "```sh\nexport LOCAL_ONLY=1\n```\n"
BREACHES = [
    '`other` — sorted by arrival, though AGENTS.md says "never assume that the booking queue keeps order".',
    "`other` — the booking queue lost its order in a sequence of retries.",
    "`instruction-violation` — pushed without running the formatter.",
    "`instruction-violation` — assumed that the booking queue keeps order; AGENTS.md does not cover a sequence number.",
]


def changed(number, day, friction, change="added a rule."):
    text = retro(number, when=f"2026-03-{day}T10:00:01Z", friction=[friction])
    return {f"docs/retro/00{number}-a.md": f"{text}### Changes made\n\n1. `AGENTS.md` — {change}\n"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("rules") / "repo")
    start = f"# Rules\n\n{SEED}"
    early = {"docs/retro/0011-a.md": retro(11, when="2026-03-01T10:00:01Z", friction=BREACHES[:1])}
    for day, files in [
        ("01", {"AGENTS.md": start, "scripts/seed.py": "1\n"} | early),
        (
            "02",
            {"AGENTS.md": start + QUEUE}
            | changed(
                12, "02", "`other` — assumed that the queue keeps order.", "never assume that the queue keeps order."
            ),
        ),
        ("03", {"AGENTS.md": start + QUEUE + PATHS} | changed(13, "03", "`other` — used a wrong path.")),
        ("04", {"AGENTS.md": f"{start}\n{CODE}", "api/AGENTS.md": f"# API\n\n{REWORDED}"}),
        ("09", {"docs/retro/0017-a.md": retro(17, when="2026-03-09T10:00:01Z", friction=BREACHES)}),
    ]:
        repo.write(files).commit(f"2026-03-{day}T10:05:00Z")
    repo.git("mv", "scripts/seed.py", "scripts/fixtures.py")
    return repo.configure({"git": True, "rules": True}).commit("2026-03-10T10:05:00Z")


@pytest.fixture(scope="module")
def audit(shop):
    return Audit(analysis_of(shop))


def test_a_rule_keeps_its_retro_and_its_friction_through_a_move_and_a_rewording(audit):
    moved = audit.rules[-1]
    assert (moved.rule.path, moved.rule.line, moved.rule.added.at[:10]) == ("api/AGENTS.md", 3, "2026-03-02")
    assert (moved.change.citation, moved.cause.citation) == ("docs/retro/0012-a.md:24", "docs/retro/0012-a.md:20")


def test_a_change_is_in_force_while_what_it_added_stands_anywhere(shop):
    assert [change.in_force for document in shop.load().documents for change in document.changes] == [True, False]


def test_a_breach_is_later_than_the_rule_and_owns_up_to_it(audit):
    assert [[item.citation for item in one.breaches] for one in audit.broken] == [["docs/retro/0017-a.md:20"]]


def test_only_a_file_that_git_saw_go_is_called_gone(audit):
    assert [(file.name, file.now) for one in audit.stale for file in one.gone] == [
        ("scripts/seed.py", "scripts/fixtures.py")
    ]


def test_the_site_leads_with_the_growth_and_shows_no_code(shop):
    site = shop.build()
    index = site.article("retros/rules/")
    assert [id for id in index.ids if id != "title"] == ["cuts", "stale", "broken", "files"]
    words = sum(len((shop.root / path).read_text().split()) for path in ("AGENTS.md", "api/AGENTS.md"))
    assert f"grew from 11 words on 1 Mar 2026 to {words} on 4 Mar 2026" in index.text
    assert "api/AGENTS.md:3" in site.article("retros/rules/broken/file/api-AGENTS-md/").text
    assert "Broken once since, last on 9 Mar 2026 suggested" in index.text
    assert "Since removed" in site.article("retros/issues/13/").text
    assert "Use paths from the repository root." not in site.article("retros/issues/13/").text
    assert not [name for name, content in site.contents().items() if b"LOCAL_ONLY" in content]
    assert site.dead_links() == []


def test_a_lesson_comes_with_its_rule_as_it_stands_today(shop):
    answer = shop.retros("digest", "--about", "#12").stdout
    assert "(tied by wording; still in force), `api/AGENTS.md:3`:\n> Never assume that the booking queue" in answer


@pytest.mark.parametrize(("options", "rules"), [({"rules": False}, 0), ({"rules": ["api/**"]}, 1), ({"git": False}, 2)])
def test_options_choose_the_files_or_turn_the_past_off(shop, repo, options, rules):
    repo.git("clone", shop.root, ".")
    found = analysis_of(repo.configure(options)).linked.rulebook.rules
    assert len(found) == rules
    assert all(rule.added is None for rule in found) or "git" not in options


def test_a_rule_is_long_quiet_only_after_many_retros_with_nothing_like_it(repo):
    first = changed(10, "01", "`other` — assumed that the queue keeps order, not sequence.")
    repo.write({"AGENTS.md": QUEUE} | first).commit("2026-03-01T10:05:00Z")
    assert Audit(analysis_of(repo)).quiet == []
    repo.write({f"docs/retro/00{n}-a.md": retro(n, when="2026-03-20T10:00:01Z") for n in range(11, 33)})
    assert [one.retros_since for one in Audit(analysis_of(repo)).quiet] == [22]
    repo.write({"docs/retro/0033-a.md": retro(33, when="2026-03-21T10:00:01Z", friction=BREACHES[1:2])})
    assert Audit(analysis_of(repo)).quiet == []


def test_a_commit_that_only_refers_to_work_yet_to_begin_gives_a_rule_no_retro(repo):
    commit(repo, "01", "Add the rules\n\nRefs #12", {"AGENTS.md": PATHS})
    commit(repo, "02", "Sort the queue (#12)", {"AGENTS.md": PATHS + QUEUE})
    commit(repo, "03", "Add the retro for #12", {"docs/retro/0012-a.md": retro(12)})
    audit = Audit(analysis_of(repo.configure()))
    assert [one.retro and one.retro.path for one in audit.rules] == [None, "docs/retro/0012-a.md"]


def test_a_rule_has_the_day_on_which_its_author_added_it(repo):
    repo.write({"AGENTS.md": REWORDED}).commit("2026-03-01T22:00:00-05:00")
    repo.write({"docs/retro/0017-a.md": retro(17, when="2026-03-02T15:00:01Z", friction=BREACHES[:1])})
    (audited,) = Audit(analysis_of(repo.configure())).rules
    assert (audited.retros_since, len(audited.breaches)) == (1, 1)


@pytest.mark.parametrize(
    ("lead", "rules"),
    [
        ("- ", ["Ask the depot to review a timetable. Advisory; the author decides."]),
        ("", ["Ask the depot to review a timetable.", "Advisory; the author decides."]),
    ],
)
def test_a_bullet_is_one_rule_and_a_paragraph_has_one_to_a_line(repo, lead, rules):
    text = f"{lead}Ask the depot to review a timetable.\n  Advisory; the author decides.\n"
    repo.write({"AGENTS.md": text, "docs/retro/0011-a.md": retro(11)}).commit("2026-03-01T10:05:00Z")
    assert [one.rule.text for one in Audit(analysis_of(repo.configure())).rules] == rules


def test_unpublished_rules_leave_a_page_that_leads_to_the_changes_and_holds_no_prose(shop, repo):
    repo.git("clone", shop.root, ".")
    site = repo.configure().build()
    urls = site.page("retros/").urls
    assert ("rules/" in urls, "changes/" in urls) == (True, False)
    assert "retros/changes/index.html" in site.links_from("retros/rules/")
    assert "rules: true" in site.article("retros/rules/").text
    assert not [name for name, content in site.contents().items() if b"Load the fixtures" in content]


def test_a_rule_keeps_its_past_when_it_is_copied_in_one_commit_and_deleted_in_the_next(repo):
    commit(repo, "01", "Start", {"AGENTS.md": PATHS + QUEUE, "docs/retro/0011-a.md": retro(11)})
    commit(repo, "02", "Copy", {"api/AGENTS.md": QUEUE})
    commit(repo, "03", "Delete", {"AGENTS.md": PATHS})
    assert [one.rule.added.subject for one in Audit(analysis_of(repo.configure())).rules] == ["Start", "Start"]


def test_the_rule_that_was_broken_last_comes_first_however_often_another_was(repo):
    commit(repo, "01", "Start", {"AGENTS.md": REWORDED + PATHS})
    paths = '`other` — a wrong path, though AGENTS.md says "use paths from the repository root".'
    for day, told in (("05", BREACHES[0]), ("06", BREACHES[0]), ("07", paths)):
        repo.write({f"docs/retro/00{day}-a.md": retro(int(day), when=f"2026-03-{day}T10:00:01Z", friction=[told])})
    assert [len(one.breaches) for one in Audit(analysis_of(repo.configure())).broken] == [1, 2]
