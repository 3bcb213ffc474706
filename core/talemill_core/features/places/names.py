"""Finding a place by name, and founding one that is new."""

import re
from collections.abc import Iterator

from talemill_core.features.places.events import PlaceAdded
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice, Choices
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.game import Game, Place, keys_by_every_name, next_key
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name, matches, name_and_text, near_name, pick, unquoted
from talemill_core.text.strings import MAX_NAME, fold, quote, within

MAX_PLACES = 500


def places_by_name(game: Game, active: bool | None = True) -> dict[str, Place]:
    return {one.name: one for one in game.places.values() if active in (None, one.active)}


def complete_places(*, active: bool = True) -> Choices:
    def offer(context: CompletionContext) -> Iterator[Choice]:
        for name, place in places_by_name(context.game, active).items():
            yield Choice(name, ", ".join(place.qualities) or "place")

    return offer


def find_place(game: Game, wanted: str, *, active: bool = True) -> Place:
    among, everywhere = places_by_name(game, active), places_by_name(game, None)
    if len(found := matches(wanted, everywhere)) == 1 and found[0] not in among:
        state = "retired. `place return` brings it back" if active else "on the map already"
        raise Refusal(f"{quote(found[0])} is {state}.")
    return pick(wanted, among, "place" if active else "retired place")


def new_place(game: Game, name: str, qualities: tuple[str, ...] = ()) -> PlaceAdded:
    if len(game.places) >= MAX_PLACES:
        raise Refusal(f"A campaign can have {MAX_PLACES} places. To reuse one: `place rename`")
    return PlaceAdded(next_key(game.places), unused_name(game, name), qualities)


def unused_name(game: Game, name: str, except_for: Place | None = None) -> str:
    for other in game.places.values():
        if fold_name(other.name) == fold(name) and other is not except_for:
            cure = "" if other.active else " Bring it back with `place return`."
            raise Refusal(f"There is a place {quote(other.name)} already.{cure}")
    return name


def known_or_new(game: Game, wanted: str) -> Place | PlaceAdded:
    """A name that is nearly a known one founds nothing: it is far likelier a slip."""
    wanted = within(unquoted(wanted), MAX_NAME, "A place")
    known = places_by_name(game, None)
    bare = re.sub(r"(?i)^the ", "", wanted)
    if matches(wanted, known) or any(fold(bare) == fold_name(name) for name in known):
        return find_place(game, wanted if matches(wanted, known) else bare)
    renamed = {
        name: key for name, key in keys_by_every_name(game.places).items() if name not in known
    }
    if (old := near_name(wanted, renamed, cutoff=1)) and fold(old) == fold(wanted):
        return find_place(game, game.places[renamed[old]].name)
    if meant := near_name(wanted, known, cutoff=0.8):
        raise Refusal(f"Did you mean {quote(meant)}? If it is a new place, `place add` it first.")
    return new_place(game, wanted)


PLACE = Argument(
    "PLACE",
    ArgumentKind.NAME,
    read=lambda context, wanted: find_place(context.game, wanted),
    choices=complete_places(),
)
PLACE_BEFORE_TEXT = PLACE.but(split=lambda game, rest: name_and_text(rest, places_by_name(game)))
