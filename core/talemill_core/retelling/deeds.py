"""Finding the subject, verb and object of a deed, and knowing when not to try."""

import re
from enum import IntEnum

from msgspec import Struct

from talemill_core.retelling.english import capitalised, entries, grammar, words
from talemill_core.retelling.feats import Feat, Sense, feats, past_tenses, sense_of, senses
from talemill_core.retelling.names import Names
from talemill_core.retelling.noun_phrases import NounPhrase, read_noun_phrase
from talemill_core.retelling.nouns import kinds, nouns
from talemill_core.retelling.tokens import POSSESSIVE, Token, Tokens

_LONGEST_VERB = 4
_LONGEST_SUBJECT = 8
_HEADLINE = re.compile(r"(?:the )?([a-z]+)( of)? (?=the |an? |(?-i:[A-Z]))([\w '’-]+[.!]?)", re.I)


class Shape(IntEnum):
    """How much follows the object. The less there is, the more can safely be done."""

    PLAIN = 0  # phrases of place, time and manner at most
    COMPOUND = 1  # "… and escaped"
    COMPLEX = 2  # further clauses or sentences


class Deed(Struct, frozen=True):
    text: str
    subject: str
    verb: str
    verb_start: int
    verb_end: int
    has_adverb: bool
    shape: Shape
    feat_name: str
    particle: str  # the part of the verb that follows the object: "set it on fire"
    target: NounPhrase | None
    rest: tuple[str, ...]  # the words after the object
    others: tuple[tuple[str, NounPhrase], ...]  # the phrases among them, each with the word before

    @property
    def feat(self) -> Feat | None:
        return feats().get(self.feat_name)

    @property
    def topics(self) -> tuple[str, ...]:
        """The tables of phrases that suit it, the most particular first."""
        return (self.feat_name, *entries(self.feat.groups)) if self.feat else ()

    @property
    def is_hostile(self) -> bool:
        return self.feat is not None and self.feat.hostile

    def kinds_of(self, phrase: NounPhrase) -> list[str]:
        """The phrase's kinds; for the object, only those that the verb can be done to."""
        if phrase is not self.target or not self.feat:
            return list(phrase.kinds)
        return [kind for kind in phrase.kinds if kind in entries(self.feat.objects)]

    def spliced(self, start: int, end: int, wording: str) -> str:
        return self.text[:start] + wording + self.text[end:]


def read_deed(text: str, names: Names, was: str = "") -> Deed | None:
    """None unless it is an English sentence in the past tense about what the heroes did."""
    tokens = Tokens(text, names)
    if "?" in text or text.isupper() or not (found := _find_verb(tokens)):
        return None
    subject, at = found
    length, target, sense = _read_predicate(tokens, at, was)
    if any(f" {idiom} " in f" {tokens.phrase(0, len(tokens))} " for idiom in words("idioms")):
        length, target, sense = 1, None, None
    after = target.stop if target else at + length
    rest = tokens.between(after, len(tokens))
    while rest and rest[-1].is_mark and rest[-1].text not in "\"”')":
        rest.pop()
    others = [
        (token.word, phrase)
        for index, token in enumerate(rest, after)
        if token.word in words("prepositions", "joiners") or _is_past(token)
        if (phrase := read_noun_phrase(tokens, index + 1))
    ]
    return Deed(
        text=text,
        subject=subject,
        verb=tokens.phrase(at, at + length),
        verb_start=tokens[at].start,
        verb_end=tokens[at + length - 1].end,
        has_adverb=at > 0 and _is_adverb(tokens[at - 1]),
        shape=_shape(rest),
        feat_name=sense.feat if sense else "",
        particle=sense.particle if sense else "",
        target=target,
        rest=tuple(token.word for token in rest),
        others=tuple(others),
    )


def in_past_tense(text: str, names: Names) -> str:
    """“Defeat of the lich king”, “Saving the mill” and “Slay the troll” as things done."""
    headline = _HEADLINE.fullmatch(text)
    if not headline or Tokens(text, names)[0].is_name or read_deed(text, names):
        return text
    word, of, remainder = headline[1].lower(), headline[2], headline[3]
    stem = word.removesuffix("ing")
    guesses = [grammar().headlines.get(stem, "")]
    if not of or stem != word:
        guesses += [stem + "ed", stem + "d"]
    for verb in filter(senses().__contains__, guesses):
        deed = read_deed(capitalised(f"{verb} {remainder}"), names)
        if deed and deed.feat and deed.shape is Shape.PLAIN:
            return deed.text
    return text


def _find_verb(tokens: Tokens) -> tuple[str, int] | None:
    for start in _subject_starts(tokens):
        for stop in range(start, start + _LONGEST_SUBJECT):
            at = stop + _is_adverb(tokens[stop])
            if (
                _is_past(tokens[at])
                and _is_subject(tokens, start, stop)
                and (start < stop or not _is_adjective(tokens, at))
                and tokens[at + 1].word not in ("not", "no", "nothing", "nobody")
            ):
                return tokens.source(start, stop), at
    return None


def _subject_starts(tokens: Tokens) -> list[int]:
    if tokens[0].word not in words("openers"):
        return [0]
    commas = [at + 1 for at in range(len(tokens)) if tokens[at].word == ","]
    pronouns = [at for at in range(2, 6) if tokens[at].word in ("we", "i")]
    return (commas or pronouns)[:1]


def _is_subject(tokens: Tokens, start: int, stop: int) -> bool:
    if start == stop or tokens.phrase(start, stop) in words("subjects"):
        return True
    parts = tokens.between(start, stop)
    if parts and parts[0].word in ("our", "my"):  # "our wizard"
        member = nouns().get(tokens.phrase(start + 1, stop))
        return member is not None and any(kinds()[kind].people for kind in member.kinds)
    named = [token for token in parts if token.word not in ("and", ",", "&", "the", "of", "i")]
    if not named or parts[0].word == "the" or not all(map(_could_be_name, named)):
        return False
    # "King Aldo" is a name, but "Goblins" are not the heroes.
    return named[-1].word not in nouns()


def _could_be_name(token: Token) -> bool:
    if token.is_name:
        return True
    grammatical = token.word in words("denials", "determiners", "prepositions", "adverbs")
    return token.text[:1].isupper() and not (grammatical or _is_past(token))


def _is_past(token: Token) -> bool:
    return token.word in past_tenses() or bool(re.fullmatch(r"[a-z-]{2,}[a-df-z]ed", token.word))


def _is_adverb(token: Token) -> bool:
    if token.word in words("denials"):
        return False
    return token.word in words("adverbs") or bool(re.fullmatch("[a-z-]{4,}ly", token.word))


def _is_adjective(tokens: Tokens, at: int) -> bool:
    """As in “Cursed sword found” and “Wicked witch was slain”."""
    second = tokens[at + 1].word
    if second in words("determiners", "prepositions", "joiners") or second == ",":
        return False
    return _is_past(tokens[at + 2]) and tokens[at + 2].word not in words("states", "adjectives")


def _read_predicate(
    tokens: Tokens, at: int, was: str
) -> tuple[int, NounPhrase | None, Sense | None]:
    """The verb's length in words, its object and its sense, taking the longest verb that fits."""
    for length in range(_LONGEST_VERB, 0, -1):
        verb = tokens.phrase(at, at + length)
        target = read_noun_phrase(tokens, at + length)
        if target and not target.determiner and target.head in words("particles", "settings"):
            target = None
        after = target.stop if target else at + length
        if sense := sense_of(verb, target, tokens.phrase(after, after + 2), was):
            return length, target, sense
    return 1, target, None


def _shape(rest: list[Token]) -> Shape:
    shape = Shape.PLAIN
    for index, token in enumerate(rest):
        if token.word in words("subordinators") or (
            token.is_mark and token.word not in (",", POSSESSIVE)
        ):
            return Shape.COMPLEX
        if index and _is_past(token) and rest[index - 1].word == "it":  # "before it landed"
            return Shape.COMPLEX
        if token.word in words("joiners") or token.word == ",":
            if _has_own_subject(rest[index + 1 :]):
                return Shape.COMPLEX
            shape = Shape.COMPOUND
    return shape


def _has_own_subject(clause: list[Token]) -> bool:
    """As in “… and the guards ran”."""
    if not clause or _is_past(clause[0]) or _is_adverb(clause[0]):
        return False
    return clause[0].word not in words("joiners") and any(map(_is_past, clause[1:5]))
