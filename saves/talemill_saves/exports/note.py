"""One note of an Obsidian vault: its file's name, its properties and its links."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from talemill_core.text.strings import printable, tidy
from talemill_saves.exports.markup import escape, inert

_UNFIT_FOR_A_NAME = re.compile(r"[^\w ,'’()!&+-]|_")
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")
_LONGEST_NAME = 50  # characters, so at most 200 bytes
# What a plugin that scans the raw file would run, or take for a link.
_ACTIVE_IN_PROPERTIES = re.compile(r"[<`]|\[(?=\[)")


class Note(NamedTuple):
    path: PurePosixPath  # within the folder
    pieces: Iterable[str]  # to be read before the next note is asked for


class NoteNames:
    """Each is a plain file's name everywhere, needs no escape in a link, and is no other's."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, title: str) -> str:
        words = tidy("".join(map(_fit_for_a_name, unicodedata.normalize("NFC", title))))
        stem = words[:_LONGEST_NAME].strip(" -")
        if not stem or _RESERVED.fullmatch(stem):
            stem = f"{stem} note".strip()
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(one for one in names if one.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def _fit_for_a_name(character: str) -> str:
    is_mark = unicodedata.category(character).startswith("M")  # such as a vowel in Hindi or Thai
    return " " if _UNFIT_FOR_A_NAME.match(character) and not is_mark else character


def heading(title: str, properties: Mapping[str, object]) -> str:
    front = "".join(f"{key}: {_yaml(value)}\n" for key, value in properties.items())
    return f"---\n{front}---\n\n# {inert(escape(title))}\n"


def _yaml(value: object) -> str:
    as_json = printable(json.dumps(value, ensure_ascii=False))  # which is YAML too
    return _ACTIVE_IN_PROPERTIES.sub(lambda odd: f"\\u{ord(odd[0]):04x}", as_json)


def section(title: str, items: Iterable[str]) -> Iterator[str]:
    """A list under a heading, or nothing if it is empty."""
    for at, item in enumerate(items):
        yield f"\n## {title}\n\n" * (not at) + f"- {item}\n"


def link(name: str) -> str:
    return f"[[{name}]]"
