"""Real servers on loopback."""

import json
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import quote

import pytest
from support import BIN, PNG, Built, retro, shop

PATIENCE = 60
RELOADER = re.compile(r"<script>\nvar livereload.*?livereload\((\d+), \d+\);\n</script>", re.DOTALL)
LOOK_OFTEN = "from mkdocs_retros.hosts.mkdocs import watcher\nwatcher.SECONDS_BETWEEN_SCANS = 0.1\n"
LIST_DRAWN = """
def on_post_page(html, page, **_):
    with open("../drawn", "a") as drawn:
        print(page.url, file=drawn)
"""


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
            time.sleep(0.03)
        raise AssertionError(f"{url} never had {text!r}\n{(repo.root / 'log.txt').read_text()}")

    sees.origin = f"http://127.0.0.1:{port}"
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


def test_mkdocs_serve_follows_the_sources_and_nothing_else(repo):
    repo.write({"api/retro/0012-a.md": retro(more="![Trace](trace.png)\n")})
    theme = {"name": "material", "font": False, "custom_dir": "own"}
    repo.write({"own/end.html": "First ending", "hook.py": LOOK_OFTEN})
    repo.configure(
        hooks=["hook.py"], site_url="https://example.com/shop/", repo_url="https://github.com/acme/shop", theme=theme
    )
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
        assert "a walrus" in sees("/shop/retros/files/api/retro/0012-a/", "A new guide")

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
        repo.write({"own/end.html": "Second ending"})
        sees("/shop/retros/files/notes/", "Second ending")

        builds = (repo.root / "log.txt").read_text().count("Building documentation...")
        repo.write({"api/unrelated.py": ""}).git("add", "-A")
        time.sleep(1)  # long enough for the watcher to look at everything twice
        assert (repo.root / "log.txt").read_text().count("Building documentation...") == builds


def test_retros_serve_opens_on_the_overview_of_a_bare_folder_and_its_navigation_follows_an_edit(repo):
    with serving(repo, "retros", "serve") as sees:
        sees("/", "retros new")
        repo.write({"retro/0012-a.md": retro()})
        assert 'href="retros/actions/" class="md-nav' not in sees("/", "Retry the sync")
        repo.write({"retro/0012-a.md": retro(more="### Action items\n\n- [ ] Warm the cache.\n")})
        sees("/", 'href="retros/actions/" class="md-nav')


@pytest.mark.parametrize("directory_urls", [True, False])
def test_a_save_draws_only_what_is_asked_for_and_that_equals_the_built_site(repo, directory_urls):
    nav = ["index.md", "guide.md", {"Named": "retro/0014-labels.md"}, {"Retros": "retros/index.md"}]
    shop(repo).write({"hook.py": LIST_DRAWN, "docs/index.md": "# Shop\n\n[One](retros/issues/12.md)\n"})
    repo.configure(hooks=["hook.py"], use_directory_urls=directory_urls, **({"nav": nav} if directory_urls else {}))
    drawn, page = repo.root.parent / "drawn", "retros/issues/12" + ("/" if directory_urls else ".html")
    with serving(repo, "mkdocs", "serve") as sees:
        epoch = RELOADER.search(sees(f"/{page}"))[1]
        drawn.unlink()
        repo.write({"packages/api/docs/retro/0012-retry.md": retro(friction=["`brand-new` — a walrus."])})
        sees(f"/livereload/{epoch}/1")
        sees(f"/{page}", "a walrus")
        assert [url for url in drawn.read_text().split() if url.startswith("retros/")] == [page]

        with (repo.root / "mkdocs.yml").open() as usual:
            repo.write({"built.yml": f"{usual.read()}site_url: {sees.origin}/\n"})
        repo.run("mkdocs", "build", "--strict", "-f", "built.yml", "-d", "../site")
        for name, built in Built(repo.root.parent / "site").contents().items():
            if name.startswith(("assets/", "sitemap")):
                continue
            served, built = RELOADER.sub("", sees(f"/{quote(name)}")), built.decode(errors="replace")
            if name == "search/search_index.json":
                served, built = (sorted(map(str, json.loads(index)["docs"])) for index in (served, built))
            assert served == built, name
        assert f"/{page}</loc>" in sees("/sitemap.xml")
    assert "WARNING" not in (repo.root / "log.txt").read_text()


def test_a_page_that_is_withheld_goes_from_everywhere_and_its_tab_recovers_when_it_returns(repo):
    public = retro(13, "Walrus", friction=["`other` — a walrus."])
    repo.write({"retro/0012-a.md": retro(), "retro/0013-b.md": public}).configure()
    everywhere = ("/search/search_index.json", "/retros/data.json", "/retros/feed.xml", "/retros/explore/items.js")
    with serving(repo, "mkdocs", "serve") as sees:
        sees("/retros/files/retro/0013-b/")
        repo.write({"retro/0013-b.md": public + "More.\n"})
        sees("/retros/files/retro/0013-b/", "More.")
        assert all("alrus" in sees(url) for url in everywhere)
        repo.write({"retro/0013-b.md": public.replace("---\n", "---\ndraft: true\n", 1)})
        epoch = RELOADER.search(sees("/retros/files/retro/0013-b/", status=404))[1]
        assert not any("alrus" in sees(url) for url in everywhere)
        repo.write({"retro/0013-b.md": public})
        assert int(sees(f"/livereload/{epoch}/1")) > int(epoch)
        sees("/retros/files/retro/0013-b", status=302)
        sees("/retros/files/retro/0013-b/", "Walrus")


def test_a_plugin_that_cannot_take_a_page_after_the_build_gets_whole_builds(repo):
    hook = "pool = []\ndef on_pre_build(**_): pool.append('Pooled')\ndef on_post_build(**_): pool.clear()\n"
    repo.write({"retro/0012-a.md": retro(), "hook.py": f"{hook}def on_post_page(html, **_): return html + pool[0]\n"})
    with serving(repo.configure(hooks=["hook.py"]), "mkdocs", "serve") as sees:
        sees("/retros/issues/12/", "Pooled")
        repo.write({"retro/0012-a.md": retro(friction=["`other` — a walrus."])})
        assert "Pooled" in sees("/retros/issues/12/", "a walrus")


def test_a_fault_in_a_template_is_reported_with_its_line_and_the_page_comes_once_it_is_mended(repo):
    repo.write({"retro/0012-a.md": retro(), "own/retros/issue.html": "<h1>First</h1>"})
    repo.configure(theme={"name": "material", "font": False, "custom_dir": "own"})
    log = repo.root / "log.txt"
    with serving(repo, "mkdocs", "serve") as sees, ThreadPoolExecutor(1) as tab:
        epoch = RELOADER.search(sees("/retros/issues/12/", "First"))[1]
        repo.write({"own/retros/issue.html": "<h1>\n{{ title | no_such_filter }}</h1>"})
        sees(f"/livereload/{epoch}/1")
        waiting = tab.submit(sees, "/retros/issues/12/", "Mended")
        while "An error happened" not in log.read_text() and not waiting.done():
            time.sleep(0.05)
        repo.write({"own/retros/issue.html": "<h1>Mended</h1>"})
        waiting.result()
    assert "issue.html:2" in log.read_text()
