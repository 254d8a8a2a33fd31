"""A mission's `retrospective.yaml`, in either schema, written out as a retro in Markdown."""

import posixpath
import re
from collections.abc import Iterator

import yaml

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.privacy.marks import marks_in
from mkdocs_retros.collect.tree import MOST_BYTES
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.parse.format import literal
from mkdocs_retros.parse.metadata.front_matter import FrontMatter, TextLoader, check_bounds, explain, texts
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.sentences import joined
from mkdocs_retros.text.vocabulary import normal

RECORDS = ("retrospective.yaml", "retrospective.yml")
SECTIONS = {
    "helped": "What helped",
    "not_helpful": "What did not help",
    "hindered": "What held us back",
    "gaps": "Gaps",
    "proposals": "Proposals",
}
FRICTION = ("not_helpful", "hindered", "gaps")
FACTS = {"mission_slug": "Mission", "mission_type": "Type", "target_branch": "Branch", "findings_status": "Findings"}
# The first schema has `summary` and `details`, and the second `note` and `rationale`.
PROSE_KEYS = ("summary", "note", "suggested_action", "details", "rationale")
TIMES = ("created_at", "completed_at", "started_at")
MARKS = {"applied": "[x] ", "done": "[x] ", "pending": "[ ] ", "open": "[ ] ", "accepted": "[ ] "}
DROPPED = ("rejected", "superseded")
# the "review_loop" of a category
CATEGORY_WORD = re.compile(r"[^\W_]\w*")
# ".kittify/missions/01KQ…", where the second schema keeps a record apart from its mission's folder
RECORDS_FOLDER = re.compile(r"(?:^|(?<=/))\.kittify/missions/[^/]+$")

NumberedLine = tuple[int, str]
Fields = dict[str, yaml.Node]


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """A record in either schema, written out as a retro that a person can read."""
    if posixpath.basename(source.path) not in RECORDS:
        return None
    last_line = text.count("\n") + 1  # YAML puts what is missing at the end on a line after it
    record = _record(text, last_line)
    folder = posixpath.basename(posixpath.dirname(source.path))
    if RECORDS_FOLDER.search(posixpath.dirname(source.path)):
        folder = yaml_text(record, "mission_slug") or folder
    lines = [(1, f"# Retro: {literal(yaml_text(record, 'friendly_name') or folder)}"), (1, "")]
    lines += [
        (1, f"- **{title}:** {literal(value)}") for key, title in FACTS.items() if (value := yaml_text(record, key))
    ]
    evidence = {
        yaml_text(entry, "id"): yaml_text(entry, "path")
        for entry in map(yaml_fields, yaml_list(record, "evidence_refs"))
    }
    for key in SECTIONS:
        if key in record:
            lines += _section(key, record[key], evidence)
    numbers = [min(line, last_line) for line, _ in lines]
    return Translation("\n".join(text for _, text in lines), _matter(record), numbers, own_labels=True)


def _record(text: str, last_line: int) -> Fields:
    """The top-level fields, with those that the second schema has under `mission`."""
    try:
        check_bounds(text, 1, 2 * MOST_BYTES)
        root = yaml.compose(text, TextLoader)
    except (yaml.YAMLError, ValueError) as error:
        line, cause = explain(error, 1)
        raise Refused("bad-yaml", f"is not valid YAML: {cause}", min(line, last_line)) from None
    if not isinstance(root, yaml.MappingNode):
        raise Refused("bad-yaml", "should be a mapping with the keys helped, not_helpful, gaps and proposals")
    record = yaml_fields(root)
    return yaml_fields(record.get("mission")) | record


def _matter(record: Fields) -> FrontMatter:
    values = {key: texts(yaml_text(record, key)) for key in ("status", "mission_slug")}
    matter = FrontMatter(values, draft=marks_in(f"draft: {yaml_text(record, 'draft')}").private)
    if key := next((key for key in TIMES if yaml_text(record, key)), None):
        matter.values["date"], matter.lines["date"] = texts(yaml_text(record, key)), _line(record[key])
    return matter


def _section(key: str, node: yaml.Node, evidence: dict[str, str]) -> Iterator[NumberedLine]:
    line = _line(node)
    yield from ((line, text) for text in ("", f"## {SECTIONS[key]}", ""))
    if not isinstance(node, yaml.SequenceNode) and node.value not in ("", "null", "~"):
        raise Refused("bad-yaml", f"'{key}' should be a list", line)
    if not isinstance(node, yaml.SequenceNode) or not node.value:
        yield line, "None."
        return
    for child in node.value:
        yield from ((_line(child), text) for text in _bullet(key, child, evidence))


def _bullet(key: str, node: yaml.Node, evidence: dict[str, str]) -> Iterator[str]:
    entry = yaml_fields(node)
    if key == "proposals":
        yield from _proposal(node)
    elif key in FRICTION:
        yield f"- {_label(entry)}{_summary(node)}"
    else:
        yield f"- {_summary(node)}"
    refs = (evidence.get(ref.value) for ref in yaml_list(entry, "evidence_refs") if isinstance(ref, yaml.ScalarNode))
    if paths := [posixpath.basename(path).replace("`", "") for path in dict.fromkeys(refs) if path]:
        yield f"  Evidence: {', '.join(f'`{path}`' for path in paths)}."
    if target := yaml_text(yaml_fields(entry.get("target")), "urn").replace("`", ""):
        yield f"  Target: `{target}`."


def _proposal(node: yaml.Node) -> Iterator[str]:
    entry = yaml_fields(node)
    status = normal(yaml_text(entry, "status") or yaml_text(yaml_fields(entry.get("state")), "status"))
    yield f"- {MARKS.get(status, '')}{_summary(node)}"
    if status in DROPPED:
        yield f"  Status: {status}."


def _label(entry: Fields) -> str:
    stated = yaml_text(entry, "category") or yaml_text(yaml_fields(entry.get("target")), "kind")
    category = "-".join(CATEGORY_WORD.findall(stated.lower()))[:60]
    return f"`{category}` — " if category else ""


def _summary(node: yaml.Node) -> str:
    entry = yaml_fields(node)
    parts = list(dict.fromkeys(literal(text) for name in PROSE_KEYS if (text := yaml_text(entry, name))))
    if not parts:
        return literal(yaml_text({"": node}, "") or yaml_text(entry, "kind") or yaml_text(entry, "id") or "No summary.")
    return joined(parts)


def yaml_fields(node: yaml.Node | None) -> Fields:
    """The values of a mapping by their keys. Anything else has none."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def yaml_list(fields: Fields, key: str) -> list[yaml.Node]:
    """The items of a value, if it is a list."""
    node = fields.get(key)
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def yaml_text(fields: Fields, key: str) -> str:
    """A value, if it is plain text."""
    node = fields.get(key)
    return "".join(texts(node.value, MOST_BYTES)) if isinstance(node, yaml.ScalarNode) else ""


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
