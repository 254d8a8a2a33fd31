import json

import pytest
from support import retro

# It sets a terminal's title. Click drops only colours from what goes to a pipe, so this one would be seen.
TITLE = "\x1b]0;hello\x07\x9b"


@pytest.fixture
def odd_names(repo):
    files = {
        f"retro/0012-{TITLE}.md": retro(friction=["The sync was slow."], more="[Gone](gone.md)\n"),
        f"retro/0013-{TITLE}.md": b"\0" * 99,
        f"docs/{TITLE}.md": "[Gone](gone.md)\n",
    }
    return repo.write(files).configure(nav=["index.md"])


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("retros check", 1),
        ("retros check --format github", 1),
        ("retros export --format csv", 0),
        ("retros digest --about sync", 0),
        ("retros new 12", 2),
        ("retros new 12 --stage Ship", 0),
        ("retros build -d ../out", 0),
        ("mkdocs build -d ../out", 0),
    ],
)
def test_a_control_character_in_a_files_name_is_spelt_out(odd_names, command, status):
    done = odd_names.run(*command.split(), status=status)
    said = done.stdout + done.stderr
    assert "\\u001b]0;hello" in said
    assert not any(part in said for part in ("\x1b]", "\x07", "\x9b"))


def test_printed_json_still_holds_the_true_name(odd_names):
    printed = odd_names.retros("export").stdout
    assert "\x9b" not in printed
    assert json.loads(printed)["documents"][0]["path"] == f"retro/0012-{TITLE}.md"
