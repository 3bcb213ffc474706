"""What a newcomer to oracles is told, the first time that each thing comes up."""

from talemill_core.kernel.event import Tip

DICE = Tip(
    "dice",
    "The more evens among the five dice in brackets, the better the answer. `help dice` has more.",
)
QUALIFIED = Tip(
    "but",
    "“But” softens an answer with a catch or a consolation, and “and” adds to it. You say how.",
)
PICTURES = Tip(
    "pictures",
    "An open question draws pictures. Write down the first idea they give you: `=> what it means`",
    in_chat=True,
)
TWIST = Tip(
    "twist",
    "A twist is a surprise. The sentence says whom it is about, and the pictures suggest what.",
)
