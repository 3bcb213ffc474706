"""Room events. Anyone can put anything in one, so what does not fit is ignored."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import unquote

import msgspec
from msgspec import Meta, Struct, field

from talemill_relay.matrix.api import Json

EventId = Annotated[str, Meta(pattern=r"^\$[!-~]{1,254}\Z")]
REDACTION = "m.room.redaction"
_QUOTED_LINES = re.compile(r"\A(>( .*)?\n)+")
_MENTION = re.compile(r"\[[^\[\]]+\]\(https://matrix\.to/#/((?:@|%40)[^\s()?]+)\)")


class RoomEvent(Struct, frozen=True):
    type: str
    sender: str
    content: Json
    event_id: str = ""  # the state that comes with an invitation has none
    origin_server_ts: int = 0
    state_key: str | None = None
    redacts: str | None = None  # from room version 11, it is in the content

    @property
    def redacted_id(self) -> str | None:
        target = self.redacts or self.content.get("redacts")
        return (
            target
            if self.type == REDACTION and isinstance(target, str) and target.isascii()
            else None
        )


class _Target(Struct):
    event_id: EventId


class Relation(Struct, frozen=True):
    rel_type: str = ""
    event_id: EventId | None = None
    in_reply_to: _Target | None = field(name="m.in_reply_to", default=None)


class _Text(Struct):
    # Never a notice, or two bots could loop.
    msgtype: Literal["m.text", "m.emote", "m.image", "m.video", "m.audio", "m.file"]
    body: str
    filename: Any = None

    @property
    def has_words(self) -> bool:
        """An attachment's body is a caption only if the file has another name."""
        return self.msgtype in ("m.text", "m.emote") or self.filename not in (None, self.body)


class MessageText(NamedTuple):
    text: str
    is_action: bool


def events_in(raw: Iterable[Any]) -> list[RoomEvent]:
    events = []
    for one in raw:
        with suppress(msgspec.ValidationError):
            events.append(msgspec.convert(one, RoomEvent))
    return events


def relation_of(content: Json) -> Relation:
    try:
        return msgspec.convert(content.get("m.relates_to", {}), Relation)
    except ValueError:
        return Relation()


def said_in(content: Json, *, is_reply: bool, is_edit: bool) -> MessageText | None:
    """An edit that is not known as one from outside the encryption must not play as a new line."""
    if ("m.new_content" in content or relation_of(content).rel_type == "m.replace") != is_edit:
        return None
    try:
        message = msgspec.convert(content.get("m.new_content", {}) if is_edit else content, _Text)
    except ValueError:
        return None
    if not message.has_words:
        return None
    text = _QUOTED_LINES.sub("", message.body) if is_reply else message.body
    text = _MENTION.sub(lambda link: unquote(link[1]), text)  # some apps write one in Markdown
    return MessageText(text, is_action=message.msgtype == "m.emote")
