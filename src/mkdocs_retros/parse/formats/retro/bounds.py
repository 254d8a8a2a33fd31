"""Where each entry of a section begins and ends, and which say nothing, as "None." and placeholders do."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.entries import (
    Entry,
    as_paragraph,
    entries,
    in_italics,
    is_row_number,
    opens_in_bold,
    title_cell,
)
from mkdocs_retros.parse.markdown.fields import Field, Span
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import ENTRY_ROLES, Vocabulary
from mkdocs_retros.text.sentences import sentences, without_remark
from mkdocs_retros.text.statuses import CLAUSE_END, bare_status
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, means, normal, only

_END = r"\s*(?:$|[.,;:!(—–]|-\s)"
_QUALIFIED = rf"(?:\s(?:{any_of('blank', 'qualifiers')}|worth \w+|this \w+))"
_LABEL = r"(?:rabbit.hole|scope.drift|instruction.violation|missing.context|wrong.abstraction|premature.convergence)s?"
# "None material.", "Nothing notable", "No user-side friction observed", "No issues.", "Tag: none";
# not "None of the tests ran", "Nothing was documented" or "No issues were filed for it"
NOTHING = re.compile(
    r"(?i)\W{0,3}(?:(?:\w{1,12} )?tag: )?(?:(?:essentially|almost|virtually|basically)\s)?(?:"
    r"none\b(?!\s(?:of\s(?!substance|note|consequence|significance)|is\b|was\s(?!observed|found|noted)|values?\b|checks?\b))"
    rf"|nothing{_QUALIFIED}{{0,3}}{_END}|nothing\s(?:went wrong|of note|notable|material|significant|major)\b"
    r"|nothing\s(?:\w+\s)?(?:rose|rises|amounted|amounts)\sto\b"
    rf"|no\s(?:[\w-]{{1,20}}\s)?rework(?:\swas\s(?:needed|required))?{_QUALIFIED}{{0,3}}\s*(?:$|\.)"
    r"|(?:no|zero)\s(?:[\w-]{1,20}\s){0,3}frictions?\b(?!\s(?:log|label|section))"
    r"|no\s(?:(?:major|significant|real|notable|new|other|further|open|meaningful)\s)?"
    rf"(?:issues?|problems?|blockers?|actions?|action items?|follow-?ups?|complaints|concerns){_QUALIFIED}{{0,3}}{_END}"
    rf"|no\s{_LABEL}(?:(?:,|,?\sor|\s?/)\s?{_LABEL}){{0,6}}{_QUALIFIED}{{0,3}}\s*(?:$|\.)"
    rf"|(?:not applicable|otherwise (?:smooth|clean|none|uneventful)){_END})"
)
# "<what went well>", "[Item 1]", "[Title]: [why]", "{{ win }}", "...", "TBD", "Action 2"
PLACEHOLDER = re.compile(
    r"(?i)(?:(?:<[^<>]{1,200}>|\[[^\[\]]{1,200}\])[ :—–-]{0,3}){1,4}|\{.{1,200}\}|[\W_]{0,9}|tb[dc]|todo|x+"
    r"|(?:action item|item|action|point|thing) \d"
)
# "1. Slow CI", "F2 — Wrong ids", "Challenge 3: Reviews", "🔹 1. …", "Systemic issue #2: …"; not "3 tests failed"
NUMBERED = re.compile(
    r"\W{0,4}(?:[^\W\d]{1,12}[ -]?|[^\W\d]{1,12} [^\W\d]{1,12} (?=#))?#?\d{1,3}(?:\.\d{1,2}\.? |[.):：]| ?[—–(-]|$)"
)
# A longer heading above a list says something itself, and the list explains it.
MOST_WORDS_IN_A_TOPIC, MOST_WORDS_IN_A_LABEL = 3, 5
LONGEST_POINT = 140


def is_placeholder(text: str) -> bool:
    """Whether the text is what a template leaves to be filled in."""
    return bool(PLACEHOLDER.fullmatch(text))


def says_nothing(text: str) -> bool:
    """Whether the text opens by saying that there is nothing to report."""
    opening = flat(text[:200])
    return bool(NOTHING.match(opening)) or means(CLAUSE_END.split(opening)[0], "nothing")


def is_blank(entry: Entry) -> bool:
    """Whether an entry is a placeholder, or only says that there is nothing to report."""
    return is_empty(entry) or says_nothing(entry.text)


def is_empty(entry: Entry) -> bool:
    """Whether an entry is a placeholder or only a picture. A link may look like a placeholder, and is none."""
    kinds = [token.type for token in entry.tokens]
    if not entry.text.strip() or (kinds == ["image"] and not entry.body):
        return True
    return is_placeholder(entry.text.strip()) and kinds[:1] != ["link_open"]


def is_blank_cell(cell: Field) -> bool:
    """Whether a cell holds only its row's number, a placeholder or "N/A"."""
    return is_row_number(cell) or is_placeholder(cell.text) or means(cell.text, "nothing")


def is_prompt(paragraph: Entry) -> bool:
    """Whether it is a template's question or hint, such as "What have you liked?" or a line in italics."""
    return in_italics(paragraph.lead) or paragraph.text.rstrip().endswith(("?", "？", ":", "："))


def below_its_prompt(paragraph: Entry) -> Entry:
    """An answer that is typed straight under a template's sentence in italics, without that sentence."""
    end = len(paragraph.title.partition("\n")[0])
    hint, answer = Span(paragraph.head, 0, end), Span(paragraph.head, end + 1)
    if not answer.text or _word_count(hint.text) <= MOST_WORDS_IN_A_LABEL:
        return paragraph
    is_hint = in_italics(as_paragraph(hint.tokens, paragraph.head).lead)
    return replace(paragraph, blocks=(as_paragraph(answer.tokens, paragraph.head),)) if is_hint else paragraph


@dataclass(frozen=True)
class Bounds:
    """Cuts the sections of one `role` into entries. A labelled item or a checkbox is one, whatever stands above it."""

    role: str
    words: Vocabulary
    is_labelled: Callable[[Entry], bool]

    def entries(self, section: Section) -> Iterator[Entry | Section]:
        """Everything listed in a section, at any depth. A sub-section with a meaning of its own is handed back."""
        parts = [child for child in section.children if not has_own_meaning(child, self.role)]
        for entry in self._own_entries(section, has_parts=bool(parts)):
            yield from _ungrouped(entry) if self.role == "action" else [entry]
        are_entries = self._are_entries(parts)
        for child, details in _with_details(section.children, are_entries):
            if child not in parts:
                yield child
            elif are_entries and child.heading:
                more = (block for part in details for block in (part.heading, *part.content()) if block)
                yield Entry.headed(child, child.heading).extended(more)
            else:
                yield from self.entries(child)

    def _are_entries(self, parts: list[Section]) -> bool:
        """Sub-headings are entries ("1. Slow CI", then prose) or groups of them ("Process", then a list)."""
        if any(map(self._has_sure_entries, parts)):
            return False
        titles = [part for part in parts if not means(part.title, "details")]
        return sum(map(self._is_a_title, titles)) * 2 > len(titles)

    def _has_sure_entries(self, section: Section) -> bool:
        return any(self.is_labelled(item) or item.checked is not None for item in entries(section, ["bullet"]))

    def _is_a_title(self, part: Section) -> bool:
        if self.role == "action" and self._groups_actions(part):
            return False
        first = next((block for block in part.blocks if block.kind != "html_block"), None)
        numbered = bool(NUMBERED.match(part.title))
        if (field := leading_field(part.title)) and means(field.name, "status"):
            return False  # "Status: shipped" closes an account
        if first is None:
            return not part.children or (numbered and all(map(_describes_its_parent, part.children)))
        if first.kind in (*LISTS, "table"):
            most = MOST_WORDS_IN_A_LABEL if part.is_stand_in else MOST_WORDS_IN_A_TOPIC
            return numbered or _word_count(part.title) > most or _is_detail(first.text)
        leads_into_a_list = first.text.rstrip().endswith(":") and any(block.kind in LISTS for block in part.blocks)
        return not _is_numbered_in_bold(first) and (numbered or not leads_into_a_list)

    def _groups_actions(self, part: Section) -> bool:
        """Whether a sub-heading stands over a table of actions, or names a topic or a time above a list of them."""
        columns = [cell.name for row in entries(part, ["row"])[:1] for cell in row.row]
        if any(self.words.entry_role(name) == "action" or means(name, "owner") for name in columns):
            return True
        first = next((block for block in part.content() if block.kind in LISTS), None)
        return bool(first and not _is_detail(first.text) and only(without_remark(part.title), "group_names"))

    def _own_entries(self, section: Section, *, has_parts: bool) -> list[Entry]:
        """Bullets, or else rows, or else paragraphs. Beside those, a paragraph counts by its label or its number."""
        listed = entries(section, ["bullet"]) or rows(section, self.role, self.words)
        # One number alone may be a reference, as in "F-007: The link broke", among bold openings that have none.
        is_all_bold = not has_parts and all(opens_in_bold(block) or block.kind == "hr" for block in section.blocks)
        if sum(map(_is_numbered_in_bold, section.blocks)) > is_all_bold and not self._has_sure_entries(section):
            return self._joined(section, listed, lambda entry: _is_numbered_in_bold(entry.head), swallow=True)
        if has_parts or any(block.kind in (*LISTS, "table") for block in section.blocks) or listed:
            found = self._joined(section, listed, self.is_labelled, swallow=False)
            return _joined_parts(found) if self.role == "action" else found
        # Under "Remediation", prose tells what was done at the time.
        return [] if means(section.title, "weak_action") else self._paragraphs(section)

    def _joined(
        self, section: Section, listed: list[Entry], counts: Callable[[Entry], bool], *, swallow: bool
    ) -> list[Entry]:
        """What is listed, with the paragraphs that count. With `swallow`, all that follows one of those explains it."""
        # Numbers that run on from one list to the next show that what stands between them explains the item above.
        runs_on = any(block.token.attrs.get("start", 1) != 1 for block in section.blocks)
        heads = {entry.head: entry for entry in listed}
        found: list[Entry] = []
        is_open = False
        for block in section.blocks:
            if block.kind == "paragraph" and counts(paragraph := Entry.of(block, section)):
                found.append(paragraph)
                is_open = swallow
            elif (is_open and (swallow or block.kind != "ordered_list")) or (
                found and block.kind == "paragraph" and _is_detail(block.text) and found[-1].form != "row"
            ):
                found[-1] = found[-1].extended([block])
            else:
                found += [heads[part] for part in block.walk() if part in heads]
                is_open = runs_on and not swallow and block.kind == "ordered_list"
        return found

    def _paragraphs(self, section: Section) -> list[Entry]:
        """Paragraphs are one account, unless each is one short sentence, has its speaker or begins in bold."""
        paragraphs = [below_its_prompt(entry) for entry in entries(section, ["paragraph"])]
        are_points = all(map(_is_a_point, paragraphs)) or all(map(_has_a_speaker, paragraphs))
        found: list[Entry] = []
        for entry in paragraphs:
            opens_one = self.is_labelled(entry) or ((are_points or entry.form == "bold") and not _is_detail(entry.text))
            if found and not opens_one:
                found[-1] = found[-1].extended(entry.blocks)
            elif not is_prompt(entry):
                found.append(entry)
        return found


def rows(section: Section, role: str, words: Vocabulary) -> list[Entry]:
    """The rows of a section's tables, each under the cell that says what it is. A row with no such cell is none."""
    return [titled for row in entries(section, ["row"]) if (titled := titled_row(row, role, words))]


def titled_row(row: Entry, role: str, words: Vocabulary) -> Entry | None:
    """Of "Problem | Action", each is the title in its own kind of section."""
    cells = [cell for cell in row.row if not any(means(cell.name, kind) for kind in ("owner", "status", "date"))]
    named = [cell for cell in cells if words.entry_role(cell.name) == role]
    named = named or [cell for cell in cells if means(cell.name, "subject")]
    if role == "review" and not named:  # what follows the status is a comment on it
        before = takewhile(lambda cell: not means(cell.name, "status"), row.row)
        named = [cell for cell in before if cell in cells and len(cell.text.split()) > 1]
    filled = [cell for cell in named or cells if not is_blank_cell(cell)]
    filled = [cell for cell in filled if not bare_status(cell.text)] or filled
    is_filler = len(cells) > 2 and len({cell.text for cell in cells}) == 1
    return row.titled_by(title_cell(filled)) if filled and not is_filler else None


def has_own_meaning(section: Section, within: str | None = None) -> bool:
    """Whether a section inside another is more than one of its entries, as "2. Challenges were met early" is not."""
    is_numbered = bool(NUMBERED.match(section.title))
    if section.role in ENTRY_ROLES and section.role != within and section.title.endswith(("?", "？")):
        return not is_numbered  # "What problems did we meet?", one level too deep
    if bare_status(without_remark(section.title)) == "done":
        # It ends the count, unless it lists actions: with checkboxes, or under a real heading.
        listed = entries(section, ["bullet", "row"])
        return not any(item.checked is not None or not section.is_stand_in for item in listed)
    if not section.sure_role:
        return False
    if section.role == "review":
        # Among the wins, "The last retro's actions were done" is one more win.
        has_table = any(block.kind == "table" for block in section.blocks)
        return not is_numbered and (within == "action" or has_table or _word_count(section.title) <= 4)
    # Under "What went wrong", a bold "Impact:" or "Action:" is a field of the entry above it.
    return not (section.is_stand_in and means(section.title, "details"))


def _with_details(parts: list[Section], are_entries: bool) -> list[tuple[Section, list[Section]]]:
    """Each part, with the bold lines after it, such as "Impact:", that only describe it."""
    found: list[tuple[Section, list[Section]]] = []
    for part in parts:
        if are_entries and found and part.is_stand_in and found[-1][0].is_stand_in and means(part.title, "details"):
            found[-1][1].append(part)
        else:
            found.append((part, []))
    return found


def _ungrouped(entry: Entry) -> list[Entry]:
    """The actions under a bullet that only names their group, such as "Testing"; else the bullet itself."""
    if not entry.children or entry.checked is not None or any(_is_detail(child.text) for child in entry.children):
        return [entry]
    name = without_remark(entry.title)
    # "Deferred to May:" leads into whole actions, and "Update the docs:" into the few words of each part.
    leads_in = entry.title.endswith(":") and all(len(c.text.split()) > MOST_WORDS_IN_A_LABEL for c in entry.children)
    if leads_in or only(name, "group_names") or (_word_count(name) == 1 and name.isascii()):
        return [action for child in entry.children for action in _ungrouped(child)]
    return [entry]


def _joined_parts(bullets: list[Entry]) -> list[Entry]:
    """An action may take several bullets: "Goal: …", "Change: …", "Measurement: …"."""
    labels = (leading_field(bullet.title) for bullet in bullets)
    names = [normal(label.name) if label and means(label.name, "action_parts") else None for label in labels]
    if len(names) < 2 or not all(names[:2]) or names[0] == names[1]:
        return bullets
    found: list[Entry] = []
    for bullet, name in zip(bullets, names, strict=True):
        if name == names[0]:
            found.append(bullet)
        elif name:
            found[-1] = found[-1].extended(bullet.blocks)
    return found


def _describes_its_parent(section: Section) -> bool:
    """True of "Root cause" or of any bold line under "1. Slow CI", unless those are numbered from one again."""
    return means(section.title, "details") or (section.is_stand_in and not section.title[:1].isdigit())


def _has_a_speaker(paragraph: Entry) -> bool:
    """True of "Dana: The demo ran", as minutes have it."""
    field = leading_field(paragraph.text)
    return bool(field and " " not in field.name and not _is_detail(paragraph.text))


def _is_a_point(paragraph: Entry) -> bool:
    """Whether it could be a bullet without its mark. What follows "None." or opens with "Then" goes on from above."""
    text = paragraph.text
    is_one_sentence = len(text) <= LONGEST_POINT and "\n" not in text and len(sentences(text)) == 1
    goes_on = says_nothing(text) or means(text.partition(" ")[0], "connectives")
    return is_one_sentence and paragraph.form != "bold" and not goes_on


def _is_detail(text: str) -> bool:
    """True of "Owner: Dana", which describes the entry above it."""
    field = leading_field(text)
    return bool(field and means(field.name, "details"))


def _is_numbered_in_bold(block: Block) -> bool:
    return opens_in_bold(block) and bool(NUMBERED.match(block.text))


def _word_count(title: str) -> int:
    return len(without_remark(title).split())
