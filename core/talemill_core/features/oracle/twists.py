"""Twists: what the surprise is about, how it leans, and two sparks for its meaning."""

from enum import IntEnum

from talemill_core.features.oracle import tips
from talemill_core.features.oracle.meanings import Meaning, draw_meaning, show_meaning
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind, RollContext, Tip
from talemill_core.kernel.game import Game, Side, by_weight
from talemill_core.kernel.record import Record
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.reply import Line, Role, line


class Focus(IntEnum):
    PROTAGONIST = 1
    REMOTE = 2
    INTRODUCTION = 3
    NPC_ACTION = 4
    THREAD = 5
    TANGENTIAL = 6


class Attitude(IntEnum):
    POSITIVE = 1
    NEGATIVE = 2
    AMBIGUOUS = 3
    FACILITATOR = 4
    COMPLICATOR = 5
    TOWARD = 6
    AWAY = 7
    CLOSE = 8


# Each focus, with the attitudes that it can take and what they ask of the player.
_READINGS = {
    Focus.PROTAGONIST: {
        Attitude.POSITIVE: "something good befalls {}",
        Attitude.NEGATIVE: "something bad befalls {}",
    },
    Focus.REMOTE: {
        Attitude.POSITIVE: "something good happens far away",
        Attitude.NEGATIVE: "something bad happens far away",
        Attitude.AMBIGUOUS: "something happens far away, for good or ill",
    },
    Focus.INTRODUCTION: {
        Attitude.FACILITATOR: "{} arrives, and helps",
        Attitude.COMPLICATOR: "{} arrives, and gets in the way",
        Attitude.AMBIGUOUS: "{} arrives, friend or foe",
    },
    Focus.NPC_ACTION: {
        Attitude.POSITIVE: "{} acts, for the better",
        Attitude.NEGATIVE: "{} acts, for the worse",
    },
    Focus.THREAD: {
        Attitude.TOWARD: "a step forward for {}",
        Attitude.AWAY: "a setback for {}",
        Attitude.CLOSE: "an end to {}",
    },
    Focus.TANGENTIAL: {Attitude.AMBIGUOUS: "something happens that is beside the point, for now"},
}
_STAND_INS = {
    Focus.PROTAGONIST: (Focus.PROTAGONIST, "no player character is named yet"),
    Focus.NPC_ACTION: (Focus.INTRODUCTION, "rolled npc action, but there are no NPCs"),
    Focus.THREAD: (Focus.TANGENTIAL, "rolled thread, but there are no open threads"),
}
_UNNAMED = {Focus.PROTAGONIST: "the protagonist", Focus.INTRODUCTION: "a new NPC"}


class Twist(Record, frozen=True):
    """A twist as it was drawn. With the rule `focus off`, it has only a meaning."""

    meaning: Meaning
    focus: Focus | None = None
    attitude: Attitude | None = None
    subject: str | None = None
    instead_of: Focus | None = None  # the focus rolled, when the game had no subject for it

    def is_possible(self) -> bool:
        return bool(self.meaning)

    def tell(self) -> Line:
        return line(
            Role.ALERT("Twist: " if self.focus and self.attitude else "Twist! "), *self._body()
        )

    def gist(self) -> str:
        """For the story: what happens, without how it was drawn."""
        pictures = " + ".join(self.meaning)
        if self.focus is None or self.attitude is None:
            return f"something else happens ({pictures})"
        return f"{_READINGS[self.focus][self.attitude].format(self.subject)} ({pictures})"

    def lonelog(self) -> Notation:
        return notation("gen: Twist -> {}", self._body())

    def _body(self) -> Line:
        if self.focus is None or self.attitude is None:
            order = Role.FAINT(" (the context, then the specifics)")
            return line(*show_meaning(self.meaning), order)
        before, _, after = _READINGS[self.focus][self.attitude].partition("{}")
        why = f"; {_STAND_INS[self.instead_of][1]}" if self.instead_of else ""
        sentence = line(before, Role.NAME(self.subject or ""), after)
        return line(
            *sentence,
            ". ",
            *show_meaning(self.meaning),
            Role.FAINT(f"  ({_spelt(self.focus)}, {_spelt(self.attitude)}{why})"),
        )

    def advise(self) -> Line:
        """A twist edits no list itself: it shows the command that would."""
        if self.focus is Focus.INTRODUCTION:
            return line(*self.tell(), "  Name them: ", Role.COMMAND("npc add NAME"))
        if self.attitude is Attitude.CLOSE:
            return line(*self.tell(), "  If so: ", Role.COMMAND(f"thread close {self.subject}"))
        return self.tell()

    def fields(self) -> dict[str, object]:
        return {
            "focus": _spelt(self.focus),
            "attitude": _spelt(self.attitude),
            "subject": self.subject,
            "meaning": self.meaning,
        }


class Twisted(Event, frozen=True, tag="twist"):
    kind = EventKind.MOVE
    is_roll = True
    in_story = False

    twist: Twist

    def tell(self) -> list[Line]:
        return [self.twist.tell()]

    def answer(self, game: Game) -> list[Line]:
        return [self.twist.advise()]

    def tips(self, game: Game) -> list[Tip]:
        return [tips.TWIST]

    def fields(self) -> dict[str, object]:
        return {"twist": self.twist.fields()}

    def lonelog(self) -> list[Notation]:
        return [self.twist.lonelog()]

    def repeat(self, context: RollContext) -> "Twisted":
        return Twisted(draw_twist(context))


@Command("twist", (), "Draw a twist now, without waiting for the dice to bring one", ("twist",))
def twist(context: Context) -> Twisted:
    return Twisted(draw_twist(context))


def draw_twist(context: RollContext) -> Twist:
    if not context.game.rules.focus:
        return Twist(draw_meaning(context))
    focus = Focus(context.dice.randint(1, 6))
    subjects = _subjects(focus, context.game)
    instead_of = None
    if not subjects and focus in _STAND_INS:
        instead_of, focus = focus, _STAND_INS[focus][0]
    attitude = context.dice.choice(list(_READINGS[focus]))
    subject = context.dice.choice(subjects) if subjects else _UNNAMED.get(focus)
    return Twist(draw_meaning(context), focus, attitude, subject, instead_of)


def _subjects(focus: Focus, game: Game) -> list[str]:
    match focus:
        case Focus.PROTAGONIST:
            return [character.name for character in by_weight(game.active(Side.PC))]
        case Focus.NPC_ACTION:
            return [character.name for character in by_weight(game.active(Side.NPC))]
        case Focus.THREAD:
            return [thread.name for thread in by_weight(game.open_threads)]
        case _:
            return []


def _spelt(member: Focus | Attitude | None) -> str | None:
    return member.name.lower().replace("_", " ") if member else None
