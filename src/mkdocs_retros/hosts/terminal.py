"""What is printed. A file's name or a commit can hold control characters, which a terminal would obey."""

import logging
import re
from itertools import product

import click

# an escape, a bell, a return that would overwrite its line, or a byte of a name that is not UTF-8; not a tab or "\r\n"
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]|\r(?!\n)")
# Ours, and those in which MkDocs names files or prints our errors. Other plugins colour their own lines on purpose.
LOGGERS = ("plugins.retros", "commands.build", "structure.files", "structure.nav", "structure.pages")


def printable(text: str) -> str:
    """`text` with each control character spelt out, as "\\u001b". Inside a JSON string, that means the same."""
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def echo(message: object, *, err: bool = False) -> None:
    """Print one message of a command."""
    click.echo(printable(str(message)), err=err)  # noqa: TID251


def guard_log() -> None:
    """Make the build's log printable from now on."""
    for host, name in product(("mkdocs", "properdocs"), LOGGERS):
        logging.getLogger(f"{host}.{name}").addFilter(_make_printable)


def _make_printable(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), None
    return True
