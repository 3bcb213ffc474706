"""`rumor accept`, `another` and `drop`, which act on the latest offer of any kind."""

from talemill_core.features.rumors import patrons, visitors
from talemill_core.features.rumors.naming import EXPLOIT
from talemill_core.features.rumors.retelling_events import RumorDropped
from talemill_core.features.rumors.retellings import accepted, open_for, resuggested
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Distortion, Exploit, Game, OpenRumor, Patronage, VisitorOffer
from talemill_core.text.errors import Refusal

Offer = OpenRumor | VisitorOffer | Patronage
_HOW = "One comes when a `rumor check` distorts a story."
_ANY_EXPLOIT = (EXPLOIT.but(optional=True),)


def _latest(
    game: Game, exploit: Exploit | None, *, worded: bool, patron: bool = False
) -> Offer | None:
    offers: list[Offer] = [one for one in open_for(game, exploit) if one.exploit or not worded]
    if game.visitor and (not exploit or game.visitor.visitor.exploit == exploit.key):
        offers.append(game.visitor)
    if patron and game.patron and (not exploit or game.patron.exploit == exploit.key):
        offers.append(game.patron)
    return max(offers, key=lambda one: one.entry, default=None)


@Command(
    "rumor accept",
    _ANY_EXPLOIT,
    "Take the suggested wording of a distortion, or the visitor who is waiting",
    ("rumor accept",),
)
def accept(context: Context, exploit: Exploit | None) -> Event:
    match _latest(context.game, exploit, worded=True):
        case OpenRumor() as rumor:
            return accepted(context, rumor)
        case VisitorOffer():
            return visitors.welcome(context)
    raise Refusal(f"No wording is on offer. {_HOW}")


@Command(
    "rumor another",
    _ANY_EXPLOIT,
    "Draw again: the latest suggested wording, patron or visitor",
    ("rumor another",),
)
def another(context: Context, exploit: Exploit | None) -> Event:
    match _latest(context.game, exploit, worded=True, patron=True):
        case OpenRumor() as rumor:
            return resuggested(context, rumor)
        case VisitorOffer():
            return visitors.redraw(context)
        case Patronage() as patronage:
            return patrons.swap(context, patronage)
    raise Refusal(f"No wording is on offer. {_HOW}")


@Command(
    "rumor drop",
    _ANY_EXPLOIT,
    "Leave the latest open distortion untold, or send the visitor away",
    ("rumor drop",),
    aliases=("rumor skip",),
)
def drop(context: Context, exploit: Exploit | None) -> Event:
    match _latest(context.game, exploit, worded=False):
        case OpenRumor() as rumor:
            if rumor.kind is Distortion.PERMANENT:
                context.caller.require_organiser("drop a permanent distortion")
            return RumorDropped(rumor.kind, rumor.exploit, rumor.place_key)
        case VisitorOffer():
            return visitors.send_away(context)
    raise Refusal("No distortion is open.")
