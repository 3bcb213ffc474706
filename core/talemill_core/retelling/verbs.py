"""The forms of verbs."""

import re
from functools import cache

from msgspec import Struct

from talemill_core.retelling.english import entries, plural_verb, with_s, words
from talemill_core.text.wordlists import load

_SHORT = re.compile(r"(?:.+-|out)?(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_ODD_PRESENTS = {"is": "be", "am": "be", "are": "be", "has": "have", "does": "do", "goes": "go"}


class VerbLists(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of verbs.toml."""

    regular: str
    doubling: str
    irregular: str


class Verbs(Struct, frozen=True):
    """Each table leads from one form of a verb to another."""

    past: dict[str, str]  # by base form
    by_past: dict[str, str]
    by_present: dict[str, str]
    by_gerund: dict[str, str]
    by_participle: dict[str, str]


@cache
def _lists() -> VerbLists:
    return load("retelling/verbs", VerbLists)


@cache
def verbs() -> Verbs:
    lists = _lists()
    irregular = [entry.split() for entry in entries(lists.irregular)]
    past = {base: _regular_past(base) for base in entries(f"{lists.regular},{lists.doubling}")}
    by_past = {form: base for base, form in past.items()} | {"were": "be"}
    past |= {forms[0]: forms[1] for forms in irregular}
    return Verbs(
        past,
        by_past | {forms[1]: forms[0] for forms in irregular},
        {form: base for base in past for form in (base, with_s(base))} | _ODD_PRESENTS,
        {_gerund(base): base for base in past},
        by_past | {forms[-1]: forms[0] for forms in irregular},
    )


def _stem(base: str) -> str:
    doubles = _SHORT.fullmatch(base) or base in entries(_lists().doubling)
    return base + base[-1] if doubles else base


def _regular_past(base: str) -> str:
    if re.search("[^aeiou]y$", base):
        return base[:-1] + "ied"
    return _stem(base).removesuffix("e") + "ed"


def _gerund(base: str) -> str:
    if base.endswith("ie"):
        return base[:-2] + "ying"
    return (base if base.endswith(("ee", "ye", "oe")) or base == "be" else _e_less(base)) + "ing"


def _e_less(base: str) -> str:
    return _stem(base).removesuffix("e")


def is_past(word: str) -> bool:
    """Any word in -ed counts, unless it is listed as no verb."""
    if _is_listed_past(word) or word in words("past_auxiliaries"):
        return True
    return bool(re.fullmatch(r"[a-z-]{2,}[^e]ed|[a-z]+'d", word)) and word not in words("not_verbs")


def past_of(present: str) -> str:
    """The past tense of a present form, or the word itself if it is not one."""
    special = {"are": "were", "can": "could", "can't": "couldn't", "don't": "didn't"}
    special |= {"doesn't": "didn't", "won't": "wouldn't", "isn't": "wasn't"}
    base = verbs().by_present.get(present)
    return special.get(present) or (verbs().past[base] if base else present)


def guessed_past(present: str) -> str:
    """For a word that must be a verb in the present tense, listed or not."""
    if present in verbs().by_present or present in words("present_auxiliaries"):
        return past_of(present)
    base = plural_verb(present) if re.search("[^su]s$", present) else present
    # A compound such as "jailbreak" changes as its last part does.
    cuts = (at for at in range(3, len(base) - 3) if base[:at] in verbs().past)
    cut = next((at for at in cuts if base[at:] in verbs().past), 0)
    return base[:cut] + verbs().past[base[cut:]] if cut else _regular_past(base)


def third_person(present: str) -> str:
    odd = {"be": "is", "have": "has", "do": "does", "go": "goes"}
    base = verbs().by_present.get(present)
    return present if base is None else odd.get(base) or with_s(base)


def _is_listed_past(word: str) -> bool:
    """With or without a prefix, as in "outflew"."""
    prefixed = re.fullmatch(r"(?:out|over|under|re|un|mis)-?(\w{3,})", word)
    stem = prefixed[1] if prefixed and word not in words("not_verbs") else ""
    return word in verbs().by_past or verbs().by_past.get(stem, stem) != stem
