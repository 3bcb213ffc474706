"""Asking the oracle: yes-or-no questions, open ones, and the odds."""

from functools import cache

from talemill_core.features.oracle import fate, tips
from talemill_core.features.oracle.bare_questions import is_plainly_open
from talemill_core.features.oracle.fate_roll import FateRoll, roll_fate
from talemill_core.features.oracle.meanings import Meaning, draw_meaning, show_meaning
from talemill_core.features.oracle.odds_words import (
    ODDS_ALONE,
    ODDS_OF_QUESTION,
)
from talemill_core.kernel.arguments import PROSE, REAL_DICE, Argument, ArgumentKind
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Event, EventKind, Importance, RollContext, Tip
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, notation
from talemill_core.text.parsing import (
    around_colon,
    whole_number,
)
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, Role, Span, bar, line, prose
from talemill_core.text.strings import fold

_EITHER_OR = Regex(r" or (?!(not|no|so|more|less|two|something|anything|what)\b)")

# Questions that another command answers better.
_POINTERS = {
    Regex(r"\bwh.*\b(name|called)\b"): "for a name: `name`",
    Regex(r"^where (am i|are we)\W*$"): "for where you stand: `status`",
    Regex(r"\b(say|saying|said) (of|about) (us|me)\b"): "for the talk here: `listen`",
    Regex(r"\bheard (of|about) (us|me)\b"): "for your reputation: `rumor check`",
}


def _pointer(question: str) -> Line:
    opening = fold(question[:200])
    for pattern, text in _POINTERS.items():
        if pattern.search(opening):
            return prose(f"  ({text})", Role.FAINT)
    return ()


@cache
def _verdict(answer: fate.Answer) -> Span:
    words = answer.words.capitalize() + ("…" if answer.is_qualified else ".")
    return Span(words, Role.YES if answer.is_yes else Role.NO)


@cache
def _after_question(answer: fate.Answer) -> Line:
    return line(" → ", _verdict(answer), "  ")


class Asked(Event, frozen=True, tag="ask"):
    kind = EventKind.QUESTION
    importance = Importance.NOTABLE
    is_roll = True
    wording_field = "question"
    typed_fields = ("question",)

    question: str
    roll: FateRoll

    @property
    def verdict(self) -> Span:
        return _verdict(self.roll.answer)

    def tell(self) -> list[Line]:
        return self._told_with(self.roll.show_dice())

    def tell_without_dice(self) -> list[Line]:
        return self._told_with(self.roll.show_terms())

    def _told_with(self, workings: Line) -> list[Line]:
        told = line(Role.TEXT(self.question)) + _after_question(self.roll.answer) + workings
        return [told, self.roll.twist.tell()] if self.roll.twist else [told]

    def answer(self, game: Game) -> list[Line]:
        told = line(self.verdict, "  ") + self.roll.show_dice()
        if fold(self.question).startswith(("who ", "what ", "why ", "how ", "which ", "where ")):
            told += prose("  (not yes or no? Use `open`)", Role.FAINT)
        elif _EITHER_OR.search(fold(self.question)):
            told += prose("  (to choose between them: `pick THIS, THAT`)", Role.FAINT)
        told += _pointer(self.question)
        return [told, self.roll.twist.advise()] if self.roll.twist else [told]

    def tips(self, game: Game) -> list[Tip]:
        met = [tips.DICE, tips.QUALIFIED] if self.roll.answer.is_qualified else [tips.DICE]
        return [*met, tips.TWIST] if self.roll.twist else met

    def asked(self) -> str:
        return self.question

    def fields(self) -> dict[str, object]:
        return self.roll.fields() | {
            "answer": self.roll.answer.words,
            "odds": self.roll.odds,
            "question": self.question,
        }

    def story(self) -> list[Line]:
        gap = " " if self.question.endswith(("?", "？")) else " — "
        return [line(Role.TEXT(self.question), gap, self.verdict)]

    def lonelog(self) -> list[Notation]:
        return [
            notation("? {} ({})", self.question, fate.ODDS[self.roll.odds]),
            notation("-> {} ({})", self._lonelog_answer(), self.roll.show_dice()),
            *self.roll.lonelog_twist(),
        ]

    def lonelog_story(self) -> list[Notation]:
        return [notation("? {}", self.question), notation("-> {}", self._lonelog_answer())]

    def _lonelog_answer(self) -> str:
        words = self.roll.answer.words.capitalize()
        return f"{words}..." if self.roll.answer.is_qualified else words

    def repeat(self, context: RollContext) -> "Asked":
        return Asked(self.question, roll_fate(context, self.roll.odds, None))


class Opened(Event, frozen=True, tag="open"):
    kind = EventKind.QUESTION
    is_roll = True
    awaits_answer = True  # pictures alone mean nothing to a reader
    wording_field = "question"
    typed_fields = ("question",)

    question: str
    meaning: Meaning

    def tell(self) -> list[Line]:
        return [line(Role.TEXT(self.question or "A spark"), " → ") + show_meaning(self.meaning)]

    def answer(self, game: Game) -> list[Line]:
        return [line(*show_meaning(self.meaning), *_pointer(self.question))]

    def tips(self, game: Game) -> list[Tip]:
        return [tips.PICTURES]

    def asked(self) -> str:
        return self.question

    def fields(self) -> dict[str, object]:
        return {"meaning": self.meaning}

    def story(self) -> list[Line]:
        pictures = Role.FAINT(f" ({' + '.join(self.meaning)})")
        return [line(Role.TEXT(self.question), pictures)] if self.question else []

    def lonelog(self) -> list[Notation]:
        asked = [notation("? {}", self.question)] if self.question else []
        return [*asked, notation("gen: Meaning -> {}", show_meaning(self.meaning))]

    def lonelog_story(self) -> list[Notation]:
        return self.lonelog()

    def repeat(self, context: RollContext) -> "Opened":
        return Opened(self.question, draw_meaning(context, len(self.meaning)))


_QUESTION = PROSE.but(label="QUESTION", after_colon=True)


@Command(
    "ask",
    (ODDS_OF_QUESTION, _QUESTION, REAL_DICE),
    "Ask a yes-or-no question",
    (
        "ask very likely: is Hagar here?",
        "ask: is it locked?",
        "ask -2: does the guard sleep?",
        "ask Is it locked? (Very Unlikely)",
        "ask very likely: is it so? dice: 5 4 3 4 6 4 1",
    ),
    detail="Phrase it so that Yes is the most interesting answer, which may not be the kindest. "
    "The odds are no way, very unlikely, unlikely, 50/50 (the default), likely, very likely and "
    "sure thing, or -3 to +3. In the reply, the hand of five is in brackets and the two twist dice "
    "follow the dot. To use real dice, end with dice: and their faces. With no odds, a question "
    "such as who or how many is answered as `open` would.",
)
def ask(context: Context, odds: int | None, question: str, real_dice: str | None) -> Asked | Opened:
    if odds is None and real_dice is None and is_plainly_open(question):
        return Opened(question, draw_meaning(context, 2))
    return Asked(question, roll_fate(context, odds or 0, real_dice))


def _split_count(game: Game, rest: str) -> tuple[str, str]:
    head, question = around_colon(rest)
    if head == rest:
        head, _, question = rest.partition(" ")
        head = head if head in ("1", "2") else ""
    return ("", rest) if whole_number(head) is None else (head, question)


def _read_count(context: Context, text: str) -> int:
    if (count := whole_number(text)) not in (1, 2):
        raise Refusal("An open question draws two pictures, or one with `open 1: …`.")
    return count or 2


@Command(
    "open",
    (
        Argument("1", ArgumentKind.WORD, _split_count, _read_count, optional=True),
        _QUESTION.but(optional=True),
        REAL_DICE,
    ),
    "Ask an open question, and get two pictures to interpret",
    ("open: what did Dykhor steal?", "open 1: what is the weather doing?"),
    detail="Say what you make of them with `=> TEXT`.",
)
def open_question(
    context: Context, count: int | None, question: str, real_dice: str | None
) -> Opened:
    if real_dice is not None:
        raise Refusal("An open question draws pictures, so it takes no dice.")
    return Opened(question, draw_meaning(context, count or 2))


@Command(
    "odds",
    (ODDS_ALONE,),
    "Show the exact chance of each answer, at today's chaos",
    ("odds very likely", "odds"),
    access=Access.LOOK,
)
def show_odds(context: Context, odds: int | None) -> Reply:
    game, modifier = context.game, odds or 0
    chances = {answer.words: float(p) for answer, p in fate.chances(modifier, game).items()}
    twist_chance = fate.twist_chance(game)
    heading = line(
        Role.HEADING(f"{fate.chance_of_yes(modifier, game):.1%} Yes"),
        f" at {fate.ODDS[modifier]}, chaos {game.chaos}: {fate.pool_size(modifier, game)} dice,"
        f" {twist_chance:.1%} twist",
    )
    bars = [bar(answer.capitalize(), chance) for answer, chance in chances.items()]
    return Reply([heading, *bars], {"chances": chances, "twist_chance": twist_chance})
