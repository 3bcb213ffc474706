"""The miller's boast: a story passes from mouth to mouth, and reaches someone who matters."""

from talemill_core.cast.events import CharacterAdded
from talemill_core.command import Command, Turn
from talemill_core.errors import Refusal
from talemill_core.event import Entry, Event
from talemill_core.game import Game, Side, amended, next_key
from talemill_core.phrasing import after_colon, whole_number
from talemill_core.record import Record
from talemill_core.reply import Line, Role, line
from talemill_core.rumors.charter import complete_exploits, find_exploit
from talemill_core.rumors.exploits import ExploitEvent, story
from talemill_core.retelling.gossipers import Gossiper
from talemill_core.rumors.tellers import gossiper_of, names_in, suggest
from talemill_core.text import counted, fold
from talemill_core.threads import ThreadAdded

DEFAULT_MOUTHS = 3
MAX_MOUTHS = 12


class Telling(Record, frozen=True):
    gossiper: Gossiper
    told: str


class Spread(ExploitEvent, frozen=True, tag="spread"):
    tellings: tuple[Telling, ...]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(exploits=amended(game.exploits, self.key, told=self.tellings[-1].told))

    def tell(self) -> list[Line]:
        mouths = counted(len(self.tellings), "mouth")
        return [
            line(Role.HEADING(f"Exploit {self.number} passes through {mouths}.")),
            *(
                line(Role.FAINT(f"{one.gossiper.who}, {one.gossiper.why}: "), story(one.told))
                for one in self.tellings
            ),
        ]

    def fields(self) -> dict[str, object]:
        return {
            "tellings": [
                {"who": one.gossiper.who, "why": one.gossiper.why, "told": one.told}
                for one in self.tellings
            ]
        }


class Summoned(ExploitEvent, frozen=True, tag="patron"):
    told: str
    truth: str
    patron: CharacterAdded
    demand: str
    stake: str
    thread: ThreadAdded

    def apply(self, game: Game, entry: Entry) -> Game:
        return self.thread.apply(self.patron.apply(game, entry), entry)

    def tell(self) -> list[Line]:
        who = line(Role.NAME(self.patron.name), f", {', '.join(self.patron.qualities)},")
        truth = story(self.truth) if self.truth != self.told else "just as they heard it."
        return [
            line(*who, " has heard: ", story(self.told)),
            line(Role.ANSWER(self.demand), f" {self.stake}"),
            line("The truth: ", truth),
            line(*self.thread.tell()[0], ". New NPC: ", Role.NAME(self.patron.name)),
        ]

    def fields(self) -> dict[str, object]:
        return {
            "patron": self.patron.name,
            "demand": self.demand,
            "stake": self.stake,
            "thread": self.thread.name,
            "truth": self.truth,
        }


@Command(
    "rumor spread",
    "EXPLOIT [MOUTHS]",
    "Pass a story through three gossipers, and leave the last telling on the charter",
    ("rumor spread 1", "rumor spread 1 5"),
    completes=(complete_exploits,),
)
def spread(turn: Turn, rest: str) -> Spread:
    wanted, _, last = after_colon(rest).rpartition(" ")
    mouths = whole_number(last.removeprefix("x")) if wanted else None
    if mouths is None:
        wanted, mouths = rest, DEFAULT_MOUTHS
    exploit, number = find_exploit(turn.game, wanted.rstrip(":,"))
    if not 1 <= mouths <= MAX_MOUTHS:
        raise Refusal(f"A story passes through 1 to {MAX_MOUTHS} mouths at a time.")
    heard = [exploit.told]
    tellings = []
    for _ in range(mouths):
        gossiper = gossiper_of(turn, exploit)
        heard.append(suggest(turn, exploit.but(told=heard[-1]), gossiper, heard))
        tellings.append(Telling(gossiper, heard[-1]))
    return Spread(exploit.key, number, tuple(tellings))


@Command(
    "rumor hook",
    "EXPLOIT",
    "Have someone important hear the story as now told, and demand a job to match",
    ("rumor hook 1",),
    detail="It opens a thread for the job, and adds the patron as an NPC.",
    completes=(complete_exploits,),
)
def hook(turn: Turn, rest: str) -> Event:
    from talemill_core.retelling import draw_patron  # large, and not needed to start

    game = turn.game
    exploit, number = find_exploit(game, rest)
    patron = draw_patron(exploit.told, names_in(game), turn.dice)
    name = _distinct(patron.name, [character.name for character in game.cast.values()])
    job = _distinct(patron.thread, [thread.name for thread in game.threads.values()])
    return Summoned(
        exploit.key,
        number,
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
