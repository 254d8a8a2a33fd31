"""Code blocks, in the markup of `pymdownx.highlight` so that the theme's colours and copy button apply."""

from functools import cache, lru_cache
from html import escape

from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token

# Some lexers slow down badly on long input, and colour is not worth a stalled build.
LONGEST_BLOCK = 12_000
LONGEST_LINE = 400
PLAIN = {"text", "txt", "plain", "plaintext"}
FORMATTER = HtmlFormatter(nowrap=True)


def code_block(code: str, info: str) -> str:
    """A block as HTML, highlighted by the first word of `info`."""
    language = next(iter(info.lower().split()), "")
    if language == "mermaid":
        return f'<pre class="mermaid"><code>{escape(code, False)}</code></pre>\n'
    modest = len(code) <= LONGEST_BLOCK and max(map(len, code.split("\n"))) <= LONGEST_LINE
    lexer = _lexer(language) if language and language not in PLAIN and modest else None
    html = escape(code, False)
    if lexer:
        # Spaces need no span, and they are half of all tokens.
        tokens = ((Token.Text if text.isspace() else kind, text) for kind, text in lexer.get_tokens(code))
        html = format_tokens(tokens, FORMATTER)
    return f'<div class="highlight"><pre><span></span><code>{html}</code></pre></div>\n'


@cache
def _languages() -> frozenset[str]:
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    language = {"jsonc": "json", "yml": "yaml"}.get(language, language)
    return get_lexer_by_name(language, stripnl=False) if language in _languages() else None
