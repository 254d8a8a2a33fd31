import logging
import sys

from support import retro


def test_a_worker_that_cannot_start_is_logged_and_its_files_are_still_read(repo, monkeypatch, caplog):
    repo.write({f"retro/000{n}-a.md": retro(n, "No worker") for n in (1, 2)})
    monkeypatch.setenv("RETROS_WORKERS", "2")
    monkeypatch.setattr(sys, "executable", str(repo.root / "no-python"))
    with caplog.at_level(logging.INFO):
        assert len(repo.load().documents) == 2
    assert "a worker failed (FileNotFoundError" in caplog.text
