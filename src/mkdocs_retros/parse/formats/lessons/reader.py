"""Lessons as a retro's entries: each is one friction item, and its rule is a change."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from mkdocs_retros.model.entries import Action, Change, Friction, Stage, Win
from mkdocs_retros.parse.formats.lessons.lesson import RULES, TROUBLE, Lesson
from mkdocs_retros.parse.formats.lessons.listing import top_section
from mkdocs_retros.parse.formats.retro.labels import taxonomy
from mkdocs_retros.parse.formats.retro.reader import Findings
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import Block
from mkdocs_retros.parse.markdown.entries import Entry, bold_opening
from mkdocs_retros.parse.markdown.fields import Span
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.sentences import first_sentence, joined
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import means

LONGEST_STAGE_NAME = 80
# Of a long account, so many paragraphs state the problem.
OPENING = 2


@once
def whole_file(reading: Reading) -> Lesson:
    """All that stands below the title, as one lesson."""
    top = top_section(reading)
    blocks = tuple(block for block in top.content() if block is not (reading.heading and reading.heading.heading))
    return Lesson(Entry("paragraph", top, reading.outline.blocks[0], blocks))


class LessonReader:
    """Gathers the findings of one file. `targets` are the files in which its rules stand."""

    def __init__(self, reading: Reading, targets: tuple[str, ...] = ()) -> None:
        self._reading, self._outline, self._targets = reading, reading.outline, targets
        self._annotations = Annotations(reading.outline)
        self._found = Findings(annotations=self._annotations, answered=True)

    def log(self, lessons: Sequence[Lesson]) -> Findings:
        """Many lessons. A stage is those of one day, or else of one heading, so that git can date each."""
        for _, group in groupby(lessons, lambda lesson: lesson.date.day if lesson.date else lesson.entry.section):
            together = list(group)
            self._found.stages.append(self._stage(together[0]))
            for lesson in together:
                self._add(lesson)
        return self._found

    def account(self, title: str) -> Findings:
        """A file that is one lesson. Its title and the statement of its problem are the friction item."""
        lesson = whole_file(self._reading)
        self._found.stages.append(Stage(name="Lesson", line=lesson.entry.section.line, reviewed=True))
        problem = lesson.under(TROUBLE)
        told = _opening(problem) or _opening(lesson.apart_from())
        self._add_friction(problem[0].block if problem else lesson.entry.head, told, title)
        self._add_change(lesson.under(lesson.rule_kind))
        return self._found

    def problems(self, problems: Sequence[Lesson], *, share_a_rule: bool) -> Findings:
        """Several problems of one piece of work, each with its rule, or else with that of the whole file."""
        self._found.stages.append(Stage(name="Lessons", line=problems[0].entry.line, reviewed=True))
        for problem in problems:
            self._add_friction(problem.entry.head, _opening(problem.apart_from(*RULES)))
        for lesson in [whole_file(self._reading)] if share_a_rule else problems:
            self._add_change(lesson.under(lesson.rule_kind))
        return self._found

    def _stage(self, first: Lesson) -> Stage:
        section, source = first.entry.section, self._outline.source
        return Stage(
            name=section.title[:LONGEST_STAGE_NAME] or "Lessons",
            line=first.entry.line,
            stated_at=first.date.value if first.date else None,
            reviewed=True,
            anchor=section.anchor,
            heading=source[section.line - 1] if section.heading and section.line <= len(source) else "",
        )

    def _add(self, lesson: Lesson) -> None:
        found, head = self._found, lesson.entry.head
        if lesson.role == "win":
            found.wins.append(Win(**self._entry(head, lesson.apart_from(), f"win-{len(found.wins) + 1}")))
        elif lesson.role == "change":
            self._add_change(lesson.apart_from())
        elif lesson.role == "action":
            entry = self._entry(head, lesson.apart_from(), f"action-{len(found.actions) + 1}")
            found.actions.append(Action(**entry, done=lesson.entry.checked, issues=issue_numbers(entry["text"])))
        else:
            rule = lesson.under(lesson.rule_kind)
            self._add_friction(head, lesson.apart_from(lesson.rule_kind) or rule)
            self._add_change(rule or self._order(lesson))

    def _order(self, lesson: Lesson) -> list[Span]:
        """With no field for it, the rule is a heading or a bold opening that gives an order: "Pin versions."."""
        title = lesson.parts[0][1]
        if not means(title.text.partition(" ")[0].partition("n'")[0], "order"):
            return []
        if lesson.is_headed:
            return [title]
        end = title.start + len(first_sentence(title.text))
        return [replace(title, end=end)] if bold_opening(lesson.entry.lead) else []

    def _add_friction(self, head: Block, told: Sequence[Span], title: str = "") -> None:
        number = len(self._found.frictions)
        entry = self._entry(head, told, f"friction-{number + 1}")
        labels = taxonomy(self._reading.rules.labels).inferred(entry["text"])
        entry["text"] = joined([text for text in (title, entry["text"]) if text])
        self._annotations.mark(
            next((s.block.lead for s in told if s.block.kind == "paragraph"), None), (), labels, number
        )
        self._found.frictions.append(Friction(**entry, labels=labels, inferred=bool(labels)))

    def _add_change(self, rule: Sequence[Span]) -> None:
        if rule:
            entry = self._entry(rule[0].block, rule, f"change-{len(self._found.changes) + 1}")
            entry["line"] = rule[0].line
            self._found.changes.append(Change(**entry, targets=self._targets))

    def _entry(self, head: Block, spans: Sequence[Span], anchor: str) -> dict[str, Any]:
        """What every kind of entry has. Code is in its text only if there is nothing else."""
        prose, title = self._outline.prose, self._reading.heading
        texts = [span.text for span in spans if span.is_prose] or [span.text for span in spans]
        return {
            "text": flat(joined(texts)),
            "html": prose.excerpt("".join(span.html(prose) for span in spans)),
            "stage": len(self._found.stages) - 1,
            "line": head.line,
            # The page draws the title itself, with an anchor of its own.
            "anchor": title.anchor if title and head is title.heading else self._annotations.anchor(head.token, anchor),
        }


def _opening(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.is_prose][:OPENING]
