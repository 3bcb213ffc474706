"""From what a player types to a `Roll`. Nothing is rolled here.

roll    = [number "#"] test ["adv" | "dis"] [label]
test    = sum [comparison sum]
sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor}
factor  = ("+" | "-") factor | "(" test ")" | pool [comparison number] | number
"""

import re
from collections.abc import Iterator

from talemill_core.dice.cursor import Cursor
from talemill_core.dice.expression import (
    MAX_DICE,
    Bracketed,
    Condition,
    Expression,
    Operation,
    Pool,
    Roll,
    Signed,
    pools,
)
from talemill_core.dice.pool_notation import ADVANTAGE, COMPARISON, give_edge, read_pool
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import MAX_LINE, ascii_punctuation, within

MAX_NESTING = 20
MAX_TERMS = 100

_DIE = r"(?:d[0-9%]|(?<=[0-9])df|df\b)"
_OPENS_WITH_DICE = rf"[-+*/()#0-9 ]*{_DIE}"
_TAG = rf" ?\[(?!{_DIE})([^\W\d][^\[\]]*)\]"
# What a label would hide: a die or operator, a bare number, or a modifier that we lack.
_STRAY_NOTATION = (
    rf"{_OPENS_WITH_DICE}|[-+*/^%<>=!)\[\]{{}}&|,;]|[(.]*[0-9][^a-z\x80-\U0010ffff]*$"
    r"|(?!ac|dc|tn|hp)[a-z]{1,3}[<>=]*[0-9]+(?!\w)|(?:keep|drop|reroll|explode) ?(?:[0-9]|high|low)"
)
_INLINE = r"\[\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]\]"


def parse(text: str) -> Roll:
    cursor = Cursor(within(text, MAX_LINE, "A roll"))
    if not cursor.text:
        raise Refusal("Say which dice, as in `roll 2d6+1`.")
    return _Parser(cursor).roll()


def parse_notation(notation: str) -> Roll:
    """A roll's own notation. There, a comparison that has spaces round it always tests a total."""
    return _Parser(Cursor(notation), gap="").roll()


def inline_rolls(text: str) -> Iterator[tuple[slice, Roll]]:
    """Each `[[2d6]]` and where it stands. Brackets that don't open with dice are a wiki's link."""
    for found in re.finditer(_INLINE, text):
        if re.match(_OPENS_WITH_DICE, ascii_punctuation(found[1]).replace("×", "*"), re.IGNORECASE):
            yield slice(*found.span()), parse(found[1])


class _Parser:
    def __init__(self, cursor: Cursor, gap: str = " ?") -> None:
        self.gap = gap  # what may stand between a pool and the condition that counts its successes
        self.cursor = cursor
        self.tags: list[str] = []
        self.terms = 0
        self.depth = 0

    def roll(self) -> Roll:
        cursor = self.cursor
        repeats = 1
        if found := cursor.take(rf"([0-9]+) ?# ?(?=[-+(0-9]|{_DIE})"):
            repeats = cursor.number(found, 1)
            if not 1 <= repeats <= MAX_DICE:
                raise cursor.refusal(f"a roll can be repeated from 1 to {MAX_DICE:,} times", 0)
        edge_before = cursor.take(ADVANTAGE)
        expression = self.test()
        edge_after = cursor.take(rf" ?{ADVANTAGE}")
        label, edge_last = self.label(expression)
        for edge in filter(None, (edge_before, edge_after, edge_last)):
            give_edge(cursor, self.main_pool(expression, edge), edge)
        return Roll(repeats, expression, ", ".join(filter(None, [label, *self.tags])) or None)

    def test(self) -> Expression:
        left = self.sum(counting=True)
        if found := self.cursor.take(rf" ?({COMPARISON})"):
            return Operation(left, found[1].replace("==", "="), self.sum(counting=False))
        return left

    def sum(self, counting: bool) -> Expression:
        """A pool may count successes if it comes first, or is added to one that counts them."""
        total = self.product(counting)
        counting = isinstance(total, Pool) and total.success is not None
        while found := self.cursor.take(r" ?([-+])"):
            total = Operation(total, found[1], self.product(counting))
        return total

    def product(self, counting: bool) -> Expression:
        total = self.factor(counting)
        while found := self.cursor.take(r" ?([*/])| x (?=[0-9(])|(?<=\))x(?=[0-9(])"):
            factor = self.factor(counting=False)
            if found[1] == "/" and factor == 0:
                raise self.cursor.refusal("nothing can be divided by zero", found.end())
            total = Operation(total, found[1] or "*", factor)
        return total

    def factor(self, counting: bool) -> Expression:
        cursor = self.cursor
        cursor.take(" ")
        if opening := cursor.take(r"[-+(]"):
            return self.nested(opening)
        self.terms += 1
        if self.terms > MAX_TERMS:
            raise cursor.refusal(f"a roll can have at most {MAX_TERMS} parts")
        factor: Expression
        if pool := read_pool(cursor):
            if counting or cursor.peek("cs"):
                pool.success = self.success()
            factor = pool
        elif found := cursor.take(r"[0-9]+"):
            factor = cursor.number(found, 0)
        else:
            raise cursor.refusal("dice or a number belong here, as in 2d6+1")
        self.tag()
        return Bracketed(factor) if pool and pool.success and not counting else factor

    def nested(self, opening: re.Match[str]) -> Expression:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.cursor.refusal(
                f"a roll can nest {MAX_NESTING} deep at most", opening.start()
            )
        nested: Expression
        if opening[0] == "(":
            nested = Bracketed(self.test())
            if not self.cursor.take(r" ?\)"):
                raise self.cursor.refusal("a closing parenthesis belongs here")
            self.tag()
        else:
            nested = Signed(opening[0], self.factor(counting=False))
        self.depth -= 1
        return nested

    def success(self) -> Condition | None:
        pattern = rf"(?:cs)?{self.gap}({COMPARISON}) ?([-+]?[0-9]++)(?! ?d ?[0-9%]|df)"
        if found := self.cursor.take(pattern):
            return Condition(found[1].replace("==", "="), self.cursor.number(found, 2))
        return None

    def tag(self) -> None:
        """`1d8[fire]` adds to the label."""
        if found := self.cursor.take(_TAG):
            self.tags.append(self.cursor.typed[slice(*found.span(1))].strip())

    def label(self, expression: Expression) -> tuple[str, re.Match[str] | None]:
        """The rest of the line, and the `adv` or `dis` that may end it."""
        cursor = self.cursor
        if cursor.take(r" ?(?:[#:] ?|$)"):
            return cursor.typed[cursor.at :], None
        if isinstance(expression, int):
            raise cursor.refusal("dice are written as in 2d6")
        if not cursor.take(",? "):
            raise cursor.refusal("that isn't dice notation; a label goes after a space or #")
        if cursor.peek(_STRAY_NOTATION) or cursor.peek(ADVANTAGE):
            raise cursor.refusal("that doesn't fit the roll; if it is a label, put # before it")
        start = cursor.at
        if more := re.compile(rf"[-+] ?[0-9]*{_DIE}").search(cursor.text, start):
            raise cursor.refusal("dice go before the label, or put # before it", more.start())
        edge = re.compile(rf" (?=with |adv$|dis$){ADVANTAGE}$").search(cursor.text, start)
        return cursor.typed[start : edge.start() if edge else None], edge

    def main_pool(self, expression: Expression, edge: re.Match[str]) -> Pool:
        """The first d20, or else the first dice."""
        found = min(pools(expression), key=lambda pool: pool.die != "20", default=None)
        if found is None:
            raise self.cursor.refusal("there is no die to roll twice", edge.start())
        return found
