"""However a build is run, it gives the same site."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import retro, shop


def environment(repo, cache, workers, seed):
    return {"XDG_CACHE_HOME": str(repo.root.parent / cache), "RETROS_WORKERS": workers, "PYTHONHASHSEED": seed}


def test_cold_warm_serial_parallel_and_simultaneous_builds_give_the_same_bytes(repo):
    shop(repo).configure().commit("2026-04-03T00:00:01Z")
    serial = repo.build("serial", env=environment(repo, "a", "1", "1")).contents()
    with ThreadPoolExecutor() as threads:
        at_once = list(threads.map(lambda seed: repo.build(seed, env=environment(repo, "b", "2", seed)), "23"))
    for site in (*at_once, repo.build("warm", env=environment(repo, "b", "1", "4"))):
        assert site.contents() == serial


def test_an_edit_and_a_deletion_reach_every_page_that_depends_on_them(repo, monkeypatch):
    before = shop(repo).configure().build("before")
    repo.write({"docs/retro/0014-labels.md": retro(14, "Labels", friction=["`rabbit-hole` — a walrus."])})
    (repo.root / ".agents/retros/0015-tax.md").unlink()
    warm = repo.build("warm")
    backlinked = "retros/files/notes/retro/0013-café-menu/"
    assert "Linked from" in before.article(backlinked).text
    assert "Linked from" not in warm.article(backlinked).text
    assert "a walrus" in warm.article("retros/friction/rabbit-hole/").text
    monkeypatch.setenv("XDG_CACHE_HOME", str(repo.root.parent / "empty"))
    assert warm.contents() == repo.build("cold").contents()


@pytest.mark.parametrize("script", [None, "exit 1", "echo cannot start"])
def test_the_work_of_a_worker_that_cannot_start_is_done_anyway(repo, monkeypatch, script):
    expected = shop(repo).configure({"cache": False}).load()
    python = repo.root.parent / "python"
    if script:
        python.write_text(f"#!/bin/sh\n{script}\n")
        python.chmod(0o700)
    monkeypatch.setenv("RETROS_WORKERS", "2")
    monkeypatch.setattr(sys, "executable", str(python))
    assert repo.load() == expected


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("ci", "shown"), [("", True), ("true", False)])
def test_a_long_task_shows_progress_on_a_terminal_but_not_in_ci(repo, ci, shown):
    every_task_is_long = "from mkdocs_retros.hosts import cli, common; common.QUIET_SECONDS = 0; cli.main()"
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", every_task_is_long, "check", shop(repo).root]
    subprocess.run(command, stderr=terminal, env=os.environ | {"CI": ci}, check=True)
    os.close(terminal)
    said = b""
    with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # how Linux ends a terminal's output
        while chunk := stream.read(4096):
            said += chunk
    assert b"5 retros" in said
    assert (b"Reading 2 of" in said) == shown
