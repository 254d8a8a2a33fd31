import functools
import http.server
import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright
from support import PROJECT, Repo

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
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
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def publish(tmp_path_factory, browser):
    """Build a repository and serve it on loopback under a sub-path. Gives the site's URL and its folder."""
    www = tmp_path_factory.mktemp("www")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=www))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def publish(name, files=None, features=(), **config):
        repo = Repo(tmp_path_factory.mktemp(name) / "shop")
        if files is None:
            shutil.copytree(PROJECT / "docs/example/packages", repo.root / "packages")
        url = f"http://127.0.0.1:{server.server_port}/{name}/"
        theme = {"name": "material", "font": False, "features": list(features), "palette": PALETTE}
        repo.write(files or {}).configure(site_url=url, theme=theme, **config)
        repo.run("mkdocs", "build", "--strict", "-d", www / name)
        return url, www / name

    yield publish
    server.shutdown()


@pytest.fixture(scope="session")
def plain(publish):
    return publish("plain")[0]


@pytest.fixture(scope="session")
def instant(publish):
    return publish("instant", features=["navigation.instant", "navigation.tracking"])[0]


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if the console shows an error, or if anything is asked of another host."""
    contexts, errors = [], []

    def visit(url, width=1440, scheme="light", **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, color_scheme=scheme, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.route(lambda url: not url.startswith(("http://127.0.0.1", "file:", "blob:")), answer_elsewhere)
        page.goto(url)
        return page

    def answer_elsewhere(route):
        # Material fetches Mermaid for authors' own diagrams, which is no asset of ours.
        if "mermaid" in route.request.url:
            route.fulfill(
                content_type="text/javascript", body="mermaid={initialize(){},render:()=>new Promise(()=>{})}"
            )
        else:
            errors.append(f"asked for {route.request.url}")
            route.abort()

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
