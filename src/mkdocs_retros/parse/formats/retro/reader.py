"""A retro's outline, sorted into stages and their wins, friction, changes, actions and lenses."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.entries import Action, Answer, Change, Fate, Friction, Lens, Passage, Place, Stage, Win
from mkdocs_retros.parse.formats.retro import actions, friction
from mkdocs_retros.parse.formats.retro.answers import Reviewed
from mkdocs_retros.parse.formats.retro.blank_entries import NOT_THIS_TIME, is_placeholder, says_nothing
from mkdocs_retros.parse.formats.retro.changes import read_change
from mkdocs_retros.parse.formats.retro.entries import has_own_meaning
from mkdocs_retros.parse.formats.retro.labels import Lead, Taxonomy
from mkdocs_retros.parse.formats.retro.lenses import read_lens
from mkdocs_retros.parse.formats.retro.listing import Listed, Lister
from mkdocs_retros.parse.formats.retro.owners import Owners
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry, is_blank
from mkdocs_retros.parse.formats.retro.sections import Roles, SectionUse
from mkdocs_retros.parse.formats.retro.stages import REVIEW_ROLES, StageHeading, is_staged, stage_headings
from mkdocs_retros.parse.formats.retro.unknown_headings import report_unknown_headings
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.strings import flat

# the number before a sub-heading that is an entry: "3. "
ENTRY_NUMBER = re.compile(r"\d{1,3}[.)] ")
# the votes on a card of a retro board: "(+3/-0) ", "[4 votes] "
VOTES = re.compile(r"[(\[](?:\+\d{1,4}(?: ?/ ?-\d{1,4})?|\d{1,4} votes?)[)\]] ")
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
    sections: list[SectionUse] = field(default_factory=list)
    staged: bool = False
    roles: set[str] = field(default_factory=set)  # of the sections seen, with entries or without
    answered: bool = False  # some section has an entry, if only "None."

    @property
    def recognised(self) -> bool:
        """Whether anything in the file has the shape of a retro."""
        return bool(self.roles or self.frictions or self.answers or any(stage.heading for stage in self.stages))


class RetroReader:
    """Reads one outline, once; or only what is `within` one of its sections, as for a retro inside a report."""

    def __init__(
        self,
        outline: Outline,
        title: Section | None,
        labels: Taxonomy,
        *,
        any_label: bool = False,
        within: Section | None = None,
    ) -> None:
        self._top = within or outline.root
        self.outline, self.title, self.labels, self.any_label = outline, title, labels, any_label
        self.annotations = Annotations(outline)
        self.found = Findings(annotations=self.annotations, staged=is_staged(outline))
        self.headings = [h for h in stage_headings(outline, title) if self._top in h.section.ancestors()]
        self._stage_lines = [heading.section.line for heading in self.headings]
        frames = {title, *(heading.section for heading in self.headings)}
        self._roles = Roles(outline, self._top, title, frames, staged=self.found.staged)
        self._lister = Lister(outline, frames, self._roles, labels, staged=self.found.staged)
        self._owners = Owners(outline)
        self._section_lines = [section.line for section in outline.sections]
        self._ticks_as_bullets = cache(partial(actions.has_ticks_as_bullets, words=outline.words))
        self._counts: Counter[Section] = Counter()
        self._reviewed: set[int] = set()
        self._answered: set[int] = set()
        self._prose_sections: defaultdict[int, list[Section]] = defaultdict(list)

    def read(self, causes: Sequence[RawEntry] = ()) -> Findings:
        """Every stage and entry, in the order of the file. `causes` are the friction of a file that lists none."""
        for listed in sorted(self._listed(causes), key=lambda listed: listed.item.line):
            self._add(listed)
        for reviewed in self._lister.reviewed:
            self._add_answer(reviewed)
        report_unknown_headings(self.outline, self._roles, self._counts)
        self.found.sections = self._roles.uses(self._counts)
        self.found.roles = {role for role, _ in self._lister.seen}
        self._reviewed = {self._stage_at(line) for role, line in self._lister.seen if role in REVIEW_ROLES}
        self._reviewed &= self._answered  # sections that are still blank would count as a retro with no friction
        self.found.answered = bool(self._answered)
        for section in self._lister.prose_sections:
            self._prose_sections[self._stage_at(section.line)].append(section)
        self.found.stages = [self._stage(index, heading) for index, heading in enumerate(self.headings or [None])]
        return self.found

    def _listed(self, causes: Sequence[RawEntry]) -> list[Listed]:
        listed = list(self._lister.listed(self._top))
        if any(each.role == "friction" and not is_blank(each.item) for each in listed):
            return listed
        taken = {each.item.line for each in listed}
        self._lister.seen += [("friction", cause.line) for cause in causes]
        return listed + [Listed("friction", cause, "team") for cause in causes if cause.line not in taken]

    def _stage_at(self, line: int) -> int:
        return max(bisect_right(self._stage_lines, line) - 1, 0)

    def _section_at(self, line: int) -> Section:
        return self.outline.sections[max(bisect_right(self._section_lines, line) - 1, 0)]

    def _add_answer(self, reviewed: Reviewed) -> None:
        entry = self._entry(reviewed.item, "answer", len(self.found.answers), 0)
        entry["text"] = reviewed.quotation
        self.found.answers.append(Answer(**entry, status=reviewed.status, remark=reviewed.remark))
        self._counts[self._section_at(reviewed.item.line)] += 1

    def _add(self, listed: Listed) -> None:
        item, role, found = listed.item, listed.role, self.found
        lead = self.labels.lead(item, unknown=False)
        if role not in ("change", "lens") and lead and lead.sure:
            role = "friction"
        if is_blank(item) or self._says_nothing(listed, lead):
            if not is_placeholder(item.text.strip()):
                self._answered.add(self._stage_at(item.line))
            return
        self._answered.add(self._stage_at(item.line))
        self._counts[self._section_at(item.line)] += 1
        if role == "friction":
            found.frictions.append(self._friction(listed))
        elif role == "win":
            found.wins.append(Win(**self._entry(item, "win", len(found.wins), listed.skip)))
        elif role == "change":
            targets, made = read_change(item.text)
            entry = self._entry(item, "change", len(found.changes), listed.skip)
            found.changes.append(Change(**entry, targets=targets, made=made))
        elif role == "action":
            found.actions.append(self._action(listed))
        else:
            names, start, notable = read_lens(item.text)
            entry = self._entry(item, "lens", len(found.lenses), min(start, len(item.opening)))
            found.lenses.append(Lens(**entry, names=names, notable=notable))

    def _action(self, listed: Listed) -> Action:
        item = listed.item
        marked = actions.marked_status(item, tick_is_bullet=self._ticks_as_bullets(self._section_at(item.line)))
        status, line = marked or actions.told_status(item), item.line
        if status is None:
            status, line = self._status_by_heading(item)
        entry, owner = self._entry(item, "action", len(self.found.actions), listed.skip), self._owners.of(item)
        if owner in item.cells.values():  # every list shows the owner beside the action
            entry["html"] = replace(item, cells={n: text for n, text in item.cells.items() if text != owner}).html()
        return Action(
            **entry,
            title=flat((item.opening or item.prose)[_own_words_start(item, listed.skip) :]),
            owner=owner,
            due=actions.due(item),
            issues=issue_numbers(item.text),
            done=DONE.get(marked),
            status=status,
            basis="own" if status else None,
            evidence=Place(self.outline.report.path, line) if status else None,
        )

    def _status_by_heading(self, item: RawEntry) -> tuple[Fate | None, int]:
        """By the nearest heading that gives one, up to that of the list of actions; and that heading's line."""
        nearest = self._section_at(item.line)
        for section in nearest.upwards():
            if section is self.title or section.line in self._stage_lines:
                break
            if section.line != item.line and (status := actions.heading_status(section.title, self.outline.words)):
                return status, section.line
            if self._roles.of(section) == "action" and has_own_meaning(section):
                break
        return None, item.line

    def _says_nothing(self, listed: Listed, lead: Lead | None) -> bool:
        """After its label or its run-in heading."""
        text = listed.item.text
        if lead:
            return bool(NOT_THIS_TIME.match(text, lead.end))
        return bool(listed.skip and says_nothing(text[listed.skip :], self.outline.words))

    def _entry(self, item: RawEntry, kind: str, before: int, skip: int) -> dict[str, Any]:
        skip = _own_words_start(item, skip)
        return {
            "line": item.line,
            "text": item.one_line(skip),
            "html": item.html(skip),
            "anchor": self.annotations.anchor(item.holder, f"{kind}-{before + 1}"),
            "stage": self._stage_at(item.line),
        }

    def _friction(self, listed: Listed) -> Friction:
        item = listed.item
        lead = self._lead(listed)
        end = lead.end if lead else listed.skip
        inferred = () if lead or listed.side == "user" else self.labels.inferred(flat(item.text))
        entry = self._entry(item, "friction", len(self.found.frictions), end)
        self._mark_in_page(item, lead, inferred)
        return Friction(
            **entry,
            labels=lead.labels if lead else inferred,
            inferred=bool(inferred),
            side=listed.side,
            caught_by=None if listed.side == "user" else friction.catcher(item.text[:end], item.text[end:]),
            impact=friction.impact(item.text[end:]),
        )

    def _lead(self, listed: Listed) -> Lead | None:
        """The labels of a friction item."""
        item = listed.item
        if self.any_label and item.tokens and item.tokens[0].type == "code_inline":
            name = item.tokens[0].content
            return Lead((name,), ((0, len(name)),), len(name) + len(" — "), sure=True)
        lead = self.labels.lead(item, unknown=self.found.staged and listed.side != "user")
        if lead:
            self._report_unknown(lead, item.line)
        return lead

    def _report_unknown(self, lead: Lead, line: int) -> None:
        for label in lead.labels:
            if label not in self.labels.names:
                near = self.labels.suggestion(label)
                advice = f"did you mean {quoted(near)}?" if near else "it is kept; declare it under the `labels` option"
                self.outline.report.add(line, "unknown-label", f"{quoted(label)} is not a known label; {advice}")

    def _mark_in_page(self, item: RawEntry, lead: Lead | None, inferred: tuple[str, ...]) -> None:
        """On the document's own page, labels become chips and the item ends with a place for its theme."""
        labels = [(label, *span) for label, span in zip(lead.labels, lead.spans, strict=False)] if lead else []
        is_heading = item.blocks[0].kind == "heading"
        self.annotations.mark(item.lead, labels, inferred, None if is_heading else len(self.found.frictions))

    def _passages(self, index: int, heading: StageHeading | None) -> dict[str, Any]:
        """A stage's summary, observations and notes."""
        summary, observations, notes = None, [], []
        first_line = heading.section.line if heading else 0
        for section in self._prose_sections[index]:
            blocks = [block for block in section.blocks if block.kind != "hr"]
            text = flat(" ".join(block.text for block in blocks))
            if not text or section in (self.title, self.outline.root) or section.line < first_line:
                continue
            passage = Passage(section.title, text, self.outline.html(blocks))
            if section.role == "summary" and summary is None:
                summary = passage
                continue
            if section.role == "observations":
                observations += [flat(part.text) for block in blocks for part in block.points]
            notes.append(passage)
        return {"summary": summary, "observations": tuple(observations), "notes": tuple(notes)}

    def _stage(self, index: int, heading: StageHeading | None) -> Stage:
        shared = self._passages(index, heading)
        if heading is None:
            line = self.title.line if self.title else 1
            return Stage(name="Retrospective", line=line, reviewed=index in self._reviewed, **shared)
        section = heading.section
        return Stage(
            name=heading.name,
            line=section.line,
            remark=heading.remark,
            stated_at=heading.stated_at,
            reviewed=index in self._reviewed,
            anchor=section.anchor,
            heading=self.outline.source[section.line - 1],
            **shared,
        )


def _own_words_start(item: RawEntry, skip: int) -> int:
    """Past a label or a run-in heading; or else past the entry's number or its votes."""
    if skip:
        return skip
    found = ENTRY_NUMBER.match(item.opening) or VOTES.match(item.opening)
    return found.end() if found else 0
