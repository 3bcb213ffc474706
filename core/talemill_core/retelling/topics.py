"""Which plots suit a deed, and in what order they are tried."""

from collections.abc import Iterator
from random import Random

from talemill_core.kernel.claims import ACTION, HABIT, Deed
from talemill_core.retelling.acts import CRIME, FEAT, MISHAP, acts
from talemill_core.retelling.deed_slots import BOAST, GRAVE, first_clause, mood_of
from talemill_core.retelling.english import pattern
from talemill_core.retelling.plots import Plot, plots
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.traits import misfits, traits_of

# A plot about one of these suits a deed only if it can fill that slot.
_DETAILS = {
    "person": 2,
    "victim": 3,
    "friend": 4,
    "animal": 4,
    "creature": 5,
    "item": 3,
    "vessel": 3,
    "site": 2,
    "crowd": 4,
    "herd": 4,
    "goods": 2,
}
# For each mood, the topics that come after the act's own, and the odds of each of their plots.
_TOPICS: dict[str, dict[str, int]] = {
    FEAT: _DETAILS,
    CRIME: {CRIME: 2, **_DETAILS},
    MISHAP: {MISHAP: 2, **_DETAILS},
    GRAVE: {"loss": 1, "loss_animal": 1},
    BOAST: {BOAST: 1},
}
_RELATED_ODDS, _JOKE_ODDS, _DARK_ODDS, _OWN_GENRE_ODDS = 2, 1.5, 3, 4


def plots_for(deed: Deed, motive: str, setting: Setting, dice: Random) -> list[tuple[str, Plot]]:
    """Those that this motive can start, best first.

    Any that are harsh for a gentle campaign come later, then any that the campaign is using, and
    then any that misfit the deed.
    """
    drawn, traits = _by_topic(deed, motive, setting, dice), traits_of(deed)

    def faults(pair: tuple[str, Plot]) -> tuple[bool, ...]:
        key, plot = pair
        is_harsh = setting.tone == "gentle" and plot.is_harsh
        return misfits(plot, deed, traits), key in setting.plots_in_use, is_harsh

    return sorted(drawn, key=faults)


def _by_topic(
    deed: Deed, motive: str, setting: Setting, dice: Random
) -> Iterator[tuple[str, Plot]]:
    """The plots for this very act, then for its details and its mood, and then for any deed."""
    mood = mood_of(deed)
    for odds in (
        {_own_topic(deed, mood): 1},
        _general_topics(deed, mood),
        _last_resort(deed, mood),
    ):
        # Sorted by these draws, a plot of twice the odds is twice as likely to come first.
        drawn = [
            (dice.expovariate(odds[topic] * _appeal(plot, setting)), key, plot)
            for topic in odds
            for key, plot in plots(topic).items()
            if motive in plot.first and setting.genre in plot.genres
            # Nobody fakes a crime to be admired.
            if not (mood == CRIME and topic == FEAT and plot.promise in ("sham", "credit"))
        ]
        yield from ((key, plot) for _, key, plot in sorted(drawn, key=lambda draw: draw[0]))


def _appeal(plot: Plot, setting: Setting) -> float:
    """A plot is preferred if it is in the campaign's tone, and if it has few chances to start."""
    in_tone, odds = (plot.dark, _DARK_ODDS) if setting.tone == "grim" else (plot.joke, _JOKE_ODDS)
    rarity = _OWN_GENRE_ODDS if len(plot.genres) <= 2 else 1
    return (odds if in_tone else 1) * rarity / len(plot.first)


def _general_topics(deed: Deed, mood: str) -> dict[str, int]:
    odds = dict(_TOPICS.get(mood, {}))
    if mood in (FEAT, CRIME) and deed.kind in acts():
        odds[acts()[deed.kind].also] = 1
    if mood == FEAT and pattern("kindness").search(first_clause(deed)):
        odds["kindness"] = _RELATED_ODDS
    if mood == GRAVE and deed.form == ACTION and "guilt" in traits_of(deed):
        odds["blame"] = _RELATED_ODDS
    return odds


def _last_resort(deed: Deed, mood: str) -> dict[str, int]:
    if mood == GRAVE:
        return {"tragedy" if pattern("disaster").search(deed.truth.lower()) else "sorrow": 1}
    return {"aftermath": 1, "reason": 1} if mood in (FEAT, CRIME) else {"aftermath": 1}


def _own_topic(deed: Deed, mood: str) -> str:
    """The deed's kind of act, if it is a plain case of it: not "burned the inn by accident"."""
    act = acts().get(deed.kind)
    if not act or deed.grave:
        return ""
    if deed.form == HABIT:
        return f"{BOAST}_{deed.kind}"
    plain = mood in (act.mood, CRIME) and not pattern("letdown").search(deed.rest.lower())
    return deed.kind if deed.form == ACTION and plain else ""
