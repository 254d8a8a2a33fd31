"""Lessons as a retro's entries: each is one friction item on its own day, and its rule is a change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mkdocs_retros.model.entries import Action, Change, Friction, Stage, Win
from mkdocs_retros.parse.formats.lessons.fields import FILING, RULE_FIELDS, TROUBLE, Piece
from mkdocs_retros.parse.formats.lessons.lesson import Lesson
from mkdocs_retros.parse.formats.lessons.runs import BOLD_OPENING
from mkdocs_retros.parse.formats.retro.labels import Taxonomy
from mkdocs_retros.parse.formats.retro.reader import Findings
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.strings import flat

SENTENCE_ENDS = tuple(".!?:;。：")
LONGEST_STAGE_NAME = 80


class LessonReader:
    """`targets` are the files in which the rules stand."""

    def __init__(self, outline: Outline, labels: Taxonomy, targets: tuple[str, ...] = ()) -> None:
        self._outline, self._labels, self._targets = outline, labels, targets
        self._annotations = Annotations(outline)
        self._found = Findings(annotations=self._annotations, answered=True)

    def log(self, lessons: Sequence[Lesson]) -> Findings:
        """Many lessons. Those of one day that follow each other are one stage."""
        for before, lesson in zip([None, *lessons], lessons, strict=False):
            if before is None or _sitting(before) != _sitting(lesson):
                self._found.stages.append(self._stage(lesson))
            self._add(lesson)
        return self._found

    def together(self, lessons: Sequence[Lesson]) -> Findings:
        """Several lessons from one piece of work, which are one stage."""
        self._found.stages.append(Stage(name="Lessons", line=lessons[0].line, reviewed=True))
        for lesson in lessons:
            self._add(lesson)
        return self._found

    def with_one_rule(self, problems: Sequence[Lesson], whole: Lesson) -> Findings:
        """Several problems, each one friction item, and the one way in which the whole file prevents them."""
        self._found.stages.append(Stage(name="Lessons", line=problems[0].line, reviewed=True))
        for problem in problems:
            told = [piece for piece in problem.pieces if piece.is_prose and piece.field not in (*RULE_FIELDS, FILING)]
            self._add_friction(problem, told[:2])
        self._add_rule(_rule(whole))
        return self._found

    def single(self, lesson: Lesson, title: str) -> Findings:
        """A file that is one lesson. Its title and the statement of its problem are the friction item."""
        self._found.stages.append(Stage(name="Lesson", line=lesson.section.line, reviewed=True))
        prose = [piece for piece in lesson.pieces if piece.is_prose]
        problem = [piece for piece in prose if piece.field == TROUBLE] or [p for p in prose if p.field != FILING]
        self._add_friction(lesson, problem[:2])
        friction = self._found.frictions[0]
        self._found.frictions[0] = replace(friction, text=f"{_sentence(title)} {friction.text}".strip())
        self._add_rule(_rule(lesson))
        return self._found

    def _stage(self, lesson: Lesson) -> Stage:
        section = lesson.section
        source = self._outline.source
        return Stage(
            name=section.title[:LONGEST_STAGE_NAME] or "Lessons",
            line=section.line if lesson.titled else lesson.line,
            stated_at=lesson.date.value if lesson.date else None,
            reviewed=True,
            anchor=section.anchor,
            heading=source[section.line - 1] if section.heading and section.line <= len(source) else "",
        )

    def _add(self, lesson: Lesson) -> None:
        found = self._found
        if lesson.role == "win":
            found.wins.append(Win(**self._entry(lesson, lesson.pieces, f"win-{len(found.wins) + 1}")))
        elif lesson.role == "change":
            self._add_rule(lesson.pieces)
        elif lesson.role == "action":
            entry = self._entry(lesson, lesson.pieces, f"action-{len(found.actions) + 1}")
            done = lesson.holder.meta.get("checked")
            found.actions.append(Action(**entry, done=done, issues=issue_numbers(entry["text"])))
        else:
            rule = _rule(lesson)
            ruled = {id(piece) for piece in rule}
            told = [piece for piece in lesson.pieces if id(piece) not in ruled and piece.field != FILING and piece.text]
            self._add_friction(lesson, told or rule)
            self._add_rule(rule or self._order(lesson))

    def _add_friction(self, lesson: Lesson, told: Sequence[Piece]) -> None:
        number = len(self._found.frictions)
        entry = self._entry(lesson, told, f"friction-{number + 1}")
        labels = self._labels.inferred(entry["text"])
        first = next((piece.block for piece in told if piece.block.kind == "paragraph"), None)
        self._annotations.mark(first.lead if first else None, (), labels, number)
        self._found.frictions.append(Friction(**entry, labels=labels, inferred=bool(labels)))

    def _add_rule(self, rule: Sequence[Piece]) -> None:
        if not rule:
            return
        anchor = self._annotations.anchor(rule[0].block.token, f"change-{len(self._found.changes) + 1}")
        self._found.changes.append(Change(**self._said(rule), line=rule[0].line, anchor=anchor, targets=self._targets))

    def _order(self, lesson: Lesson) -> list[Piece]:
        """With no field for it, the rule is an opening in bold or a title that gives an order: "Pin versions."."""
        first = lesson.pieces[0]
        if not self._outline.words.means(first.text.partition(" ")[0].partition("n'")[0], "order"):
            return []
        if lesson.titled:
            return [first]
        lead = first.block.lead
        if not (lead and BOLD_OPENING.match(lead.content)):
            return []
        stop = first.text.find(". ")
        return [replace(first, end=first.start + stop + 1) if stop > 0 else first]

    def _entry(self, lesson: Lesson, told: Sequence[Piece], anchor: str) -> dict[str, Any]:
        return {**self._said(told), "line": lesson.line, "anchor": self._annotations.anchor(lesson.holder, anchor)}

    def _said(self, told: Sequence[Piece]) -> dict[str, Any]:
        prose = [piece for piece in told if piece.is_prose]
        texts = [_sentence(piece.text) for piece in prose[:-1]] + [piece.text for piece in prose[-1:]]
        html = "".join(piece.html(self._outline) for piece in told if piece.text)
        return {
            "text": flat(" ".join(texts) or " ".join(piece.text for piece in told)),
            "html": self._outline.prose.excerpt(html),
            "stage": len(self._found.stages) - 1,
        }


def _sitting(lesson: Lesson) -> object:
    """Lessons with no date are told apart by their heading, so that git can date each."""
    return lesson.date.day if lesson.date else lesson.section


def _rule(lesson: Lesson) -> list[Piece]:
    by_field = ([piece for piece in lesson.pieces if piece.field == field and piece.text] for field in RULE_FIELDS)
    return next(filter(None, by_field), [])


def _sentence(text: str) -> str:
    return text if text.endswith(SENTENCE_ENDS) else f"{text}."
