"""Putting a deed that was typed in the present tense into the past."""

from talemill_core.retelling.clauses import (
    Sentence,
    after_adverbs,
    expects_noun,
    find_verb,
    is_adverb,
    is_present,
)
from talemill_core.retelling.english import words
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.sentence import NOUN_OPENERS, Word, word_at
from talemill_core.retelling.verbs import guessed_past, is_past, verbs

_STARTS_OBJECT = NOUN_OPENERS | {"it", "him", "them"}
# Lists of grammar.toml.
_NEVER_VERBS = "prepositions", "joiners", "clause_openers", "pronouns", "determiners", "particles"
_AFTER_VERBS = "pronouns", "particles", "prepositions", "settings", "uncountables", "bare_nouns"
_CONTRACTIONS = {"he's": "he was", "she's": "she was", "it's": "it was", "they're": "they were"}
_CONTRACTIONS |= {"we're": "we were", "i'm": "I was", "there's": "there was"}


def in_past_tense(sentence: Sentence, main: int) -> list[Word]:
    """`main` is the index of the main verb. Whatever is so "now" stays in the present."""
    changed = list(sentence[:main])
    for index, word in enumerate(sentence[main:], main):
        if index > main and "now" in _keys_of_clause(sentence, index):
            return [*changed, *sentence[index:]]
        if word.key in _CONTRACTIONS:
            subject, verb = _CONTRACTIONS[word.key].split()
            changed += Word(subject), word.spelled(verb)
        elif index == main or _is_later_verb(sentence, index, sentence[main]):
            changed.append(word.spelled(guessed_past(word.key)))
        else:
            changed.append(word)
    return changed


def _opens_clause(before: Word) -> bool:
    return bool(before.mark) or before.key in words("joiners", "clause_openers")


def _start_of_clause(sentence: Sentence, index: int) -> int:
    while index and not _opens_clause(sentence[index - 1]):
        index -= 1
    return index


def _keys_of_clause(sentence: Sentence, index: int) -> list[str]:
    start = _start_of_clause(sentence, index)
    end = next(
        (at for at in range(index, len(sentence)) if _opens_clause(sentence[at])), len(sentence)
    )
    return [word.key for word in sentence[start : end + 1]] if start else []


def _is_later_verb(sentence: Sentence, index: int, main: Word) -> bool:
    word, before = sentence[index], word_at(sentence, index - 1)
    if word.is_proper or is_adverb(word) or word.key in words("modals"):
        return False
    if before.key in ("we", "i", "he", "she", "they") and not before.mark:
        return word.key.replace("'", "").isalpha() and not is_past(word.key)
    if word.key in ("is", "are"):
        return True
    start = _start_of_clause(sentence, index)
    if after_adverbs(sentence, start) < index:
        return start > 0 and is_present(word) and find_verb(sentence, start) == index
    is_joined = before.mark or before.key in ("and", "then", "but", "or") or is_adverb(before)
    return bool(is_joined) and _shares_subject(word, word_at(sentence, index + 1), main)


def _shares_subject(word: Word, after: Word, main: Word) -> bool:
    """Of a word that opens a clause, as "pockets" does in "woos the guard and pockets the key"."""
    if word.key in words("present_auxiliaries"):
        return True
    if _has_s(word) != _has_s(main):
        return False
    governs = after.key in _STARTS_OBJECT or after.key in words("reflexives")
    governs = not word.mark and (governs or after.owns or after.is_proper)
    if not is_present(word):
        is_open = word.key.replace("-", "").isalpha() and word.key not in words(*_NEVER_VERBS)
        return governs and is_open and not is_past(word.key) and not word.key.endswith("ing")
    leads_on = expects_noun(after) or after.key in words(*_AFTER_VERBS)
    return word.key not in nouns() or governs or (leads_on and not word.mark)


def _has_s(verb: Word) -> bool:
    """Whether it is the form that goes with "she"."""
    return verb.key.removesuffix("n't").endswith("s") and verb.key not in verbs().past
