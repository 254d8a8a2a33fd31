"""Masking of secrets, before a text is read, cached or printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.collect.secret_shapes import find_secrets
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.settings import Redaction

# Only letters, so that it means nothing to Markdown, YAML or a URL.
MASK = "REDACTED"
# the user's name in "/home/ada/shop", "file:///Users/ada", "/mnt/c/Users/ada" or "C:\Users\Ada Byron\shop"
HOME = re.compile(
    r"(?:(?:(?<![\w.~-])|(?<=/[a-z]))/(?:home|Users)/|\b[A-Za-z]:\\{1,2}Users\\{1,2})"
    r"(?P<name>\w[\w.-]{0,40}(?: \w[\w.-]{0,40}){1,2}(?=\\)|\w(?:[\w.-]*\w)?)"
)
# the same, as agents flatten it into a folder's name: "projects/-Users-ada-shop"
FLATTENED_HOME = re.compile(r"(?<!\w)-(?:home|Users)-(?P<name>\w+)(?=-)")
# "ada@example.com" or, escaped for Markdown, "ada\_b\@example.com", but not "git@example.com" or "logo@2x.png"
EMAIL = re.compile(
    r"(?<![\w.+-])(?!git\\?@)(?P<name>(?:[\w.+-]|\\_){1,64}+\\?@"
    r"(?!\dx\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![A-Za-z0-9])"
)


@dataclass(frozen=True, order=True)
class _Span:
    start: int
    end: int


def mask(text: str, redaction: Redaction, report: Report | None = None) -> str:
    """`text` without its secrets, and with as many lines. `report` is told the line of each."""
    spans: list[_Span] = []
    line, counted = 1, 0
    for secret in sorted(find_secrets(text), key=lambda secret: secret.parts[0]):
        start = secret.parts[0][0]
        is_new = not spans or start >= spans[-1].end
        line, counted = line + text.count("\n", counted, start), start
        if report and is_new:
            report.add(line, "secret", f"{secret.name} was masked; it is still in the file, so revoke it")
        spans += [_Span(*part) for part in secret.parts]
    return _covered(text, sorted([*spans, *_redacted(text, redaction)]))


def _redacted(text: str, redaction: Redaction) -> Iterator[_Span]:
    chosen = []
    if redaction.home:
        chosen += [HOME, FLATTENED_HOME]
    if redaction.email and "@" in text:
        chosen.append(EMAIL)
    for pattern in chosen:
        yield from (_Span(*found.span("name")) for found in pattern.finditer(text))
    for own in redaction.patterns:
        yield from (_Span(*found.span()) for found in re.finditer(own, text, re.MULTILINE) if found[0].strip())


def _covered(text: str, spans: list[_Span]) -> str:
    """Spans that overlap share one mask, and the line ends inside them stay."""
    pieces, done = [], 0
    for span in spans:
        if span.start >= done:
            pieces += [text[done : span.start], MASK]
        pieces.append("\n" * text.count("\n", max(span.start, done), span.end))
        done = max(done, span.end)
    return "".join(pieces) + text[done:]
