"""The `retros` command. Each subcommand is a module, imported only when it is run, so that all start quickly."""

import gc
import importlib
from typing import Any

import click

from mkdocs_retros.settings import SettingsError

# Each is the name of a module here, and of the command in it.
COMMANDS = ("build", "check", "digest", "export", "init", "mcp", "new", "review", "serve", "themes")


class Commands(click.Group):
    """Loads a command when it is asked for, and turns a wrong root or option into a message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Their names, without importing any."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import one."""
        if cmd_name not in COMMANDS:
            return None
        gc.disable()  # importing makes many objects, and no garbage
        try:
            command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        finally:
            gc.freeze()  # files them as old, unseen
            gc.unfreeze()
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, with a message in place of a traceback for what the user can put right."""
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise _wrong_use(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            raise _wrong_use(
                f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
            ) from None


def _wrong_use(message: str) -> click.ClickException:
    from mkdocs_retros.hosts.cli.shared import WrongUse  # late, as it brings most of the package with it

    return WrongUse(message)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-retros")
def main() -> None:
    """Turn the retros, plans and roadmaps under ROOT (default: here) into a site."""
