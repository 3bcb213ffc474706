"""Speaking or acting for an NPC."""

import re
from collections.abc import Iterable

from talemill_core.dice.rolling import Roller
from talemill_core.features.cast.names import ANY_CHARACTER, cast_by_name, require_player
from talemill_core.features.journal.notes import Noted
from talemill_core.kernel.arguments import LINES
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import EventKind, Ref
from talemill_core.kernel.game import Character, Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import fold_name, matches, name_and_text, near_name, pick
from talemill_core.text.reply import Line, Role, line, paragraphs
from talemill_core.text.strings import MAX_NAME, ascii_punctuation, fold, quote, to_type

_JOINING_WORDS = ("the", "a", "an", "of", "and", "in", "from", "to")
_HOW = "Put a colon after the name: `as NAME: TEXT`"


class Spoke(Noted, frozen=True, tag="as"):
    kind = EventKind.POST

    key: int = 0
    name: str = ""

    def needs(self) -> list[Ref]:
        return [Ref("character", self.key)]

    def speaker(self) -> str:
        return self.name

    def tell(self) -> list[Line]:
        return (
            paragraphs(line(Role.FAINT("as "), Role.NAME(self.name), ": "), self.text)
            + self.workings()
        )

    def answer(self, game: Game) -> list[Line]:
        return (
            self.tell()
            if self.throws
            else [line("Noted, in the voice of ", Role.NAME(self.name), ".")]
        )


def _split_speech(game: Game, rest: str) -> tuple[str, str]:
    """`Hagar: Get out`, and also `Hagar, get out`, `Hagar says "Get out"` and `Hagar Get out`."""
    cast, opening = cast_by_name(game), ascii_punctuation(rest[: MAX_NAME + 2])
    if ":" in opening:
        name, text = name_and_text(rest, cast)
        if matches(name, cast) or not re.search(r'[",.!?\n]', ascii_punctuation(name)):
            return name, text
    end = _end_of_name(opening, cast)
    text = re.sub(r'^(?:,| says(?=,| ["“]),?| [-–—] )', "", rest[end:])
    return rest[:end], text.strip()


def _end_of_name(text: str, names: Iterable[str]) -> int:
    """In `Hagar the door is shut`, "the" is not the start of "the innkeeper"."""
    padded, end = [f" {fold_name(name)} " for name in names], 0
    for word in re.finditer(r'[^\s,"]+', text):
        run = f" {fold(text[: word.end()])} "
        if not any(run in name for name in padded):
            break
        if fold(word[0]) not in _JOINING_WORDS:
            end = word.end()
    return end


def _find_speaker(context: Context, name: str) -> Character:
    cast = cast_by_name(context.game)
    if not name:
        raise Refusal(f"For whom? {_HOW}. Someone new needs `npc add NAME` first.")
    if not matches(name, cast):
        meant = near_name(name, cast)
        advice = f"Did you mean {quote(meant)}? If not, say" if meant else "Say"
        raise Refusal(
            f"Nobody in the cast is {quote(name)}. {advice} `npc add {to_type(name)}` first."
        )
    return pick(name, cast, "character")


@Command(
    "as",
    (ANY_CHARACTER.but(split=_split_speech, read=_find_speaker), LINES.but(after_colon=True)),
    "Speak or act for an NPC",
    ("as Hagar: Open the gate, or I will.",),
    detail="In chat, the colon may be left out.",
    needs_colon=True,
)
def speak(context: Context, character: Character, text: str) -> Spoke:
    require_player(context, character, "speak for them")
    return Spoke(*Roller(context.dice).expand(text), character.key, character.name)
