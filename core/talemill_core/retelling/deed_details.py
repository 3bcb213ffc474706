"""The people, animals, things and sites in a deed, each of which has plots of its own.

In "marooned Vane and kept his parrot", the parrot is the story. A detail is offered only if it is
real and is still there afterwards, since its lies give it a future.
"""

import re
from collections.abc import Iterator

from talemill_core.kernel.claims import Deed
from talemill_core.retelling.deed_nouns import Mention, mentions, owner_of
from talemill_core.retelling.english import counts, is_plural, pattern, word_count, words
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.nouns import NAME, is_person, kinds_of
from talemill_core.retelling.sentence import name_forms
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import is_past

_LONGEST = 5  # in words
# The slot for a phrase that can only be of these kinds.
_BY_KINDS = {
    "animal": frozenset({"pet", "beast"}),
    "creature": frozenset({"monster", "foe"}),
    "item": frozenset({"treasure", "thing", "paper"}),
    "vessel": frozenset({"vehicle"}),
    "site": frozenset({"building"}),
}
_PLURALS_BY_KINDS = {
    "herd": frozenset({"pet", "beast"}),
    "crowd": frozenset({"person", "foe", "monster"}),
}
_GOODS = frozenset({"treasure", "thing", "paper", "food", "drink", "machine"})
_LIVING = frozenset({"person", "animal", "creature", "herd", "crowd"})


def detail_slots(deed: Deed, setting: Setting) -> dict[str, str]:
    """The first of each. `victim` or `friend` repeats `person`, if the deed shows which it is."""
    text = deed.predicate.lower()
    if deed.grave or deed.is_disguise or pattern("idioms").search(text):
        return {}
    slots: dict[str, str] = {}
    for slot, phrase in _details(deed, setting):
        slots.setdefault(slot, phrase)
    if "person" in slots and (role := _role_of(slots["person"], deed)):
        slots[role] = slots["person"]
    return slots


def _details(deed: Deed, setting: Setting) -> Iterator[tuple[str, str]]:
    ours = (*name_forms(setting.pcs), party_of(setting.genre), deed.doer)
    # After a semicolon comes a remark, which may be about anything.
    for mention in mentions(deed.predicate.partition(";")[0], setting):
        phrase = mention.phrase
        if phrase in ours or pattern("unreal").search(f"{mention.before} {phrase}".lower()):
            continue
        owner, slot = owner_of(phrase), _slot_of(mention, setting)
        owned = phrase.rpartition(" ")[2]
        is_at_hand = owned.islower() and owned not in words("remains")  # not "the Widow's Due"
        if owner and owner not in ours and is_at_hand and _is_somebody(owner, setting):
            yield "person", _plainly(owner, ours)
        since = deed.predicate if phrase in deed.clause else deed.rest
        is_new = pattern("making").search(since.lower())
        is_gone = pattern("fatal" if slot in _LIVING else "ruin").search(since.lower())
        if not mention.is_sure or (is_new and slot not in _LIVING):
            continue
        if slot in _PLURALS_BY_KINDS and (phrase != deed.object or _has_count(mention.again)):
            continue
        if slot and not is_gone and (owner or "'s " not in phrase):
            yield slot, _plainly(mention.again, ours)
        if phrase == deed.object and _is_goods(mention.again):
            yield "goods", _plainly(mention.again, ours)


def _has_count(phrase: str) -> bool:
    """As in "Granny Oake's three sheep", which gossip may soon make thirty."""
    return not counts().keys().isdisjoint(phrase.split())


def _is_goods(phrase: str) -> bool:
    """Unlike an item, these may be many, and the deed may have used them up."""
    kinds, head = kinds_of(phrase), phrase.rpartition(" ")[2]
    is_slight = head in words("slight_nouns", "money") or " of " in phrase
    return (
        bool(kinds)
        and kinds <= _GOODS
        and head.islower()
        and not is_slight
        and word_count(phrase) <= _LONGEST
    )


def _plainly(phrase: str, ours: tuple[str, ...]) -> str:
    """The party's sick mule is "the mule", as a hook says "you" and the mule may recover."""
    if owner_of(phrase) in ours:
        phrase = "the " + re.split("['’]s ", phrase)[-1]
    passing = words("passing_states", "passing_words") | {"only", "last"}
    return " ".join(word for word in phrase.split() if word not in passing)


def _slot_of(mention: Mention, setting: Setting) -> str:
    phrase, head = mention.again, mention.again.rpartition(" ")[2]
    if not phrase or word_count(phrase) > _LONGEST or {"and", "of"} & set(phrase.split()):
        return ""
    if _is_somebody(phrase, setting):
        return "" if owner_of(phrase) else "person"
    if head in words("vague_nouns", "slight_nouns", "crowds", "kin", "pairs"):
        return ""
    kinds, slots = kinds_of(phrase), _PLURALS_BY_KINDS if is_plural(phrase) else _BY_KINDS
    slot = next((slot for slot, allowed in slots.items() if kinds and kinds <= allowed), "")
    if (slot == "item" and head in words("uncountables")) or pattern("child").search(phrase):
        return ""
    if slot == "creature" and "monster" not in kinds:
        return ""
    is_inn_sign = slot != "site" and head.istitle()  # "the Gilded Eel"
    is_tool = slot == "item" and not is_past(mention.before)  # "killed it with a spoon"
    return "" if is_inn_sign or is_tool else slot


def _is_somebody(phrase: str, setting: Setting) -> bool:
    """One grown person, whom gossip could name."""
    if phrase in name_forms(setting.npcs):
        named = next(npc for npc in setting.npcs if phrase in name_forms([npc]))
        is_grown = not named.isupper() and not pattern("child").search(named)
        return is_grown and is_person(named) and not is_plural(named)
    head, kinds = phrase.rpartition(" ")[2], kinds_of(phrase)
    if head in words("vague_nouns", "crowds", "kin") or is_plural(phrase) or NAME in kinds:
        return False
    is_titled = phrase.removeprefix("the ").partition(" ")[0].lower().rstrip(".") in words("titles")
    is_known = is_titled or phrase.startswith("the ")
    is_calling = bool(kinds) and kinds <= {"person", "foe"}
    return is_known and is_calling and not pattern("child").search(phrase)


def _role_of(person: str, deed: Deed) -> str:
    """Only the first clause is sure to be about the first person named."""
    clause = deed.clause.lower()
    if person.lower().removeprefix("the ") not in clause:
        return ""
    harms, helps = (pattern(name).search(clause) for name in ("harm", "kindness"))
    spoiled = pattern("mishap").search(clause) or pattern("letdown").search(deed.rest.lower())
    if helps:
        return "" if harms or spoiled or pattern("crime").search(clause) else "friend"
    is_target = person.lower().removeprefix("the ") in deed.object.lower()
    return "victim" if harms and (is_target or f"into {person.lower()}" in clause) else ""
