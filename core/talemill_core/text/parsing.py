"""The pieces that many commands' arguments are made of: names, colons, lists and real dice."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import (
    MAX_NAME,
    ascii_punctuation,
    counted,
    fold,
    listed,
    nearest,
    quote,
)

Named = TypeVar("Named")

_WHOLE_NUMBER = Regex(r"#?([+-]?) ?([0-9]{1,12})\.?")
_REAL_DICE = Regex(
    r"\bdice(?: ?: ?(?=$|[\d/-])| (?=\d+[ ,/]+\d[\d ,/]*$))|(?<=\?) ?dice ?:", re.IGNORECASE
)
SCENE_SPAN = r"scenes? #?([0-9]{1,9})(?: ?(?:-|\.\.|to) ?([0-9]{1,9}))?"
_LIST_ITEM = Regex(r"(?:\[[^\[\]]*\]|\([^()]*\)|[^,;])+")

fold_name = lru_cache(maxsize=16_384)(fold)


def after_colon(rest: str) -> str:
    return rest[1:].strip() if ascii_punctuation(rest[:1]) == ":" else rest


def around_colon(rest: str) -> tuple[str, str]:
    at = ascii_punctuation(rest).find(":")
    return (rest, "") if at < 0 else (rest[:at].strip(), rest[at + 1 :].strip())


def needed(text: str, example: str) -> str:
    if not text:
        raise Refusal(f"That needs more, as in `{example}`.")
    return text


def unquoted(text: str) -> str:
    plain = ascii_punctuation(text)
    wrapped = len(plain) > 2 and plain[0] == plain[-1] == '"' and plain.count('"') == 2
    return text[1:-1].strip() if wrapped else text


def comma_list(text: str) -> list[str]:
    """Commas inside brackets, as in `Hunter [+4, bow]`, divide nothing."""
    return [item.strip() for item in _LIST_ITEM.findall(text) if item.strip()]


def whole_number(text: str) -> int | None:
    """With or without a sign or `#`. None for anything else, the absurdly long included."""
    match = _WHOLE_NUMBER.fullmatch(ascii_punctuation(text))
    return int(match[1] + match[2]) if match else None


def matches(wanted: str, names: Mapping[str, Named]) -> list[str]:
    """The name itself, or else all that hold these words."""
    part = fold(unquoted(wanted))
    if not part:
        return []
    holding = [name for name in names if part in fold_name(name)]
    exact = [name for name in holding if fold_name(name) == part]
    if holding:
        return exact or holding
    words = set(part.split())
    return [name for name in names if words <= set(fold_name(name).split())]


def pick(wanted: str, names: Mapping[str, Named], what: str) -> Named:
    """The one that an unambiguous part of a name stands for."""
    wanted = after_colon(wanted)
    found = matches(wanted, names)
    if len(found) == 1:
        return names[found[0]]
    if found:
        raise Refusal(f"{quote(wanted)} could be {listed(map(quote, found), 'or')}. Say more.")
    if not names:
        raise Refusal(f"There is no {what} yet.")
    options = listed(map(quote, names), "or")
    if not wanted:
        raise Refusal(f"Which {what}? Name {options}.")
    meant = near_name(wanted, names)
    advice = f"Did you mean {quote(meant)}?" if meant else f"Name {options}."
    raise Refusal(f"No {what} matches {quote(wanted)}. {advice}")


def near_name(wanted: str, names: Mapping[str, object], cutoff: float = 0.7) -> str | None:
    owners = {word: name for name in names for word in (*name.split(), name)}
    word = nearest(wanted, owners, cutoff)
    return owners[word] if word else None


def name_and_text(rest: str, names: Mapping[str, Named]) -> tuple[str, str]:
    """Divide `hagar: TEXT`, where a name may hold a colon and the colon may be left out."""
    rest = after_colon(rest)
    colons = [match.start() for match in re.finditer(":", ascii_punctuation(rest[: MAX_NAME + 2]))]
    if colons:
        whole = {fold_name(name) for name in names}
        at = next((at for at in reversed(colons) if fold(rest[:at].strip()) in whole), colons[0])
        return rest[:at].strip(), rest[at + 1 :].strip()
    words = rest.split()
    length = 1
    while length < len(words) and _is_run_of_words(words[: length + 1], names):
        length += 1
    return " ".join(words[:length]), " ".join(words[length:])


def name_and_new_name(rest: str, names: Mapping[str, Named]) -> tuple[str, str]:
    """Also `hagar to King Hagar`."""
    old, new = name_and_text(rest, names)
    return old, new if ":" in ascii_punctuation(rest) else re.sub(r"(?i)^(to|as) ", "", new)


def name_and_reason(rest: str, names: Mapping[str, Named]) -> tuple[str, str]:
    """Divide `Tamlin: burnt to ash`, or `Tamlin - burnt`, unless all of it is a name."""
    rest = after_colon(rest)
    if matches(rest, names):
        return rest, ""
    if ":" in ascii_punctuation(rest):
        return name_and_text(rest, names)
    divider = re.search(r" -+ |, | (?=because )", ascii_punctuation(rest))
    return (rest[: divider.start()], rest[divider.end() :]) if divider else (rest, "")


def scene_span(text: str) -> tuple[int, int] | None:
    """`scene 3`, or `scenes 3-5`."""
    span = re.fullmatch(SCENE_SPAN, ascii_punctuation(text), re.IGNORECASE)
    return (int(span[1]), int(span[2] or span[1])) if span else None


def _is_run_of_words(words: Sequence[str], names: Mapping[str, object]) -> bool:
    run = f" {fold(' '.join(words))} "
    return any(run in f" {fold_name(name)} " for name in names)


def take_real_dice(rest: str) -> tuple[str, str | None]:
    """The line without its closing `dice: 5 4 3`, and those faces."""
    found = list(_REAL_DICE.finditer(ascii_punctuation(rest)))
    if not found:
        return rest, None
    return rest[: found[-1].start()].rstrip(" ,;"), rest[found[-1].end() :].strip()


def real_faces(typed: str, count: int, sides: int, whose: str) -> tuple[int, ...]:
    words = typed.replace(",", " ").rstrip(".").split()
    faces = []
    for word in words:
        face = whole_number(word)
        if face is None or not 1 <= face <= sides:
            raise Refusal(f"{quote(word)} is not a face of a d{sides}: give 1 to {sides}.")
        faces.append(face)
    if len(faces) != count:
        needs = counted(count, "die", "dice")
        raise Refusal(f"{whose} needs {needs} (d{sides}), and you gave {len(faces)}.")
    return tuple(faces)


def distinct(name: str, taken: Collection[str]) -> str:
    """Retired characters and closed threads keep their names, so a newcomer may need a number."""
    folded = set(map(fold_name, taken))
    numbered = (name if count == 1 else f"{name} ({count})" for count in range(1, len(taken) + 2))
    return next(candidate for candidate in numbered if fold(candidate) not in folded)
