"""A mission of Spec Kitty or Spec Kit: a folder with a plan, a task list and a retrospective, often in YAML."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

import yaml

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report, diagnose
from mkdocs_retros.model.document import Document, Kind, Mission
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats import plan
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.retro.reader import findings
from mkdocs_retros.parse.formats.roadmap.steps import with_status
from mkdocs_retros.parse.front_matter import (
    FrontMatter,
    texts,
    yaml_fields,
    yaml_line,
    yaml_list,
    yaml_root,
    yaml_text,
)
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Test, Translation, literal
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.sentences import joined
from mkdocs_retros.text.statuses import Status, step_status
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
NAME = "spec-kitty"
META, BOARD, EVENTS = "meta.json", "status.json", "status.events.jsonl"
# "kitty-specs/003-guard/tasks.md"
MISSION_FILE = re.compile(r"/(?:plan\.md|tasks\.md|retrospective\.(?:md|ya?ml))$")
PATHS = Paths(data_files=RECORDS, pattern=MISSION_FILE, beside=(META, BOARD, EVENTS, *RECORDS))
NOT_HELD = ("skipped", "failed")


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """A record in either schema, written out as a retro that a person can read."""
    if posixpath.basename(source.path) not in RECORDS:
        return None
    if not isinstance(root := yaml_root(text), yaml.MappingNode):
        raise Refused("bad-yaml", "should be a mapping with the keys helped, not_helpful, gaps and proposals")
    record = yaml_fields(root)
    record = yaml_fields(record.get("mission")) | record  # where the second schema has some of them
    last_line = text.count("\n") + 1  # YAML puts what is missing at the end on a line after it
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


def _matter(record: Fields) -> FrontMatter:
    values = {key: texts(yaml_text(record, key)) for key in ("status", "mission_slug")}
    matter = FrontMatter(values)
    if key := next((key for key in TIMES if yaml_text(record, key)), None):
        matter.values["date"], matter.lines["date"] = texts(yaml_text(record, key)), yaml_line(record[key])
    return matter


def _section(key: str, node: yaml.Node, evidence: dict[str, str]) -> Iterator[NumberedLine]:
    line = yaml_line(node)
    yield from ((line, text) for text in ("", f"## {SECTIONS[key]}", ""))
    if not isinstance(node, yaml.SequenceNode) and node.value not in ("", "null", "~"):
        raise Refused("bad-yaml", f"'{key}' should be a list", line)
    if not isinstance(node, yaml.SequenceNode) or not node.value:
        yield line, "None."
        return
    for child in node.value:
        yield from ((yaml_line(child), text) for text in _bullet(key, child, evidence))


def _bullet(key: str, node: yaml.Node, evidence: dict[str, str]) -> Iterator[str]:
    entry = yaml_fields(node)
    if key == "proposals":
        status = normal(yaml_text(entry, "status") or yaml_text(yaml_fields(entry.get("state")), "status"))
        yield f"- {MARKS.get(status, '')}{_summary(node)}"
        if status in DROPPED:
            yield f"  Status: {status}."
    elif key in FRICTION:
        yield f"- {_label(entry)}{_summary(node)}"
    else:
        yield f"- {_summary(node)}"
    refs = (evidence.get(ref.value) for ref in yaml_list(entry, "evidence_refs") if isinstance(ref, yaml.ScalarNode))
    if paths := [posixpath.basename(path).replace("`", "") for path in dict.fromkeys(refs) if path]:
        yield f"  Evidence: {', '.join(f'`{path}`' for path in paths)}."
    if target := yaml_text(yaml_fields(entry.get("target")), "urn").replace("`", ""):
        yield f"  Target: `{target}`."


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


def _is_a_missions_file(reading: Reading) -> bool:
    """One of a mission's three files, in a folder of specs or beside the mission's record."""
    path = reading.source.path
    in_specs = posixpath.dirname(posixpath.dirname(path)).endswith("specs")
    has_record = any(name not in (BOARD, EVENTS) for name, _ in reading.source.beside)
    return bool(MISSION_FILE.search(path)) and (in_specs or has_record or _is_a_record(reading))


def _is_a_record(reading: Reading) -> bool:
    return NAME in reading.translated_by


def _kind(reading: Reading) -> Kind:
    return reading.declared or ("retro" if reading.stem == "retrospective" else "plan")


def _was_not_held(reading: Reading) -> bool:
    return _is_a_record(reading) and reading.matter.get("status") in NOT_HELD and not findings(reading).frictions


def _is_a_prompt(reading: Reading) -> bool:
    return kinds.in_prompt_folder(reading) and not kinds.lies_in_its_folder(reading, _kind(reading))


def _is_a_blank_retro(reading: Reading) -> bool:
    return _kind(reading) == "retro" and any(holds(reading) for holds, _ in retro.OBJECTIONS)


def _a(kind: Kind) -> Test:
    return lambda reading: _kind(reading) == kind, Recognition(kind, "it is one of a mission's files")


TESTS = (
    (lambda reading: not _is_a_missions_file(reading), None),
    (_was_not_held, Recognition(None, "it was skipped or failed")),
    (lambda each: _is_a_record(each) and _kind(each) == "retro", Recognition("retro", "it is a mission's record")),
    (_is_a_prompt, kinds.PROMPT),
    (_is_a_blank_retro, Recognition(None, "it is blank, as a template is")),
    _a("retro"),
    *kinds.objections(),
    _a("plan"),
)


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


def _in_lane(step: Step, lane: Status | None) -> Step:
    # Every package begins as planned, and stays so if the work was done without the tool.
    return step if lane is None or (lane == "open" and step.status) else with_status(step, lane, "mark")


def _lanes(reading: Reading) -> dict[str, Status | None]:
    """Each work package's status on the mission's board, or in the events that were logged after that was written."""
    board = _json(reading, BOARD, "its work packages have no status")
    packages = board.get("work_packages")
    listed = packages.items() if isinstance(packages, dict) else ()
    lanes = {id: str(package.get("lane")) for id, package in listed if isinstance(package, dict)}
    lines = enumerate(dict(reading.source.beside).get(EVENTS, b"").splitlines(), 1)
    events = [_object(reading, EVENTS, data, "no event is read", line) for line, data in lines if data.strip()]
    for event in sorted(events, key=lambda event: str(event.get("at"))):
        if "to_lane" in event and str(event.get("at")) >= str(board.get("materialized_at") or ""):
            lanes[str(event.get("wp_id"))] = str(event["to_lane"])
    return {id: "done" if lane == "approved" else step_status(lane) for id, lane in lanes.items()}


def _mission(reading: Reading) -> Mission:
    folder = posixpath.dirname(reading.source.path)
    report = Report(f"{folder}/{META}")
    meta = _json(reading, META, "the mission has no name or times")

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


def _json(reading: Reading, name: str, loss: str) -> dict[str, object]:
    return _object(reading, name, dict(reading.source.beside).get(name, b"{}"), loss)


def _object(reading: Reading, name: str, data: bytes, loss: str, first_line: int = 1) -> dict[str, object]:
    """A JSON object of the file `name`. One that cannot be read is reported, and is empty."""
    try:
        found = json.loads(data)
        if not isinstance(found, dict):
            raise ValueError("expected an object")
    except (ValueError, RecursionError) as error:
        cause = f"cannot be read ({getattr(error, 'msg', error)}), so {loss} from it"
        line = first_line + getattr(error, "lineno", 1) - 1
        reading.report.found.append(
            diagnose(f"{posixpath.dirname(reading.source.path)}/{name}", line, "bad-meta", cause)
        )
        return {}
    return found


FORMAT = Format(NAME, PATHS, translate, tests=TESTS, read=read)
