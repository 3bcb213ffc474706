"""Who plays which character."""

from talemill_core.features.cast.events import CharacterAdded, CharacterEvent
from talemill_core.features.cast.names import ANY_CHARACTER, NEWCOMER, cast_by_name, require_player
from talemill_core.features.people import PEOPLE, find_people, show_people
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Entry, Event, EventKind, Ref
from talemill_core.kernel.game import Character, Game, Person, Side, next_key, require
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import matches, name_and_text, near_name, pick
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import fold, quote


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
    only_in=Venue.CHAT,
)
def iam(context: Context, name: str, qualities: tuple[str, ...] | None) -> list[Event]:
    if fold(name) in ("nobody", "none", "off"):
        return [CharacterTaken(None, "")]
    cast = cast_by_name(context.game)
    pcs = cast_by_name(context.game, Side.PC)
    if matches(name, pcs) or any(fold(name) == fold(other) for other in cast):
        character = pick(name, pcs if matches(name, pcs) else cast, "character")
        if context.game.group.shared_with.get(context.caller.actor.id) != character.key:
            require_player(context, character, "let another play them, with `pc share WHO: PLAYER`")
        return [CharacterTaken(character.key, character.name)]
    if meant := near_name(name, pcs, cutoff=0.8):
        raise Refusal(f"Did you mean {quote(meant)}? If not, `pc add` them first.")
    key = next_key(context.game.cast)
    return [CharacterAdded(key, name, Side.PC, qualities or ()), CharacterTaken(key, name)]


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
