"""Gossip about this campaign's exploits: the bridge from the game to the retelling library.

That library is large, so its parts are imported only when a story is read or told.
"""

import re
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from talemill_core.features.genre import genre_of
from talemill_core.features.places.names import places_by_name
from talemill_core.features.places.roads import outward_from
from talemill_core.kernel.claims import PERSONS, PROMISES, Claim, Deed
from talemill_core.kernel.event import RollContext
from talemill_core.kernel.game import Author, Exploit, Game, Place, Side, Story
from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.retelling.setting import Setting
from talemill_core.text.reply import Line, Role, Span, line
from talemill_core.text.strings import shorten

_MOST_NAMES = 60  # of each kind, the latest
_OTHER_DEEDS = 8
_STANDING_BY_MOOD = {"grave": "pitied", "crime": "wanted", "mishap": "mocked"}


class ChangedStory(NamedTuple):
    """A story after one more gossiper, and which fact they changed."""

    story: Story
    changed: str


def setting_of(context: RollContext, *new_words: str, leaving_out: int = 0) -> Setting:
    game = context.game
    pcs, npcs = (tuple(one.name for one in game.active(side)[-_MOST_NAMES:]) for side in Side)
    places = tuple(places_by_name(game))[-_MOST_NAMES:]
    others = [one for one in game.charter if one.key != leaving_out]
    deeds = tuple(one.deed for one in others if one.deed)[-_OTHER_DEEDS:]
    return Setting(genre_of(context, *new_words), game.rules.tone, pcs, npcs, places, deeds)


def _plots_in_use(game: Game, leaving_out: int) -> frozenset[str]:
    """By other stories, on the charter or in any place."""
    held = (pair for place in game.places.values() for pair in place.stories.items())
    stories = chain(((one.key, one.story) for one in game.charter), held)
    claims = (story.claim for key, story in stories if key != leaving_out)
    return frozenset(claim.lies[0].key for claim in claims if claim and claim.lies)


def read_truth(context: RollContext, truth: str, author: Author, *, is_boast: bool) -> Deed:
    """In a group, "I" is the author's character."""
    from talemill_core.retelling.reading import read_deed

    setting = setting_of(context, truth)
    deed = read_deed(truth, setting, boast=is_boast)
    key = context.game.group.characters.get(author.id)
    if key is None or not re.search(r"(?i)\b(i|me|my|myself)\b", truth):
        return deed
    # The reader takes "I" for a lone hero, but only the full party tells whose deed it was.
    speaker = context.game.cast[key].name
    others = tuple(name for name in (*setting.pcs, *setting.npcs) if name != speaker)
    alone = replace(setting, pcs=(speaker,), npcs=others)
    return replace(read_deed(truth, alone, boast=is_boast), form=deed.form)


def standing_for(deed: Deed) -> str:
    """How the party stands where this is believed as it happened."""
    from talemill_core.retelling.deed_slots import mood_of

    return _STANDING_BY_MOOD.get(mood_of(deed), "admired")


def show_reading(deed: Deed | None) -> list[Line]:
    from talemill_core.retelling.corrections import describe_deed

    return [line(Role.FAINT(f"Read as {describe_deed(deed)}"))] if deed else []


class Gossip:
    """Passes one exploit's stories from mouth to mouth."""

    def __init__(self, context: RollContext, exploit: Exploit) -> None:
        self._context = context
        self._exploit = exploit
        self.setting = setting_of(context, leaving_out=exploit.key)

    def gossiper(self, story: Story | None = None) -> Gossiper:
        """Nobody passes on a story whose lie is about themselves."""
        cast, exploit = self._context.game.cast, self._exploit
        lies = story.claim.lies if story and story.claim else ()
        subjects = [said for lie in lies for slot, said in lie.details if slot in PERSONS]

        def tellers(*keys: int | None) -> list[str]:
            names = (cast[key].name for key in keys if key)
            return [name for name in names if not any(said in name for said in subjects)]

        giver, involved = next(iter(tellers(exploit.giver)), None), tellers(*exploit.involved)
        return roll_gossiper(self._context.dice, giver, involved, self.setting.genre)

    def claim_of(self, story: Story) -> Claim:
        from talemill_core.retelling.reading import read_deed

        exploit = self._exploit
        if story.told == exploit.truth and exploit.deed:
            return Claim(exploit.deed)
        return story.claim or Claim(read_deed(story.told, self.setting, boast=exploit.is_boast))

    def retell(
        self,
        story: Story,
        gossiper: Gossiper,
        avoid: Collection[str] = (),
        *,
        last: bool = False,
        nameless: bool = False,
    ) -> ChangedStory:
        from talemill_core.retelling import tellings

        claim, dice, setting = self.claim_of(story), self._context.dice, self.setting
        if claim.promise not in PROMISES:  # only a new lie needs this search of every place
            in_use = _plots_in_use(self._context.game, self._exploit.key)
            setting = replace(setting, plots_in_use=in_use)
        told = tellings.retell(
            claim,
            gossiper,
            setting,
            dice,
            last=last,
            nameless=nameless,
            avoid=[story.told, *avoid],
        )
        return ChangedStory(Story(told.told, told.claim), told.changed)


def lies_in(story: Story, exploit: Exploit) -> tuple[str, ...]:
    """A short phrase for each. A player's own retelling counts as one."""
    if story.told == exploit.truth:
        return ()
    if story.claim is None:
        return (shorten(story.told, 80),)
    grown_from = story.claim.deed.truth
    return (shorten(grown_from, 80),) * (grown_from != exploit.truth) + story.claim.phrases


def version_near(game: Game, place: Place | None, exploit: Exploit) -> Story:
    """The place's own, or else the nearest that a road leads to, or else the charter's."""
    nearest_first = outward_from(game, place) if place else ()
    held = (one.stories.get(exploit.key) for one, _ in nearest_first)
    return next(filter(None, held), exploit.story)


def gossiper_fields(gossiper: Gossiper) -> dict[str, object]:
    return {
        "who_roll": int(gossiper.who_roll),
        "why_roll": int(gossiper.why_roll),
        "who": gossiper.who,
        "why": gossiper.why,
    }


def what_changed(changed: str) -> Span | str:
    return Role.FAINT(f"  (changed: {changed})") if changed else ""
