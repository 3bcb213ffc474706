"""A question typed with no `ask` or `open` before it, as the terminal allows."""

import re

from talemill_core.features.oracle.odds_words import (
    OPENS_QUESTION,
    has_closing_odds,
    starts_with_odds,
)
from talemill_core.kernel.command import Request
from talemill_core.kernel.context import Venue
from talemill_core.text.parsing import take_real_dice
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, fold

_OPEN_WORD = Regex(
    r"((and|so|but|then|now|ok|okay) )*(who|whom|whose|what|where|when|why|how|which)\b"
)
_MARK_NEAR_END = Regex(r"\?[\"']?(?: ?\([^()]*\))?(?: ?dice\b[\d ,:]*)?$")


def in_full(text: str, request: Request | None, venue: Venue) -> str | None:
    """`Help arrives?` is a question, though it starts like a command."""
    plain = fold(text)
    if venue is not Venue.TERMINAL or not plain.strip("? ") or plain.startswith('"'):
        return None
    if request and (
        " " in request.command.words or request.command.takes_prose or request.rest == "?"
    ):
        return None
    if plain.startswith("?"):
        text = text[1:].strip()
    elif not (_MARK_NEAR_END.search(plain) or starts_with_odds(text) or _ends_with_odds(text)):
        return None
    if _is_open(text):
        return f"open: {text}"
    # With no colon, doubtful odds are refused; but `ask` must not take a clause for odds.
    return (
        f"ask {text}"
        if ":" not in plain.partition("dice")[0] or starts_with_odds(text)
        else f"ask: {text}"
    )


def _ends_with_odds(text: str) -> bool:
    question = take_real_dice(text)[0]
    return bool(
        "?" in ascii_punctuation(text) or OPENS_QUESTION.match(fold(text))
    ) and has_closing_odds(question)


def is_plainly_open(text: str) -> bool:
    """Enough so to overrule `ask`. `When the bell rings is he there?` only starts like one."""
    first, _, others = fold(text).partition(" ")
    if not OPENS_QUESTION.match(others) and (
        first == "when" or re.match(r"(i|we|you|he|she|it|they|the|if|about)\b", others)
    ):
        return False
    return bool(_OPEN_WORD.match(first)) and _is_open(text)


def _is_open(text: str) -> bool:
    """The last clause that asks decides: `When I open it, does it creak?` is yes or no."""
    for clause in reversed(re.split(r"[,;.] | - ", fold(text))):
        is_aside = clause != fold(text) and re.match(r"\w+ (i|we|you|he|she|it|they)\b", clause)
        if _OPEN_WORD.match(clause) and not is_aside:
            return True
        if OPENS_QUESTION.match(clause):
            return False
    return False
