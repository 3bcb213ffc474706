"""Reading a table's file, in whichever encoding it was saved."""

import codecs
from pathlib import Path

import chardet

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import quote

# More would spoil the guess: with cp1250, a quarter of short English tables in cp1252 read wrongly.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"]
_NOT_TEXT = (
    "it isn't plain text in UTF-8, UTF-16, Windows-1252 or Windows-1251. Save it in UTF-8, "
    "and a spreadsheet as CSV, or name its encoding, as in --encoding cp1250."
)


def read_text(file: Path, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the name of its encoding unless that is UTF-8."""
    data = file.read_bytes()
    if not data:
        return "", None
    codec = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if not codec or data.startswith((b"%PDF", b"{\\rtf")):
        raise Refusal(_NOT_TEXT)
    try:
        text = data.decode(codec)
        is_utf8 = text.encode() in (data, data.removeprefix(codecs.BOM_UTF8))
    except (LookupError, ValueError):
        raise Refusal(f"it can't be read as {quote(codec)}." if encoding else _NOT_TEXT) from None
    name = codecs.lookup(codec).name.upper().replace("CP125", "Windows-125")
    return text, None if is_utf8 else name
