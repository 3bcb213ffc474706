"""Reading and rewriting phrases such as “a dozen dire wolves” and “the mayor's daughter”."""

import re

from msgspec import Struct
from msgspec.structs import replace

from talemill_core.retelling.english import article, counts, grammar, plural, words
from talemill_core.retelling.nouns import Noun, epithets, kinds, nouns
from talemill_core.retelling.tokens import POSSESSIVE, Token, Tokens

_LONGEST_NOUN = 4
_LONGEST_RECALLED = 36
_DIGITS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3}){0,2}|[1-9][0-9]{3}")


class NounPhrase(Struct, frozen=True):
    start: int  # of the characters that `worded` stands for, which leave out any owner or "of …"
    end: int
    stop: int  # the token after the whole phrase
    determiner: str
    count: str
    modifiers: tuple[str, ...]
    head: str
    noun: Noun | None
    kinds: tuple[str, ...]
    is_name: bool = False
    is_doubtful: bool = False  # "the wolf pelt", "the dog tricks": it may be two phrases
    owner: "NounPhrase | None" = None
    complement: str = ""

    @property
    def number(self) -> int | None:
        if _DIGITS.fullmatch(self.count):
            return int(self.count.replace(",", ""))
        return counts().get(self.count.lower())

    @property
    def is_plural(self) -> bool:
        head = self.head.lower()
        if self.is_name and not self.noun:
            return self.determiner == "the" and bool(re.search("[^sui]s$", head))
        if self.noun and head != self.noun.singular.lower():
            return True
        if self.noun and plural(head) == head:
            return (self.number or 1) > 1
        return bool(re.search("[^sui]s$", head))

    @property
    def is_common(self) -> bool:
        """Whether it is a noun that we know, and not part of a title."""
        if not self.noun or self.complement:
            return False
        return self.head in (self.noun.singular, plural(self.noun.singular))

    @property
    def is_alive(self) -> bool:
        return any(kinds()[kind].alive for kind in self.kinds)

    def can_be_recalled(self, verb_is_known: bool) -> bool:
        """Whether we are sure that it is one whole noun phrase, and names something."""
        if self.head in words("abstractions", "measures", "body", "callings") and not self.kinds:
            return False
        if self.head in words("party") or (self.head in words("kin") and not self.owner):
            return False
        if self.count and self.head in words("money"):
            return False
        if self.noun or self.is_name:
            return len(self.brief) < _LONGEST_RECALLED
        if self.head.endswith(("ing", "ed")) or self.is_doubtful:
            return False
        marked = (
            self.determiner not in ("", "her")
            or self.count
            or self.owner
            or (verb_is_known and self.is_plural)
        )
        return bool(marked) and len(self.recalled) < _LONGEST_RECALLED

    @property
    def worded(self) -> str:
        rest = " ".join(filter(None, (self.count, *self.modifiers, self.head)))
        determiner = article(rest) if self.determiner.lower() in ("a", "an") else self.determiner
        return f"{determiner} {rest}".lstrip()

    @property
    def recalled(self) -> str:
        """How a stranger to the story refers to it: “the duke's wolves”."""
        if self.owner:
            mark = "'" if self.owner.is_plural and self.owner.head.endswith("s") else "'s"
            return f"{self.owner.recalled}{mark} {self.worded}"
        if self.is_name:
            return self.worded + self.complement
        kept = () if self._sheds_modifiers else self.modifiers
        kept = tuple(word for word in kept if word not in words("unique") | epithets())
        brief = replace(self, determiner="the", count="", modifiers=kept)
        return brief.worded + ("" if self.noun and self.is_alive else self.complement)

    @property
    def brief(self) -> str:
        """How the very next sentence refers to it: “the wolves”."""
        if self.is_name and not self.determiner and not self.owner:
            return short_name(self.worded)
        if self.complement and not self.is_name and not self.noun:
            return self.recalled  # "the cup of tea"
        if self.noun or self.owner or self.complement:
            last = self.head.partition(" of ")[0].split()[-1]
            plain = nouns().get(last)
            is_a_sort = plain and not self.is_alive and {*plain.kinds} & {*self.kinds}
            return f"the {last if is_a_sort else self.head}"
        return self.recalled

    @property
    def _sheds_modifiers(self) -> bool:
        plain = words("adjectives", "states") | epithets()
        return self.is_common and plain.issuperset(self.modifiers)

    @property
    def pronoun(self) -> str | None:
        if self.is_plural:
            return "them"
        for pronoun, gender in (("her", "she"), ("him", "he")):
            if self.head.rpartition(" ")[2].lower() in words(gender):
                return pronoun
        if self.kinds and not any(kinds()[kind].people for kind in self.kinds):
            return "it"
        return None


def short_name(name: str) -> str:
    """Ruiz for Detective Ruiz, Thistle for Thistle the druid, and Bram for Bram Ironfist."""
    first, *rest = name.split() or [name]
    word = first.lower().rstrip(".")
    if not rest or not first[0].isupper():
        return name
    if word in words("titles"):
        return rest[-1] if len(rest) < 3 and rest[0][0].isupper() else name
    is_a_word = word in nouns() or word in counts() or word in words("adjectives", "states")
    return first if not is_a_word and (len(rest) == 1 or rest[0] in ("the", "of")) else name


def read_noun_phrase(tokens: Tokens, at: int, owner: NounPhrase | None = None) -> NounPhrase | None:
    phrase = _read_simple(tokens, at, owner)
    if phrase is None:
        return None
    following = tokens[phrase.stop].word
    if following == POSSESSIVE:
        return read_noun_phrase(tokens, phrase.stop + 1, phrase)
    if following == "of" and (of := read_noun_phrase(tokens, phrase.stop + 1)):
        # A cup of tea is a drink, a litter of kittens are beasts; a sword of fire is a sword.
        holds = not of.determiner and (not phrase.kinds or {"food", "drink"} & {*of.kinds})
        return replace(
            phrase,
            stop=of.stop,
            complement=" " + tokens.source(phrase.stop, of.stop),
            kinds=of.kinds if holds else phrase.kinds,
        )
    return phrase


def _read_simple(tokens: Tokens, at: int, owner: NounPhrase | None) -> NounPhrase | None:
    counted = at
    while tokens[counted].word in words("determiners") and not _count_length(tokens, counted):
        counted += 1
    first = counted + _count_length(tokens, counted)
    if tokens[first].word in words("pronouns") or _is_structural(tokens[first]):
        return None
    head, stop, noun = _find_head(tokens, first)
    described = tokens.between(first, head)
    is_name = tokens[head].is_name or (tokens[head].text[0].isupper() and not _is_acronym(noun))
    known = [nouns()[token.word] for token in described if token.word in nouns()]
    return NounPhrase(
        start=tokens[at].start,
        end=tokens[stop - 1].end,
        stop=stop,
        determiner=tokens.source(at, counted),
        count=tokens.source(counted, first),
        modifiers=tuple(token.text for token in described),
        head=tokens.source(head, stop),
        noun=noun,
        kinds=noun.kinds if noun else _kinds_of_name(tokens[head], known) if is_name else (),
        is_name=is_name,
        is_doubtful=len(described) > 3 or (not noun and not is_name and bool(known)),
        owner=owner,
    )


def _count_length(tokens: Tokens, at: int) -> int:
    if _DIGITS.fullmatch(tokens[at].word):
        return 1
    return next((n for n in (3, 2, 1) if tokens.phrase(at, at + n) in counts()), 0)


def _find_head(tokens: Tokens, first: int) -> tuple[int, int, Noun | None]:
    """The longest known noun that ends the phrase, or else its last word."""
    at = first
    while True:
        for stop in range(at + _LONGEST_NOUN, at, -1):
            noun = nouns().get(tokens.phrase(at, stop))
            if noun and (_ends_phrase(tokens[stop]) or _is_participle(tokens[stop])):
                return at, stop, noun
        if _ends_phrase(tokens[at + 1]):
            return at, at + 1, None
        at += 1


def _is_structural(token: Token) -> bool:
    classes = words(
        "prepositions", "joiners", "subordinators", "determiners", "reflexives", "asides"
    )
    return token.is_mark or token.word in classes or token.word == "of"


def _ends_phrase(token: Token) -> bool:
    if _is_structural(token) or token.word in words("particles", "settings", "pronouns"):
        return True
    if token.word.startswith("mid-"):
        return True
    return token.word.endswith("ly") and token.word not in nouns() and token.text.islower()


def _is_participle(token: Token) -> bool:
    return bool(re.fullmatch("[a-z]{3,}(ing|ed)", token.text)) and token.word not in nouns()


def _is_acronym(noun: Noun | None) -> bool:
    return noun is not None and noun.singular.isupper()


def _kinds_of_name(head: Token, titles: list[Noun]) -> tuple[str, ...]:
    titled = [kind for title in titles for kind in title.kinds if kinds()[kind].people]
    return tuple(titled[:1]) or (("person",) if head.is_name else ())


def greater_counts(number: int) -> list[str]:
    """The next steps up from a number, each at least double."""
    return [spelled for value, spelled in grammar().numbers if value >= 2 * number][:2]
