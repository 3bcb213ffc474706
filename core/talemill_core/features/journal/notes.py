"""The player's own words: notes, interpretations, and second thoughts about them."""

from talemill_core.dice.throw import Throw
from talemill_core.kernel.command import Command, Context
from talemill_core.kernel.erasing import is_purged
from talemill_core.kernel.event import Entry, Event, Ref
from talemill_core.kernel.game import Game, amended
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, needed, whole_number
from talemill_core.text.reply import Line, Role, line, paragraphs


class Noted(Event, frozen=True, tag="note"):
    wording_field = "text"
    typed_fields = ("text", "label")

    text: str
    throws: tuple[Throw, ...] = ()

    def _show_throws(self) -> list[Line]:
        return [told for throw in self.throws for told in throw.tell()]

    def tell(self) -> list[Line]:
        return paragraphs((), self.text) + self._show_throws()

    def answer(self, game: Game) -> list[Line]:
        return self.tell() if self.throws else [line("Noted.")]


class Interpreted(Noted, frozen=True, tag="=>"):
    def tell(self) -> list[Line]:
        return paragraphs(line(Role.FAINT("=> ")), self.text) + self._show_throws()


class Edited(Event, frozen=True, tag="edit"):
    housekeeping = True
    typed_fields = ("text", "former")

    target: int
    text: str
    former: str = ""  # kept for a group: a new question can turn an old answer on its head

    def apply(self, game: Game, entry: Entry) -> Game:
        if is_purged(self.text):
            return game
        if game.scene.entry == self.target:
            return game.but(scene=game.scene.but(setup=self.text))
        for character in game.cast.values():
            if character.note_entry == self.target:
                return game.but(cast=amended(game.cast, character.key, note=self.text))
        return game

    def needs(self) -> list[Ref]:
        return [Ref("entry", self.target)]

    def tell(self) -> list[Line]:
        if not self.former:
            return [line(f"Reworded #{self.target}.")]
        return [
            line(
                f"Reworded #{self.target}: ",
                Role.STRUCK(f"“{self.former}”"),
                " is now ",
                Role.TEXT(f"“{self.text}”"),
            )
        ]

    def answer(self, game: Game) -> list[Line]:
        return paragraphs(line(f"#{self.target} now reads: "), self.text)


def entry_numbered(context: Context, word: str, example: str) -> Entry:
    wanted = whole_number(word)
    if wanted is None:
        raise Refusal(f"Name the entry by its number in the `log`, as in `{example}`.")
    if not 1 <= wanted <= context.ledger.last_id:
        raise Refusal(f"There is no entry #{wanted}: the `log` ends at #{context.ledger.last_id}.")
    return next(context.archive.forward(wanted))


@Command(
    "note",
    ": TEXT",
    "Write in the journal",
    ("note: Smoke rises over Ravenhall.", "note: The patrol is [[2d6]] strong."),
    detail="Dice in double brackets are rolled. At the prompt, Alt-Enter starts a new line, and "
    "`note` alone opens your editor.",
    multiline=True,
)
def note(context: Context, rest: str) -> Noted:
    return Noted(*context.roller.expand(needed(after_colon(rest), "note: Smoke on the horizon.")))


@Command(
    "=>",
    "TEXT",
    "Say what the last result means",
    ("=> Patrols hunt the villagers with nets.",),
    aliases=("->",),
    multiline=True,
)
def interpret(context: Context, rest: str) -> Interpreted:
    return Interpreted(*context.roller.expand(needed(after_colon(rest), "=> It is a trap.")))
