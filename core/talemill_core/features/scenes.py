"""Scenes, and the chaos that rises and falls between them."""

import re
from enum import IntEnum

from talemill_core.features.oracle.fate_roll import FateRoll, roll_fate
from talemill_core.kernel.command import Access, Command, Context, choices
from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.game import MAX_CHAOS, Game, Scene, Side
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    around_colon,
    needed,
    take_real_dice,
    whole_number,
)
from talemill_core.text.reply import Line, Reply, Role, Span, line, prose, roster
from talemill_core.text.strings import ascii_punctuation, fold, quote, shorten

_SHIFTS = {"": 0, "same": 0, "chaotic": 1, "up": 1, "controlled": -1, "down": -1}
_SHIFTS |= {"in control": -1, "out of control": 1}
_NOT_A_SETUP = re.compile(r"list|status|help|show|summary|undo|(rename|edit)\b.*")
_SUMMARY_AND_SHIFT = re.compile(r"(.*[^ ,])[ ,]+([+-]1)")
_MISTYPED_END = re.compile(r"(edn|ned|en|ed|emd|ends|endd|close|done|over)( \S{1,2}| c\w+)?(:.*)?")


class SceneOutcome(IntEnum):
    EXPECTED = 0
    ALTERED = 1
    INTERRUPT = 2


_OUTCOMES = {
    SceneOutcome.EXPECTED: (Role.YES("as expected"), "Play it as you imagined it."),
    SceneOutcome.ALTERED: (Role.NO("altered"), "Play the next most logical scene instead."),
    SceneOutcome.INTERRUPT: (
        Role.ALERT("interrupted"),
        "Play a wholly new scene, framed by the twist.",
    ),
}


class SceneStarted(Event, frozen=True, tag="scene"):
    wording_field = "setup"
    typed_fields = ("setup",)

    number: int
    setup: str
    outcome: SceneOutcome
    roll: FateRoll

    @property
    def verdict(self) -> Span:
        return _OUTCOMES[self.outcome][0]

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(scene=Scene(self.number, self.setup, running=True, entry=entry.id))

    def is_possible(self) -> bool:
        return self.number >= 1

    def creates(self) -> list[Ref]:
        return [Ref("scene", self.number)]

    def needs(self) -> list[Ref]:
        return [Ref("scene", self.number - 1)]

    def tell(self) -> list[Line]:
        title = line(Role.HEADING(f"Scene {self.number}: "), Role.TEXT(self.setup))
        told = line(*title, " → ", self.verdict, "  ", *self.roll.show_dice())
        return [told, self.roll.twist.tell()] if self.roll.twist else [told]

    def answer(self, game: Game) -> list[Line]:
        title = Role.HEADING(f"Scene {self.number}, ")
        twist = [self.roll.twist.advise()] if self.roll.twist else []
        told = line(title, self.verdict, "  ", *self.roll.show_dice())
        return [told, *twist, line(_OUTCOMES[self.outcome][1])]

    def asked(self) -> str:
        return self.setup

    def fields(self) -> dict[str, object]:
        return self.roll.fields() | {"outcome": self.outcome.name.lower()}


class ChaosSet(Event, frozen=True, tag="chaos"):
    before: int
    after: int
    stopped: bool = False  # the step would have gone past the end

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(chaos=self.after)

    def is_possible(self) -> bool:
        return 0 <= self.before <= MAX_CHAOS and 0 <= self.after <= MAX_CHAOS

    def tell(self) -> list[Line]:
        verb = {1: "rises to", 0: "stays at", -1: "falls to"}[_sign(self.after - self.before)]
        limit = f", its {'highest' if self.after else 'lowest'}" if self.stopped else ""
        return [line(f"Chaos {verb} ", Role.ANSWER(str(self.after)), f"{limit}.")]


class SceneEnded(Event, frozen=True, tag="end"):
    wording_field = "summary"
    typed_fields = ("summary",)

    number: int
    summary: str
    chaos: ChaosSet
    implied: bool = False  # by the start of the next

    def apply(self, game: Game, entry: Entry) -> Game:
        return game.but(scene=game.scene.but(running=False), chaos=self.chaos.after)

    def needs(self) -> list[Ref]:
        return [Ref("scene", self.number)]

    def tell(self) -> list[Line]:
        stop = "" if self.summary.endswith((".", "!", "?", "…", "”", '"')) else "."
        summary = line(": ", Role.TEXT(self.summary)) if self.summary else ()
        title = Role.HEADING(f"Scene {self.number} ends")
        return [line(title, *summary, f"{stop} ", *self.chaos.tell()[0])]

    def answer(self, game: Game) -> list[Line]:
        if self.implied:
            return self.tell()
        closed = [one.name for one in game.threads.values() if one.closed_in == self.number]
        return [
            *self.tell(),
            roster("NPCs", [character.name for character in game.active(Side.NPC)]),
            roster("Open threads", [thread.name for thread in game.open_threads]),
            roster("Closed in this scene", closed),
        ]


def show_scene(game: Game) -> Line:
    scene = game.scene
    chaos = Role.FAINT(f"  chaos {game.chaos}")
    if not scene.number:
        return line("No scene yet.", chaos)
    title = Role.HEADING(f"Scene {scene.number}{'' if scene.running else ' (ended)'}: ")
    return line(title, Role.TEXT(shorten(scene.setup, 200)), chaos)


@Command(
    "scene",
    ": SETUP",
    "Start a scene, and find out whether it goes as you imagine",
    ("scene: Strold returns to Ravenhall", "scene: a night in the marsh dice: 1 5 5 6 4"),
    detail="Any Yes is the scene you expected, any No alters it, and a twist interrupts it with a "
    "new one. A scene that is still running ends first, with chaos unchanged.",
    aliases=("scene start", "new scene", "next scene"),
)
def start_scene(context: Context, rest: str) -> list[Event]:
    if _MISTYPED_END.fullmatch(fold(rest)):
        raise Refusal(f"Did you mean `scene end`? To start a scene, say `scene: {rest}`.")
    if _NOT_A_SETUP.fullmatch(fold(rest)):
        raise Refusal(
            "`recap` lists the scenes, and `edit` rewords one. To start one: `scene: SETUP`"
        )
    scene = context.game.scene
    setup, real_dice = take_real_dice(after_colon(re.sub(rf"^{scene.number + 1} ?: ?", "", rest)))
    needed(setup or real_dice or "", "scene: Strold returns to Ravenhall")
    roll = roll_fate(context, 0, real_dice)
    imagined = SceneOutcome.EXPECTED if roll.answer.is_yes else SceneOutcome.ALTERED
    started = SceneStarted(
        scene.number + 1, setup, SceneOutcome.INTERRUPT if roll.twist else imagined, roll
    )
    if scene.running:
        return [SceneEnded(scene.number, "", _step(context.game, 0), implied=True), started]
    return [started]


@Command(
    "scene end",
    "[+1|-1|0][: SUMMARY]",
    "End the scene, and move chaos",
    ("scene end +1", "scene end controlled: Strold slips away unseen", "scene end"),
    detail="Chaos rises (+1, or chaotic) if events ran away from the player characters, and falls "
    "(-1, or controlled) if they were in control. Left out, it stays.",
    aliases=("end scene",),
    completes=(choices(chaotic="chaos +1", controlled="chaos -1", same="chaos stays"),),
)
def end_scene(context: Context, rest: str) -> SceneEnded:
    scene = context.game.scene
    if not scene.running:
        raise Refusal("No scene is running. Start one: `scene: SETUP`.")
    rest = re.sub(r"(?i)^[, ]*(chaos (?=.))?", "", rest)
    word, summary = around_colon(rest)
    if _shift(word) is None:
        word, _, summary = rest.partition(" ")
    elif not word and _shift(summary) is not None:
        word, summary = summary, ""
    elif not word and (late := _SUMMARY_AND_SHIFT.fullmatch(ascii_punctuation(summary))):
        word, summary = late[2], summary[: late.end(1)]
    shift = _shift(word)
    if shift is None:
        raise Refusal(
            f"A scene moves chaos by +1 (chaotic), -1 (controlled) or 0, not {quote(word)}. "
            "A summary follows a colon: `scene end +1: SUMMARY`."
        )
    return SceneEnded(scene.number, summary, _step(context.game, shift))


@Command("chaos", "", "Show the chaos factor", ("chaos",), access=Access.LOOK)
def show_chaos(context: Context, _: str) -> Reply:
    chaos = context.game.chaos
    return Reply([prose(f"Chaos is {chaos}, of {MAX_CHAOS}.")], {"chaos": chaos})


@Command(
    "chaos",
    "LEVEL|+1|-1",
    "Set the chaos factor, or step it",
    ("chaos 2", "chaos +1"),
    detail="Chaos runs from 0 to 4. It leans every question toward Yes, and brings more twists.",
)
def set_chaos(context: Context, rest: str) -> ChaosSet:
    word = after_colon(rest)
    number = whole_number(word)
    if number is None:
        if fold(word) in ("up", "down"):
            return _step(context.game, _SHIFTS[fold(word)])
    elif ascii_punctuation(word[0]) in "+-":
        return _step(context.game, number)
    elif 0 <= number <= MAX_CHAOS:
        return ChaosSet(context.game.chaos, number)
    raise Refusal(f"Chaos runs from 0 to {MAX_CHAOS}: say `chaos 2`, or step it with `chaos +1`.")


def _shift(word: str) -> int | None:
    number = whole_number(word)
    return number if number in (-1, 0, 1) else _SHIFTS.get(fold(word))


def _step(game: Game, shift: int) -> ChaosSet:
    after = min(max(game.chaos + shift, 0), MAX_CHAOS)
    return ChaosSet(game.chaos, after, stopped=after != game.chaos + shift)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
