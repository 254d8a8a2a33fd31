"""A retro's outline, sorted into stages and their wins, friction, changes, actions and lenses."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.document import Document, UnreadSection
from mkdocs_retros.model.entries import Action, Answer, Change, Fate, Friction, Lens, Passage, Place, Stage, Win
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.retro import actions, friction
from mkdocs_retros.parse.formats.retro.actions import Reviewed
from mkdocs_retros.parse.formats.retro.bounds import has_own_meaning, is_blank, is_empty, says_nothing
from mkdocs_retros.parse.formats.retro.changes import read_change
from mkdocs_retros.parse.formats.retro.labels import Lead, read_lens, taxonomy
from mkdocs_retros.parse.formats.retro.listing import Listed, Lister
from mkdocs_retros.parse.formats.retro.sections import REVIEW_ROLES, Roles, is_staged, stages_of
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.entries import Entry
from mkdocs_retros.parse.markdown.outline import Annotations
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.headings import Meaning
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.strings import flat, past

# what is no part of an entry's words: its number, "3. ", or the votes on its card, "(+3/-0) " and "[4 votes] "
NUMBER_OR_VOTES = re.compile(r"\d{1,3}[.)] |[(\[](?:\+\d{1,4}(?: ?/ ?-\d{1,4})?|\d{1,4} votes?)[)\]] ")
FEWEST_HEADINGS, LONGEST_VOICE = 3, 90
DONE: dict[Fate | None, bool] = {"done": True, "open": False, "partly": False}


@dataclass
class Findings:
    """All that was read from one retro."""

    annotations: Annotations | None = None
    stages: list[Stage] = field(default_factory=list)
    wins: list[Win] = field(default_factory=list)
    frictions: list[Friction] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    lenses: list[Lens] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    unread: list[UnreadSection] = field(default_factory=list)
    taken_for: dict[Section, str] = field(default_factory=dict)  # in words for `retros check --explain`
    staged: bool = False
    roles: set[str] = field(default_factory=set)  # of the sections seen, with entries or without
    answered: bool = False  # some section has an entry, if only "None." or a picture

    @property
    def recognised(self) -> bool:
        """Whether anything in the file has the shape of a retro."""
        return bool(self.roles or self.frictions or self.answers or any(stage.heading for stage in self.stages))


def with_findings(reading: Reading, document: Document, found: Findings) -> Document:
    """Add these stages and entries. A file with no stage headings is one stage, at the file's date."""
    reading.annotations += filter(None, [found.annotations])
    reading.taken_for |= found.taken_for
    stages = found.stages
    if not stages[0].heading:
        held = reading.dating.held
        days = () if held else reading.dating.possible_days
        stages = [replace(stages[0], stated_at=held.value if held else None, possible_days=days)]
        document = replace(document, date=held.day, date_source="stated") if held and held.day else document
    return replace(
        document,
        stages=tuple(stages),
        wins=tuple(found.wins),
        frictions=tuple(found.frictions),
        changes=tuple(found.changes),
        actions=tuple(found.actions),
        lenses=tuple(found.lenses),
        answers=tuple(found.answers),
        unread=tuple(found.unread),
        serial=not found.staged and len(stages) > 1,
    )


@once
def findings(reading: Reading) -> Findings:
    """The file read as a retro. Of a longer report with one section that is its retro, only that section."""
    top = reading.outline.root
    if reading.suggested != "retro" and not kinds.is_titled(reading, "retro"):
        parts = [part for part in retro_sections(reading) if part.content()]
        has_both_sides = parts and set(REVIEW_ROLES) <= {section.role for section in parts[0].walk()}
        has_none_outside = not any(section.role in REVIEW_ROLES for section in top.walk())
        top = parts[0] if len(parts) == 1 and (has_both_sides or has_none_outside) else top
    return _RetroReader(reading, top).read(())


def read_retro(reading: Reading, causes: Sequence[Entry]) -> Findings:
    """The whole file read as a retro, with these causes as its friction if it lists none."""
    return _RetroReader(reading, reading.outline.root).read(causes)


@once
def retro_sections(reading: Reading) -> list[Section]:
    """The sections whose heading calls them a retro."""
    return [section for section in reading.outline.sections if kinds.calls_it(section.title, "retro")]


def _label(text: str) -> str:
    """With its colon and the space after that."""
    return text[: text.find(": ", 0, LONGEST_VOICE) + len(": ")] if ": " in text[:LONGEST_VOICE] else ""


class _RetroReader:
    """Reads what lies under `top`, once."""

    def __init__(self, reading: Reading, top: Section) -> None:
        self._reading, self._outline, self._top = reading, reading.outline, top
        self._labels = taxonomy(reading.rules.labels)
        self._annotations = Annotations(self._outline)
        self._found = Findings(annotations=self._annotations, staged=is_staged(self._outline))
        stages = stages_of(reading, top)
        self._found.stages = list(stages.values()) or [
            Stage(name="Retrospective", line=reading.heading.line if reading.heading else 1)
        ]
        self._roles = Roles(top, reading.heading, list(stages), reading.words, staged=self._found.staged)
        self._lister = Lister(self._roles, reading.words, self._labels)
        self._owners = actions.Owners(self._outline.sections)
        self._counts: Counter[Section] = Counter()
        self._answered: set[int] = set()  # the stages with an entry, if only "None."

    def read(self, causes: Sequence[Entry]) -> Findings:
        found = self._found
        for listed in sorted(self._listed(causes), key=lambda listed: listed.entry.line):
            self._add(listed)
        for reviewed in self._lister.reviewed:
            self._add_answer(reviewed)
        found.unread = self._roles.unread(self._counts, self._reading.report)
        found.taken_for = self._roles.taken_for(self._counts)
        found.roles = {role for role, _ in self._lister.seen}
        found.answered |= bool(self._answered)
        # Sections that are still blank would count as a retro with no friction.
        reviews = self._answered & {self._stage_at(line) for role, line in self._lister.seen if role in REVIEW_ROLES}
        found.stages = [replace(stage, reviewed=index in reviews) for index, stage in enumerate(found.stages)]
        for section in self._lister.prose_sections:
            self._add_passage(section)
        return found

    def _listed(self, causes: Sequence[Entry]) -> list[Listed]:
        listed = list(self._lister.listed(self._top))
        if any(each.role == "friction" and not is_blank(each.entry) for each in listed):
            return listed
        taken = {each.entry.line for each in listed}
        self._lister.seen += [("friction", cause.line) for cause in causes]
        return listed + [Listed("friction", cause, "team") for cause in causes if cause.line not in taken]

    def _stage_at(self, line: int) -> int:
        return max(bisect_right(self._found.stages, line, key=lambda stage: stage.line) - 1, 0)

    def _add_answer(self, reviewed: Reviewed) -> None:
        entry = reviewed.entry
        shared = self._shared(Listed("answer", entry, "team"), "answer", self._found.answers, 0)
        shared["text"] = reviewed.quotation
        shared |= {"owner": actions.stated_owner(entry), "about": actions.linked_file(entry, self._reading.source.path)}
        self._found.answers.append(Answer(**shared, status=reviewed.status, remark=reviewed.remark))
        self._counts[entry.section] += 1
        if reviewed.is_unreadable:
            cause = f"{quoted(reviewed.remark)} is not a known status; write done, partly, not done or dropped"
            self._reading.report.add(entry.line, "unknown-status", cause)

    def _add(self, listed: Listed) -> None:
        entry, role, found = listed.entry, listed.role, self._found
        if is_empty(entry):
            found.answered |= any(token.type == "image" for token in entry.tokens)  # a picture is no blank
            return
        self._answered.add(self._stage_at(entry.line))
        lead = self._labels.lead(entry, unknown=False)
        text = entry.text[lead.end if lead else listed.skip :]
        text = text.removeprefix(self._voice_of(text))
        if says_nothing(text) or (role == "action" and actions.says_no_action(text)):
            return
        if role == "friction" and self._reading.words.meaning(text) == Meaning("win", whole=True):
            return  # "Very good", in answer to a question about problems
        self._counts[entry.section] += 1
        if role == "friction" or (role in ("win", "action") and lead and lead.sure):
            found.frictions.append(self._friction(listed))
        elif role == "win":
            found.wins.append(Win(**self._shared(listed, role, found.wins, listed.skip)))
        elif role == "action":
            found.actions.append(self._action(listed))
        elif role == "change":
            targets, made = read_change(entry.text)
            shared = self._shared(listed, role, found.changes, listed.skip)
            found.changes.append(Change(**shared, targets=targets, made=made))
        else:
            names, start, notable = read_lens(entry.text)
            shared = self._shared(listed, role, found.lenses, min(start, len(entry.title)))
            found.lenses.append(Lens(**shared, names=names, notable=notable))

    def _shared(self, listed: Listed, role: str, earlier: Sequence[object], skip: int) -> dict[str, Any]:
        """The fields that every kind of entry has."""
        entry = listed.entry
        above = next(section for section in entry.section.upwards() if section.heading is not entry.head)
        nearest = "" if self._roles.is_frame(above) else above.title
        titles = (listed.under, nearest) if listed.is_by_heading else (listed.under or nearest,)
        skip = skip or past(NUMBER_OR_VOTES, entry.title)
        text = entry.one_line(skip)
        return {
            "line": entry.line,
            "text": text,
            "voice": self._voice_of(text),
            "html": entry.html(self._outline.prose, skip),
            "anchor": self._annotations.anchor(entry.head.token, f"{role}-{len(earlier) + 1}"),
            "stage": self._stage_at(entry.line),
            "under": " › ".join(dict.fromkeys(flat(title).rstrip(":： ") for title in titles if title)),
        }

    def _voice_of(self, text: str) -> str:
        label = _label(text)
        return label if label and label in self._voices else ""

    @cached_property
    def _voices(self) -> set[str]:
        """Labels that open points under several headings are speakers or a form's prompts, and no subjects."""
        points = ((one, part) for one in self._outline.sections for block in one.blocks for part in block.points)
        uses = Counter(label for label, _ in {(_label(part.text), section.title) for section, part in points})
        return {label for label, headings in uses.items() if headings >= FEWEST_HEADINGS}

    def _action(self, listed: Listed) -> Action:
        entry = listed.entry
        marked, owner = actions.own_status(entry), self._owners.of(entry)
        status, line = marked or actions.told_status(entry), entry.line
        if status is None:
            status, line = self._status_by_heading(entry)
        shared = self._shared(listed, "action", self._found.actions, listed.skip)
        if cell := next((cell for cell in entry.cells if flat(cell.text) == owner), None):
            shared["html"] = entry.without(cell).html(self._outline.prose)  # every list shows the owner beside it
        return Action(
            **shared,
            title=actions.title((entry.title or entry.prose)[listed.skip or past(NUMBER_OR_VOTES, entry.title) :]),
            owner=owner,
            due=actions.due(entry),
            issues=issue_numbers(entry.text),
            done=DONE.get(marked),
            status=status,
            basis="own" if status else None,
            evidence=Place(self._reading.source.path, line) if status else None,
        )

    def _status_by_heading(self, entry: Entry) -> tuple[Fate | None, int]:
        """By the nearest heading that gives one, up to that of the list of actions; and that heading's line."""
        for section in entry.section.upwards():
            if self._roles.is_frame(section):
                break
            if section.line != entry.line and (status := actions.heading_status(section.title)):
                return status, section.line
            if self._roles.of(section) == "action" and has_own_meaning(section):
                break
        return None, entry.line

    def _friction(self, listed: Listed) -> Friction:
        entry, frictions = listed.entry, self._found.frictions
        lead = self._lead(listed)
        end = lead.end if lead else listed.skip
        inferred = () if lead or listed.side == "user" else self._labels.inferred(flat(entry.text))
        # On the document's own page, labels become chips and the item ends with a place for its theme.
        chips = [(label, *span) for label, span in zip(lead.labels, lead.spans, strict=False)] if lead else []
        self._annotations.mark(entry.lead, chips, inferred, None if entry.head.kind == "heading" else len(frictions))
        return Friction(
            **self._shared(listed, "friction", frictions, end),
            labels=lead.labels if lead else inferred,
            inferred=bool(inferred),
            side=listed.side,
            caught_by=None if listed.side == "user" else friction.catcher(entry.text[:end], entry.text[end:]),
            impact=friction.impact(entry.text[end:]),
        )

    def _lead(self, listed: Listed) -> Lead | None:
        """The labels of a friction item."""
        entry = listed.entry
        if self._reading.translation.own_labels and entry.tokens and entry.tokens[0].type == "code_inline":
            name = entry.tokens[0].content
            return Lead((name,), ((0, len(name)),), len(name) + len(" — "), sure=True)
        lead = self._labels.lead(entry, unknown=self._found.staged and listed.side != "user")
        for label in lead.labels if lead else ():
            if label not in self._labels.names:
                near = self._labels.suggestion(label)
                advice = f"did you mean {quoted(near)}?" if near else "it is kept; declare it under the `labels` option"
                self._reading.report.add(entry.line, "unknown-label", f"{quoted(label)} is not a known label; {advice}")
        return lead

    def _add_passage(self, section: Section) -> None:
        """A section with no entries is its stage's summary, its observations or a note."""
        index = self._stage_at(section.line)
        stage, blocks = self._found.stages[index], [block for block in section.blocks if block.kind != "hr"]
        text = flat(" ".join(block.text for block in blocks))
        is_above_stages = stage.heading and section.line < stage.line
        if not text or is_above_stages or section in (self._reading.heading, self._outline.root):
            return
        passage = Passage(section.title, text, self._outline.html(blocks))
        if section.role == "summary" and stage.summary is None:
            self._found.stages[index] = replace(stage, summary=passage)
            return
        points = [flat(part.text) for block in blocks for part in block.points if section.role == "observations"]
        self._found.stages[index] = replace(
            stage, observations=(*stage.observations, *points), notes=(*stage.notes, passage)
        )
