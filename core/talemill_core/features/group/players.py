"""Who may play."""

from talemill_core.features.cast.names import players_of
from talemill_core.features.people import PEOPLE, find_people, show_people
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.game import Game, Person
from talemill_core.text.errors import Refusal
from talemill_core.text.reply import Line, Reply, line, roster
from talemill_core.text.strings import listed


class PlayersSet(Event, frozen=True, tag="players"):
    kind = EventKind.HOUSEKEEPING

    players: tuple[Person, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(group=game.group.but(players=self.players))

    def tell(self) -> list[Line]:
        if not self.players:
            return [line("Anyone in the room may play.")]
        return [line("The players: ", show_people(self.players), ". Others may look.")]


def _handle(person: Person) -> str:
    """The same for an IRC account and its bare nick: one added while away may be either."""
    return person.id.replace("/~", "/")


@Command(
    "players",
    (),
    "Show who may play, and who plays whom",
    ("players",),
    aliases=("players list",),
    access=Access.LOOK,
)
def show_players(context: Context) -> Reply:
    game = context.game
    played = [game.cast[key] for key in dict.fromkeys(game.group.characters.values())]
    parts = [f"{one.name} ({listed(players_of(context, one))})" for one in played]
    return Reply(PlayersSet(game.group.players).tell() + [roster("Playing", parts)] * bool(parts))


@Command(
    "players add",
    (PEOPLE,),
    "Name a player; everyone unnamed can then only look",
    ("players add bob",),
    detail="Organisers can always play.",
    aliases=("player add",),
    access=Access.ORGANISE,
)
def add_players(context: Context, names: str) -> PlayersSet:
    joining = find_people(context, names, strangers=True)
    handles = {_handle(person) for person in joining}
    staying = (one for one in context.game.group.players if _handle(one) not in handles)
    return PlayersSet(tuple({person.id: person for person in (*staying, *joining)}.values()))


@Command(
    "players remove",
    (PEOPLE,),
    "Take someone off the list of players",
    ("players remove alice",),
    aliases=("player remove",),
    access=Access.ORGANISE,
)
def remove_players(context: Context, names: str) -> PlayersSet:
    players = context.game.group.players
    named = find_people(context, names, players)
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
    (),
    "Let anyone in the room play again",
    ("players anyone",),
    aliases=("players clear",),
    access=Access.ORGANISE,
)
def open_table(context: Context) -> PlayersSet:
    return PlayersSet(())
