"""Which clause of a long story gets repeated."""

import re
from random import Random

from talemill_core.retelling.deeds import Deed
from talemill_core.retelling.english import capitalised, words
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.tales import Tale, tone_of
from talemill_core.retelling.voices import Mood

_LONGEST_WHOLE = 120  # a longer story always loses clauses
_KEPT_WHOLE = 0.25


def gist(tale: Tale, mood: Mood, dice: Random) -> str:
    """Gossip keeps the one clause worth repeating, if that can stand alone."""
    if len(tale.clauses) == 1:
        return tale.text
    feats = [deed for at, deed in enumerate(tale.clauses) if deed and _stands_alone(deed, at)]
    is_long = len(tale.text) > _LONGEST_WHOLE
    went_wrong = " but " in tale.text or Tone.BLUNDER in map(tone_of, tale.clauses)
    wanted = {Mood.UP: {Tone.TRIUMPH}, Mood.DOWN: {Tone.CRIME, Tone.BLUNDER}}.get(mood, set())
    suited = [deed for deed in feats if tone_of(deed) in wanted]
    notable = [deed for deed in feats if tone_of(deed) in (Tone.TRIUMPH, Tone.CRIME)]
    notable = notable or [deed for deed in feats if tone_of(deed) is not Tone.SMALL][:1]
    if is_long:
        options = (
            suited or notable or feats or [deed for deed in tale.clauses[:1] if deed and deed.rest]
        )
    elif dice.random() < _KEPT_WHOLE:
        options = []
    else:
        options = suited or ([] if went_wrong else notable)
    return capitalised(dice.choice(options).text) if options else tale.text


def _stands_alone(deed: Deed, position: int) -> bool:
    if not (deed.feat and deed.target):
        return False
    said = re.findall(r"\w+", deed.text[deed.start :].lower())
    known = (deed.target.kinds or deed.target.is_name) and deed.target.can_be_recalled(True)
    return not position or bool(known and words("backward").isdisjoint(said))
