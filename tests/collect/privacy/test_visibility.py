import json
import unicodedata

import pytest
from history_support import commit, linked, subjects
from support import PNG, retro

import mkdocs_retros
from mkdocs_retros.collect.privacy.marks import marks_of
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.collect.tree import scan
from mkdocs_retros.diagnostics import Refused

TEXT = "# Retro\n\n## What went wrong\n\n- The disk filled.\n"
THOUGHTS = "# Thoughts\n\n## What went well\n\n- The demo.\n\n## What went wrong\n\n- The disk.\n"
PRIVATE = [
    "---\nétat: ouvert\ndraft: true\n---\n",
    "---\n$schema: a.json\ndraft: true\n---\n",
    "---\n'title': x\n\"draft\": 'True'\n---\n",
    "---\n{title: x, draft: true}\n---\n",
    "--- {draft: yes}\n---\n",
    "<!-- one\ntwo -->\n\n<!-- three -->\n---\ndraft: true\n---\n",
    '---\ntitle: [unclosed\n  "draft": true\n---\n',
    "---\ntitle: never closed\ndraft: on # until Monday\n\n",
    "---\ndraft: true\ndraft: false\n---\n",
    "---\ndraft:\n  true\n---\n",
    "---\nlater: &later true\ndraft: *later\n---\n",
    "---\nusual: &usual\n  draft: true\n<<: *usual\n---\n",
    "\ufeff---\r\nDraft: !!bool true\r\n---\r\n",
    '+++\ntitle = "x"\ndraft = true\n+++\n',
    "Title: x\nDraft: true\n\n",
    "```markdown\n---\ndraft: true\n---\n",
    "Outage\n======\n\n:draft: true\n\n",
    "---\npublished: false\n---\n",
    "---\npublish: no\n---\n",
    'import A from "a"\n\nexport const metadata = {\n  title: "x",\n  draft: true,\n}\n\n',
    "---\npassword: tangerine\n---\n",
    "---\ndraft: true\nx: " + "[" * 600 + "\n---\n",
]
PUBLIC = [
    "---\ndraft: false\n---\n",
    "---\npublished: 2026-03-02\npublish: november\n---\n",
    "```js\nexport const meta = { draft: true }\n```\n\n",
    "---\ndraft: https://example.com/first\n---\n",
    "---\npull_request:\n  draft: true\n---\n",
    "---\ntitle: 'Open it, draft: true'\n---\n",
    "---\npassword: ''\nlevel: 2\n---\n",
    "---\ntitle: x\n---\n\n```yaml\ndraft: true\n```\n\n",
    "<!-- lint -->\n---\nétat: ouvert\n---\n",
]


def found(repo):
    return [document.path for document in repo.load().documents]


def test_a_draft_is_known_in_any_front_matter_and_nothing_else_is_taken_for_one(repo):
    assert [head for head in PRIVATE + PUBLIC if (marks := marks_of(head + TEXT)).draft or marks.password] == PRIVATE
    repo.write({f"retro/private-{n}.md": head + TEXT for n, head in enumerate(PRIVATE)})
    repo.write({f"retro/public-{n}.md": head + TEXT for n, head in enumerate(PUBLIC)})
    corpus = repo.write({"retro/private-wide.md": (PRIVATE[0] + TEXT).encode("utf-16")}).load()
    assert [document.path for document in corpus.documents] == [f"retro/public-{n}.md" for n in range(len(PUBLIC))]
    assert "private" not in repr(corpus)


def test_the_nearest_word_on_a_draft_holds(repo):
    published = "---\ndraft: false\n---\n" + TEXT
    repo.write({"retro/.meta.yml": "draft: true\n", "retro/old/.meta.yml": "draft: false\n"})
    repo.write({"retro/a.md": TEXT, "retro/b.md": published, "retro/new/c.md": TEXT, "retro/old/d.md": TEXT})
    assert found(repo) == ["retro/b.md", "retro/old/d.md"]


def test_include_does_not_bring_back_a_draft_or_what_the_site_hides(repo):
    repo.write({"docs/a.md": TEXT, "docs/b.md": PRIVATE[0] + TEXT, "docs/.c/d.md": TEXT, "docs/e.md": TEXT})
    assert found(repo.configure({"include": ["docs/", "!index.md"]}, draft_docs="e.md")) == ["docs/a.md"]


def test_a_password_in_a_trackers_url_is_dropped(repo):
    repo.write({"retros/a.md": "---\nissue: 12\n---\n" + TEXT})
    (issue,) = repo.configure({"issue_url": "https://ines:" + "tangerine@example.com/{issue}"}).load().issues
    assert issue.tracker_url == "https://example.com/12"


def test_a_level_is_a_password_only_on_a_site_that_encrypts(repo):
    repo.write({"docs/retro/a.md": "---\nlevel: staff\n---\n" + TEXT})
    assert found(repo.configure()) == ["docs/retro/a.md"]
    assert found(repo.configure(plugins=["retros", "encryptcontent"])) == []


def test_a_committed_file_that_gitignore_lists_is_withheld_unless_included(repo):
    repo.write({"retro/a.md": TEXT, "retro/b.md": TEXT, "old/retro/c.md": TEXT}).commit("2026-03-04T00:00:01Z")
    # One person's own list would make their site differ from everyone else's.
    repo.write({".gitignore": "b.md\nold/\n", ".git/info/exclude": "a.md\n"})
    assert found(repo) == ["retro/a.md"]
    assert found(repo.configure({"include": ["b.md"]})) == ["retro/b.md"]


@pytest.mark.parametrize(("on_disk", "written"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_the_same_however_its_accents_are_stored(repo, on_disk, written):
    repo.write({unicodedata.normalize(on_disk, f"retro/{name}.md"): TEXT for name in ("café", "thé", "a")})
    repo.write({".gitignore": unicodedata.normalize(written, "café.md\n")})
    repo.configure({"exclude": [unicodedata.normalize(written, "thé.md")]})
    assert found(repo) == ["retro/a.md"]
    repo.git("init")
    assert found(repo) == ["retro/a.md"]


def test_one_predicate_answers_for_files_that_exist_and_files_that_are_gone(repo):
    repo.write({".gitignore": "*.env\nscratch/\n", "AGENTS.md": PRIVATE[0], "src/a.py": "", "hr/a.py": ""})
    repo.configure({"exclude": ["hr/"]}, exclude_docs="inner/\n!.well-known/").git("init")
    tree = scan(project_settings(repo.root))
    kept_back = ["AGENTS.md", "hr/a.py", "hr/gone.py", "gone.env", "scratch/a/b.py", "docs/inner/a.md", "docs/.a/b.md"]
    shown = ["src/a.py", "src/gone.py", "inner/a.md", ".agents/a.md", "docs/.well-known/a.md"]
    assert [path for path in kept_back + shown if tree.withholds(path)] == kept_back


def test_nothing_is_read_through_a_linked_folder_that_leaves_the_root(repo):
    repo.write({"../outside/a.md": TEXT})
    (repo.root / "away").symlink_to(repo.root.parent / "outside")
    with pytest.raises(Refused, match="outside the root"):
        scan(project_settings(repo.root)).read("away/a.md")


def test_what_a_site_withholds_holds_from_a_folder_above_or_below_it(repo):
    repo.write({f"website/docs/retro/{name}.md": TEXT for name in "abc"}).git("init")
    repo.write({"website/mkdocs.yml": "site_name: A\nexclude_docs: b.md\nplugins: [retros: {exclude: [c.md]}]\n"})
    assert found(repo) == ["website/docs/retro/a.md"]
    assert [document.path for document in mkdocs_retros.load(repo.root / "website/docs").documents] == ["retro/a.md"]


def test_a_folders_draft_holds_for_every_kind_of_document(repo):
    record = "not_helpful:\n- summary: The quokkafish broke\n"
    repo.write({"wip/.meta.yml": "draft: true\n", "wip/specs/001-a/retrospective.yaml": record})
    repo.write({"wip/retro/PM-9 quokkafish": TEXT, "wip/retro/quokkafish.pdf": "%PDF", "retro/a.md": TEXT})
    assert found(repo) == ["retro/a.md"]
    assert "quokkafish" not in repr(repo.load())


def test_history_tells_nothing_of_a_deleted_draft_a_draft_in_yaml_or_a_drafts_image(repo):
    commit(repo, "01", "Sync (#12)", {"retro/0012-a.md": retro(), "sync.py": "1", "old.md": "# Old\n"})
    commit(repo, "02", "Quokkafish gone (#12)", {"retro/quokkafish.md": PRIVATE[0] + TEXT, "sync.py": "2"})
    commit(repo, "03", "Quokkafish record (#12)", {"specs/1-a/retrospective.yaml": "draft: true\n", "sync.py": "3"})
    commit(repo, "04", "Quokkafish image (#12)", {"retro/quokka fish.png": PNG})
    commit(repo, "05", "Show it", {"retro/b.md": PRIVATE[0] + TEXT + "![](quokka%20fish.png)\n"})
    commit(repo, "06", "Logo (#12)", {"logo.png": PNG + b"2"})
    repo.git("rm", "retro/quokkafish.md", "old.md")
    commit(repo, "07", "Tidy")
    corpus = linked(repo)
    (issue,) = corpus.corpus.issues
    assert subjects(issue) == ["Sync (#12)", "Logo (#12)"]
    assert {file.path for file in corpus.work.files_of(issue.key)} == {
        "retro/0012-a.md",
        "sync.py",
        "old.md",
        "logo.png",
    }


def test_include_overrules_a_folder_or_a_name_that_it_names_and_no_mark_in_the_file(repo):
    repo.write({f"retro/{name}.md": TEXT for name in ("a", "b.draft", "_drafts/c", "private/d")})
    repo.write({"retro/_drafts/e.md": "---\nprivate: true\n---\n" + TEXT})
    assert found(repo.configure({"include": ["retro/"]})) == ["retro/a.md"]
    named = ["retro/_drafts/", "*.draft.md"]
    assert found(repo.configure({"include": named})) == ["retro/_drafts/c.md", "retro/b.draft.md"]


def test_check_alone_lists_what_was_held_back_and_why(repo):
    repo.write({"retro/ignored.md": TEXT, "retro/_drafts/a.md": TEXT, "retro/b.md": PRIVATE[0] + TEXT})
    repo.write({"private/shopping.md": "Eggs.\n"}).commit("2026-03-04T00:00:01Z")
    repo.write({".gitignore": "ignored.md\n", "thoughts.md": THOUGHTS})
    notes = {note["path"]: note["message"] for note in json.loads(repo.retros("check", "--format", "json").stdout)}
    causes = {"retro/ignored.md": "git ignores", "retro/_drafts/a.md": "folder", "retro/b.md": "draft"}
    causes["thoughts.md"] = "does not track"
    assert notes.keys() == causes.keys()
    assert all(cause in notes[path] for path, cause in causes.items())
    assert "held-back" not in repo.retros("check", "--ignore", "held-back").stdout + repr(repo.load())
    assert "because its folder marks it" in repo.retros("check", "--explain", "retro/_drafts/a.md").stdout


def test_a_folder_of_retros_may_have_one_named_like_build_output(repo):
    repo.write({f"{to}/a.md": TEXT + f"\n{to}\n" for to in ("retros/build", "postmortems/vendor", "vendor/retros")})
    assert found(repo) == ["postmortems/vendor/a.md", "retros/build/a.md"]


def test_the_commits_of_a_draft_stay_out_once_it_is_published(repo):
    commit(repo, "01", "Quokkafish begun (#12)", {"_drafts/0012-a.md": retro()})
    (repo.root / "retro").mkdir()
    repo.git("mv", "_drafts/0012-a.md", "retro/")
    commit(repo, "02", "Publish (#12)")
    commit(repo, "03", "Quokkafish (#12)", {"retro/0012-a.md": retro().replace("---\n", "---\nstatus: draft\n", 1)})
    commit(repo, "04", "Publish again (#12)", {"retro/0012-a.md": retro()})
    assert subjects(linked(repo).issues["12"]) == ["Publish (#12)", "Publish again (#12)"]


def test_a_deleted_prompt_about_retros_costs_no_commit(repo):
    commit(repo, "01", "Sync (#12)", {"retro/0012-a.md": retro(), ".pi/prompts/retro.md": "Write the retro.\n"})
    repo.git("rm", ".pi/prompts/retro.md")
    commit(repo, "02", "Tidy")
    assert subjects(linked(repo).issues["12"]) == ["Sync (#12)"]
