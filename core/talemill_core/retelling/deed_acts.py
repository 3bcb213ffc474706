"""A deed's act in each form that a lie can use: "stole a cow", "stealing a cow", "steal cows"."""

import re

from msgspec.structs import replace

from talemill_core.kernel.claims import Deed
from talemill_core.retelling.clauses import end_of_clause, expects_noun, is_adverb, starts_predicate
from talemill_core.retelling.english import joined, pattern, plural, word_count, words
from talemill_core.retelling.nouns import nouns, split_count
from talemill_core.retelling.sentence import Word, split_words
from talemill_core.retelling.verbs import base_of, gerund_of, is_past, verbs

_SHORT_CLAUSE, _LONGEST_CLAUSE, _LONGEST_PREDICATE = 8, 9, 12  # in words
_LEADS_TO_CLAUSE = re.compile(" (that|what|how|where|who|why|if) ")
_TELLING_ADVERBS = frozenset({"never", "nearly", "almost"})  # without these it is another deed
_CLAUSE_BREAK = re.compile("[,.;] | and | but ")
_LEFT_HANGING = re.compile(r"\b(disguised|dressed|armed|out|up|still|in (exchange|return|front))$")
_FIXED = re.compile(" ?(on fire|on purpose|in half|in time|at a time)")
_DENIED = re.compile("^(could|did)(n't| not) ")
# A lie may say that it was no accident, and the other words belong with a later clause.
_IDLE = re.compile(r"accidentally | ?\bby (accident|mistake)| ?\b(even|now|again|anyway)$")
_PURPOSE = re.compile(r" ?\bto (check|see|learn|ask|prove|show|find out|make sure)$")


def act_slots(deed: Deed) -> dict[str, str]:
    """The first act alone, without the details that it can spare."""
    deed = replace(deed, act=_IDLE.sub("", deed.act), tail=_IDLE.sub("", deed.tail).strip())
    if _LEADS_TO_CLAUSE.match(deed.rest) and (purpose := _PURPOSE.search(deed.tail)):
        deed = replace(deed, tail=deed.tail[: purpose.start()], rest="")
    brief = _first_act(deed)
    did, doing, do = brief, _inflected(brief, gerund=True), _inflected(brief, gerund=False)
    if outcome := _outcome(deed):
        did, doing = _with_outcome(brief, *outcome)
        do = ""
    habit = _inflected(_habitual(deed), gerund=False) if do else ""
    # Only a deed that is short as it stands, since a cut may lose its point, and that gives no
    # reason, since a lie is about to.
    whole = joined(deed.act, deed.object, deed.tail) + deed.rest
    plain = shares_subject(deed.rest) and not pattern("reason").search(whole)
    short = whole if plain and _length(deed, whole) <= _SHORT_CLAUSE else ""
    return {"did": did, "did_short": short, "doing": doing, "do": do, "do_often": habit}


def _first_act(deed: Deed) -> str:
    """Empty if it can't be told briefly."""
    brief = joined(deed.act, deed.object, _needed_tail(deed, _LONGEST_CLAUSE))
    clause = _CLAUSE_BREAK.split(deed.rest)[0] if brief.endswith(deed.tail) else ""
    describes = deed.object and clause.startswith(" who ") and not deed.object.startswith("the ")
    needed = word_count(deed.tail) < 2 and not describes
    fits = _length(deed, brief + clause) <= _LONGEST_CLAUSE
    if " " not in brief or (_LEADS_TO_CLAUSE.match(clause) and (needed or fits)):
        brief += clause
    return brief if _length(deed, brief) <= _LONGEST_PREDICATE else ""


def _outcome(deed: Deed) -> tuple[str, str] | None:
    """The last two words of "promised to write but forgot", which make it another deed."""
    rest, attempt = deed.rest, deed.act in ("tried", "attempted")
    turn = pattern("letdown").search(rest.lower())
    turn = turn or re.match(" (and|but) " if attempt else " and found it ", rest)
    link, _, outcome = rest[turn.start() :].strip().partition(" ") if turn else ("", "", "")
    if link in ("and", "but") and starts_predicate(split_words(outcome), 0):
        return link, _CLAUSE_BREAK.split(outcome)[0]
    return None


def _with_outcome(brief: str, link: str, outcome: str) -> tuple[str, str]:
    """What was done, and its -ing form. Where both acts are too long, the outcome is the story."""
    fits = brief and word_count(f"{brief} {outcome}") < _LONGEST_PREDICATE
    if not fits and not 2 < word_count(outcome) <= _LONGEST_CLAUSE:
        return "", ""
    clauses = (brief, outcome) if fits else (outcome,)
    doings = [_inflected(clause, gerund=True) for clause in clauses]
    return f" {link} ".join(clauses), f" {link} ".join(doings) if all(doings) else ""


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
    tail = deed.tail
    complete = deed.object and words("needs_tail").isdisjoint(deed.act.split())
    while _length(deed, joined(deed.act, deed.object, tail)) > most:
        found = (match for match in pattern("aside").finditer(tail) if _is_aside(tail, match))
        cuts = [match.start() for match in found if match.start() or complete]
        if not cuts:
            break
        tail = _LEFT_HANGING.sub("", tail[: cuts[-1]]).strip()
    return tail


def _is_aside(tail: str, match: re.Match[str]) -> bool:
    """A phrase is needed if a verb comes before it, as in "into moving | in the spring"."""
    before = tail[: match.start()].rpartition(" ")[2]
    after = tail[match.end() :].partition(" ")[0]
    if match[0].strip() == "to" and (
        after in nouns() or expects_noun(Word(after)) or after.istitle()
    ):
        return after in verbs().past
    verbal = before in verbs().past or before.endswith("ing")
    return not (verbal or _FIXED.match(tail, match.start()))


def _inflected(clause: str, gerund: bool) -> str:
    parts = _DENIED.sub("failed to ", clause).split()
    for index, part in enumerate(parts):
        if is_past(part):
            form = gerund_of(part) if gerund else base_of(part)
            idle = words("adverbs") - _TELLING_ADVERBS
            before = [word for word in parts[:index] if word not in idle]
            return form and " ".join([*before, form, *parts[index + 1 :]])
    return ""
