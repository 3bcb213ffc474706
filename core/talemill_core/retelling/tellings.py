"""Passing a claim through one mouth.

The first mouth tells the deed and adds a lie, which fixes the promise. Each later mouth tells that
lie, and adds one fact that makes sense with nothing else heard, so a story never gets longer.
At the last mouth, or from the fourth on, the lie takes its large form and the fact is a finale.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.claims import ACTION, HABIT, PROMISES, QUOTED, TITLE, Claim, Deed, Lie
from talemill_core.kernel.gossip import Gossiper, Why
from talemill_core.retelling.acts import CRIME, FEAT, MISHAP, acts
from talemill_core.retelling.deed_slots import BOAST, GRAVE, mood_of
from talemill_core.retelling.english import capitalised, entries, pattern, word_count
from talemill_core.retelling.growth import grow, grown_deed, is_growth
from talemill_core.retelling.language import looks_english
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
from talemill_core.retelling.romance import is_romantic, without_barred_romance
from talemill_core.retelling.sentence import split_words
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots
from talemill_core.retelling.templates import was_used
from talemill_core.retelling.voices import in_voice

# In words: what a telling should stay within, and what it must.
_COMFORTABLE, _LONGEST = 24, 45
_ROOM_FOR_LIE, _ROOM_FOR_FACT, _NEARLY = 14, 14, 1
# For each mood, the general lies that suit it and how much each is preferred.
_TOPICS: dict[str, dict[str, float]] = {
    FEAT: {FEAT: 2, "any": 0.1},
    CRIME: {CRIME: 4, FEAT: 1.5, "any": 0.1},
    MISHAP: {MISHAP: 4, "any": 0.3},
    GRAVE: {GRAVE: 1, f"{GRAVE}_animal": 1000},
    BOAST: {BOAST: 1},
}
_OWN_ACT, _OWN_DETAIL, _JOKE, _OWN_WORDS = 60, 6, 2, 2
_DEED_WORDS = frozenset(
    {"did", "do", "doing", "do_often", "doing_often", "place", "it", "single", "object"}
)
_DETAILS = frozenset(
    {"pet", "prize", "owner", "lost", "skill", "other_did", "other_it", "other_mixed"}
)
_NEWCOMERS = ("npc", "rival", "villain")
_POWERS = frozenset({"god", "ruler"})
# Which fact a later mouth changes, by its motive.
_QUESTIONS = {
    "muddled": "a mix-up",
    "money": "the price",
    "dazzle": "the scale",
    "smear": "the harm done",
    "rivalry": "the rival",
    "mischief": "the danger",
    "politics": "the politics",
    "faith": "the meaning",
    "personal": "the heart of it",
    "officialdom": "the official view",
    "asked": "who gains",
    "tampered": "what is remembered",
}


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
    why, claim = gossiper.why_roll, without_barred_romance(claim, setting)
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
    if claim.deed.form not in (QUOTED, TITLE):
        told = in_voice(told, gossiper.who_roll, dice, plain=plain, avoid=avoid)
    return Retelling(Claim(claim.deed, lies), capitalised(told), changed)


def _best(drafts: Iterator[Proposal]) -> Proposal:
    """The first that is new and short, or else the first that is nearly the shortest."""
    seen = []
    for draft in drafts:
        if word_count(draft.told) <= draft.room and not draft.stale:
            return draft
        seen.append(draft)
    allowed = [draft for draft in seen if word_count(draft.told) <= _LONGEST] or seen
    fresh = [draft for draft in allowed if not draft.stale] or allowed
    shortest = min(word_count(draft.told) for draft in fresh)
    return next(draft for draft in fresh if word_count(draft.told) <= shortest + _NEARLY)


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
    if FEAT in topics and deed.kind in acts():
        topics |= dict.fromkeys(entries(acts()[deed.kind].also), topics[FEAT])
    weighted = []
    for topic, weight in topics.items():
        for name, lie in first_lies().get(topic, {}).items():
            if mouth.motive not in lie.why or not _suits(mouth, lie.lines, lie.joke):
                continue
            if mood_of(deed) == CRIME and lie.promise == "sham" and topic != own:
                continue  # nobody fakes a crime to be admired
            if mouth.slots.can_cast(lie.lines, romantic=lie.promise == "tie"):
                odds = weight * _appeal((lie.first, lie.large), lie.joke)
                weighted.append(((f"{topic}.{name}", lie), odds))
    spinner = [pair for pair in weighted if pair[0][0].startswith(f"{BOAST}_")]
    told_well = [pair for pair in weighted if mouth.slots.needs_no_label(pair[0][1])]
    return weighted_order(spinner or told_well or weighted, mouth.dice)


def _own_topic(deed: Deed) -> str:
    """The lies written for this kind of act, if the deed is a plain case of it."""
    if deed.grave or not deed.kind or pattern("letdown").search(deed.rest.lower()):
        return ""
    return {ACTION: deed.kind, HABIT: f"{BOAST}_{deed.kind}"}.get(deed.form, "")


def _suits(mouth: Mouth, lines: tuple[str, ...], joke: bool) -> bool:
    fits = suits_tone(lines, joke, mouth.setting.tone, mouth.claim.deed.grave)
    return fits and mouth.slots.can_cast(lines) and mouth.slots.can_fill(slots_needed(lines))


def _first_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots = mouth.slots
    room = max(_COMFORTABLE, word_count(slots.fill("{deed}", {})) + _ROOM_FOR_LIE)
    for key, lie in _first_choices(mouth):
        details = slots.draw(
            (lie.first, lie.short, lie.large, lie.thing), {"thing": lie.thing}, lie.promise == "tie"
        )
        told = slots.fill(lie.first, details)
        phrase = slots.fill(lie.phrase, details)
        saved = Lie(lie.changed, phrase, lie.short, tuple(details.items()), lie.promise, key, 1)
        stale = any(was_used(line, mouth.avoid) for line in (lie.first, lie.short, lie.large))
        yield Proposal((saved,), told, room, stale)


def _later_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots, final = mouth.slots, mouth.last or mouth.claim.lies[0].size > 2
    first = _enlarged(mouth, final)
    standing = slots.standing(first)
    slots.follow(standing)
    room = max(_COMFORTABLE, word_count(standing) + _ROOM_FOR_FACT)
    newcomer = _newcomer(mouth.claim)
    cast = dict.fromkeys(_NEWCOMERS, newcomer[1]) if newcomer else {}
    if newcomer and newcomer[0] == "villain":
        del cast["rival"]  # a rival is praised, and a villain can't be
    # A story keeps its god and its ruler, unless the lie is about them.
    about = slots_needed((dict(first.details).get("thing", ""),))
    cast |= {slot: text for slot, text in first.details if slot in _POWERS - about}
    for line in _later_choices(mouth, final, bool(newcomer)):
        details = slots.draw((line,), cast)
        added = slots.fill(line, details, after=standing)
        named = (pair for pair in details.items() if pair[0] in _NEWCOMERS)
        kept = (newcomer,) if newcomer else tuple(named)[:1]
        fact = Lie(_QUESTIONS[mouth.motive], added.rstrip("."), "", kept)
        told = _with_quote(mouth, f"{standing}. {capitalised(added)}")
        yield Proposal((first, fact), told, room, was_used(line, mouth.avoid))


def _with_quote(mouth: Mouth, told: str) -> str:
    """A deed in another language is quoted again, as no lie can use its words."""
    deed = mouth.claim.deed
    if deed.form != QUOTED or looks_english(split_words(deed.truth)):
        return told
    quoted = f"{mouth.slots.fill('{deed}', {})}. {capitalised(told)}"
    return quoted if word_count(quoted) <= _LONGEST else told


def _newcomer(claim: Claim) -> tuple[str, str] | None:
    """The role and name of the person whom a later mouth brought in, and whom the next reuses."""
    details = (pair for lie in claim.lies[1:] for pair in lie.details)
    return next((pair for pair in details if pair[0] in _NEWCOMERS), None)


def _later_choices(mouth: Mouth, final: bool, newcomer: bool) -> Sequence[str]:
    """The promise's own lines, or general ones if all of those have been heard."""
    promise = mouth.claim.promise
    sober = mouth.claim.deed.grave or promise == "not_dead"
    topics = (promise if promise == "not_dead" else GRAVE,) if sober else (promise, "any")
    suited: list[str] = []
    for topic, size in product(topics, (final, not final)):
        lines = [
            line
            for line, joke in later_lies(topic)[mouth.motive].lines(size)
            if _suits(mouth, (line,), joke) and not (newcomer and _woos_newcomer(line))
        ]
        suited += mouth.dice.sample(lines, len(lines))
        if not all(was_used(line, mouth.avoid) for line in suited):
            break
    return suited


def _woos_newcomer(line: str) -> bool:
    """A newcomer who was drawn for another line may be of any age."""
    return is_romantic((line,)) and not slots_needed((line,)).isdisjoint(_NEWCOMERS)


def _enlarged(mouth: Mouth, final: bool) -> Lie:
    """The first lie, one mouth older."""
    first = mouth.claim.lies[0]
    listed = first_lie(first.key)
    if listed and final and _suits(mouth, (listed.large,), joke=False):
        details = mouth.slots.draw([listed.large], dict(first.details))
        mouth.slots.keep(details)
        first = replace(first, wording=listed.large, details=tuple(details.items()))
    return replace(first, size=first.size + 1)
