"""What prose says of steps: the comments under a tracking issue, "PR 2 landed", "All six steps are done"."""

import re
from collections.abc import Iterator

from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.parse.formats.roadmap.marks import Marks, field_role, is_discussion, term_name
from mkdocs_retros.parse.formats.roadmap.names import STEP_NOUNS, StepNames
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, entries
from mkdocs_retros.parse.markdown.fields import fields
from mkdocs_retros.parse.markdown.outline import Annotations, Outline
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.statuses import Status, step_phrases
from mkdocs_retros.text.strings import flat, has_digit
from mkdocs_retros.text.vocabulary import has, normal, tables

NOUNS = (*STEP_NOUNS, *tables()["step_name"]["loose"])
# a step in an update, whatever its prefix: "PR 2", "CAND-2", "Steps 1 and 2"; not "PR #50"
STEP_IN_UPDATE = re.compile(
    rf"\b(?:(?i:(?:{'|'.join(NOUNS)})s?) ?|(?P<prefix>[A-Z]{{1,8}})-?)"
    r"(?P<numbers>\d{1,3}[a-z]?(?:(?:, ?|,? and | ?[&/+–-] ?)\d{1,3}[a-z]?){0,20})(?![\w.]\w)"
)
# the "1" and the "–3" of "Steps 1–3"
LISTED_NUMBER = re.compile(r"([–-] ?)?(\d+[a-z]?)")
# where one statement ends: the ". " or ", but " of "PR 1 landed, but PR 2 has not."
CLAUSE_END = re.compile(r"(?<=[.;!?])\s|\n|,? (?:but|while|so) ")
# the normal words before "landed" in "all four candidates have landed"
ALL_OF = re.compile(r"\ball(?: the| of the)?(?: (?P<count>\w+))??(?: (?P<noun>\w+))??(?: have| are| were| now| been)*$")
# what joins the steps of "PR 1 and PR 2 landed"
JOINTS = (",", "and", ", and", "&", "+", "/")
COUNTS = {word: str(number) for number, word in enumerate(tables()["step_comments"]["counts"], 2)}
NOT_STEPS = frozenset(tables()["step_comments"]["no_steps"])
UNDONE = frozenset(tables()["step_comments"]["undone"])
NO_AUTHORS = frozenset(tables()["step_comments"]["no_author"])
_USER = r"@?(?P<author>[\w][\w.-]{0,38}(?:\[bot\])?)"
# "[octo-cat]", "octo-cat commented on 2026-05-20", "Comment by @octo-cat (2026-05-20)"
BYLINES = (
    re.compile(rf"\[{_USER}\]:?"),
    re.compile(rf"{_USER} (?:commented|wrote|replied)\b[^\n]{{0,50}}"),
    re.compile(rf"(?i)(?:comment|update)(?: \d{{1,3}})? (?:by|from|[—–-]) {_USER}[^\n]{{0,50}}"),
)
# the author in a heading or bullet under "Comments": "@octo-cat — 2026-05-20", "octo-cat"
HANDLE = re.compile(r"(?<!\w)@([\w.-]{1,39}\w)|^([^\W\d][\w.-]{0,38})(?:$| [—–(-]|, |:)")

# A comment, its byline and its author.
Comment = tuple[Entry, str, str | None]


def updated_statuses(updates: list[Update], names: StepNames) -> dict[str, Status]:
    """The last word of the comments on each step."""
    of_all: dict[str, Status] = {}
    since: dict[str, Status] = {}
    for clause in (clause[:600] for update in updates for clause in CLAUSE_END.split(update.text)):
        if (found := _all_landed(clause)) and _counts_all(found, len(names.ids)):
            of_all, since = of_all or dict.fromkeys(names.ids, "done"), {}
        since.update(_statements(clause, names))
    return of_all | since


def closed_by_summary(sections: list[Section], steps: list[Step], home: Section) -> set[str]:
    """The steps that a sentence such as "All six steps are closed: #1, #2…" is about. `home` is where they stand."""
    issues: set[str] = set()
    for section in sections:
        # A living document tells of earlier phases too, whose issues and headings are not these steps'.
        is_beside = not any(has_digit(each.title) for each in section.upwards() if each not in home.upwards())
        paragraphs = (b.text for b in section.blocks if b.kind == "paragraph" and "all " in b.text.lower())
        for clause in (clause for text in paragraphs for clause in CLAUSE_END.split(text)):
            if (found := _all_landed(clause)) and _is_about_steps(found):
                issues.update(named := issue_numbers(clause))
                if is_beside and not named and _counts_all(found, len(steps)):
                    return {step.id for step in steps}
    return {step.id for step in steps if step.issues and issues.issuperset(step.issues)}


def own_status(sections: list[Section], marks: Marks) -> Status | None:
    """The status of the whole document: in its title, in a field at its top, or under a heading "Status"."""
    for section in sections:
        if section.level == 1 and (status := marks.of_title(section.title[1:])):
            return status
        is_top = section.level < 2 or (section.is_stand_in and section.parent in sections[:2])
        stated = [f.value for f in fields(section.blocks[:5] if is_top else ()) if field_role(f.name) == "status"]
        if normal(section.title) in ("status", "current status"):
            stated = [block.text for block in section.blocks[:1]]
        if stated:
            # Only "Complete" says so, and not "Phase 1 complete" or "Completed Phase 1".
            phrase = next(iter(step_phrases(CLAUSE_END.split(stated[0])[0])), None)
            is_of_all = phrase and not phrase.before and not STEP_IN_UPDATE.match(phrase.after)
            return phrase.status if phrase and is_of_all else None
    return None


def _all_landed(clause: str) -> re.Match[str] | None:
    """A statement, with no "once" or "not" before it, that all of something has landed."""
    landed = (
        phrase for phrase in step_phrases(clause) if phrase.status == "done" and not has(phrase.before, "step_hedge")
    )
    return next(filter(None, (ALL_OF.search(phrase.before) for phrase in landed)), None)


def _is_about_steps(found: re.Match[str]) -> bool:
    return any(found["noun"] == f"{noun}s" for noun in NOUNS)


def _counts_all(found: re.Match[str], steps: int) -> bool:
    """Whether such a statement says "all steps", or gives their number."""
    count = found["count"] or found["noun"] or ""
    if COUNTS.get(count, count) == str(steps):
        return found["noun"] not in NOT_STEPS
    return not found["count"] and _is_about_steps(found)


def _statements(clause: str, names: StepNames) -> Iterator[tuple[str, Status]]:
    waiting: list[str] = []
    named = list(STEP_IN_UPDATE.finditer(clause))
    for found, end in zip(named, [*(following.start() for following in named[1:]), len(clause)], strict=False):
        waiting += _ids(found, names)
        before, after = clause[: found.start()], clause[found.end() : end]
        # "PR 2 landed", or "Merged PR 2"; in "blocked by PR 2" the status is that of something else.
        phrases = step_phrases(after[:90]) or [p for p in step_phrases(before) if found is named[0] and not p.after]
        news = next((phrase for phrase in phrases if phrase.status != "open" or phrase.words in UNDONE), None)
        if news and not has(f"{before} {news.before}", "step_hedge"):
            yield from ((id, news.status) for id in waiting)
        # In "PR 1 and PR 2 landed", the first waits for the word on the second.
        if news or after.strip() not in JOINTS:
            waiting = []


def _ids(found: re.Match[str], names: StepNames) -> list[str]:
    ids: list[str] = []
    previous = None
    for number in LISTED_NUMBER.finditer(found["numbers"]):
        spellings = (f"{found['prefix'] or ''}{number[2]}", f"{found['prefix']}-{number[2]}", number[2])
        place = next((place for place in map(names.place, spellings) if place is not None), None)
        if place is not None:
            ids += names.span(previous if number[1] else None, place)
        previous = place
    return ids


def read_terms(outline: Outline, sections: list[Section]) -> Iterator[Passage]:
    """The acceptance criteria, constraints and non-goals among these sections."""
    for section in sections:
        if 1 < section.level < KNOWN_LINE and section.blocks and (name := term_name(section.title)):
            lines = (flat(point.text) for block in section.blocks for point in block.points)
            yield Passage(name, "\n".join(lines), outline.html(section.blocks))


def read_updates(outline: Outline, after_line: int, annotations: Annotations) -> list[Update]:
    """The comments that follow the last step. A byline above the steps is the issue's own author."""
    updates = []
    for number, (entry, byline, author) in enumerate(_by_byline(outline, after_line) or _under_heading(outline), 1):
        moment = find_moment(byline)
        updates.append(
            Update(
                line=entry.line,
                text="\n".join(map(flat, entry.text.split("\n\n"))),
                html=entry.html(outline.prose),
                anchor=annotations.anchor(entry.head.token, f"update-{number}"),
                author=author,
                date=moment.day if moment else None,
            )
        )
    return updates


def _by_byline(outline: Outline, after_line: int) -> list[Comment]:
    comments: list[tuple[Block, re.Match[str], list[Block]]] = []
    level = None
    for block in outline.blocks:
        line = block.text[:200].strip() if block.kind in ("paragraph", "heading") and block.line > after_line else ""
        if found := next(filter(None, (byline.fullmatch(line) for byline in BYLINES)), None):
            comments.append((block, found, []))
            level = block.token.tag if block.kind == "heading" else "h1"
        elif block.kind == "heading" and level and block.token.tag <= level:
            level = None
        elif level and block.kind != "hr":
            comments[-1][2].append(block)
    return [
        (Entry("paragraph", outline.root, head, tuple(body)), byline[0], byline["author"])
        for head, byline, body in comments
        if body
    ]


def _under_heading(outline: Outline) -> Iterator[Comment]:
    for section in filter(is_discussion, outline.sections):
        for entry in entries(section, ["heading"] if section.children else ["bullet", "paragraph"]):
            byline = entry.title[:60]
            handle = HANDLE.search(byline)
            author = handle and (handle[1] or handle[2])
            body = entry.body if entry.form == "heading" else entry.blocks
            if body:
                comment = Entry(entry.form, section, entry.head, body)
                yield comment, byline, None if author and author.lower() in NO_AUTHORS else author
