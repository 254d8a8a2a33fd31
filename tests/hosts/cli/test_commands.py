import csv
import io
import json
import shlex
import socket
import subprocess
import urllib.request

import pytest
import yaml
from support import BIN, PROJECT, Built, Repo, retro

DOUBTFUL = {"retro/0012-a.md": retro(friction=["`missing-contxt` — we did not look."])}


def test_build_makes_a_site_of_a_bare_folder_and_writes_nothing_else(repo):
    said = repo.write(DOUBTFUL).retros("build", "--strict", "-d", "../site").stderr
    assert "also publishes" not in said
    site = Built(repo.root.parent / "site")
    assert "Retry the sync" in site.article("").text
    assert site.dead_links() == []
    assert Built(repo.root).files.keys() == DOUBTFUL.keys()


@pytest.mark.parametrize(
    "command",
    [
        "check nowhere",
        "check --ignore no-such-code",
        "export --format markdown",
        "build -d retro",
        "new Sprint 14",
        "new Sprint --stage Ship",
        "export --bom",
        "serve -a 127.0.0.1:99999",
    ],
)
def test_wrong_use_ends_with_status_2(repo, command):
    repo.write(DOUBTFUL).retros(*command.split(), status=2)
    assert Built(repo.root).files.keys() == DOUBTFUL.keys()


def test_check_fails_on_an_error_and_when_strict_on_a_warning(repo):
    said = repo.write(DOUBTFUL).retros("check").stdout
    assert said.startswith("retro/0012-a.md:20: warning unknown-label: ")
    assert "missing-context" in said
    repo.retros("check", "--strict", status=1)
    repo.write({"retro/b.md": bytes(range(256))}).retros("check", status=1)


def test_check_prints_json_and_github_annotations(repo):
    Repo(repo.root / "a,b").write(DOUBTFUL)
    (found,) = json.loads(repo.retros("check", "a,b", "--format", "json").stdout)
    assert (found["path"], found["line"], found["code"]) == ("retro/0012-a.md", 20, "unknown-label")
    said = repo.retros("check", "a,b", "--format", "github", env={"GITHUB_WORKSPACE": str(repo.root)}).stdout
    assert said.startswith("::warning file=a%2Cb/retro/0012-a.md,line=20,title=unknown-label::")


def test_a_code_is_silenced_everywhere_or_in_some_files(repo):
    repo.write(DOUBTFUL).retros("check", "--strict", "--ignore", "unknown-label")
    repo.retros("check", "--strict", "--ignore", "unknown-label:plans/", status=1)
    repo.configure({"ignore": ["unknown-label:retro/"]}).retros("check", "--strict")


def test_the_pre_commit_hook_runs_the_check(repo):
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    assert hook["pass_filenames"] is False
    repo.write({"retro/b.md": bytes(range(256))}).run(*shlex.split(hook["entry"]), status=1)


def test_the_export_has_every_promised_key(repo):
    data = repo.write(DOUBTFUL | {"plans/0012-a.md": "# Plan: #12\n\n## Goal\n\nRetry.\n"}).export()
    assert data["schema_version"] == 1
    assert data.keys() >= {"documents", "issues", "themes", "diagnostics"}
    keys = "path url kind title package issue date stages wins frictions changes actions steps updates"
    assert all(document.keys() >= set(keys.split()) for document in data["documents"])
    assert data["documents"][1]["stages"][0].keys() >= {"name", "line", "stated_at", "at", "at_source"}
    assert data["documents"][1]["frictions"][0].keys() >= {"line", "text", "labels", "side", "caught_by", "impact"}
    assert (data["issues"][0]["key"], data["issues"][0]["url"]) == ("12", "retros/issues/12/")


def test_csv_has_a_row_for_each_item_and_no_formula(repo):
    repo.write({"retro/0012-a.md": retro(friction=['`other` — a "b", c.', "`rabbit-hole` — =SUM(A1) was run."])})
    rows = list(csv.DictReader(io.StringIO(repo.retros("export", "--format", "csv", "-o", "-").stdout)))
    assert [(row["labels"], row["text"]) for row in rows] == [
        ("other", 'a "b", c.'),
        ("rabbit-hole", "'=SUM(A1) was run."),
    ]


def test_the_mark_for_excel_is_written_only_when_asked_for(repo):
    plain = repo.write(DOUBTFUL).retros("export", "--format", "csv").stdout
    assert plain.startswith("path,")
    assert repo.retros("export", "--format", "csv", "--bom").stdout == "\ufeff" + plain


def test_the_served_digest_states_its_charset(repo):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [BIN / "retros", "serve", "-a", address]
    with subprocess.Popen(command, cwd=repo.write(DOUBTFUL).root, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Serving on" in line for line in server.stderr)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://{address}/retros/digest.md", timeout=60) as reply:
                assert reply.headers.get_content_charset() == "utf-8"
        finally:
            server.terminate()
