"""Dividing a message into its prose and its commands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.group import recording, secrets
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Venue
from talemill_core.kernel.grammar import Unknown
from talemill_core.text.errors import Refusal
from talemill_relay.adapter import Message, digest_of
from talemill_relay.addressing import after_name, command_in

MOST_COMMANDS = 10
MOST_PARTS = 2 * MOST_COMMANDS + 1  # with prose around each

_FENCE = re.compile(r"\s*```[^`]*")


class Post(NamedTuple):
    text: str


Part = Post | Request | Refusal


class _Block(NamedTuple):
    lines: list[str]
    command: Request | Refusal | None  # its first line, as read; None for prose
    runs_on: bool  # it takes the lines that follow, up to the next command


def source_of(message_id: str | None, number: int) -> bytes | None:
    """What a campaign stores for each part. The first has the message's own digest."""
    return digest_of(f"{message_id} {number}" if number else message_id) if message_id else None


def parts_of(message: Message, prefix: str, names: Iterable[str]) -> list[Part]:
    """In order, less what is out of character. Raises Refusal if there are too many commands."""
    blocks = (
        [_Block([message.text], command=None, runs_on=True)]
        if message.is_action
        else _blocks(message.text.strip(), prefix, list(names))
    )
    return [part for block in blocks if (part := _part(block)) is not None]


def lone_command(typed: str, prefix: str) -> Request | Refusal:
    """For a private message, which needs no prefix and so can't be divided."""
    if any(command_in(later, prefix, ()) for later in typed.splitlines()[1:]):
        return Refusal("In private, send one command in each message. None of those was played.")
    return _parse(typed)


def is_stray_question(text: str, names: Iterable[str]) -> bool:
    """Whether it asks the bot something by name, in words that are no command."""
    asked = after_name(text.strip(), names) or ""
    return asked.endswith("?") and "\n" not in asked and is_foreign(_parse(asked))


def is_foreign(part: Part) -> bool:
    """Whether it may be another bot's command."""
    return isinstance(part, Unknown) and not part.near_miss


def _blocks(text: str, prefix: str, names: list[str]) -> list[_Block]:
    if (opening := command_in(text, prefix, names)) is not None:
        text = prefix + opening  # the bot's name may have had a line to itself
    blocks: list[_Block] = []
    commands, is_fenced = 0, False
    for number, written in enumerate(text.split("\n")):
        is_fenced ^= bool(_FENCE.fullmatch(written))
        if not is_fenced and (typed := command_in(written, prefix, names)) is not None:
            if (commands := commands + 1) > MOST_COMMANDS:
                raise Refusal(
                    f"A message can hold {MOST_COMMANDS} commands. "
                    "Nothing in that one was played or recorded."
                )
            if not is_foreign(command := _parse(typed)):
                runs_on = typed.endswith(":") or _takes_paragraphs(command)
                blocks.append(_Block([typed], command, runs_on=runs_on))
                continue
            if number == 0:  # further down, it is likelier to be the player's own words
                continue
        if not (blocks and blocks[-1].runs_on):
            blocks.append(_Block([], command=None, runs_on=True))
        blocks[-1].lines.append(written)
    return blocks


def _part(block: _Block) -> Part | None:
    text = "\n".join(block.lines)
    if block.command is None:
        return Post(text) if recording.story_in(text) else None
    return block.command if len(block.lines) == 1 else _parse(text)


def _takes_paragraphs(request: Request | Refusal | None) -> bool:
    if not isinstance(request, Request):
        return False
    if request.command is secrets.secret:  # the rest of a secret note must not become a post
        hidden = GRAMMAR.recognise(request.rest)
        return hidden is not None and hidden.command.words.endswith("note")
    return request.command.takes(ArgumentKind.LINES)


def _parse(typed: str) -> Request | Refusal:
    try:
        return GRAMMAR.parse(typed, Venue.CHAT)
    except Refusal as refusal:
        return refusal
