"""Fuzz the parsers with atheris: `python tests/fuzz/parsers.py -max_total_time=600`.

The first byte of an input chooses what the rest is read as. Arguments are libFuzzer's; a file that it saved as a
finding can be given to run that one input again.
"""

import sys
import tempfile
from pathlib import Path

import atheris

TESTS = Path(__file__).parent.parent
sys.path.insert(0, str(TESTS))

with atheris.instrument_imports(include=["mkdocs_retros"]):
    from parse import reading
    from parse.formats import samples

PATHS = (*reading.PATHS, *samples.PATHS)
SEED_FOLDERS = (TESTS / "parse" / "fixtures", TESTS.parent / "docs" / "example")
SEED_ENDINGS = {Path(path).suffix for path in PATHS}
LONGEST_INPUT = 3000
WORDS = (
    *("## Stage: ", "## Milestone: ", "### Step 1: ", "### IC-01 — ", "#### What went well", "**Stop:**", "• ", "\t"),
    *("- [x] ", "1. **", "`other` — ", "Impact: ", "Depends on: ", "```mermaid\n", " --> ", "| a | b |\n|-|-|\n"),
    *(
        "[^1]",
        "[^1]: ",
        "^[",
        "> [!NOTE]\n",
        "<details>",
        "<!--",
        "&#xD800;",
        "\\ud800",
        "#1–#9",
        "[#1]: ",
        "~~",
        "<br>",
    ),
    *("---\n", "+++\n", "issue: ", "kind: ", "&a ", "*a", "2026-03-02T09:15:20Z", "+01:00", "[a] commented"),
    *samples.PIECES,
)


def read_one(data: bytes) -> None:
    if data:
        reading.assert_sound(data[1:], PATHS[data[0] % len(PATHS)])


def write_seeds(folder: Path) -> None:
    files = (path for top in SEED_FOLDERS for path in sorted(top.rglob("*")) if path.suffix in SEED_ENDINGS)
    for number, path in enumerate(files):
        for choice, name in enumerate(PATHS):
            if name.endswith(path.suffix):
                (folder / f"{number}-{choice}").write_bytes(bytes([choice]) + path.read_bytes())


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="retros-fuzz-") as scratch:
        corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
        corpus.mkdir()
        write_seeds(corpus)
        words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
        defaults = [f"-dict={words}", f"-max_len={LONGEST_INPUT}", "-timeout=10", f"-artifact_prefix={scratch}-"]
        has_input = any(not argument.startswith("-") for argument in sys.argv[1:])
        atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], *([] if has_input else [str(corpus)])], read_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
