"""A mission's `meta.json`: its name, purpose and times."""

import json

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.diagnostics import Report, diagnose
from mkdocs_retros.model.document import Mission
from mkdocs_retros.parse.metadata.front_matter import texts
from mkdocs_retros.parse.text.dates import find_moment


def read_mission(source: Source, report: Report) -> Mission | None:
    if source.mission is None:
        return None
    try:
        meta = {} if source.meta is None else json.loads(source.meta)
        if not isinstance(meta, dict):
            raise ValueError("expected an object")
    except (ValueError, RecursionError) as error:
        cause = f"cannot be read ({getattr(error, 'msg', error)}), so the mission has no name or times from it"
        report.found.append(diagnose(f"{source.mission}/meta.json", getattr(error, "lineno", 1), "bad-meta", cause))
        meta = {}

    def text(key: str) -> str | None:
        return next(iter(texts(meta.get(key) or "")), None)

    def time(key: str) -> str | None:
        moment = find_moment(text(key) or "")
        return moment.value if moment else None

    return Mission(source.mission, text("friendly_name"), text("purpose_tldr"), time("created_at"), time("accepted_at"))
