"""The benchmark: whole-process wall time, against plain Material building the same files in the same run."""

import argparse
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
OURS = THEME + "docs_dir: pages\nplugins: [search, retros]\n"
PLAIN, COLD, TENFOLD = "plain Material", "cold build", "ten times the corpus, cold"
# As a share of plain Material's time; for ten times the corpus, as a multiple of our own cold build.
TARGETS = {
    COLD: 0.6,
    "build after one edit": 0.35,
    "serve, save to page": 0.2,
    "retros check": 0.1,
    "retros digest": 0.1,
    TENFOLD: 12,
}
MOST_MEGABYTES = {COLD: 500, TENFOLD: 1500}
PATIENCE_SECONDS = 300


def write(folder, files):
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def project(folder, files):
    """A repository with a commit, so that the pass over the history is measured too."""
    write(folder, [*files, ("mkdocs.yml", OURS), ("pages/index.md", "# Home\n"), (".gitignore", "site/\n")])
    for command in ("init -q", "add -A", "-c user.name=Bench -c user.email=bench@example.com commit -qm Start"):
        subprocess.run(["git", "-c", "gc.auto=0", *command.split()], cwd=folder, check=True)
    return folder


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


def served(folder, file, page, rounds):
    """Seconds from saving a file until its new page is served, for each round."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                with urllib.request.urlopen(f"http://{address}/{page}") as response:
                    if text.encode() in response.read():
                        return
            except OSError:
                pass
            time.sleep(0.03)
        sys.exit("mkdocs serve never served the page")

    server = subprocess.Popen([BIN / "mkdocs", "serve", "-q", "-a", address], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        wait_for("</html>")
        for _ in range(rounds):
            time.sleep(1.3)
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


def measure(scratch, files, rounds, with_tenfold):
    cache = scratch / "cache"
    os.environ.update(XDG_CACHE_HOME=str(cache), NO_MKDOCS_2_WARNING="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peers do
    pages = [(f"docs/{Path(path.lstrip('.')).with_suffix('.md')}", text) for path, text in files]
    plain, ours = write(scratch / "plain", [*pages, ("mkdocs.yml", BASELINE)]), project(scratch / "ours", files)
    results, weights = defaultdict(list), {}
    timed(ours, "mkdocs", "build")
    exported = json.loads((ours / "site/retros/data.json").read_bytes())
    retro = next(
        document
        for document in exported["documents"]
        if document["kind"] == "retro" and document["path"].endswith(".md")
    )
    for _ in range(rounds):
        results[PLAIN].append(timed(plain, "mkdocs", "build"))
        weights[PLAIN] = weight(plain / "site")
        results["Zensical"].append(timed(plain, "zensical", "build", "--clean"))
        shutil.rmtree(cache)
        results[COLD].append(timed(ours, "mkdocs", "build"))
        weights[COLD] = weight(ours / "site")
        edit(ours / retro["path"])
        results["build after one edit"].append(timed(ours, "mkdocs", "build"))
        results["retros check"].append(timed(ours, "retros", "check"))
        results["retros digest"].append(timed(ours, "retros", "digest"))
    results["serve, save to page"] = list(served(ours, ours / retro["path"], retro["url"], rounds + 2))
    if with_tenfold:
        large = project(scratch / "large", corpora.tenfold(files))
        results[TENFOLD].append(timed(large, "mkdocs", "build"))
        weights[TENFOLD] = weight(large / "site")
    return results, weights


def report(results, weights, sources):
    """Print the tables, and say whether every target holds."""
    seconds = {case: statistics.median(time for time, _ in runs) for case, runs in results.items()}
    held = True
    print("\n| Case | Seconds | Ratio | Target | Peak MB |\n| --- | --- | --- | --- | --- |")
    for case, runs in results.items():
        ratio, peak = seconds[case] / seconds[COLD if case == TENFOLD else PLAIN], max(size or 0 for _, size in runs)
        holds = ratio <= TARGETS.get(case, ratio) and peak <= MOST_MEGABYTES.get(case, peak)
        held &= holds
        target = f"{TARGETS.get(case, '')}{'' if holds else ' MISSED'}"
        print(f"| {case} | {seconds[case]:.2f} | {ratio:.3f} | {target} | {round(peak) or ''} |")
    print("\n| Case | Site / sources | Search index / sources | Largest page, KB |\n| --- | --- | --- | --- |")
    for case, (site, index, page) in weights.items():
        size = sources * (10 if case == TENFOLD else 1)
        print(f"| {case} | {site / size:.1f} | {index / size:.2f} | {page / 1000:.0f} |")
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a folder of retros; by default one is generated")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-tenfold", action="store_true", help="skip the build of ten times the corpus")
    options = parser.parse_args()
    if options.folder:
        # Read by another process: a child's peak memory starts at its parent's.
        exported = json.loads(subprocess.check_output([BIN / "retros", "export", options.folder]))
        paths = [document["path"] for document in exported["documents"]]
        files = [(path, (options.folder / path).read_text("utf-8", "replace")) for path in paths]
    else:
        files = list(corpora.generated())
    sources = sum(len(text.encode()) for _, text in files)
    print(f"{len(files)} files, {sources / 1e6:.1f} MB")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        results, weights = measure(Path(scratch), files, options.rounds, not options.no_tenfold)
    sys.exit(not report(results, weights, sources))


if __name__ == "__main__":
    main()
