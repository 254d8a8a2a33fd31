"""Under `mkdocs serve`, MkDocs would compile the theme and list its thousands of icons on every rebuild."""

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_retros.hosts.options import as_written
from mkdocs_retros.hosts.watcher import files_under
from mkdocs_retros.render.templating import CompiledTemplates


class WarmTheme:
    def __init__(self) -> None:
        self._kept_for: object = None
        self._compiled = CompiledTemplates()
        self._names: dict[tuple[str, ...], list[str]] = {}

    def apply(self, config: MkDocsConfig) -> None:
        theme, fresh_environment = config.theme, config.theme.get_env
        state = (as_written(config), files_under(filter(None, [theme.custom_dir])))
        if state != self._kept_for:
            self._kept_for, self._compiled, self._names = state, CompiledTemplates(), {}

        def environment() -> jinja2.Environment:
            env = fresh_environment()
            env.bytecode_cache = self._compiled
            folders = tuple(theme.dirs)
            if folders not in self._names:
                # MkDocs copies nothing whose name starts with a dot, as those of the icons do.
                self._names[folders] = [name for name in env.list_templates() if not name.startswith(".")]
            vars(env.loader)["list_templates"] = self._names[folders].copy
            return env

        vars(theme)["get_env"] = environment
