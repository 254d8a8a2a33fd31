import json
import os
import pty
import shlex
import subprocess
import sys

import pytest
import yaml
from support import BIN, retro

from mkdocs_retros.hosts.yaml_edit import data_of, edited

PLACES = ("billing", "search", "checkout")


def sprint(day, friction="The deploy timed out.", more=""):
    sides = f"## What went well\n\n- Pairing helped.\n\n## What went wrong\n\n- {friction}\n\n"
    return f"# Retro\n\nDate: 2026-03-{day:02}\n\n{sides}{more}"


def actions(*texts):
    return "## Action items\n\n" + "".join(f"- {text}\n" for text in texts)


def asked(repo, kind=None):
    task = json.loads(repo.retros("review", "--format", "json").stdout)
    return [question for question in task["questions"] if kind in (None, question["kind"])]


def apply(repo, answers, status=0):
    file = repo.root.parent / "answers.json"
    file.write_text(json.dumps({"answers": answers}))
    return repo.retros("review", "--apply", file, status=status)


def commit(repo, day, subject, files):
    repo.write(files).git("add", "-A")
    repo.git("commit", "-m", subject, when=f"2026-03-{day:02}T10:00:00Z")
    return repo.git("rev-parse", "HEAD")[:7]


def fates(repo):
    return {document.path: [action.status for action in document.actions] for document in repo.load().documents}


def codes(repo):
    return [diagnostic.code for diagnostic in repo.load().diagnostics if diagnostic.severity == "warning"]


@pytest.fixture
def shop(repo):
    for number, place in enumerate(PLACES, 1):
        friction = [f"`other` — the lockfile drifted from the manifest in {place}."]
        repo.write({f"retro/{number:04}-a.md": retro(number, when=f"2026-03-0{number}T10:00:01Z", friction=friction)})
    return repo


def test_a_heading_is_asked_once_for_its_series_and_reported_when_it_is_gone(repo):
    repo.write({f"retros/{n}.md": sprint(n, more=f"## Zorbles of week {n}\n\n- A slow build.\n") for n in (1, 2)})
    (question,) = asked(repo, "heading")
    assert len(question["places"]) == 2
    assert "the choices are win" in apply(repo, {question["id"]: "rm -rf"}, status=2).stderr
    assert not list(repo.root.glob("*.yml"))
    apply(repo, {question["id"]: "friction"})
    assert ([len(document.frictions) for document in repo.load().documents], asked(repo, "heading")) == ([2, 2], [])
    assert codes(repo.write({"retros/2.md": sprint(2)})) == ["stale-decision"]


def test_a_doubtful_file_is_read_as_decided_even_after_a_rename_and_a_draft_is_not_offered(repo):
    text = "# Tuesday\n\nWe talked.\n\nIt was long.\n\nWe left.\n"
    repo.write({"notes/retro-talk.md": text, "notes/retro-wip.md": f"---\ndraft: true\n---\n{text}hiddenword"})
    (question,) = asked(repo)
    assert (question["kind"], question["subject"]) == ("file", "notes/retro-talk.md")
    apply(repo, {question["id"]: "retro"})
    (repo.root / "notes/retro-talk.md").unlink()
    repo.write({"notes/tuesday.md": f"{text}\nMore.\n"})
    assert (list(fates(repo)), codes(repo), asked(repo)) == (["notes/tuesday.md"], [], [])
    assert "is a retro" in repo.retros("check", "--explain", "notes/tuesday.md").stdout


def test_a_file_that_is_decided_to_be_none_is_left_out(repo):
    repo.write({"retros/1.md": sprint(1), "retro-decisions.yml": "files:\n- {path: retros/1.md, is: none}\n"})
    assert fates(repo) == {}


def test_a_decided_fate_is_shown_with_its_commit_and_only_new_evidence_asks_again(repo):
    repo.configure().git("init")
    promises = actions("Add a checkout smoke test", "Rotate the signing keys", "Lunch was nice")
    commit(repo, 2, "Add the retro", {"retros/1.md": sprint(2, more=promises)})
    sha = commit(repo, 3, "Smoke test the checkout", {"tests/smoke.py": "1\n"})
    commit(repo, 3, "Rotate the signing keys of hiddenword", {"docs/x.md": "---\ndraft: true\n---\n"})
    questions = asked(repo, "action")
    assert "hiddenword" not in json.dumps(questions)
    apply(repo, {q["id"]: a for q, a in zip(questions, (f"done {sha}", "not-done", "not-an-action"), strict=True)})
    assert (fates(repo), asked(repo, "action")) == ({"retros/1.md": ["done", "not-done"]}, [])
    assert f"A reader’s decision, with commit {sha}" in repo.build().article("retros/actions/").text
    sha = commit(repo, 9, "Rotate signing keys", {"keys.txt": "2\n"})
    (again,) = asked(repo, "action")
    apply(repo, {again["id"]: f"done {sha}"})
    assert fates(repo) == {"retros/1.md": ["done", "done"]}
    assert len(yaml.safe_load((repo.root / "retro-decisions.yml").read_text())["actions"]) == 3


def test_a_theme_takes_the_commit_that_a_reader_names_or_is_declined(shop):
    shop.configure().git("init")
    commit(shop, 1, "Start", {})
    sha = commit(shop, 2, "Check the lockfile against the manifest", {"ci.sh": "1\n"})
    apply(shop, {question["id"]: "The lockfile drifts" for question in asked(shop)})
    before = (shop.root / "retro-themes.yml").read_text()
    (question,) = asked(shop)
    apply(shop, {question["id"]: f"commit {sha}"})
    assert ([theme["verdict"] for theme in shop.export()["themes"]], asked(shop)) == (["recurring"], [])
    assert sha in shop.build().article("retros/themes/the-lockfile-drifts/").text
    apply(shop.write({"retro-themes.yml": before}), {question["id"]: "none"})
    assert asked(shop) == []
    shop.retros("themes", "--decline", "the-lockfile-drifts", "The tool is being replaced")
    assert shop.export()["themes"][0]["declined"] == "The tool is being replaced"


@pytest.mark.parametrize("name", ["two\nlines", "x" * 200, "12", 7])
def test_a_themes_name_is_one_short_line_of_words(shop, name):
    first, second, _ = asked(shop)
    apply(shop, {first["id"]: "A good name", second["id"]: name}, status=2)
    assert not list(shop.root.glob("*.yml"))


def test_long_names_that_begin_alike_are_two_themes_and_a_respelt_name_is_one(shop):
    names = [f"{'The lockfile drifts ' * 4}{end}" for end in ("at night", "by day", "By day.")]
    apply(shop, {question["id"]: name for question, name in zip(asked(shop), names, strict=True)})
    assert sorted(len(theme["items"]) for theme in shop.export()["themes"]) == [1, 2]


def agent(repo, body):
    script = repo.root.parent / "agent.py"
    script.write_text(
        f"import json, sys, time\ntask = json.load(sys.stdin)\nfirst = task['questions'][0]['id']\n{body}"
    )
    return shlex.join([sys.executable, str(script)])


def test_an_agents_bad_reply_is_retried_once_and_finished_rounds_are_kept(shop):
    body = (
        "good = task['left'] == 3 and 'refused' in task['instructions']\n"
        "print('{\"answers\": {}} Sure: ```json', json.dumps({'answers': {first: 'Drift'}}) if good else '{', '```')"
    )
    done = shop.retros("review", "--agent", agent(shop, body), status=1)
    assert (done.stderr.count("Trying once more"), len(asked(shop))) == (2, 2)


def test_an_agent_is_bounded_in_rounds_and_time(shop):
    slow = agent(shop, "print(json.dumps({'answers': {first: 'unknown'}}))")
    assert "2 questions left" in shop.retros("review", "--agent", slow, "--rounds", 1).stdout
    silent = agent(shop, "time.sleep(60)")
    assert "no reply in 1 s" in shop.retros("review", "--agent", silent, "--timeout", 1, status=1).stderr


def test_a_person_answers_by_name_or_number_and_stopping_saves(shop):
    ours, theirs = pty.openpty()
    os.write(ours, b"99\nThe lockfile drifts\n3\nq\n")
    subprocess.run([BIN / "retros", "review"], cwd=shop.root, stdin=theirs, stdout=theirs, check=True, timeout=120)
    os.close(ours), os.close(theirs)
    (theme,) = yaml.safe_load((shop.root / "retro-themes.yml").read_text())["themes"]
    assert (theme["name"], len(theme["items"]), len(asked(shop))) == ("The lockfile drifts", 2, 1)


@pytest.mark.parametrize(
    "text",
    ["version: 2\n", "actions: [{id: a, is: maybe}]\n", "actions: [{id: a, is: done, date: soon}]\n", "files: ["],
)
def test_a_faulty_decisions_file_is_reported_and_not_added_to(shop, text):
    failed = shop.write({"retro-decisions.yml": text}).retros("review", status=2)
    assert "retro-decisions.yml:1: warning bad-decisions" in failed.stderr


@pytest.mark.parametrize(
    "text",
    [
        "themes:\n- name: A  # first\n  items: [x]  # two\n# last\n",
        "themes:\n  - name: A\n    items:\n      - x  # two\n\n# last\nversion: 1",
        "themes:\n  - {name: A, items: x}\n",
        "themes:\n  - name: A\n    items:  # none\n",
        '{"themes": [{"name": "A", "items": ["x"]}]}',
    ],
)
def test_yaml_is_added_to_at_every_depth_with_its_comments_kept(text):
    wanted = data_of(text) | {"one_offs": ["00123456"]}
    wanted["themes"] = [{"name": "A", "items": ["x", *map(str, range(60))], "declined": "No: #1"}, {"name": "yes"}]
    after = edited(text, wanted)
    assert yaml.safe_load(after)["themes"] == wanted["themes"]
    assert all(line[line.index("#") :] in after for line in text.splitlines() if "#" in line)
