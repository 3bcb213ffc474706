"""An entry as the body of a frame."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec

from talemill_core.catalogue import EVENTS
from talemill_core.kernel.event import Entry
from talemill_saves.errors import TooNew

# An Entry holds any Event; the decoder has to be told which there are.
_ANY_EVENT: Any = reduce(or_, EVENTS)
_DECODER = msgspec.msgpack.Decoder(
    msgspec.defstruct("Stored", [("events", tuple[_ANY_EVENT, ...])], bases=(Entry,))
)


def encode(entry: Entry) -> bytes:
    fields = msgspec.structs.astuple(entry)
    return msgspec.msgpack.encode(fields if entry.visit else fields[:-1])


def parse(body: bytes) -> Entry:
    return Entry(*msgspec.structs.astuple(_DECODER.decode(body)))


def decode(body: bytes) -> Entry:
    """For a body whose checksum held: one that makes no sense is then from a later version."""
    try:
        return parse(body)
    except msgspec.DecodeError as error:
        raise TooNew from error
