import subprocess
import sys
import zipfile

import pytest
from support import PROJECT, retro

import mkdocs_retros


def test_the_public_names_are_these():
    names = "Action Change Corpus Diagnostic Document Friction Issue Lens SettingsError Stage Step Update Win load"
    assert mkdocs_retros.__all__ == names.split()
    assert all(hasattr(mkdocs_retros, name) for name in mkdocs_retros.__all__)


def test_load_gives_the_typed_model(repo):
    corpus = mkdocs_retros.load(str(repo.write({"retro/0012-a.md": retro()}).root))
    assert isinstance(corpus, mkdocs_retros.Corpus)
    assert isinstance(corpus.documents[0].frictions[0], mkdocs_retros.Friction)


def test_load_refuses_a_missing_root(tmp_path):
    with pytest.raises(mkdocs_retros.SettingsError, match="no such folder"):
        mkdocs_retros.load(tmp_path / "nowhere")


def test_the_wheel_has_every_template_asset_and_data_file(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, PROJECT], check=True)
    source = PROJECT / "src"
    wanted = {
        file.relative_to(source).as_posix()
        for file in (source / "mkdocs_retros").rglob("*")
        if file.suffix in (".html", ".xml", ".css", ".js", ".toml", ".yml", ".typed")
    }
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted and wanted <= set(wheel.namelist())
