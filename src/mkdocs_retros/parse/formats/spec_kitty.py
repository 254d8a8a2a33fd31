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
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.model.document import Document, Kind, Mission
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition, literal
from mkdocs_retros.parse.formats import plan
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.roadmap.status import Said
from mkdocs_retros.parse.formats.roadmap.steps import with_status
from mkdocs_retros.parse.metadata.bounded_yaml import TextLoader, check_bounds, explain
from mkdocs_retros.parse.metadata.front_matter import FrontMatter, texts
from mkdocs_retros.parse.reading import Reading, Translation
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.vocabulary import Vocabulary, normal

NAME = "spec-kitty"
META, BOARD = "meta.json", "status.json"
RECORDS = ("retrospective.yaml", "retrospective.yml")
# "kitty-specs/003-guard/tasks.md"
MISSION_FILE = re.compile(r"/(?:plan\.md|tasks\.md|retrospective\.(?:md|ya?ml))$")
PATHS = Paths(data_files=RECORDS, pattern=MISSION_FILE, beside=(META, BOARD, *RECORDS))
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
SAID = ("summary", "note", "suggested_action", "details", "rationale")
TIMES = ("created_at", "completed_at", "started_at")
MARKS = {"applied": "[x] ", "done": "[x] ", "pending": "[ ] ", "open": "[ ] ", "accepted": "[ ] "}
DROPPED = ("rejected", "superseded")
LANES: dict[str, Said] = {"planned": "open", "blocked": "blocked", "canceled": "dropped"}
LANES |= dict.fromkeys(("claimed", "in progress", "doing", "for review", "in review"), "in-progress")
LANES |= dict.fromkeys(("approved", "done"), "done")
NOT_HELD = ("skipped", "failed")
# the "review_loop" of a category
CATEGORY_WORD = re.compile(r"[^\W_]\w*")
# ".kittify/missions/01KQ…", where the second schema keeps a record apart from its mission's folder
RECORDS_FOLDER = re.compile(r"(?:^|(?<=/))\.kittify/missions/[^/]+$")

NumberedLine = tuple[int, str]
Fields = dict[str, yaml.Node]


def recognise(reading: Reading) -> Recognition | None:
    """One of a mission's three files, in a folder of specs or beside the mission's record."""
    path = reading.source.path
    in_specs = posixpath.dirname(posixpath.dirname(path)).endswith("specs")
    has_record = any(name != BOARD for name, _ in reading.source.beside)
    if not (MISSION_FILE.search(path) and (in_specs or has_record or NAME in reading.translated_by)):
        return None
    kind = reading.declared or ("retro" if reading.stem == "retrospective" else "plan")
    return (
        kinds.vouched(reading, kind) or _objection(reading, kind) or Recognition(kind, "it is one of a mission's files")
    )


def _objection(reading: Reading, kind: Kind) -> Recognition | None:
    if NAME in reading.translated_by:
        status = reading.matter.get("status")
        if status in NOT_HELD and not reading.findings.frictions:
            return Recognition(None, f"its status is {status}")
        return None
    if kinds.in_prompt_folder(reading) and not kinds.lies_in_its_folder(reading, kind):
        return kinds.PROMPT
    return retro.objection(reading) if kind == "retro" else kinds.objection(reading, filled=False)


def read(reading: Reading, document: Document) -> Document:
    """Read it as any retro or plan. The number in its folder's name is the mission's, and no issue's."""
    issues, _ = reading.stated_issues
    document = replace(document, issues=issues, mission=None if issues else _mission(reading))
    if document.kind == "retro":
        return retro.read(reading, document)
    document = plan.read(reading, document)
    if reading.stem != "tasks" or not (lanes := _lanes(reading)):
        return document
    return replace(document, steps=tuple(_in_lane(step, lanes.get(step.id)) for step in document.steps))


def _in_lane(step: Step, lane: Said | None) -> Step:
    # Every package begins as planned, and stays so if the work was done without the tool.
    return step if lane is None or (lane == "open" and step.status) else with_status(step, lane, "mark")


def _lanes(reading: Reading) -> dict[str, Said]:
    """Each work package's status on the mission's board, which the tool keeps and the task list may lag behind."""
    report = Report(f"{posixpath.dirname(reading.source.path)}/{BOARD}")
    board = _json(dict(reading.source.beside).get(BOARD, b"{}"), report, "its work packages have no status")
    reading.report.found += report.found
    packages = board.get("work_packages")
    if not isinstance(packages, dict):
        return {}
    lanes = {id: str(package.get("lane")) for id, package in packages.items() if isinstance(package, dict)}
    return {id: said for id, lane in lanes.items() if (said := LANES.get(normal(lane)))}


def _mission(reading: Reading) -> Mission:
    folder = posixpath.dirname(reading.source.path)
    report = Report(f"{folder}/{META}")
    meta = _json(dict(reading.source.beside).get(META, b"{}"), report, "the mission has no name or times")

    def text(key: str) -> str | None:
        value = next(iter(texts(meta.get(key) or "")), None)
        return value and mask(value, reading.rules.redact, report)

    def time(key: str) -> str | None:
        moment = find_moment(text(key) or "")
        return moment.value if moment else None

    if (apart := RECORDS_FOLDER.search(folder)) and (slug := reading.matter.get("mission_slug")):
        folder = f"{folder[: apart.start()]}kitty-specs/{slug}"
    mission = Mission(
        folder,
        name=text("friendly_name"),
        purpose=text("purpose_tldr"),
        created_at=time("created_at"),
        accepted_at=time("accepted_at"),
        number=text("mission_number") or text("feature_number"),
        id=text("mission_id"),
    )
    reading.report.found += report.found
    return mission


def _json(data: bytes, report: Report, loss: str) -> dict[str, object]:
    try:
        meta = json.loads(data)
        if not isinstance(meta, dict):
            raise ValueError("expected an object")
    except (ValueError, RecursionError) as error:
        cause = f"cannot be read ({getattr(error, 'msg', error)}), so {loss} from it"
        report.add(getattr(error, "lineno", 1), "bad-meta", cause)
        return {}
    return meta


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """A record in either schema, written out as a retro that a person can read."""
    if posixpath.basename(source.path) not in RECORDS:
        return None
    last_line = text.count("\n") + 1  # YAML puts what is missing at the end on a line after it
    record = _record(text, last_line)
    folder = posixpath.basename(posixpath.dirname(source.path))
    if RECORDS_FOLDER.search(posixpath.dirname(source.path)):
        folder = _text(record, "mission_slug") or folder
    lines = [(1, f"# Retro: {literal(_text(record, 'friendly_name') or folder)}"), (1, "")]
    lines += [(1, f"- **{title}:** {literal(value)}") for key, title in FACTS.items() if (value := _text(record, key))]
    evidence = {_text(entry, "id"): _text(entry, "path") for entry in map(_fields, _list(record, "evidence_refs"))}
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
    record = _fields(root)
    return _fields(record.get("mission")) | record


def _matter(record: Fields) -> FrontMatter:
    values = {key: texts(_text(record, key)) for key in ("status", "mission_slug")}
    matter = FrontMatter(values, draft=marks_in(f"draft: {_text(record, 'draft')}").private)
    if key := next((key for key in TIMES if _text(record, key)), None):
        matter.values["date"], matter.lines["date"] = texts(_text(record, key)), _line(record[key])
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
    entry = _fields(node)
    if key == "proposals":
        yield from _proposal(node)
    elif key in FRICTION:
        yield f"- {_label(entry)}{_said(node)}"
    else:
        yield f"- {_said(node)}"
    refs = (evidence.get(ref.value) for ref in _list(entry, "evidence_refs") if isinstance(ref, yaml.ScalarNode))
    if paths := [posixpath.basename(path).replace("`", "") for path in dict.fromkeys(refs) if path]:
        yield f"  Evidence: {', '.join(f'`{path}`' for path in paths)}."
    if target := _text(_fields(entry.get("target")), "urn").replace("`", ""):
        yield f"  Target: `{target}`."


def _proposal(node: yaml.Node) -> Iterator[str]:
    entry = _fields(node)
    status = normal(_text(entry, "status") or _text(_fields(entry.get("state")), "status"))
    yield f"- {MARKS.get(status, '')}{_said(node)}"
    if status in DROPPED:
        yield f"  Status: {status}."


def _label(entry: Fields) -> str:
    stated = _text(entry, "category") or _text(_fields(entry.get("target")), "kind")
    category = "-".join(CATEGORY_WORD.findall(stated.lower()))[:60]
    return f"`{category}` — " if category else ""


def _said(node: yaml.Node) -> str:
    entry = _fields(node)
    said = list(dict.fromkeys(literal(text) for name in SAID if (text := _text(entry, name))))
    if not said:
        return literal(_text({"": node}, "") or _text(entry, "kind") or _text(entry, "id") or "No summary.")
    sentences = (text if text.endswith((".", "!", "?")) else f"{text}." for text in said[:-1])
    return " ".join([*sentences, said[-1]])


def _fields(node: yaml.Node | None) -> Fields:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _list(fields: Fields, key: str) -> list[yaml.Node]:
    node = fields.get(key)
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _text(fields: Fields, key: str) -> str:
    node = fields.get(key)
    return "".join(texts(node.value, MOST_BYTES)) if isinstance(node, yaml.ScalarNode) else ""


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


FORMAT = Format(NAME, PATHS, translate, recognise, read)
