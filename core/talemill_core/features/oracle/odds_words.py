"""Finding the odds in a question. Odds that can't be read are refused, never taken for 50/50."""

import re
from collections.abc import Iterator

from talemill_core.features.oracle.fate import ODDS, chance_of_yes, pool_size
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.context import CompletionContext
from talemill_core.kernel.game import Game
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, around_colon, whole_number
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import ascii_punctuation, fold, listed, nearest, quote, tidy

# Beside Epic's own words, those of Mythic and of Ironsworn, and those of ordinary speech.
_OTHER_WORDS = {
    3: "certain, certainly, nearly certain, almost certain, almost certainly, a sure thing, "
    "near sure thing, has to be, extremely likely, definitely",
    2: "highly likely, very probable, very probably, most likely, vl",
    1: "likely, probable, probably, quite likely, pretty likely, fairly likely",
    0: "even, even odds, evens, fifty fifty, fifty/fifty, 50 50, maybe, unsure, toss up",
    -1: "unlikely, not likely, probably not, improbable, doubtful, pretty unlikely, "
    "quite unlikely, fairly unlikely, i doubt it",
    -2: "highly unlikely, very improbable, not very likely, long shot, vu",
    -3: "impossible, nearly impossible, almost impossible, small chance, slim chance, no chance, "
    "extremely unlikely",
}
_SPELLINGS = {name: odds for odds, name in ODDS.items()} | {
    name: odds for odds, names in _OTHER_WORDS.items() for name in names.split(", ")
}
_EPICS_WORDS = (*ODDS.values(), "likely", "unlikely", "even odds", "fifty fifty", "probably")
OPENS_QUESTION = Regex(
    r"(am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must"
    r"|cannot|won't|can't|shan't|ain't)(n't)?(?![\w'-])"
)
_OPENS_CLAUSE = Regex(
    r"(i|we|you|he|she|it|they|there|that|this|the|an?|my|our|his|her|their|some\w*|any\w*|every\w*"
    r"|nobody)('\w+)?$"
)
_BRACKETS = Regex(r"[(\[]([^()\[\]]{1,40})[)\]]")
_SOUNDS_LIKE_ODDS = Regex(
    r"\b((un)?likely|(im)?(probabl|possibl)[ey]|maybe|perhaps|doubtful|certain(ly)?$)|%"
)
_LABEL = Regex(r"^(?:with |at )?(?:odds(?: of| are)?:? ?)|^(?:at|with) |^@| odds$")
_CLAUSE_BREAK = Regex(r"[.,;:?!()\[\]]| -+ | /")
_LEAD_IN = Regex(r"^(?:(?:so|and|but|oracle|i'd say|i think|it's|seems) )+")
_CHANCE = Regex(r"(?:[0-9]{1,3} ?%|[0-9]{1,3}(?:/|[ -]in[ -])[0-9]{1,3})(?: chance)?(?: |$)")
_LONGEST = 3  # words
_UNCLEAR = "Put odds before a colon, as in `ask {}: …`. For 50/50, start `ask:`"


def known_odds(words: str) -> int | None:
    if len(words) > 40:
        return None
    bare = fold(words).strip(" ,.!")
    spaced = tidy(bare.replace("-", " ").replace("_", " "))
    spelt = spaced.replace(" /", "/").replace("/ ", "/")
    if spelt in _SPELLINGS:
        return _SPELLINGS[spelt]
    if (number := whole_number(bare)) is not None:
        return number if number in ODDS else None
    return known_odds(unlabelled) if (unlabelled := _LABEL.sub("", bare)) != bare else None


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
    is_settled = before is not None or after_colon(rest) != rest
    question, after = _closing_odds(question, is_settled=is_settled)
    if before is not None and after is not None and before != after:
        raise Refusal(f"That gives two odds, {ODDS[before]} and {ODDS[after]}. Keep one.")
    if before is None and after is None:
        return _odds_in_a_clause(question), question
    return before or after or 0, question


def _odds_in_a_clause(question: str) -> int:
    """`I shot it twice. Likely. Is it dead?` The question keeps its words."""
    clauses = [_LEAD_IN.sub("", one.strip()) for one in _CLAUSE_BREAK.split(fold(question))]
    for clause in clauses:
        chance = _CHANCE.match(clause)
        if chance and (chance.end() == len(clause) or OPENS_QUESTION.match(clause, chance.end())):
            raise Refusal(
                f"Odds are in words, not like {quote(chance[0].strip())}: "
                f"{listed(ODDS.values(), 'or')}. If it is part of the question, start `ask 50/50:`"
            )
    found = {known_odds(clause) for clause in clauses if not clause.isdigit()} - {None, 0}
    if len(found) > 1:
        raise Refusal("That gives two odds. Keep one, or start `ask 50/50:`")
    return next(iter(found), 0) or 0


def _complete_odds(context: CompletionContext) -> Iterator[Choice]:
    for odds, name in reversed(ODDS.items()):
        yield Choice(name, f"{chance_of_yes(odds, context.game):.0%} Yes")


def _leading_odds(rest: str) -> tuple[int | None, str]:
    text = after_colon(rest)
    after_bare_colon = text != rest
    if (bracketed := _BRACKETS.match(text)) and _is_meant_as_odds(bracketed[1]):
        return read_odds(bracketed[1]), after_colon(text[bracketed.end() :].strip())
    head, tail = around_colon(text)
    if fold(head) == "odds":
        return _leading_odds(tail)
    if head != text and "?" not in head and (_could_be_odds(head) or known_odds(head) is not None):
        # After `ask:` the odds have been passed over, unless they plainly follow.
        is_question = after_bare_colon and not _is_meant_as_odds(head)
        return (None, text) if is_question else (read_odds(head), tail)
    if known_odds(text) is not None:
        return known_odds(text), ""
    return _odds_without_colon(text.split(), is_settled=after_bare_colon) or (None, text)


def _odds_without_colon(words: list[str], *, is_settled: bool) -> tuple[int, str] | None:
    """They count if a question or a clause starts after them: `no way out of here?` has none."""
    doubtful = ""
    for length in range(min(_LONGEST + 1, len(words) - 1), 0, -1):
        head, later = " ".join(words[:length]), words[length:]
        is_set_apart = head.endswith((",", ";", ".")) or ascii_punctuation(later[0]) == "-"
        question = " ".join(later).lstrip("-–— ")
        if OPENS_QUESTION.match(fold(later[0])) and _could_be_odds(head):
            is_guess = not is_settled and _SOUNDS_LIKE_ODDS.search(fold(head))
            if _is_meant_as_odds(head) or is_guess:
                return read_odds(head), question
        elif known_odds(head) is not None:
            # `even the king` and `2 guards` are no odds.
            is_plain = fold(head) != "even" and not head.isdigit()
            starts_clause = _OPENS_CLAUSE.match(fold(later[0])) or later[0][0].isupper()
            if is_set_apart or (is_plain and starts_clause) or _is_signed(head):
                return read_odds(head.rstrip(";")), question
            doubtful = doubtful or (head if "likely" in fold(head) else "")
    if doubtful and not is_settled:
        raise Refusal(f"Is {quote(doubtful)} the odds? {_UNCLEAR.format(fold(doubtful))}")
    return None


def _closing_odds(question: str, *, is_settled: bool) -> tuple[str, int | None]:
    plain = ascii_punctuation(question)
    for found in reversed(list(_BRACKETS.finditer(question))[-1:]):
        before, after = question[: found.start()].rstrip(), question[found.end() :]
        words, comma, remark = found[1].partition(", ")
        if comma and known_odds(words) is not None and not words.isdigit():
            return f"{before} ({remark}){after}", known_odds(words)
        ends_line = after in ("", "?", ".")
        follows_question = (
            ends_line and plain[: len(before)].endswith("?") and _could_be_odds(found[1])
        )
        is_odds = _is_meant_as_odds(found[1]) and (ends_line or not found[1].isdigit())
        if follows_question or (is_odds and (ends_line or not is_settled)):
            return before + after.removeprefix("."), read_odds(found[1].strip())
    if (mark := plain.rfind("?") + 1) and (after := question[mark:].strip(" ,;-–—")):
        words, _, remark = after.partition(", ")
        if _is_meant_as_odds(words) or _is_unknown_odds(words):
            return f"{question[:mark]} {remark}".strip(), read_odds(words.rstrip("."))
    return _odds_before_the_mark(question, is_settled=is_settled)


def _odds_before_the_mark(question: str, *, is_settled: bool) -> tuple[str, int | None]:
    body = question.rstrip("?？. ")
    mark, words = "?" * ("?" in ascii_punctuation(question[len(body) :])), body.split(" ")
    for length in range(min(_LONGEST + 2, len(words) - 1), 0, -1):
        start, end = " ".join(words[:-length]), " ".join(words[-length:])
        is_set_apart = ascii_punctuation(start).endswith((",", ";", " -", ":"))
        is_marked = _is_signed(end) or bool(_LABEL.match(fold(end)) and "odds" in fold(end))
        if known_odds(end) is None or end.isdigit() or ascii_punctuation(end).startswith("- "):
            if is_set_apart and not is_settled and (_resembles_odds(end) or end.endswith("%")):
                read_odds(end)  # which refuses, with advice
        elif is_set_apart or (is_marked and not mark):
            return start.rstrip(",;:-–— ") + mark, known_odds(end)
        elif not is_settled and re.search("likely|50|^[-+]", fold(end)) and len(words) > length + 2:
            raise Refusal(f"Is {quote(end)} the odds? {_UNCLEAR.format(fold(end))}")
    return question, None


def has_closing_odds(text: str) -> bool:
    try:
        return _closing_odds(text, is_settled=False)[1] is not None
    except Refusal:
        return True


def speaks_of_odds(text: str) -> bool:
    """Whether some part of a sentence may have been meant as odds."""
    clauses = [one.strip() for one in _CLAUSE_BREAK.split(fold(text))]
    return bool(re.search(r"likely|odds|chance|%", fold(text))) or any(
        _is_meant_as_odds(one) or _is_unknown_odds(one) for one in clauses if one
    )


def starts_with_odds(text: str) -> bool:
    head, question = around_colon(text)
    return bool(question) and known_odds(head) is not None and not head.isdigit()


def _could_be_odds(words: str) -> bool:
    return 0 < len(words.split()) <= _LONGEST and not OPENS_QUESTION.match(fold(words))


def _is_meant_as_odds(words: str) -> bool:
    return known_odds(words) is not None or _resembles_odds(words)


def _is_unknown_odds(words: str) -> bool:
    return _could_be_odds(words) and _SOUNDS_LIKE_ODDS.search(fold(words)) is not None


def _is_signed(words: str) -> bool:
    return ascii_punctuation(words[:1]) in ("+", "-") and whole_number(words) is not None


def _resembles_odds(words: str) -> bool:
    # `Sven is here?` is one letter from `even`, and `Lily is here?` two from `likely`.
    is_near = 4 < len(words) <= 40 and nearest(words, _EPICS_WORDS, cutoff=0.8) is not None
    return _is_signed(words) or is_near


def _split(game: Game, rest: str) -> tuple[str, str]:
    odds, question = odds_and_question(rest)
    were_given = odds or question != after_colon(rest)
    return ODDS[odds] if were_given else "", question


def _forecast(game: Game, words: str) -> str:
    odds = read_odds(words) if words else 0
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
