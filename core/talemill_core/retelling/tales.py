"""A whole story: its clauses, and what sort of story they make."""

import re
from itertools import pairwise

from msgspec import Struct

from talemill_core.retelling.deeds import Deed, find_verb, read_deed
from talemill_core.retelling.english import capitalised, entries, uncapitalised, words
from talemill_core.retelling.feats import Tone, is_past
from talemill_core.retelling.genres import HORROR, genre_of
from talemill_core.retelling.names import Names
from talemill_core.retelling.noun_phrases import NounPhrase
from talemill_core.retelling.nouns import kinds
from talemill_core.retelling.tokens import Tokens
from talemill_core.retelling.voices import voices
from talemill_core.retelling.wording import QUOTATION

ACCIDENT = re.compile(r"(?i)\b(accidentally|by accident|by mistake|the wrong)\b")
_LONGEST_SUBJECT = 5
_LONGEST_OPENED = 110
_LINKS = {",", ";", ".", "!", ":", "-", "–", "—", "&", "and", "then", "but", "so"}


class Tale(Struct, frozen=True):
    text: str
    clauses: tuple[Deed | None, ...]  # None for one that is not the heroes' doing

    @property
    def deed(self) -> Deed | None:
        return self.clauses[0]

    @property
    def is_quoted(self) -> bool:
        return self.text.startswith(QUOTATION)

    @property
    def is_single(self) -> bool:
        return len(self.clauses) == 1 and self.deed is not None

    @property
    def takes_an_opening(self) -> bool:
        """Whether it is a short sentence in the past tense that starts with its subject."""
        tokens = Tokens(self.text, Names())
        if self.is_quoted or len(self.text) > _LONGEST_OPENED:
            return False
        if tokens[0].word in words("openers", "denials", "subordinators"):
            return False
        return bool(self.deed) or any(is_past(tokens[at]) for at in range(1, _LONGEST_SUBJECT))

    @property
    def is_sad(self) -> bool:
        grieves = any(deed and deed.feat_name in ("die", "mourn") for deed in self.clauses)
        return bool(grieves or re.search(voices().grief, self.text.lower()))

    @property
    def is_solemn(self) -> bool:
        """Whether farce would jar."""
        return self.is_sad or genre_of(self.text) == HORROR

    @property
    def tone(self) -> Tone:
        tones = {tone_of(clause) for clause in self.clauses}
        worst = [tone for tone in (Tone.BLUNDER, Tone.CRIME) if tone in tones]
        if worst and Tone.TRIUMPH not in tones:
            return worst[0]
        return tones.pop() if len(tones) == 1 and " but " not in self.text else Tone.UNKNOWN

    @property
    def thing(self) -> NounPhrase | None:
        """The foe or prize, if a later sentence can safely mention it."""
        for deed in filter(None, self.clauses):
            is_main = deed is self.deed or deed.feat
            if is_main and deed.target and deed.target.can_be_recalled(bool(deed.feat)):
                return deed.target
        return None

    @property
    def feat_topics(self) -> tuple[str, ...]:
        """The feat and its groups, unless the rest of the story may say otherwise."""
        deed = self.deed
        if not (deed and deed.feat and self.is_single):
            return ()
        topics = (deed.feat_name, *entries(deed.feat.groups))
        return topics if self.tone is deed.feat.tone else ("accident",)

    @property
    def general_topics(self) -> tuple[str, ...]:
        topics = ["any", self.tone.value]
        deliberate = all(map(_is_deliberate, self.clauses))
        if self.deed and deliberate:
            topics.append("doings")
            if self.is_single and self.thing and self.thing.head not in words("uncountables"):
                topics += filter(None, (kinds()[kind].topic for kind in self.thing.kinds[:1]))
        return tuple(topics)


def tone_of(deed: Deed | None) -> Tone:
    if deed and ACCIDENT.search(deed.text):
        return Tone.BLUNDER
    return deed.feat.tone if deed and deed.feat else Tone.UNKNOWN


def _is_deliberate(deed: Deed | None) -> bool:
    """Whether the heroes chose to do it, so that a gossiper may say how and why."""
    if deed is None or deed.verb in words("passives") or tone_of(deed) is Tone.BLUNDER:
        return False
    return "event" not in entries(deed.feat.groups) if deed.feat else deed.target is not None


def read_tale(text: str, names: Names) -> Tale:
    tokens = Tokens(text, names)
    if text.startswith(QUOTATION) or not (first := find_verb(tokens, 0)):
        return Tale(text, (None,))
    breaks = [(0, 0), *_breaks(tokens, first[1]), (len(tokens), len(tokens))]
    subject = ""
    clauses: list[Deed | None] = []
    for (_, start), (stop, _) in pairwise(breaks):
        clause = tokens.source(start, stop)
        deed = read_deed(clause, names)
        if deed and subject and deed.subject.lower() in ("", "they", "he", "she"):
            deed = read_deed(f"{subject} {uncapitalised(clause[deed.start :])}", names)
        elif deed and start and not deed.subject:
            deed = None
        if deed and clauses and clauses[-1]:
            deed = _with_referent(deed, clauses[-1], names)
        clauses.append(deed)
        # In "slew the orc who robbed us and fled", we can't tell who fled.
        certain = deed and words("subordinators").isdisjoint(deed.rest)
        subject = capitalised(deed.subject) if deed and certain else ""
    return Tale(text, tuple(clauses))


def _with_referent(deed: Deed, before: Deed, names: Names) -> Deed:
    """“Killed it” as “killed the wolf”, if only one thing in the clause before could be meant."""
    if deed.rest[:1] not in (("it",), ("him",), ("them",)) or deed.target:
        return deed
    pronoun = deed.rest[0]
    phrases = filter(None, (before.target, *(phrase for _, phrase in before.others)))
    meant = [
        read_deed(
            deed.spliced(deed.verb_end + 1, deed.verb_end + 1 + len(pronoun), phrase.recalled),
            names,
        )
        for phrase in phrases
        if phrase.is_plural == (pronoun == "them")
    ]
    fitting = [reading for reading in meant if reading and reading.feat]
    return fitting[0] if len(fitting) == 1 else deed


def _breaks(tokens: Tokens, verb: int) -> list[tuple[int, int]]:
    """Each run of linking words that has a clause after it."""
    found, at = [], verb + 1
    while at < len(tokens):
        stop = at
        while stop < len(tokens) and tokens[stop].word in _LINKS:
            stop += 1
        if at < stop < len(tokens) and (
            _opens_clause(tokens, stop)
            or {"but", ".", ";", "!"} & {*tokens.phrase(at, stop).split()}
        ):
            found.append((at, stop))
        at = stop + 1
    return found


def _opens_clause(tokens: Tokens, at: int) -> bool:
    for index in range(at, at + 5):
        word = tokens[index].word
        if word in _LINKS or word in words("asides") or word in ("who", "which", "that"):
            return False
        verb = is_past(tokens[index]) or word in words("presents")
        if verb and tokens[index - 1].word not in words("determiners"):
            return index > at or word in words("presents") or find_verb(tokens, at) is not None
    return False
