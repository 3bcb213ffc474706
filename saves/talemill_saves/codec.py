"""An entry as the body of a frame: msgpack writes and reads it, and msgspec checks its types."""

from functools import reduce
from operator import or_
from typing import Any

import msgpack
import msgspec
from msgspec.structs import astuple

from talemill_core.catalogue import EVENTS
from talemill_core.kernel.event import Entry
from talemill_core.kernel.pages import amends
from talemill_saves.errors import TooNew

# An Entry holds any Event; the check has to be told which there are.
_ANY_EVENT: Any = reduce(or_, EVENTS)
_STORED: Any = msgspec.defstruct("Stored", [("events", tuple[_ANY_EVENT, ...])], bases=(Entry,))
_NATIVE = (bytes,)
_AMENDING_TAGS = [msgpack.packb(kind.__struct_config__.tag) for kind in EVENTS if amends(kind)]


def encode(entry: Entry) -> bytes:
    fields = msgspec.to_builtins(entry, builtin_types=_NATIVE)
    return bytes(msgpack.packb(fields if entry.visit else fields[:-1]))


def parse(body: bytes) -> Entry:
    """Raises ValueError."""
    return Entry(*astuple(msgspec.convert(msgpack.unpackb(body), _STORED, builtin_types=_NATIVE)))


def may_amend(data: bytes) -> bool:
    """Whether these bytes hold the tag of an undo, an edit or the like. It decodes nothing."""
    return any(tag in data for tag in _AMENDING_TAGS)


def decode(body: bytes) -> Entry:
    """For a body whose checksum held: one that makes no sense is then from a later version."""
    try:
        return parse(body)
    except ValueError as error:
        raise TooNew from error
