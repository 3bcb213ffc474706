"""Finding the odds in a question. Odds that can't be read are refused, never taken for 50/50."""

import re
from collections.abc import Iterator

from talemill_core.features.oracle.fate import ODDS, chance_of_yes, pool_size
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, whole_number
from talemill_core.text.strings import ascii_punctuation, fold, listed, nearest, quote

_SPELLINGS = {name: odds for odds, name in ODDS.items()} | {
    "likely": 1,
    "unlikely": -1,
    "even": 0,
    "even odds": 0,
    "fifty fifty": 0,
    "fifty/fifty": 0,
    "50 50": 0,
}
_OPENS_QUESTION = re.compile(
    r"(am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must"
    r"|cannot|won't|can't|shan't|ain't)(n't)?(?![\w'-])"
)
_CLOSING_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]](?:(\?)|\.)?$")
_SOUNDS_LIKE_ODDS = re.compile(
    r"\b((un)?likely|(im)?(probabl|possibl)[ey]|maybe|perhaps|doubtful|certain(ly)?$)|%"
)
_LONGEST = 3  # words


def known_odds(words: str) -> int | None:
    number = whole_number(words)
    if number is not None:
        return number if number in ODDS else None
    return _SPELLINGS.get(re.sub(r" ?/ ?", "/", re.sub(r"[-_ ]+", " ", fold(words))).strip(" ,"))


def read_odds(words: str) -> int:
    odds = known_odds(words)
    if odds is not None:
        return odds
    if whole_number(words) is not None:
        raise Refusal(f"Odds run from -3 to +3, so {quote(words)} is too far.")
    meant = nearest(words, _SPELLINGS)
    advice = f"Did you mean “{meant}:”?" if meant else f"They are {listed(ODDS.values())}."
    raise Refusal(f"{quote(words)} are not odds that I know. {advice} For 50/50, start `ask:`")


def odds_and_question(rest: str) -> tuple[int, str]:
    before, question = _leading_odds(rest)
    question, after = _closing_odds(question)
    if before is not None and after is not None and before != after:
        raise Refusal(f"That gives two odds, {ODDS[before]} and {ODDS[after]}. Keep one.")
    return before or after or 0, question


def _complete_odds(context: CompletionContext) -> Iterator[Choice]:
    for odds, name in reversed(ODDS.items()):
        yield Choice(name, f"{chance_of_yes(odds, context.game):.0%} Yes")


def _leading_odds(rest: str) -> tuple[int | None, str]:
    text = after_colon(rest)
    head, tail = around_colon(text)
    if head != text and "?" not in head and _could_be_odds(head):
        # After `ask:` the odds have been passed over, unless they plainly follow.
        is_question = text != rest and known_odds(head) is None and not _resembles_odds(head)
        return (None, text) if is_question else (read_odds(head), tail)
    words = text.split()
    for length in range(1, min(_LONGEST + 1, len(words))):
        head = " ".join(words[:length])
        if _OPENS_QUESTION.match(fold(words[length])) and _could_be_odds(head):
            guessing = text == rest and _SOUNDS_LIKE_ODDS.search(fold(head))
            if known_odds(head) is not None or _resembles_odds(head) or guessing:
                return read_odds(head), " ".join(words[length:])
            break
    return (known_odds(text), "") if known_odds(text) is not None else (None, text)


def _closing_odds(question: str) -> tuple[str, int | None]:
    match = _CLOSING_BRACKETS.search(question)
    if not match:
        asked, mark, words = question.rpartition("?")
        words = re.sub(r"(?i)^[ ,]*(odds:?)? *|\.$", "", words)
        if mark and (known_odds(words) is not None or _resembles_odds(words)):
            return asked + mark, read_odds(words)
        return question, None
    words, before = match[1].strip(), question[: match.start()].rstrip()
    follows_question = ascii_punctuation(before).endswith("?") and _could_be_odds(words)
    if follows_question or known_odds(words) is not None or _resembles_odds(words):
        return before + (match[2] or ""), read_odds(words)
    return question, None


def _could_be_odds(words: str) -> bool:
    return 0 < len(words.split()) <= _LONGEST and not _OPENS_QUESTION.match(fold(words))


def _resembles_odds(words: str) -> bool:
    signed = ascii_punctuation(words[:1]) in ("+", "-") and whole_number(words) is not None
    # `Sven is here?` is one letter from `even`, and `Lily is here?` two from `likely`.
    return signed or (len(words) > 4 and nearest(words, _SPELLINGS, cutoff=0.8) is not None)


def _split(game: Game, rest: str) -> tuple[str, str]:
    odds, question = odds_and_question(rest)
    return ODDS[odds], question


def _forecast(game: Game, words: str) -> str:
    odds = read_odds(words)
    chance = f"{pool_size(odds, game)} dice, {chance_of_yes(odds, game):.0%} Yes"
    return f"{ODDS[odds]}: {chance} · chaos {game.chaos}"


ODDS_ALONE = Argument(
    "ODDS",
    ArgumentKind.WORD,
    lambda _, rest: (after_colon(rest).rstrip(":?"), ""),
    lambda _, words: read_odds(words),
    _complete_odds,
    optional=True,
)
ODDS_OF_QUESTION = ODDS_ALONE.but(split=_split, forecast=_forecast)
