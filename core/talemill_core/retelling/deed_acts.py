"""A deed's act in each form that a lie can use: "stole a cow", "stealing a cow", "steal cows"."""

import re

from msgspec.structs import replace

from talemill_core.kernel.claims import Deed
from talemill_core.retelling.clauses import end_of_clause, is_adverb, starts_predicate
from talemill_core.retelling.english import joined, pattern, plural, word_count, words
from talemill_core.retelling.nouns import nouns, split_count
from talemill_core.retelling.sentence import Word, split_words
from talemill_core.retelling.verbs import base_of, gerund_of, is_past, verbs

_SHORT_CLAUSE, _LONGEST_CLAUSE, _LONGEST_PREDICATE = 5, 9, 12  # in words
_LEADS_TO_CLAUSE = re.compile(" (that|what|how|where|who|why|if) ")
_TELLING_ADVERBS = frozenset({"never", "nearly", "almost"})  # without these it is another deed
_OUTCOME = re.compile(",? (but|and(?= (?:found|lost|failed|broke|missed|sank|got)\\b)) ")
_PURPOSE = re.compile(r" ?\bto (check|see|learn|ask|prove|show|find out|make sure)$")


def act_slots(deed: Deed) -> dict[str, str]:
    """`did_all` is everything that the doer did, and the others are the first act alone."""
    clause = joined(deed.act, deed.object, deed.tail)
    whole = clause + deed.rest if shares_subject(deed.rest) else ""
    if _LEADS_TO_CLAUSE.match(deed.rest) and (purpose := _PURPOSE.search(deed.tail)):
        deed = replace(deed, tail=deed.tail[: purpose.start()], rest="")
    brief = joined(deed.act, deed.object, _needed_tail(deed, _SHORT_CLAUSE))
    describes = deed.kind and deed.rest.startswith((" who had ", " who was ", " who were "))
    unfinished = _LEADS_TO_CLAUSE.match(deed.rest) and word_count(deed.tail) < 2 and not describes
    if (
        unfinished
        or _length(deed, brief) > _LONGEST_CLAUSE
        or (brief == deed.act and not deed.kind)
    ):
        brief = ""
    if outcome := _OUTCOME.match(deed.rest):
        return _with_outcome(brief, outcome[1], deed.rest[outcome.end() :]) if whole else {}
    habit = _habitual(deed) if brief else ""
    return {
        "act": deed.act if habit else "",
        "did_all": whole if word_count(whole) <= _LONGEST_PREDICATE else "",
        "did": brief,
        "doing": _inflected(brief, gerund=True),
        "do": _inflected(brief, gerund=False),
        "doing_often": _inflected(habit, gerund=True),
        "do_often": _inflected(habit, gerund=False),
    }


def _with_outcome(brief: str, link: str, outcome: str) -> dict[str, str]:
    """In "promised to write but forgot", the first act alone would be another deed."""
    if not brief or not outcome or word_count(f"{brief} {outcome}") >= _LONGEST_PREDICATE:
        return {}
    doings = [_inflected(clause, gerund=True) for clause in (brief, outcome)]
    if not all(doings) or sum(map(is_past, outcome.split())) > 1:
        return {}
    return {"doing": f" {link} ".join(doings)}


def habit_slots(deed: Deed) -> dict[str, str]:
    """For a boast in the present tense. Empty if it is too long to say twice."""
    predicate = joined(deed.act, deed.object, deed.tail)
    if word_count(brag := joined(deed.doer, predicate)) > _LONGEST_PREDICATE:
        return {}
    verb, _, after = predicate.removeprefix("can ").partition(" ")
    base = verbs().by_present.get(verb, "")
    skill = joined(base, after) if base and base not in words("states_of_being") else ""
    return {"brag": brag, "skill": skill}


def shares_subject(rest: str) -> bool:
    """Whether a deed's later clauses are only more things that the doer did."""
    sentence = split_words(rest.lstrip(", "))
    index = 0
    while index < len(sentence):
        index += sentence[index].key in ("and", "then")
        if not starts_predicate(sentence, index):
            return False
        index = end_of_clause(sentence, index + 1)
    return "." not in rest


def _length(deed: Deed, clause: str) -> int:
    """A number counts as one word, so that a clause keeps its forms as the number grows."""
    number = word_count(deed.object) - word_count(split_count(deed.object)[1])
    return word_count(clause) - max(number - 1, 0)


def _habitual(deed: Deed) -> str:
    act = " ".join(part for part in deed.act.split() if not is_adverb(Word(part)))
    head = split_count(deed.object)[1].partition(" of ")[0].split()[-2:]
    noun = nouns().get(" ".join(head)) or nouns().get("".join(head[-1:]))
    if not noun or _needed_tail(deed, 0) or act.partition(" ")[0] in words("not_habits"):
        return ""
    countable = noun.singular not in words("uncountables")
    return f"{act} {plural(noun.singular) if countable else noun.singular}"


def _needed_tail(deed: Deed, most: int) -> str:
    """True details fall away first, where the clause can stand without them."""
    tail = re.sub(r" ?\b(again|twice|anyway|overnight|all (night|day))$", "", deed.tail)
    complete = deed.object and words("needs_tail").isdisjoint(deed.act.split())
    aside = pattern("setting" if complete else "aside")
    while _length(deed, joined(deed.act, deed.object, tail)) > most:
        cuts = [match.start() for match in aside.finditer(tail) if _is_aside(tail, match)]
        if not cuts:
            break
        tail = re.sub(r"\b(disguised|dressed|armed|out|up)$", "", tail[: cuts[-1]]).strip()
    return tail


def _is_aside(tail: str, match: re.Match[str]) -> bool:
    """A phrase is needed if a verb comes before it, as in "into moving | in the spring"."""
    before = tail[: match.start()].rpartition(" ")[2]
    after = tail[match.end() :].partition(" ")[0]
    if match[0].strip() == "to" and after not in verbs().past:
        return False
    return not (before in verbs().past or before in verbs().by_gerund or after == "fire")


def _inflected(clause: str, gerund: bool) -> str:
    parts = clause.split()
    for index, part in enumerate(parts):
        if is_past(part):
            form = gerund_of(part) if gerund else base_of(part)
            idle = words("adverbs") - _TELLING_ADVERBS
            before = [word for word in parts[:index] if word not in idle]
            return form and " ".join([*before, form, *parts[index + 1 :]])
    return ""
