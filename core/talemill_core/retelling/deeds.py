"""Finding the subject, verb and object of a clause, and knowing when not to try."""

import re

from msgspec import Struct

from talemill_core.retelling.english import entries, words
from talemill_core.retelling.feats import Feat, Sense, feats, is_past, sense_of
from talemill_core.retelling.names import Names
from talemill_core.retelling.noun_phrases import NounPhrase, read_noun_phrase
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.tokens import POSSESSIVE, Token, Tokens

_LONGEST_VERB = 5
_LONGEST_SUBJECT = 8
_LONGEST_PLAIN = 12  # words from the verb on


class Deed(Struct, frozen=True):
    text: str
    subject: str
    start: int  # of the predicate, which may open with an adverb
    verb: str
    verb_start: int
    verb_end: int
    feat_name: str
    particle: str  # the part of the verb that follows the object: "set it on fire"
    target: NounPhrase | None
    rest: tuple[str, ...]  # the words after the object
    others: tuple[tuple[str, NounPhrase], ...]  # the phrases among them, each with the word before
    aside: int | None  # where a how, when or why starts that the deed can do without
    is_plain: bool  # short, and with one verb: a phrase put after it can only be about that verb

    @property
    def feat(self) -> Feat | None:
        return feats().get(self.feat_name)

    def bends(self, way: str) -> bool:
        return self.feat is not None and way in entries(self.feat.bends)

    def kinds_of(self, phrase: NounPhrase) -> list[str]:
        """The phrase's kinds; for the object, only those that the verb can be done to."""
        if phrase is not self.target or not self.feat or self.feat.objects == "anything":
            return list(phrase.kinds)
        return [kind for kind in phrase.kinds if kind in entries(self.feat.objects)]

    def spliced(self, start: int, end: int, wording: str) -> str:
        return self.text[:start] + wording + self.text[end:]


def read_deed(text: str, names: Names) -> Deed | None:
    """None unless it opens with something that the heroes did, in English and in the past tense."""
    tokens = Tokens(text, names)
    if not (found := find_verb(tokens, 0)):
        return None
    start, at = found
    length, target, sense = _read_predicate(tokens, at)
    if any(f" {idiom} " in f" {tokens.phrase(0, len(tokens))} " for idiom in words("idioms")):
        length, target, sense = 1, None, None
    after = target.stop if target else at + length
    rest = tokens.between(after, len(tokens))
    others = [
        (token.word, phrase)
        for index, token in enumerate(rest, after)
        if token.word in words("prepositions", "joiners") or is_past(token)
        if (phrase := read_noun_phrase(tokens, index + 1))
    ]
    aside = _find_aside(tokens, after, feats()[sense.feat]) if sense and target else None
    short = len(tokens) - at <= _LONGEST_PLAIN
    one_verb = not any(_is_verbal(tokens, index) for index in range(at + 1, len(tokens)))
    return Deed(
        text=text,
        subject=tokens.source(0, start),
        start=tokens[start].start,
        verb=tokens.phrase(at, at + length),
        verb_start=tokens[at].start,
        verb_end=tokens[at + length - 1].end,
        feat_name=sense.feat if sense else "",
        particle=sense.particle if sense else "",
        target=target,
        rest=tuple(token.word for token in rest),
        others=tuple(others),
        aside=aside,
        is_plain=short and one_verb and aside is None,
    )


def find_verb(tokens: Tokens, start: int) -> tuple[int, int] | None:
    """Where the predicate and its verb are, if the heroes, or nobody, stand at `start`."""
    for stop in range(start, start + _LONGEST_SUBJECT):
        at = stop + _is_adverb(tokens[stop])
        if (
            is_past(tokens[at])
            and _is_subject(tokens, start, stop)
            and (start < stop or not _is_adjective(tokens, at))
            and tokens[at + 1].word not in ("no", "nothing", "nobody")
        ):
            return stop, at
    return None


def _is_subject(tokens: Tokens, start: int, stop: int) -> bool:
    phrase = tokens.phrase(start, stop).removeprefix("one of ").removesuffix(" and a friend")
    if start == stop or phrase in words("subjects"):
        return True
    if member := re.fullmatch(r"(?:the (party|crew) 's|the|our|my) (\w+)", phrase):
        return bool(member[1]) or member[2] in words("callings")
    if re.fullmatch(r"\S+ the \w+", phrase) and _could_be_name(tokens[start]):
        return True  # "Thistle the druid"
    parts = tokens.between(start, start + len(phrase.split()))
    named = [token for token in parts if token.word not in ("and", ",", "&", "the", "of", "i")]
    if not named or parts[0].word in ("the", "and", ",") or not all(map(_could_be_name, named)):
        return False
    return named[-1].word not in nouns()  # "King Aldo" is a name, but "Goblins" are not the heroes


def _could_be_name(token: Token) -> bool:
    if token.is_name:
        return True
    grammatical = token.word in words("denials", "determiners", "prepositions", "adverbs")
    return token.text[:1].isupper() and not (grammatical or is_past(token) or _is_adverb(token))


def _is_adverb(token: Token) -> bool:
    if token.word in words("denials"):
        return False
    return token.word in words("adverbs") or bool(re.fullmatch("[a-z-]{5,}ly", token.word))


def _is_adjective(tokens: Tokens, at: int) -> bool:
    """As in “Cursed sword found” and “… and wounded miners”."""
    second = tokens[at + 1]
    if second.is_mark or second.word in words("determiners", "prepositions", "joiners", "pronouns"):
        return False
    describing = words("states", "adjectives")
    if tokens[at].word in describing and second.word in nouns():
        return True
    return is_past(tokens[at + 2]) and tokens[at + 2].word not in describing


def _read_predicate(tokens: Tokens, at: int) -> tuple[int, NounPhrase | None, Sense | None]:
    """The verb's length in words, its object and its sense, taking the longest verb that fits."""
    for length in range(_LONGEST_VERB, 0, -1):
        verb = tokens.phrase(at, at + length)
        length += verb in words("auxiliaries")  # "failed to stop"
        target = read_noun_phrase(tokens, at + length)
        if target and not target.determiner and target.head in words("particles", "settings"):
            target = None
        after = target.stop if target else at + length
        if sense := sense_of(verb, target, tokens.phrase(after, after + 3)):
            return length, target, sense
    if tokens[at + 1].word in ("up", "down", "out", "off", "over", "with", "on", "at", "to"):
        return 2, read_noun_phrase(tokens, at + 2), None
    return 1, target, None


def _find_aside(tokens: Tokens, after: int, feat: Feat) -> int | None:
    for at in range(after, len(tokens)):
        word, following = tokens[at].word, tokens[at + 1].word
        if word in ("who", "that", "which", "what", "how", "why", '"', "“"):
            return None
        if word == "with":
            nearby = read_noun_phrase(tokens, at + 1)
            if feat.takes_partner or (nearby and (nearby.is_alive or nearby.is_name)):
                continue
        remark = word == "," and (
            following in words("asides", "subordinators") or following.endswith("ing")
        )
        if remark or word in words("asides") or word == "(":
            return tokens[at - 1 - (tokens[at - 1].word in ("just", "right", "only", "even"))].end
    return None


def _is_verbal(tokens: Tokens, at: int) -> bool:
    """Whether a further clause, or something like one, starts here."""
    token, before = tokens[at], tokens[at - 1].word
    if token.is_mark or token.word in words("subordinators", "asides") - {"with"}:
        return token.word != POSSESSIVE
    if token.word == "to":
        following = tokens[at + 1]
        return following.text.islower() and following.word not in words("determiners")
    if before in words("determiners") or before == POSSESSIVE or before in ("got", "was", "were"):
        return False
    participle = re.fullmatch("[a-z]{2,}ing", token.text) and token.word not in nouns()
    describes = token.word in words("states") and tokens[at + 1].word in nouns()
    return bool(participle or is_past(token)) and not describes
