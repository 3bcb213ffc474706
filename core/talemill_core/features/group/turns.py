"""Whom the table is waiting on."""

import re

from talemill_core.features.people import MAX_PEOPLE, PEOPLE, find_people, known_people, show_people
from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Event, EventKind
from talemill_core.kernel.game import Game, Person, Wait
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, line, prose
from talemill_core.text.strings import counted, fold, quote

_UNITS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_SPELLINGS = {
    spelling + plural: seconds
    for unit, seconds in _UNITS.items()
    for spelling in (unit, unit[0], unit[:3], unit.replace("hour", "hr"))
    for plural in ("", "s")
    if spelling + plural != "ms"
}
_SPAN = Regex(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([a-z]*)")
_DEADLINE = Regex(r"[ ,](?:(?:in|within|for) )?([0-9][0-9a-z. ]{0,60})$", re.IGNORECASE)
_LONGEST = 365 * _UNITS["day"]


class TurnSet(Event, frozen=True, tag="turn"):
    kind = EventKind.HOUSEKEEPING

    people: tuple[Person, ...]
    seconds: int | None = None

    def is_possible(self) -> bool:
        return self.seconds is None or 0 < self.seconds <= _LONGEST

    def apply(self, game: Game, entry: Entry) -> Game:
        deadline = entry.time + self.seconds if self.seconds else None
        wait = Wait(self.people, entry.time, deadline, entry.id) if self.people else None
        return game.but(group=game.group.but(wait=wait))

    def tell(self) -> list[Line]:
        if not self.people:
            return [line("The table waits on nobody.")]
        reminder = f", with one reminder in {duration(self.seconds)}" if self.seconds else ""
        return [line("The table waits on ", show_people(self.people), f"{reminder}.")]


class TurnEnded(Event, frozen=True, tag="turn.done"):
    """Its actor passes. Any others are still waited on, until the same deadline."""

    kind = EventKind.HOUSEKEEPING

    def apply(self, game: Game, entry: Entry) -> Game:
        wait = game.group.wait
        return game.but(group=game.group.but(wait=wait and wait.without(entry.actor.id)))

    def tell(self) -> list[Line]:
        return [line("Ends their turn.")]

    def answer(self, game: Game) -> list[Line]:
        return [line("Your turn is over. ", *show_next(game))]


def is_waited_on(game: Game, who: str) -> bool:
    wait = game.group.wait
    return wait is not None and any(person.id == who for person in wait.people)


def show_next(game: Game) -> Line:
    if wait := game.group.wait:
        return line("The table still waits on ", show_people(wait.people), ".")
    return prose("`turn NAME` says who is next.")


def duration(seconds: int) -> str:
    """In its two largest units."""
    parts: list[str] = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(counted(count, unit) if count else "")
    return " ".join(parts[:2]).strip() or "a moment"


def show_wait(wait: Wait, now: int) -> Line:
    due = ""
    if wait.deadline is not None:
        left = wait.deadline - now
        due = f" Due in {duration(left)}." if left > 0 else f" Overdue by {duration(-left)}."
    waited = duration(max(0, now - wait.since))
    return line("The table has waited on ", show_people(wait.people), f" for {waited}.{due}")


def _split_deadline(game: Game, rest: str) -> tuple[str, str]:
    names = after_colon(rest)
    deadline = _DEADLINE.search(names)
    return (deadline[1], names[: deadline.start()].rstrip(" ,")) if deadline else ("", names)


@Command(
    "turn",
    (
        PEOPLE.but(label="PLAYER ...|off"),
        Argument(
            "DEADLINE",
            ArgumentKind.WORD,
            _split_deadline,
            lambda _, text: _seconds(text),
            optional=True,
            split_first=True,
        ),
    ),
    "Say whom the table waits on, until their next recorded move",
    ("turn alice", "turn alice bob 48h", "turn off"),
    detail="With a deadline (30m, 48h, 3d, 1w) they get one ping when it passes. "
    "A recorded post ends their turn too, and so does `pass`.",
)
def turn_of(context: Context, text: str, seconds: int | None) -> TurnSet:
    if fold(text) in ("off", "none", "nobody", "clear"):
        return TurnSet(())
    players = context.game.group.players
    text = re.sub(r"(?i)^(?:over )?to ", "", text)
    if fold(text) in ("everyone", "everybody", "all"):
        characters = context.game.group.characters
        playing = tuple(one for one in known_people(context) if one.id in characters)
        if players or playing:
            return TurnSet(players or playing[:MAX_PEOPLE], seconds)
    try:
        return TurnSet(tuple(find_people(context, text, players)), seconds)
    except Refusal as refusal:
        if fold(text) == "next":
            raise Refusal(
                "Turns have no fixed order. `turn NAME` says who is next, and `pass` ends yours."
            ) from None
        raise Refusal(f"{refusal} Name people, then any deadline: `turn alice bob 48h`") from None


@Command(
    "turn done",
    (),
    "End your turn without making a move",
    ("turn done",),
    aliases=("pass", "done", "end turn", "turn end"),
)
def end_turn(context: Context) -> TurnEnded:
    if not is_waited_on(context.game, context.caller.actor.id):
        raise Refusal(
            "The table is not waiting on you; any move or recorded post ends a turn. "
            "`waiting` shows whose it is, and `turn NAME` says who is next."
        )
    return TurnEnded()


@Command(
    "waiting",
    (),
    "Show whom the table waits on, and for how long",
    ("waiting",),
    aliases=("turn",),
    access=Access.LOOK,
)
def waiting(context: Context) -> Reply:
    if wait := context.game.group.wait:
        return Reply([show_wait(wait, context.now)])
    return Reply([prose("The table waits on nobody. `turn NAME` passes the turn.")])


def _seconds(text: str) -> int:
    spans = _SPAN.findall(text.lower())
    if not _SPAN.sub("", text.lower()).strip() and all(unit in _SPELLINGS for _, unit in spans):
        seconds = round(sum(float(count) * _SPELLINGS[unit] for count, unit in spans))
        if 0 < seconds <= _LONGEST:
            return seconds
    raise Refusal(f"{quote(text)} is no deadline. Say 30m, 48h, 3d or 1w, up to a year.")
