"""The places and roads as text, drawn as version control draws its branches."""

from collections.abc import Iterator

from talemill_core.features.hearsay.standing import show_standing, standing_in
from talemill_core.features.places.names import places_by_name
from talemill_core.features.places.roads import neighbours, outward_from
from talemill_core.kernel.game import Game, Place
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import listed, shorten

WIDTH = 58  # with the mark that IRC puts before a line, 60
_LONGEST_NAME = 24


def draw_map(game: Game) -> Iterator[Line]:
    drawn: set[int] = set()
    for place in places_by_name(game).values():
        if place.key not in drawn:
            branches = _branches(game, place)
            if drawn:
                yield line(Role.FAINT("╌╌ no road leads to ╌╌"))
            drawn |= branches.keys()
            yield from _draw(game, place, branches, "", "")


def _branches(game: Game, root: Place) -> dict[int, list[Place]]:
    """For each place, those reached through it, with the one that leads to the most last."""
    steps = list(outward_from(game, root))
    onward: dict[int, list[Place]] = {place.key: [] for place, _ in steps}
    sizes = dict.fromkeys(onward, 1)
    for place, before in reversed(steps):
        if before:
            onward[before.key].insert(0, place)
            sizes[before.key] += sizes[place.key]
    return {key: sorted(ends, key=lambda end: sizes[end.key]) for key, ends in onward.items()}


def _draw(
    game: Game, place: Place, branches: dict[int, list[Place]], first: str, margin: str
) -> Iterator[Line]:
    """The longest way goes straight down, so even 500 places are only a few branches deep."""
    while True:
        onward = branches[place.key]
        yield _row(game, place, first)
        rail = margin + ("│ " if onward else "  ")
        on_map = {one.key for one in onward}
        others = [
            one
            for one in neighbours(game, place)
            if one.key not in on_map and place not in branches[one.key]
        ]
        if others:
            roads = f"also to {listed((one.name for one in others), most=3)}"
            yield line(Role.FAINT(rail + shorten(roads, WIDTH - len(rail))))
        if not onward:
            return
        for side in onward[:-1]:
            yield from _draw(game, side, branches, margin + "├─", margin + "│ ")
        if not others or len(onward) > 1:
            yield line(Role.FAINT(margin + "│"))
        place, first = onward[-1], margin


def _row(game: Game, place: Place, margin: str) -> Line:
    is_here = place.key == game.here
    return line(
        Role.FAINT(margin),
        "● " if is_here else "○ ",
        Role.NAME(shorten(place.name, _LONGEST_NAME)),
        "  ",
        show_standing(standing_in(game, place)),
        "  ◄ you" * is_here,
    )
