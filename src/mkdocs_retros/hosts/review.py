"""Keeping a reader's answers in the user's two files. Every answer is checked before anything is written."""

import codecs
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.user_files import opening_of_file
from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.writing import write_whole
from mkdocs_retros.hosts.yaml_edit import data_of, edited
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.review import task
from mkdocs_retros.insight.review.questions import DECLINED, ONE_OFF, Question, one_line, open_questions
from mkdocs_retros.insight.themes.theme import Theme
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.entry_ids import id_of
from mkdocs_retros.model.curation import DECISIONS_FILE, THEMES_FILE, UNKNOWN
from mkdocs_retros.settings import SettingsError, slug

NEW_FILES = {
    THEMES_FILE: "# Which friction items are one problem. `retros review` asks about the rest.\n",
    DECISIONS_FILE: "# What doubtful files, headings and actions are. `retros review` asks about the rest.\n",
}
LONGEST_NAME, MOST_FAULTS = 130, 5
NO_REASON = "No reason was given."


class ReviewError(SettingsError):
    """An answer or a file cannot be used, and nothing was written."""


def check_files(linked: LinkedCorpus) -> None:
    """Refuse a file that is not read in full, since its questions would be asked again."""
    for found in (*linked.curation.diagnostics, *linked.decisions.diagnostics):
        if found.code in ("bad-themes", "bad-decisions", "not-collected"):
            raise ReviewError(f"{found}\n{found.path} cannot be used as it is; correct it first")


def next_task(analysis: Analysis, limit: int = 150, kinds: Sequence[str] = ()) -> task.Task:
    """The next round of questions."""
    check_files(analysis.linked)
    return task.next_task(analysis, limit, kinds)


def save_answers(
    analysis: Analysis, answers: Mapping[str, object], reasons: Mapping[str, str] | None = None
) -> list[str]:
    """Keep answers, by the ids of their questions, and name the files written. `reasons` are for declined themes."""
    questions = {question.id: question for question in analysis.derived(open_questions)}
    faults = [
        f"{quoted(id)} {fault}" for id, answer in answers.items() if (fault := fault_in(questions.get(id), answer))
    ]
    if faults:
        more = [f"and {len(faults) - MOST_FAULTS:,} more"] if len(faults) > MOST_FAULTS else []
        raise ReviewError("\n  ".join(["nothing was saved, because:", *faults[:MOST_FAULTS], *more]))
    files = ReadersFiles(analysis)
    for id, question in questions.items():
        if id in answers:
            files.record(question, _as_choice(question, str(answers[id])), (reasons or {}).get(id, ""))
    return files.save()


def fault_in(question: Question | None, answer: object) -> str | None:
    """Why an answer cannot be taken, if it cannot."""
    if question is None:
        return "is the id of no open question"
    if not isinstance(answer, str):
        return "has an answer that is not text"
    if _as_choice(question, answer) in question.choices:
        return None
    if question.kind != "item":
        return f"has the answer {quoted(answer)}; the choices are {', '.join(question.choices)}"
    if len(answer) > LONGEST_NAME or not answer.isprintable() or not any(map(str.isalpha, answer)):
        return f"has the answer {quoted(answer)}; a theme's name is one line of up to {LONGEST_NAME} characters"
    return None


def _as_choice(question: Question, answer: str) -> str:
    """The choice that an answer spells, as "One off" does; or else the answer without stray spaces."""
    return next((choice for choice in question.choices if slug(choice) == slug(answer)), " ".join(answer.split()))


class ReadersFiles:
    """The two files as plain data, which is changed and then saved."""

    def __init__(self, analysis: Analysis) -> None:
        check_files(analysis.linked)
        self._analysis, self._linked = analysis, analysis.linked
        self._texts = {name: _text_of(self._linked.settings.root / name) for name in NEW_FILES}
        self._data = {name: data_of(text) for name, text in self._texts.items()}
        # The files have no fault, so each entry was read, in its order.
        self._themes = dict(
            zip((t.id for t in self._linked.curation.themes), _entries(self._data[THEMES_FILE], "themes"), strict=True)
        )
        actions = _entries(self._data[DECISIONS_FILE], "actions")
        self._actions = {decision.subject: actions[decision.place] for decision in self._linked.decisions.actions}
        self._ids = {id_of(theme.name): theme.id for theme in analysis.themes.ranked if theme.pinned}

    def record(self, question: Question, answer: str, reason: str) -> None:
        """Take one valid answer."""
        decisions, subject = self._data[DECISIONS_FILE], question.about[0]
        if question.kind == "file":
            for path in question.about:
                _add(
                    decisions,
                    "files",
                    {"path": path, "is": answer, "opening": opening_of_file(self._linked.tree, path)},
                )
        elif question.kind == "heading":
            _add(decisions, "headings", *({"heading": heading, "is": answer} for heading in question.about))
        elif question.kind == "action":
            self._record_action(question, *answer.split())
        elif question.kind == "theme":
            self._record_fix(question, reason, *answer.split())
        elif answer in (ONE_OFF, UNKNOWN):
            _add(self._data[THEMES_FILE], "one_offs" if answer == ONE_OFF else "unsure", subject)
        else:
            name = mask(answer, self._linked.settings.redact)
            # An address is cut short, so two long names may start with the same one.
            free = f"{slug(name, 50)}-{id_of(name)}" if slug(name) in self._ids.values() else slug(name)
            _add(self._theme(name, self._ids.setdefault(id_of(name), free)), "items", subject)

    def accept(self, theme: Theme) -> None:
        """Write a suggestion down, with the id that keeps its page's address."""
        _add(self._theme(theme.name, slug(theme.id)), "items", *(item.entry.id for item in theme.items))

    def decline(self, theme: Theme, reason: str) -> None:
        """Without a reason, the retros' own words on a declined fix are given."""
        if not theme.pinned:
            self.accept(theme)
        stated = theme.declined_fixes[-1].entry.text if theme.declined_fixes else NO_REASON
        self._theme(theme.name, slug(theme.id))["declined"] = " ".join(reason.split()) or one_line(stated)

    def save(self) -> list[str]:
        """Write the files that have changed, each with its mark of UTF-8 and its line ends, and name them."""
        changed = {
            name: edited(text, self._data[name])
            for name, text in self._texts.items()
            if data_of(text) != self._data[name]
        }
        for name, text in changed.items():
            if text is None:
                raise ReviewError(f"{name} has a layout that cannot be added to safely; write it as plain YAML")
        for name, text in changed.items():
            file = self._linked.settings.root / name
            before = file.read_bytes() if file.exists() else b""
            text = (text or "").replace("\n", "\r\n" if b"\r\n" in before else "\n")
            write_whole(file, text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"))
        return list(changed)

    def _record_action(self, question: Question, answer: str, commit: str = "") -> None:
        id = question.about[0]
        if id not in self._actions:
            self._actions[id] = {"id": id, "text": one_line(question.subject, 80)}
            _add(self._data[DECISIONS_FILE], "actions", self._actions[id])
        entry = self._actions[id]
        if answer != UNKNOWN or "is" not in entry:  # new evidence that tells nothing undoes no decision
            entry |= {"is": answer, "date": common.today().isoformat()} | ({"commit": commit} if commit else {})
        if question.offered and answer in (UNKNOWN, "not-done", "partly"):
            _add(entry, "seen", *question.offered)

    def _record_fix(self, question: Question, reason: str, answer: str, id: str = "") -> None:
        theme = next(theme for theme in self._analysis.themes.ranked if theme.id == question.about[0])
        entry = self._theme(theme.name, theme.id)
        if answer == DECLINED:
            self.decline(theme, reason)
        elif answer == "change":
            _add(entry, "changes", id)
        elif answer == "commit":
            entry |= {"fixed": question.offered[id], "commit": id}
        else:
            _add(entry, "seen", *question.offered)

    def _theme(self, name: str, id: str) -> dict[str, Any]:
        """A theme's entry, which is added if it has none."""
        if id not in self._themes:
            self._themes[id] = {"name": name} | ({} if id == slug(name) else {"id": id})
            _add(self._data[THEMES_FILE], "themes", self._themes[id])
        entry: dict[str, Any] = self._themes[id]
        return entry


def _text_of(file: Path) -> str:
    """A file that is missing, or has only comments, gets its version."""
    try:
        text = file.read_bytes().decode("utf-8-sig").replace("\r\n", "\n") if file.exists() else ""
    except UnicodeDecodeError:
        raise ReviewError(f"{file.name} is not UTF-8; save it as that first") from None
    return text if isinstance(data_of(text), dict) else f"{text}\n{NEW_FILES[file.name]}version: 1\n".lstrip()


def _entries(mapping: Mapping[str, Any], key: str) -> list[Any]:
    """A list may be left empty, and one id may stand alone."""
    value = mapping.get(key, "")
    return value if isinstance(value, list) else [] if value in ("", "~", "null") else [value]


def _add(mapping: dict[str, Any], key: str, *values: object) -> None:
    earlier = _entries(mapping, key)
    mapping[key] = [*earlier, *(value for value in values if value not in earlier)]
