"""Changes to a deed's verb and nouns. Each gives the new wording, or None if it is not safe."""

import re
from collections.abc import Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.retelling.deeds import Deed
from talemill_core.retelling.english import counts, entries, plural, words
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.genres import rungs_in
from talemill_core.retelling.noun_phrases import NounPhrase, greater_counts
from talemill_core.retelling.nouns import Rung, epithets, kinds

_LONG_TIME = 20  # beyond this, "weeks" would want another unit


class Change(Struct, frozen=True):
    text: str
    topic: str = ""  # of the twists that remark on it
    before: str = ""  # the words that it replaced


def swap_verb(deed: Deed, slant: str, dice: Random) -> Change | None:
    """Rescued becomes kidnapped."""
    feat = deed.feat
    if not feat or not _takes_another_verb(deed, entries(feat.keeps)):
        return None
    verbs = [verb for verb in entries(feat.swaps.get(slant, "")) if verb != deed.verb]
    return Change(deed.spliced(deed.start, deed.verb_end, dice.choice(verbs))) if verbs else None


def _takes_another_verb(deed: Deed, keeps: tuple[str, ...]) -> bool:
    """Every word that leans on the verb must lean as well on its replacement."""
    if not (deed.target and deed.is_plain) or (deed.particle and deed.particle not in keeps):
        return False
    leaning = [word for word in deed.rest if word in words("prepositions", "particles")]
    return words("settings").union(keeps).issuperset([*deed.rest[:1], *leaning])


def swell(deed: Deed, dice: Random) -> Change | None:
    """Two wolves become a dozen."""
    candidates = [deed.target] if deed.target else []
    candidates += [phrase for word, phrase in deed.others if _more_is_greater(word, phrase)]
    for phrase in candidates:
        greater = greater_counts(_headcount(deed, phrase) or 10**9)
        determiner = phrase.determiner if phrase.count else ""
        if phrase.owner or determiner or phrase.head in words("measures"):  # not "the a dozen"
            greater = [count for count in greater if not count.startswith("a ")]
        if greater:
            many = phrase.head if phrase.count or phrase.is_plural else plural(phrase.head)
            grown = replace(phrase, determiner=determiner, count=dice.choice(greater), head=many)
            return _grown(deed, phrase, grown)
    return None


def _more_is_greater(word: str, phrase: NounPhrase) -> bool:
    if phrase.head in words("measures", "money"):
        return word == "for" and (
            phrase.head in words("money") or (phrase.number or 0) < _LONG_TIME
        )
    return bool(phrase.count) and word not in ("with", "using", "in", "on", "at", "by")


def _headcount(deed: Deed, phrase: NounPhrase) -> int | None:
    """How many there are, if the phrase can take a greater number."""
    if (
        phrase.is_name
        or phrase.determiner not in ("", "a", "an", "the")
        or _is_echoed(deed, phrase)
    ):
        return None
    numerals = words("magnitudes").union(counts())
    if any(
        word[0].isdigit() or word in numerals or word in words("unique")
        for word in phrase.modifiers
    ):
        return None
    if phrase.determiner and re.fullmatch(r"\d{4}", phrase.count):
        return None  # "the 1999 games"
    if phrase.count and (phrase.is_plural or phrase.head in words("money")):
        possible = phrase.head not in words("body") and phrase.determiner not in ("a", "an")
        return phrase.number if possible else None
    multiplies = any(kinds()[kind].multiplies for kind in deed.kinds_of(phrase))
    if not (multiplies and deed.bends("many") and phrase is deed.target and _is_free(deed, phrase)):
        return None
    if phrase.owner or not deed.is_plain or phrase.head in words("uncountables"):
        return None
    if phrase.is_plural:
        return 5
    return 1 if phrase.determiner and words("pronouns").isdisjoint(deed.rest) else None


def climb(deed: Deed, genre: str, dice: Random) -> Change | None:
    """A wolf becomes a dire wolf, and the mayor's daughter the duke's."""
    target = deed.target
    phrases = [target, *(phrase for word, phrase in deed.others if word not in ("with", "using"))]
    phrases += [phrase.owner for phrase in phrases if phrase]
    candidates = [
        phrase
        for phrase in filter(None, phrases)
        if (phrase is target and deed.bends("climb"))
        or (phrase.is_alive and phrase.head not in words("collectives"))
    ]
    climbs = [
        (phrase, noun)
        for phrase in candidates
        if _is_free(deed, phrase) and not (phrase.owner and phrase.is_alive)
        if epithets().isdisjoint(phrase.modifiers)  # it has grown another way, so spreads diverge
        if not (phrase.is_plural and phrase.kinds == ("person",))  # ranks are held by one at a time
        for rung in rungs_of(deed, phrase, genre)
        for noun in rung.above[:1] * 2 + rung.above[1:2]
        if noun.rpartition(" ")[2] not in deed.text or noun.endswith(phrase.head.rpartition(" ")[2])
        if _gender(noun) == _gender(phrase.head) or words("gendered").isdisjoint(deed.rest)
    ]
    if not climbs:
        return None
    phrase, noun = dice.choice(climbs)
    states = tuple(
        word for word in phrase.modifiers if word in words("states") and word not in noun
    )
    head = plural(noun) if phrase.is_plural else noun
    return _grown(deed, phrase, replace(phrase, modifiers=states, head=head))


def _gender(noun: str) -> list[bool]:
    return [noun.rpartition(" ")[2] in words(gender) for gender in ("he", "she")]


def rungs_of(deed: Deed, phrase: NounPhrase, genre: str) -> list[Rung]:
    """Where the noun stands on the ladders that suit the deed."""
    rungs = phrase.noun.rungs if phrase.noun else ()
    return rungs_in(genre, [rung for rung in rungs if rung.kind in deed.kinds_of(phrase)])


def describe(deed: Deed, slant: str, dice: Random) -> Change | None:
    """Wolves become demon wolves."""
    target = deed.target
    if not (target and target.is_common and _is_marked(target)) or _is_echoed(deed, target):
        return None
    own = tuple(word for word in target.modifiers if word not in epithets())
    if " " in target.head or (target.is_alive and not _is_plainly_described(target)):
        return None
    if target.head in words("uncountables") and not target.is_alive:
        return None
    if slant == "grand" and own != target.modifiers:
        return None  # only a teller with ends of their own swaps one epithet for another
    if slant == "sour" and not (deed.feat and deed.feat.tone in (Tone.TRIUMPH, Tone.CRIME)):
        return None  # a harmless foe shames a victor or a bully, but excuses anyone else
    if len(own) > 1 or any(w in words("unique") or not w.islower() for w in own):
        return None
    sorts = deed.kinds_of(target)
    options = [
        epithet
        for kind in (sorts[:1] if deed.feat or len(sorts) == 1 else ())
        for epithet in entries(kinds()[kind].epithets.get(slant, ""))
    ]
    if not options or any(option in deed.text for option in options):
        return None
    return Change(_with(deed, replace(target, modifiers=(dice.choice(options), *own))))


def reassign(deed: Deed, owners: Sequence[str], dice: Random) -> Change | None:
    """A necklace becomes Hagar's necklace."""
    target = deed.target
    if not (owners and target and deed.bends("owner") and target.noun and deed.is_plain):
        return None
    if deed.rest or target.complement or target.count or target.is_name:
        return None
    if not target.owner and (target.is_alive or target.modifiers or not _is_free(deed, target)):
        return None
    owned = replace(target, determiner=f"{dice.choice(owners)}'s")
    return Change(deed.spliced(deed.verb_end + 1, target.end, owned.worded))


def _is_echoed(deed: Deed, phrase: NounPhrase) -> bool:
    """Whether other words depend on this phrase as it stands."""
    recurs = deed.text.lower().count(phrase.head.lower().rpartition(" ")[2]) > 1
    return recurs or bool({"both", "one", "two", "other"} & {*deed.rest} - {phrase.count})


def _is_free(deed: Deed, phrase: NounPhrase) -> bool:
    """Whether another noun could take its place."""
    if not phrase.is_common or _is_echoed(deed, phrase):
        return False
    articled = phrase.determiner in ("", "a", "an", "the")
    return articled and _is_marked(phrase) and _is_plainly_described(phrase)


def _is_marked(phrase: NounPhrase) -> bool:
    """A bare noun may be part of a set phrase: “escaped from prison”, “cried wolf”."""
    return bool(phrase.count or phrase.owner or phrase.is_plural or phrase.determiner)


def _is_plainly_described(phrase: NounPhrase) -> bool:
    return (words("adjectives", "states") | epithets()).issuperset(phrase.modifiers)


def _grown(deed: Deed, old: NounPhrase, new: NounPhrase) -> Change:
    before = replace(old, determiner="a") if old.determiner == "the" and not old.is_plural else old
    if old.owner or old.complement or (old is not deed.target and not old.count):
        return Change(_with(deed, new))
    before = replace(before, modifiers=tuple(w for w in before.modifiers if w not in epithets()))
    if before.determiner == "the":
        before = replace(before, determiner="")
    counted = (
        replace(before, determiner="one")
        if new.count and not old.count and not old.is_plural
        else before
    )
    remarkable = (old.count or old.head != new.head) and old.head not in words("measures", "money")
    return Change(_with(deed, new), "grown" if remarkable else "", counted.worded)


def _with(deed: Deed, phrase: NounPhrase) -> str:
    return deed.spliced(phrase.start, phrase.end, phrase.worded)
