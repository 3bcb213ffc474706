"""How each story got from its truth to the way it is told now, read from the journal."""

from collections.abc import Iterator
from typing import NamedTuple

from talemill_core.features.rumors.charter import complete_exploits, find_exploit, retired, wordings
from talemill_core.features.rumors.exploits import story
from talemill_core.features.rumors.retellings import Cause, Retold
from talemill_core.features.rumors.spreading import Spread
from talemill_core.kernel.command import Access, Command, Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Exploit, Game
from talemill_core.kernel.pages import Archive, standing_with_scenes
from talemill_core.text.parsing import matches, pick, whole_number
from talemill_core.text.reply import Line, Reply, Role, line


class Link(NamedTuple):
    """One telling of an exploit."""

    exploit: int  # its key
    told: str
    teller: str  # with their motive
    place: str
    scene: int
    local: bool  # it never reached the charter


def links_of(event: Event, scene: int) -> list[Link]:
    match event:
        case Retold(key, cause=cause, told=told, place=place):
            return [Link(key, told, event.teller, place, scene, cause is Cause.PASSING)]
        case Spread(key, tellings=tellings):
            return [
                Link(key, one.told, f"{one.gossiper.who}, {one.gossiper.why}", "", scene, False)
                for one in tellings
            ]
        case _:
            return []


@Command(
    "rumor history",
    "EXPLOIT",
    "Trace a story from its truth to the way it is told now",
    ("rumor history 1",),
    detail="A retired exploit is found by some of its words.",
    access=Access.LOOK,
    completes=(complete_exploits,),
)
def history(context: Context, rest: str) -> Reply:
    return Reply(_trace(context.archive, _find_even_if_retired(context.game, rest)))


def _find_even_if_retired(game: Game, wanted: str) -> Exploit:
    on_charter = whole_number(wanted) is not None or matches(wanted, wordings(game.charter))
    if not on_charter and matches(wanted, retired(game)):
        return pick(wanted, retired(game), "exploit")
    return find_exploit(game, wanted)[0]


def _trace(archive: Archive, exploit: Exploit) -> Iterator[Line]:
    yield line(Role.HEADING("The truth: "), story(exploit.truth))
    for scene, entry in standing_with_scenes(archive):
        for link in links_of(entry.event, scene):
            if link.exploit == exploit.key:
                when = f"scene {scene}" if scene else "before the first scene"
                where = ", ".join(filter(None, [link.place, when, "only there" * link.local]))
                yield line("→ ", story(link.told), Role.FAINT(f"  {link.teller} ({where})"))
    same = exploit.told == exploit.truth
    yield line(Role.HEADING("Now told: "), "as it happened." if same else story(exploit.told))
