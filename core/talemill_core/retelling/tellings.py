"""Passing a claim through one mouth.

The first mouth tells the deed and starts a plot, which fixes the lie and its promise. Each later
mouth tells that lie, and adds the fact that the plot has for its motive, so a story never gets
longer. At the last mouth, or from the fourth on, the lie takes its large form.
"""

from collections.abc import Collection, Iterator
from itertools import chain, product
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.kernel.claims import PROMISES, QUOTED, TITLE, Claim, Lie
from talemill_core.kernel.gossip import Gossiper, Who, Why
from talemill_core.retelling.english import capitalised, pattern, word_count
from talemill_core.retelling.growth import grow, grown_deed, is_growth
from talemill_core.retelling.language import looks_english
from talemill_core.retelling.nameless import later_mentions
from talemill_core.retelling.plots import alternatives, general_lines, plot_of
from talemill_core.retelling.romance import without_barred_romance
from talemill_core.retelling.sentence import split_words
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots, cast_of
from talemill_core.retelling.templates import was_used
from talemill_core.retelling.topics import plots_for
from talemill_core.retelling.voices import in_voice

_LONGEST = 45  # in words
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
    is_poor: bool  # it has been heard already, or is out of character


class Mouth(Struct, frozen=True):
    """All that one retelling depends on."""

    claim: Claim
    motive: str
    setting: Setting
    slots: Slots
    dice: Random
    last: bool
    avoid: Collection[str]
    hostile: bool

    @property
    def later_motives(self) -> tuple[str, ...]:
        """An enemy who can't use a plot's fond line has its smear instead."""
        is_spite = self.hostile and self.motive == "personal"
        return (self.motive, "smear") if is_spite else (self.motive,)

    def would_say(self, line: str) -> bool:
        """An enemy acts from spite, and never from love."""
        return not (self.hostile and pattern("fond").search(line))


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
    hostile = gossiper.who_roll is Who.ENEMY
    mouth = Mouth(claim, _motive_of(gossiper), setting, slots, dice, last, avoid, hostile)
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


def _motive_of(gossiper: Gossiper) -> str:
    """The plots' political lines attack the government, whose own agent takes its side."""
    is_loyal = (gossiper.who_roll, gossiper.why_roll) == (Who.GOVERNMENT, Why.POLITICS)
    return (Why.OFFICIALDOM if is_loyal else gossiper.why_roll).name.lower()


def _best(drafts: Iterator[Proposal]) -> Proposal:
    """The first that is neither poor nor too long, or else the nearest to that."""
    seen = []
    for draft in drafts:
        if word_count(draft.told) <= _LONGEST and not draft.is_poor:
            return draft
        seen.append(draft)
    return min(seen, key=lambda draft: max(word_count(draft.told), _LONGEST))


def _first_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots = mouth.slots
    slots.follow_deed()
    for key, plot in plots_for(mouth.claim.deed, mouth.motive, mouth.setting, mouth.dice):
        romantic = plot.promise == "tie"
        if not slots.suits(plot.needed, joke=plot.joke, dark=plot.dark, romantic=romantic):
            continue
        line, short = slots.first_suited(plot.first[mouth.motive]), slots.first_suited(plot.short)
        forms = line, short, *alternatives(plot.large)
        details = slots.draw((*forms, plot.phrase, plot.thing), {"thing": plot.thing}, romantic)
        told, phrase = slots.fill(line, details), slots.fill(plot.phrase, details)
        lie = Lie(plot.changed, phrase, short, tuple(details.items()), plot.promise, key, 1)
        heard = any(was_used(form, mouth.avoid) for form in forms)
        yield Proposal((lie,), told, heard or not mouth.would_say(line))


def _later_drafts(mouth: Mouth) -> Iterator[Proposal]:
    slots, first = mouth.slots, mouth.claim.lies[0]
    plot, final = plot_of(first.key), mouth.last or first.size > 2
    large = alternatives(plot.large) if plot else ()
    final = final or first.wording in large  # a story never shrinks
    wording = next((line for line in large if final and slots.suits((line,))), first.wording)
    details = slots.draw((wording,), dict(first.details))
    slots.casting.take(details.values())
    first = replace(first, wording=wording, details=tuple(details.items()), size=first.size + 1)
    standing = slots.of_lie(first)
    slots.follow(standing)
    general = general_lines(mouth.claim.deed.grave)
    # The tone or the reading may have changed since the plot was started.
    in_tone = plot and slots.suits((), joke=plot.joke, dark=plot.dark)
    sources = (plot, general) if plot and in_tone else (general,)
    cast = cast_of(mouth.claim) | details
    for source, size in product(sources, (final, False) if final else (False,)):
        for line in chain.from_iterable(source.later(one, size) for one in mouth.later_motives):
            if slots.suits((line,)):
                drawn = slots.draw((line,), cast)
                added = capitalised(slots.fill(line, drawn, after=standing))
                kept = tuple(pair for pair in drawn.items() if pair[0] not in details)
                fact = Lie(_QUESTIONS[mouth.motive], added.rstrip("."), "", kept)
                told = _with_quote(mouth, f"{standing}. {added}")
                poor = was_used(line, mouth.avoid) or not mouth.would_say(line)
                yield Proposal((first, fact), told, poor)


def _with_quote(mouth: Mouth, told: str) -> str:
    """A deed in another language is quoted again, as no lie can use its words."""
    deed = mouth.claim.deed
    if deed.form != QUOTED or looks_english(split_words(deed.truth)):
        return told
    quoted = f"{mouth.slots.fill('{deed}', {})}. {capitalised(told)}"
    return quoted if word_count(quoted) <= _LONGEST else told
