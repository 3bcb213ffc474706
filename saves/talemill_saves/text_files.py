"""Reading a text file as people save it."""

import math
from pathlib import Path

import charset_normalizer

from talemill_core.text.errors import Refusal
from talemill_core.text.strings import tidy


def read_text(file: Path) -> str:
    # A short table full of dashes and symbols looks like noise to the library, so its scores
    # neither rule a reading out nor rank them: what is valid Unicode is Unicode.
    readings = charset_normalizer.from_bytes(
        file.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf
    )
    decoded = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    text = None if decoded is None else str(decoded)
    if text is None or "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise Refusal(
            f"{shown(file)} isn't plain text in UTF-8, UTF-16 or Windows-1252. "
            "Save it in UTF-8, and a spreadsheet as CSV."
        )
    return text


def shown(path: Path | str) -> str:
    return tidy(str(path)).replace("`", "'")
