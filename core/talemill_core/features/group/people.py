"""Who plays, and as whom."""

import re
from collections.abc import Iterable

from talemill_core.features.cast.commands import (
    by_name,
    complete_cast,
    name_and_qualities,
    require_player,
)
from talemill_core.features.cast.events import CharacterAdded, CharacterEvent
from talemill_core.kernel.command import Access, Command, Context, PeopleNearby, Venue
from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.game import Game, Person, Side, next_key, require
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, matches, name_and_text, near_name, needed, pick
from talemill_core.text.reply import Line, Reply, Role, Span, line
from talemill_core.text.strings import fold, listed, nearest, quote, shorten

MAX_PEOPLE = 50
_HANDLE = re.compile(r"(?:^@|/~?)([^:]+)")  # alice, in @alice:example.org or home/alice
_FULL_ID = re.compile(r"@[^:\s]+:\S+|[\w.-]+/\S+")


class PlayersSet(Event, frozen=True, tag="players"):
    housekeeping = True

    players: tuple[Person, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(group=game.group.but(players=self.players))

    def tell(self) -> list[Line]:
        if not self.players:
            return [line("Anyone in the room may play.")]
        return [line("The players: ", show_people(self.players), ". Others may look.")]


class CharacterTaken(Event, frozen=True, tag="iam"):
    housekeeping = True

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
    housekeeping = True

    people: tuple[Person, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        allowed = {person.id: require(game.cast, self.key).key for person in self.people}
        return game.but(group=game.group.but(shared_with=game.group.shared_with | allowed))

    def tell(self) -> list[Line]:
        return [line(show_people(self.people), " may play ", Role.NAME(self.name), " too.")]


def show_people(people: Iterable[Person]) -> Span:
    return Role.NAME(listed((person.name for person in people), most=MAX_PEOPLE))


def known_people(context: Context) -> list[Person]:
    """All who have made an entry from chat."""
    return [Person(who, seen.actor.name) for who, seen in context.ledger.people.items() if who]


def _by_full_id(name: str) -> Person | None:
    """For someone on another network, or named at the terminal."""
    handle = _HANDLE.search(name) if _FULL_ID.fullmatch(name) else None
    return Person(name if name.startswith("@") else name.lower(), handle[1]) if handle else None


def find_people(
    context: Context, text: str, first: Iterable[Person] = (), *, strangers: bool = False
) -> list[Person]:
    """`alice, Bob Smith and me`, or `alice bob`. Those in `first` are tried before the room."""
    nearby = context.caller.nearby or PeopleNearby((), lambda _: None)
    me, group, known = context.caller.actor, context.game.group, known_people(context)
    as_characters = [
        Person(who, context.game.cast[key].name) for who, key in group.characters.items()
    ]
    groups = [list(first), *nearby.groups, group.players, known, as_characters]

    def bearer(name: str) -> Person:
        if fold(name) == "me" and me.id:
            return Person(me.id, me.name)
        person = _nearest_bearer(name, groups)
        if person is None and strangers:
            person = nearby.absent(name) or _by_full_id(name)
        if person is None:
            meant = nearest(name, (one.name for people in groups for one in people), 0.75)
            advice = f" Did you mean {quote(meant)}?" if meant else ""
            if strangers and not me.id and not meant:
                advice = " Give an id: @bob:example.org, home/bob (an IRC account) or home/~bob."
            raise Refusal(f"I know nobody called {quote(name)}.{advice}")
        return Person(person.id, shorten(person.name, 60))

    phrases = list(filter(None, map(str.strip, re.split(r",|&| and ", text))))
    if len(text.split()) > 3 * MAX_PEOPLE or len(phrases) > MAX_PEOPLE:
        raise Refusal(f"Name at most {MAX_PEOPLE} people.")
    if not phrases:
        raise Refusal("Name someone.")
    names = (
        name for one in phrases for name in ([one] if _nearest_bearer(one, groups) else one.split())
    )
    return list({person.id: person for person in map(bearer, names)}.values())


def _handle(person: Person) -> str:
    """The same for an IRC account and its bare nick: one added while away may be either."""
    return person.id.replace("/~", "/")


def _nearest_bearer(name: str, groups: Iterable[Iterable[Person]]) -> Person | None:
    wanted = {fold(name), fold(name).strip("@:")}
    for people in groups:
        bearers = {
            person.id: person
            for person in people
            if wanted & {fold(one) for one in (person.id, person.name, *_HANDLE.findall(person.id))}
        }
        if len(bearers) > 1:
            raise Refusal(f"{quote(name)} could be {listed(bearers, 'or')}. Give one of those.")
        if bearers:
            return next(iter(bearers.values()))
    return None


@Command(
    "players",
    "",
    "Show who may play",
    ("players",),
    aliases=("players list",),
    access=Access.LOOK,
)
def show_players(context: Context, _: str) -> Reply:
    return Reply(PlayersSet(context.game.group.players).tell())


@Command(
    "players add",
    "PLAYER ...",
    "Name a player; everyone unnamed can then only look",
    ("players add bob",),
    detail="Organisers can always play.",
    aliases=("player add",),
    names_people=True,
    access=Access.ORGANISE,
)
def add_players(context: Context, rest: str) -> PlayersSet:
    joining = find_people(context, needed(after_colon(rest), "players add bob"), strangers=True)
    handles = {_handle(person) for person in joining}
    staying = (one for one in context.game.group.players if _handle(one) not in handles)
    return PlayersSet(tuple({person.id: person for person in (*staying, *joining)}.values()))


@Command(
    "players remove",
    "PLAYER ...",
    "Take someone off the list of players",
    ("players remove alice",),
    aliases=("player remove",),
    names_people=True,
    access=Access.ORGANISE,
)
def remove_players(context: Context, rest: str) -> PlayersSet:
    players = context.game.group.players
    named = find_people(context, needed(after_colon(rest), "players remove bob"), players)
    leaving = {person.id for person in named}
    staying = tuple(person for person in players if person.id not in leaving)
    if staying == players:
        raise Refusal("They are not on the list of `players`.")
    if not staying:
        raise Refusal(
            "That leaves nobody, which lets anyone play. If you mean it: `players anyone`."
        )
    return PlayersSet(staying)


@Command(
    "players anyone",
    "",
    "Let anyone in the room play again",
    ("players anyone",),
    aliases=("players clear",),
    access=Access.ORGANISE,
)
def open_table(context: Context, _: str) -> PlayersSet:
    return PlayersSet(())


@Command(
    "iam",
    "NAME[: QUALITIES]|nobody",
    "Play as a character, whose name then stands in replies and the journal",
    ("iam Strold",),
    detail="A name that is new to the cast joins it as a player character. A character that "
    "someone plays is theirs to change. To play it from a second network too, use `pc share`.",
    only_in=Venue.CHAT,
)
def iam(context: Context, rest: str) -> list[Event]:
    name, qualities = name_and_qualities(rest, "iam Strold")
    if fold(name) in ("nobody", "none", "off"):
        return [CharacterTaken(None, "")]
    cast = by_name(context.game)
    pcs = by_name(context.game, Side.PC)
    if matches(name, pcs) or any(fold(name) == fold(other) for other in cast):
        character = pick(name, pcs if matches(name, pcs) else cast, "character")
        if context.game.group.shared_with.get(context.caller.actor.id) != character.key:
            require_player(context, character, "let another play them, with `pc share WHO: PLAYER`")
        return [CharacterTaken(character.key, character.name)]
    if meant := near_name(name, pcs, cutoff=0.8):
        raise Refusal(f"Did you mean {quote(meant)}? If not, `pc add` them first.")
    key = next_key(context.game.cast)
    return [CharacterAdded(key, name, Side.PC, qualities), CharacterTaken(key, name)]


@Command(
    "pc share",
    "WHO: PLAYER ...",
    "Let someone else, or you on another network, take up your character",
    ("pc share strold: @bob:example.org",),
    detail="They then say `iam`. The character's player or an organiser may.",
    completes=(complete_cast(),),
    names_people=True,
)
def share(context: Context, rest: str) -> CharacterShared:
    cast = by_name(context.game)
    wanted, names = name_and_text(rest, cast)
    character = pick(wanted, cast, "character")
    if character.key not in context.game.group.characters.values():
        context.caller.require_organiser("share a character that nobody plays")
    require_player(context, character, "share them")
    # The same name on another network is someone else, and is likelier meant than oneself.
    nearby = context.caller.nearby
    others = [one for room in (nearby.groups if nearby else ()) for one in room]
    others = [one for one in others if one.id != context.caller.actor.id]
    people = find_people(context, needed(names, "pc share strold: bob"), others, strangers=True)
    return CharacterShared(character.key, character.name, tuple(people))
