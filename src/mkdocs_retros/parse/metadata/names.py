"""What a title or a file's name says that the file is."""

import re

from mkdocs_retros.collect.paths import FILE_NAMES
from mkdocs_retros.model.document import Kind
from mkdocs_retros.text.headings import Vocabulary

# the " guide" of "retro guide" or "retro-guide", and nothing of "retro: guide", "retro - guide" or "retro v2"
NEXT_WORD = re.compile(r"[ _-]([a-zà-ÿ]++)(?![\d.-]?\d| \d)")
# the "query" of "the query "
LAST_WORD = re.compile(r"([a-z]{1,20})[ _-]$")
LONGEST_NAME = 200


def calls_it(title: str, kind: Kind, words: Vocabulary) -> bool:
    """True of "Sprint 3 retro" and "Postmortem: disk full". Not of "Retro gaming", "Query plan" or "Incidents"."""
    lowered = title[:LONGEST_NAME].lower()
    for found in FILE_NAMES[kind].finditer(lowered):
        following = NEXT_WORD.match(lowered, found.end())
        if found[0].endswith("s") or (following and not _may_follow(following[1], kind, words)):
            continue
        if not (kind == "plan" and names_another_plan(lowered[: found.end()], words)):
            return True
    return False


def _may_follow(word: str, kind: Kind, words: Vocabulary) -> bool:
    return words.means(word, "after_kind") or (kind == "retro" and words.means(word, "after_retro"))


def names_another_plan(name: str, words: Vocabulary) -> bool:
    """True of "query-plans" and "Pro plan", which are no plans of work."""
    lowered = name[:LONGEST_NAME].lower()
    before = (LAST_WORD.search(lowered[: found.start()]) for found in FILE_NAMES["plan"].finditer(lowered))
    return any(word and words.means(word[1], "other_plan") for word in before)
