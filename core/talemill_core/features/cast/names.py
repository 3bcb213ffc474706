"""Finding a character by name, and reading a new one's name and qualities."""

import re
from collections.abc import Iterator
from functools import partial

from talemill_core.features.cast.events import KINDS
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice, Choices, short_text
from talemill_core.kernel.context import CompletionContext, Context
from talemill_core.kernel.game import Character, Game, Side
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, comma_list, matches, pick
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import MAX_NAME, ascii_punctuation, fold, quote, within

_QUALITIES_IN_BRACKETS = Regex(r"([^(]+) \(([a-z][^,\[]*|[^,\[]*[,\[].*)\)")
_BEFORE_QUALITIES = Regex(r" -+ |, (?=[a-z])")


def cast_by_name(
    game: Game, side: Side | None = None, active: bool | None = None
) -> dict[str, Character]:
    return {
        character.name: character
        for character in game.cast.values()
        if side in (None, character.side) and active in (None, character.active)
    }


def complete_cast(side: Side | None = None, *, active: bool = True) -> Choices:
    def offer(context: CompletionContext) -> Iterator[Choice]:
        for name, character in cast_by_name(context.game, side, active).items():
            yield Choice(name, ", ".join(character.qualities) or KINDS[character.side])

    return offer


def played_by_caller(context: Context) -> Character | None:
    key = context.game.group.characters.get(context.caller.actor.id)
    return context.game.cast[key] if key else None


def players_of(context: Context, character: Character) -> list[str]:
    return [
        context.ledger.people[who].actor.name or "the terminal"
        for who, key in context.game.group.characters.items()
        if key == character.key
    ]


def require_player(context: Context, character: Character, deed: str) -> None:
    """A character that someone plays is theirs, and the organisers'."""
    players = [who for who, key in context.game.group.characters.items() if key == character.key]
    if players and context.caller.actor.id not in players and not context.caller.organiser:
        player = context.ledger.people[players[0]].actor.name or "the terminal"
        raise Refusal(
            f"{quote(character.name)} is played by {quote(player)}. "
            f"Only they or an organiser can {deed}."
        )


def _find(side: Side, active: bool | None, context: Context, wanted: str) -> Character:
    """One to change. It looks at the whole cast, so that a refusal can say where the name went."""
    game = context.game
    among = cast_by_name(game, side, active)
    everyone = cast_by_name(game)
    found = matches(after_colon(wanted), everyone)
    if len(found) == 1 and found[0] not in among:
        other = everyone[found[0]]
        if other.side is not side:
            raise Refusal(f"{quote(other.name)} is on the other list: use `{other.side.word}`.")
        raise Refusal(f"{quote(other.name)} is {'active' if other.active else 'retired'} already.")
    character = pick(wanted, among, ("retired " if active is False else "") + KINDS[side])
    require_player(context, character, "change them")
    return character


def character_to_change(side: Side, *, active: bool | None = None) -> Argument:
    choices = complete_cast(side, active=active is not False)
    return Argument("WHO", ArgumentKind.NAME, read=partial(_find, side, active), choices=choices)


def read_qualities(text: str) -> tuple[str, ...]:
    return tuple(within(quality, MAX_NAME, "A quality") for quality in comma_list(text))


def changed_list(held: tuple[str, ...], text: str) -> tuple[str, ...]:
    """A new list, `none`, or `add` and some more."""
    if more := re.fullmatch(r"(?i)(?:add |\+(?![0-9]))(.+)", text):
        return held + read_qualities(more[1])
    return () if fold(text) == "none" else read_qualities(text)


def _split_newcomer(game: Game, rest: str) -> tuple[str, str]:
    """`Strold: Honorable, Hunter`, or `Strold (Honorable, Hunter)` as the lists show it."""
    name, qualities = around_colon(after_colon(rest))
    if not qualities and (bracketed := _QUALITIES_IN_BRACKETS.fullmatch(name)):
        name, qualities = bracketed.groups()
    elif not qualities and (divider := _BEFORE_QUALITIES.search(ascii_punctuation(name))):
        name, qualities = name[: divider.start()], name[divider.end() :]
    if name.count(",") > 1 or re.fullmatch(r"[A-Z]\w+, [A-Z]\w+", name):
        raise Refusal(
            "Give one name at a time, with any qualities after a colon: “Strold: Bold, Sly”."
        )
    return name, qualities


ANY_CHARACTER = Argument(
    "WHO",
    ArgumentKind.NAME,
    read=lambda context, wanted: pick(wanted, cast_by_name(context.game), "character"),
    choices=complete_cast(),
)
NEW_NAME = short_text("NAME", "A name")
NEWCOMER = (
    NEW_NAME.but(split=_split_newcomer),
    Argument(
        "QUALITIES",
        ArgumentKind.PROSE,
        read=lambda _, text: read_qualities(text),
        optional=True,
        after_colon=True,
    ),
)
