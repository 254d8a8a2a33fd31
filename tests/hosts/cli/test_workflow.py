"""The commands of the workflow that `init` writes, run as a runner would run them, in a fresh clone."""

import json
import os
import re
import subprocess

import pytest
import yaml
from support import BIN, Built, Repo, retro

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the workflow runs on Linux")

ISSUES = [{"number": 12, "title": "The title in the tracker", "state": "CLOSED", "stateReason": "COMPLETED"}]
# Stand-ins for the two programs that would use the network.
PIP = '#!/bin/sh\necho "$@" > "$RUNNER_TEMP/pip-arguments"\n'
GH = {
    "works": f"""#!/bin/sh -e
test -n "$GH_TOKEN"
test "$1 $2 $3 $4" = "issue list --state all"
case "$*" in *title*) echo '{json.dumps(ISSUES)}' ;; *) echo '{json.dumps([ISSUES[0] | {"title": None}])}' ;; esac
""",
    "fails": "#!/bin/sh\necho '[{\"number\": 1'\nexit 1\n",
    "prints nonsense": "#!/bin/sh\necho '<html>'\n",
}
# "${{ github.token }}"
EXPRESSION = re.compile(r"\$\{\{.*?\}\}")


def run_build_job(clone, runner, visibility):
    job = yaml.safe_load((clone / ".github/workflows/retros-pages.yml").read_text("utf-8"))["jobs"]["build"]
    assert job["permissions"] == {"contents": "read", "issues": "read"}
    exported = runner / "env"
    exported.touch()
    for step in (step for step in job["steps"] if "run" in step):
        if step.get("if", "true") not in ("true", f"github.event.repository.visibility == '{visibility}'"):
            continue
        env = os.environ | {"RUNNER_TEMP": str(runner), "GITHUB_ENV": str(exported)}
        env["PATH"] = os.pathsep.join([str(runner), str(BIN), env["PATH"]])
        env |= dict(line.split("=", 1) for line in exported.read_text().splitlines())
        env |= {name: EXPRESSION.sub("given", value) for name, value in step.get("env", {}).items()}
        folder = clone / job["defaults"]["run"]["working-directory"]
        done = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0 or step.get("continue-on-error"), done.stderr
    return Built(runner / "site")


@pytest.mark.parametrize(
    ("gh", "visibility", "state"),
    [
        ("works", "public", "closed"),
        ("works", "private", "closed"),
        ("fails", "public", None),
        ("prints nonsense", "internal", None),
    ],
)
def test_the_workflow_adds_the_trackers_state_and_of_a_public_repository_everything(
    repo, tmp_path, gh, visibility, state
):
    if gh == "works":
        repo.write({"web site/mkdocs.yml": "site_name: Shop\n", "web site/docs/index.md": "# Shop\n"})
    repo.write({"api/retro/0012-a.md": retro(), "AGENTS.md": "Run the tests first.\n"}).git("init")
    repo.retros("init", "--source", "https://example.com/acme/mkdocs-retros")
    repo.commit("2026-03-04T10:00:07Z").git("clone", ".", tmp_path / "clone")
    runner = Repo(tmp_path / "runner").write({"pip": PIP, "gh": GH[gh]}).root
    for program in runner.iterdir():
        program.chmod(0o755)
    site = run_build_job(tmp_path / "clone", runner, visibility)
    assert (runner / "pip-arguments").read_text() == "install git+https://example.com/acme/mkdocs-retros\n"
    data = json.loads(site.files["retros/data.json"].read_bytes())
    (issue,) = data["issues"]
    assert bool(issue["commits"]) == bool(data["rules"]) == (visibility == "public")
    assert issue["state"] == state
    assert ("The title in the tracker" in site.page("retros/issues/12/").text) == (
        bool(state) and visibility == "public"
    )
