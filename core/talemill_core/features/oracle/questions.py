"""Asking the oracle: yes-or-no questions, open ones, and the odds."""

from talemill_core.features.oracle import fate
from talemill_core.features.oracle.fate_roll import FateRoll, roll_fate
from talemill_core.features.oracle.meanings import Meaning, draw_meaning, show_meaning
from talemill_core.features.oracle.odds_words import complete_odds, odds_and_question, read_odds
from talemill_core.kernel.command import Access, Command, Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    around_colon,
    needed,
    take_real_dice,
    whole_number,
)
from talemill_core.text.reply import Line, Reply, Role, Span, bar, line, prose
from talemill_core.text.strings import fold


class Asked(Event, frozen=True, tag="ask"):
    wording_field = "question"
    typed_fields = ("question",)

    question: str
    roll: FateRoll

    @property
    def verdict(self) -> Span:
        answer = self.roll.answer
        words = answer.words.capitalize() + ("…" if "," in answer.words else ".")
        return Span(words, Role.YES if answer.is_yes else Role.NO)

    def tell(self) -> list[Line]:
        told = line(Role.TEXT(self.question), " → ", self.verdict, "  ", *self.roll.show_dice())
        return [told, self.roll.twist.tell()] if self.roll.twist else [told]

    def answer(self, game: Game) -> list[Line]:
        told = line(self.verdict, "  ", *self.roll.show_dice())
        if fold(self.question).startswith(("who ", "what ", "why ", "how ", "which ", "where ")):
            told = line(*told, *prose("  (not yes or no? Use `open`)", Role.FAINT))
        return [told, self.roll.twist.advise()] if self.roll.twist else [told]

    def asked(self) -> str:
        return self.question

    def fields(self) -> dict[str, object]:
        return self.roll.fields() | {
            "answer": self.roll.answer.words,
            "odds": self.roll.odds,
            "question": self.question,
        }

    def again(self) -> str:
        return f"ask {self.roll.odds}: {self.question}"


class Opened(Event, frozen=True, tag="open"):
    wording_field = "question"
    typed_fields = ("question",)

    question: str
    meaning: Meaning

    def tell(self) -> list[Line]:
        return [line(Role.TEXT(self.question or "A spark"), " → ", *show_meaning(self.meaning))]

    def answer(self, game: Game) -> list[Line]:
        return [show_meaning(self.meaning)]

    def asked(self) -> str:
        return self.question

    def fields(self) -> dict[str, object]:
        return {"meaning": self.meaning}

    def again(self) -> str:
        return f"open {len(self.meaning)}: {self.question}"


@Command(
    "ask",
    "[ODDS]: QUESTION",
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
    "follow the dot. To use real dice, end with dice: and their faces.",
    completes=(complete_odds,),
)
def ask(context: Context, rest: str) -> Asked:
    rest, real_dice = take_real_dice(rest)
    odds, question = odds_and_question(rest)
    needed(question, f"ask {fate.ODDS[odds]}: is the door locked?")
    return Asked(question, roll_fate(context, odds, real_dice))


@Command(
    "open",
    "[1]: QUESTION",
    "Ask an open question, and get two pictures to interpret",
    ("open: what did Dykhor steal?", "open 1: what is the weather doing?"),
    detail="Say what you make of them with `=> TEXT`.",
)
def open_question(context: Context, rest: str) -> Opened:
    if take_real_dice(rest)[1] is not None:
        raise Refusal("An open question draws pictures, so it takes no dice.")
    head, question = around_colon(rest)
    if head == rest:
        head, _, question = rest.partition(" ")
        head = head if head in ("1", "2") else ""
    count = whole_number(head)
    if count is None:
        return Opened(after_colon(rest), draw_meaning(context))
    if count not in (1, 2):
        raise Refusal("An open question draws two pictures, or one with `open 1: …`.")
    return Opened(question, draw_meaning(context, count))


@Command(
    "odds",
    "[ODDS]",
    "Show the exact chance of each answer, at today's chaos",
    ("odds very likely", "odds"),
    access=Access.LOOK,
    completes=(complete_odds,),
)
def odds(context: Context, rest: str) -> Reply:
    game = context.game
    words = after_colon(rest).rstrip(":?")
    modifier = read_odds(words) if words else 0
    chances = {answer.words: float(p) for answer, p in fate.chances(modifier, game).items()}
    twist_chance = fate.twist_chance(game.chaos)
    heading = line(
        Role.HEADING(f"{fate.chance_of_yes(modifier, game):.1%} Yes"),
        f" at {fate.ODDS[modifier]}, chaos {game.chaos}: {fate.pool_size(modifier, game)} dice,"
        f" {twist_chance:.1%} twist",
    )
    bars = [bar(answer.capitalize(), chance) for answer, chance in chances.items()]
    return Reply([heading, *bars], {"chances": chances, "twist_chance": twist_chance})
