"""The labels that lead a friction item: "`rabbit-hole` / `other` (user-caught) — …"."""

import difflib
import re
from dataclasses import dataclass
from functools import cache

from mkdocs_retros.parse.retro.entries import RawEntry
from mkdocs_retros.settings import Label, slug

MOST_LABELS = 4
# a label that we do not know: "missing-contxt", "TOOL_GAP"
ANY_LABEL = re.compile(r"[^\W\d_]{2,20}(?:[-_][^\W\d_]{1,20}){0,3}(?![\w-])")
# "“rabbit-hole”" or "(rabbit-hole)", which stand for "[rabbit-hole]"
QUOTED = re.compile(r"""["'“‘(]([^"'”’)]{2,60})["'”’)]""")
# an emoji or bracket before a label: "⚠️ [", and the bracket after it
OPENING, CLOSING = re.compile(r"[^\w\s\[(\"'.$/@<-]{0,3}\s?\[?"), re.compile(r"\]?")
# "(user-caught, twice (see below))"
REMARK = re.compile(r"(?:\s{0,2}(?:\((?:[^()]|\([^()]{0,80}\)){0,200}\)|\[[^\[\]]{0,80}\])){1,2}")
# the " / " of "`rabbit-hole` / `other`"
JOINT = re.compile(r"\s{0,2}(?:[/,+&→]|and\b)\s{0,2}|\s")
# " — ", ": ", or a word more before it: ", self-identified — ", " / process gap (user-caught) — "
SEPARATOR = re.compile(r"(?:\s?[/,+][^—–:\n]{1,60}?)?(?:\s{0,2}(?P<dash>[—–―]|--?(?=\s)|--)|\s?[:：])\s{0,4}")
# what may end a label that has no separator: "**Rabbit hole.** Tuned…"
FULL_STOP = re.compile(r"\.?\s{0,4}")


@dataclass(frozen=True)
class Lead:
    labels: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]  # where each is written
    end: int  # where the item's own words begin
    sure: bool  # known, and in the full form, so it is friction under any heading


class Taxonomy:
    def __init__(self, labels: tuple[Label, ...]) -> None:
        self.names = {spelling: label.name for label in labels for spelling in (label.name, *label.aliases)}
        spellings = (r"[-_\s‑‐–]?".join(map(re.escape, name.split("-"))) for name in sorted(self.names, key=len)[::-1])
        self._known = re.compile(rf"(?i)(?:{'|'.join(spellings)})(?!\w|-\w)")
        self._joined = {spelling.replace("-", ""): name for spelling, name in self.names.items()}
        self._patterns = [(label.name, re.compile(label.match, re.IGNORECASE)) for label in labels if label.match]

    def lead(self, item: RawEntry, *, unknown: bool) -> Lead | None:
        """The labels that an entry starts with. With `unknown`, also one that only has a label's form."""
        text = item.opening[:600]
        if (quoted := QUOTED.match(text)) and self._known.fullmatch(quoted[1]):
            text = f"[{quoted[1]}]{text[quoted.end() :]}"
        tokens = (item.lead.children or [])[:16] if item.lead else []
        in_code = {token.content for token in tokens if token.type == "code_inline"}
        in_bold = bool(tokens) and tokens[0].type == "strong_open"
        labels: list[str] = []
        spans: list[tuple[int, int]] = []
        position, marked, all_known = 0, False, True
        while len(labels) < MOST_LABELS:
            joint = JOINT.match(text, position) if labels else None
            if labels and not joint:
                break
            start = joint.end() + text.startswith("[", joint.end()) if joint else _after(OPENING, text, 0)
            found = self._known.match(text, start) or ANY_LABEL.match(text, start)
            if not found:
                break
            boxed = text[start - 1 : start] == "[" and text[found.end() : found.end() + 1] == "]"
            name = self._joined.get(slug(found[0]).replace("-", ""))
            if name is None and not self._looks_like_label(
                found[0], found[0] in in_code or boxed, unknown, bool(labels)
            ):
                break
            if not labels:
                marked = boxed or found[0] in in_code
            all_known &= name is not None
            labels.append(name or slug(found[0]))
            spans.append((start - boxed, found.end() + boxed))
            position = _after(REMARK, text, _after(CLOSING, text, found.end()))
        if not labels:
            return None
        separator = SEPARATOR.match(text, position)
        known_first = labels[0] in self.names
        if separator and (all_known or known_first or separator["dash"] or self.suggestion(labels[0])):
            # A bare "Other: …" is too common a phrase to count outside a friction section.
            sure = known_first and (marked or labels[0] != "other" or text.startswith("other"))
            return Lead(
                tuple(dict.fromkeys(labels)), tuple(spans), separator.end(), sure and bool(separator["dash"] or marked)
            )
        stands_alone = marked or (in_bold and len(tokens) > 1 and tokens[1].content.rstrip(".") == text[: spans[0][1]])
        if known_first and (stands_alone or position == len(text)):
            return Lead(tuple(dict.fromkeys(labels)), tuple(spans), _after(FULL_STOP, text, position), sure=False)
        return None

    def suggestion(self, unknown: str) -> str | None:
        near = difflib.get_close_matches(unknown, self.names, n=1, cutoff=0.8)
        return self.names[near[0]] if near else None

    def inferred(self, text: str) -> tuple[str, ...]:
        return tuple(name for name, pattern in self._patterns if pattern.search(text))

    def _looks_like_label(self, word: str, marked: bool, unknown: bool, later: bool) -> bool:
        if later and not marked:
            return False
        if "-" in slug(word) and self.suggestion(slug(word)):
            return True
        return unknown and (word.islower() or (marked and word.isupper() and "_" not in word and "-" in word))


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


@cache
def taxonomy(labels: tuple[Label, ...]) -> Taxonomy:
    return Taxonomy(labels)
