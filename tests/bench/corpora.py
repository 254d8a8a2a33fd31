"""Input for the benchmark: a fictional corpus of the usual size and shape, and ten times any corpus."""

import random
import re
import zlib
from datetime import datetime, timedelta

LABELS = ["missing-context", "premature-convergence", "wrong-abstraction", "scope-drift", "rabbit-hole", "other"]
SYLLABLES = ["ba", "cor", "del", "fi", "gan", "hu", "jos", "ka", "lim", "mo", "nar", "pe", "qui", "ros", "tu", "vex"]
GRAMMAR = ["the", "a", "of", "in", "was", "and", "to", "for", "with", "after"]
# an issue's number in "#337", "issue: 337" or "issues/337", and in the name "0337-…"
NUMBER = re.compile(
    r"(?<=#)\d{1,4}\b|(?<=^issue: )\d{1,4}\b|(?<=issues/)\d{1,4}\b|(?<![\w-])0\d{3}(?=-[a-z])", re.MULTILINE
)
# a long word, outside any path or label
WORD = re.compile(r"(?<![\w/.#-])[a-z]{6,}(?![\w/.:-])")


def generated(issues=230):
    """A retro and a plan for each issue, and a roadmap for every twenty: about 5 MB, the same every time."""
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
            f"## Stage: {name} ({datetime(2026, 3, 2, hour, 5, 9) + timedelta(hours=9 * issue):%Y-%m-%dT%H:%M:%SZ})\n\n"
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
