"""Who plays which character."""

from talemill_core.features.cast.events import CharacterAdded, CharacterEvent, portrait
from talemill_core.features.cast.names import (
    ANY_CHARACTER,
    NEW_NAME,
    NEWCOMER,
    cast_by_name,
    played_by_caller,
    require_player,
)
from talemill_core.features.people import PEOPLE, find_people, show_people
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Entry, Event, EventKind, Ref
from talemill_core.kernel.game import Character, Game, Person, Side, next_key, require
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import matches, name_and_text, near_name, pick
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import fold, quote, to_type, within

_NO_NAMES = ("back", "here", "ready", "done", "away", "afk", "in", "out", "sorry", "lost", "late")


class CharacterTaken(Event, frozen=True, tag="iam"):
    kind = EventKind.HOUSEKEEPING

    key: int | None
    name: str

    def apply(self, game: Game, entry: Entry) -> Game:
        taken = {who: key for who, key in game.group.characters.items() if who != entry.actor.id}
        if self.key is not None:
            taken[entry.actor.id] = require(game.cast, self.key).key
        return game.but(group=game.group.but(characters=taken))

    def needs(self) -> list[Ref]:
        return [Ref("character", self.key)]

    def tell(self) -> list[Line]:
        return [line("Now playing ", Role.NAME(self.name or "no character"), ".")]


class CharacterShared(CharacterEvent, frozen=True, tag="iam.share"):
    kind = EventKind.HOUSEKEEPING

    people: tuple[Person, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        allowed = {person.id: require(game.cast, self.key).key for person in self.people}
        return game.but(group=game.group.but(shared_with=game.group.shared_with | allowed))

    def tell(self) -> list[Line]:
        return [line(show_people(self.people), " may play ", Role.NAME(self.name), " too.")]


@Command(
    "iam",
    (NEWCOMER[0].but(label="NAME|nobody"), NEWCOMER[1]),
    "Play as a character, whose name then stands in replies and the journal",
    ("iam Strold",),
    detail="A name that is new to the cast joins it as a player character. A character that "
    "someone plays is theirs to change. To play it from a second network too, use `pc share`.",
)
def iam(context: Context, name: str, qualities: tuple[str, ...] | None) -> list[Event]:
    if fold(name) in ("nobody", "none", "off"):
        return [CharacterTaken(None, "")]
    cast = cast_by_name(context.game)
    if name.rstrip(".!") in _NO_NAMES and name not in map(fold, cast):
        raise _not_a_name(name)
    pcs = cast_by_name(context.game, Side.PC)
    if matches(name, pcs) or any(fold(name) == fold(other) for other in cast):
        character = pick(name, pcs if matches(name, pcs) else cast, "character")
        if context.game.group.shared_with.get(context.caller.actor.id) != character.key:
            require_player(context, character, "let another play them, with `pc share WHO: PLAYER`")
        return [CharacterTaken(character.key, character.name)]
    if meant := near_name(name, pcs, cutoff=0.8):
        raise Refusal(f"Did you mean {quote(meant)}? If not, `pc add` them first.")
    if name.islower() and not qualities and played_by_caller(context):
        raise _not_a_name(name)
    key = next_key(context.game.cast)
    return [CharacterAdded(key, name, Side.PC, qualities or ()), CharacterTaken(key, name)]


def _not_a_name(words: str) -> Refusal:
    return Refusal(
        f"`iam` takes a character's name, and {quote(words)} may not be one. If it is, say "
        f"`pc add {to_type(words)}` first. `whoami` shows whom you play."
    )


@Command("whoami", (), "Show whom you play", ("whoami",), aliases=("iam",), access=Access.LOOK)
def who_am_i(context: Context) -> Reply:
    if (character := played_by_caller(context)) is None:
        return Reply([prose("You play no character yet. Take one: `iam NAME`")])
    return Reply([line("You play ", *portrait(character.name, character.qualities), ".")])


@Command(
    "pc share",
    (
        ANY_CHARACTER.but(split=lambda game, rest: name_and_text(rest, cast_by_name(game))),
        PEOPLE.but(after_colon=True),
    ),
    "Let someone else, or you on another network, take up your character",
    ("pc share strold: @bob:example.org",),
    detail="They then say `iam`. The character's player or an organiser may.",
)
def share(context: Context, character: Character, names: str) -> CharacterShared:
    if character.key not in context.game.group.characters.values():
        context.caller.require_organiser("share a character that nobody plays")
    require_player(context, character, "share them")
    # The same name on another network is someone else, and is likelier meant than oneself.
    nearby = context.caller.nearby
    others = [one for room in (nearby.groups if nearby else ()) for one in room]
    others = [one for one in others if one.id != context.caller.actor.id]
    people = find_people(context, names, others, strangers=True)
    return CharacterShared(character.key, character.name, tuple(people))


class TerminalNamed(Event, frozen=True, tag="callme"):
    kind = EventKind.HOUSEKEEPING
    typed_fields = ("name",)

    name: str

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(group=game.group.but(terminal_name=self.name))

    def tell(self) -> list[Line]:
        return [line("The terminal's player is ", Role.NAME(self.name), ".")]


@Command(
    "callme",
    (NEW_NAME,),
    "Give the terminal's player a name, which a group then sees and can pass the turn to",
    ("callme Dana",),
    aliases=("call me",),
    only_in=Venue.TERMINAL,
)
def call_me(context: Context, name: str) -> TerminalNamed:
    return TerminalNamed(within(name, 60, "A player's name"))
