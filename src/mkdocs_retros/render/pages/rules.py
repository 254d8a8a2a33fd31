"""The rules of the instruction files: their growth, what to cut, what is still broken, and each file in full."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.rules.audit import Audit, AuditedRule, words_by_day
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.rule import InstructionFile
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Later, Page, Searchable
from mkdocs_retros.render.pages.changes import changed_files
from mkdocs_retros.render.views.commits import commit_link
from mkdocs_retros.render.views.common import LONGEST_SOURCE, Link, file_slugs, parts_note, source, tabs

LONGEST_ITEM, MOST_BREACHES = 200, 10
PREVIEW, RULES_PER_PAGE, MOST_FILES, MOST_CHANGED = 3, 60, 300, 10
LATELY = timedelta(days=30)
# By a list's address: its heading, and what to do about its rules.
LISTS = {
    "repeated": ("Said in more than one place", "Keep one, and where a copy’s file is read alone, point to it."),
    "stale": ("Names a file that is gone", "Git saw the file deleted or renamed, so correct the rule or delete it."),
    "unneeded": (
        "Long quiet",
        "It answered one mishap, and no friction since is worded like it. "
        "That may be because the rule works, so read it before you delete it.",
    ),
    "broken": (
        "Broken again since it was written",
        "Writing it down did not stop it, so consider a lint rule, a hook or a test. "
        "The latest breach comes first. Each is suggested by wording: the item quotes the rule, or admits to it.",
    ),
}


class Growth(NamedTuple):
    """Words over time, as a line that steps at each day with a commit. Both axes run from 0 to 100."""

    points: str
    start: str
    end: str
    first: int
    most: int
    last: int
    since: str  # 30 days before the end, or else the start
    since_x: float
    then: int  # the words on that day


def pages(site: Site) -> Iterator[Page | Later]:
    """Where no rule may be shown, the page still leads to the retros' changes, and says how to publish the rules."""
    linked, audit, changes = site.linked, site.derived(Audit), len(site.ledger.changes)
    shown = linked.visibility.shows("rules")
    note = parts_note(linked, commits=linked.has_history and shown, rules=linked.has_instructions)
    if not audit.rules:
        changed = changed_files(site)[:MOST_CHANGED]
        view = {"has_instructions": linked.has_instructions, "changes": changes, "changed": changed, **note}
        if changes or (linked.has_instructions and not shown):
            yield site.page("rules/", "Rules", "no-rules.html", view, nav="Rules" if changes else None)
        return
    rules = _RulePages(site, audit, note)
    search = Searchable("Rules", "The rules of AGENTS.md and other instruction files", boost=100)
    yield site.page("rules/", "Rules", "rules.html", rules.index() | note, nav="Rules", search=search)
    yield from rules.list_pages()
    yield from (Later(file["key"], partial(rules.file_page, file)) for file in rules.files)


class _RulePages:
    """The views that the index, the lists and the files' pages share."""

    def __init__(self, site: Site, audit: Audit, note: Values) -> None:
        self._site, self._audit, self._note = site, audit, note
        self._by_file = _by_file(audit.rules)
        self._slugs = file_slugs(self._by_file)
        logged = [file for file in site.linked.instructions.values() if file.edits]
        # In a shallow clone every file seems to be born whole, which is no growth.
        self._words = words_by_day(logged) if all(file.complete for file in logged) else {}
        files = (self._file(site.linked.instructions[path], some) for path, some in self._by_file.items())
        self.files = sorted(files, key=lambda file: (-file["words"], file["path"]))
        deleted = [one for one in audit.stale if not any(file.now for file in one.gone)]
        self._saves = _words({*deleted, *audit.quiet, *(one for some in audit.copies.values() for one in some)})
        cuts = {
            "repeated": [self._with_copies(one, copies) for one, copies in audit.copies.items()],
            "stale": [self._rule(one, saves=_words([one]) if one in deleted else 0) for one in audit.stale],
            "unneeded": [self._rule(one, saves=_words([one]), quiet_for=one.retros_since) for one in audit.quiet],
        }
        self._cuts = {id: sorted(rules, key=lambda rule: -rule["saves"]) for id, rules in cuts.items() if rules}
        self._broken = {"": audit.broken} | _by_file(audit.broken) if audit.broken else {}

    def index(self) -> Values:
        present = [file for file in self._site.linked.instructions.values() if file.words]
        return {
            "count": len(self._audit.rules),
            "words": sum(file.words for file in present),
            "growth": self._growth(self._words),
            "unlogged": sum(not file.edits for file in present),  # `growth` leaves them out
            "from_retros": sum(file["from_retros"] for file in self.files),
            "cuts": tuple(_rule_list(id, rules) for id, rules in self._cuts.items()),
            "saves": self._saves,
            "broken": self._breaches("")[0] if self._broken else None,
            "files": tuple(self.files[:MOST_FILES]),
            "more_files": max(len(self.files) - MOST_FILES, 0),
            "changes": len(self._site.ledger.changes),
        }

    def list_pages(self) -> Iterator[Page]:
        lists = {f"rules/{id}": (_rule_list(id, rules), rules) for id, rules in self._cuts.items()}
        lists |= {self._breaches_key(path): self._breaches(path) for path in self._broken}
        for key, (view, rules) in lists.items():
            yield from self._site.list_pages(
                key, view["heading"], "rule-list.html", rules, RULES_PER_PAGE, view | self._note
            )

    def file_page(self, file: Values) -> Iterator[Page]:
        path, by_section = file["path"], defaultdict(list)
        for one in self._by_file[path]:
            by_section[("At the top", *one.rule.headings)[-1]].append(self._rule(one))
        sections = {
            Heading(2, n.replace("`", ""), f"from-{rules[0]['anchor']}"): rules for n, rules in by_section.items()
        }
        search = Searchable(path, "The rules of this file, and what came of each")
        view = file | self._note | {"sections": sections.items()}
        yield self._site.page(file["key"], path, "rule-file.html", view, search=search, toc=sections)

    def _breaches(self, chosen: str) -> tuple[Values, list[Values]]:
        """The broken rules of one file, or with no path of all."""
        rules = [self._rule(one) for one in self._broken[chosen]]
        views = {self._breaches_key(path): (path or "All files", len(some)) for path, some in self._broken.items()}
        return _rule_list("broken", rules) | {"tabs": tabs(self._site, views, self._breaches_key(chosen))}, rules

    def _breaches_key(self, path: str) -> str:
        return f"rules/broken/file/{self._slugs[path]}" if path else "rules/broken"

    def _place(self, one: AuditedRule) -> Link:
        path, line = one.rule.path, one.rule.line
        return Link(f"{path}:{line}", self._site.links.page(f"rules/file/{self._slugs[path]}", f"line-{line}"))

    def _rule(self, one: AuditedRule, **for_its_list: object) -> Values:
        """A list may add how many words it `saves` to take its advice, the retros it was `quiet_for`, or `copies`."""
        site, added, retro = self._site, one.rule.added, None
        if one.retro:
            href = site.links.entry(one.change) if one.change else site.links.document(one.retro)
            retro = Link(shorten(site.short_name(one.retro), LONGEST_SOURCE), href)
        return {
            "anchor": f"line-{one.rule.line}",
            "text": one.rule.text,
            "place": self._place(one),
            "added": added.at if added else None,
            "commit": commit_link(site, added.sha, added.subject) if added else None,
            "retro": retro,
            "cause": self._item(one.cause) if one.cause else None,
            "breaches": tuple(map(self._item, one.breaches[::-1][:MOST_BREACHES])),
            "breach_count": len(one.breaches),
            "gone": one.gone,
            **{"saves": 0, "quiet_for": None, "copies": ()} | for_its_list,
        }

    def _with_copies(self, kept: AuditedRule, copies: Sequence[AuditedRule]) -> Values:
        places = tuple((self._place(one), None if one.rule.text == kept.rule.text else one.rule.text) for one in copies)
        return self._rule(kept, copies=places, saves=_words(copies), cause=None, breaches=())

    def _item(self, item: FrictionRecord) -> Values:
        return {"text": shorten(item.entry.text, LONGEST_ITEM), "source": source(self._site, item)}

    def _file(self, file: InstructionFile, rules: Sequence[AuditedRule]) -> Values:
        return {
            "path": file.path,
            "key": f"rules/file/{self._slugs[file.path]}",
            "count": len(rules),
            "from_retros": sum(bool(one.retro) for one in rules),
            "broken": sum(bool(one.breaches) for one in rules),
            "words": file.words,
            "growth": self._growth(words_by_day([file])),
            "url": self._site.linked.file_url(file.path),
        }

    def _growth(self, by_day: dict[str, int]) -> Growth | None:
        """Over the days of all the files, so that they can be compared."""
        if len(self._words) < 2 or not by_day:
            return None
        start, end = (date.fromisoformat(day) for day in (min(self._words), max(self._words)))
        since, counts = max(start, end - LATELY).isoformat(), list(by_day.values())

        def x(day: str) -> float:
            return round(100 * (date.fromisoformat(day) - start) / (end - start), 1)

        heights = [100, *(round(100 - 100 * words / max(*counts, 1), 1) for words in counts)]
        steps = (f"{x(day):g},{y:g}" for n, day in enumerate(by_day) for y in heights[n : n + 2])
        then = [0, *(words for day, words in by_day.items() if day <= since)][-1]
        points = " ".join([*steps, f"100,{heights[-1]:g}"])
        return Growth(points, str(start), str(end), counts[0], max(counts), counts[-1], since, x(since), then)


def _rule_list(id: str, rules: Sequence[Values]) -> Values:
    """The rules that ask for one kind of decision."""
    (heading, advice), saves = LISTS[id], sum(rule["saves"] for rule in rules)
    view = {"id": id, "heading": heading, "advice": advice, "count": len(rules), "saves": saves}
    return view | {"first": rules[:PREVIEW], "tabs": ()}


def _by_file(rules: Iterable[AuditedRule]) -> dict[str, list[AuditedRule]]:
    by_file = defaultdict(list)
    for one in rules:
        by_file[one.rule.path].append(one)
    return by_file


def _words(rules: Iterable[AuditedRule]) -> int:
    return sum(len(one.rule.text.split()) for one in rules)
