"""Taking the party's names out of a story that goes round without them."""

import re

from talemill_core.retelling.english import capitalised, plural_verb
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.sentence import is_common, name_forms
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import verbs

_ONE, _MANY = "a certain stranger", "some strangers"


def without_names(text: str, setting: Setting) -> str:
    """For the words that fill one slot."""
    party = party_of(setting.genre)
    forms = [
        re.escape(form) if is_common(form.lower()) else f"(?i:{re.escape(form)})"
        for form in name_forms(setting.pcs)
    ]
    name = rf"(?:\bthe )?(?<!\w)(?:{'|'.join(forms) or '(?!)'})(?!\w)"
    text = re.sub(rf"{name}(?:(?:, | and ){name})+", _MANY, text)
    text = re.sub(rf"{name}|one of {party}\b", _ONE, text, count=1)
    text = re.sub(rf"{name}|one of {party}\b", "another stranger", text)
    text = re.sub(rf"{party}'s", f"{_MANY}'", text)
    text = re.sub(rf"^{party} (\w+s)\b", _with_plural_verb, text)
    return re.sub(rf"{party}\b", "the strangers" if _MANY in text else _MANY, text)


def later_mentions(told: str) -> str:
    """Once a stranger has been mentioned, it is "the stranger"."""
    for first in (_ONE, _MANY):
        before, mention, after = told.partition(first)
        after = after.replace(first, f"the {first.split()[-1]}")
        told = before + mention + after.replace(capitalised(first), f"The {first.split()[-1]}")
    return told


def _with_plural_verb(match: re.Match[str]) -> str:
    verb = match[1]
    return f"{_MANY} {plural_verb(verb) if verb == 'was' or verb in verbs().by_present else verb}"
