"""Who plays, and as whom."""

import re
from collections.abc import Iterable

from talemill_core.cast.commands import by_name, name_and_qualities
from talemill_core.cast.events import CharacterAdded
from talemill_core.command import Access, Command, Turn, Venue
from talemill_core.errors import Refusal
from talemill_core.event import Entry, Event
from talemill_core.game import Game, Person, Side, next_key, require
from talemill_core.phrasing import after_colon, matches, near_name, needed, pick
from talemill_core.reply import Line, Reply, Role, Span, line
from talemill_core.text import fold, listed, nearest, quote, shorten

MAX_PEOPLE = 50
_HANDLE = re.compile(r"(?:^@|/~?)([^:]+)")  # alice, in @alice:example.org or home/alice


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

    def tell(self) -> list[Line]:
        return [line("Now playing ", Role.NAME(self.name or "no character"), ".")]


def show_people(people: Iterable[Person]) -> Span:
    return Role.NAME(listed((person.name for person in people), most=MAX_PEOPLE))


def find_people(
    turn: Turn, text: str, first: Iterable[Person] = (), *, strangers: bool = False
) -> list[Person]:
    """`alice, Bob Smith and me`, or `alice bob`. Those in `first` are tried before the room."""
    company, me, group = turn.seat.company, turn.seat.actor, turn.game.group
    assert company is not None  # the room gathers it for every command that names people
    known = [Person(who, seen.actor.name) for who, seen in turn.ledger.people.items() if who]
    as_characters = [Person(who, turn.game.cast[key].name) for who, key in group.characters.items()]
    circles = [list(first), *company.circles, group.players, known, as_characters]

    def bearer(name: str) -> Person:
        if fold(name) == "me":
            return Person(me.id, me.name)
        person = _nearest_bearer(name, circles) or (company.absent(name) if strangers else None)
        if person is None:
            meant = nearest(name, (one.name for circle in circles for one in circle), 0.75)
            advice = f" Did you mean {quote(meant)}?" if meant else ""
            raise Refusal(f"I know nobody called {quote(name)}.{advice}")
        return Person(person.id, shorten(person.name, 60))

    phrases = list(filter(None, map(str.strip, re.split(r",|&| and ", text))))
    if len(text.split()) > 3 * MAX_PEOPLE or len(phrases) > MAX_PEOPLE:
        raise Refusal(f"Name at most {MAX_PEOPLE} people.")
    names = (
        name
        for one in phrases
        for name in ([one] if _nearest_bearer(one, circles) else one.split())
    )
    return list({person.id: person for person in map(bearer, names)}.values())


def _handle(person: Person) -> str:
    """The same for an IRC account and its bare nick: one added while away may be either."""
    return person.id.replace("/~", "/")


def _nearest_bearer(name: str, circles: Iterable[Iterable[Person]]) -> Person | None:
    wanted = {fold(name), fold(name).strip("@:")}
    for circle in circles:
        bearers = {
            person.id: person
            for person in circle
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
    only_in=Venue.CHAT,
)
def show_players(turn: Turn, _: str) -> Reply:
    return Reply(PlayersSet(turn.game.group.players).tell())


@Command(
    "players add",
    "PLAYER ...",
    "Name a player; everyone unnamed can then only look",
    ("players add bob",),
    detail="Organisers can always play.",
    aliases=("player add",),
    names_people=True,
    access=Access.ORGANISE,
    only_in=Venue.CHAT,
)
def add_players(turn: Turn, rest: str) -> PlayersSet:
    joining = find_people(turn, needed(after_colon(rest), "players add bob"), strangers=True)
    handles = {_handle(person) for person in joining}
    staying = (one for one in turn.game.group.players if _handle(one) not in handles)
    return PlayersSet(tuple({person.id: person for person in (*staying, *joining)}.values()))


@Command(
    "players remove",
    "PLAYER ...",
    "Take someone off the list of players",
    ("players remove alice",),
    aliases=("player remove",),
    names_people=True,
    access=Access.ORGANISE,
    only_in=Venue.CHAT,
)
def remove_players(turn: Turn, rest: str) -> PlayersSet:
    players = turn.game.group.players
    named = find_people(turn, needed(after_colon(rest), "players remove bob"), players)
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
    only_in=Venue.CHAT,
)
def open_table(turn: Turn, _: str) -> PlayersSet:
    return PlayersSet(())


@Command(
    "iam",
    "NAME[: QUALITIES]|nobody",
    "Play as a character, whose name then stands in replies and the journal",
    ("iam Strold",),
    detail="A name that is new to the cast joins it as a player character. You can be the same "
    "character on IRC and on Matrix; your own name always stands beside it.",
    only_in=Venue.CHAT,
)
def iam(turn: Turn, rest: str) -> list[Event]:
    name, qualities = name_and_qualities(rest, "iam Strold")
    if fold(name) in ("nobody", "none", "off"):
        return [CharacterTaken(None, "")]
    cast = by_name(turn.game)
    pcs = by_name(turn.game, Side.PC)
    if matches(name, pcs) or any(fold(name) == fold(other) for other in cast):
        character = pick(name, pcs if matches(name, pcs) else cast, "character")
        return [CharacterTaken(character.key, character.name)]
    if meant := near_name(name, pcs, cutoff=0.8):
        raise Refusal(f"Did you mean {quote(meant)}? If not, `pc add` them first.")
    key = next_key(turn.game.cast)
    return [CharacterAdded(key, name, Side.PC, qualities), CharacterTaken(key, name)]
