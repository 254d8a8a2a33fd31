"""A retro's stages, what each of its sections is taken for, and which are not read."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.model.document import UnreadSection
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.retro.bounds import NUMBERED
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.entries import entries
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata import MILESTONE, STAGE, date_field, looks_like_stage
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.headings import ENTRY_ROLES, PART_BREAK, Vocabulary
from mkdocs_retros.text.strings import flat, has_digit, past
from mkdocs_retros.text.vocabulary import LONGEST_HEADING, has, means, normal, tables

MOST_REPORTED = 20
LONGEST_SAMPLE = 200
# the "epic" and "4" of "Epic 4 Action Items", and not of "Action Items for Epic 4"
NUMBERED_WORK = re.compile(r"(?i)(?<!for )(?<!to )(?<!in )\b([^\W\d]{3,12}) #?(\d{1,4})\b(?![-/.]\d)")
# a heading that YAML reads as it stands: "Rocks ahead"
PLAIN_IN_YAML = re.compile(r"(?i)(?!(?:yes|no|on|off|true|false|null)$)[^\W\d][\w' -]*")
# What must stand beside a heading for its main noun to count: "Network issues" in a postmortem is not friction.
COMPANY = {"friction": {"win"}, "win": {"friction"}, "action": {"win", "friction"}}
TAKEN_FOR = {
    "win": "wins",
    "friction": "friction",
    "action": "actions",
    "change": "changes",
    "lens": "diagnostic lenses",
    "review": "a review of earlier actions",
    "summary": "the summary",
    "observations": "observations",
}
# "(2026-03-02T09:15:20Z)", "[2 March 2026]"
BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]{1,80})[)\]）]")
# a time that was meant but cannot be read: "(2026-3)", "(03-02 09:15)"
MEANT_AS_TIME = re.compile(r"\d{4}[-/]\d|\d:\d\d")
TRIM = " —–-:,@"
REVIEW_ROLES = ("win", "friction")


class Roles:
    """The roles of the sections under `top`. The title and the `stages` are frames, which have none."""

    def __init__(
        self, top: Section, title: Section | None, stages: list[Section], words: Vocabulary, *, staged: bool
    ) -> None:
        self.staged, self._top, self._title, self._stages, self._words = staged, top, title, set(stages), words
        self._name = f"{title.title if title else ''} {top.title}"
        self._roles = {section: self._by_heading(section) for section in top.walk()}
        self._settle_weak_headings()
        if not staged:
            self._roles |= {section: self._guessed(section) or self.of(section) for section in self._unknown()}
            self._roles |= dict.fromkeys([*self._recaps(), *filter(self.is_of_another_time, self._roles)], "other")
        self.present = set(self._roles.values())

    def of(self, section: Section) -> str | None:
        """The role of a section's own heading."""
        return self._roles.get(section)

    def is_frame(self, section: Section) -> bool:
        """Whether a section is the file, its title or a stage."""
        return section in (self._top, self._title) or section in self._stages

    def is_of_another_time(self, section: Section) -> bool:
        """True under "Timeline" or "Next epic preview". Bold lines below one of those may be the rest of the retro."""
        above = next((s for s in section.upwards() if has(s.title, "another_time") and not self.is_frame(s)), None)
        if above is None or any(part.role == "win" for part in above.walk()):
            return False
        line = next((s for s in section.upwards() if s.is_stand_in and s.role in ENTRY_ROLES), None)
        return line is None or any(s.role == line.role and not s.is_stand_in for s in self._roles)

    def taken_for(self, counts: Counter[Section]) -> dict[Section, str]:
        """Each section in words for its author, given how many entries were found directly in it."""
        return {section: self._taken_for(section, counts[section]) for section in self._roles}

    def unread(self, counts: Counter[Section], report: Report) -> list[UnreadSection]:
        """The lists under unknown headings that may be a retro's entries. The likelier ones are reported."""
        unread = [s for s in self._unknown() if not self.of(s) and not any(counts[part] for part in s.walk())]
        unread = [s for s in unread if not means(s.title, "uncounted")]
        unread = [s for s in unread if not has(s.title, "uncounted") or self._words.misspelling(s.title)]
        listing = {section for section in unread if _lists_something(section)}
        in_a_row = {s for parent in {s.parent for s in listing} if parent for s in self._in_a_row(parent, listing)}
        worded = {s for s in listing if has(s.title, "reflective") or self._words.misspelling(s.title)}
        likely = [section for section in unread if section in in_a_row or section in worded]
        # A file with no known heading at all has a note of its own.
        for section in likely[:MOST_REPORTED] if self.present.intersection(ENTRY_ROLES) else ():
            report.add(section.line, "unknown-heading", _advice(section.title, self._words.misspelling(section.title)))
        return [
            UnreadSection(section.title, section.line, sample, likely=section in likely)
            for section in unread
            if (sample := flat(" ".join(block.text for block in section.content()[:3]))[:LONGEST_SAMPLE])
        ]

    def _by_heading(self, section: Section) -> str | None:
        if self.is_frame(section):
            return None
        if self._words.is_own(section.title) or section.role not in ("action", None):
            return section.role
        columns = [cell.name for row in entries(section, ["row"])[:1] for cell in row.row[:2]] if section.role else []
        return "review" if any(map(self._is_of_earlier_work, (section.title, *columns))) else section.role

    def _is_of_earlier_work(self, title: str) -> bool:
        """True of "Epic 4 Action Items" in the retro of epic 5."""
        own = {name.lower(): int(n) for name, n in NUMBERED_WORK.findall(self._name)}
        earlier = any(int(n) < own.get(name.lower(), 0) for name, n in NUMBERED_WORK.findall(title))
        return earlier and (has(title, "promises") or means(title.partition(" ")[0], "subject"))

    def _settle_weak_headings(self) -> None:
        """Some headings count only in a retro that has no plainer one for the same."""
        doubtful = [s for s in self._roles if not (self.is_frame(s) or self._words.is_own(s.title))]
        remedies = [section for section in doubtful if means(section.title, "weak_action")]
        inside = {part for section in remedies for part in section.walk()}
        present = {role for section, role in self._roles.items() if section not in inside}
        if "action" in present:
            self._roles |= dict.fromkeys(remedies, "other")
        if "friction" not in present and present & {"win", "action"} and not self.staged:
            self._roles |= {section: "friction" for section in doubtful if means(section.title, "weak_friction")}

    def _unknown(self) -> list[Section]:
        """The sections with no role that stand at the top of the retro or beside its lists, and inside none."""
        parents = {section.parent for section, role in self._roles.items() if role in ENTRY_ROLES}
        return [
            section
            for section in self._roles
            if section.parent and (section.parent in parents or self.is_frame(section.parent))
            if not (self._is_known(section) or self._role_around(section))
        ]

    def _is_known(self, section: Section) -> bool:
        if self.is_frame(section) or len(section.title) > LONGEST_HEADING or self._words.is_own(section.title):
            return True
        if section.role == "other":  # of "Critical failures and lessons learned", the part that matters is not
            return self._words.meaning(PART_BREAK.split(section.title)[0].strip()) is not None
        return self.of(section) is not None

    def _role_around(self, section: Section) -> str | None:
        """That of the nearest list of entries, or review, that a section is part of."""
        roles = map(self.of, section.ancestors())
        return next((role for role in roles if role in (*ENTRY_ROLES, "review")), None)

    def _guessed(self, section: Section) -> str | None:
        company = set(map(self.of, section.parent.children if section.parent else ()))
        if company >= {"win", "friction"}:
            for role in ("action", "friction"):
                if means(section.title, role, "beside_both"):
                    return role
        guess = self._words.guess(section.title)
        if not guess or guess in company:  # beside a plainer heading, "Project issues" is something else
            return None
        return guess if has(self._name, "retro_names") or COMPANY.get(guess, set()) & company else None

    def _recaps(self) -> Iterator[Section]:
        """The sections that only say again, in closing, what a heading further up has listed."""
        listed: set[str] = set()
        for section, role in self._roles.items():
            if role not in ENTRY_ROLES or self._role_around(section) or self._words.is_own(section.title):
                continue
            if role in listed and self._sums_up(section) and not has(section.title, "action_label"):
                yield from section.walk()
            elif not section.is_stand_in:
                listed.add(role)

    def _sums_up(self, section: Section) -> bool:
        """True of "Strengths" under "Final assessment", and of the "Next steps" that end the retro of an epic."""
        if has(self._name, "epic_names") and has(section.title, "epic_closing"):
            return True
        return bool(section.parent and not self.is_frame(section.parent) and has(section.parent.title, "closing"))

    def _in_a_row(self, parent: Section, unknown: set[Section]) -> Iterator[Section]:
        """Those with no other sort of section between them and a counted one. A report's other chapters lie apart."""
        if {"win", "friction"}.isdisjoint(map(self.of, parent.children)):
            yield from unknown.intersection(parent.children)  # they may be anywhere
            return
        for _, run in groupby(parent.children, lambda section: section in unknown or self.of(section) in ENTRY_ROLES):
            row = list(run)
            counted = [index for index, section in enumerate(row) if self.of(section) in ENTRY_ROLES]
            # What stands above the first is mostly an account of the work, unless a side of the retro is missing.
            has_both_sides = {"win", "friction"} <= set(map(self.of, row))
            if counted:
                yield from unknown.intersection(row[counted[0] if has_both_sides else 0 :])

    def _taken_for(self, section: Section, count: int) -> str:
        if self.is_frame(section):
            return "a stage" if section in self._stages else "the retro"
        above, role = self._role_around(section), self.of(section)
        if above and (above == "review" or not section.sure_role):
            return f"part of {TAKEN_FOR[above]}"
        if role in TAKEN_FOR:
            return TAKEN_FOR[role]
        if count:
            return "text, with entries that name their own kind"
        return "text that is shown and not counted" if role else "text under a heading that is not known"


def _lists_something(section: Section) -> bool:
    """A list or a table of its own, or numbered sub-headings. A bold line above a list is too often only a lead-in."""
    if section.is_stand_in and section.parent and not section.parent.children[-1].is_stand_in:
        return False
    own = [section, *(child for child in section.children if child.is_stand_in)]
    is_listed = any(entries(part, ["bullet", "row"]) for part in own)
    return is_listed or any(NUMBERED.match(child.title) for child in section.children)


def _advice(title: str, slip: tuple[str, str] | None) -> str:
    """The same words for the same heading, in whichever file it stands."""
    name = title if PLAIN_IN_YAML.fullmatch(title) else json.dumps(title, ensure_ascii=False)
    cause = f"{quoted(title)} is not a known heading, so what is listed under it is not counted"
    if slip:
        return f"{cause}; write {quoted(slip[0])}, or add the option `headings: {{{slip[1]}: [{name}]}}`"
    return (
        f"{cause}; add the option `headings: {{friction: [{name}]}}`,"
        " with win, action or change if it is that, or with other to leave it uncounted"
    )


def is_staged(outline: Outline) -> bool:
    """Whether this is an agent's retro, in which stages add up to one account of one issue."""
    marks = tables()["staged"]["marks"]
    return any(STAGE.match(s.title) or any(mark in s.title.lower() for mark in marks) for s in outline.sections)


def stages_of(reading: Reading, top: Section) -> dict[Section, Stage]:
    """The stages under `top`, in the order of the file; none when it is all one meeting."""
    free = [section for section in top.walk() if section is not top and _stands_free(section, reading.heading)]
    stages = [section for section in free if looks_like_stage(section) or _is_unmarked_stage(section, reading.heading)]
    if stages and not any(map(looks_like_stage, stages)) and not is_staged(reading.outline):
        stages = _log_around(stages, free)
    if stages or len(meetings := list(filter(_is_a_meeting, free))) < 2:
        return {section: _stage(reading, section) for section in stages}
    found = {section: _stage(reading, section) for section in meetings}
    # The epics of a "Cycle 4 retrospective" are its chapters, if it has a date, or goes on to a review of them all.
    last = meetings[-1]
    sums_up = any(one.role in REVIEW_ROLES and one.level < last.level and one.line > last.line for one in free)
    is_one = (reading.date or sums_up) and has_digit(reading.title) and kinds.is_titled(reading, "retro")
    return {} if is_one and not any(stage.stated_at for stage in found.values()) else found


def _stands_free(section: Section, title: Section | None) -> bool:
    """Whether it is neither the title nor inside a list of entries."""
    return section is not title and not any(up.role in ENTRY_ROLES for up in section.ancestors() if up is not title)


def _log_around(timed: list[Section], free: list[Section]) -> list[Section]:
    """A log goes on when its headings lose their form. A few dated headings with no lists are a report's chapters."""
    beside = [one for one in free if one.parent is timed[0].parent and not one.is_stand_in]
    if 2 * len(timed) < len(beside) and not any(part.role in ENTRY_ROLES for one in timed for part in one.walk()):
        return []
    later = (one for one in beside if one.line > timed[0].line and one.children and one.role not in ENTRY_ROLES)
    more = (one for one in later if date_field([one]) or find_moment(one.title) or _stands_over_a_review(one))
    return sorted({*timed, *more}, key=lambda one: one.line)


def _is_a_meeting(section: Section) -> bool:
    """True of "Sprint 4" above its wins. "Lessons learned" and "Patterns" may each have some, in one retro."""
    is_numbered = has_digit(normal(section.title))  # which drops a chapter's "3."
    return section.role is None and is_numbered and _stands_over_a_review(section)


def _stands_over_a_review(section: Section) -> bool:
    """With nothing of its own, a heading may stand over one that was typed at its level."""
    siblings = section.parent.children if section.parent else [section]
    beside = [] if section.children or section.blocks else siblings[siblings.index(section) + 1 :][:1]
    below = [
        *section.children,
        *beside,
        *(child for one in beside if not has_digit(one.title) for child in one.children),
    ]
    return any(child.role in REVIEW_ROLES for child in below)


def _is_unmarked_stage(section: Section, title: Section | None) -> bool:
    at_top = section.parent is not None and (section.parent is title or section.parent.level == 0)
    if not at_top or section.is_stand_in or section.role in ENTRY_ROLES or len(section.title) > 120:
        return False
    if any(child.title.lower().endswith("session summary") for child in section.children):
        return True
    timed = any(find_moment(found[1]) for found in BRACKETED.finditer(section.title))
    return timed and (section.role is None or has(section.title, "retro_names"))


def _stage(reading: Reading, section: Section) -> Stage:
    title = section.title[past(STAGE, section.title) or past(MILESTONE, section.title) :]
    name, remark, moment = _parts_of(title, section.line, reading)
    name, remark = (name, remark) if name.strip(TRIM) else (remark, "")
    line = section.line
    if not moment and (field := date_field([section])):
        moment, line = field
    moment = moment and reading.dating.settled(moment)
    return Stage(
        name=name.strip(TRIM) or "Stage",
        line=section.line,
        remark=remark.strip(TRIM) or None,
        stated_at=moment.checked(line, reading.report) if moment else None,
        possible_days=moment.possible_days if moment else (),
        anchor=section.anchor,
        heading=reading.outline.source[section.line - 1],
    )


def _parts_of(title: str, line: int, reading: Reading) -> tuple[str, str, Moment | None]:
    """What stands before a heading's time, what stands after it, and the time."""
    for found in reversed(list(BRACKETED.finditer(title))):
        moment = find_moment(found[1])
        if not moment and MEANT_AS_TIME.search(found[1]):
            reading.report.add(line, "bad-date", f"{quoted(found[1])} is not a date; write it as 2026-03-02T09:15:20Z")
        elif not moment:
            continue
        # After a sprint's span of days, a date is that of its retro.
        return title[: found.start()], title[found.end() :], find_moment(title[found.end() :]) or moment
    moment = find_moment(title)
    before, _, after = title.partition(moment.written) if moment else (title, "", "")
    if after.startswith(" ("):
        return before, after, moment
    return (before + after).strip(TRIM) or title, "", moment
