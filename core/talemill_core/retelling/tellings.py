"""Passing a claim through one mouth.

The first mouth tells the deed and adds a lie, which fixes the promise. Each later mouth tells that
lie in a short form, and adds one fact by its own motive. At the last mouth, or from the fourth on,
the first lie is told in its large form. Only the latest addition is passed on, as an opening
phrase, so a story never gets longer, however often it is told.
"""

from collections.abc import Collection, Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.claims import ACTION, HABIT, PROMISES, QUOTED, Claim, Deed, Lie
from talemill_core.kernel.gossip import Gossiper, Why
from talemill_core.retelling.acts import CRIME, FEAT, MISHAP
from talemill_core.retelling.deed_slots import BOAST, GRAVE, mood_of
from talemill_core.retelling.english import capitalised, word_count
from talemill_core.retelling.growth import grow, grown_deed, is_growth
from talemill_core.retelling.lies import (
    FirstLie,
    first_lie,
    first_lies,
    later_lies,
    slots_needed,
    suits_tone,
    weighted_order,
)
from talemill_core.retelling.nameless import later_mentions
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots
from talemill_core.retelling.templates import was_used
from talemill_core.retelling.voices import in_voice

# In words: what a telling should stay within, and what it must.
_COMFORTABLE, _COMFORTABLE_LAST, _LONGEST = 25, 28, 45
_ROOM_FOR_LIE, _ROOM_FOR_OPENING = 15, 2
# For each mood, the general lies that suit it and how much each is preferred.
_TOPICS: dict[str, dict[str, float]] = {
    FEAT: {FEAT: 2, "any": 0.4},
    CRIME: {CRIME: 4, FEAT: 1.5, "any": 0.3},
    MISHAP: {MISHAP: 4, "any": 0.6},
    GRAVE: {GRAVE: 1},
    BOAST: {BOAST: 1},
}
_OWN_ACT, _OWN_DETAIL, _JOKE, _OWN_WORDS = 36, 6, 2.5, 2
_DEED_WORDS = frozenset(
    {"did", "do", "doing", "do_often", "doing_often", "place", "it", "single", "object"}
)
_DETAILS = frozenset(
    {"pet", "prize", "owner", "lost", "skill", "other_did", "other_it", "other_mixed"}
)


class Retelling(Struct, frozen=True):
    """A claim after one more mouth, its words, and which fact changed."""

    claim: Claim
    told: str
    changed: str


class Proposal(Struct, frozen=True):
    """One way to tell it."""

    lies: tuple[Lie, ...]
    told: str
    room: int  # the words that it can comfortably take
    stale: bool = False  # whether it has been heard already


class Mouth(Struct, frozen=True):
    """All that one retelling depends on."""

    claim: Claim
    motive: str
    setting: Setting
    slots: Slots
    dice: Random
    last: bool
    avoid: Collection[str]


def retell(
    claim: Claim,
    gossiper: Gossiper,
    setting: Setting,
    dice: Random,
    *,
    last: bool = False,
    nameless: bool = False,
    avoid: Collection[str] = (),
) -> Retelling:
    """`last` makes the biggest jump, and `nameless` leaves out the party's names.

    Nothing is added that one of the wordings in `avoid` has said, while there is any other choice.
    """
    why = gossiper.why_roll
    growth = next(filter(is_growth, claim.lies), None)
    deed = grown_deed(claim.deed, growth)
    dazzles = why is Why.DAZZLE
    larger = grow(deed, setting.genre, dice, boldly=last or dazzles, climb=dazzles)
    if larger and not larger.size and claim.lies:
        larger = None  # a lie already stands on this noun
    slots = Slots(claim, grown_deed(deed, larger), setting, dice, nameless)
    slots.add_teller(gossiper)
    mouth = Mouth(claim, why.name.lower(), setting, slots, dice, last, avoid)
    draft = _best(_later_drafts(mouth) if claim.promise in PROMISES else _first_drafts(mouth))
    changed = draft.lies[-1].question
    if larger and larger.phrase.removeprefix("the ") in draft.told:
        growth, changed = larger, f"{changed}, and {larger.question}"
    lies = (*draft.lies, growth) if growth else draft.lies
    told = later_mentions(draft.told) if nameless else draft.told
    plain = claim.deed.grave or setting.tone == "grim"
    if claim.deed.form != QUOTED:
        told = in_voice(told, gossiper.who_roll, dice, plain=plain, avoid=avoid)
    return Retelling(Claim(claim.deed, lies), capitalised(told), changed)


def _best(drafts: Iterator[Proposal]) -> Proposal:
    """The first that is new and short, or else the least bad."""
    ranked = []
    for draft in drafts:
        length, stale = word_count(draft.told), draft.stale
        if length <= draft.room and not stale:
            return draft
        ranked.append(((length > _LONGEST, stale, length // 2), draft))
    return min(ranked, key=lambda pair: pair[0])[1]


def _appeal(lines: tuple[str, ...], joke: bool) -> float:
    """Jokes are preferred, and so are lines that use the deed's own words."""
    slots = slots_needed(lines)
    own = _OWN_DETAIL if slots & _DETAILS else _OWN_WORDS if slots & _DEED_WORDS else 1
    return own * (_JOKE if joke else 1)


def _first_choices(mouth: Mouth) -> Sequence[tuple[str, FirstLie]]:
    deed = mouth.claim.deed
    topics = dict(_TOPICS.get(mood_of(deed), {"any": 1}))
    if own := _own_topic(deed):
        topics[own] = _OWN_ACT
    weighted = []
    for topic, weight in topics.items():
        for name, lie in first_lies().get(topic, {}).items():
            if mouth.motive in lie.why and _suits(mouth, lie.lines, lie.joke):
                odds = weight * _appeal((lie.first, lie.large), lie.joke)
                weighted.append(((f"{topic}.{name}", lie), odds))
    spinner = [pair for pair in weighted if pair[0][0].startswith(f"{BOAST}_")]
    return weighted_order(spinner or weighted, mouth.dice)


def _own_topic(deed: Deed) -> str:
    """The lies written for this kind of act, if the deed is a plain case of it."""
    if deed.grave or not deed.kind:
        return ""
    return {ACTION: deed.kind, HABIT: f"{BOAST}_{deed.kind}"}.get(deed.form, "")


def _suits(mouth: Mouth, lines: tuple[str, ...], joke: bool) -> bool:
    fits = suits_tone(lines, joke, mouth.setting.tone, mouth.claim.deed.grave)
    return fits and mouth.slots.can_fill(slots_needed(lines))


def _first_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots = mouth.slots
    room = max(_COMFORTABLE_LAST, word_count(slots.fill("{deed}", {})) + _ROOM_FOR_LIE)
    for key, lie in _first_choices(mouth):
        details = slots.draw((lie.first, lie.short, lie.large, lie.thing), {"thing": lie.thing})
        told = slots.fill(lie.first, details)
        phrase = slots.fill(lie.phrase, details)
        saved = Lie(lie.changed, phrase, lie.short, tuple(details.items()), lie.promise, key, 1)
        stale = any(was_used(line, mouth.avoid) for line in (lie.first, lie.short, lie.large))
        yield Proposal((saved,), told, room, stale)


def _later_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots = mouth.slots
    first = _enlarged(mouth)
    standing = slots.of_lie(first)
    slots.follow(standing)
    additions = [lie for lie in mouth.claim.lies[1:] if not is_growth(lie) and _can_carry(first)]
    room = _COMFORTABLE_LAST if mouth.last else _COMFORTABLE
    suited = [
        lie for lie in later_lies(first.promise)[mouth.motive] if _suits(mouth, lie.lines, lie.joke)
    ]
    fresh = [lie for lie in suited if not was_used(lie.told, mouth.avoid)] or suited
    sized = [lie for lie in fresh if lie.last == mouth.last] or fresh
    weighted = [(lie, _appeal(lie.lines, lie.joke)) for lie in sized]
    for lie in weighted_order(weighted, mouth.dice):
        details = slots.draw(lie.lines, {})
        phrase = slots.fill(lie.phrase or lie.short, details)
        used = tuple(pair for pair in details.items() if pair[0] in slots_needed((lie.short,)))
        added = Lie(lie.changed, phrase, lie.short, used)
        # A second answer to one question replaces the first.
        kept = [one for one in additions[-1:] if one.wording and one.question != lie.changed]
        told = f"{standing}. {capitalised(slots.fill(lie.told, details, after=standing))}"
        opening = "".join(f"{slots.of_lie(one)}, " for one in kept)
        if not opening or word_count(opening + told) > room + _ROOM_FOR_OPENING:
            kept, opening = [], ""
        yield Proposal((first, *kept, added), opening + told, room + word_count(opening))


def _enlarged(mouth: Mouth) -> Lie:
    """The first lie, one mouth older."""
    first = mouth.claim.lies[0]
    listed = first_lie(first.key)
    if listed and (mouth.last or first.size > 2) and _suits(mouth, (listed.large,), joke=False):
        details = mouth.slots.draw([listed.large], dict(first.details))
        mouth.slots.keep(details)
        first = replace(first, wording=listed.large, details=tuple(details.items()))
    return replace(first, size=first.size + 1)


def _can_carry(first: Lie) -> bool:
    """Whether the first lie opens with the one whom the later lies' short forms describe."""
    thing = dict(first.details).get("thing")
    subjects = (f"{thing} ",) if first.promise == "not_dead" else ("{who} ", "{one} ")
    return first.wording.startswith(subjects)
