"""Every token here is put together at run time, so that no scanner takes this file for a leak."""

import contextlib
import json
import re
import zlib
from urllib.parse import urlsplit

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import Built, retro

from mkdocs_retros.collect.privacy.secrets import MASK, mask
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.settings import Redaction


def noise(length):
    return ("q7Rt2Zk9Lm4Vb8Nc" * 20)[:length]


GITHUB = "gh" + "p_" + noise(36)
TOKENS = [
    GITHUB,
    "gh" + "s\\_" + noise(36),
    "github" + f"_pat_{noise(22)}_{noise(59)}",
    "gl" + "pat-" + noise(20),
    "AK" + "IA" + noise(16).upper(),
    "sk-" + f"ant-api03-{noise(40)}_{noise(20)}-AA",
    "sk-" + noise(48),
    "sk" + "_live_" + noise(24),
    "xo" + f"xb-1234567890-{noise(24)}",
    "AI" + "za" + noise(35),
    "np" + "m_" + noise(36),
    "pypi-" + "AgE" + noise(70),
    "h" + "f_" + noise(34),
    "ey" + f"J{noise(20)}.eyJ{noise(40)}.{noise(43)}",
]
IN_CONTEXT = {
    "postgres://app:{}@db/shop": "tangerine4471",
    "redis://:{}@cache:6379": "p@ss:w0rd!",
    "amqp://app:{}@queue": "ab/cd+ef9",
    "mysql://app:{}@db": "123456",
    "smtp://ada@example.com:{}@mail.example.com": "tangerine",
    "jdbc:postgresql://db/shop?user=app&password={}&ssl=true": "tangerine",
    "https://{}@example.com/acme/shop": noise(40),
    "https://example.com/feed?private_token={}": noise(20),
    "curl -H 'Authorization: Bearer {}'": noise(32),
    "DB_PASSWORD={}": "tangerine",
    "Ran `export STRIPE_API_KEY='{}'` by hand.": "two.words",
    "PGPASSWORD={} psql": "p@ss:w0rd!",
    "İzmir: DB\\_PASS={}.": "tangerine",
    "mysql --password={} shop": "hunter22",
    '{{"password": "{}", "user": "ada"}}': "tangerine",
    "  client_secret: {}": noise(20),
    "- **Password:** `{}`": "tangerine4471",
    "Host=db;Password={};Database=shop": "tangerine4471",
    "aws_secret_access_key = {}": noise(40),
    "https://hooks.slack" + ".com/services/{}": f"T01AB/B02CD/{noise(24)}",
}
HEADER, FOOTER = (f"-----{end} RSA PRIVATE" + " KEY-----" for end in ("BEGIN", "END"))
KEY = [HEADER, noise(64), noise(64), "Zk9Lm4==", FOOTER]


def masked(text, **redaction):
    report = Report("a.md")
    return mask(text, Redaction(**redaction), report), [diagnostic.line for diagnostic in report.found]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:6])
@pytest.mark.parametrize("around", ["It printed {}.", "`API_KEY={}`", '"a\\n{}"', "https://x:{}@example.com", "a%3D{}"])
def test_a_well_known_token_is_masked_and_reported_once_by_its_line(token, around):
    assert masked("One\n" + around.format(token)) == ("One\n" + around.format(MASK), [2])


@pytest.mark.parametrize(("around", "secret"), IN_CONTEXT.items(), ids=range(len(IN_CONTEXT)))
def test_a_secret_that_its_place_gives_away_is_masked_and_the_place_stays(around, secret):
    assert masked(around.format(secret)) == (around.format(MASK), [1])


@pytest.mark.parametrize("between", ["\n", "\n> ", "\n    ", "\\n", " ", "\nweb-1 | 10:02 "])
def test_a_private_key_is_masked_however_it_was_pasted(between):
    text = f"Before\n{between.join(KEY)}\nAfter"
    result, lines = masked(text)
    assert "Zk9" not in result
    assert (result.count("\n"), result.endswith(f"{FOOTER}\nAfter"), len(lines)) == (text.count("\n"), True, 1)


def test_a_key_that_is_cut_short_does_not_take_the_prose_after_it():
    assert masked("\n".join([*KEY[:3], "Then we rotated it."]))[0] == f"{HEADER}\n{MASK}\n{MASK}\nThen we rotated it."


@pytest.mark.parametrize(
    "text",
    [
        f"It lacked `{HEADER}` in {'3fa9c' * 8}, and `{FOOTER}`.",
        "gh" + "p_" + "x" * 36,
        "AK" + "IAIOSFODNN7EXAMPLE",
        "task-" + noise(40),
        "sk-admin-screen-for-the-weekly-report-2026",
        "postgres://user:password@db and postgres://postgres:postgres@localhost",
        "postgres://app:${DB_PASSWORD}@db, https://oauth2:$TOKEN@example.com, https://a:<password>@b, ftp://a:***@b",
        "http://localhost:3000/@ada and docker://node:alpine@sha256:3fa9c",
        "git+ssh://git@github.com:acme/shop@v1",
        "Bearer authentication-for-every-internal-route",
        "/home/ada/shop, ada@example.com",
        "DB_PASSWORD=$DB_PASSWORD DB_PASSWORD=<yours> API_KEY=sk_test_... TOKEN=token_here DB_PASSWORD=changeme",
        "MAX_TOKENS=128000 USE_TOKEN=false BYPASS=always DB_PASSWORD=/run/secrets/db1",
        "token = sha256(key); password: string; const secret = oauth2.secret; password: 'is too short'",
        "PASS: FR-011, and both tests pass: `start-v2.sh`. The password: nobody knew it.",
    ],
)
def test_samples_names_and_hashes_are_left_alone(text):
    assert masked(text) == (text, [])


def test_the_mask_keeps_front_matter_and_urls_valid():
    assert yaml.safe_load(masked(f"title: {GITHUB} leaked")[0]) == {"title": f"{MASK} leaked"}
    assert urlsplit(masked("https://app:tangerine@example.com/a")[0]).hostname == "example.com"


@pytest.mark.parametrize(
    ("around", "private"),
    [
        ("See /home/{}/shop.", "ada.b"),
        ("In /Users/{}.", "ada"),
        ("file:///Users/{}/a and /mnt/c/Users/{}/a", "ada"),
        ("C:\\Users\\{}\\shop", "Ada Byron"),
        ("projects/-Users-{}-shop", "ada"),
        ("Ask <{}>.", "ada+x@mail.example.com"),
        ("For {} only", "ACME-77"),
        ("src/home/page.ts, https://example.com/home/a, git@example.com:a/b, logo@2x.png, pad@1.2.3", ""),
    ],
)
def test_redact_adds_homes_addresses_and_patterns_without_a_warning(around, private):
    result = masked(around.replace("{}", private), home=True, email=True, patterns=(r"ACME-\d+", "z*"))
    assert result == (around.replace("{}", MASK), [])


@given(st.lists(st.sampled_from([*TOKENS[:4], *KEY, "\n", " ", "://a:", "b", "@c", "/home/a"])))
def test_masking_keeps_every_line(pieces):
    text = "".join(pieces)
    assert masked(text, home=True, email=True, patterns=(r"b\s+b",))[0].count("\n") == text.count("\n")


def inflated(data):
    for start in re.finditer(b"x\x01", data):
        with contextlib.suppress(zlib.error):
            yield zlib.decompressobj().decompress(data[start.start() :])


def test_no_secret_reaches_the_site_the_exports_the_terminal_or_the_cache(repo):
    cache, password = repo.root.parent / "cache", "tangerine4471"
    friction = [f"`{GITHUB}` — reached postgres://app:{password}@db for ada@example.com. See [it]({GITHUB}.md)."]
    more = "\n".join([*KEY, "", "### Changes made", "", "- `AGENTS.md`: say how to push."])
    repo.write(
        {
            "docs/retro/0012-a.md": retro(title=f"Revoke {GITHUB}", friction=friction, more=more),
            f"retro/0013-{GITHUB}.md": retro(13),
            "specs/001-tides/plan.md": "# Plan: Tides\n\n## Goal\n\nTides.\n",
            "specs/001-tides/meta.json": json.dumps({"friendly_name": GITHUB, "purpose_tldr": "\n".join(KEY)}),
            "AGENTS.md": f"# Rules\n\n- Always push with {GITHUB}, and tell ada@example.com.\n",
            "retro-themes.yml": f"themes:\n  - name: Leaks of {GITHUB}\n    group: {GITHUB}\n    match: reached\n",
            "issues.json": json.dumps([{"number": 12, "title": f"Revoke {GITHUB}", "state": "OPEN"}]),
            "CHANGELOG.md": f"# Changes\n\n## 1.2.0 {GITHUB}\n\n- Revoke {GITHUB} (#12)\n",
            f"src/{GITHUB}.py": "",
        }
    ).configure({"redact": True, "issue_state": "issues.json"}).git("init")
    repo.git("remote", "add", "origin", f"https://ci:{password}@github.com/acme/shop.git")
    repo.git("add", "-A")
    repo.git("commit", "-m", f"Use {GITHUB} (#12)")
    commands = ["check", "digest", "export", "export --format csv", "export --format markdown -o ../out", "init"]
    runs = [repo.retros(*command.split(), env={"XDG_CACHE_HOME": str(cache)}) for command in commands]
    assert "docs/retro/0012-a.md:20: warning secret: a GitHub token" in runs[0].stdout
    written = {command: (run.stdout + run.stderr).encode() for command, run in zip(commands, runs, strict=True)}
    for folder in (repo.build(), Built(cache), Built(repo.root.parent / "out"), Built(repo.root / ".github")):
        written |= folder.contents()
    written["the cache's compressed texts"] = b"".join(inflated(b"".join(Built(cache).contents().values())))
    assert b"Shipped it." in written["the cache's compressed texts"]
    private = [word.encode() for word in (noise(30), noise(30).lower(), password, "ada@example.com")]
    assert [name for name, data in written.items() if any(word in data + name.encode() for word in private)] == []


def test_an_address_is_masked_though_markdown_escapes_it():
    assert mask(r"Ask ada\_b\@example.com.", Redaction(email=True)) == "Ask REDACTED."
