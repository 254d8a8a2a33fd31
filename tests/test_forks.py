import sys

import pytest
from support import shop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

NOTE_FORKS = "import os, pathlib\nos.register_at_fork(before=pathlib.Path(__file__).with_name('forked').touch)\n"
DIE = "os.register_at_fork(after_in_child=lambda: os._exit(1))\n"
THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"


@pytest.mark.parametrize(("hook", "forks"), [("", True), (DIE, True), (THREAD, False)])
def test_the_site_is_the_same_when_a_fork_works_dies_or_would_be_unsafe(repo, hook, forks):
    shop(repo).configure(hooks=["hook.py"]).write({"hook.py": NOTE_FORKS + hook})
    alone = repo.build("alone", env={"RETROS_WORKERS": "1"}).contents()
    assert not (repo.root / "forked").exists()
    assert repo.build("together", env={"RETROS_WORKERS": "2"}).contents() == alone
    assert (repo.root / "forked").exists() == forks


def test_a_fault_in_a_template_that_a_fork_draws_is_reported_with_its_line(repo):
    shop(repo).configure(theme={"name": "material", "custom_dir": "overrides"})
    repo.write({"overrides/retros/issue.html": "<h1>{{ title }}</h1>\n{{ title | no_such_filter }}\n"})
    said = repo.run("mkdocs", "build", status=1, env={"RETROS_WORKERS": "2"}).stderr
    assert "issue.html:2" in said
