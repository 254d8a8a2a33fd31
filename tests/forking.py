"""Runs `retros` and `mkdocs` in a real process of their own, forked from one that has already imported them.

Importing takes several times as long as a small command, and the tests run hundreds.
"""

import atexit
import multiprocessing
import os
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

PROGRAMS = ("retros", "mkdocs") if "forkserver" in multiprocessing.get_all_start_methods() else ()


def run(program, arguments, cwd):
    """As `subprocess.run`, with the output captured as UTF-8."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["preloaded"])
    with tempfile.TemporaryDirectory() as folder, _importable():
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_as_program, args=([program, *arguments], cwd, dict(os.environ), outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(program, process.exitcode, *(file.read_text("utf-8") for file in outputs))


def _importable():
    """The fork server does not inherit `sys.path`, only the environment that it first starts in."""
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    return mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(paths))


def _as_program(argv, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = argv
    try:
        MAINS[argv[0]].load()(prog_name=argv[0])
    finally:
        atexit._run_exitfuncs()


MAINS = {entry.name: entry for entry in entry_points(group="console_scripts") if entry.name in PROGRAMS}
