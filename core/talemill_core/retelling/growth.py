"""How a deed's own object grows in the telling: a larger number, or a higher rung of its ladder."""

import re
from random import Random

from msgspec.structs import replace

from talemill_core.kernel.claims import ACTION, Deed, Lie
from talemill_core.retelling.english import article, counts, grammar, is_plural, plural, words
from talemill_core.retelling.genres import genres
from talemill_core.retelling.nouns import BEINGS, kinds_of, nouns, split_count
from talemill_core.retelling.sentence import ARTICLES, split_words

GROWTH = "growth"  # the key of the lie that holds the grown object
NUMBER, SCALE = "the number", "the size"
_SMALLEST_CROWD = 20
_ORDINALS = ("both", "other", "second", "third", "fourth", "fifth", "sixth")


def is_growth(lie: Lie) -> bool:
    return lie.key == GROWTH


def grown_deed(deed: Deed, growth: Lie | None) -> Deed:
    """The deed with the object that it is now said to have."""
    return replace(deed, object=growth.phrase, count=growth.size) if growth else deed


def counted_object(target: str, count: int) -> str:
    """The noun phrase with this number before it. Empty if it can't take one."""
    had, after = split_count(target)
    parts = after.split()
    if parts and not had and parts[0] in ARTICLES:
        parts = parts[1:]
    if not parts or (not had and any(part.endswith(("'s", "’s", "s'")) for part in parts)):
        return ""
    noun = " ".join(parts)
    if had < 2 and not is_plural(noun):
        if parts[-1] not in nouns() or parts[-1] in words("uncountables"):
            return ""
        noun = plural(noun)
    is_counted = any(map(_is_number, re.split("[ -]", " ".join(parts))))
    if parts[0] in words("determiners", "unique") or "and" in parts or is_counted:
        return ""
    return f"{dict(grammar().numbers).get(count, f'{count:,}')} {noun}"


def grow(deed: Deed, genre: str, dice: Random, *, boldly: bool, climb: bool) -> Lie | None:
    """The next size of the object, if it has one. Only with `climb` may it become another noun."""
    if deed.grave or deed.form != ACTION or deed.is_disguise:
        return None
    if not words("pairs", "fixed_counts").isdisjoint(deed.object.split()):
        return None
    if deed.count > 1 or _is_crowd(deed.object):
        least = max(deed.count * 2, 0 if deed.count else _SMALLEST_CROWD)
        larger = [number for number, _ in grammar().numbers if number >= least]
        if not larger or _mentions_number(deed):
            return None
        count = larger[min(len(larger) - 1, dice.randint(0, 1) + (3 if boldly else 0))]
        target = counted_object(deed.object, count)
        return Lie(NUMBER, target, "", key=GROWTH, size=count) if target else None
    target = _climbed(deed.object, genre, dice) if climb and not deed.rest else ""
    return Lie(SCALE, target, "", key=GROWTH) if target else None


def _mentions_number(deed: Deed) -> bool:
    """As in "killed two wolves and ate both", where a larger count would make no sense."""
    later = {word.key for word in split_words(deed.tail + deed.rest)}
    return any(map(_is_number, later))


def _is_number(word: str) -> bool:
    return word[:1].isdigit() or word in counts() or word in (*_ORDINALS, *words("magnitudes"))


def _is_crowd(target: str) -> bool:
    kinds = kinds_of(target)
    countable = kinds & (BEINGS | {"vehicle"}) and target.split()[-1] not in words("swarms")
    return bool(countable) and is_plural(target) and target.islower() and " of " not in target


def _climbed(target: str, genre: str, dice: Random) -> str:
    determiner, _, name = target.partition(" ")
    noun = nouns().get(name)
    if determiner not in ARTICLES or not noun or noun.singular != name:
        return ""
    for wanted in (genre, "any", genres()[genre].borrows):
        if rungs := [rung for rung in noun.rungs if rung.genre == wanted and rung.above]:
            higher = dice.choice(dice.choice(rungs).above[:2])
            return f"{'the' if determiner == 'the' else article(higher)} {higher}"
    return ""
