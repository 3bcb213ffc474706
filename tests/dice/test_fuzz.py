from random import Random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from talemill_core.dice.rolling import Roller
from talemill_core.dice.throw import Throw
from talemill_core.text.errors import Refusal
from talemill_core.text.strings import printable

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)

POOLS = ["d20", "2d6", "4dF", "d66", "d066", "3d%", "d2", "7", "0", "999999999"]
MODIFIERS = ["kh", "kl2", "d1", "!", "!>=5", "r1", "ro<3", "r", ">=4", "=-1", "cs>3", " adv", "[x]"]
MODIFIERS += ["!!", "mi2", "max5"]
SIGNS = ["+", "-", "*", "/", ">", "<=", " = ", " ", "#", "(", ")", "x", "d", "3#", "[[", "]]", "é"]

soup = st.lists(st.sampled_from(POOLS + MODIFIERS + SIGNS), max_size=8).map("".join)
pools = st.builds(
    lambda pool, modifiers: pool + "".join(modifiers),
    st.sampled_from(POOLS[:7]),
    st.lists(st.sampled_from(MODIFIERS), max_size=2),
)
expressions = st.recursive(
    pools | st.integers(0, 20).map(str),
    lambda inner: (
        st.tuples(inner, st.sampled_from(SIGNS[:7]), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
    ),
    max_leaves=5,
)


def attempt(text):
    try:
        return Roller(Random(7)).roll(text)
    except Refusal as refusal:
        told = str(refusal)
    assert told == printable(told)
    return None


@seeded
@given(st.text(max_size=20) | soup | expressions)
def test_any_text_is_refused_or_gives_a_throw_that_can_be_saved_and_repeated(text):
    if throw := attempt(text):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(throw), type=Throw) == throw
        assert len(throw.tell()) == 1
        assert attempt(f"{throw.notation} # {throw.label or ''}") == throw


@seeded
@given(expressions, soup)
def test_a_label_never_changes_the_roll(expression, label):
    if (bare := attempt(expression)) and not expression.isdigit():
        labelled = attempt(f"{expression} # {label}")
        assert (labelled.notation, labelled.totals) == (bare.notation, bare.totals)
