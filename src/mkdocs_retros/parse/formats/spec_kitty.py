"""A mission of Spec Kitty or Spec Kit: a folder with a plan, a task list and a retrospective, often in YAML."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

import yaml

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.marks import marks_in
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.collect.tree import MOST_BYTES
from mkdocs_retros.diagnostics import Refused, Report, diagnose
from mkdocs_retros.model.document import Document, Mission
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Verdict, literal
from mkdocs_retros.parse.formats import plan, retro
from mkdocs_retros.parse.metadata.bounded_yaml import TextLoader, check_bounds, explain
from mkdocs_retros.parse.metadata.front_matter import FrontMatter, texts
from mkdocs_retros.parse.reading import Reading, Translation
from mkdocs_retros.parse.text.dates import find_moment
from mkdocs_retros.parse.vocabulary import Vocabulary, normal

META = "meta.json"
RECORDS = ("retrospective.yaml", "retrospective.yml")
# "kitty-specs/003-guard/tasks.md"
MISSION_FILE = re.compile(r"/(?:plan\.md|tasks\.md|retrospective\.(?:md|ya?ml))$")
PATHS = Paths(data_files=RECORDS, pattern=MISSION_FILE, beside=(META, *RECORDS))
SECTIONS = {"helped": "What helped", "not_helpful": "What did not help", "gaps": "Gaps", "proposals": "Proposals"}
FRICTION = ("not_helpful", "gaps")
FACTS = {"mission_slug": "Mission", "mission_type": "Type", "target_branch": "Branch", "findings_status": "Findings"}
MARKS = {"applied": "[x] ", "done": "[x] ", "pending": "[ ] ", "open": "[ ] "}
# the "review_loop" of a category
CATEGORY_WORD = re.compile(r"[^\W_]\w*")

Line = tuple[int, str]


def recognise(reading: Reading) -> Verdict | None:
    """One of a mission's three files, in a folder of specs or beside the mission's record."""
    path = reading.source.path
    in_specs = posixpath.dirname(posixpath.dirname(path)).endswith("specs")
    if not (PATHS.matches(path) and path.endswith(reading.stem.lower() + posixpath.splitext(path)[1])):
        return None
    if not (in_specs or reading.source.beside):
        return None
    kind = reading.declared or ("retro" if reading.stem == "retrospective" else "plan")
    if verdict := kinds.vouched(reading, kind):
        return verdict
    objection = retro.objection(reading) if kind == "retro" else kinds.objection(reading, filled=False)
    if objection:
        return objection
    if kinds.in_prompt_folder(reading) and not kinds.lies_in_its_folder(reading, kind):
        return kinds.PROMPT
    return Verdict(kind, "it is one of a mission's files")


def read(reading: Reading, document: Document) -> Document:
    """Read it as any retro or plan. The number in its folder's name is the mission's, and no issue's."""
    issues, _ = reading.stated_issues
    document = replace(document, issues=issues, mission=None if issues else _mission(reading))
    if document.kind == "retro":
        return retro.read(reading, document)
    return plan.read(reading, document)


def _mission(reading: Reading) -> Mission:
    folder = posixpath.dirname(reading.source.path)
    try:
        meta = json.loads(dict(reading.source.beside).get(META, b"{}"))
        if not isinstance(meta, dict):
            raise ValueError("expected an object")
    except (ValueError, RecursionError) as error:
        cause = f"cannot be read ({getattr(error, 'msg', error)}), so the mission has no name or times from it"
        reading.report.found.append(diagnose(f"{folder}/{META}", getattr(error, "lineno", 1), "bad-meta", cause))
        meta = {}

    report = Report(f"{folder}/{META}")

    def text(key: str) -> str | None:
        value = next(iter(texts(meta.get(key) or "")), None)
        return value and mask(value, reading.rules.redact, report)

    def time(key: str) -> str | None:
        moment = find_moment(text(key) or "")
        return moment.value if moment else None

    mission = Mission(folder, text("friendly_name"), text("purpose_tldr"), time("created_at"), time("accepted_at"))
    reading.report.found += report.found
    return mission


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    if posixpath.basename(source.path) not in RECORDS:
        return None
    last_line = text.count("\n") + 1  # YAML puts what is missing at the end on a line after it
    try:
        check_bounds(text, 1, 2 * MOST_BYTES)
        root = yaml.compose(text, TextLoader)
    except (yaml.YAMLError, ValueError) as error:
        line, cause = explain(error, 1)
        raise Refused("bad-yaml", f"is not valid YAML: {cause}", min(line, last_line)) from None
    if not isinstance(root, yaml.MappingNode):
        raise Refused("bad-yaml", "should be a mapping with the keys helped, not_helpful, gaps and proposals")
    record = _fields(root)
    matter = FrontMatter({"kind": ["retro"]}, draft=marks_in(f"draft: {_text(record, 'draft')}").private)
    if "created_at" in record:
        matter.values["date"], matter.lines["date"] = texts(_text(record, "created_at")), _line(record["created_at"])
    name = _text(record, "friendly_name") or posixpath.basename(posixpath.dirname(source.path))
    lines = [(1, f"# Retro: {literal(name)}"), (1, "")]
    lines += [(1, f"- **{title}:** {literal(value)}") for key, title in FACTS.items() if (value := _text(record, key))]
    evidence = {_text(entry, "id"): _text(entry, "path") for entry in map(_fields, _list(record, "evidence_refs"))}
    for key, heading in SECTIONS.items():
        if key in record:
            lines += _section(key, heading, record[key], evidence)
    numbers = [min(line, last_line) for line, _ in lines]
    return Translation("\n".join(text for _, text in lines), matter, numbers, own_labels=True)


def _section(key: str, heading: str, node: yaml.Node, evidence: dict[str, str]) -> Iterator[Line]:
    line = _line(node)
    yield from ((line, text) for text in ("", f"## {heading}", ""))
    if not isinstance(node, yaml.SequenceNode) and node.value not in ("", "null", "~"):
        raise Refused("bad-yaml", f"'{key}' should be a list", line)
    if not isinstance(node, yaml.SequenceNode) or not node.value:
        yield line, "None."
        return
    for child in node.value:
        entry, line = _fields(child), _line(child)
        said = [literal(text) for name in ("summary", "note", "details", "rationale") if (text := _text(entry, name))]
        said = said or [literal(_text({"": child}, "") or _text(entry, "kind") or _text(entry, "id") or "No summary.")]
        category = "-".join(CATEGORY_WORD.findall(_text(entry, "category").lower()))[:60]
        label = f"`{category}` — " if category and key in FRICTION else ""
        mark = MARKS.get(normal(_text(entry, "status")), "") if key == "proposals" else ""
        first = said[0] if said[0].endswith((".", "!", "?")) or len(said) == 1 else f"{said[0]}."
        yield line, f"- {mark}{label}{' '.join([first, *said[1:]])}"
        refs = (evidence.get(ref.value) for ref in _list(entry, "evidence_refs") if isinstance(ref, yaml.ScalarNode))
        if paths := [posixpath.basename(path).replace("`", "") for path in dict.fromkeys(refs) if path]:
            yield line, f"  Evidence: {', '.join(f'`{path}`' for path in paths)}."


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _list(fields: dict[str, yaml.Node], key: str) -> list[yaml.Node]:
    node = fields.get(key)
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _text(fields: dict[str, yaml.Node], key: str) -> str:
    node = fields.get(key)
    return "".join(texts(node.value, MOST_BYTES)) if isinstance(node, yaml.ScalarNode) else ""


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


FORMAT = Format("spec-kitty", PATHS, translate, recognise, read)
