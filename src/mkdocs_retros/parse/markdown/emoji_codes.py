"""GitHub's emoji codes, such as `:tada:`."""

import re

# ":white_check_mark:", ":+1:"; not the ":30:" of "10:30:45" or the ":x:" of "std::x::y"
CODE = re.compile(r"(?<![A-Za-z0-9:/])(?::[a-z0-9_+-]{1,40}:)++(?![A-Za-z0-9:])")


def with_emoji(text: str) -> str:
    """The text with each known code as its emoji."""
    return CODE.sub(_emoji, text) if ":" in text else text


def _emoji(codes: re.Match[str]) -> str:
    import emoji  # slow to import, and few files need it

    return emoji.emojize(codes[0], language="alias")
