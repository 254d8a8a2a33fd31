"""Who owns a follow-up, and whether it is done. Neither is assumed."""

import re

from mkdocs_retros.parse.markdown.prose import flat
from mkdocs_retros.parse.retro.entries import RawEntry

DONE_MARKS, OPEN_MARKS = ("✅", "✔", "✓", "☑", "[x]", "[X]"), ("☐", "⬜", "🔲", "⏳", "🚧", "[ ]")
# "Owner: Bob (Scrum Master)" on a line, in brackets or after a dash
FIELD = re.compile(
    r"(?:^|[(（\[,，、;|—–.] ?|- )(\w[\w ]{0,14}) ?[:：] ?((?:[^\n,，、;|()（）\[\]—–.]|\.\w){1,60})", re.MULTILINE
)
# "@dana", and not the "@scope/package" of npm
HANDLE = re.compile(r"(?<![\w`.])@[A-Za-z][\w-]{0,38}(?![\w/-])")
# "Matt: figure out …", "[Dana] Write …", "… the runbook (Dana)"
NAME = re.compile(
    r"^\[?([A-Z][a-zà-ÿ]{1,20}(?: [A-Z][a-zà-ÿ]{0,20})?)[\]:] |\(([A-Z][a-zà-ÿ]{1,20}(?: [A-Z][a-zà-ÿ]{0,20})?)\)\.?$"
)
_NOT_NAMES = """action add alert all also backend bug build change check code communication correction deploy design
docs documentation experiment fix follow frontend goal high idea improve infra issue later low medium mitigate
monitoring next note ops optional prevent priority process proposal question refactor release review security short
long task technical test testing tests todo tooling try update urgent detect done open cleanup consider critical data
decision monitor must required rule should tip"""
NOT_NAMES = frozenset(_NOT_NAMES.split())
# the endings of "Performance", "Automation" and "Onboarding", which few names have
TOPIC = re.compile(r"(?:tion|sion|ment|mance|nance|ity|ness|ture|ics|ware|\w{3}ing|base|flow)s?\b")
# "DONE: …", "… (done)", "… — fixed.", "TODO …"
VERDICT = re.compile(r"^\[?(\w{2,12})(?:\]|:| [—–-] )|(?:[(\[]|[—–-] )(\w[\w ]{1,12})[)\]]?\.?$")


def owner(item: RawEntry) -> str | None:
    words, text = item.outline.words, item.text[:2000]
    fields = [*item.cells.items(), *FIELD.findall(text)]
    if named := next((value.strip() for name, value in fields if words.means(name, "owner")), None):
        return named if named.upper() not in ("TBD", "N/A", "-", "—", "?") else None
    tokens = (item.lead.children or []) if item.lead else []
    if handle := HANDLE.search(" ".join(token.content for token in tokens if token.type == "text")):
        return handle[0]
    found = NAME.search(flat(item.opening[:2000]))
    name = found and (found[1] or found[2])
    if not name or NOT_NAMES & set(name.lower().split()) or TOPIC.search(name):
        return None
    return name if _verdict(item, name) is None else None


def done(item: RawEntry) -> bool | None:
    if item.checked is not None:
        return item.checked
    words, opening = item.outline.words, flat(item.opening[:2000])
    fields = [*item.cells.items(), *FIELD.findall(item.text[:2000])]
    for name, value in fields:
        if words.means(name, "status") and (verdict := _verdict(item, value)) is not None:
            return verdict
    tokens = (item.lead.children or []) if item.lead else []
    if opening.startswith(DONE_MARKS) or opening.endswith(DONE_MARKS) or (tokens and tokens[0].type == "s_open"):
        return True
    if opening.startswith(OPEN_MARKS):
        return False
    found = VERDICT.search(opening)
    return _verdict(item, found[1] or found[2]) if found else None


def _verdict(item: RawEntry, text: str) -> bool | None:
    words, last = item.outline.words, text.strip().rpartition(" ")[2]
    if text.startswith(OPEN_MARKS) or words.means(text, "unfinished") or last == "TODO":
        return False
    return True if text.startswith(DONE_MARKS) or words.means(text, "finished") or last == "DONE" else None
