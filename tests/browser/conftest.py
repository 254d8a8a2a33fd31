import functools
import http.server
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from support import PROJECT, Repo

expect.set_options(timeout=30_000)

# The first has no windows to draw, and loads a page for a third of the work.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
OURS = ("http://127.0.0.1", "file:", "blob:", "data:")
# Material fetches Mermaid for authors' own diagrams, unless it finds one. `test_mermaid.py` has the real library.
IDLE_MERMAID = "window.mermaid ??= {initialize() {}, render: () => new Promise(() => {})}"
RULES = "# Rules\n\n- Check the tide table before a booking is confirmed.\n- Load fixtures with `scripts/seed.py`.\n"
PALETTE = [
    {
        "media": "(prefers-color-scheme: light)",
        "scheme": "default",
        "toggle": {"icon": "material/brightness-7", "name": "Dark"},
    },
    {
        "media": "(prefers-color-scheme: dark)",
        "scheme": "slate",
        "toggle": {"icon": "material/brightness-4", "name": "Light"},
    },
]


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, *LOOPBACK_ONLY, "--disable-gpu"])


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Build some files, or a `Repo`, and serve the site on loopback under a sub-path. Gives its URL and its folder.

    Every page of a site with `search` indexes the whole site in the browser, so it is off unless asked for.
    """
    www = tmp_path_factory.mktemp("www")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=www))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def publish(name, files, features=(), search=False, retros=None, **config):
        repo = files if isinstance(files, Repo) else Repo(tmp_path_factory.mktemp(name) / "shop").write(files)
        url = f"http://127.0.0.1:{server.server_port}/{name}/"
        theme = {"name": "material", "font": False, "features": list(features), "palette": PALETTE}
        plugins = [{"retros": retros or {}}]
        if search:
            plugins.insert(0, "search")
        repo.configure(site_url=url, theme=theme, **{"plugins": plugins} | config)
        repo.run("mkdocs", "build", "--strict", "-d", www / name)
        return url, www / name

    yield publish
    server.shutdown()


@pytest.fixture(scope="session")
def example(publish, tmp_path_factory):
    """The manual's whole example, with a history and some rules, so that it has every kind of page."""
    repo = Repo(tmp_path_factory.mktemp("example") / "shop")
    shutil.copytree(PROJECT / "docs/example", repo.root, dirs_exist_ok=True)
    repo.write({"AGENTS.md": RULES, "scripts/seed.py": "pass\n"}).commit("2026-06-29T10:00:01Z")
    (repo.root / "scripts/seed.py").unlink()
    return publish("plain", repo.commit("2026-06-30T10:00:01Z"), retros={"git": True, "rules": True})


@pytest.fixture(scope="session")
def plain(example):
    return example[0]


@pytest.fixture(scope="session")
def instant(publish, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("instant") / "shop")
    shutil.copytree(PROJECT / "docs/example/packages", repo.root / "packages")
    return publish("instant", repo, features=["navigation.instant", "navigation.tracking"])[0]


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if the console shows an error, or if anything is asked of another host."""
    contexts, errors = [], []

    def note_error(message):
        if message.type == "error":
            errors.append(message.text)

    def note_stranger(request):
        if not request.url.startswith(OURS):
            errors.append(f"asked for {request.url}")

    def visit(url, width=1440, scheme="light", **options):
        viewport = {"width": width, "height": 900}
        contexts.append(browser.new_context(viewport=viewport, color_scheme=scheme, reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(IDLE_MERMAID)
        page.on("console", note_error)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", note_stranger)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
