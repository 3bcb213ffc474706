"""The nouns we know: their kinds, and the ladders they stand on."""

import re
from collections import defaultdict
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import counts, entries, plural, words
from talemill_core.text.wordlists import load

NAME = "name"  # the kind of a capitalised word that is not listed
BEINGS = frozenset({"beast", "pet", "monster", "foe", "person"})
SITES = frozenset({"building", "settlement", "terrain"})
_TRADES = ("master", "mistress", "keeper", "smith", "monger", "maker", "wright")  # as endings


class NounKind(Struct, frozen=True, forbid_unknown_fields=True):
    """One table of nouns.toml."""

    others: str
    ladders: dict[str, list[str]] = {}


class Rung(Struct, frozen=True):
    """A noun's place on one ladder."""

    kind: str
    genre: str
    above: tuple[str, ...]


class Noun(Struct, frozen=True):
    """All that is known of one noun."""

    singular: str
    kinds: tuple[str, ...]
    rungs: tuple[Rung, ...]


@cache
def noun_kinds() -> dict[str, NounKind]:
    return load("retelling/nouns", dict[str, NounKind])


@cache
def nouns() -> dict[str, Noun]:
    """Every noun, under its singular and its plural in lower case."""
    kinds_of: dict[str, dict[str, None]] = defaultdict(dict)
    rungs_of: dict[str, list[Rung]] = defaultdict(list)
    for name, kind in noun_kinds().items():
        for word in entries(kind.others):
            kinds_of[word][name] = None
        for genre, ladders in kind.ladders.items():
            for ladder in ladders:
                steps = [entries(step) for step in ladder.split(">")]
                arrivals = tuple(step[0] for step in steps)
                for height, step in enumerate(steps):
                    rung = Rung(name, genre, arrivals[height + 1 :])
                    for word in step:
                        kinds_of[word][name] = None
                        rungs_of[word].append(rung)
    known = [Noun(word, tuple(names), tuple(rungs_of[word])) for word, names in kinds_of.items()]
    return {plural(n.singular).lower(): n for n in known} | {n.singular.lower(): n for n in known}


def split_count(phrase: str) -> tuple[int, str]:
    """The number that a noun phrase starts with, or 0, and the words after it."""
    parts = phrase.split()
    if len(parts) > 2 and parts[0].lower() in ("the", "all", "about", "like"):
        found, after = split_count(" ".join(parts[1:]))
        return (found, after) if found else (0, phrase)
    for length in (3, 2, 1):
        start, later = " ".join(parts[:length]).lower(), parts[length:]
        unit = 1
        if start in counts() and later and f"a {later[0]}" in counts():  # "four hundred sheep"
            unit, later = counts()[f"a {later[0]}"], later[1:]
        if not later or later[0] in words("magnitudes", "measures") or later[0] == "of":
            continue
        if start in counts():
            return counts()[start] * unit, " ".join(later)
        if re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}", start):
            return int(start.replace(",", "")), " ".join(later)
    return 0, phrase


def kinds_of(phrase: str) -> frozenset[str]:
    """The kinds of a noun phrase's head. Empty if it is unknown or abstract."""
    head, _, after = split_count(phrase)[1].partition(" of ")
    parts = head.split()
    if not parts:
        return frozenset()
    last = parts[-1].lower()
    if after and last in words("containers"):
        return kinds_of(after)
    titled = len(parts) > 1 and parts[0].lower().rstrip(".") in words("titles")
    if titled and parts[-1][0].isupper():
        return frozenset({"person"})
    noun = nouns().get(" ".join(parts[-2:]).lower()) or nouns().get(last)
    if noun and not (parts[0][0].isupper() and len(parts) == 1 and not after):
        return frozenset(noun.kinds)
    if parts[-1].islower() and last.endswith(_TRADES):
        return frozenset({"person"})
    return frozenset({NAME} if parts[-1][0].isupper() else ())


def is_person(name: str) -> bool:
    """Whether an NPC's name could be a person's, as "the goblin horde" could not."""
    kinds = kinds_of(name)
    return not kinds or bool(kinds & {"person", NAME}) or (not kinds & BEINGS and name[0].isupper())


def definite(phrase: str) -> str:
    """How a noun phrase is mentioned again: "three fat rats" is "the fat rats"."""
    parts = split_count(phrase)[1].split()
    measured = parts[:1] in (["head"], ["tons"]) or "".join(parts[:1]).isdigit()
    if parts[1:2] == ["of"] and (measured or parts[0] in counts()):
        return definite(" ".join(parts[2:]))
    while len(parts) > 1 and parts[0] in ("all", "of", "both", "half", "most"):
        parts = parts[1:]
    if not parts or parts[0] in words("reflexives") or parts[-1] in words("pronouns", "reflexives"):
        return ""
    if parts[0][0].isupper() and phrase.startswith(parts[0]):
        return " ".join(parts)
    if parts[-1] in words("money"):
        return "the money"
    if parts[0] in ("his", "her", "their") and "person" in kinds_of(phrase):
        return " ".join(parts)
    if parts[0] in ("his", "her", "their") and parts[2:] and parts[1].endswith(("'s", "’s")):
        return " ".join(["the", *parts[2:]])  # "her dad's trumpet"
    if parts[0] in words("determiners"):
        parts = parts[2:] if parts[1:2] in (["own"], ["same"], ["only"]) else parts[1:]
    if not parts or parts[0] in words("pronouns"):
        return ""
    if parts[0] in words("passing_states") and parts[1:]:
        parts = parts[1:]
    if len(parts) > 4 and "of" not in parts and parts[-1].islower():
        parts = parts[-1:]
    return " ".join(["the", *parts])
