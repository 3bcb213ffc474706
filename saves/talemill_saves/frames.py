"""The bytes of a campaign file: a header, then a checksummed frame for each entry.

Both are plain msgpack arrays whose integers have a fixed width, so a frame can be checked and
skipped without decoding it. docs/format.md is the specification.
"""

from collections.abc import Iterator
from struct import Struct
from typing import BinaryIO
from zlib import crc32

import msgspec

from talemill_saves.errors import Damaged, Foreign, TooNew

VERSION = 1
MAX_BODY = 1 << 24

_MAGIC = b"\x93\xa8talemill"
# UTF-8 has neither F7 nor F9, so no text can pose as a frame. Nor can a run of zeros.
_MARKER = b"\x94\xcd\xf7\xf9\xce"
_UINT32 = 0xCE
_HEAD = Struct(">5sIBI")  # marker, the body's length, a type byte, the body's CRC-32
_CHUNK = 1 << 16


class Frame(msgspec.Struct, frozen=True, gc=False):
    start: int
    end: int
    data: bytes  # all of it
    body: bytes

    @classmethod
    def at(cls, start: int, data: bytes) -> "Frame":
        return cls(start, start + len(data), data, data[_HEAD.size :])


def header(version: int = VERSION) -> bytes:
    """The checksum tells a newer version from a flipped bit."""
    named = _MAGIC + bytes([version])
    return named + bytes([_UINT32]) + crc32(named).to_bytes(4)


HEADER_SIZE = len(header())


def wrap(body: bytes) -> bytes:
    return _HEAD.pack(_MARKER, len(body), _UINT32, crc32(body)) + body


def has_header(file: BinaryIO, size: int) -> bool:
    """False for a file that was cut off inside its header. Raises for any other that lacks one."""
    file.seek(0)
    found = file.read(HEADER_SIZE)
    if found == header():
        return True
    if len(found) == HEADER_SIZE and found == header(found[len(_MAGIC)]):
        raise TooNew
    first_frame = next_frame(file, 0, min(size, _CHUNK))
    if header().startswith(found.rstrip(b"\0")) and _only_zeros(file, HEADER_SIZE):
        return False
    differing = sum(ours != theirs for ours, theirs in zip(header(), found, strict=False))
    nearly_ours = len(found) == HEADER_SIZE and differing <= 2
    overwritten = first_frame is not None and _MAGIC not in read(file, 1, first_frame.start)
    raise Damaged(0) if nearly_ours or overwritten or found.startswith(_MAGIC) else Foreign()


def forward(file: BinaryIO, start: int, end: int) -> Iterator[Frame]:
    """Whole frames, up to the first thing that is not one."""
    file.seek(start)
    head_size = _HEAD.size
    while start < end and len(head := file.read(head_size)) == head_size:
        marker, length, kind, checksum = _HEAD.unpack(head)
        after = start + head_size + length
        if marker != _MARKER or kind != _UINT32 or not 0 < length <= MAX_BODY or after > end:
            return
        body = file.read(length)
        if crc32(body) != checksum:
            return
        yield Frame(start, after, head + body, body)
        start = after


def backward(file: BinaryIO, end: int) -> Iterator[Frame]:
    """The frames of an undamaged file, from the one that ends at `end`."""
    start, buffer = end, b""  # the buffer holds the bytes from `start` to `end`
    while end > HEADER_SIZE:
        at = search_end = end - start
        while (at := buffer.rfind(_MARKER, 0, at)) >= 0:
            data = buffer[at:search_end]
            if data == wrap(data[_HEAD.size :]):
                break
        if at >= 0:
            yield Frame.at(start + at, data)
            end = start + at
        elif start > HEADER_SIZE and end - start <= MAX_BODY + _HEAD.size:
            earlier = max(HEADER_SIZE, start - max(_CHUNK, end - start))
            start, buffer = earlier, read(file, earlier, end)
        else:
            raise Damaged(start)


def next_frame(file: BinaryIO, start: int, end: int) -> Frame | None:
    """The first whole frame at or after `start`, wherever it begins."""
    for offset in range(start, end, _CHUNK):
        chunk = read(file, offset, offset + _CHUNK + len(_MARKER) - 1)
        at = -1
        while (at := chunk.find(_MARKER, at + 1)) >= 0:
            if frame := next(forward(file, offset + at, end), None):
                return frame
    return None


def is_one_torn_frame(file: BinaryIO, start: int, end: int) -> bool:
    """Whether these bytes are too few to have been more than one frame."""
    if end - start <= _HEAD.size:
        return True
    marker, length, kind, _ = _HEAD.unpack(read(file, start, start + _HEAD.size))
    return (marker, kind) == (_MARKER, _UINT32) and bool(end - start <= _HEAD.size + length)


def holds(file: BinaryIO, end: int, wanted: bytes) -> bool:
    offsets = range(0, end, _CHUNK)
    return any(wanted in read(file, at, at + _CHUNK + len(wanted)) for at in offsets)


def chunks(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    return (
        read(file, offset, min(offset + 4 * _CHUNK, end))
        for offset in range(start, end, 4 * _CHUNK)
    )


def checksum(file: BinaryIO, end: int) -> int:
    """Of the file up to `end`, without decoding any of it."""
    running = 0
    for chunk in chunks(file, 0, end):
        running = crc32(chunk, running)
    return running


def read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(max(0, end - start))


def _only_zeros(file: BinaryIO, start: int) -> bool:
    file.seek(start)
    return not any(chunk.strip(b"\0") for chunk in iter(lambda: file.read(_CHUNK), b""))
