"""What a document is about: its title, issue, date and phase."""

import posixpath
import re

from mkdocs_retros.collect.discovery import FILE_NAMES
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, LONGEST_TITLE, Outline, Section
from mkdocs_retros.parse.metadata.fields import bare_date, date_field
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.parse.retro.stages import looks_like_stage
from mkdocs_retros.parse.text.dates import YEARS, Moment, find_moment
from mkdocs_retros.parse.text.mentions import mentions
from mkdocs_retros.parse.vocabulary import ENTRY_ROLES

ISSUE_KEYS = ("issue", "issues", "issue_number", "ticket")
DATE_KEYS = ("date", "incident_date", "created", "created_at", "created_date", "date_created", "published")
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
# "Phase 4", "phase-10"
PHASE = re.compile(r"(?i)\bphase[ -](\d{1,3}[a-z]?)\b")


def title_section(outline: Outline) -> Section | None:
    headings = [section for section in outline.sections[1:] if section.level < KNOWN_LINE]
    if not headings or looks_like_stage(first := headings[0]):
        return None
    alone = all(section.level > first.level for section in headings[1:])
    if first.meaning and first.meaning.whole and first.role in ENTRY_ROLES and not (alone and first.level == 1):
        return None
    return first if first.level == 1 or (alone and len(headings) > 1 and not first.role) else None


def title_of(outline: Outline, heading: Section | None, matter: FrontMatter, path: str) -> str:
    stated = matter.get("title") or (heading and heading.title) or matter.get("issue_title")
    if stated:
        return stated[:LONGEST_TITLE]
    first = outline.sections[1] if len(outline.sections) > 1 and not outline.root.blocks else None
    if first and first.level >= KNOWN_LINE and not first.role:
        return first.title
    if line := _opening_line(outline):
        return line
    name = posixpath.splitext(posixpath.basename(path))[0].replace("-", " ").replace("_", " ").strip()
    return name[:1].upper() + name[1:] or path


def _opening_line(outline: Outline) -> str | None:
    """A first line such as "Retro 5 - 17 March", in a file that has no real heading."""
    blocks = outline.root.blocks
    if not blocks or blocks[0].kind != "paragraph" or any(s.level < KNOWN_LINE for s in outline.sections[1:]):
        return None
    line = blocks[0].text.partition("\n")[0].strip()
    return line if len(line) < LONGEST_OPENING_LINE and RETRO_NAME.search(line.lower()) else None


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
    title = RETRO_WORD.sub("", title) if staged else title
    named = [mention for mention in mentions(title) if mention.kind == "issue"]
    issues: list[str] = []
    for index, mention in enumerate(named):
        # "#12 and #13 — follow-up to #9" is about the first two.
        if index and len(title[named[index - 1].end : mention.start].strip()) > len(", and"):
            break
        issues += [*map(str, mention.between[:MOST_ISSUES]), mention.id]
    if issues:
        return tuple(dict.fromkeys(issues))
    if key := TITLE_KEY.match(title):
        return (key[1],)
    *folders, name = path.split("/")
    for part in [] if has_front_matter else [name, *folders[-1:]]:
        numbered = None if part != name and "specs" in path else NUMBERED_NAME.match(part)
        if numbered and int(numbered[1]) not in YEARS and int(numbered[1]):
            return (str(int(numbered[1])),)
        if found := ISSUE_NAME.search(part):
            return (str(int(found[1])),)
    return ()


def stated_date(outline: Outline, heading: Section | None, matter: FrontMatter, title: str, path: str) -> Moment | None:
    """The time in the front matter, a field, the title or the path: the first that is beyond doubt."""
    found: list[tuple[Moment, int]] = []
    for key in DATE_KEYS:
        if (value := matter.get(key)) and (moment := find_moment(value)):
            found.append((moment, matter.line(key)))
        elif value and any(char.isdigit() for char in value):
            outline.report.add(matter.line(key), "bad-date", f"{quoted(value)} is not a date; write it as 2026-03-02")
    opening = [s for s in outline.sections[:4] if not any(map(looks_like_stage, (s, *s.ancestors())))]
    if field := date_field(outline, [section for section in opening if section.role not in ENTRY_ROLES]):
        found.append(field)
    line = heading.line if heading else 1
    in_path = find_moment(path[-200:]) or find_moment(matter.get("path") or "")
    if in_title := find_moment(title):
        found.append((in_title, line))
    if bare := bare_date(outline, heading):
        found.append(bare)
    if in_path:
        found.append((in_path, line))
    chosen, line = next(((moment, line) for moment, line in found if moment.value), (None, 1))
    for moment, where in found:
        # An ambiguous date that another one settles is no longer a doubt.
        if not (chosen and moment.problem and moment.problem[0] == "ambiguous-date"):
            moment.checked(where, outline.report)
        if moment is chosen:
            break
    if chosen and chosen.day and in_path and in_path.day and in_path.day[:7] != chosen.day[:7]:
        cause = f"the text says {chosen.day} and the path says {in_path.day}; the text's date is used"
        outline.report.add(line, "date-mismatch", cause)
    return chosen


def phase_of(*texts: str | None) -> str | None:
    return next((found[1].lower() for text in texts if text and (found := PHASE.search(text))), None)
