"""`retros review`: put what the rules cannot tell to a reader, who is a person at a terminal or an agent."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import click

from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.hosts.review import ReviewError, check_files, fault_in, next_task, save_answers
from mkdocs_retros.hosts.terminal import echo, printable
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.review.questions import DECLINED, Question
from mkdocs_retros.insight.review.task import NOTHING_LEFT, Task, as_json, as_text, next_questions
from mkdocs_retros.insight.wording import count

PROMPTS = {
    "file": "What kind of document is this?",
    "heading": "What is listed under this heading?",
    "action": "What became of this promise?",
    "item": "Which theme is this problem? Type a number, or the name of a new theme; ? lists all themes.",
    "theme": "What was done to prevent this?",
}
MOST_THEMES_OFFERED = 7


@click.command()
@sources
@click.option("--format", "form", type=click.Choice(["text", "json"]), help="Print the task, even on a terminal.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=150, show_default=True, help="The most questions in a round."
)
@click.option(
    "--kind", "kinds", multiple=True, type=click.Choice(list(PROMPTS)), help="Ask only questions of this kind."
)
@click.option(
    "--apply", "answers", type=click.File("rb"), help="Save the answers in this JSON file; - is standard input."
)
@click.option(
    "--agent", metavar="COMMAND", help="Give each round to this program, and save the answers that it prints."
)
@click.option(
    "--rounds", type=click.IntRange(min=1), default=20, show_default=True, help="The most rounds for the agent."
)
@click.option(
    "--timeout", type=click.IntRange(min=1), default=900, show_default=True, help="The agent's seconds for a round."
)
def review(
    root: Path,
    include: Globs,
    exclude: Globs,
    form: str | None,
    limit: int,
    kinds: Sequence[str],
    answers: BinaryIO | None,
    agent: str | None,
    rounds: int,
    timeout: int,
) -> None:
    """Ask a person or an agent what the rules cannot tell, and keep the answers."""
    if sum(option is not None for option in (form, answers, agent)) > 1:
        raise WrongUse("give only one of --format, --apply and --agent")

    def analysed() -> Analysis:
        linked = read(root, include=include, exclude=exclude)
        check_files(linked)
        return Analysis(linked)

    analysis = analysed()
    report_stale(analysis)
    if answers:
        given = _answers_in(answers.read(), answers.name)
        _report_saved(len(given), save_answers(analysis, given))
    elif agent is not None:
        _run_agent(_arguments(agent), analysis, analysed, limit, kinds, rounds, timeout)
    elif form is None and sys.stdin.isatty() and sys.stdout.isatty():
        _Dialogue(analysis, analysed).run(limit, kinds)
    else:
        task = next_task(analysis, limit, kinds)
        put(as_json(task) if form == "json" else as_text(task, review_command(root, include, exclude)))


def review_command(root: Path, include: Globs, exclude: Globs) -> str:
    """The command that reads the same files."""
    flags = [*(f"--include={glob}" for glob in include), *(f"--exclude={glob}" for glob in exclude)]
    return shlex.join(["retros", "review", *([] if root == Path() else [os.fspath(root)]), *flags])


def report_stale(analysis: Analysis) -> None:
    """Print what is wrong with the reader's files, such as a decision that no longer applies."""
    for diagnostic in (*analysis.linked.curation.diagnostics, *analysis.linked.decisions.diagnostics):
        echo(diagnostic, err=True)


def _report_saved(answers: int, files: Sequence[str]) -> None:
    echo(f"Saved {count(answers, 'answer')}{' in ' if files else ''}{' and '.join(files)}.")


def _answers_in(output: bytes, source: str) -> dict[str, Any]:
    """Those of the last JSON object that has any. A model may print words, or a code fence, around it."""
    text, decoder = output.decode(json.detect_encoding(output), errors="replace"), json.JSONDecoder()
    start = len(text)
    while (start := text.rfind("{", 0, start)) >= 0:
        try:
            found = decoder.raw_decode(text, start)[0].get("answers")
        except (ValueError, RecursionError):
            continue
        if isinstance(found, dict):
            return found
    raise ReviewError(f'{source} has no JSON object of the form {{"answers": {{"ID": "ANSWER"}}}}')


def _arguments(command: str) -> list[str]:
    """Split as a shell would, though none is used."""
    try:
        program, *rest = shlex.split(command)
    except ValueError:
        raise WrongUse("--agent needs a command, with its quotes closed") from None
    if not (found := shutil.which(program)):
        raise WrongUse(f"--agent: there is no program {program}")
    return [found, *rest]


def _run_agent(
    arguments: list[str],
    analysis: Analysis,
    analysed: Callable[[], Analysis],
    limit: int,
    kinds: Sequence[str],
    rounds: int,
    timeout: int,
) -> None:
    for number in range(1, rounds + 2):
        task = next_task(analysis, limit, kinds)
        if not task["questions"]:
            echo(NOTHING_LEFT)
            return
        if number > rounds:
            echo(f"Stopped after {count(rounds, 'round')}, with {count(task['left'], 'question')} left.")
            return
        words = count(len(as_json(task).split()), "word")
        echo(f"Round {number}: {len(task['questions']):,} of {count(task['left'], 'question')}, in {words}.", err=True)
        try:
            _one_round(arguments, analysis, task, timeout)
        except ReviewError as error:
            echo(f"Trying once more: {error}", err=True)
            task["instructions"] += f"\n\nYour last reply was refused, so answer all again: {error}"
            try:
                _one_round(arguments, analysis, task, timeout)
            except ReviewError as second:
                raise click.ClickException(printable(f"{second}\nThe earlier rounds are saved.")) from None
        analysis = analysed()


def _one_round(arguments: list[str], analysis: Analysis, task: Task, timeout: int) -> None:
    try:
        done = subprocess.run(arguments, input=as_json(task).encode(), stdout=subprocess.PIPE, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise ReviewError(f"the agent gave no reply in {timeout:,} s; raise --timeout, or lower --limit") from None
    if done.returncode:
        raise ReviewError(f"the agent ended with status {done.returncode}")
    answers = _answers_in(done.stdout, "the agent's reply")
    if not answers:
        raise ReviewError("the agent answered no question")
    _report_saved(len(answers), save_answers(analysis, answers))


class _Dialogue:
    """Asks a person one question at a time. The answers are saved after each kind of question, and on stopping."""

    def __init__(self, analysis: Analysis, analysed: Callable[[], Analysis]) -> None:
        self._analysis, self._analysed = analysis, analysed
        self._names = [theme.name for theme in analysis.themes.ranked if theme.pinned]  # the latest used first

    def run(self, limit: int, kinds: Sequence[str]) -> None:
        while limit:
            questions, left = next_questions(self._analysis, limit, kinds)
            if not questions:
                echo(NOTHING_LEFT)
                return
            questions = [question for question in questions if question.kind == questions[0].kind]
            answers: dict[str, str] = {}
            reasons: dict[str, str] = {}
            try:
                for question in questions:
                    answers[question.id] = self._ask(question, left - len(answers))
                    if question.kind == "theme" and answers[question.id] == DECLINED:
                        reasons[question.id] = click.prompt("Why", default="", show_default=False)
            except click.Abort:
                return
            finally:
                _report_saved(len(answers), save_answers(self._analysis, answers, reasons))
            limit -= len(questions)
            self._analysis = self._analysed()

    def _ask(self, question: Question, left: int) -> str:
        place = question.places[-1]
        echo(f"\n{place.path}:{place.line} ({left:,} left)\n{PROMPTS[question.kind]}\n")
        for line in (question.subject, *question.context.splitlines()):
            echo(f"  {line}")
        names = self._names[:MOST_THEMES_OFFERED] if question.kind == "item" else []
        while True:
            choices = [*question.choices, *names]
            echo("\n" + "\n".join(f"  {number:>2}  {choice}" for number, choice in enumerate(choices, 1)))
            typed = click.prompt(
                printable(f"Answer, or q to stop [{question.default}]"), default="", show_default=False
            ).strip()
            if typed == "q":
                raise click.Abort
            answer = {str(number): choice for number, choice in enumerate(choices, 1)}.get(
                typed, typed or question.default
            )
            if typed == "?" and question.kind == "item":
                names = sorted(self._names)
            elif fault := fault_in(question, answer):
                echo(f"That {fault}.")
            else:
                break
        if question.kind == "item" and answer not in question.choices:
            self._names = list(dict.fromkeys([answer, *self._names]))
        return answer
