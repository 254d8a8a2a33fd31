"""Masking of secrets, before a text is read, cached or printed.

Only shapes that say what they are count as secrets: a hash or an id that is merely random is left alone.
"""

import re
from collections.abc import Iterator
from functools import cache

from mkdocs_retros.collect.decode import COLOUR
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.settings import Redaction
from mkdocs_retros.text.mentions import HASH

# Only letters, so that it means nothing to Markdown, YAML or a URL.
MASK = "REDACTED"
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
# 'DB_PASSWORD=…', '--password=…', 'api_key: …', '"clientSecret": "…"'. It is matched in lower case, which is quicker.
ASSIGNMENT = re.compile(
    r"(?:pass(?:word|wd|phrase|(?<=_pass)|(?<!\wpass)(?==))|_pwd|secret|token"
    r"|(?:api|secret|access|private|signing|encryption)\\?[_-]?key)"
    r"[\"'`*]{0,2} {0,3}[:=](?:\*\*)? {0,3}"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\s\"'`][^\n\"'`]{2,200})(?P=quote)|(?P<bare>(?:(?![;&]\w+=)[^\s\"'`]){3,200}))"
)
# a name that leaves no doubt, up to its value: 'PASSWORD=' as in a shell, or 'password: "'
PLAIN_ASSIGNMENT = re.compile(r"[A-Z_\\]+=[\"']?|(?i:pass\w*)[\"']? *[:=] *[\"'](?![^\"']* )")
# a value that stands for another: "$1", "<token>", "/run/secrets/db1", "https://…", "sk_test_...", "re_xxx", "key_here"
PLACEHOLDER = re.compile(r"[$<{(\[/~=]|\.\.?/|\w+://|.*(?:\.\.\.|…|xxx|XXX|[_-]here$)")
# "user.token2", "sha256(key)", "Base64<Key>"
CODE = re.compile(r"[A-Za-z_][\w:]*(?:[(\[<]|\??\.[A-Za-z_])")
SHORTEST_PASSWORD = 6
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
SHORTEST_KEY_LINE = 40
# Between two lines of a key there may be a log's prefix, or headers such as "Proc-Type:".
WIDEST_GAP = 160

# the user's name in "/home/ada/shop", "file:///Users/ada", "/mnt/c/Users/ada" or "C:\Users\Ada Byron\shop"
HOME = re.compile(
    r"(?:(?:(?<![\w.~-])|(?<=/[a-z]))/(?:home|Users)/|\b[A-Za-z]:\\{1,2}Users\\{1,2})"
    r"(?P<name>\w[\w.-]{0,40}(?: \w[\w.-]{0,40}){1,2}(?=\\)|\w(?:[\w.-]*\w)?)"
)
# the same, as agents flatten it into a folder's name: "projects/-Users-ada-shop"
FLATTENED_HOME = re.compile(r"(?<!\w)-(?:home|Users)-(?P<name>\w+)(?=-)")
# "ada@example.com" or, escaped for Markdown, "ada\_b\@example.com", but not "git@example.com" or "logo@2x.png"
EMAIL = re.compile(
    r"(?<![\w.+-])(?!git\\?@)(?P<name>(?:[\w.+-]|\\_){1,64}+\\?@"
    r"(?!\dx\.)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![A-Za-z0-9])"
)

LONGEST_LINE = 300
# a NUL, half of a surrogate pair, or a mark that turns text round; not the joiners of emoji and of Persian
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


Span = tuple[int, int]
Secret = tuple[str, tuple[Span, ...]]  # what to call it, and each of its parts


def mask(text: str, redaction: Redaction, report: Report | None = None) -> str:
    """`text` without its secrets, and with as many lines. `report` is told the line of each."""
    spans: list[Span] = []
    line, counted = 1, 0
    for name, parts in sorted(_secrets(text), key=lambda secret: secret[1][0]):
        start = parts[0][0]
        line, counted = line + text.count("\n", counted, start), start
        if report and (not spans or start >= spans[-1][1]):
            report.add(line, "secret", f"{name} was masked; it is still in the file, so revoke it")
        spans += parts
    return _covered(text, sorted([*spans, *_redacted(text, redaction)]))


def one_line(text: str, redaction: Redaction) -> str:
    """A commit's subject or an issue's title, fit to show: masked, short, and without control characters."""
    line = " ".join(UNPRINTABLE.sub(" ", mask(COLOUR.sub("", text), redaction)).split())
    return line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"


def _secrets(text: str) -> Iterator[Secret]:
    """Every secret in a text. Two may overlap, and then the one with the more telling name comes first."""
    if WORTH_A_LOOK.search(text):
        yield from _shaped(text)
    yield from _assigned(text)


def _shaped(text: str) -> Iterator[Secret]:
    tokens = [(name, _token(start, rest)) for name, start, rest in TOKENS if start in text]
    for name, pattern in (*tokens, *NAMED):
        for found in pattern.finditer(text):
            part = found.lastgroup or 0
            if not SAMPLE_TOKEN.search(found[part]):
                yield name, (found.span(part),)
    for pattern in PASSWORDS:
        for found in pattern.finditer(text):
            # "postgres:postgres" is an image's default, and no secret.
            if found["secret"] != found["user"] and not SAMPLE_PASSWORD.fullmatch(found["secret"]):
                yield "a password in a URL", (found.span("secret"),)
    for header in KEY_HEADER.finditer(text):
        if parts := _key_lines(text, header.end()):
            yield "a private key", parts


def _assigned(text: str) -> Iterator[Secret]:
    """Values given to a name such as "password". Plans are full of code, so a doubtful value needs a digit."""
    # "İ" is the one letter that grows in lower case, which would shift every place after it.
    for found in ASSIGNMENT.finditer(text.replace("İ", "i").lower()):
        start, end = found.span("quoted" if found["quote"] else "bare")
        written = text[start:end]
        value = written if found["quote"] else written.rstrip(".,;:)]}|*\\")
        is_sample = PLACEHOLDER.match(written) or SAMPLE_TOKEN.search(value) or SAMPLE_PASSWORD.fullmatch(value)
        if is_sample or len(value) < SHORTEST_PASSWORD:
            continue
        name = PLAIN_ASSIGNMENT.match(text, found.start(), end)
        if (name and name.end() == start) or _looks_random(value):
            yield "an assigned password or key", ((start, start + len(value)),)


def _looks_random(value: str) -> bool:
    is_one_word = value.isascii() and " " not in value and not CODE.match(value)
    return is_one_word and any(map(str.isdigit, value)) and sum(map(str.isalpha, value)) > 1


def _key_lines(text: str, start: int) -> tuple[Span, ...]:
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


@cache
def _token(literal: str, rest: str) -> re.Pattern[str]:
    """A token may follow "\\n" or "%3D" but no other letter, and Markdown may have escaped its underscores."""
    start = re.escape(literal)
    begins_word = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nt]{start})|(?<=%[0-9A-F]{{2}}{start}))"
    # The literal comes first, which lets the search skip ahead to it.
    return re.compile(start + begins_word + rest.replace("_", r"\\?_").replace("URLSAFE", r"(?:[\w-]|\\_)"), re.ASCII)


def _redacted(text: str, redaction: Redaction) -> Iterator[Span]:
    chosen = []
    if redaction.home:
        chosen += [HOME, FLATTENED_HOME]
    if redaction.email and "@" in text:
        chosen.append(EMAIL)
    for pattern in chosen:
        yield from (found.span("name") for found in pattern.finditer(text))
    for own in redaction.patterns:
        yield from (found.span() for found in re.finditer(own, text, re.MULTILINE) if found[0].strip())


def _covered(text: str, spans: list[Span]) -> str:
    """Spans that overlap share one mask, and the line ends inside them stay."""
    pieces, done = [], 0
    for start, end in spans:
        if start >= done:
            pieces += [text[done:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join(pieces) + text[done:]
