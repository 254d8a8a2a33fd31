"""What the fork server of `forking.py` imports, once."""

import gc
import importlib
import pkgutil

import forking  # noqa: F401

import mkdocs_retros
from mkdocs_retros.collect.cache import _code_version
from mkdocs_retros.parse.vocabulary import vocabulary

HOSTS = ("mkdocs.__main__", "mkdocs.commands.build", "material.plugins.search.plugin", "material.extensions.emoji")

for name in (*HOSTS, *(module.name for module in pkgutil.walk_packages(mkdocs_retros.__path__, "mkdocs_retros."))):
    importlib.import_module(name)
_code_version()
vocabulary(())
gc.freeze()
