"""Putting a distortion into words. Play never waits for this: an open rumor keeps."""

from enum import IntEnum

from talemill_core.command import Command, Turn
from talemill_core.errors import Refusal
from talemill_core.event import Entry, Event
from talemill_core.game import Distortion, Exploit, Game, OpenRumor, amended, require
from talemill_core.phrasing import after_colon, new_name
from talemill_core.reply import Line, Role, line, prose
from talemill_core.rumors.charter import complete_exploits, exploit_and_text, find_exploit
from talemill_core.rumors.exploits import ExploitEvent, story
from talemill_core.retelling.gossipers import Gossiper
from talemill_core.rumors.tellers import suggest

_SUGGESTIONS_REMEMBERED = 8


class Cause(IntEnum):
    """The values of the Distortion that was open."""

    OVERRIDE = 0
    PASSING = 1
    PERMANENT = 2
    CONTROL = 3


class Retold(ExploitEvent, frozen=True, tag="retell"):
    cause: Cause
    told: str
    is_truth: bool = False
    gossiper: Gossiper | None = None
    place: str = ""

    @property
    def teller(self) -> str:
        if self.gossiper:
            return f"{self.gossiper.who}, {self.gossiper.why}"
        return "the party, in control" if self.cause is Cause.CONTROL else "the GM's override"

    def apply(self, game: Game, entry: Entry) -> Game:
        require(game.exploits, self.key)
        game = _settle(game, Distortion(self.cause), self.key)
        if self.cause is Cause.PASSING:
            return game
        return game.but(exploits=amended(game.exploits, self.key, told=self.told))

    def tell(self) -> list[Line]:
        if self.cause is Cause.PASSING:
            lead = f"A local telling of exploit {self.number}"
        else:
            lead = (
                f"Exploit {self.number} is now told {'as it happened' if self.is_truth else 'so'}"
            )
        where = f"; {self.place}" if self.place else ""
        return [line(f"{lead}: ", story(self.told), Role.FAINT(f"  ({self.teller}{where})"))]

    def fields(self) -> dict[str, object]:
        return {"exploit": self.number, "told": self.told, "cause": self.cause.name.lower()}


class Resuggested(ExploitEvent, frozen=True, tag="another"):
    kind: Distortion
    source: str
    suggestion: str

    def apply(self, game: Game, entry: Entry) -> Game:
        def renew(rumor: OpenRumor) -> OpenRumor:
            if (rumor.kind, rumor.exploit) != (self.kind, self.key):
                return rumor
            suggestions = (*rumor.suggestions, self.suggestion)[-_SUGGESTIONS_REMEMBERED:]
            return rumor.but(source=self.source, suggestions=suggestions)

        return game.but(open_rumors=tuple(map(renew, game.open_rumors)))

    def tell(self) -> list[Line]:
        return [line(f"Another wording for exploit {self.number}: ", story(self.suggestion))]

    def answer(self, game: Game) -> list[Line]:
        return offer(self.suggestion, self.number)

    def fields(self) -> dict[str, object]:
        return {"exploit": self.number, "suggestion": self.suggestion}


class RumorDropped(Event, frozen=True, tag="drop"):
    kind: Distortion
    key: int | None

    def apply(self, game: Game, entry: Entry) -> Game:
        return _settle(game, self.kind, self.key)

    def tell(self) -> list[Line]:
        what = "chance of control" if self.key is None else f"{self.kind.name.lower()} distortion"
        return [line(f"The {what} goes untold.")]


def offer(suggestion: str, number: int) -> list[Line]:
    how = f"`rumor accept`, `rumor another`, or your own: `rumor retell {number}: …`"
    return [line("Perhaps: ", story(suggestion)), prose(how, Role.FAINT)]


def show_open(game: Game, rumor: OpenRumor) -> Line:
    if rumor.exploit is None:
        return prose("Open: you control the narrative. `rumor retell NUMBER: …` or `rumor truth`")
    number = game.number_of(rumor.exploit)
    return line(
        f"Open: a {rumor.kind.name.lower()} distortion of exploit {number}, perhaps ",
        story(rumor.suggestions[-1]),
        *prose(f"  `rumor accept {number}` or `rumor retell {number}: …`"),
    )


def _settle(game: Game, kind: Distortion, key: int | None) -> Game:
    still_open = (
        rumor
        for rumor in game.open_rumors
        if rumor.kind != kind or rumor.exploit not in (key, None)
    )
    return game.but(open_rumors=tuple(still_open))


def _open_for(game: Game, exploit: Exploit) -> list[OpenRumor]:
    """Oldest first. Control is open for every exploit."""
    return [rumor for rumor in game.open_rumors if rumor.exploit in (exploit.key, None)]


def _on_offer(game: Game, rest: str) -> tuple[OpenRumor, Gossiper, Exploit]:
    wanted = find_exploit(game, rest)[0].key if rest else None
    for rumor in reversed(game.open_rumors):
        if rumor.exploit and rumor.gossiper and wanted in (None, rumor.exploit):
            return rumor, rumor.gossiper, game.exploits[rumor.exploit]
    raise Refusal("No wording is on offer. One comes when a `rumor check` distorts a story.")


def _retold(turn: Turn, exploit: Exploit, told: str, rumor: OpenRumor | None) -> Retold:
    number, is_truth = turn.game.number_of(exploit.key), told == exploit.truth
    if rumor is None:
        turn.seat.require_organiser("change a story when no distortion is open")
        return Retold(exploit.key, number, Cause.OVERRIDE, told, is_truth)
    return Retold(
        exploit.key, number, Cause(rumor.kind), told, is_truth, rumor.gossiper, rumor.place
    )


@Command(
    "rumor retell",
    "EXPLOIT: TEXT",
    "Say in your own words how a story is now told",
    ("rumor retell 1: Slew twenty wolves with a spoon",),
    detail="After a passing distortion, this is a local telling and the charter stays. After a "
    "permanent one, or in control, the charter changes. With none open, it is the GM's override.",
    completes=(complete_exploits,),
)
def retell(turn: Turn, rest: str) -> Retold:
    game = turn.game
    if after_colon(rest) != rest:
        latest = game.open_rumors[-1].exploit if game.open_rumors else None
        exploit = game.exploits[latest] if latest else find_exploit(game, "")[0]
        text = rest
    else:
        exploit, _, text = exploit_and_text(game, rest)
    told = new_name(text, "A telling", "rumor retell 1: TEXT")
    rumors = _open_for(game, exploit)
    return _retold(turn, exploit, told, rumors[-1] if rumors else None)


@Command(
    "rumor truth",
    "EXPLOIT",
    "Reset a story to the truth",
    ("rumor truth 1",),
    detail="This is the players' choice when they are in control, and otherwise the GM's override.",
    completes=(complete_exploits,),
)
def truth(turn: Turn, rest: str) -> Retold:
    exploit, _ = find_exploit(turn.game, rest)
    control = (rumor for rumor in turn.game.open_rumors if rumor.kind is Distortion.CONTROL)
    return _retold(turn, exploit, exploit.truth, next(control, None))


@Command(
    "rumor accept",
    "[EXPLOIT]",
    "Take the suggested wording of a distortion",
    ("rumor accept",),
    completes=(complete_exploits,),
)
def accept(turn: Turn, rest: str) -> Retold:
    rumor, _, exploit = _on_offer(turn.game, rest)
    if rumor.source != exploit.told:
        raise Refusal(
            "The story has changed since that wording. `rumor another` draws a fresh one."
        )
    return _retold(turn, exploit, rumor.suggestions[-1], rumor)


@Command(
    "rumor another",
    "[EXPLOIT]",
    "Draw a different wording from the same gossiper",
    ("rumor another",),
    completes=(complete_exploits,),
)
def another(turn: Turn, rest: str) -> Resuggested:
    rumor, gossiper, exploit = _on_offer(turn.game, rest)
    suggestion = suggest(turn, exploit, gossiper, rumor.suggestions)
    number = turn.game.number_of(exploit.key)
    return Resuggested(exploit.key, number, rumor.kind, exploit.told, suggestion)


@Command(
    "rumor drop",
    "[EXPLOIT]",
    "Leave the latest open distortion untold",
    ("rumor drop",),
    aliases=("rumor skip",),
    completes=(complete_exploits,),
)
def drop(turn: Turn, rest: str) -> RumorDropped:
    game = turn.game
    rumors = _open_for(game, find_exploit(game, rest)[0]) if rest else game.open_rumors
    if not rumors:
        raise Refusal("No distortion is open.")
    if rumors[-1].kind is Distortion.PERMANENT:
        turn.seat.require_organiser("drop a permanent distortion")
    return RumorDropped(rumors[-1].kind, rumors[-1].exploit)
