"""How scenes start and end, and how chaos moves."""

from enum import IntEnum

from talemill_core.features.oracle import tips
from talemill_core.features.oracle.fate_roll import FateRoll
from talemill_core.kernel.event import Entry, Event, EventKind, Importance, Ref, SceneTitle, Tip
from talemill_core.kernel.game import MAX_CHAOS, Game, Scene, Side
from talemill_core.text.lonelog import Notation, meta_notes, notation
from talemill_core.text.reply import Line, Role, Span, line, roster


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
_SCENE_TIP = Tip(
    "scene",
    "Now ask what you don't know, as in `ask likely: is anyone here?`, and then `scene end`.",
)
_CHAOS_TIP = Tip(
    "chaos",
    "Chaos leans answers toward Yes and brings twists. `scene end +1` raises it, `-1` lowers it.",
)


class SceneStarted(Event, frozen=True, tag="scene"):
    kind = EventKind.OPENING
    importance = Importance.LANDMARK
    wording_field = "setup"
    typed_fields = ("setup",)

    number: int
    setup: str
    outcome: SceneOutcome
    roll: FateRoll
    alteration: str = ""  # one way in which an altered scene may differ

    @property
    def verdict(self) -> Span:
        return _OUTCOMES[self.outcome][0]

    def apply(self, game: Game, entry: Entry) -> Game:
        scene = Scene(self.number, self.setup, running=True, entry=entry.id)
        return game.but(scene=scene, premise=game.premise if game.premise.number else scene)

    def is_possible(self) -> bool:
        return self.number >= 1

    def creates(self) -> list[Ref]:
        return [Ref("scene", self.number)]

    def needs(self) -> list[Ref]:
        return [Ref("scene", self.number - 1)]

    def tell(self) -> list[Line]:
        title = line(Role.HEADING(f"Scene {self.number}: "), Role.TEXT(self.setup))
        told = line(*title, " → ", self.verdict, "  ") + self.roll.show_dice()
        return [told, self.roll.twist.tell()] if self.roll.twist else [told]

    def answer(self, game: Game) -> list[Line]:
        title = Role.HEADING(f"Scene {self.number}, ")
        twist = [self.roll.twist.advise()] if self.roll.twist else []
        told = line(title, self.verdict, "  ", *self.roll.show_dice())
        advice = _OUTCOMES[self.outcome][1]
        if self.alteration:
            advice = f"It is not quite as you imagined. Perhaps {self.alteration}."
        return [told, *twist, line(advice)]

    def tips(self, game: Game) -> list[Tip]:
        return [tips.TWIST] * bool(self.roll.twist) + [_SCENE_TIP]

    def asked(self) -> str:
        return self.setup

    def fields(self) -> dict[str, object]:
        return self.roll.fields() | {
            "outcome": self.outcome.name.lower(),
            "alteration": self.alteration or None,
        }

    def opens_scene(self) -> SceneTitle:
        return SceneTitle(self.number, self.setup, self.roll.chaos)

    def export_lines(self) -> list[Line]:
        """What the chapter's heading leaves to be said."""
        how = f": perhaps {self.alteration}" if self.alteration else ""
        check = line("The scene is ", self.verdict, f"{how}.  ", *self.roll.show_dice())
        return [check, self.roll.twist.tell()] if self.roll.twist else [check]

    def story(self) -> list[Line]:
        """Without this, the heading would pass for what happened."""
        if self.roll.twist:
            return [line(f"But first, {self.roll.twist.gist()}.")]
        return [line(f"But {self.alteration}.")] if self.alteration else []

    def lonelog(self) -> list[Notation]:
        verdict = self.verdict.text.capitalize()
        check = notation("d: Scene check {} -> {}", self.roll.show_dice(), verdict)
        return [check, *self.roll.lonelog_twist()]


class ChaosSet(Event, frozen=True, tag="chaos"):
    kind = EventKind.MOVE
    in_story = False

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

    def lonelog(self) -> list[Notation]:
        return meta_notes("note", self.tell())


class SceneEnded(Event, frozen=True, tag="end"):
    kind = EventKind.ENDING
    importance = Importance.LANDMARK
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
        lists = {
            "NPCs": [character.name for character in game.active(Side.NPC)],
            "Open threads": [thread.name for thread in game.open_threads],
            "Closed in this scene": closed,
        }
        return [*self.tell(), *(roster(title, names) for title, names in lists.items() if names)]

    def tips(self, game: Game) -> list[Tip]:
        return [] if self.implied else [_CHAOS_TIP]

    def fields(self) -> dict[str, object]:
        return {"travelled": [], "visitor": None}  # unless its aftermath says otherwise

    def story(self) -> list[Line]:
        return [line(Role.TEXT(self.summary))] if self.summary else []


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
