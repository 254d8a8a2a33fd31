"""The labels that lead a friction item, such as "`rabbit-hole` (user-caught)", and the lenses of an entry."""

import difflib
import re
from dataclasses import dataclass
from functools import cache

from mkdocs_retros.parse.markdown.entries import Entry, bold_opening
from mkdocs_retros.settings import Label, slug
from mkdocs_retros.text.strings import flat, past
from mkdocs_retros.text.vocabulary import has, opens, tables

MOST_LABELS = 4
# a label that we do not know: "missing-contxt", "TOOL_GAP"
ANY_LABEL = re.compile(r"[^\W\d_]{2,20}(?:[-_][^\W\d_]{1,20}){0,3}(?![\w-])")
# "“rabbit-hole”" or "(rabbit-hole)", which stand for "[rabbit-hole]"
QUOTED = re.compile(r"""["'“‘(]([^"'”’)]{2,60})["'”’)]""")
# an emoji or bracket before a label: "⚠️ ["
OPENING = re.compile(r"[^\w\s\[(\"'.$/@<-]{0,3}\s?\[?")
# "(user-caught, twice (see below))"
REMARK = re.compile(r"(?:\s{0,2}(?:\((?:[^()]|\([^()]{0,80}\)){0,200}\)|\[[^\[\]]{0,80}\])){1,2}")
# the " / " of "`rabbit-hole` / `other`"
JOINT = re.compile(r"\s{0,2}(?:[/,+&→]|and\b)\s{0,2}|\s")
# " — ", ": ", or a word more before it: ", self-identified — ", " / process gap (user-caught) — "
SEPARATOR = re.compile(r"(?:\s?[/,+][^—–:\n]{1,60}?)?(?:\s{0,2}(?P<dash>[—–―]|--?(?=\s)|--)|\s?[:：])\s{0,4}")
# what may end a label that has no separator: "**Rabbit hole.** Tuned…"
FULL_STOP = re.compile(r"\.?\s{0,4}")
# the name in "Feedback-loop gap analysis — no gap"
NAME = re.compile(r"[^—–:.\n]{3,90}?(?:\s[—–-]\s|[:.]\s)")
# "verification ran incrementally …; no gap to flag", "appropriate for review"
REASSURES = re.compile(
    r"(?i)\bno (?:[\w/+-]+ ){0,3}(?:gaps?|mismatch(?:es)?|rabbit.holes?|delays?|concerns?|subagents?|friction"
    r"|sequences?|escalation)\b|\bneither warranted|\bpassed first try|\bnot deferred|\bnot a missing.tool gap"
    r"|\bnothing (?:notable|missed|to)"
    r"|\bappropriate(?:ly)?\b|\bincremental(?:ly)?\b|\b(?:under|below|within) the (?:\S+ )?(?:threshold|flag)"
    r"|\bwell[- ]matched"
    r"|\bas (?:designed|intended)|\b(?:right|good|correct) (?:tools?|fit|match)|\bafter (?:each|every)\b"
)
# a verdict in a sentence of its own: "… tool uses. No mismatch. …"
CLEARS = re.compile(r"(?:^|\. )No (?:mismatch|gap)\.")
# "but … would have caught it", "the one gap", "a mild mismatch"
WORRIES = re.compile(
    r"(?i)\b(?:would|could|should|might) (?:likely )?have (?:been )?(?:caught|surfaced|saved|avoided"
    r"|prevented|found|run|shortened)"
    r"|\bhowever\b|\b(?:one|only|a|the|minor|mild|real) (?:real |minor |mild |small )?(?:gap|mismatch)\b"
    r"|\b(?:over|above|exceed\w*|past) the (?:\S+ )?(?:threshold|flag)|\boverkill\b|\binappropriate"
)
# a reassurance that is taken back: "…, but lint was not run, which caused the failure"
TURN = re.compile(r"(?i)\b(?:but|though|although|except|yet)\b((?:[^.]|\.\S){1,300})")
# "no tool … would have caught it"
DENIAL = re.compile(r"(?i)\b(?:no|not|nothing|neither|none|never)\b[^.;]*$")


@dataclass(frozen=True)
class Lead:
    """The labels at the start of an entry."""

    labels: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]  # where each is written
    end: int  # where the item's own words begin
    sure: bool  # known, and in the full form, so it is friction under any heading


@dataclass(frozen=True)
class _Written:
    """One label, as it stands in the text."""

    label: str
    span: tuple[int, int]
    end: int  # after any remark in brackets
    marked: bool  # as code, or in square brackets


class Taxonomy:
    """The known labels, in every spelling."""

    def __init__(self, labels: tuple[Label, ...]) -> None:
        self.names = {spelling: label.name for label in labels for spelling in (label.name, *label.aliases)}
        spellings = (r"[-_\s‑‐–]?".join(map(re.escape, name.split("-"))) for name in sorted(self.names, key=len)[::-1])
        self._known = re.compile(rf"(?i)(?:{'|'.join(spellings)})(?!\w|-\w)")
        self._joined = {spelling.replace("-", ""): name for spelling, name in self.names.items()}
        self._patterns = [(label.name, re.compile(label.match, re.IGNORECASE)) for label in labels if label.match]

    def lead(self, item: Entry, *, unknown: bool) -> Lead | None:
        """The labels that an entry starts with. With `unknown`, also one that only has a label's form."""
        text = self._unquoted(item.title[:600])
        tokens = item.tokens[:16]
        written = self._written(text, {token.content for token in tokens if token.type == "code_inline"}, unknown)
        if not written:
            return None
        first, end = written[0], written[-1].end
        labels, spans = tuple(dict.fromkeys(each.label for each in written)), tuple(each.span for each in written)
        known = first.label in self.names
        separator = SEPARATOR.match(text, end)
        if separator and (known or separator["dash"] or self.suggestion(first.label)):
            return Lead(labels, spans, separator.end(), sure=known and _in_full_form(first, text, separator))
        is_bold = (bold_opening(item.lead) or "").rstrip(".") == text[: first.span[1]]
        if known and (first.marked or end == len(text) or is_bold):
            return Lead(labels, spans, past(FULL_STOP, text, end), sure=False)
        return None

    def _unquoted(self, text: str) -> str:
        """With square brackets in place of the quotation marks around an opening label."""
        quoted = QUOTED.match(text)
        if quoted and self._known.fullmatch(quoted[1]):
            return f"[{quoted[1]}]{text[quoted.end() :]}"
        return text

    def _written(self, text: str, in_code: set[str], unknown: bool) -> list[_Written]:
        written: list[_Written] = []
        start = past(OPENING, text)
        while len(written) < MOST_LABELS and (found := self._known.match(text, start) or ANY_LABEL.match(text, start)):
            boxed = text[start - 1 : start] == "[" and text.startswith("]", found.end())
            marked = boxed or found[0] in in_code
            name = self._joined.get(slug(found[0]).replace("-", ""))
            if name is None and not self._looks_like_label(found[0], marked, unknown, bool(written)):
                break
            end = past(REMARK, text, found.end() + text.startswith("]", found.end()))
            written.append(_Written(name or slug(found[0]), (start - boxed, found.end() + boxed), end, marked))
            if not (joint := JOINT.match(text, end)):
                break
            start = joint.end() + text.startswith("[", joint.end())
        return written

    def suggestion(self, unknown: str) -> str | None:
        """The known label that this may be a misspelling of."""
        near = difflib.get_close_matches(unknown, self.names, n=1, cutoff=0.8)
        return self.names[near[0]] if near else None

    def inferred(self, text: str) -> tuple[str, ...]:
        """The labels whose `match` pattern is found in the text."""
        return tuple(name for name, pattern in self._patterns if pattern.search(text))

    def _looks_like_label(self, word: str, marked: bool, unknown: bool, later: bool) -> bool:
        if later and not marked:
            return False
        if "-" in slug(word) and self.suggestion(slug(word)):
            return True
        return unknown and (word.islower() or (marked and word.isupper() and "_" not in word and "-" in word))


def _in_full_form(first: _Written, text: str, separator: re.Match[str]) -> bool:
    if first.marked:
        return True
    # A bare "Other — …" is too common a phrase to count outside a friction section.
    return bool(separator["dash"]) and (first.label != "other" or text.startswith("other"))


@cache
def taxonomy(labels: tuple[Label, ...]) -> Taxonomy:
    """The taxonomy of these labels, built once."""
    return Taxonomy(labels)


def read_lens(text: str) -> tuple[tuple[str, ...], int, bool]:
    """The lenses that an entry names, where its finding begins, and whether that is worth reading."""
    name = NAME.match(text)
    names = tuple(key for key in tables()["lenses"] if name and has(name[0], "lenses", key))
    start = name.end() if name and names else 0
    finding = flat(text[start:3000])
    if CLEARS.search(finding):
        return names, start, False
    worried = any(not DENIAL.search(finding[: found.start()][-120:]) for found in WORRIES.finditer(finding))
    turns = TURN.findall(finding)
    turned = any(has(turn, "lens_words", "harm") and not has(turn, "lens_words", "excuse") for turn in turns)
    return (
        names,
        start,
        worried or turned or not (opens(finding[:40], "lens_words", "clear") or REASSURES.search(finding)),
    )
