"""How places, and what is said in them, are shown."""

from collections import deque
from collections.abc import Iterator

from talemill_core.features.cast.events import portrait
from talemill_core.features.hearsay import travel
from talemill_core.features.hearsay.arriving import Went, go, listen, show_talk
from talemill_core.features.hearsay.denial import Denied, deny
from talemill_core.features.hearsay.standing import show_standing, standing_in
from talemill_core.features.hearsay.text_map import draw_map
from talemill_core.features.places.names import complete_places, places_by_name
from talemill_core.features.places.roads import neighbours
from talemill_core.kernel.appendix import (
    Atlas,
    Listing,
    MapPlace,
    Register,
    Route,
    Section,
    Timeline,
    formerly,
    remarks,
)
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Ref, Version
from talemill_core.kernel.feature import Feature, Profile, Subjects, Summary
from talemill_core.kernel.game import Game, Place, Side, keys_by_every_name
from talemill_core.text.reply import Line, Reply, Role, line, prose, roster
from talemill_core.text.strings import brief, fold, listed, shorten

_NO_PLACES = "There are no places yet. Say where the party is: `go Carrow`"
_STEPS_DRAWN = 12  # of one story, the latest


@Command(
    "map", (), "Draw the places and roads, with how you stand in each", ("map",), access=Access.LOOK
)
def show_map(context: Context) -> Reply:
    game = context.game
    heading = line(Role.HEADING("The map"))
    return Reply([heading, *draw_map(game)] if places_by_name(game) else [prose(_NO_PLACES)])


@Command("places", (), "List the places", ("places",), aliases=("place list",), access=Access.LOOK)
def list_places(context: Context) -> Reply:
    game, places = context.game, places_by_name(context.game)
    lines = [
        line(Role.HEADING("Places")),
        *(line("• ", *_describe(game, one)) for one in places.values()),
    ]
    retired = list(places_by_name(game, active=False))
    lines = (lines if places else [prose(_NO_PLACES)]) + [roster("Retired", retired)] * bool(
        retired
    )
    return Reply(lines, {"places": list(places)})


def _describe(game: Game, place: Place) -> Line:
    facts = ["you are here"] * (place.key == game.here) + ["retired"] * (not place.active)
    facts += [f"factors: {', '.join(place.factors)}"] * bool(place.factors)
    facts += [f"once {name}" for name in place.former_names]
    aside = Role.FAINT(f"  {'; '.join(facts)}") if facts else ""
    return line(
        *portrait(place.name, place.qualities), "  ", show_standing(standing_in(game, place)), aside
    )


def _summary(game: Game, now: int) -> Summary:
    place = game.place
    fields = {"place": place and place.name, "places": list(places_by_name(game))}
    if place is None:
        return Summary(fields=fields)
    standing = standing_in(game, place)
    roads = [one.name for one in neighbours(game, place)]
    onward = Role.FAINT(f"  roads to {listed(roads, most=4)}") if roads else ""
    where = line(
        "In ", Role.NAME(place.name), ", where you are ", show_standing(standing), ".", onward
    )
    return Summary([where], fields, toolbar=[f"{shorten(place.name, 20)} ({standing})"])


def _profile(game: Game, key: int) -> Profile:
    place = game.places[key]
    lines = [
        _describe(game, place),
        *(line(Role.TEXT(brief(note))) for note in list(place.notes.values())[-3:]),
    ]
    if roads := [one.name for one in neighbours(game, place)]:
        lines.append(roster("Roads to", roads))
    if met := [
        one.name for one in game.cast.values() if one.met_in == key and one.side is Side.NPC
    ]:
        lines.append(roster("Met here", met))
    names = set(map(fold, (place.name, *place.former_names)))
    return Profile(
        Ref("place", key), place.name, lines + show_talk(game, place, 4), names, is_place=True
    )


def _appendix(game: Game, timeline: Timeline) -> Iterator[Section]:
    def listing(place: Place) -> Listing:
        roads = listed(one.name for one in neighbours(game, place))
        history = remarks(
            formerly(place.former_names),
            f"the party is {standing_in(game, place)} here",
            f"roads to {roads}" if roads else "",
        )
        note = next(reversed(place.notes.values()), "")
        return Listing(place.name, place.active, ", ".join(place.qualities), history, note)

    if len(places := places_by_name(game).values()) > 1:
        marks = [
            MapPlace(one.key, one.name, standing_in(game, one), one.key == game.here)
            for one in places
        ]
        roads = [
            (one.key, end.key)
            for one in places
            for end in neighbours(game, one)
            if one.key < end.key
        ]
        yield Atlas("Map", marks, roads, _routes(game, timeline))
    yield Register("Places", {"Near and far": list(map(listing, game.places.values()))})


def _routes(game: Game, timeline: Timeline) -> Iterator[Route]:
    for exploit in game.charter:
        start, steps = None, deque[Version](maxlen=_STEPS_DRAWN)
        for _, version in timeline.versions(Ref("exploit", exploit.key)):
            if version.place_key and game.places[version.place_key].active:
                if version.is_origin:
                    start = version.place_key
                else:
                    steps.append(version)
        if steps:
            yield Route(exploit.truth, start, steps)


HEARSAY = Feature(
    area="Places",
    commands=(go, listen, show_map, list_places, deny),
    events=(Went, travel.WordTravelled, Denied),
    summary=_summary,
    recap_order=3,
    subjects=Subjects(
        ("place",), lambda game: keys_by_every_name(game.places), _profile, complete_places()
    ),
    names_in_prose=complete_places(),
    appendix=_appendix,
    aftermath=travel.at_scene_end,
)
