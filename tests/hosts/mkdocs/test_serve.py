"""Real servers on loopback."""

import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from support import BIN, PNG, retro

PATIENCE = 90
# A new number each time that the theme draws a page.
ENDING = re.compile(r"Second ending \d+")


@contextmanager
def serving(repo, *command):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def sees(url, text="", status=200):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and server.poll() is None:
            connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
            try:
                connection.request("GET", url)
                answer = connection.getresponse()
                if answer.status == status and text in (body := answer.read().decode(errors="replace")):
                    return body
            except OSError:
                pass
            finally:
                connection.close()
            time.sleep(0.1)
        raise AssertionError(f"{url} never had {text!r}\n{(repo.root / 'log.txt').read_text()}")

    # The log is a text file in the repository, where each rebuild could set off the next.
    with (repo.root / "log.txt").open("w") as log:
        arguments = [BIN / command[0], *command[1:], "-a", f"127.0.0.1:{port}"]
        server = subprocess.Popen(arguments, cwd=repo.root, stdout=log, stderr=log)
    try:
        yield sees
    finally:
        server.send_signal(signal.SIGINT)
        try:
            server.wait(5)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def test_mkdocs_serve_follows_the_sources_and_nothing_else(repo, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH")  # the time of day must not keep a page from being reused
    repo.write({"api/retro/0012-a.md": retro(more="![Trace](trace.png)\n")})
    theme = {"name": "material", "font": False, "custom_dir": "own"}
    repo.write({"own/end.html": "First ending"})
    repo.configure(site_url="https://example.com/shop/", repo_url="https://github.com/acme/shop", theme=theme)
    repo.commit("2026-03-04T00:00:01Z")
    with serving(repo, "mkdocs", "serve") as sees:
        sees("/shop/retros/issues/12/", "the cache was cold")
        repo.write({"api/retro/0012-a.md": retro(friction=["`other` — a walrus."], more="![Trace](trace.png)\n")})
        sees("/shop/retros/issues/12/", "a walrus")
        sees("/shop/retros/friction/other/", "a walrus")

        repo.write({"web/new/retro/0013-b.md": retro(13, "Second thoughts", more="As in #12.\n")})
        sees("/shop/retros/issues/12/", "Second thoughts")
        (repo.root / "web/new/retro/0013-b.md").unlink()
        sees("/shop/retros/issues/13/", status=404)
        assert "Second thoughts" not in sees("/shop/retros/issues/12/")

        repo.write({"api/retro/trace.png": PNG})
        sees("/shop/retros/files/api/retro/trace.png")
        repo.write({"docs/guide.md": "# A new guide\n"})
        sees("/shop/retros/issues/12/", "A new guide")
        repo.write({"notes.md": "---\nkind: retro\n---\n\n# Declared\n\n## What went well\n\n- Tea.\n"})
        sees("/shop/retros/files/notes/", "Tea.")
        assert "a walrus" in sees("/shop/retros/files/api/retro/0012-a/", "A new guide")  # a page that was reused

        repo.write({"api/retro/0012-a.md": retro(more="See [the script](../run.sh).\n")})
        sees("/shop/retros/health/", "run.sh")
        repo.write({"api/run.sh": ""})
        sees("/shop/retros/files/api/retro/0012-a/", "https://github.com/acme/shop/blob/main/api/run.sh")
        repo.git("add", "api")
        repo.git("commit", "-m", "Retry once more (#12)", when="2026-03-05T00:00:01Z")
        sees("/shop/retros/data.json", "Retry once more")

        repo.write(
            {"own/main.html": '{% extends "base.html" %}{% block footer %}{% include "end.html" %}{% endblock %}'}
        )
        sees("/shop/retros/issues/12/", "First ending")
        repo.write({"own/end.html": "Second ending {{ range(10**9) | random }}."})
        drawn = sees("/shop/retros/files/notes/", "Second ending")
        repo.write({"api/retro/0012-a.md": retro(more="One more word.\n")})
        sees("/shop/retros/files/api/retro/0012-a/", "One more word.")
        assert ENDING.search(drawn)[0] in sees("/shop/retros/files/notes/")

        builds = (repo.root / "log.txt").read_text().count("Building documentation...")
        repo.write({"api/unrelated.py": ""}).git("add", "-A")
        time.sleep(3)  # long enough for the watcher to look at everything twice
        assert (repo.root / "log.txt").read_text().count("Building documentation...") == builds


def test_retros_serve_opens_on_the_overview_of_a_bare_folder(repo):
    with serving(repo, "retros", "serve") as sees:
        sees("/", "retros new")
        repo.write({"retro/0012-a.md": retro()})
        sees("/", "Retry the sync")
