"""Changes to the deed itself. Each gives the new wording, or None where it would not be safe."""

import re
from random import Random

from msgspec.structs import replace

from talemill_core.retelling.deeds import Deed, Shape
from talemill_core.retelling.english import capitalised, counts, entries, plural, words
from talemill_core.retelling.genres import fillers, rungs_in
from talemill_core.retelling.noun_phrases import NounPhrase, greater_counts
from talemill_core.retelling.nouns import Rung, epithet_slants, kinds, nouns

_OPPOSITION = ("from", "against", "past", "and")
_GENDERED = {"he", "him", "his", "she", "her"}
_PLACE_KINDS = {"terrain", "building", "settlement"}


def swap_verb(deed: Deed, slant: str, dice: Random) -> str | None:
    """Rescued becomes kidnapped."""
    feat = deed.feat
    if not feat or not _takes_another_verb(deed, entries(feat.keeps)):
        return None
    verbs = [verb for verb in entries(feat.swaps.get(slant, "")) if verb != deed.verb]
    if not verbs or (deed.has_adverb and slant == "sour"):
        return None
    verb = dice.choice(verbs)
    return deed.spliced(
        deed.verb_start, deed.verb_end, verb if deed.verb_start else capitalised(verb)
    )


def _takes_another_verb(deed: Deed, keeps: tuple[str, ...]) -> bool:
    """Every word that leans on the verb must lean as well on its replacement."""
    if not deed.target or deed.target.is_doubtful or deed.shape is not Shape.PLAIN:
        return False
    if deed.particle and deed.particle not in keeps:
        return False
    for word, phrase in deed.others:
        if word != "into" and phrase.head.endswith("ing") and not phrase.noun:
            return False  # "saved from drowning"
    leaning = [word for word in deed.rest if word in words("prepositions", "particles")]
    return words("settings").union(keeps).issuperset([*deed.rest[:1], *leaning])


def swell(deed: Deed, dice: Random) -> str | None:
    """Two wolves become a dozen."""
    candidates = [deed.target] if deed.target else []
    candidates += [phrase for word, phrase in deed.others if _more_is_greater(word, phrase)]
    for phrase in candidates:
        greater = greater_counts(_headcount(deed, phrase) or 10**9)
        if phrase.owner or phrase.determiner not in ("", "a", "an"):  # not "the a dozen"
            greater = [count for count in greater if not count.startswith("a ")]
        if greater:
            many = phrase.head if phrase.is_plural else plural(phrase.head)
            determiner = "" if phrase.determiner in ("a", "an") else phrase.determiner
            grown = replace(phrase, determiner=determiner, count=dice.choice(greater), head=many)
            return _with(deed, grown)
    return None


def _more_is_greater(word: str, phrase: NounPhrase) -> bool:
    if phrase.head in words("measures"):
        return word == "for"
    return word not in words("prepositions") or word in _OPPOSITION


def _headcount(deed: Deed, phrase: NounPhrase) -> int | None:
    """How many there are, if the phrase can take a greater number."""
    if phrase.is_name or phrase.is_doubtful or phrase.determiner in ("both", "no", "every", "each"):
        return None
    numerals = words("magnitudes").union(counts())
    if any(word[0].isdigit() or word in numerals for word in phrase.modifiers):
        return None
    if phrase.determiner and re.fullmatch(r"\d{4}", phrase.count):
        return None  # "the 1999 games"
    if phrase.count and phrase.is_plural:
        return None if phrase.determiner in ("a", "an") else phrase.number
    multiplies = any(kinds()[kind].multiplies for kind in deed.kinds_of(phrase))
    if phrase is not deed.target or not (deed.feat and multiplies and phrase.is_common):
        return None
    if phrase.is_plural:
        bare = not phrase.determiner and not phrase.owner
        return 5 if bare and phrase.noun and phrase.noun.rungs else None
    alone = deed.shape is Shape.PLAIN and words("pronouns").isdisjoint(deed.rest)
    return 1 if phrase.determiner in ("a", "an") and alone and not _recurs(deed, phrase) else None


def _recurs(deed: Deed, phrase: NounPhrase) -> bool:
    return deed.text.lower().count(phrase.head.lower().rpartition(" ")[2]) > 1


def climb(deed: Deed, genre: str, dice: Random) -> str | None:
    """A wolf becomes a dire wolf, and the mayor's daughter the duke's."""
    candidates = [deed.target, deed.target.owner] if deed.target else []
    for word, phrase in deed.others:
        is_peril = word in _OPPOSITION and "hazard" in phrase.kinds
        if is_peril or (word in (*_OPPOSITION, "to", "with") and _is_alive(phrase)):
            candidates += [phrase, phrase.owner]
    climbs = [
        (phrase, rung)
        for phrase in filter(None, candidates)
        if _may_be_renamed(deed, phrase)
        for rung in ways_up(deed, phrase, genre)
    ]
    if not climbs:
        return None
    phrase, rung = dice.choice(climbs)
    return _renamed(deed, phrase, dice.choice(rung.above[:1] * 2 + rung.above[1:2]))


def sink(deed: Deed, genre: str, dice: Random) -> str | None:
    """The bandits turn out to have been pilgrims."""
    target = deed.target
    if not (target and target.noun and deed.is_hostile and _may_be_renamed(deed, target)):
        return None
    rungs = rungs_in(genre, [r for r in target.noun.rungs if r.below and r.kind != "person"])
    bare = replace(target, modifiers=())
    return _renamed(deed, bare, dice.choice(rungs).below[0]) if rungs else None


def ways_up(deed: Deed, phrase: NounPhrase, genre: str) -> list[Rung]:
    fought = deed.is_hostile and phrase is deed.target and "beast" not in phrase.kinds
    rungs = [
        rung
        for rung in (phrase.noun.rungs if phrase.noun else ())
        if rung.kind in deed.kinds_of(phrase)
        # A pilgrim who was attacked may have been a bandit; one who was escorted was not.
        if rung.below or fought or not kinds()[rung.kind].menace
    ]
    return [rung for rung in rungs_in(genre, rungs) if rung.above]


def _is_alive(phrase: NounPhrase) -> bool:
    return any(kinds()[kind].alive for kind in phrase.kinds)


def _may_be_renamed(deed: Deed, phrase: NounPhrase) -> bool:
    if not phrase.is_common or _recurs(deed, phrase):
        return False
    if _is_alive(phrase) and not _GENDERED.isdisjoint(deed.rest):
        return False
    if not (phrase.determiner or phrase.count or phrase.owner or phrase.is_plural):
        return False  # "escaped from prison", "cried wolf"
    if phrase.owner and "person" in phrase.kinds:
        return False  # the miller's child is not "the miller's orphan"
    plain = words("adjectives", "states")
    described = all(word in plain or word in epithet_slants() for word in phrase.modifiers)
    return described and (deed.feat is not None or _is_alive(phrase))


def _renamed(deed: Deed, phrase: NounPhrase, noun: str) -> str | None:
    if noun.rpartition(" ")[2] in deed.rest:
        return None
    states = tuple(
        word for word in phrase.modifiers if word in words("states") and word not in noun
    )
    renamed = replace(phrase, modifiers=states, head=plural(noun) if phrase.is_plural else noun)
    if phrase.determiner in ("my", "our") and not _is_alive(phrase):
        renamed = replace(renamed, determiner="the")
    return _with(deed, renamed)


def describe(deed: Deed, slant: str, dice: Random) -> str | None:
    """Wolves become demon wolves."""
    target = deed.target
    if not (target and target.is_common and deed.feat and deed.kinds_of(target)):
        return None
    kind = kinds()[deed.kinds_of(target)[0]]
    epithets = entries(kind.epithets.get(slant, ""))
    if not epithets or (kind.alive and not deed.is_hostile and slant != "uncanny"):
        return None
    bare = not (target.determiner or target.count or target.owner or target.is_plural)
    if target.is_plural and target.noun and not target.noun.rungs:
        return None  # credits, rations, taxes
    head = target.head.rpartition(" ")[2]  # dire wolves become demon wolves, not demon dire wolves
    noun = nouns().get(head)
    if bare or target.modifiers or not noun or (head != target.head and noun.kinds != ("beast",)):
        return None
    return _with(deed, replace(target, modifiers=(dice.choice(epithets),), head=head))


def undescribe(deed: Deed, truth: str) -> str | None:
    """Drop the epithet that an earlier teller added."""
    if not deed.target:
        return None
    modifiers = deed.target.modifiers
    kept = tuple(word for word in modifiers if word not in epithet_slants() or word in truth)
    return None if kept == modifiers else _with(deed, replace(deed.target, modifiers=kept))


def move(deed: Deed, genre: str, dice: Random) -> str | None:
    """The ford becomes the old mill."""
    if not deed.feat or deed.shape is not Shape.PLAIN:
        return None
    places = fillers(genre, "place")
    if deed.target and not deed.rest and _is_alive(deed.target) and not deed.target.complement:
        return deed.spliced(deed.target.end, deed.target.end, f" at {dice.choice(places)}")
    for word, phrase in deed.others:
        known = phrase.is_common and _PLACE_KINDS & {*phrase.kinds} and not phrase.owner
        if phrase.determiner == "the" and (known or phrase.worded in places):
            elsewhere = dice.choice([place for place in places if place != phrase.worded])
            if word in ("to", "near", "outside", "behind") or (word == "from" and deed.is_hostile):
                return deed.spliced(phrase.start, phrase.end, elsewhere)
            if word in ("at", "in", "on", "under"):
                return deed.spliced(phrase.start - len(word) - 1, phrase.end, f"at {elsewhere}")
    return None


def _with(deed: Deed, phrase: NounPhrase) -> str:
    return deed.spliced(phrase.start, phrase.end, phrase.worded)
