import pytest
import yaml
from click.testing import CliRunner
from support import retro

from mkdocs_retros.hosts.cli import main

ID = "lockfile-drifted-manifest"


@pytest.fixture
def shop(repo):
    for number, place in enumerate(("billing", "search", "checkout"), 1):
        friction = [f"`other` — the lockfile drifted from the manifest in {place}."]
        repo.write({f"retro/{number:04}-a.md": retro(number, when=f"2026-03-0{number}T10:00:01Z", friction=friction)})
    return repo


def themes(shop, *args, status=0):
    done = CliRunner().invoke(main, ["themes", str(shop.root), *args], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def test_the_task_has_the_items_and_the_way_to_answer_and_writes_nothing(shop):
    task = shop.retros("themes").stdout
    assert all(words in task for words in ("`retros review --apply FILE`", "> the lockfile drifted", "(3 of 3)"))
    assert not (shop.root / "retro-themes.yml").exists()


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# Ours.",
        "version: 1  # one\n",
        "themes:  # soon\n\n# none\none_offs: []\n",
        "themes: []  # soon\n",
        "themes: null\n",
        "# top\nthemes:\n    - name: Ünï  # first\n      match: >\n        zzz\n\n# next\none_offs: []\n",
        "\ufeffthemes:\r\n- name: A  # first\r\n  items:\r\n",
        '{"themes": [{"name": "A"}], "one_offs": []}',
        '{"one_offs": []}',
        '{"themes": []}',
    ],
)
def test_accepting_adds_the_suggestion_and_keeps_comments_line_ends_and_the_address(shop, before):
    file = shop.root / "retro-themes.yml"
    if before:
        shop.write({file.name: before})
    assert f"Added {ID}, with 3 items" in themes(shop, "--accept", ID)
    after = file.read_bytes().decode()
    assert all(line[line.index("#") :] in after for line in before.splitlines() if "#" in line)
    assert (after.startswith("\ufeff"), after.count("\r\n") == after.count("\n")) == (
        "\ufeff" in before,
        "\r" in before,
    )
    assert yaml.safe_load(after)["themes"][-1]["id"] == ID
    assert "nothing to do" in themes(shop)
    assert "## Items (3)" in themes(shop, "--show", ID)
    assert "already in retro-themes.yml" in themes(shop, "--accept", ID, status=2)


def test_a_wrong_id_or_a_broken_file_is_refused_and_nothing_is_written(shop):
    assert f"did you mean {ID}?" in themes(shop, "--accept", ID, "--accept", "lockfile-drifted", status=2)
    assert not (shop.root / "retro-themes.yml").exists()
    shop.write({"retro-themes.yml": "themes: [\n"})
    assert "retro-themes.yml:1: warning bad-themes" in themes(shop, "--accept", ID, status=2)
    assert (shop.root / "retro-themes.yml").read_text() == "themes: [\n"
