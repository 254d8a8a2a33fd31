"""A round of questions as a reader gets it, in JSON or as text; and one theme in full."""

import json
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.review.questions import LONGEST_SUBJECT, Question, one_line, open_questions
from mkdocs_retros.insight.themes.theme import Theme, sequel_sentence, verdict_sentence
from mkdocs_retros.insight.wording import count, day
from mkdocs_retros.link.entry_ids import id_of
from mkdocs_retros.model.entries import Statement

Task = dict[str, Any]
MOST_THEMES, MOST_SHOWN = 300, 200
LONGEST_EXAMPLE = 110
NOTHING_LEFT = "No question is left. There is nothing to do."


def next_questions(analysis: Analysis, limit: int, kinds: Collection[str] = ()) -> tuple[list[Question], int]:
    """The next round, and how many are open. A theme's fix waits for its items, which say when it was first seen."""
    waiting = [question for question in analysis.derived(open_questions) if not kinds or question.kind in kinds]
    has_items = any(question.kind == "item" for question in waiting)
    return [question for question in waiting[:limit] if not (has_items and question.kind == "theme")], len(waiting)


def instructions() -> dict[str, str]:
    """What a reader is told: under "all", and for each kind of question."""
    return tomllib.loads(files(__package__).joinpath("instructions.toml").read_text("utf-8"))


def next_task(analysis: Analysis, limit: int = 150, kinds: Collection[str] = ()) -> Task:
    """The next round with its instructions, and the themes so far if it has items."""
    questions, left = next_questions(analysis, limit, kinds)
    asked = dict.fromkeys(question.kind for question in questions)
    themes = [theme for theme in analysis.themes.ranked if theme.pinned] if "item" in asked else []
    return {
        "instructions": "\n\n".join(map(instructions().__getitem__, ("all", *asked))) if asked else NOTHING_LEFT,
        "left": left,
        "themes": [
            {
                "name": theme.name,
                "items": len(theme.items) - len(theme.placed),
                "example": one_line(theme.sentence, LONGEST_EXAMPLE),
            }
            for theme in themes[:MOST_THEMES]
        ],
        "questions": [
            {key: value for key, value in asdict(question).items() if key not in ("default", "about", "offered")}
            for question in questions
        ],
    }


def as_json(task: Task) -> str:
    """With a line for each theme and question, so that it can be read in pieces."""

    def written(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(map(written, value)) + "]"
        return json.dumps(value, ensure_ascii=False)

    return "{" + ",\n".join(f'"{key}": {written(value)}' for key, value in task.items()) + "}\n"


def as_text(task: Task, command: str) -> str:
    """As Markdown, with every quotation behind ">". `command` is the one that takes the answers."""
    if not task["questions"]:
        return NOTHING_LEFT + "\n"
    saving = (
        f"Save that object in a file outside the repository, run `{command} --apply FILE`, and ask for the next round."
    )
    lines = ["# Task: review the retros", "", task["instructions"], "", saving]
    if task["themes"]:
        lines += ["", "## Themes so far", ""]
        lines += [f"> - {one['name']} ({count(one['items'], 'item')}): {one['example']}" for one in task["themes"]]
    lines += ["", f"## Questions ({len(task['questions']):,} of {task['left']:,})"]
    for question in task["questions"]:
        place = question["places"][-1]
        lines += ["", f"{question['kind']} `{question['id']}` ({one_line(place['path'])}:{place['line']})"]
        lines += [f"> {line}" for line in (question["subject"], *question["context"].splitlines())]
        if question["kind"] != "item":
            lines.append(f"Choices: {', '.join(question['choices'])}")
    return "\n".join(lines) + "\n"


def theme_in_full(theme: Theme) -> str:
    """Its verdict, and its latest items and changes with the ids that the themes file names them by."""
    notes: dict[Record[Statement], str] = dict.fromkeys(theme.placed, "Suggested.")
    notes |= {fix: sequel_sentence(theme, fix) for fix in theme.fixes}

    def section(title: str, records: Sequence[Record[Statement]]) -> Iterator[str]:
        yield from ("", f"## {title}", "") if records else ()
        for record in records[-MOST_SHOWN:]:
            id, text = (
                getattr(record.entry, "id", "") or id_of(record.entry.text),
                one_line(record.entry.text, LONGEST_SUBJECT),
            )
            yield f"- `{id}` {text} ({day(record.date)}, {one_line(record.citation)}) {notes.get(record, '')}".rstrip()

    lines = [
        *(f"# {one_line(theme.name)}", "", verdict_sentence(theme)),
        *section(f"Items ({len(theme.items):,})", theme.items),
        *section(f"Changes ({len(theme.fixes):,})", theme.fixes),
        *section("Fixes that were proposed and declined", theme.declined_fixes),
        *section("Similar items, which may be returns", theme.doubts),
        *section("Similar changes, which may be for it", theme.unsure_changes),
    ]
    return "\n".join(lines) + "\n"
