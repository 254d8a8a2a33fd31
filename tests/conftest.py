import os

import pytest
from hypothesis import HealthCheck, settings
from support import Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_environment(tmp_path_factory):
    """No test sees the user's cache or git settings, and none depends on the day."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_STATE_HOME", str(home / "state"))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("SOURCE_DATE_EPOCH", "1782864000")  # 1 July 2026
        patch.setenv("NO_MKDOCS_2_WARNING", "1")
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("RETROS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI does not allow: {report.longrepr}"
    return report
