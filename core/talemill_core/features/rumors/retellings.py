"""Putting a distortion into words. Play never waits for this: an open rumor keeps."""

from talemill_core.features.rumors.naming import EXPLOIT, exploit_and_text
from talemill_core.features.rumors.retelling_events import Cause, Resuggested, Retold
from talemill_core.features.rumors.tellers import Gossip, version_near
from talemill_core.kernel.arguments import ArgumentKind, short_text
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.game import Distortion, Exploit, Game, OpenRumor, Story
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon


def open_for(game: Game, exploit: Exploit | None) -> list[OpenRumor]:
    """Oldest first. Control is open for every exploit."""
    return [one for one in game.open_rumors if not exploit or one.exploit in (exploit.key, None)]


def _retold(context: Context, exploit: Exploit, story: Story, rumor: OpenRumor | None) -> Retold:
    number, is_truth = context.game.number_of(exploit.key), story.told == exploit.truth
    if rumor is None:
        context.caller.require_organiser("change a story when no distortion is open")
        return Retold(exploit.key, number, Cause.OVERRIDE, story.told, is_truth)
    return Retold(
        exploit.key,
        number,
        Cause(rumor.kind),
        story.told,
        is_truth,
        rumor.gossiper,
        rumor.place,
        story.claim,
        rumor.place_key,
    )


def _heard_now(game: Game, rumor: OpenRumor, exploit: Exploit) -> Story:
    return version_near(game, game.places.get(rumor.place_key or 0), exploit)


def is_current(game: Game, rumor: OpenRumor) -> bool:
    """Whether it has a suggestion, grown from the story as it is still told."""
    if rumor.exploit is None:
        return False
    if rumor.place_key and rumor.exploit not in game.places[rumor.place_key].stories:
        return True
    return rumor.source == _heard_now(game, rumor, game.exploits[rumor.exploit]).told


def accepted(context: Context, rumor: OpenRumor) -> Retold:
    if not (rumor.exploit and is_current(context.game, rumor)):
        raise Refusal(
            "The story has changed since that wording. `rumor another` draws a fresh one."
        )
    story = Story(rumor.suggestions[-1], rumor.claim)
    return _retold(context, context.game.exploits[rumor.exploit], story, rumor)


def resuggested(context: Context, rumor: OpenRumor) -> Resuggested:
    assert rumor.exploit
    assert rumor.gossiper
    game = context.game
    exploit = game.exploits[rumor.exploit]
    heard = _heard_now(game, rumor, exploit)
    story, changed = Gossip(context, exploit).retell(
        heard, rumor.gossiper, rumor.suggestions, nameless=rumor.nameless
    )
    number = game.number_of(exploit.key)
    return Resuggested(
        exploit.key,
        number,
        rumor.kind,
        heard.told,
        story.told,
        story.claim,
        changed,
        rumor.place_key,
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
    rumors = open_for(context.game, exploit)
    return _retold(context, exploit, Story(told), rumors[-1] if rumors else None)


@Command(
    "rumor truth",
    (EXPLOIT,),
    "Reset a story to the truth",
    ("rumor truth 1",),
    detail="This is the players' choice when they are in control, and otherwise the GM's override.",
)
def truth(context: Context, exploit: Exploit) -> Retold:
    control = (rumor for rumor in context.game.open_rumors if rumor.kind is Distortion.CONTROL)
    return _retold(context, exploit, Story(exploit.truth), next(control, None))
