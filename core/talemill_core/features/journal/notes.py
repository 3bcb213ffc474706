"""The player's own words: notes and interpretations."""

from talemill_core.dice.rolling import Roller
from talemill_core.dice.throw import Throw
from talemill_core.kernel.arguments import LINES
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind, Importance
from talemill_core.kernel.game import Game
from talemill_core.text.lonelog import Notation
from talemill_core.text.reply import Line, Role, line, paragraphs

_ARROW = line(Role.FAINT("=> "))


class Noted(Event, frozen=True, tag="note"):
    kind = EventKind.PROSE
    importance = Importance.NOTABLE
    wording_field = "text"
    typed_fields = ("text", "label")

    text: str
    throws: tuple[Throw, ...] = ()

    def export_lines(self) -> list[Line]:
        return paragraphs((), self.text)

    def story(self) -> list[Line]:
        return self.export_lines()

    def lonelog(self) -> list[Notation]:
        return [throw.lonelog() for throw in self.throws]

    def lonelog_story(self) -> list[Notation]:
        return []

    def workings(self) -> list[Line]:
        return [told for throw in self.throws for told in throw.tell()]

    def tell(self) -> list[Line]:
        return paragraphs((), self.text) + self.workings()

    def answer(self, game: Game) -> list[Line]:
        return self.tell() if self.throws else [line("Noted.")]


class Interpreted(Noted, frozen=True, tag="=>"):
    kind = EventKind.INTERPRETATION

    def tell(self) -> list[Line]:
        return paragraphs(_ARROW, self.text) + self.workings()


@Command(
    "note",
    (LINES.but(after_colon=True),),
    "Write in the journal",
    ("note: Smoke rises over Ravenhall.", "note: The patrol is [[2d6]] strong."),
    detail="Dice in double brackets are rolled. At the prompt, Alt-Enter starts a new line, and "
    "`note` alone opens your editor.",
)
def note(context: Context, text: str) -> Noted:
    return Noted(*Roller(context.dice).expand(text))


@Command(
    "=>",
    (LINES,),
    "Say what the last result means",
    ("=> Patrols hunt the villagers with nets.",),
    aliases=("->",),
)
def interpret(context: Context, text: str) -> Interpreted:
    return Interpreted(*Roller(context.dice).expand(text))
