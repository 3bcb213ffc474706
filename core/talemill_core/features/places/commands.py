"""Keeping the list of places, and their roads."""

import re
from itertools import pairwise

from talemill_core.features.cast.names import NEW_NAME, NEWCOMER, changed_list
from talemill_core.features.places.events import (
    PlaceAdded,
    PlaceListSet,
    PlaceMoved,
    PlaceNoted,
    PlaceRenamed,
    RoadSet,
)
from talemill_core.features.places.names import (
    MAX_PLACES,
    PLACE,
    PLACE_BEFORE_TEXT,
    complete_places,
    find_place,
    new_place,
    places_by_name,
    unused_name,
)
from talemill_core.kernel.arguments import PROSE
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.feature import Feature
from talemill_core.kernel.game import Place
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import comma_list, matches, name_and_new_name, whole_number
from talemill_core.text.strings import quote

MAX_FACTORS = 20


@Command(
    "place add",
    NEWCOMER,
    "Add a place",
    ("place add Eelmarket: port, wary",),
    detail="`go` adds one too, with a road from where you were.",
    aliases=("add place", "new place", "place new"),
)
def add(context: Context, name: str, qualities: tuple[str, ...] | None) -> PlaceAdded:
    return new_place(context.game, name, qualities or ())


def _read_way(context: Context, text: str) -> list[Place]:
    game = context.game
    names = comma_list(text)
    if len(names) == 1 and not matches(text, places_by_name(game)):
        names = re.split(r" (?:and|to|with|-|<?->) |: ", text)
    way = [find_place(game, name) for name in names[:MAX_PLACES]]
    if len(way) == 1 and game.place:
        way.insert(0, game.place)
    if len(way) < 2 or any(start is end for start, end in pairwise(way)):
        raise Refusal("Name two different places, as in `place link Carrow, Saltmere`.")
    return way


_WAY = PLACE.but(label="PLACE, PLACE ...", read=_read_way)


def _roads(way: list[Place], *, is_open: bool) -> list[RoadSet]:
    changed = [pair for pair in pairwise(way) if (pair[1].key in pair[0].roads) != is_open]
    if not changed:
        raise Refusal(f"{'A' if is_open else 'No'} road joins them already. See the `map`.")
    return [RoadSet(start.key, start.name, end.key, end.name, is_open) for start, end in changed]


@Command(
    "place link",
    (_WAY,),
    "Join places by road, each to the next, so that word can travel",
    ("place link Carrow, Highfell",),
    aliases=("place road", "place connect"),
)
def link(context: Context, way: list[Place]) -> list[RoadSet]:
    return _roads(way, is_open=True)


@Command("place unlink", (_WAY,), "Close a road", ("place unlink Carrow, Saltmere",))
def unlink(context: Context, way: list[Place]) -> list[RoadSet]:
    return _roads(way, is_open=False)


_LIST = PROSE.but(label="[add] LIST|none", after_colon=True)


@Command(
    "place factors",
    (PLACE_BEFORE_TEXT, _LIST),
    "Set the mitigating factors that every `rumor check` there takes",
    ("place factors Saltmere: distance, language",),
)
def factors(context: Context, place: Place, text: str) -> PlaceListSet:
    items = changed_list(place.factors, text)
    if len(items) > MAX_FACTORS or any(whole_number(item) is not None for item in items):
        raise Refusal(f"Name each factor, up to {MAX_FACTORS}, as in “distance, language”.")
    return PlaceListSet(place.key, place.name, "factors", items)


@Command(
    "place qualities",
    (PLACE_BEFORE_TEXT, _LIST),
    "Replace the qualities of a place, or add to them",
    ("place qualities carrow: walled, devout",),
)
def qualities(context: Context, place: Place, text: str) -> PlaceListSet:
    return PlaceListSet(place.key, place.name, "qualities", changed_list(place.qualities, text))


@Command(
    "place note",
    (PLACE_BEFORE_TEXT, PROSE.but(after_colon=True)),
    "Note something of a place",
    ("place note carrow: the gates shut at dusk",),
)
def note(context: Context, place: Place, text: str) -> PlaceNoted:
    return PlaceNoted(place.key, place.name, text)


@Command(
    "place rename",
    (
        PLACE.but(split=lambda game, rest: name_and_new_name(rest, places_by_name(game))),
        NEW_NAME.but(after_colon=True),
    ),
    "Rename a place",
    ("place rename carrow: Carrow Bridge",),
)
def rename(context: Context, place: Place, name: str) -> PlaceRenamed:
    return PlaceRenamed(place.key, unused_name(context.game, name, place), place.name)


@Command(
    "place retire",
    (PLACE,),
    "Take a place off the map; word no longer passes through it",
    ("place retire highfell",),
    aliases=("place remove",),
)
def retire(context: Context, place: Place) -> PlaceMoved:
    if place.key == context.game.here:
        raise Refusal(f"The party is in {quote(place.name)}. `go` somewhere else first.")
    return PlaceMoved(place.key, place.name, active=False)


@Command(
    "place return",
    (
        PLACE.but(
            read=lambda context, wanted: find_place(context.game, wanted, active=False),
            choices=complete_places(active=False),
        ),
    ),
    "Put a retired place back on the map",
    ("place return highfell",),
)
def bring_back(context: Context, place: Place) -> PlaceMoved:
    return PlaceMoved(place.key, place.name, active=True)


PLACES = Feature(
    area="Places",
    commands=(add, link, unlink, factors, qualities, note, rename, retire, bring_back),
    events=(PlaceAdded, PlaceRenamed, PlaceNoted, PlaceListSet, PlaceMoved, RoadSet),
)
