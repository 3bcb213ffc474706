"""What a deed says about itself that some plots could not be squared with."""

import re

from talemill_core.kernel.claims import Deed
from talemill_core.retelling.acts import acts
from talemill_core.retelling.deed_slots import first_clause, mood_of
from talemill_core.retelling.english import is_plural, pattern
from talemill_core.retelling.nouns import kinds_of
from talemill_core.retelling.plots import Plot

# Each is a pattern of grammar.toml.
_WORDED = (
    "accident",
    "female",
    "guilt",
    "hostility",
    "illness",
    "kindness",
    "luck",
    "payment",
    "royalty",
    "secret",
)
# A plot that changes one of these can't be told of a deed that states its own.
_STATED = {"the reason": "reason", "the means": "means"}


def traits_of(deed: Deed) -> frozenset[str]:
    """The words that a plot's `unless` may list: these, and the deed's mood."""
    predicate = deed.predicate.lower()
    holds = {name: pattern(name).search(predicate) for name in _WORDED} | {
        "reason": pattern("reason").search(deed.tail + deed.rest),
        "means": pattern("means").search(first_clause(deed)),
    }
    shapes = {
        "several": deed.count > 1 or is_plural(deed.object) or deed.object.startswith("every "),
        "not_beast": kinds_of(deed.object).isdisjoint({"beast", "monster", "pet"}),
        "group": deed.doer.startswith("the ") or " and " in deed.doer,
        "more": bool(deed.rest),
    }
    also = acts()[deed.kind].also if deed.kind in acts() else ""
    found = (name for name, held in (*holds.items(), *shapes.items()) if held)
    return frozenset({*found, mood_of(deed), also} - {""})


def misfits(plot: Plot, deed: Deed, traits: frozenset[str]) -> bool:
    """Whether the plot would contradict the deed, or put a second curse beside its curse."""
    thing = re.escape(plot.thing.rpartition(" ")[2])
    doubles = re.search(rf"\b{thing}", deed.truth, re.IGNORECASE)
    return bool(doubles) or not traits.isdisjoint((*plot.unless, _STATED.get(plot.changed)))
