"""What the fork server of `forking.py` imports, once."""

import gc
import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

import forking  # noqa: F401

import mkdocs_retros
from mkdocs_retros.collect.cache import _code_version
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.pipeline import Reader
from mkdocs_retros.text.headings import vocabulary

HOSTS = (
    *(
        "mkdocs.__main__",
        "mkdocs.commands.build",
        "mkdocs.localization",
        "mkdocs.contrib.search",
        "markdown.extensions.toc",
    ),
    *("material.plugins.search.plugin", "material.extensions.emoji", "pygments.lexers.python", "snowballstemmer"),
)

for name in (*HOSTS, *(module.name for module in pkgutil.walk_packages(mkdocs_retros.__path__, "mkdocs_retros."))):
    importlib.import_module(name)
_code_version()
vocabulary(())
# Reading a few files compiles the patterns that are made on first use.
Reader().read(replace(project_settings(Path(__file__).parent / "parse/fixtures"), cache=False, git=False))
gc.freeze()
