"""What a document says of itself: its title, issue, phase and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_retros.collect.paths import FILE_NAMES, stem_of
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.parse.front_matter import FrontMatter
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LONGEST_TITLE, Section
from mkdocs_retros.parse.markdown.fields import Field, Span, facts
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import YEARS, Moment, find_moment, find_period
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import ENTRY_ROLES
from mkdocs_retros.text.mentions import mentions
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, means, normal, only

ISSUE_KEYS = ("issue", "issues", "issue_number", "ticket")
MOST_ISSUES = 50
LONGEST_OPENING_LINE = 80
RETRO_NAME = FILE_NAMES["retro"]
# "12", "#0012", "GH-12", "pay-12", "acme/shop#12", "https://github.com/acme/shop/issues/12"
ISSUE_VALUE = re.compile(
    r"(?i)(?:https?://\S+/(?:issues?|pull|browse|work_items)/|[\w.-]+/[\w.-]+#|#|gh-)?"
    r"(?:0*(?P<number>\d{1,9})|(?P<key>[a-z][a-z0-9]{1,9}-\d{1,9}))(?:[/#?]\S*)?",
    re.ASCII,
)
# the breaks in "12, 13 and 14" or "[12, 13]"
VALUE_BREAK = re.compile(r"""[\s,;&\[\]"']+(?:and\s)?""")
NO_ISSUE = {"none", "n/a", "na", "tbd", "-", "false", "0"}
# a key where a title names its issue: "Retro: PAY-12 — …", "[PAY-12] …"
TITLE_KEY = re.compile(
    r"(?:[^\W\d]{1,20} ?[:—–-]? ){0,2}\[?(?!(?:RFC|ADR|IC|WP|UTF|ISO|SHA|CVE|GPT|FY"
    r"|SEV)-)([A-Z]{2,10}-[1-9]\d{0,6})(?![\w-])"
)
# the word that makes "Retro #3" the third retro, unless it is an agent's retro of issue 3
RETRO_WORD = re.compile(r"(?i)\bretro(?:spective)?(?= #)")
# "0012-retry", and not "2026-03-02-retry" or "111624-sprint"
NUMBERED_NAME = re.compile(r"(\d{4})-(?!\d\d(?:\D|$))\w", re.ASCII)
# "issue-12", "issue_004-retry"
ISSUE_NAME = re.compile(r"(?i)(?:^|[-_ ])issue[-_](\d{1,9})(?!\d|-\d\d-\d\d)", re.ASCII)
# "Stage: ", "Stage 2 — ", "✅ stage - "
STAGE = re.compile(r"(?i)\W{0,4}stage(?: \d{1,2})? ?(?:[:：]|[—–-] ) ?")
# "Milestone: v1.0 — MVP"
MILESTONE = re.compile(r"(?i)\W{0,4}milestone ?[:：] ?")
# "Phase 4", "phase-10"
PHASE = re.compile(r"(?i)\bphase[ -](\d{1,3}[a-z]?)\b")
# How far down a file its own facts stand.
SECTIONS_READ, BLOCKS_READ = 4, 8
# A longer value tells of something that happened on a day, and does not date the file.
MOST_WORDS_AROUND_A_DATE = 4
# the "16" of "16/11/2024" or "16.11.24"
FIRST_NUMBER = re.compile(r"\d\d?(?=[-/.]\d\d?[-/.]\d)")
Found = tuple[Moment, int]  # with its line


def looks_like_stage(section: Section) -> bool:
    """Whether a heading calls itself a stage or a milestone."""
    return bool(STAGE.match(section.title) or MILESTONE.match(section.title))


def title_section(outline: Outline) -> Section | None:
    """The first heading, when it is the document's title and not its first section or stage."""
    headings = [section for section in outline.sections[1:] if section.level < KNOWN_LINE]
    if not headings or looks_like_stage(first := headings[0]):
        return None
    above_all = all(section.level > first.level for section in headings[1:])
    if first.level > 1:
        return first if above_all and len(headings) > 1 and not first.role else None
    names_entries = first.meaning and first.meaning.whole and first.role in ENTRY_ROLES
    return None if names_entries and not above_all else first


def title_of(outline: Outline, heading: Section | None, matter: FrontMatter, path: str) -> str:
    """The stated title, else an opening line that reads as one, else the file's name."""
    stated = matter.get("title") or (heading and heading.title) or matter.get("issue_title")
    if stated:
        return (stated.strip("* ") if stated.startswith("** ") else stated)[:LONGEST_TITLE]  # bold that is mistyped
    first = outline.sections[1] if len(outline.sections) > 1 and not outline.root.blocks else None
    if first and first.level >= KNOWN_LINE and not first.role:
        return first.title
    line = outline.root.blocks[0].text.partition("\n")[0].strip() if outline.root.blocks else ""
    has_headings = any(section.level < KNOWN_LINE for section in outline.sections[1:])
    if not has_headings and len(line) < LONGEST_OPENING_LINE and RETRO_NAME.search(line.lower()):
        return line
    name = stem_of(path).replace("-", " ").replace("_", " ").strip()
    return name[:1].upper() + name[1:] or path


def stated_issues(matter: FrontMatter, report: Report) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """The issues in the front matter, and the URL of each that was given as one."""
    issues: dict[str, str] = {}
    for key in ISSUE_KEYS:
        for value in matter.values.get(key, ()):
            parts = [part for part in VALUE_BREAK.split(value) if part and part.lower() not in NO_ISSUE]
            found = [match for part in parts if (match := ISSUE_VALUE.fullmatch(part))]
            if parts and not (found and found[0].string == parts[0]):
                cause = f"{quoted(value)} is not an issue number, a key such as PAY-12, or an issue's URL"
                report.add(matter.line(key), "bad-issue", cause)
                continue
            issues |= {match["number"] or match["key"].upper(): match.string for match in found}
    kept = list(issues.items())[:MOST_ISSUES]
    return tuple(issue for issue, _ in kept), tuple(pair for pair in kept if pair[1].startswith("http"))


def implied_issues(title: str, path: str, *, has_front_matter: bool, staged: bool) -> tuple[str, ...]:
    """The issues in the title, or else the one in the file's or folder's name."""
    if issues := _issues_in_title(RETRO_WORD.sub("", title) if staged else title):
        return issues
    return () if has_front_matter else _issue_in_path(path)


def _issues_in_title(title: str) -> tuple[str, ...]:
    named = [mention for mention in mentions(title) if mention.kind == "issue"]
    issues: list[str] = []
    for index, mention in enumerate(named):
        # "#12 and #13 — follow-up to #9" is about the first two.
        if index and len(title[named[index - 1].end : mention.start].strip()) > len(", and"):
            break
        issues += [*map(str, mention.between[:MOST_ISSUES]), mention.id]
    if not issues and (key := TITLE_KEY.match(title)):
        return (key[1],)
    return tuple(dict.fromkeys(issues))


def _issue_in_path(path: str) -> tuple[str, ...]:
    *folders, name = path.split("/")
    for part in (name, *folders[-1:]):
        # The folders of specs are numbered in their own order.
        numbered = NUMBERED_NAME.match(part) if part == name or "specs" not in path else None
        if numbered and int(numbered[1]) not in (0, *YEARS):
            return (str(int(numbered[1])),)
        if found := ISSUE_NAME.search(part):
            return (str(int(found[1])),)
    return ()


def phase_of(*texts: str | None) -> str | None:
    """The number of the first phase that any of these texts names."""
    return next((found[1].lower() for text in texts if text and (found := PHASE.search(text))), None)


@dataclass
class Dating:
    """The dates of one file. `day_first` is how its series writes "03/04/2026"."""

    outline: Outline
    heading: Section | None
    matter: FrontMatter
    title: str
    path: str
    day_first: bool | None

    @cached_property
    def stated(self) -> Moment | None:
        """The first date that is beyond doubt. Doubts about those before it are reported."""
        report, in_path = self.outline.report, find_moment(self.path[-200:])
        found = [(self.settled(moment), line) for moment, line in self._candidates]
        found += [(in_path, self._title_line)] if in_path else []
        chosen, line = next((each for each in found if each[0].value), (None, 1))
        for moment, its_line in found:
            if not (chosen and moment.possible_days):
                moment.checked(its_line, report)
            if moment is chosen:
                break
        if chosen and chosen.day and in_path and in_path.day and in_path.day[:7] != chosen.day[:7]:
            report.add(
                line, "date-mismatch", f"the text says {chosen.day} and the path says {in_path.day}; the text's is used"
            )
        return chosen

    @cached_property
    def held(self) -> Moment | None:
        """When a retro was held: on its stated day, else as its period ended, else on any day that it labels."""
        dates = (field.value for section in self._opening for field in _facts(section) if means(field.name, "date"))
        for start, end in filter(None, map(find_period, (self.title, *dates))):
            if self.stated and self.settled(start).day == self.stated.day:
                return self.settled(end)
        if self.stated:
            return self.stated
        labelled = [self.settled(moment) for moment in self._labelled]
        return max((moment for moment in labelled if moment.value), key=lambda moment: moment.day or "", default=None)

    @property
    def possible_days(self) -> tuple[str, ...]:
        """The two days that its date may mean, where that is written as "03/04/2026"."""
        moments = (*(moment for moment, _ in self._candidates), *self._labelled)
        return next((moment.possible_days for moment in moments), ())

    @cached_property
    def shows_day_first(self) -> bool | None:
        """Whether the file writes the day before the month, if its facts or its headings show that."""
        in_headings = filter(None, (find_moment(section.title) for section in self.outline.sections))
        moments = (*(moment for moment, _ in self._candidates), *self._labelled, *in_headings)
        shown = {_is_day_first(moment.written, moment.day) for moment in moments if moment.day} - {None}
        return shown.pop() if len(shown) == 1 else None

    def settled(self, moment: Moment) -> Moment:
        """The moment with one of its two possible days, if this file or its series shows the order."""
        if not moment.possible_days:
            return moment
        order = self.day_first if self.shows_day_first is None else self.shows_day_first
        day = next((day for day in moment.possible_days if _is_day_first(moment.written, day) == order), None)
        return replace(moment, value=day, day=day, problem=None, possible_days=()) if day else moment

    @property
    def _title_line(self) -> int:
        return self.heading.line if self.heading else 1

    @cached_property
    def _candidates(self) -> list[Found]:
        found = list(_in_front_matter(self.matter, self.outline.report))
        found += filter(None, [date_field(self._opening)])
        found += [(moment, self._title_line)] if (moment := find_moment(self.title)) else []
        return [*found, *self._bare_dates()]

    @cached_property
    def _opening(self) -> list[Section]:
        """The first sections, without stages, lists of entries, or what they say of another retro."""
        return [
            section
            for section in self.outline.sections[:SECTIONS_READ]
            if not any(map(looks_like_stage, section.upwards()))
            if section is self.heading or not (section.role in (*ENTRY_ROLES, "review") or _is_other_day(section.title))
        ]

    def _bare_dates(self) -> Iterator[Found]:
        """A date that is all of a line under the title, or all of the first heading and of no other."""
        top = self.heading or self.outline.root
        lines = [(block.text.partition("\n")[0], block.line) for block in top.blocks[:2] if block.kind == "paragraph"]
        if top.children and not any(find_moment(section.title) for section in top.children[1:BLOCKS_READ]):
            lines.append((top.children[0].title, top.children[0].line))
        for text, line in lines:
            moment = find_moment(text)
            rest = text.replace(moment.written, "") if moment else ""
            if moment and (not normal(rest) or only(rest, "date_words", "weekdays")):
                yield moment, line

    @cached_property
    def _labelled(self) -> list[Moment]:
        """The dates near the top under any other name, and one such as "Retro completed: …" in the last lines."""
        pairs = [(name.replace("_", " "), values[0]) for name, values in self.matter.values.items() if values]
        pairs += [(field.name, field.value) for section in self._opening for field in _facts(section)]
        closing = facts(block for block in self.outline.blocks[-BLOCKS_READ:] if block.kind == "paragraph")
        pairs += [(field.name, field.value) for field in closing if has(field.name, "retro_names")]
        return [moment for name, value in pairs if not _is_other_day(name) and (moment := _day_of_value(value))]


def date_field(sections: list[Section]) -> Found | None:
    """The first field called "Date" or the like near the top of these sections."""
    for field in (field for section in sections for field in _facts(section)):
        if means(field.name, "date") and (moment := find_moment(field.value)):
            return moment, field.line
    return None


def _facts(section: Section) -> Iterator[Field]:
    """The fields near its top. Its heading may be one, as in "## Date: …", or name the text below it."""
    if section.heading and (named := leading_field(section.heading.text)) and named.value and section.level > 1:
        yield Field(named.name, section.line, [Span(section.heading, named.value_start)])
    elif means(section.title, "date") and section.blocks:
        yield Field(section.title, section.blocks[0].line, [Span(section.blocks[0])])
    yield from facts(section.blocks[:BLOCKS_READ], lambda name: means(name, "date"))


def _in_front_matter(matter: FrontMatter, report: Report) -> Iterator[Found]:
    for key in sorted((key for key in matter.values if means(key, "date")), key=lambda key: key != "date"):
        value = matter.get(key) or ""
        if moment := find_moment(value):
            yield moment, matter.line(key)
        elif has_digit(value):
            report.add(matter.line(key), "bad-date", f"{quoted(value)} is not a date; write it as 2026-03-02")


def _is_other_day(name: str) -> bool:
    """True of "Previous retro", "Due" and "Last updated"."""
    return has(name, "earlier") or has(name, "date", "other")


def _day_of_value(value: str) -> Moment | None:
    """The end of a period, or a date with little around it. One in a file's name dates that file."""
    if period := find_period(value):
        return period[1]
    moment = find_moment(value)
    if not moment:
        return None
    before, _, after = value.partition(moment.written)
    is_in_a_name = before.endswith(("/", "-", "_")) or after[:1] in ("_", "/") or after[:2].strip("-").isalpha()
    is_start = means(after.strip().partition(" ")[0], "date", "until") or after.strip().startswith(("→", "~", "– "))
    is_plain = len(before.split()) <= MOST_WORDS_AROUND_A_DATE and not _is_other_day(before)
    return moment if is_plain and not (is_in_a_name or is_start) else None


def _is_day_first(written: str, day: str) -> bool | None:
    """None for a date with its month in words or its year first, and for one such as "03/03/2026"."""
    first = FIRST_NUMBER.match(written)
    return int(first[0]) == int(day[8:]) if first and day[5:7] != day[8:] else None
