"""Images that documents show, which are copied into the site."""

import re
from xml.etree import ElementTree

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.paths import IMAGE_ENDINGS as IMAGE_ENDINGS
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused
from mkdocs_retros.settings import Redaction

MOST_IMAGE_BYTES = 25 * 1024 * 1024
ACTIVE_ELEMENTS = {"script", "iframe", "frame", "embed", "object", "handler", "meta", "form"}
# "java\nscript:alert(1)", "data:text/html,…", once white space is out
ACTIVE_VALUE = re.compile(r"(?i)(?:java|vb)script:|data:(?!image/(?:png|jpe?g|gif|webp))(?:text|application/x|image)")


def read_image(tree: Tree, path: str) -> bytes:
    """An image's bytes, unless it could act on its own or give a secret away."""
    data = tree.read(path, MOST_IMAGE_BYTES)
    if not path.lower().endswith(".svg"):
        return data
    if not _is_inert(data):
        raise Refused("unsafe-image", "holds a script or is not well-formed SVG")
    text = as_text(data)
    if mask(text, Redaction()) != text:  # as a recording of a terminal may
        raise Refused("unsafe-image", "holds a secret")
    return data


def _is_inert(svg: bytes) -> bool:
    """An SVG opened on its own runs its scripts with the site's rights."""
    if any(mark in svg.replace(b"\0", b"") for mark in (b"<!ENTITY", b"<?xml-stylesheet")):
        return False
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    for element in root.iter():
        if _local(element.tag) in ACTIVE_ELEMENTS:
            return False
        for name, value in element.attrib.items():
            if _local(name).startswith("on") or ACTIVE_VALUE.search("".join(value.split())):
                return False
    return True


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
