"""Input for the benchmark: a fictional corpus of the usual size, ten times any corpus, and a history for either."""

import random
import re
import zlib
from collections import defaultdict
from datetime import UTC, datetime, timedelta

LABELS = ["missing-context", "premature-convergence", "wrong-abstraction", "scope-drift", "rabbit-hole", "other"]
SYLLABLES = ["ba", "cor", "del", "fi", "gan", "hu", "jos", "ka", "lim", "mo", "nar", "pe", "qui", "ros", "tu", "vex"]
GRAMMAR = ["the", "a", "of", "in", "was", "and", "to", "for", "with", "after"]
# an issue's number in "#337", "issue: 337" or "issues/337", and in the name "0337-…"
NUMBER = re.compile(
    r"(?<=#)\d{1,4}\b|(?<=^issue: )\d{1,4}\b|(?<=issues/)\d{1,4}\b|(?<![\w-])0\d{3}(?=-[a-z])", re.MULTILINE
)
# a long word, outside any path or label
WORD = re.compile(r"(?<![\w/.#-])[a-z]{6,}(?![\w/.:-])")
# the "0337" of "docs/retro/0337-work.md"
NUMBER_IN_NAME = re.compile(r"/(\d+)-[^/]*$")
# "- `other` — the cache was stale", whose words become a rule
FRICTION = re.compile(r"^- `[a-z-]+`.*? — (.+)", re.MULTILINE)
START = datetime(2026, 3, 2, tzinfo=UTC)
COMMITS_PER_DOCUMENT, ISSUES_PER_RELEASE, MOST_RULES = 5.5, 3, 300


def generated(issues=360):
    """A retro and a plan for each issue, and a roadmap for every twenty: about 8 MB, the same every time."""
    chance = random.Random(7)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(5000)]
    weights = [1 / rank for rank in range(20, len(words) + 20)]
    topics = [" ".join(chance.sample(words[1000:], 3)) for _ in range(60)]

    def sentence():
        parts = chance.choices(words, weights, k=12) + chance.choices(GRAMMAR, k=7)
        parts += [f"`{chance.choice(words)}.ts`", f"`{chance.choice(words)}()`"]
        parts += [f"#{chance.randint(1, issues)}"] * (chance.random() < 0.15)
        chance.shuffle(parts)
        return f"Then {' '.join(parts)}."

    def bullets(count):
        return "".join(f"- {sentence()}\n  {sentence()}\n" for _ in range(count))

    def friction():
        return f"- `{chance.choice(LABELS)}` (user-caught) — {chance.choice(topics)}. {sentence()}\n  Impact: rework.\n"

    code = "```ts\n" + "export function step(input: string): number {\n  return input.length + 1;\n}\n" * 4 + "```\n"
    for issue in range(1, issues + 1):
        docs, title = f"packages/part-{issue % 5}/docs", " ".join(chance.sample(words, 5))
        head = f"---\nissue: {issue}\nissue_title: {title}\n---\n\n"
        stages = "".join(
            f"## Stage: {name} ({START + timedelta(hours=9 * issue + hour, seconds=309):%Y-%m-%dT%H:%M:%SZ})\n\n"
            f"### Session summary\n\n{sentence()}\n\n### Observations\n\n{bullets(3)}\n"
            for hour, name in enumerate(("Planning", "Implementation", "Final Retrospective"))
        )
        review = (
            f"#### What went well\n\n{bullets(3)}\n#### What caused friction (agent side)\n\n{friction()}{friction()}"
        )
        change = f"\n### Changes made\n\n1. `AGENTS.md` — added a rule on {chance.choice(topics)}.\n"
        yield f"{docs}/retro/{issue:04}-work.md", f"{head}# Retro: #{issue} — {title}\n\n{stages}{review}{change}"
        parts = "".join(f"## Part {n}\n\n{sentence()}\n\n{bullets(4)}\n{code * (n % 3 == 0)}\n" for n in range(9))
        yield f"{docs}/plans/{issue:04}-work.md", f"{head}# {title}\n\n{parts}"
    for phase in range(issues // 20):
        steps = "".join(
            f"### Step {n}: {chance.choice(topics)} (#{phase * 20 + n})\n\n"
            f"- Depends on: {f'Step {n // 2}' if n > 1 else 'none'}\n{bullets(2)}\n"
            for n in range(1, 13)
        )
        yield f"docs/roadmaps/phase-{phase + 1}.md", f"# Phase {phase + 1}\n\n{steps}"


def tenfold(files):
    """Ten copies, each with its own packages and issue numbers, and with a third of its long words respelt."""
    for copy in range(10):

        def renumbered(text, copy=copy):
            return NUMBER.sub(lambda number: f"{int(number[0]) + copy * 10_000:04}" if copy else number[0], text)

        def respelt(word, copy=copy):
            return word[0] + SYLLABLES[copy] if copy and zlib.crc32(f"{copy}{word[0]}".encode()) % 3 == 0 else word[0]

        for path, text in files:
            lines = (line if line.startswith("#") else WORD.sub(respelt, line) for line in text.split("\n"))
            moved = path.replace("/docs/", f"-{copy}/docs/", 1) if "/docs/" in path else f"copy-{copy}/{path}"
            yield renumbered(moved), renumbered("\n".join(lines))


def history(files):
    """Input for `git fast-import`, in pieces: the commits that lead to `files`, spread over the days of the retros."""
    issues = defaultdict(list)
    for path, text in files:
        number = NUMBER_IN_NAME.search(path)
        issues[int(number[1]) if number else 0].append((path, text))
    total = len(files) * COMMITS_PER_DOCUMENT
    for count, (subject, written) in enumerate(_commits(issues, round((total - len(files)) / len(issues)))):
        at = int((START + timedelta(days=135 * count / total)).timestamp())
        yield f"commit refs/heads/main\ncommitter Bench <bench@example.com> {at} +0000\n".encode() + _data(subject)
        yield from (f"M 644 inline {path}\n".encode() + _data(text) for path, text in written.items())


def _commits(issues, code_commits):
    """For each issue: work on source files, each document with a rule for its friction, and at times a release."""
    chance, rules, changelogs = random.Random(7), [], defaultdict(list)
    for number, documents in sorted(issues.items()):
        package = documents[0][0].partition("docs/")[0] if "docs/" in documents[0][0] else ""
        for step in range(code_commits):
            sources = (f"{package}src/module-{chance.randrange(200)}.ts" for _ in range(3))
            yield f"feat: part {step} of the work (#{number})", dict.fromkeys(sources, f"// {number}.{step}\n")
        for path, text in documents:
            written = {path: text}
            if learnt := [f"- Remember: {words[:120]}\n" for words in FRICTION.findall(text)[:1]]:
                rules = [*rules, *learnt][-MOST_RULES:]
                written["AGENTS.md"] = "\n".join(["# Rules\n", *rules])
            yield f"docs: write up #{number}", written
        entries = changelogs[package]
        entries.append(f"- the work (#{number})\n")
        if len(entries) % (ISSUES_PER_RELEASE + 1) == ISSUES_PER_RELEASE:
            entries.append(f"\n## 1.{len(entries)}.0\n\n")
            yield "chore: release", {f"{package}CHANGELOG.md": "# Changelog\n" + "".join(reversed(entries))}


def _data(text):
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())
