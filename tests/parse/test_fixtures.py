"""Each file under `fixtures/` is read at its path there, and must give the facts in the `.expected` file beside it.

To add one, write the file, run `python -m parse.test_fixtures` in `tests/`, and check what that wrote.
"""

from pathlib import Path

import pytest
from parse.reading import assert_sound, facts

FOLDER = Path(__file__).parent / "fixtures"
NAMES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.*") if path.suffix != ".expected")


@pytest.mark.parametrize("name", NAMES)
def test_a_fixture_gives_its_expected_facts(name):
    data = (FOLDER / name).read_bytes()
    assert facts(data, name) == (FOLDER / f"{name}.expected").read_text("utf-8").splitlines()
    assert_sound(data, name)


if __name__ == "__main__":
    for name in NAMES:
        (FOLDER / f"{name}.expected").write_text("\n".join([*facts((FOLDER / name).read_bytes(), name), ""]), "utf-8")
