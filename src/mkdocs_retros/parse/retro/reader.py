"""A retro's outline, sorted into stages and their wins, friction, changes, actions and lenses."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.entries import Action, Change, Friction, Lens, Passage, Stage, Win
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.outline import LISTS, Outline, Section
from mkdocs_retros.parse.markdown.prose import flat
from mkdocs_retros.parse.retro import actions, friction
from mkdocs_retros.parse.retro.blank_entries import NOT_THIS_TIME, is_placeholder
from mkdocs_retros.parse.retro.changes import read_change
from mkdocs_retros.parse.retro.entries import RawEntry, is_blank
from mkdocs_retros.parse.retro.labels import Lead, Taxonomy
from mkdocs_retros.parse.retro.lenses import read_lens
from mkdocs_retros.parse.retro.listing import Listed, Lister
from mkdocs_retros.parse.retro.stages import REVIEW_ROLES, StageHeading, is_staged, stage_headings
from mkdocs_retros.parse.text.mentions import issue_numbers

# the number before a sub-heading that is an entry: "3. "
ENTRY_NUMBER = re.compile(r"\d{1,3}[.)] ")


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
    staged: bool = False
    roles: set[str] = field(default_factory=set)  # of the sections seen, with entries or without
    answered: bool = False  # some section has an entry, if only "None."

    @property
    def recognised(self) -> bool:
        return bool(self.roles or self.frictions or any(stage.heading for stage in self.stages))


class RetroReader:
    def __init__(self, outline: Outline, title: Section | None, labels: Taxonomy, *, any_label: bool = False) -> None:
        self.outline, self.title, self.labels, self.any_label = outline, title, labels, any_label
        self.annotations = Annotations(outline)
        self.found = Findings(annotations=self.annotations, staged=is_staged(outline))
        self.headings = stage_headings(outline, title)
        self._stage_lines = [heading.section.line for heading in self.headings]
        frames = {title, *(heading.section for heading in self.headings)}
        self._lister = Lister(outline, frames, labels, staged=self.found.staged)
        self._reviewed: set[int] = set()
        self._answered: set[int] = set()
        self._prose_sections: defaultdict[int, list[Section]] = defaultdict(list)

    def read(self) -> Findings:
        for listed in sorted(self._lister.listed(self.outline.root), key=lambda listed: listed.item.line):
            self._add(listed)
        self.found.roles = {role for role, _ in self._lister.seen}
        self._reviewed = {self._stage_at(line) for role, line in self._lister.seen if role in REVIEW_ROLES}
        self._reviewed &= self._answered  # sections that are still blank would count as a retro with no friction
        self.found.answered = bool(self._answered)
        for section in self._lister.prose_sections:
            self._prose_sections[self._stage_at(section.line)].append(section)
        self.found.stages = [self._stage(index, heading) for index, heading in enumerate(self.headings or [None])]
        return self.found

    def _stage_at(self, line: int) -> int:
        return max(bisect_right(self._stage_lines, line) - 1, 0)

    def _add(self, listed: Listed) -> None:
        item, role, found = listed.item, listed.role, self.found
        lead = self.labels.lead(item, unknown=False)
        if role != "change" and role != "lens" and lead and lead.sure:
            role = "friction"
        if is_blank(item) or self._says_nothing(listed, lead):
            if not is_placeholder(item.text.strip()):
                self._answered.add(self._stage_at(item.line))
            return
        self._answered.add(self._stage_at(item.line))
        if role == "friction":
            found.frictions.append(self._friction(listed))
        elif role == "win":
            found.wins.append(Win(**self._entry(item, "win", len(found.wins), listed.skip)))
        elif role == "change":
            targets, made = read_change(item.text)
            entry = self._entry(item, "change", len(found.changes), listed.skip)
            found.changes.append(Change(**entry, targets=targets, made=made))
        elif role == "action":
            entry = self._entry(item, "action", len(found.actions), listed.skip)
            owner, done = actions.owner(item), actions.done(item)
            found.actions.append(Action(**entry, owner=owner, done=done, issues=issue_numbers(item.text)))
        else:
            names, start, notable = read_lens(item.text)
            entry = self._entry(item, "lens", len(found.lenses), min(start, len(item.opening)))
            found.lenses.append(Lens(**entry, names=names, notable=notable))

    def _says_nothing(self, listed: Listed, lead: Lead | None) -> bool:
        """After its label or its run-in heading."""
        text = listed.item.text
        if lead:
            return bool(NOT_THIS_TIME.match(text, lead.end))
        return bool(listed.skip and self.outline.words.means(text[listed.skip :], "nothing"))

    def _entry(self, item: RawEntry, kind: str, before: int, skip: int) -> dict[str, Any]:
        if not skip and (number := ENTRY_NUMBER.match(item.opening)):
            skip = number.end()
        return {
            "line": item.line,
            "text": flat(item.text[skip:]),
            "html": item.html(skip),
            "anchor": self.annotations.anchor(item.holder, f"{kind}-{before + 1}"),
            "stage": self._stage_at(item.line),
        }

    def _friction(self, listed: Listed) -> Friction:
        item = listed.item
        lead = self.labels.lead(item, unknown=self.found.staged and listed.side != "user")
        if self.any_label and item.lead and item.lead.children and item.lead.children[0].type == "code_inline":
            name = item.lead.children[0].content
            lead = Lead((name,), ((0, len(name)),), len(name) + len(" — "), sure=True)
        elif lead:
            self._report_unknown(lead, item.line)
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

    def _stage(self, index: int, heading: StageHeading | None) -> Stage:
        summary, observations, notes = None, [], []
        for section in self._prose_sections[index]:
            blocks = [block for block in section.blocks if block.kind != "hr"]
            text = flat(" ".join(block.text for block in blocks))
            if (
                not text
                or section is self.title
                or section.level == 0
                or (heading and section.line < heading.section.line)
            ):
                continue
            if section.role == "summary" and summary is None:
                summary = Passage(section.title, text, self.outline.html(blocks))
                continue
            if section.role == "observations":
                observations += [flat(part.text) for b in blocks for part in (b.children if b.kind in LISTS else [b])]
            notes.append(Passage(section.title, text, self.outline.html(blocks)))
        shared: dict[str, Any] = {"summary": summary, "observations": tuple(observations), "notes": tuple(notes)}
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
