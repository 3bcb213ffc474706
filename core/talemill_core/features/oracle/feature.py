"""Epic's questions and twists, as the catalogue lists them."""

from talemill_core.features.oracle import bare_questions, questions, twists
from talemill_core.kernel.feature import Feature

ORACLE = Feature(
    area="Questions",
    commands=(questions.ask, questions.open_question, questions.show_odds, twists.twist),
    shorthand=bare_questions.in_full,
    events=(questions.Asked, questions.Opened, twists.Twisted),
)
