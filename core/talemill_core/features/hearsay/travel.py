"""What a scene's end sets off: word moving along the roads, and visitors coming and going.

The odds here are tuned by the simulation in tests/core/test_hearsay.py.
"""

from collections.abc import Container, Iterator, Set

from talemill_core.features.places.events import place_refs, with_story
from talemill_core.features.places.names import places_by_name
from talemill_core.features.places.roads import neighbours
from talemill_core.features.rumors.tellers import Gossip
from talemill_core.features.rumors.visitor_events import VisitorCame, VisitorLapsed
from talemill_core.features.rumors.visitors import draw_visitor
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind, Ref, Version
from talemill_core.kernel.game import Exploit, Game, Place, Story
from talemill_core.kernel.record import Record
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import listed

_HOP_ODDS = (1.0, 0.5)  # of each move that word may make as one scene ends
_NEARBY = 4  # how much likelier word is to reach a place next to the party
_MOST_AVOIDED = 20  # other places, whose wordings are not repeated
_VISITOR_ODDS = 0.5
_QUIET_SCENES = 2  # for which a visitor waits, and no other comes


class Hop(Record, frozen=True):
    """A story reaching a place, or the charter if there is none."""

    key: int
    place: int | None
    place_name: str
    from_key: int | None
    story: Story
    source: str  # who told it so, and why

    def exploit_key(self) -> int:
        return self.key


class HopsEvent(Event, frozen=True):
    kind = EventKind.RUMOR
    gossip_fields = ("story",)

    hops: tuple[Hop, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        for hop in self.hops:
            game = with_story(game, hop.place, hop.key, hop.story)
        return game

    def needs(self) -> list[Ref]:
        places = (ref for hop in self.hops for ref in place_refs(hop.place, hop.from_key))
        return [*(Ref("exploit", hop.key) for hop in self.hops), *places]

    def versions(self) -> Iterator[Version]:
        for hop in self.hops:
            ref, told = Ref("exploit", hop.key), hop.story.told
            yield Version(
                ref, told, hop.source, hop.place_name, bool(hop.place), hop.place, hop.from_key
            )


class WordTravelled(HopsEvent, frozen=True, tag="word"):
    """It says only where: the party finds out what is said by going there."""

    is_aftermath = True
    in_story = False

    def _reached(self) -> list[str]:
        return list(dict.fromkeys(hop.place_name for hop in self.hops))

    def tell(self) -> list[Line]:
        return [line("Word of you reaches ", Role.NAME(listed(self._reached())), ".")]

    def fields(self) -> dict[str, object]:
        return {"travelled": self._reached()}


def at_scene_end(context: Context, event: Event) -> Iterator[Event]:
    if event.kind is not EventKind.ENDING:
        return
    game = context.game
    places = list(places_by_name(game).values())
    offer, scene = game.visitor, game.scene.number
    is_moving = game.rules.world and len(places) > 1
    if is_moving and (hops := tuple(_hops(context, places))):
        yield WordTravelled(hops)
    if game.last_visit and scene < game.last_visit + _QUIET_SCENES:
        return
    if offer:
        yield VisitorLapsed(offer.visitor)
    elif is_moving and (ripe := _ripe_lies(game, places)) and context.dice.random() < _VISITOR_ODDS:
        yield VisitorCame(draw_visitor(context, *context.dice.choice(ripe)))


def _hops(context: Context, places: list[Place]) -> Iterator[Hop]:
    game, dice = context.game, context.dice
    charter = {exploit.key: exploit for exploit in game.charter}
    unplaced = charter.keys() - {key for place in places for key in place.stories}
    nearby = game.place.roads if game.place else ()
    # A random order, in which the heavier tend to come first.
    order = sorted(places, key=lambda one: dice.random() ** (_NEARBY if one.key in nearby else 1))
    ways = ((place, _ways_in(game, place, charter, unplaced)) for place in order)
    reachable = ((place, found) for place, found in ways if found)
    for odds, (place, found) in zip(_HOP_ODDS, reachable, strict=False):
        if dice.random() >= odds:
            return
        key, start = dice.choice(found)
        exploit = charter[key]
        heard = start.stories[key] if start else exploit.story
        if exploit.story.size > heard.size:  # a bigger lie is at large, and makes better telling
            heard = exploit.story
        gossip = Gossip(context, exploit)
        gossiper = gossip.gossiper(heard)
        elsewhere = [one.stories[key].told for one in places[-_MOST_AVOIDED:] if key in one.stories]
        story, _ = gossip.retell(heard, gossiper, elsewhere)
        source = f"{gossiper.who}, {gossiper.why}"
        yield Hop(key, place.key, place.name, start.key if start else None, story, source)


def _ways_in(
    game: Game, place: Place, charter: Container[int], unplaced: Set[int]
) -> list[tuple[int, Place | None]]:
    """Each story that could reach the place, and from where. New ones go before bigger lies."""
    offered = [
        (key, start, story)
        for start in neighbours(game, place)
        for key, story in start.stories.items()
        if key in charter
    ]
    new: list[tuple[int, Place | None]] = [
        (key, start) for key, start, _ in offered if key not in place.stories
    ]
    if place.key == game.here:  # a deed from before the party was anywhere has followed it
        new += ((key, None) for key in sorted(unplaced))
    return new or [
        (key, start) for key, start, story in offered if story.size > place.stories[key].size + 1
    ]


def _ripe_lies(game: Game, places: list[Place]) -> list[tuple[Exploit, Place]]:
    """Each as many times as it has been told, up to three, so that the bigger bring more."""
    return [
        (game.exploits[key], place)
        for place in places
        for key, story in place.stories.items()
        if not game.exploits[key].retired
        for _ in range(min(story.size, 3))
    ]
