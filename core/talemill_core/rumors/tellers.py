"""Gossip about this campaign's exploits: the bridge from the game to the prose."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from talemill_core.command import Turn
from talemill_core.game import Exploit, Game, Side
from talemill_core.retelling.gossipers import Gossiper, roll_gossiper

if TYPE_CHECKING:
    from talemill_core.retelling import Names


def gossiper_of(turn: Turn, exploit: Exploit) -> Gossiper:
    cast = turn.game.cast
    giver = cast[exploit.giver].name if exploit.giver else None
    return roll_gossiper(turn.dice, giver, [cast[key].name for key in exploit.involved])


def suggest(turn: Turn, exploit: Exploit, gossiper: Gossiper, avoid: Collection[str] = ()) -> str:
    from talemill_core.retelling import retell  # large, and not needed to start

    return retell(exploit.truth, exploit.told, gossiper, names_in(turn.game), turn.dice, avoid)


def names_in(game: Game) -> "Names":
    from talemill_core.retelling import Names

    pcs, npcs = (tuple(character.name for character in game.active(side)) for side in Side)
    return Names(pcs, npcs)


def gossiper_fields(gossiper: Gossiper) -> dict[str, object]:
    return {
        "who_roll": int(gossiper.who_roll),
        "why_roll": int(gossiper.why_roll),
        "who": gossiper.who,
        "why": gossiper.why,
    }
