"""From what a player types to a `Roll`. Nothing is rolled here.

roll    = [number ("#" | "x")] test ["adv" | "dis"] [label]
test    = sum [comparison sum]
sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor}
factor  = ("+" | "-") factor | "(" test ")" | "[[" test "]]" | pool [comparison number] | number
"""

import re
from collections.abc import Iterator
from functools import lru_cache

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
from talemill_core.dice.stray_notation import DIE, advice_at, advice_in_label
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import MAX_LINE, ascii_punctuation, within

MAX_NESTING = 20
MAX_TERMS = 100

_OPENS_WITH_DICE = rf"(?:[0-9]+ ?x)?[-+*/()#0-9 ]*{DIE}"
_TAG = rf" ?\[(?!{DIE}|(?:dis)?adv(?:antage)?\]|dis\])([^\W\d][^\[\]]*)\]"
_CLOSINGS = {"(": r" ?\)", "[[": r" ?\]\]"}
_INLINE = r"\[\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]\]"


@lru_cache(maxsize=64)
def parse(text: str) -> Roll:
    """A table makes the same few rolls all evening. So the result is shared: never change it."""
    wrapped = re.fullmatch(_INLINE, within(text, MAX_LINE, "A roll").strip())
    cursor = Cursor(wrapped[1] if wrapped else text)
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
        self.counted = False

    def roll(self) -> Roll:
        cursor = self.cursor
        repeats = 1
        if cursor.peek(rf"[0-9]+ (?:x ?|(?=[0-9]))[(0-9]*{DIE}"):
            raise cursor.refusal("to repeat, write 6#4d6; to multiply, write 6*4d6")
        if found := cursor.take(rf"([0-9]+)(?: ?# ?(?=[-+(\[0-9]|{DIE})|x ?(?=[(0-9]*{DIE}))"):
            repeats = cursor.number(found, 1)
            if not 1 <= repeats <= MAX_DICE:
                raise cursor.refusal(f"a roll can be repeated from 1 to {MAX_DICE:,} times", 0)
        edge_before = cursor.take(ADVANTAGE)
        expression = self.test()
        edge_after = cursor.take(rf",? ?{ADVANTAGE}")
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
        if opening := cursor.take(r"[-+(]|\[\["):
            return self.nested(opening)
        self.terms += 1
        if self.terms > MAX_TERMS:
            raise cursor.refusal(f"a roll can have at most {MAX_TERMS} parts")
        if self.terms > 1 and cursor.peek(rf"[0-9]+ {DIE}"):
            raise cursor.refusal("write 4d6 with no space, or put a modifier by its dice: 4d6dl1+2")
        factor: Expression
        if pool := read_pool(cursor):
            if counting or cursor.peek("cs"):
                pool.success = self.success(pool)
            factor = pool
        elif found := cursor.take(r"[0-9]+"):
            factor = cursor.number(found, 0)
        elif cursor.peek(r"(?<=-)[hl]\b|\{|[a-z]+\("):
            raise cursor.stray("dice or a number belong here, as in 2d6+1")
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
        if opening[0] in _CLOSINGS:
            nested = Bracketed(self.test())
            if not self.cursor.take(_CLOSINGS[opening[0]]):
                raise self.cursor.refusal("a closing parenthesis or bracket belongs here")
            self.tag()
        else:
            nested = Signed(opening[0], self.factor(counting=False))
        self.depth -= 1
        return nested

    def success(self, pool: Pool) -> Condition | None:
        """A comparison that every die would answer alike, as in `2d6>=7`, is about the total."""
        cursor = self.cursor
        found = cursor.peek(rf"(cs)?{self.gap}({COMPARISON}) ?([-+]?[0-9]++)(?! ?d ?[0-9%]|df)")
        if not found:
            return None
        if found[1] and pool.kept == 1:
            raise cursor.refusal("criticals aren't marked, so leave cs out; d20>=19 tests a die")
        condition = Condition(found[2].replace("==", "="), cursor.number(found, 3))
        if pool.divides_faces(condition):
            cursor.at = found.end()
            self.counted = True
            return condition
        if found[1] or self.counted:
            raise cursor.refusal("every die would count alike; to test a total, write (2d6)>=7")
        return None

    def tag(self) -> None:
        """`1d8[fire]` adds to the label."""
        if found := self.cursor.take(_TAG):
            self.tags.append(self.cursor.typed[slice(*found.span(1))].strip())

    def label(self, expression: Expression) -> tuple[str, re.Match[str] | None]:
        """The rest of the line, and the `adv` or `dis` that may end it."""
        cursor = self.cursor
        if cursor.take(r" ?(?:# ?|$)"):
            return cursor.typed[cursor.at :], None
        if isinstance(expression, int):
            raise cursor.refusal("dice are written as in 2d6")
        if not cursor.take(" ?: ?|,? ") or advice_at(cursor.text, cursor.at):
            raise cursor.stray("that isn't notation here; `help roll` lists what is")
        start = cursor.at
        closing = re.compile(rf",? (?=[(\[]|with |w/|at |adv$|dis$|(?<=, )){ADVANTAGE}$")
        edge = closing.search(cursor.text, start)
        end = edge.start() if edge else len(cursor.text)
        if stray := advice_in_label(cursor.text[:end].partition("#")[0], start):
            raise cursor.refusal(*stray)
        return cursor.typed[start:end], edge

    def main_pool(self, expression: Expression, edge: re.Match[str]) -> Pool:
        """The first d20, or else the first dice."""
        found = min(pools(expression), key=lambda pool: pool.die != "20", default=None)
        if found is None:
            raise self.cursor.refusal("there is no die to roll twice", edge.start())
        return found
