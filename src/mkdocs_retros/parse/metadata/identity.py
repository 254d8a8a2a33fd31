"""What a document is about: its title, issue, date and phase."""

import re

from mkdocs_retros.collect.paths import FILE_NAMES, stem_of
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LONGEST_TITLE, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.text.dates import YEARS
from mkdocs_retros.text.headings import ENTRY_ROLES
from mkdocs_retros.text.mentions import mentions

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
        return stated[:LONGEST_TITLE]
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
