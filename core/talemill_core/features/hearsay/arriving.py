"""Going to a place, and hearing what is said there."""

import re

from msgspec.structs import replace

from talemill_core.features.cast.names import NEWCOMER
from talemill_core.features.hearsay.standing import show_standing, standing_in, talk_in
from talemill_core.features.places.events import PlaceAdded, PlaceEvent, RoadSet
from talemill_core.features.places.names import PLACE, known_or_new, places_by_name
from talemill_core.features.places.roads import way_between
from talemill_core.features.rumors.exploits import quoted
from talemill_core.features.rumors.retelling_events import RumorDropped
from talemill_core.features.rumors.retellings import accepted, is_current
from talemill_core.features.rumors.tellers import lies_in
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind, Importance, Ref, Tip
from talemill_core.kernel.game import Game, Place, amended
from talemill_core.kernel.persistent_map import PersistentMap
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, consequences, tag
from talemill_core.text.parsing import after_colon, around_colon
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import counted, fold, listed, quote

_HEARD_ON_ARRIVAL = 3
_HEARD_BY_LISTENING = 12
_NO_PLACE = ("to", "back", "on", "away", "in", "out", "there", "north", "south", "east", "west")
_TIP = Tip(
    "places", "Each place has its own version of your deeds, and word travels as scenes end."
)


class Heard(Record, frozen=True):
    key: int
    number: int
    told: str

    def exploit_key(self) -> int:
        return self.key


class Went(PlaceEvent, frozen=True, tag="go"):
    importance = Importance.LANDMARK
    gossip_fields = ("told",)

    by_way_of: tuple[str, ...]
    standing: str
    news: tuple[Heard, ...]  # the stories that the party had not heard told so here

    def apply(self, game: Game, entry: Entry) -> Game:
        places = amended(game.places, self.key, last_heard=PersistentMap())
        return game.but(here=self.key, places=places)

    def needs(self) -> list[Ref]:
        return super().needs() + [Ref("exploit", one.key) for one in self.news]

    def moves_to(self) -> Ref:
        return Ref("place", self.key)

    def tell(self) -> list[Line]:
        way = f" by way of {listed(self.by_way_of, most=4)}" if self.by_way_of else ""
        arrival = line(
            "You come to ",
            Role.NAME(self.name),
            way,
            ". Here you are ",
            show_standing(self.standing),
            ".",
        )
        return [arrival, *(_said(one.number, one.told) for one in self.news)]

    def answer(self, game: Game) -> list[Line]:
        lines = self.tell()
        if others := len(talk_in(game, game.places[self.key])) - len(self.news):
            told = counted(
                others,
                "more story" if self.news else "story",
                "more stories" if self.news else "stories",
            )
            lead = "" if self.news else "Nothing new is said. "
            lines.append(prose(f"{lead}`listen` has {told}.", Role.FAINT))
        if offer := game.visitor:
            waiting = line(
                Role.NAME(offer.visitor.name), f" ({offer.visitor.role}) is asking for you.  "
            )
            lines.append(line(*waiting, Role.COMMAND("visitor")))
        return lines

    def highlights(self, game: Game) -> list[Line]:
        return self.answer(game)

    def answer_fields(self, game: Game) -> dict[str, object]:
        return _fields(game, game.places[self.key])

    def tips(self, game: Game) -> list[Tip]:
        return [_TIP]

    def export_kind(self) -> EventKind:
        return EventKind.RUMOR if self.news else self.kind

    def story(self) -> list[Line]:
        return [self.tell()[0], *(line("They say: ", quoted(one.told)) for one in self.news)]

    def lonelog(self) -> list[Notation]:
        return [tag("L", self.name, self.standing), *consequences(self.story()[1:])]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()


def _said(number: int, told: str) -> Line:
    return line(Role.FAINT(f"Of exploit {number} they say: "), quoted(told))


def _numbers(game: Game) -> dict[int, int]:
    return {exploit.key: number for number, exploit in enumerate(game.charter, 1)}


def _fields(game: Game, place: Place) -> dict[str, object]:
    numbers = _numbers(game)
    talk = [
        {"number": numbers[exploit.key], "told": story.told, "lies": lies_in(story, exploit)}
        for exploit, story in talk_in(game, place)
    ]
    return {"place": place.name, "standing": standing_in(game, place), "talk": talk}


def show_talk(game: Game, place: Place, most: int = _HEARD_BY_LISTENING) -> list[Line]:
    talk, numbers = talk_in(game, place), _numbers(game)
    lines = [_said(numbers[exploit.key], story.told) for exploit, story in talk[:most]]
    if len(talk) > most:
        lines.append(line(Role.FAINT(f"And {len(talk) - most} more, in which less is made up.")))
    return lines


def _split_destination(game: Game, rest: str) -> tuple[str, str]:
    name = re.sub(r"(?i)^(?:(?:back|on|over|home) )?to ", "", after_colon(rest))
    return around_colon(name) if name not in places_by_name(game) else (name, "")


def _last_place(context: Context) -> str:
    """Where the party came from, if that is within memory and still on the map."""
    game = context.game
    earlier = (step.before.here for step in reversed(context.ledger.steps))
    key = next((key for key in earlier if key != game.here), None)
    return game.places[key].name if key and game.places[key].active else ""


@Command(
    "go",
    (PLACE.but(kind=ArgumentKind.NEW_NAME, split=_split_destination, read=None), NEWCOMER[1]),
    "Move the party, and hear what has got there first",
    ("go Saltmere", "go to Thornwick: hill town, devout"),
    detail="A place that is new is added, with a road from where you were. A distortion that you "
    "leave unworded takes its suggestion. `go back` returns to the place before this one.",
    aliases=("goto", "travel"),
)
def go(context: Context, wanted: str, qualities: tuple[str, ...] | None) -> list[Event]:
    game, start = context.game, context.game.place
    if fold(wanted) == "back" and wanted not in places_by_name(game):
        wanted = _last_place(context) or wanted
    if fold(wanted) in _NO_PLACE and wanted not in places_by_name(game):
        raise Refusal("Name the place, as in `go Carrow`. `places` lists them.")
    place = known_or_new(game, wanted.rstrip(".!") or wanted)
    if start and isinstance(place, PlaceAdded) and re.fullmatch("(the|a|my) [a-z ]+", wanted):
        raise Refusal(
            f"`go` is for towns and the like, each with its own gossip. Within {start.name}, just "
            f"start a `scene`. If {quote(wanted)} is a place of its own, `place add` it first."
        )
    if place is start:
        raise Refusal(f"You are in {quote(place.name)} already. `listen` gives the talk.")
    if qualities and isinstance(place, Place):
        raise Refusal(f"{quote(place.name)} is known already. `place qualities` changes those.")
    left_open = [one for one in game.open_rumors if start and one.place_key == start.key]
    latest = {one.exploit: one for one in left_open if is_current(game, one)}
    events: list[Event] = [
        accepted(context, one)
        if one is latest.get(one.exploit)
        else RumorDropped(one.kind, one.exploit, one.place_key)
        for one in left_open
        if one.exploit
    ]
    if isinstance(place, PlaceAdded):
        events.append(replace(place, qualities=qualities or ()))
        place = Place(place.key, place.name)
    way = way_between(game, start, place) if start else []
    if start and way is None:
        events.append(RoadSet(start.key, start.name, place.key, place.name))
    numbers = _numbers(game)
    news = [
        Heard(exploit.key, numbers[exploit.key], story.told)
        for exploit, story in talk_in(game, place)
        if place.is_news(exploit.key)
    ]
    passed = tuple(one.name for one in way or ())
    standing = standing_in(game, place)
    return [*events, Went(place.key, place.name, passed, standing, tuple(news[:_HEARD_ON_ARRIVAL]))]


@Command(
    "listen",
    (),
    "Hear what is said of you here, and how you stand",
    ("listen",),
    access=Access.LOOK,
)
def listen(context: Context) -> Reply:
    game = context.game
    if (place := game.place) is None:
        raise Refusal("The party is in no place yet. Say where: `go Carrow`")
    standing = show_standing(standing_in(game, place))
    talk = show_talk(game, place) or [line("Nobody here tells of you yet.")]
    return Reply(
        [line("In ", Role.NAME(place.name), " you are ", standing, "."), *talk],
        _fields(game, place),
    )
