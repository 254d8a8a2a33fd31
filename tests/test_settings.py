import re

import pytest

from mkdocs_retros import SettingsError
from mkdocs_retros.collect.project import project_settings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lables": {}}, "did you mean 'labels'?"),
        ({"prefix": "../up"}, "prefix: expected a folder inside the site"),
        ({"title": 3}, "title: expected text"),
        ({"include": [1]}, "include: expected text"),
        ({"issue_url": "javascript:{issue}"}, "issue_url: expected an http(s) URL"),
        ({"trackers": {"old": {"url": "https://example.com/{issue}", "until": "May"}}}, "trackers.old.until"),
        ({"labels": {"flaky": {"colour": "red;}"}}}, "labels.flaky.colour"),
        ({"labels": {"flaky": {"match": "("}}}, "is not a regular expression"),
        ({"headings": {"sad": ["Ouch"]}}, "expected one of win, friction, action, change"),
        ({"themes": {"Lint": {}}}, "themes.Lint.match"),
        ({"ignore": ["bad-dat"]}, "did you mean 'bad-date'?"),
        ({"search": "some"}, "expected one of retros, full, off"),
        ({"cache": "no"}, "cache: expected true or false"),
    ],
)
def test_a_wrong_option_is_named_with_what_would_be_right(repo, options, message):
    with pytest.raises(SettingsError, match=f"mkdocs.yml: .*{re.escape(message)}"):
        repo.configure(options).load()


def test_options_may_be_written_in_the_usual_short_ways(repo):
    settings = project_settings(repo.configure({"enabled": True, "search": False, "labels": ["Flaky test"]}).root)
    assert settings.search == "off"
    assert [label.name for label in settings.labels][-2:] == ["flaky-test", "other"]


def test_reading_the_configuration_runs_none_of_its_tags(repo):
    repo.write({"mkdocs.yml": f"x: !!python/object/apply:os.mkdir ['{repo.root}/ran']\n"}).load()
    assert not (repo.root / "ran").exists()
