"""An event as a reader of the story needs it: what came true, without how it was rolled."""

from talemill_core.features.cast.events import (
    CharacterAdded,
    CharacterPicked,
    Hooked,
    QualitiesSet,
    portrait,
)
from talemill_core.features.group.secrets import Revealed, Secret
from talemill_core.features.journal.notes import Noted
from talemill_core.features.oracle.questions import Asked, Opened
from talemill_core.features.oracle.twists import Twisted
from talemill_core.features.rolls import Rolled
from talemill_core.features.rumors.checks import Gossiped, RumorChecked
from talemill_core.features.rumors.exploits import (
    ExploitAdded,
    ExploitEdited,
    ExploitLinked,
    ExploitRetired,
    ExploitReturned,
    story,
)
from talemill_core.features.rumors.retellings import Cause, Resuggested, Retold, RumorDropped
from talemill_core.features.rumors.spreading import Spread, Summoned
from talemill_core.features.scenes import ChaosSet, SceneEnded, SceneOutcome, SceneStarted
from talemill_core.features.table_rolls import Drawn
from talemill_core.features.threads import ThreadPicked, ThreadRenamed
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Distortion
from talemill_core.text.reply import Line, Role, line, paragraphs
from talemill_saves.exports.book import DICE, overflow

# What the player makes of a prompt is the story; the prompt is not.
_PROMPTS = (Rolled, Drawn, Twisted, Hooked, CharacterPicked, ThreadPicked, Gossiped, Resuggested)
_UPKEEP = (ChaosSet, QualitiesSet, ThreadRenamed, ExploitEdited, ExploitLinked, RumorDropped)
# A secret that may be read is told where it was rolled: see `unsealed`.
_LEFT_OUT = (*_PROMPTS, *_UPKEEP, Secret, Revealed)

# Without these, the heading would pass for what happened.
_DEPARTURES = {
    SceneOutcome.ALTERED: "But it did not go quite as planned.",
    SceneOutcome.INTERRUPT: "But something else happened first.",
}


def unsealed(event: Event) -> Event:
    return event.hidden if isinstance(event, Secret) and event.shown and event.hidden else event


def tell(event: Event) -> list[Line]:
    """No lines, for an event that is no part of the story."""
    if event.housekeeping or isinstance(event, _LEFT_OUT):
        return []
    match event:
        case Noted():
            return paragraphs((), event.text)
        case SceneStarted():
            return overflow(event) + departure(event)
        case SceneEnded():
            return [line(Role.TEXT(event.summary))] if event.summary else []
        case Asked():
            gap = " " if event.question.endswith(("?", "？")) else " — "
            return [line(Role.TEXT(event.question), gap, event.verdict)]
        case Opened():
            return [line(Role.TEXT(event.question))] if event.question else []
        case CharacterAdded():
            return [line("Enter ", *portrait(event.name, event.qualities), ".")]
        case _:
            return _hearsay(event) or _diceless(event.tell())


def departure(scene: SceneStarted) -> list[Line]:
    return [line(_DEPARTURES[scene.outcome])] if scene.outcome in _DEPARTURES else []


def _hearsay(event: Event) -> list[Line]:
    """Rumors, without the numbers that the charter gives them."""
    match event:
        case ExploitAdded():
            return [line("A deed worth telling: ", story(event.truth))]
        case ExploitRetired():
            return [line("A story passes out of memory: ", story(event.told))]
        case ExploitReturned():
            return [line("An old story is told again: ", story(event.told))]
        case RumorChecked():
            return _reception(event)
        case Retold():
            return [_retelling(event)]
        case Spread():
            return [line("The story passes from mouth to mouth."), *event.tell()[1:]]
        case Summoned():
            return event.tell()[:-1]  # the last line is about the lists
        case _:
            return []


def _reception(check: RumorChecked) -> list[Line]:
    heard = check.verdict
    if check.known_for:
        where = line(Role.TEXT(check.place), ": ") if check.place else ()
        heard = line(*where, Role.YES("They have heard of you: "), story(check.known_for.told))
    if check.distortion is Distortion.CONTROL:
        return [heard, line("For once, the story is yours to tell.")]
    if not check.distorted:
        return [heard]
    lead = "But they heard it wrong" if check.known_for else "But the story goes round, and wrong"
    gossiper = check.distorted.gossiper
    return [heard, line(f"{lead}: {gossiper.who} changed it, {gossiper.why}.")]


def _retelling(retold: Retold) -> Line:
    if retold.cause is Cause.PASSING:
        lead = "Here they tell it so: "
    else:
        lead = "Now it is told as it happened: " if retold.is_truth else "Now the story goes: "
    credit = "; ".join(filter(None, [retold.teller if retold.gossiper else "", retold.place]))
    return line(lead, story(retold.told), Role.FAINT(f" ({credit})") if credit else "")


def _diceless(lines: list[Line]) -> list[Line]:
    return [told for told in lines if not any(span.role in DICE for span in told)]
