"""Masking of the documents that a site publishes itself, and that so never pass through our reader."""

from mkdocs.structure.files import File

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.settings import Redaction


def mask_meta(meta: object, redaction: Redaction) -> None:
    """Mask a page's front matter in place: its title is in every page's navigation."""
    if not isinstance(meta, dict | list):
        return
    for key, value in list(meta.items() if isinstance(meta, dict) else enumerate(meta)):
        if isinstance(value, str):
            meta[key] = mask(value, redaction)
        else:
            mask_meta(value, redaction)


def mask_copy(file: File, redaction: Redaction) -> None:
    """Mask a file that MkDocs would copy as it is, such as reStructuredText or YAML."""
    try:
        text = decode(file.content_bytes, Report(file.src_uri))
    except (Refused, OSError):
        return  # it was read a moment ago; the next build will refuse it
    if (masked := mask(text, redaction)) != text:
        file.content_string = masked
