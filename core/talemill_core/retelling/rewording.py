"""A deed as typed, reworded as gossip: the third person, the past tense and whole sentences."""

import re

from talemill_core.retelling.clauses import (
    Sentence,
    expects_noun,
    find_verb,
    starts_clause,
    starts_predicate,
)
from talemill_core.retelling.english import (
    capitalised,
    grammar,
    is_plural,
    pattern,
    possessive,
    words,
)
from talemill_core.retelling.nouns import BEINGS, NAME, kinds_of, nouns
from talemill_core.retelling.sentence import END, Word, text_of, word_at
from talemill_core.retelling.verbs import is_past, verbs

_LONGEST_SCENE = 6  # in words
_PARTICLES = frozenset({"up", "down", "off", "out", "away"})
_THIRD_PERSON = {
    "we": "they",
    "us": "them",
    "our": "their",
    "ours": "theirs",
    "ourselves": "themselves",
    "we're": "they're",
    "we've": "they've",
    "we'd": "they'd",
    "we'll": "they'll",
    "my": "their",
    "myself": "themselves",
    "i'm": "they're",
    "i've": "they've",
    "i'd": "they'd",
}


def without_chatter(text: str) -> str:
    """No "ok so" before it, no "lol" or emoji after it, and shorthand spelled out."""
    text = pattern("chatter").sub("", text)
    for typed, meant in grammar().shorthand:
        text = re.sub(typed, meant, text, flags=re.IGNORECASE)
    return re.sub(r"""[^\w)"'”’%\]}]+$""", "", text)


def from_headline(sentence: list[Word]) -> list[Word]:
    """ "Theft of the crown", "Stealing the crown" and "Crown stolen" become "stole the crown"."""
    start = 1 if sentence[0].key == "the" else 0
    first, second = word_at(sentence, start), word_at(sentence, start + 1)
    if find_verb(sentence, start + 2) is None or not is_past(sentence[-1].key):
        if first.key in grammar().headlines and second.key == "of" and not second.mark:
            return [Word(grammar().headlines[first.key]), *sentence[start + 2 :]]
        if not start and first.key in verbs().by_gerund and expects_noun(second):
            return [first.spelled(verbs().past[verbs().by_gerund[first.key]]), *sentence[1:]]
    turned = [_active(piece) for piece in _pieces(sentence)]
    return [word for piece in turned for word in piece] if all(turned) else sentence


def with_scene_set(sentence: list[Word]) -> list[Word]:
    """The fragment in "reactor leak, Jax patched it" becomes "after the reactor leak,"."""
    fragment = _pieces(sentence)[0]
    first, doer = fragment[0], word_at(sentence, len(fragment))
    closed = words("openers", "prepositions", "determiners", "subjects")
    if len(fragment) > _LONGEST_SCENE or first.is_proper or first.key in closed:
        return sentence
    acts = doer.is_name or doer.key in ("we", "i") or starts_predicate(sentence, len(fragment))
    if fragment[-1].mark != "," or find_verb(fragment) is not None or not acts:
        return sentence
    if doer.key in ("came", "finished", "placed"):  # "snail race, came last"
        return [Word("in"), Word("the"), *sentence]
    if not any(map(kinds_of, (word.key for word in fragment))) and len(fragment) > 2:
        return sentence
    opening = ["while"] if first.key in ("drunk", "asleep") else ["after", "the"]
    return [*map(Word, opening), *sentence]


def with_passive_mended(sentence: list[Word]) -> list[Word]:
    """ "Chased off by geese" and "camp wiped out" get back the "was" that was left out."""
    verb = find_verb(sentence)
    if verb is None or not (base := verbs().by_participle.get(sentence[verb].key)):
        return sentence
    later = [word.key for word in _pieces(sentence[verb:])[0][1:] if word.key not in _PARTICLES]
    subject = text_of(sentence[:verb])
    if later[:1] == ["by"] and kinds_of(" ".join(later[1:])) & BEINGS and not subject:
        return [Word("were"), *sentence]
    no_object = not later or later[0] in words("prepositions", "settings")
    kinds = kinds_of(subject) - {NAME}
    is_headline = kinds and base in words("headline_verbs") and later[:1] in ([], ["from"], ["by"])
    is_note = kinds and kinds.isdisjoint(BEINGS) and not expects_noun(sentence[0])
    is_note = is_note and base not in words("intransitives") and len(_pieces(sentence)) == 1
    is_barred = base in ("ban", "bar", "exile", "expel") and later[:1] == ["from"]
    if subject and no_object and (is_headline or is_note or is_barred):
        return [*sentence[:verb], Word("were" if is_plural(subject) else "was"), *sentence[verb:]]
    return sentence


def without_perfect(sentence: list[Word], verb: int) -> list[Word]:
    """ "We have killed it" becomes "we killed it"."""
    participle = word_at(sentence, verb + 1)
    base = verbs().by_participle.get(participle.key)
    if sentence[verb].key not in ("have", "has") or not (base or is_past(participle.key)):
        return sentence
    past = participle.spelled(verbs().past[base]) if base else participle
    return [*sentence[:verb], past, *sentence[verb + 2 :]]


def _pieces(sentence: Sentence) -> list[list[Word]]:
    pieces: list[list[Word]] = [[]]
    for word in sentence:
        pieces[-1].append(word)
        if word.mark:
            pieces.append([])
    return [piece for piece in pieces if piece]


def _active(piece: list[Word]) -> list[Word]:
    """A noun and its participle, turned round. Empty for any other piece."""
    *subject, last = piece
    base = verbs().by_participle.get(last.key)
    if not base or base not in words("headline_verbs") or not 0 < len(subject) < 4:
        return []
    if subject[-1].key not in nouns() or any(is_past(word.key) for word in subject):
        return []
    if subject[0].key in words("determiners") or subject[-1].key in words("groups"):
        return []
    first = subject[0] if subject[0].is_name else Word(subject[0].key)
    subject = [first, *subject[1:]]
    subject[-1] = subject[-1].marked(last.mark and ",")
    return [Word(verbs().past[base]), *([] if expects_noun(first) else [Word("the")]), *subject]


def in_third_person(
    sentence: Sentence, party: str, speaker: str, named: bool, *, speaker_acts: bool = False
) -> list[Word]:
    """`named` says that the party, or one of it, has been mentioned, so a pronoun will do.

    Beside a "they" that was typed, it could mislead: "gave them our share" is not "their share".
    """
    changed: list[Word] = []
    has_others = any(word.key in ("they", "them", "their") for word in sentence)
    if speaker_acts:
        sentence = _with_they_for_i(sentence)
    for index, word in enumerate(sentence):
        text = _THIRD_PERSON.get(word.key, word.text)
        numeral = word.text == "I" and word_at(sentence, index - 1).is_proper
        whose = speaker if word.key in ("me", "my") else party
        could_mislead = has_others and word.key != "we" and not whose.startswith("one of ")
        needs_name = could_mislead or not named
        if word.key in ("i", "me") and not (numeral and not sentence[index - 1].mark):
            text = speaker if needs_name or word.key == "i" else "them"
        elif word.key in ("we", "us", "our", "my") and word.text != "US" and needs_name:
            text, named = possessive(whose) if word.key in ("our", "my") else whose, True
        elif word.key == "am":
            text = "is" if word_at(sentence, index - 1).key == "i" else word.text
        elif changed and changed[-1].text == party and word_at(sentence, index - 1).key == "we":
            text = {"were": "was", "are": "is", "have": "has"}.get(word.key, text)
        changed.append(word if text == word.text or word.text == "US" else word.spelled(text))
    return changed


def _with_they_for_i(sentence: Sentence) -> list[Word]:
    """For a deed whose speaker has been named, and so needs no naming again."""
    agreeing = {"was": "were", "wasn't": "weren't", "am": "are"}
    changed = []
    for index, word in enumerate(sentence):
        follows_i = word_at(sentence, index - 1).key == "i"
        text = "they" if word.key == "i" else agreeing.get(word.key) if follows_i else None
        changed.append(word.spelled(text) if text else word)
    return changed


def with_clauses_joined(sentence: Sentence) -> list[Word]:
    """A comma splice is mended, and a sentence with no subject joins the one before it."""
    mended = list(sentence)
    for index, word in enumerate(mended[:-1]):
        after = mended[index + 1]
        if word.mark in (".", ";", "!") and starts_predicate(mended, index + 1):
            mended[index : index + 2] = word.marked(","), after.spelled(after.key)
        elif word.mark[-1:] in (".", "!", "?") and not after.is_name:
            mended[index + 1] = after.spelled(capitalised(after.text))
    commas = [index for index, word in enumerate(mended[:-1]) if word.mark == ","]
    if not commas or not starts_clause(mended, last := commas[-1] + 1):
        return mended
    if len(mended) == last + 2 and mended[-1].key in words("adjectives"):
        return mended  # "sold him the horse, painted brown"
    shares_subject = starts_predicate(mended, last)
    if mended[last].key in words("joiners", "clause_openers") - {"only"} or any(
        word.key in ("and", "then") and starts_clause(mended, index + 1) and shares_subject
        for index, word in enumerate(mended[last:], last)
    ):
        return mended
    if not shares_subject:  # it may be an aside, which "and" would make the next thing to happen
        return [*mended[: last - 1], mended[last - 1].marked(";"), *mended[last:]]
    return [*mended[: last - 1], mended[last - 1].marked(""), Word("and"), *mended[last:]]


def with_articles(sentence: Sentence) -> list[Word]:
    """ "Stole ship from docks" gets back the articles that were left out."""
    mended: list[Word] = []
    for index, word in enumerate(sentence):
        before, after = word_at(sentence, index - 1), word_at(sentence, index + 1)
        governed = is_past(before.key) or before.key in (
            "from",
            "into",
            "down",
            "up",
            "off",
            "past",
        )
        governed = governed and before.key not in words("past_auxiliaries", "appointings")
        earlier = word_at(sentence, index - 2)
        adjectival = index > 1 and (expects_noun(earlier) or earlier.key in ("her", "very", "one"))
        # As in "using loaded dice" and "sold stolen horse".
        follows = not earlier.mark and (is_past(earlier.key) or earlier.key in ("using", "with"))
        adjectival = adjectival or (index > 1 and follows and is_past(before.key))
        subject = (before.mark or before.key == "and") and index and is_past(after.key)
        if (subject or (governed and not before.mark and not adjectival)) and _lacks_article(
            word, after
        ):
            mended.append(Word("the"))
        mended.append(word)
    return mended


def _lacks_article(word: Word, after: Word) -> bool:
    if word.key in verbs().by_gerund and not word.mark and after.key in nouns():
        return word.key in words("adjectives") and _lacks_article(after, END)
    noun = nouns().get(word.key.removesuffix("'s"))
    if (
        not noun
        or is_past(word.key)
        or word.is_proper
        or word.key.removesuffix("'s") in words("uncountables", "bare_nouns")
    ):
        return False
    ends = after is END or after.key in words("prepositions", "joiners") or is_past(after.key)
    if word.mark or word.owns or ends:
        return not is_plural(word.key)
    return _lacks_article(after, END)  # the second noun of a compound decides
