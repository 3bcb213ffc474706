"""The miller's boast: a story passes from mouth to mouth, and reaches someone who matters."""

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.rumors.exploits import ExploitEvent, quoted
from talemill_core.features.rumors.naming import EXPLOIT
from talemill_core.features.rumors.tellers import gossiper_of, names_in, suggest
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, Ref, Version
from talemill_core.kernel.game import Exploit, Game, Side, amended, next_key
from talemill_core.kernel.gossip import Gossiper
from talemill_core.kernel.record import Record
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, consequences
from talemill_core.text.parsing import after_colon, whole_number
from talemill_core.text.reply import Line, Role, line
from talemill_core.text.strings import counted, fold

DEFAULT_MOUTHS = 3
MAX_MOUTHS = 12


class Telling(Record, frozen=True):
    gossiper: Gossiper
    told: str


class Spread(ExploitEvent, frozen=True, tag="spread"):
    gossip_fields = ("told",)

    tellings: tuple[Telling, ...]

    def is_possible(self) -> bool:
        return super().is_possible() and bool(self.tellings)

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(exploits=amended(game.exploits, self.key, told=self.tellings[-1].told))

    def tell(self) -> list[Line]:
        mouths = counted(len(self.tellings), "mouth")
        return [
            line(Role.HEADING(f"Exploit {self.number} passes through {mouths}.")),
            *self._chain(),
        ]

    def story(self) -> list[Line]:
        return [line("The story passes from mouth to mouth."), *self._chain()]

    def _chain(self) -> list[Line]:
        return [line(Role.FAINT(f"{one.source}: "), quoted(one.text)) for one in self.versions()]

    def versions(self) -> list[Version]:
        return [
            Version(Ref("exploit", self.key), one.told, f"{one.gossiper.who}, {one.gossiper.why}")
            for one in self.tellings
        ]

    def fields(self) -> dict[str, object]:
        return {
            "tellings": [
                {"who": one.gossiper.who, "why": one.gossiper.why, "told": one.told}
                for one in self.tellings
            ]
        }


class Summoned(ExploitEvent, frozen=True, tag="patron"):
    gossip_fields = ("told", "demand", "stake", "thread")

    told: str
    truth: str
    patron: CharacterAdded
    demand: str
    stake: str
    thread: ThreadAdded

    def creates(self) -> list[Ref]:
        return self.patron.creates() + self.thread.creates()

    def needs(self) -> list[Ref]:
        return super().needs() + self.patron.needs() + self.thread.needs()

    def apply(self, game: Game, entry: Entry) -> Game:
        return self.thread.apply(self.patron.apply(game, entry), entry)

    def tell(self) -> list[Line]:
        added = line(*self.thread.tell()[0], ". New NPC: ", Role.NAME(self.patron.name))
        return [*self.story(), added]

    def lonelog(self) -> list[Notation]:
        return [*consequences(self.story()), *self.patron.lonelog(), *self.thread.lonelog()]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()

    def story(self) -> list[Line]:
        who = line(Role.NAME(self.patron.name), f", {', '.join(self.patron.qualities)},")
        truth = quoted(self.truth) if self.truth != self.told else "just as they heard it."
        return [
            line(*who, " has heard: ", quoted(self.told)),
            line(Role.ANSWER(self.demand), f" {self.stake}"),
            line("The truth: ", truth),
        ]

    def fields(self) -> dict[str, object]:
        return {
            "patron": self.patron.name,
            "demand": self.demand,
            "stake": self.stake,
            "thread": self.thread.name,
            "truth": self.truth,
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
    heard = [exploit.told]
    tellings = []
    for _ in range(mouths or DEFAULT_MOUTHS):
        gossiper = gossiper_of(context, exploit)
        heard.append(suggest(context, exploit.but(told=heard[-1]), gossiper, heard))
        tellings.append(Telling(gossiper, heard[-1]))
    return Spread(exploit.key, context.game.number_of(exploit.key), tuple(tellings))


@Command(
    "rumor hook",
    (EXPLOIT,),
    "Have someone important hear the story as now told, and demand a job to match",
    ("rumor hook 1",),
    detail="It opens a thread for the job, and adds the patron as an NPC.",
)
def hook(context: Context, exploit: Exploit) -> Event:
    from talemill_core.retelling.patrons import draw_patron  # large, and not needed to start

    game = context.game
    patron = draw_patron(exploit.told, names_in(game), context.dice)
    name = _distinct(patron.name, [character.name for character in game.cast.values()])
    job = _distinct(patron.thread, [thread.name for thread in game.threads.values()])
    return Summoned(
        exploit.key,
        game.number_of(exploit.key),
        exploit.told,
        exploit.truth,
        CharacterAdded(next_key(game.cast), name, Side.NPC, (patron.title,)),
        patron.demand,
        patron.stake,
        ThreadAdded(next_key(game.threads), job),
    )


def _distinct(name: str, taken: list[str]) -> str:
    """Retired characters and closed threads keep their names, so a newcomer may need a number."""
    folded = set(map(fold, taken))
    numbered = (name if count == 1 else f"{name} ({count})" for count in range(1, len(taken) + 2))
    return next(candidate for candidate in numbered if fold(candidate) not in folded)
