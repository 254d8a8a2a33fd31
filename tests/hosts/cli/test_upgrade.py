"""The folders that version 0.1 wrote, made by running that version from this repository's history."""

import io
import os
import subprocess
import sys
import zipfile

import pytest
from support import PROJECT, Built, Repo, shop

RELEASE = "d1ab9df"
COMMAND = "from mkdocs_retros.hosts.cli import main; main()"


@pytest.fixture(scope="module")
def released_source(tmp_path_factory):
    archive = subprocess.run(["git", "archive", "--format=zip", RELEASE, "src"], cwd=PROJECT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs this repository's history")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    # First on the path, this hides the installed version's entry point.
    Repo(folder / "src/mkdocs_retros-0.1.0.dist-info").write(
        {
            "METADATA": "Metadata-Version: 2.1\nName: mkdocs-retros\nVersion: 0.1.0\n",
            "entry_points.txt": "[mkdocs.plugins]\nretros = mkdocs_retros.hosts.plugin:RetrosPlugin\n",
        }
    )
    return folder / "src"


@pytest.mark.parametrize("command", ["build -d", "export --format markdown -o"])
def test_a_folder_that_the_release_wrote_is_updated_and_keeps_what_was_added(repo, released_source, command):
    shop(repo)
    old, fresh = repo.root.parent / "old", repo.root.parent / "fresh"
    environment = os.environ | {"PYTHONPATH": str(released_source)}
    subprocess.run([sys.executable, "-c", COMMAND, *command.split(), old], cwd=repo.root, env=environment, check=True)
    assert not any("next-retro" in name or name == ".retros-build.json" for name in Built(old).files)
    assert any("0015-tax" in name for name in Built(old).files)

    (old / "CNAME").write_text("example.com")
    repo.write({".agents/retros/0015-tax.md": "---\ndraft: true\n---\n"})
    repo.retros(*command.split(), old)
    repo.retros(*command.split(), fresh)
    assert Built(old).contents() == Built(fresh).contents() | {"CNAME": b"example.com"}
