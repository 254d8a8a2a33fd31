"""What holds for every format in the table."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parse.formats.samples import PATHS, PIECES
from parse.reading import assert_sound, facts, parsed
from parse.test_fixtures import FOLDER, NAMES

from mkdocs_retros.parse.formats.table import FORMATS
from mkdocs_retros.parse.reading import Translation

FILES = st.lists(st.sampled_from(PIECES), max_size=30).map(lambda got: "".join(got).encode())
OWN_FIXTURES = [name for name in NAMES if name.startswith(("lessons/", "gsd/", "specs/002", "reports/"))]


@given(path=st.sampled_from(PATHS), data=FILES)
def test_no_format_raises_and_every_line_lies_in_its_file(path, data):
    assert_sound(data, path)


@pytest.mark.parametrize("name", OWN_FIXTURES)
@pytest.mark.parametrize(("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_line_ends_and_encodings_change_nothing(name, line_end, encoding):
    text = (FOLDER / name).read_text("utf-8")
    assert facts(text.replace("\n", line_end).encode(encoding), name) == facts(text, name)


def test_every_format_that_reads_documents_has_a_fixture():
    documents = (parsed((FOLDER / name).read_bytes(), name).document for name in NAMES)
    readers = {format.name for format in FORMATS if format.read.__name__ == "read"}
    assert {document.format for document in documents if document} == readers


def test_two_translations_keep_the_lines_of_the_source():
    assert Translation("", lines=[3, 7, 9]).then(Translation("", lines=[1, 1, 3])).lines == [3, 3, 9]


def test_a_warm_run_does_not_import_the_markdown_parser(repo):
    repo.write({"retros/a.md": "# Retro\n\n## Problems\n\n- Builds\n", "README.md": "# Shop\n"})
    script = "import sys, mkdocs_retros; mkdocs_retros.load('.'); print('markdown_it' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True) for _ in range(2)]
    assert runs == ["True\n", "False\n"]
