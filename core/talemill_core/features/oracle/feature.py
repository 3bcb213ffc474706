"""Epic's questions and twists, as the catalogue lists them."""

from talemill_core.features.oracle import questions, twists
from talemill_core.kernel.feature import Feature

ORACLE = Feature(
    area="Questions",
    commands=(questions.ask, questions.open_question, questions.show_odds, twists.twist),
    events=(questions.Asked, questions.Opened, twists.Twisted),
)
