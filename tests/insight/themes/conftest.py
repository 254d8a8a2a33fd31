import pytest

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.hosts.common import read
from mkdocs_retros.insight.analysis import Analysis


@pytest.fixture
def analyse():
    """Read a repository as a command does, without starting one."""

    def analyse(repo):
        settings = project_settings(repo.root)
        return Analysis(read(settings))

    return analyse
