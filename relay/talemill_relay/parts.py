"""Dividing a message into its prose and its commands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from talemill_core.catalogue import GRAMMAR
from talemill_core.features.group import recording, secrets
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Venue
from talemill_core.kernel.game import Game
from talemill_core.kernel.grammar import BARE_DICE, Unknown
from talemill_core.text.errors import Refusal
from talemill_relay.adapter import Message, digest_of
from talemill_relay.addressing import after_name, command_in

MOST_COMMANDS = 10
MOST_PARTS = 2 * MOST_COMMANDS + 1  # with prose around each

_NO_GAME = Game()
_FENCE = re.compile(r"\s*```[^`]*")


class Post(NamedTuple):
    text: str


class NotUnderstood(Refusal):
    """A line that names the bot, and so is no other bot's, but is no command."""


Part = Post | Request | Refusal


class _Block(NamedTuple):
    lines: list[str]
    command: Request | Refusal | None  # its first line, as read; None for prose
    runs_on: bool  # it takes the lines that follow, up to the next command


def source_of(message_id: str | None, number: int) -> bytes | None:
    """What a campaign stores for each part. The first has the message's own digest."""
    return digest_of(f"{message_id} {number}" if number else message_id) if message_id else None


def parts_of(
    message: Message, prefix: str, names: Iterable[str], game: Game = _NO_GAME
) -> list[Part]:
    """In order, less what is out of character. Raises Refusal if there are too many commands."""
    blocks = (
        [_Block([message.text], command=None, runs_on=True)]
        if message.is_action
        else _blocks(message.text.strip(), prefix, list(names), game)
    )
    return [part for block in blocks if (part := _part(block)) is not None]


def lone_command(typed: str, prefix: str, game: Game) -> Request | Refusal:
    """For a private message, which needs no prefix and so can't be divided."""
    if any(command_in(later, prefix, ()) for later in typed.splitlines()[1:]):
        return Refusal("In private, send one command in each message. None of those was played.")
    return _parse(typed, game)


def is_foreign(part: Part) -> bool:
    """Whether it may be another bot's command."""
    return isinstance(part, Unknown) and not part.near_miss


def _blocks(text: str, prefix: str, names: list[str], game: Game) -> list[_Block]:
    if (opening := after_name(text, names)) is not None:
        text = f"{names[0]}: {opening}"  # the bot's name may have had a line to itself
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
            is_by_name = after_name(written.strip(), names) is not None
            command = _parse_addressed(typed, game) if is_by_name else _parse(typed, game)
            if not is_foreign(command):
                runs_on = typed.endswith(":") or _takes_paragraphs(command)
                blocks.append(_Block([typed], command, runs_on=runs_on))
                continue
            if number == 0:  # further down, it is likelier to be the player's own words
                continue
        elif not is_fenced and (slip := _stray_space(written, prefix)):
            blocks.append(_Block([written], slip, runs_on=False))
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


def _stray_space(written: str, prefix: str) -> Refusal | None:
    """`! roll d6` is no post, but is too like one to be played."""
    if not written.startswith(f"{prefix} "):
        return None
    request = GRAMMAR.recognise(written.removeprefix(prefix).strip())
    if request is None or request.command is secrets.ORGANISE:  # which the room warns of
        return None
    if request.rest and not request.command.arguments:
        return None
    return Refusal(
        f"That was not played or recorded. Leave out the space, as in `{request.command.words}`."
    )


def _takes_paragraphs(request: Request | Refusal | None) -> bool:
    if not isinstance(request, Request):
        return False
    if request.command is secrets.secret:  # the rest of a secret note must not become a post
        hidden = GRAMMAR.recognise(request.rest)
        return hidden is not None and hidden.command.words.endswith("note")
    return request.command.takes(ArgumentKind.LINES)


def _parse_addressed(typed: str, game: Game) -> Request | Refusal:
    """What is said to the bot by name is for no other, so it is always answered."""
    command = _parse(f"roll {typed}" if BARE_DICE.match(typed) else typed, game)
    if not is_foreign(command):
        return command
    if typed.endswith("?"):
        return NotUnderstood("To ask the oracle, start with `ask` or `open`. Or try `help`")
    return NotUnderstood(str(command))


def _parse(typed: str, game: Game = _NO_GAME) -> Request | Refusal:
    try:
        return GRAMMAR.parse(typed, Venue.CHAT, lambda: game)
    except Refusal as refusal:
        return refusal
