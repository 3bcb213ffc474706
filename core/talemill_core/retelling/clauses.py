"""Where the verb, the noun phrases and the clauses of a deed begin and end."""

from collections.abc import Sequence

from talemill_core.retelling.english import counts, is_plural, words
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.sentence import Word, text_of, word_at
from talemill_core.retelling.verbs import is_past, verbs

Sentence = Sequence[Word]
_LONGEST_SUBJECT = 7


def is_adverb(word: Word) -> bool:
    regular = word.text.endswith("ly") and len(word.key) > 4 and word.key not in nouns()
    return word.key in words("adverbs") or (regular and word.key not in words("not_adverbs"))


def after_adverbs(sentence: Sentence, start: int) -> int:
    while is_adverb(word_at(sentence, start)):
        start += 1
    return start


def expects_noun(word: Word) -> bool:
    """Whether the next word must belong to a noun phrase."""
    modifier = word.key in words("determiners", "adjectives") or word.key in counts()
    modifier = modifier and word.key not in ("all", "both", "her") and word.key not in nouns()
    return not word.mark and (modifier or word.owns or word.key == "of" or word.key.isdigit())


def is_present(word: Word) -> bool:
    return word.key in verbs().by_present or word.key in words("present_auxiliaries")


def find_verb(sentence: Sentence, start: int = 0) -> int | None:
    """The main verb of the clause that starts here. A past tense is the likelier reading."""
    present = None
    for index in range(start, min(len(sentence), start + _LONGEST_SUBJECT + 1)):
        word = sentence[index]
        before = word_at(sentence, index - 1) if index > start else None
        opens = index == after_adverbs(sentence, start)
        if present is not None and (expects_noun(word) or word.key in words("prepositions")):
            break
        if before and before.key != "and" and word.key in words("subordinators") and not opens:
            break
        if present is not None and sentence[present].key in words("present_auxiliaries"):
            break
        if present and sentence[present - 1].is_name and sentence[present].key not in nouns():
            break  # "Ilse sells forged passes"
        owned = present is not None and before and before.key == "her"  # "gives her left eye"
        if opens or (before and not expects_noun(before) and not word.is_proper and not owned):
            if is_past(word.key) and word_at(sentence, index - 1).key not in ("get", "gets"):
                return index
            if present is None and _is_present_verb(sentence, start, index):
                present = index
        if word.mark and not _continues_names(sentence, index):
            break
    return present


def _continues_names(sentence: Sentence, index: int) -> bool:
    word = sentence[index]
    return word.mark == "," and word.is_proper and word_at(sentence, index + 1).is_proper


def _is_present_verb(sentence: Sentence, start: int, index: int) -> bool:
    """Most verbs are nouns too, so the words on both sides must agree."""
    word, after = sentence[index], word_at(sentence, index + 1)
    if after.key == "of" and not word.mark:
        return False
    if not is_present(word):
        return _is_unlisted_verb(sentence[start:index], word, after)
    if word.key in words("present_auxiliaries"):
        return True
    subject = [one for one in sentence[start:index] if not is_adverb(one)]
    takes_object = not word.mark and (
        expects_noun(after) or after.is_proper or after.key in nouns()
    )
    if not subject:
        is_noun = word.key in nouns() or word.key in words("event_nouns")
        return not is_noun or (takes_object and after.key not in words("event_nouns"))
    if subject[-1].key in words("prepositions", "joiners"):
        return False
    if subject[-1].key in ("we", "i", "they", "party", "crew"):
        return True
    agrees = (word.key not in verbs().past) != is_plural(text_of(subject))
    return agrees and (takes_object or subject[-1].is_proper or word.key not in nouns())


def _is_unlisted_verb(subject: Sentence, word: Word, after: Word) -> bool:
    """As in "Mags keelhauls the cook" and "we yeet it"."""
    closed = words(
        "prepositions", "joiners", "subordinators", "determiners", "particles", "denials"
    )
    if (
        not word.key.replace("-", "").isalpha()
        or len(word.key) < 3
        or word.key in closed
        or is_adverb(word)
    ):
        return False
    doer = next((one for one in reversed(subject) if not is_adverb(one)), None)
    if doer and doer.key in ("we", "i"):
        return True
    governs = not word.mark and after.key in ("the", "a", "an", "our", "his", "her", "their")
    governs = governs or (not word.mark and after.owns)
    named = doer is not None and doer.is_name and not doer.owns and not doer.mark
    governs = governs and not word.is_proper
    return word.key.endswith("s") and (
        named and governs if word.key in nouns() else named or governs
    )


def starts_predicate(sentence: Sentence, index: int) -> bool:
    """Whether a past verb comes next, with no subject of its own."""
    word = word_at(sentence, after_adverbs(sentence, index))
    return is_past(word.key) and word.key not in words("past_adjectives")


def starts_clause(sentence: Sentence, index: int) -> bool:
    """Whether a verb comes next, with or without a short subject."""
    verb = find_verb(sentence, index)
    if verb is None or verb - index > 4 or sentence[index].key in verbs().by_gerund:
        return False
    if verb == after_adverbs(sentence, index):
        return starts_predicate(sentence, index)
    return not any(word.key in words("prepositions", "joiners") for word in sentence[index:verb])


def end_of_clause(sentence: Sentence, start: int) -> int:
    """Where the clause ends whose verb comes just before `start`."""
    for index in range(start, len(sentence)):
        word, before = sentence[index], sentence[index - 1]
        opens = word.key in words("clause_openers") and not (
            word.key == "only" and expects_noun(before)
        )
        if before.mark or word.text[0] in "(-–—" or opens:
            return index
        if word.key in words("joiners") and (
            starts_clause(sentence, index + 1) or word_at(sentence, index + 1).key in _SEQUELS
        ):
            return index
    return len(sentence)


_SEQUELS = frozenset({"then", "now", "so", "we", "i", "they", "he", "she", "it", "it's", "nobody"})
_SEQUELS |= {"is", "are", "has"}  # "and is now engaged"


def end_of_phrase(sentence: Sentence, start: int, stop: int) -> int:
    """Where the noun phrase ends that starts here. It is `start` if there is none."""
    enders = words("prepositions", "particles", "subordinators", "settings")
    for index in range(start, stop):
        word, before = sentence[index], word_at(sentence, index - 1)
        if index == start:
            if (
                word.key in enders
                or _is_verb_form(sentence, index)
                or (is_adverb(word) and word.key not in ("all", "both"))
            ):
                return start
        elif (
            before.mark
            or (before.key in words("pronouns") and not _leads_on(before, word))
            or (before.key in words("unique") and word.key in words("prepositions"))  # "last in"
            or (word.key == "the" and before.is_name and not word_at(sentence, index + 1).is_proper)
            or (not expects_noun(before) and _follows_phrase(before, word, enders))
        ):
            return index
    return stop


def _is_verb_form(sentence: Sentence, index: int) -> bool:
    """As in "died holding the bridge" and "couldn't save them"."""
    after = word_at(sentence, index + 1)
    gerund = sentence[index].key.endswith("ing") and (expects_noun(after) or after.is_proper)
    return gerund or sentence[index - 1].key in words("past_auxiliaries")


def _leads_on(pronoun: Word, word: Word) -> bool:
    owner = pronoun.key in ("his", "its", "their", "one", "half", "most")
    free = word.key not in words("prepositions", "particles", "determiners")
    return owner or (pronoun.key == "her" and free)


def _follows_phrase(before: Word, word: Word, enders: frozenset[str]) -> bool:
    if before.key in ("and", "all", "both", "half"):
        return False
    if word.key in words("determiners"):
        return not (word.key == "the" and before.is_proper and before.is_name)
    adverb = is_adverb(word) or word.key.startswith("mid-")
    if word.key in enders or adverb or word.key.isdigit() or word.key in counts():
        return not (word.key.isdigit() and before.is_proper and not before.is_name)
    complete = before.key in nouns() or before.is_proper
    verbal = word.key.endswith("ing") or is_past(word.key) or word.key in words("bare_verbs")
    verbal = verbal or (word.key in verbs().past and (before.is_name or is_plural(before.key)))
    return complete and not word.is_proper and word.key not in nouns() and verbal
