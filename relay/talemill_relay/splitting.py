"""Cutting text to a size in bytes."""

from collections.abc import Iterator


def split_text(text: str, limit: int) -> Iterator[str]:
    """Between words where it can, and never inside a character."""
    while len(text[: limit + 1].encode()) > limit:
        fitting = text[:limit].encode()[:limit].decode(errors="ignore")
        space = text.rfind(" ", len(fitting) // 4 + 1, len(fitting) + 1)
        piece = fitting if space < 0 else text[:space]
        yield piece
        text = text[len(piece) :].removeprefix(" ")
    yield text
