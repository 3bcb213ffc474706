"""Telling a command from ordinary talk."""

import re
from collections.abc import Iterable

_COMMAND_START = re.compile(r"\w|=>")


def after_name(text: str, names: Iterable[str]) -> str | None:
    """What follows `talemill:`, `talemill,` or `@talemill`."""
    folded = text.casefold()
    for name in names:
        if name.casefold() not in folded:  # as with nearly every line
            continue
        for lead in (f"{name}:", f"{name},", f"@{name}:", f"@{name} "):
            if text[: len(lead)].casefold() == lead.casefold():
                return text[len(lead) :].strip()
    return None


def command_in(text: str, prefix: str, names: Iterable[str]) -> str | None:
    text = text.strip()
    if (addressed := after_name(text, names)) is not None:
        return addressed.removeprefix(prefix).strip() or "help"
    is_command = text.startswith(prefix) and _COMMAND_START.match(text, len(prefix))
    return text.removeprefix(prefix) if is_command else None
