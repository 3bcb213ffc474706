"""Which clauses of a long story get repeated."""

import re
from random import Random

from talemill_core.retelling.deeds import Deed
from talemill_core.retelling.english import capitalised, words
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.tales import Tale, tone_of
from talemill_core.retelling.voices import Mood

_LONGEST_WHOLE = 130  # a longer story loses clauses if it can
_KEPT_WHOLE = 0.5


def gist(tale: Tale, mood: Mood, dice: Random) -> str:
    """Players end on the best part, so gossip drops that only to take sides or for lack of room."""
    is_long = len(tale.text) > _LONGEST_WHOLE
    if len(tale.clauses) == 1 or (not is_long and (tale.is_solemn or dice.random() < _KEPT_WHOLE)):
        return tale.text
    first, *middle, last = tale.clauses
    feats = [deed for at, deed in enumerate(tale.clauses) if deed and _stands_alone(deed, at)]
    wanted = {Mood.UP: {Tone.TRIUMPH}, Mood.DOWN: {Tone.CRIME, Tone.BLUNDER}}.get(mood, set())
    suited = [deed for deed in feats if tone_of(deed) in wanted]
    notable = [deed for deed in feats if tone_of(deed) in (Tone.TRIUMPH, Tone.CRIME)]
    if " but " in tale.text:
        if suited:
            return capitalised(dice.choice(suited).text)
    elif last and last in notable and all(map(_is_preamble, [first, *middle])):
        return capitalised(last.text)
    elif first and middle and last and last.subject == first.subject and _needs_no_middle(tale):
        return f"{first.text} and {last.text[last.start :]}"
    options = suited or notable or feats or ([first] if first and first.rest else [])
    return capitalised(dice.choice(options).text) if is_long and options else tale.text


def _is_preamble(deed: Deed | None) -> bool:
    if deed is None:
        return False
    is_bare = not (deed.target or deed.rest)
    return is_bare or tone_of(deed) is Tone.SMALL or deed.feat_name == "track"


def _needs_no_middle(tale: Tale) -> bool:
    """Whether the ending still makes sense, and the middle held no more of the story than it."""
    _, *middle, last = tale.clauses
    weighty = any(not deed or tone_of(deed) is Tone.TRIUMPH for deed in middle)
    return bool(last and last.target and last.rest and not weighty and not _looks_back(last))


def _stands_alone(deed: Deed, position: int) -> bool:
    if not (deed.feat and deed.target):
        return False
    known = (deed.target.kinds or deed.target.is_name) and deed.target.can_be_recalled(True)
    return not position or bool(known and not _looks_back(deed))


def _looks_back(deed: Deed) -> bool:
    return not words("backward").isdisjoint(re.findall(r"\w+", deed.text[deed.start :].lower()))
