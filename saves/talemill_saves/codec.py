"""An entry as the body of a frame."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec

from talemill_core.catalogue import EVENTS
from talemill_core.event import Actor, Entry
from talemill_saves.errors import TooNew

# An Entry holds any Event; the decoder has to be told which there are.
_ANY_EVENT: Any = reduce(or_, EVENTS)
_DECODER = msgspec.msgpack.Decoder(tuple[int, int, Actor, tuple[_ANY_EVENT, ...], bytes | None])

encode = msgspec.msgpack.encode


def parse(body: bytes) -> Entry:
    return Entry(*_DECODER.decode(body))


def decode(body: bytes) -> Entry:
    """For a body whose checksum held: one that makes no sense is then from a later version."""
    try:
        return parse(body)
    except msgspec.DecodeError as error:
        raise TooNew from error
