"""The entries of a section, whether its author wrote bullets, sub-headings, table rows or paragraphs."""

import re
from collections.abc import Callable, Iterator

from mkdocs_retros.parse.formats.retro.blank_entries import says_nothing
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.tables import rows
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, list_items
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.vocabulary import ENTRY_ROLES, normal

# "1. Slow CI", "F2 — Wrong ids", "Challenge 3: Reviews", "🔹 1. …", "Systemic issue #2: …"
NUMBERED = re.compile(r"\W{0,4}(?:[A-Za-z]{1,12}[ -]?|[A-Za-z]{1,12} [A-Za-z]{1,12} (?=#))?#?\d{1,3}[.):：]?(?:\s|$)")
# "Impact: none", "Self-identified after the run failed"
GOES_ON = re.compile(r"(?i)impact\b[^:]{0,20}:|(?:self|user|reviewer)-\w+|(?:owner|action|fix|resolution):")
# "**Slow CI** …", "✅ **Fast reviews** …"
BOLD_OPENING = re.compile(r"[^\w\s*]{0,3} ?(?:\*\*|__)")
# "1. Slow CI", "F2 — Wrong ids"; not "3 tests failed"
ENTRY_TITLE = re.compile(r"\W{0,4}[A-Z]{0,2}\d{1,3}(?:[.):] | [—–-] )")
# "Deploys were fast."; not "It broke. We waited." or "Then it broke again."
ONE_SENTENCE = re.compile(
    r"(?i)(?!(?:then|this|that|it|they|but|so|and|as a result)\b)(?:[^.!?。\n]|\.\w){1,140}[.!。]?"
)
# what stands before the colon in "Owner: Dana"
FIELD_NAME = re.compile(r"([^:：\n]{1,30})[:：]")
# where a heading's remark begins: the "(" of "Long-term fixes (by March)"
REMARK = re.compile(r"[(（]| [—–-] ")
WORDS_IN_A_GROUP_NAME = 3


def entries(
    outline: Outline, section: Section, is_labelled: Callable[[RawEntry], bool], role: str | None = None
) -> Iterator[RawEntry | Section]:
    """Everything listed in a section, at any depth. A sub-section with a meaning of its own is handed back unread."""
    parts = [child for child in section.children if not has_own_meaning(child, role)]
    as_entries = _are_entries(outline, parts, is_labelled, role)
    for item in _listed(outline, section, is_labelled, role, has_parts=bool(parts)):
        yield from _ungrouped(item) if role == "action" else [item]
    details = _details_of(outline, section.children, role) if as_entries else {}
    taken = {detail for some in details.values() for detail in some}
    for child in section.children:
        if has_own_meaning(child, role):
            yield child
        elif child in taken:
            continue
        elif as_entries and child.heading:
            more = (block for part in details.get(child, ()) for block in (part.heading, *part.content()) if block)
            yield RawEntry.headed(outline, child.heading, (b for b in (*child.content(), *more) if b.kind != "hr"))
        else:
            yield from entries(outline, child, is_labelled, role)


def _details_of(outline: Outline, parts: list[Section], role: str | None) -> dict[Section, list[Section]]:
    """For each entry that is a bold line, the bold lines after it, such as "Impact:", that only describe it."""
    details: dict[Section, list[Section]] = {}
    entry = None
    for part in parts:
        if not part.is_stand_in or has_own_meaning(part, role):
            entry = None
        elif not outline.words.means(part.title, "details"):
            entry = part
        elif entry:
            details.setdefault(entry, []).append(part)
    return details


def has_own_meaning(section: Section, within: str | None = None) -> bool:
    """Whether a section inside another is more than one of its entries, as "2. Challenges were met early" is not."""
    if section.role in ENTRY_ROLES and section.role != within and section.title.endswith(("?", "？")):
        return not NUMBERED.match(section.title)  # "What problems did we meet?", one level too deep
    if not section.sure_role:
        return False
    if section.role == "review":
        # Among the wins, "The last retro's actions were done" is one more win.
        has_table = any(block.kind == "table" for block in section.blocks)
        return not ENTRY_TITLE.match(section.title) and (within == "action" or has_table or _is_short(section.title, 4))
    # Under "What went wrong", a bold "Impact:" or "Action:" is a field of the entry above it.
    return not section.is_stand_in or (section.role != "other" and not section.title.lower().endswith("action"))


def _ungrouped(item: RawEntry) -> list[RawEntry]:
    """The actions under a bullet that only names their group, such as "Testing"; else the bullet itself."""
    nested, words = item.nested, item.outline.words
    if not nested or item.checked is not None or any(_is_detail(item.outline, each.text) for each in nested):
        return [item]
    name = REMARK.split(item.opening)[0].strip(" :：")
    if words.only(name, "group_names") or (_is_short(name, 1) and name.isascii()):
        return [action for each in nested for action in _ungrouped(each)]
    return [item]


def _is_detail(outline: Outline, text: str) -> bool:
    """True of "Owner: Dana", which describes the entry above it."""
    found = FIELD_NAME.match(text)
    return bool(found and outline.words.means(found[1], "details"))


def _is_short(title: str, most_words: int) -> bool:
    return len(REMARK.split(title)[0].split()) <= most_words


def _are_entries(
    outline: Outline, parts: list[Section], is_labelled: Callable[[RawEntry], bool], role: str | None
) -> bool:
    """Sub-headings are entries ("1. Slow CI", then prose) or groups of them ("Process", then a list)."""
    votes = 0
    for part in parts:
        if _has_sure_entries(outline, part.blocks, is_labelled):
            return False
        is_group = role == "action" and _groups_actions(outline, part)
        votes += 1 if _reads_as_entry(outline, part) and not is_group else -1
    return votes > 0


def _groups_actions(outline: Outline, part: Section) -> bool:
    """Whether a sub-heading stands over a table of actions, or names a topic or a time above a list of them."""
    words = outline.words
    headers = [cell.text for block in part.blocks if block.kind == "table" for cell in block.rows[0].children]
    if any(words.entry_role(name) == "action" or words.means(name, "owner") for name in headers):
        return True
    items = list_items(part.content())
    if not items or _is_detail(outline, items[0].text):
        return False
    return words.only(REMARK.split(part.title)[0], "group_names")


def _has_sure_entries(outline: Outline, blocks: list[Block], is_labelled: Callable[[RawEntry], bool]) -> bool:
    """Labelled items and checkboxes are entries, whatever stands above them."""
    listed = (RawEntry.of(outline, item) for item in list_items(blocks))
    return any(is_labelled(item) or item.checked is not None for item in listed)


def _reads_as_entry(outline: Outline, part: Section) -> bool:
    first = next((block for block in part.blocks if block.kind != "html_block"), None)
    numbered = bool(NUMBERED.match(part.title))
    if first is None:
        only_fields = all(_is_field(outline, child) for child in part.children)
        return not part.children or (numbered and only_fields)
    if first.kind in (*LISTS, "table"):
        return numbered or not _is_short(part.title, WORDS_IN_A_GROUP_NAME)
    if _is_numbered_in_bold(first):
        return False
    has_list = any(block.kind in LISTS for block in part.blocks)
    return numbered or not (has_list and first.text.rstrip().endswith(":"))


def _is_field(outline: Outline, section: Section) -> bool:
    """Whether a section under "1. Slow CI" only describes it: "Root cause", "Option 2", an unnumbered bold line."""
    if section.is_stand_in:
        number = NUMBERED.match(section.title)
        return not number or outline.words.has(number[0], "remedy_parts")
    return outline.words.means(section.title, "details")


def _listed(
    outline: Outline, section: Section, is_labelled: Callable[[RawEntry], bool], role: str | None, *, has_parts: bool
) -> list[RawEntry]:
    blocks = [inner for block in section.blocks for inner in _unquoted(block)]
    if any(map(_is_numbered_in_bold, blocks)) and not _has_sure_entries(outline, blocks, is_labelled):
        first = next(index for index, block in enumerate(blocks) if _is_numbered_in_bold(block))
        above = _among_lists(outline, blocks[:first], is_labelled, role)
        return above + _under_bold_numbers(outline, blocks[first:])
    if role == "action" and (described := _in_parts(outline, blocks)):
        return described
    is_narrative = outline.words.means(section.title, "weak_action")
    if has_parts or is_narrative or any(block.kind in (*LISTS, "table") for block in blocks):
        return _among_lists(outline, blocks, is_labelled, role)
    return _paragraphs(outline, [block for block in blocks if block.kind == "paragraph"], is_labelled)


def _in_parts(outline: Outline, blocks: list[Block]) -> list[RawEntry]:
    """Actions that take several bullets each: "Goal: …", "Change: …", "Measurement: …". Empty if they do not."""
    bullets = list_items(blocks)
    names = [_part_name(outline, bullet.text) for bullet in bullets]
    if len(names) < 2 or not all(names[:2]) or names[0] == names[1]:
        return []
    items: list[RawEntry] = []
    # A plain bullet after a later paragraph answers that paragraph's question.
    first_list = next(block for block in blocks if block.kind in LISTS)
    for bullet, name in zip(bullets, names, strict=True):
        if name == names[0] or (not name and bullet.start < first_list.end):
            items.append(RawEntry.of(outline, bullet))
        elif name:
            items[-1].blocks += bullet.children
    return items


def _part_name(outline: Outline, text: str) -> str | None:
    found = FIELD_NAME.match(text)
    return normal(found[1]) if found and outline.words.means(found[1], "action_parts") else None


def _under_bold_numbers(outline: Outline, blocks: list[Block]) -> list[RawEntry]:
    """What follows "**1. Slow CI** …" explains it."""
    items: list[RawEntry] = []
    for block in blocks:
        if _is_numbered_in_bold(block):
            items.append(RawEntry.of(outline, block))
        else:
            items[-1].extend(block)
    return items


def _among_lists(
    outline: Outline, blocks: list[Block], is_labelled: Callable[[RawEntry], bool], role: str | None
) -> list[RawEntry]:
    """Items and rows. A paragraph among them is an entry only if it has a label."""
    has_list = any(block.kind in LISTS for block in blocks)
    # Numbers that run on from one list to the next show that what stands between them explains the item above.
    runs_on = any(block.kind == "ordered_list" and block.token.attrs.get("start", 1) != 1 for block in blocks)
    items: list[RawEntry] = []
    under_number = False
    for block in blocks:
        if under_number and block.kind != "ordered_list":
            items[-1].extend(block)
        elif block.kind in LISTS:
            under_number = runs_on and block.kind == "ordered_list"
            items += [RawEntry.of(outline, child) for child in block.children]
        elif block.kind == "table" and not has_list:
            items += rows(outline, block, role=role)
        elif block.kind == "paragraph" and is_labelled(item := RawEntry.of(outline, block)):
            items.append(item)
        elif block.kind == "paragraph" and items and GOES_ON.match(block.text):
            items[-1].extend(block)
    return items


def _paragraphs(outline: Outline, blocks: list[Block], is_labelled: Callable[[RawEntry], bool]) -> list[RawEntry]:
    """Paragraphs are one account, unless each is one short sentence or begins with words in bold."""
    as_account = not _are_points(outline, blocks)
    items: list[RawEntry] = []
    for block in blocks:
        item = RawEntry.of(outline, block)
        if is_labelled(item):
            items.append(item)
        elif items and (GOES_ON.match(block.text) or (as_account and not _opens_in_bold(block))):
            items[-1].extend(block)
        elif not _is_prompt(item):
            items.append(item)
    return items


def _are_points(outline: Outline, blocks: list[Block]) -> bool:
    """Whether paragraphs are a list without bullets. What follows "None." only explains it."""
    texts = (block.text for block in blocks if block.kind == "paragraph")
    return all(ONE_SENTENCE.fullmatch(text) and not says_nothing(text, outline.words) for text in texts)


def _unquoted(block: Block) -> list[Block]:
    is_quoted_list = block.kind == "blockquote" and all(child.kind in LISTS for child in block.children)
    return block.children if is_quoted_list else [block]


def _opens_in_bold(block: Block) -> bool:
    return block.kind == "paragraph" and bool(BOLD_OPENING.match(block.children[0].token.content))


def _is_numbered_in_bold(block: Block) -> bool:
    return _opens_in_bold(block) and bool(ENTRY_TITLE.match(block.text))


def _is_prompt(item: RawEntry) -> bool:
    """A template's question or hint, such as "What have you liked?" or a line in italics."""
    children = item.tokens
    in_italics = bool(children) and children[0].type == "em_open" and children[-1].type == "em_close"
    return in_italics or item.text.rstrip().endswith(("?", "？", ":", "："))
