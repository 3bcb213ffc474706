"""The miller's boast: a story passes from mouth to mouth."""

from talemill_core.features.places.events import with_story
from talemill_core.features.rumors.exploits import ExploitEvent, genre_tips, quoted
from talemill_core.features.rumors.naming import EXPLOIT
from talemill_core.features.rumors.tellers import Gossip, lies_in, what_changed
from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.claims import Claim
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Ref, Tip, Version
from talemill_core.kernel.game import Exploit, Game, Story
from talemill_core.kernel.gossip import Gossiper
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, whole_number
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import counted

DEFAULT_MOUTHS = 3
MAX_MOUTHS = 12
_TIP = Tip("spread", "That is now how it is told. `rumor hook` brings someone who believes it.")


class Telling(Record, frozen=True):
    gossiper: Gossiper
    told: str
    changed: str = ""
    lies: tuple[str, ...] = ()


class Spread(ExploitEvent, frozen=True, tag="spread"):
    gossip_fields = ("told", "lies", "claim")

    tellings: tuple[Telling, ...]
    claim: Claim | None = None  # behind the last

    def is_possible(self) -> bool:
        return super().is_possible() and bool(self.tellings)

    def apply(self, game: Game, entry: Entry) -> Game:
        return with_story(game, None, self.key, Story(self.tellings[-1].told, self.claim))

    def tell(self) -> list[Line]:
        mouths = counted(len(self.tellings), "mouth")
        changes = (what_changed(one.changed) for one in self.tellings)
        chain = (
            line(*told, change) for told, change in zip(self.story()[1:], changes, strict=True)
        )
        return [line(Role.HEADING(f"Exploit {self.number} passes through {mouths}.")), *chain]

    def tips(self, game: Game) -> list[Tip]:
        return [_TIP, *genre_tips(game)] if self.claim else []

    def story(self) -> list[Line]:
        chain = (line(Role.FAINT(f"{one.source}: "), quoted(one.text)) for one in self.versions())
        return [line("The story passes from mouth to mouth."), *chain]

    def versions(self) -> list[Version]:
        return [
            Version(Ref("exploit", self.key), one.told, f"{one.gossiper.who}, {one.gossiper.why}")
            for one in self.tellings
        ]

    def fields(self) -> dict[str, object]:
        return {
            "tellings": [
                {
                    "who": one.gossiper.who,
                    "why": one.gossiper.why,
                    "told": one.told,
                    "changed": one.changed,
                    "lies": one.lies,
                }
                for one in self.tellings
            ]
        }


def _split_mouths(game: Game, rest: str) -> tuple[str, str]:
    wanted, _, last = after_colon(rest).rpartition(" ")
    if wanted and whole_number(last.removeprefix("x")) is not None:
        return wanted.rstrip(":,"), last.removeprefix("x")
    return rest.rstrip(":,"), ""


def _read_mouths(context: Context, text: str) -> int:
    if not 1 <= (mouths := whole_number(text) or 0) <= MAX_MOUTHS:
        raise Refusal(f"A story passes through 1 to {MAX_MOUTHS} mouths at a time.")
    return mouths


@Command(
    "rumor spread",
    (
        EXPLOIT.but(split=_split_mouths),
        Argument("MOUTHS", ArgumentKind.WORD, read=_read_mouths, optional=True),
    ),
    "Pass a story through three gossipers, and leave the last telling on the charter",
    ("rumor spread 1", "rumor spread 1 5"),
)
def spread(context: Context, exploit: Exploit, mouths: int | None) -> Spread:
    gossip, story = Gossip(context, exploit), exploit.story
    tellings: list[Telling] = []
    for left in reversed(range(mouths or DEFAULT_MOUTHS)):
        gossiper, heard = gossip.gossiper(story), [one.told for one in tellings]
        story, changed = gossip.retell(story, gossiper, heard, last=bool(tellings) and not left)
        tellings.append(Telling(gossiper, story.told, changed, lies_in(story, exploit)))
    return Spread(exploit.key, context.game.number_of(exploit.key), tuple(tellings), story.claim)
