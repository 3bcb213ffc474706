"""The whole history as JSON, with every field and choice named. Both directions stream."""

import json
import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import Any, TextIO, get_args

import msgspec

from talemill_core.catalogue import EVENTS
from talemill_core.kernel.event import Entry, Event
from talemill_core.kernel.pages import Archive, of_scenes, oldest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import shorten
from talemill_saves import codec, frames
from talemill_saves.errors import Foreign, TooNew

_BY_TAG = {kind.__struct_config__.tag: kind for kind in EVENTS}
_ENTRIES = re.compile(r'"entries"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
_CHUNK = 1 << 16
_FOR_READERS = ("text", "undone")  # worked out from the events, so an import ignores them


def write(
    archive: Archive, name: str, *, secrets: bool, scenes: tuple[int, int] | None = None
) -> Iterator[str]:
    """One entry to a line."""
    envelope = json.dumps(
        {"format": "talemill", "version": frames.VERSION, "campaign": name}
        | ({"scenes": scenes} if scenes else {})
    )
    yield envelope.removesuffix("}") + ', "entries": ['
    pages, entries = oldest_first(archive, secrets=secrets), archive.forward()
    for count, page in enumerate(of_scenes(pages, *scenes) if scenes else pages):
        entry = next(one for one in entries if one.id == page.entry.id)
        if page.entry.event.is_sealed:
            entry = page.entry
        fields = {"id": entry.id, "text": page.text, "undone": page.undone_by is not None}
        fields |= _named(entry)
        if not entry.visit:
            del fields["visit"]
        line = json.dumps(fields, ensure_ascii=False)
        yield (",\n" if count else "\n") + line
    yield "\n]}\n"


def read(file: TextIO) -> Iterator[Entry]:
    """In any layout, since it may have been through a formatter."""
    text = file.read(_CHUNK)
    if not (opening := _ENTRIES.search(text)):
        raise Foreign
    envelope, at, count = text[: opening.end()], opening.end(), 0
    _check_version(envelope)
    if re.search(r'"scenes"\s*:\s*\[', envelope):
        raise Refusal("That export holds only some scenes, so it can't become a campaign.")
    decoder = json.JSONDecoder()
    while True:
        at = _skip(text, at)
        if text[at : at + 1] == "]":
            break
        try:
            fields, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError):
            more = file.read(max(_CHUNK, len(text) - at))
            if not more or len(text) - at > frames.MAX_BODY:
                raise Refusal(f"The JSON is cut off or broken after entry {count}.") from None
            text, at = text[at:] + more, 0
        else:
            count += 1
            yield _entry(fields, count)
    envelope += text[at:] + file.read(_CHUNK)
    if not re.search(r'"format"\s*:\s*"talemill"', envelope):
        raise Foreign
    _check_version(envelope)


def _skip(text: str, at: int) -> int:
    gap = _BETWEEN.match(text, at)
    return gap.end() if gap else at


def _check_version(envelope: str) -> None:
    version = re.search(r'"version"\s*:\s*(\d{1,9})', envelope)
    if version and int(version[1]) > frames.VERSION:
        raise TooNew


def _entry(fields: Any, count: int) -> Entry:
    try:
        facts = {name: value for name, value in fields.items() if name not in _FOR_READERS}
        return codec.parse(codec.encode(_positional(facts, Entry)))
    except (
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
        msgspec.MsgspecError,
    ) as error:
        raise Refusal(
            f"Entry {count} of that file is not one that this talemill can read "
            f"({shorten(str(error), 200)})."
        ) from error


def _named(value: object) -> Any:
    match value:
        case msgspec.Struct():
            tag = {"event": value.__struct_config__.tag} if isinstance(value, Event) else {}
            return tag | {
                field.encode_name: _named(getattr(value, field.name))
                for field in _fields(type(value)).values()
            }
        case IntEnum():
            return value.name.lower()
        case tuple():
            return [_named(item) for item in value]
        case bytes():
            return value.hex()
        case _:
            return value


def _positional(value: Any, hint: Any) -> Any:
    """The reverse of `_named`, guided by the field's type. The codec then checks the result."""
    kind = _innermost(hint)
    match value:
        case list():
            return [_positional(item, kind) for item in value]
        case dict():
            given = dict(value)
            if issubclass(kind, Event):
                kind = _BY_TAG[given.pop("event")]
            fields = _fields(kind)
            return kind(
                **{
                    fields[name].name: _positional(item, fields[name].type)
                    for name, item in given.items()
                }
            )
        case str() if issubclass(kind, IntEnum):
            return kind[value.upper()]
        case str() if kind is bytes:
            return bytes.fromhex(value)
        case _:
            return value


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    """By their names in JSON."""
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


@cache
def _innermost(hint: Any) -> Any:
    """`Twist` for `tuple[Twist, ...] | None`."""
    while arguments := get_args(hint):
        hint = arguments[0]
    return hint if isinstance(hint, type) else type(hint)
