"""The manual and the README, held in step with the code."""

import json
import os
import re
import subprocess

import click
import pytest
import yaml
from support import BIN, PROJECT, Built, Repo, retro

import mkdocs_retros
from mkdocs_retros.diagnostics import CODES
from mkdocs_retros.hosts.cli import COMMANDS, main
from mkdocs_retros.hosts.mkdocs.options import RetrosConfig
from mkdocs_retros.render.exports.corpus import CSV_COLUMNS
from mkdocs_retros.render.templating import TEMPLATES
from mkdocs_retros.settings import DEFAULT_LABELS, READERS, Host, validate


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-site")
    Repo(PROJECT).run("mkdocs", "build", "--strict", "-d", folder)
    return Built(folder)


def page(name):
    return (PROJECT / "docs" / f"{name}.md").read_text("utf-8")


def rows(text):
    """The cells of each table row that begins with code."""
    return [
        [cell.strip() for cell in line.strip("|").split(" | ")] for line in text.splitlines() if line.startswith("| `")
    ]


def spans(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_options_are_those_of_the_plugin():
    listed = {row[0].strip("`") for row in rows(page("configuration"))}
    assert listed == {"root", *READERS} == set(RetrosConfig()) - {"enabled"}


@pytest.mark.parametrize("name", ["configuration", "diagnostics"])
def test_the_examples_of_options_are_valid(name):
    examples = [
        example["plugins"][0]["retros"]
        for example in map(yaml.safe_load, blocks(page(name), "yaml"))
        if "plugins" in example
    ]
    assert examples
    for options in examples:
        settings = validate(options, PROJECT, Host())
        assert all(getattr(settings, option) for option in options)


def test_each_command_has_a_section_with_exactly_its_flags():
    shared, *sections = page("command").split("\n## retros ")
    listed = {section.split()[0]: section for section in sections}
    assert listed.keys() == set(COMMANDS)
    for name in COMMANDS:
        command = main.get_command(None, name)
        flags = {flag for option in command.params if isinstance(option, click.Option) for flag in option.opts}
        text = listed[name] + (shared if name not in ("init", "new") else "")
        assert {flag for row in rows(text) for flag in re.findall(r"`(-[\w-]+)", row[0])} == flags, name


def test_the_codes_and_their_severities_are_those_of_the_code():
    assert {row[0].strip("`"): row[1] for row in rows(page("diagnostics"))} == CODES


def test_the_labels_are_the_default_ones():
    assert [row[0].strip("`") for row in rows(page("formats"))] == [label.name for label in DEFAULT_LABELS]


def test_the_example_retro_reads_as_the_manual_says(repo):
    corpus = repo.write({"retros/a.md": blocks(page("formats"), "markdown")[0]}).load()
    (retro,) = corpus.documents
    assert (retro.issue, corpus.diagnostics) == ("42", ())
    assert [len(kind) for kind in (retro.wins, retro.frictions, retro.lenses, retro.changes, retro.actions)] == [1] * 5


def test_the_keys_of_the_export_are_all_listed(own_site):
    data = json.loads(own_site.files["demo/data.json"].read_bytes())
    data["diagnostics"] = [vars(mkdocs_retros.Diagnostic("a.md", 1, "note", "wide-range", ""))]
    listed = {row[0].strip("`"): spans(row[1]) for row in rows(page("export").partition("| Key |")[0])}
    inner = listed.keys() - data.keys()
    for name, keys in listed.items():
        entries = data.get(name) or [entry for document in data["documents"] for entry in document[name]]
        assert set(entries[0]) == keys | (inner if name == "documents" else set()), name
    assert spans(page("export").partition("## CSV")[2].partition("##")[0]) >= set(CSV_COLUMNS)
    assert spans(page("export")) >= set(mkdocs_retros.__all__)


def test_every_template_is_listed():
    named = {span for span in spans(page("customising")) if re.fullmatch(r"[\w-]+\.html", span)}
    assert named == {template.name for template in TEMPLATES.glob("*.html")}


def test_the_readme_links_to_every_page_of_the_manual():
    linked = set(re.findall(r"\]\((docs/[^)#]+)", (PROJECT / "README.md").read_text("utf-8")))
    assert linked == {"docs/images/overview.png", *(f"docs/{file.name}" for file in PROJECT.glob("docs/*.md"))}


def test_the_projects_own_site_builds_strictly_with_its_demo_marked_as_fictional(own_site):
    assert own_site.dead_links() == []
    demo = [name for name in own_site.files if name.startswith("demo/") and name.endswith(".html")]
    assert len(demo) > 100
    assert [name for name in demo if "Fictional" not in own_site.article(name).text] == []
    assert "Broken again" in own_site.article("demo/rules/").text
    assert "Released in v0.2.0" in own_site.article("demo/issues/17/").text


def test_the_digest_commands_for_agents_and_pull_requests_work_as_written(repo, tmp_path):
    lesson = "`other` — `src/tariff.ts` rounded twice. Impact: a failed CI run."
    origin = Repo(tmp_path / "origin").write({"retros/0012-a.md": retro(friction=[lesson]), "src/tariff.ts": "1\n"})
    repo.git("clone", origin.commit("2026-03-04T00:00:01Z").root, ".")
    repo.write({"src/tariff.ts": "2\n"})
    for_agents = re.findall(r"`(retros [^`]+)`", blocks(page("lessons"), "markdown")[0])
    job = yaml.safe_load(blocks(page("lessons"), "yaml")[0])["jobs"]["lessons"]["steps"][-1]["run"]
    summary = tmp_path / "summary.md"
    env = {"PATH": f"{BIN}:{os.environ['PATH']}", "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(summary)}
    assert len(for_agents) == 2
    for command in (*for_agents, f"{job}; cat {summary}"):
        command = command.replace("<its path>", "src/tariff.ts")
        done = subprocess.run(["sh", "-ec", command], cwd=repo.root, env=os.environ | env, capture_output=True)
        assert b"> src/tariff.ts rounded twice." in done.stdout, command
