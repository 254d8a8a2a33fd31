"""The benchmark: whole-process wall time, against plain Material building the same files in the same run."""

import argparse
import compileall
import importlib.util
import json
import os
import platform
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from pathlib import Path

import corpora

BIN = Path(sys.executable).parent
THEME = "site_name: Benchmark\ntheme: {name: material, font: false, features: [navigation.prune]}\n"
BASELINE = THEME + "markdown_extensions: [tables, pymdownx.superfences, pymdownx.highlight, pymdownx.tasklist, toc]\n"
OURS = THEME + "docs_dir: bench-pages\nplugins: [search, {retros: {git: true, rules: true}}]\n"
PLAIN, COLD, TENFOLD = "plain Material", "cold build", "ten times the corpus, cold"
SAVE, EDIT = "save to page, under serve", "build after one edit"
# As a share of plain Material's time; for ten times the corpus, as a multiple of our own cold build.
TARGETS = {
    SAVE: 0.08,
    COLD: 0.46,
    EDIT: 0.15,
    "build after one commit": 0.2,
    "retros check": 0.05,
    "retros digest": 0.05,
    "retros digest --about": 0.05,
    TENFOLD: 12,
}
MOST_MEGABYTES = {COLD: 500, TENFOLD: 1000}
PATIENCE_SECONDS = 300
# Between two saves, as between a person's: the browser has fetched the search index, and the server is idle.
PAUSE_SECONDS = 2
GIT = ["git", "-c", "gc.auto=0", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]


def write(folder, files):
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def git(folder, *args, check=True):
    return subprocess.run([*GIT, *args], cwd=folder, check=check, capture_output=True, text=True).stdout.strip()


def project(folder, files, original=None):
    """A site in a clone of `original`, or without one, in a repository with a generated history."""
    if original:
        git(original, "clone", "--no-checkout", ".", folder)
    else:
        git(folder.parent, "init", "--initial-branch=main", folder)
        with subprocess.Popen([*GIT, "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as importer:
            importer.stdin.writelines(corpora.history(files))
    git(folder, "read-tree", "HEAD")
    git(folder, "checkout-index", "--all", check=False)  # a mirror may lack its largest files
    print(f"{len(files)} documents, {git(folder, 'rev-list', '--count', 'HEAD')} commits", flush=True)
    return write(folder, [*files, ("mkdocs.yml", OURS), ("bench-pages/index.md", "# Home\n")])


def timed(folder, program, *args):
    """Seconds, and the peak megabytes of the largest process."""
    os.sync()  # or the last run's files would be written to disk on this run's time
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([BIN / program, *args], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status and program != "retros":
            log.seek(0)
            sys.exit(f"{program} failed in {folder}:\n{log.read().decode()[-2000:]}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def edit(file):
    """Add a friction item, the edit that the most pages depend on."""
    mark = f"mark{time.time_ns()}"
    with file.open("a", encoding="utf-8") as stream:
        stream.write(f"\n#### What caused friction (agent side)\n\n- `other` — {mark} was in the way.\n")
    return mark


def served(folder, program, file, page, rounds):
    """Seconds from saving a file until its new page is served, for each round."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(text, page=page):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and server.poll() is None:
            try:
                with urllib.request.urlopen(f"http://{address}/{page}", timeout=PATIENCE_SECONDS) as response:
                    if text.encode() in response.read():
                        return
            except OSError:
                pass
            time.sleep(0.03)
        sys.exit(f"{program} serve never served {page}")

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen([BIN / program, "serve", "-a", address], cwd=folder, **quiet)
    try:
        wait_for("</html>")
        for _ in range(rounds):
            wait_for("{", "search.json" if program == "zensical" else "search/search_index.json")
            time.sleep(PAUSE_SECONDS)
            start = time.perf_counter()
            wait_for(edit(file))
            yield time.perf_counter() - start, None
    finally:
        server.terminate()
        server.wait()


def weight(site):
    sizes = {path: path.stat().st_size for path in site.rglob("*") if path.is_file()}
    page = max(size for path, size in sizes.items() if path.suffix == ".html")
    return sum(sizes.values()), sizes[site / "search/search_index.json"], page


def first_retro(site):
    documents = json.loads((site / "retros/data.json").read_bytes())["documents"]
    return next(document for document in documents if document["kind"] == "retro" and document["path"].endswith(".md"))


def warm_cases(ours, retro):
    """Each case that follows the build after an edit, with its time."""
    git(ours, "add", retro["path"])
    git(ours, "commit", "--no-verify", "--no-gpg-sign", "-m", f"docs: add to {retro['title']}")
    yield "build after one commit", timed(ours, "mkdocs", "build")
    yield "retros check", timed(ours, "retros", "check")
    yield "retros digest", timed(ours, "retros", "digest")
    timed(ours, "retros", "digest", "--about", "a first question")  # no build makes its index
    yield "retros digest --about", timed(ours, "retros", "digest", "--about", retro["title"])


def as_page(path):
    """Where a document lies in the plain site."""
    return Path("docs", path.lstrip(".")).with_suffix(".md")


def measure(scratch, files, options):
    cache = scratch / "cache"
    os.environ.update(XDG_CACHE_HOME=str(cache), NO_MKDOCS_2_WARNING="1")
    pages = [(as_page(path), text) for path, text in files]
    plain = write(scratch / "plain", [*pages, ("mkdocs.yml", BASELINE)])
    has_history = options.folder and (options.folder / ".git").exists()
    ours = project(scratch / "ours", files, options.folder if has_history else None)
    results, zensical, weights = defaultdict(list), defaultdict(list), {}
    for _ in range(options.rounds):
        results[PLAIN].append(timed(plain, "mkdocs", "build"))
        weights[PLAIN] = weight(plain / "site")
        shutil.rmtree(cache, ignore_errors=True)
        results[COLD].append(timed(ours, "mkdocs", "build"))
        weights[COLD] = weight(ours / "site")
        retro = first_retro(ours / "site")
        page = as_page(retro["path"])
        edit(ours / retro["path"])
        results[EDIT].append(timed(ours, "mkdocs", "build"))
        for case, result in () if options.quick else warm_cases(ours, retro):
            results[case].append(result)
        if not options.no_zensical:
            zensical[COLD].append(timed(plain, "zensical", "build", "--clean"))
            edit(plain / page)
            zensical[EDIT].append(timed(plain, "zensical", "build"))
    saves = options.rounds + 2
    results[SAVE] = list(served(ours, "mkdocs", ours / retro["path"], retro["url"], saves))
    if not options.no_zensical:
        url = f"{page.relative_to('docs').with_suffix('').as_posix()}/"
        zensical[SAVE] = list(served(plain, "zensical", plain / page, url, saves))
    if not (options.no_tenfold or options.quick):
        large = project(scratch / "large", list(corpora.tenfold(files)))
        results[TENFOLD].append(timed(large, "mkdocs", "build"))
        weights[TENFOLD] = weight(large / "site")
    return results, zensical, weights


def medians(results):
    return {case: statistics.median(time for time, _ in runs) for case, runs in results.items()}


def report(results, zensical, weights, sources):
    """Print the tables, and say whether every target holds."""
    seconds, held = medians(results), True
    peer = {case: f"{time / seconds[PLAIN]:.3f}" for case, time in medians(zensical).items()}
    print("\n| Case | Seconds | Ratio | Zensical | Target | Peak MB |\n| --- | --- | --- | --- | --- | --- |")
    for case in filter(results.get, (PLAIN, *TARGETS)):
        runs = results[case]
        ratio, peak = seconds[case] / seconds[COLD if case == TENFOLD else PLAIN], max(size or 0 for _, size in runs)
        holds = ratio <= TARGETS.get(case, ratio) and peak <= MOST_MEGABYTES.get(case, peak)
        held &= holds
        target = f"{TARGETS.get(case, '')}{'' if holds else ' MISSED'}"
        print(f"| {case} | {seconds[case]:.2f} | {ratio:.3f} | {peer.get(case, '')} | {target} | {round(peak) or ''} |")
    print("\n| Case | Site / sources | Search index / sources | Largest page, KB |\n| --- | --- | --- | --- |")
    for case, (site, index, page) in weights.items():
        size = sources * (10 if case == TENFOLD else 1)
        print(f"| {case} | {site / size:.1f} | {index / size:.2f} | {page / 1000:.0f} |")
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a folder of retros; by default one is generated")
    parser.add_argument("--quick", action="store_true", help="one round of the save, the cold build and the edit")
    parser.add_argument("--rounds", type=int, help="3 by default")
    parser.add_argument("--no-tenfold", action="store_true", help="skip the build of ten times the corpus")
    parser.add_argument("--no-zensical", action="store_true", help="skip Zensical, which has no target")
    options = parser.parse_args()
    options.rounds = options.rounds or (1 if options.quick else 3)
    # An installed package has its bytecode, as the peers do.
    compileall.compile_dir(Path(importlib.util.find_spec("mkdocs_retros").origin).parent, quiet=1)
    if options.folder:
        # Read by another process: a child's peak memory starts at its parent's.
        exported = json.loads(subprocess.check_output([BIN / "retros", "export", options.folder]))
        paths = [document["path"] for document in exported["documents"]]
        files = [(path, (options.folder / path).read_text("utf-8", "replace")) for path in paths]
    else:
        files = list(corpora.generated())
    sources = sum(len(text.encode()) for _, text in files)
    print(f"{sources / 1e6:.1f} MB; {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        measured = measure(Path(scratch), files, options)
    sys.exit(not report(*measured, sources))


if __name__ == "__main__":
    main()
