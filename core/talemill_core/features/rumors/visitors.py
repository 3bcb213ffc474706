"""Fame's cost: someone who believes a story comes looking for the party. It is only an offer."""

from functools import cache

from msgspec import Struct

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.cast.names import cast_by_name
from talemill_core.features.genre import genre_of
from talemill_core.features.inventing.words import invent_name
from talemill_core.features.rumors.patrons import patron_for
from talemill_core.features.rumors.visitor_events import (
    VisitorCame,
    VisitorDropped,
    VisitorRedrawn,
    VisitorWelcomed,
)
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Exploit, Game, Place, Side, Visitor, next_key
from talemill_core.text import wordlists
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import distinct, fold_name
from talemill_core.text.reply import Reply
from talemill_core.text.strings import fold

_PATRON_ODDS = 0.25


class _Purpose(Struct, frozen=True, forbid_unknown_fields=True):
    role: str
    wants: str
    thread: str
    way_out: str
    joke: bool = False


@cache
def purposes() -> dict[str, list[_Purpose]]:
    """By the promise of the lie that brings them."""
    return wordlists.load("visitors", dict[str, list[_Purpose]])


def draw_visitor(context: Context, exploit: Exploit, place: Place) -> Visitor:
    from talemill_core.retelling.genres import fillers  # not needed to start

    game, dice = context.game, context.dice
    story = place.stories.get(exploit.key, exploit.story)
    known = (exploit.key, place.key, place.name, story.told)
    earlier = game.visitor.visitor if game.visitor else None
    if dice.random() < _PATRON_ODDS:
        patron = patron_for(
            context, exploit, story, [earlier.name, earlier.wants] if earlier else []
        )
        wants = f"{patron.demand} {patron.stake}"
        return Visitor("patron", patron.name, *known, wants, patron.thread, patron.way_out)
    claim = story.claim
    is_sober = game.rules.tone == "grim" or bool(claim and claim.deed.grave)
    fitting = purposes().get(claim.promise if claim else "", []) + purposes()["any"]
    fitting = [one for one in fitting if not (one.joke and is_sober)]
    genre, name = genre_of(context), invent_name(context)
    seen = _latest_roles(context)
    purpose = dice.choice([one for one in fitting if one.role not in seen] or fitting)
    slots = {
        slot: dice.choice(fillers(genre, slot)) for slot in ("fee", "law", "inn", "guild", "ruler")
    }
    slots |= {"name": name, "first": name.split()[0], "place": place.name}
    wants, thread, way_out = (
        text[:1].upper() + text[1:]
        for text in (
            part.format_map(slots) for part in (purpose.wants, purpose.thread, purpose.way_out)
        )
    )
    return Visitor(purpose.role, name, *known, wants, thread, way_out)


def _latest_roles(context: Context) -> list[str]:
    events = (event for step in context.ledger.steps if step.stands for event in step.entry.events)
    return [one.visitor.role for one in events if isinstance(one, VisitorCame | VisitorRedrawn)][
        -2:
    ]


def _waiting(game: Game) -> Visitor:
    if game.visitor is None:
        raise Refusal("Nobody is waiting. Visitors come as scenes end, once a lie has travelled.")
    return game.visitor.visitor


def welcome(context: Context) -> VisitorWelcomed:
    game, visitor = context.game, _waiting(context.game)
    character = None
    if fold(visitor.name) not in map(fold_name, cast_by_name(game)):
        about = f"{visitor.role} from {visitor.place_name}"
        character = CharacterAdded(next_key(game.cast), visitor.name, Side.NPC, (about,))
    job = distinct(visitor.thread, [thread.name for thread in game.threads.values()])
    return VisitorWelcomed(visitor, character, ThreadAdded(next_key(game.threads), job))


def redraw(context: Context) -> VisitorRedrawn:
    game, old = context.game, _waiting(context.game)
    return VisitorRedrawn(draw_visitor(context, game.exploits[old.exploit], game.places[old.place]))


def send_away(context: Context) -> VisitorDropped:
    return VisitorDropped(_waiting(context.game))


def _show(context: Context) -> Reply:
    offer = VisitorRedrawn(_waiting(context.game))
    return Reply(offer.answer(context.game), offer.fields())


COMMANDS = (
    Command("visitor", (), "Show who is waiting to see you", ("visitor",), access=Access.LOOK)(
        _show
    ),
    Command(
        "visitor accept",
        (),
        "Meet the visitor, who becomes an NPC with a thread",
        ("visitor accept",),
        aliases=("visitor yes", "accept visitor"),
    )(welcome),
    Command("visitor another", (), "Draw a different visitor", ("visitor another",))(redraw),
    Command(
        "visitor drop",
        (),
        "Send the visitor away",
        ("visitor drop",),
        aliases=("visitor no", "visitor reject", "visitor ignore", "visitor decline"),
    )(send_away),
)
