"""Reading a table's file, in whichever encoding it was saved."""

from contextlib import suppress
from pathlib import Path

import chardet

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import tidy

# More would spoil the guess: with cp1250, a quarter of short English tables in cp1252 read wrongly.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"]


def read_text(file: Path) -> str:
    data = file.read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    with suppress(UnicodeError):
        if encoding and not (text := data.decode(encoding)).startswith(("%PDF", "{\\rtf")):
            return text
    raise Refusal(
        f"{shown(file)} isn't plain text in UTF-8, UTF-16, Windows-1252 or Windows-1251. "
        "Save it in UTF-8, and a spreadsheet as CSV."
    )


def shown(path: Path | str) -> str:
    return tidy(str(path)).replace("`", "'")
