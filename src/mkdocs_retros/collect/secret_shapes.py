"""What a secret looks like. Only shapes that say what they are: a hash or an id that is merely random is left alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Secret:
    """One secret in a text: what to call it, and the start and end of each of its parts."""

    name: str
    parts: tuple[tuple[int, int], ...]


@cache
def _token(literal: str, rest: str) -> re.Pattern[str]:
    """A token may follow "\\n" or "%3D" but no other letter, and Markdown may have escaped its underscores."""
    start = re.escape(literal)
    begins_word = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nt]{start})|(?<=%[0-9A-F]{{2}}{start}))"
    # The literal comes first, which lets the search skip ahead to it.
    return re.compile(start + begins_word + rest.replace("_", r"\\?_").replace("URLSAFE", r"(?:[\w-]|\\_)"), re.ASCII)


ALNUM = "[A-Za-z0-9]"
# A kebab-case name may begin as these do, but has no long stretch with a digit or a capital in it.
RANDOM = r"(?=[\w\\-]{0,200}?(?=[a-z]{0,11}[A-Z0-9])[A-Za-z0-9]{12})"
# A name, a fixed start and the rest, as in "gh" and "p_" with 36 letters or digits. URLSAFE adds "-" and "_" to those.
TOKENS = (
    ("a GitHub token", "gh", rf"[opsur]_{ALNUM}{{36,}}"),
    ("a GitHub token", "github", rf"_pat_{ALNUM}{{20,}}+(?:_{ALNUM}+)?"),
    ("a GitLab token", "gl", rf"(?:pat|dt|rt|ptt|cbt|oas)-{RANDOM}URLSAFE{{20,}}(?:\.\w{{2}}\.\w{{9}})?"),
    ("an AWS access key", "AKIA", r"[A-Z0-9]{16}\b"),
    ("an AWS access key", "ASIA", r"[A-Z0-9]{16}\b"),
    ("an API key", "sk-", rf"(?:(?:ant|proj|svcacct|admin|or)-{RANDOM}URLSAFE{{24,}}|{ALNUM}{{32,}})"),
    ("a Stripe key", "sk", rf"_(?:live|test)_{ALNUM}{{20,}}"),
    ("a Stripe key", "rk", rf"_(?:live|test)_{ALNUM}{{20,}}"),
    ("a webhook's secret", "whsec", rf"_{ALNUM}{{30,}}"),
    ("a Slack token", "xox", r"[abeprs]-\d[A-Za-z0-9-]{18,}"),
    ("a Slack token", "xapp-", r"\d-[A-Za-z0-9-]{20,}"),
    ("a Google API key", "AIza", r"URLSAFE{35,}"),
    ("a Google client secret", "GOCSPX-", r"URLSAFE{24,}"),
    ("a Google access token", "ya29.", r"URLSAFE{30,}"),
    ("an npm token", "npm", rf"_{ALNUM}{{36,}}"),
    ("a PyPI token", "pypi-AgE", r"URLSAFE{40,}"),
    ("a Hugging Face token", "hf", rf"_{ALNUM}{{34,}}"),
    ("a Docker token", "dckr", r"_[po]at_URLSAFE{24,}"),
    ("a DigitalOcean token", "dop", r"_v1_[0-9a-f]{64}"),
    ("a SendGrid key", "SG.", r"URLSAFE{22}\.URLSAFE{43}"),
    ("a Linear key", "lin", rf"_api_{ALNUM}{{40,}}"),
    ("an Atlassian token", "ATATT3", r"(?:URLSAFE|=){60,}"),
    ("a Vault token", "hvs.", rf"{RANDOM}URLSAFE{{24,}}"),
    ("an age key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{58}"),
    ("a JSON web token", "eyJ", r"URLSAFE{10,400}+\.eyJURLSAFE{10,8000}+\.URLSAFE{20,}"),
)
# Secrets that only what comes before them gives away, each with an example of that.
NAMED = (
    # "https://hooks.slack.com/services/…"
    ("a Slack webhook", re.compile(r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[A-Za-z0-9/]{30,})")),
    # "https://discord.com/api/webhooks/123/…"
    ("a Discord webhook", re.compile(r"\.com/api/webhooks/\d{15,22}/(?P<secret>[\w-]{50,})")),
    # "aws_secret_access_key = …", '"SecretAccessKey": "…"'
    (
        "an AWS secret key",
        re.compile(r"(?:access_key|ACCESS_KEY|AccessKey)[\"'`]? ?[:=] ?[\"'`]?(?P<secret>[A-Za-z0-9/+]{40})(?![\w/+])"),
    ),
    # "AccountName=shop;AccountKey=…"
    ("an Azure key", re.compile(r"AccountKey=(?P<secret>[A-Za-z0-9/+]{40,}={0,2})")),
    # "Authorization: Bearer …"
    ("a bearer token", re.compile(r"Bearer (?=[\w.~+/-]{0,40}\d)(?P<secret>[\w~+/-][\w.~+/-]{22,}[\w=]=?)")),
    # "Authorization: Basic …"
    ("a password", re.compile(r"Authorization: Basic (?P<secret>[A-Za-z0-9+/]{16,}={0,2})")),
    # "https://…@example.com/acme/shop", with a token for the user's name
    ("a token in a URL", re.compile(r"://(?P<secret>[A-Za-z0-9]{32,200}+)(?::x-oauth-basic|:)?@")),
    # "https://example.com/feed?access_token=…"
    (
        "a token in a URL",
        re.compile(r"[?&](?:\w{1,12}_)?(?:token|api_?key|secret)=(?=[\w%-]{0,40}\d)(?P<secret>[\w%-]{20,})"),
    ),
)
PASSWORDS = (
    # "postgres://app:…@db/shop", but not "http://localhost:3000/@ada" or "docker://node:alpine@sha256:…"
    re.compile(
        r"://(?P<user>[^\s/:\"`<>]{0,100}+)(?<!\.com):(?!\d{1,5}[/?#,;)\]|])"
        r"(?P<secret>[^\s/\"`<>]{1,200}|[^\s/\"`<>@][^\s\"`<>@]{1,200})@(?!sha\d)(?=[\w\[$<{])"
    ),
    # "https://ada@example.com:…@mail.example.com", where the user's name is an address
    re.compile(r"://(?P<user>[\w.+-]{1,64}+(?:@|%40)[\w.-]{1,100}+):(?P<secret>[^\s/\"`<>]{1,200})@(?=\w)"),
    # "jdbc:postgresql://db/shop?user=app&password=…"
    re.compile(r"[?&](?P<user>password|passwd|pwd)=(?P<secret>[^\s&#\"'`<>)|]{3,200}+)"),
)
# What all of the above have, and most of a history's subjects lack: a long word, or a part of a URL.
WORTH_A_LOOK = re.compile(r"[\w\\.=/+~%-]{16}|://|[?&]p")
# what a manual writes in place of a token: "xxxxxxxx", "AKIA…EXAMPLE", "YOUR_TOKEN"
SAMPLE_TOKEN = re.compile(r"xxxxxxxx|XXXXXXXX|EXAMPLE|REDACTED|(?i:your[_-])")
# and in place of a password: "$DB_PASSWORD", "{token}", "[hidden]", "%s", "****", "DB_PASS", "my-password"
SAMPLE_PASSWORD = re.compile(
    r"\$[A-Z_]+|\$[a-z_]+|\$?[{(\[].*[})\]]|%s|%\w+%|[*xX.…•\\]+|[A-Z]+(?:_[A-Z]+)+|x-oauth-basic"
    r"|(?i:(?:my|your|the|db)?[_-]?(?:p|pw|pwd|pass|passwd|password|secret|token|pat|key|changeme|redacted|xyz))"
)

# "-----BEGIN RSA PRIVATE KEY-----"
KEY_HEADER = re.compile(r"-----BEGIN (?:[A-Z0-9]+ ){0,3}PRIVATE KEY(?: BLOCK)?-----")
# a stretch of base 64, without the "n" of a "\n" before it
BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9+/=]+")
# a commit's hash
HASH = re.compile(r"[0-9a-f]{40}")
SHORTEST_KEY_LINE = 40
# Between two lines of a key there may be a log's prefix, or headers such as "Proc-Type:".
WIDEST_GAP = 160


def find_secrets(text: str) -> Iterator[Secret]:
    """Every secret in a text, in no order. Two may overlap."""
    if not WORTH_A_LOOK.search(text):
        return
    tokens = [(name, _token(start, rest)) for name, start, rest in TOKENS if start in text]
    for name, pattern in (*tokens, *NAMED):
        for found in pattern.finditer(text):
            part = found.lastgroup or 0
            if not SAMPLE_TOKEN.search(found[part]):
                yield Secret(name, (found.span(part),))
    for pattern in PASSWORDS:
        for found in pattern.finditer(text):
            # "postgres:postgres" is an image's default, and no secret.
            if found["secret"] != found["user"] and not SAMPLE_PASSWORD.fullmatch(found["secret"]):
                yield Secret("a password in a URL", (found.span("secret"),))
    for header in KEY_HEADER.finditer(text):
        if parts := _key_lines(text, header.end()):
            yield Secret("a private key", parts)


def _key_lines(text: str, start: int) -> tuple[tuple[int, int], ...]:
    """The body of a key, even one that is cut short or quoted. A header that is only mentioned has none."""
    end = text.find("-----", start)
    end = len(text) if end < 0 else end
    lines, reached = [], start
    for run in BASE64.finditer(text, start, end):
        if run.start() - reached > WIDEST_GAP:
            break
        if _is_key_line(run[0]):
            lines.append(run.span())
            reached = run.end()
    if lines and text.startswith("-----END", end) and end - reached <= WIDEST_GAP:
        lines += [run.span() for run in BASE64.finditer(text, reached, end)]  # the last line is a short one
    return tuple(lines)


def _is_key_line(run: str) -> bool:
    is_path = run.count("/") * 8 > len(run)
    return len(run) >= SHORTEST_KEY_LINE and not is_path and not HASH.fullmatch(run)
