"""Putting a distortion into words. Play never waits for this: an open rumor keeps."""

from talemill_core.features.rumors.naming import (
    EXPLOIT,
    exploit_and_text,
)
from talemill_core.features.rumors.retelling_events import Cause, Resuggested, Retold, RumorDropped
from talemill_core.features.rumors.tellers import suggest
from talemill_core.kernel.arguments import ArgumentKind, short_text
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Distortion, Exploit, Game, OpenRumor
from talemill_core.kernel.gossip import Gossiper
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon


def _open_for(game: Game, exploit: Exploit) -> list[OpenRumor]:
    """Oldest first. Control is open for every exploit."""
    return [rumor for rumor in game.open_rumors if rumor.exploit in (exploit.key, None)]


def _on_offer(game: Game, exploit: Exploit | None) -> tuple[OpenRumor, Gossiper, Exploit]:
    wanted = exploit.key if exploit else None
    for rumor in reversed(game.open_rumors):
        if rumor.exploit and rumor.gossiper and wanted in (None, rumor.exploit):
            return rumor, rumor.gossiper, game.exploits[rumor.exploit]
    raise Refusal("No wording is on offer. One comes when a `rumor check` distorts a story.")


def _retold(context: Context, exploit: Exploit, told: str, rumor: OpenRumor | None) -> Retold:
    number, is_truth = context.game.number_of(exploit.key), told == exploit.truth
    if rumor is None:
        context.caller.require_organiser("change a story when no distortion is open")
        return Retold(exploit.key, number, Cause.OVERRIDE, told, is_truth)
    return Retold(
        exploit.key, number, Cause(rumor.kind), told, is_truth, rumor.gossiper, rumor.place
    )


def _split_retold(game: Game, rest: str) -> tuple[str, str]:
    """With nothing before the colon, it is the exploit that was last distorted."""
    if after_colon(rest) == rest:
        return exploit_and_text(game, rest)
    latest = game.open_rumors[-1].exploit if game.open_rumors else None
    return str(game.number_of(latest)) if latest else "", rest


@Command(
    "rumor retell",
    (
        EXPLOIT.but(split=_split_retold),
        short_text("TEXT", "A telling", ArgumentKind.PROSE).but(after_colon=True),
    ),
    "Say in your own words how a story is now told",
    ("rumor retell 1: Slew twenty wolves with a spoon",),
    detail="After a passing distortion, this is a local telling and the charter stays. After a "
    "permanent one, or in control, the charter changes. With none open, it is the GM's override.",
)
def retell(context: Context, exploit: Exploit, told: str) -> Retold:
    rumors = _open_for(context.game, exploit)
    return _retold(context, exploit, told, rumors[-1] if rumors else None)


@Command(
    "rumor truth",
    (EXPLOIT,),
    "Reset a story to the truth",
    ("rumor truth 1",),
    detail="This is the players' choice when they are in control, and otherwise the GM's override.",
)
def truth(context: Context, exploit: Exploit) -> Retold:
    control = (rumor for rumor in context.game.open_rumors if rumor.kind is Distortion.CONTROL)
    return _retold(context, exploit, exploit.truth, next(control, None))


@Command(
    "rumor accept",
    (EXPLOIT.but(optional=True),),
    "Take the suggested wording of a distortion",
    ("rumor accept",),
)
def accept(context: Context, wanted: Exploit | None) -> Retold:
    rumor, _, exploit = _on_offer(context.game, wanted)
    if rumor.source != exploit.told:
        raise Refusal(
            "The story has changed since that wording. `rumor another` draws a fresh one."
        )
    return _retold(context, exploit, rumor.suggestions[-1], rumor)


@Command(
    "rumor another",
    (EXPLOIT.but(optional=True),),
    "Draw a different wording from the same gossiper",
    ("rumor another",),
)
def another(context: Context, wanted: Exploit | None) -> Resuggested:
    rumor, gossiper, exploit = _on_offer(context.game, wanted)
    suggestion = suggest(context, exploit, gossiper, rumor.suggestions)
    number = context.game.number_of(exploit.key)
    return Resuggested(exploit.key, number, rumor.kind, exploit.told, suggestion)


@Command(
    "rumor drop",
    (EXPLOIT.but(optional=True),),
    "Leave the latest open distortion untold",
    ("rumor drop",),
    aliases=("rumor skip",),
)
def drop(context: Context, exploit: Exploit | None) -> RumorDropped:
    game = context.game
    rumors = _open_for(game, exploit) if exploit else game.open_rumors
    if not rumors:
        raise Refusal("No distortion is open.")
    if rumors[-1].kind is Distortion.PERMANENT:
        context.caller.require_organiser("drop a permanent distortion")
    return RumorDropped(rumors[-1].kind, rumors[-1].exploit)
