"""Keeps other people's text from becoming markup, mentions or links."""

import re
from collections.abc import Iterable

DESCRIPTION_LIMIT = 4096
FIELD_LIMIT = 1024


def escape(text: str) -> str:
    """discord.py's own escapes leave masked links, user mentions and bare links alive."""
    text = re.sub(r"[\\*_~`|\[\]<>#]", r"\\\g<0>", text)
    return re.sub(r"@|:(?=//)|\.(?=\w+/)", "\\g<0>\u200b", text)


def escape_short(text: str) -> str:
    return clip(escape(text), 100)


def escape_quoted(message: str) -> str:
    """In our own messages, other people's text stands between “ and ”."""
    return re.sub("“[^”]*”", lambda match: escape(match[0]), message)


def clip(text: str, limit: int) -> str:
    # Discord counts an emoji outside the basic plane as two.
    if len(encoded := text.encode("utf-16-le")) <= 2 * limit:
        return text
    return encoded[: 2 * (limit - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def lines_within(lines: Iterable[str], limit: int) -> str:
    """As many whole lines as fit."""
    text = "\n".join(lines)
    clipped = clip(text, limit - 1)
    return text if clipped == text else clipped.rpartition("\n")[0] + "\n…"
