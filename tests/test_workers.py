import logging
import os
import sys
from functools import partial

import pytest
from support import retro, shop

from mkdocs_retros.workers import Worker

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

NOTE_FORKS = "import os, pathlib\nos.register_at_fork(before=pathlib.Path(__file__).with_name('forked').touch)\n"
DIE = "os.register_at_fork(after_in_child=lambda: os._exit(1))\n"
THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"


@pytest.fixture
def no_fork(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setattr("mkdocs_retros.workers._can_fork", lambda: False)


def test_without_a_fork_a_task_still_runs_in_another_process(no_fork):
    with Worker(partial(iter, os.getpid, None)) as worker:
        assert next(iter(worker)) != os.getpid()


def test_without_a_fork_workers_read_what_one_process_does(repo, monkeypatch, caplog, no_fork):
    alone = shop(repo).configure({"cache": False}).load()
    monkeypatch.setenv("RETROS_WORKERS", "2")
    with caplog.at_level(logging.INFO):
        assert repo.load() == alone
    assert "a worker failed" not in caplog.text


def test_a_worker_that_cannot_start_is_logged_and_its_files_are_still_read(repo, monkeypatch, caplog, no_fork):
    repo.write({f"retro/000{n}-a.md": retro(n, "No worker") for n in (1, 2)})
    monkeypatch.setenv("RETROS_WORKERS", "2")
    monkeypatch.setattr(sys, "executable", str(repo.root / "no-python"))
    with caplog.at_level(logging.INFO):
        assert len(repo.load().documents) == 2
    assert "a worker failed (FileNotFoundError" in caplog.text


@only_linux
def test_the_site_is_the_same_when_a_fork_works_dies_or_would_be_unsafe(repo, monkeypatch):
    shop(repo).configure(hooks=["hook.py"]).write({"hook.py": NOTE_FORKS})
    monkeypatch.setenv("RETROS_WORKERS", "1")
    alone, forked = repo.build("alone").contents(), repo.root / "forked"
    assert not forked.exists()
    monkeypatch.setenv("RETROS_WORKERS", "2")
    for hook, forks in (("", True), (DIE, True), (THREAD, False)):
        assert repo.write({"hook.py": NOTE_FORKS + hook}).build("together").contents() == alone
        assert forked.exists() == forks
        forked.unlink(missing_ok=True)


def test_a_fault_in_a_template_that_a_fork_draws_is_reported_with_its_line(repo, monkeypatch):
    monkeypatch.setenv("RETROS_WORKERS", "2")
    shop(repo).configure(theme={"name": "material", "custom_dir": "overrides"})
    repo.write({"overrides/retros/issue.html": "<h1>{{ title }}</h1>\n{{ title | no_such_filter }}\n"})
    said = repo.run("mkdocs", "build", status=1).stderr
    assert "issue.html:2" in said
