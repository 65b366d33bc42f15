"""The one error type whose text is meant for the user."""


class UserError(Exception):
    """Something the user can fix. The message is a sentence that says how."""


class WhichBoardError(UserError):
    """The holds are on several boards. How to name one depends on where they were typed."""


def quoted(text: str, limit: int = 40) -> str:
    """A short, single-line echo of what the user typed, for use in a message."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * limit]).split())
    line = line.replace("”", '"')  # so that the closing mark shows where the user's text ends
    return f"“{line[:limit]}…”" if len(line) > limit else f"“{line}”"
