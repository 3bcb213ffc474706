"""Gossip about this campaign's exploits: the bridge from the game to the prose."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from talemill_core.kernel.event import RollContext
from talemill_core.kernel.game import Exploit, Game, Side
from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling.gossipers import roll_gossiper

if TYPE_CHECKING:
    from talemill_core.retelling.names import Names


def gossiper_of(context: RollContext, exploit: Exploit) -> Gossiper:
    cast = context.game.cast
    giver = cast[exploit.giver].name if exploit.giver else None
    return roll_gossiper(context.dice, giver, [cast[key].name for key in exploit.involved])


def suggest(
    context: RollContext, exploit: Exploit, gossiper: Gossiper, avoid: Collection[str] = ()
) -> str:
    from talemill_core.retelling.teller import retell  # large, and not needed to start

    return retell(
        exploit.truth, exploit.told, gossiper, names_in(context.game), context.dice, avoid
    )


def names_in(game: Game) -> "Names":
    from talemill_core.retelling.names import Names

    pcs, npcs = (tuple(character.name for character in game.active(side)) for side in Side)
    return Names(pcs, npcs)


def gossiper_fields(gossiper: Gossiper) -> dict[str, object]:
    return {
        "who_roll": int(gossiper.who_roll),
        "why_roll": int(gossiper.why_roll),
        "who": gossiper.who,
        "why": gossiper.why,
    }
