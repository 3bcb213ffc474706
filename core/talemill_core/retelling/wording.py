"""Turning what a player typed into a sentence that a gossiper could say."""

import re

from talemill_core.retelling.deeds import find_verb, read_deed
from talemill_core.retelling.english import capitalised, counts, grammar, uncapitalised, words
from talemill_core.retelling.feats import is_past, senses
from talemill_core.retelling.language import looks_english
from talemill_core.retelling.names import Names
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.pronouns import in_third_person
from talemill_core.retelling.tokens import Tokens

QUOTATION = "The story goes: ‘"
_SIGN_OFF = re.compile(
    r"(?i)(?:[^\w\"”'’)%]|\b(?:lol|lmao|haha|oops|whoops|long story|worth it|don't ask)\b)+$"
)
_HEADLINE = re.compile(r"(?i)(?:the )?([a-z]+)( of)? (?=the |an? |(?-i:[A-Z]))")
# A word that is not a title such as "Dr."
_SENTENCE_END = r"(?i:(?<!\b[dm]r|\b[msl]t|\bms)(?<!mrs|sgt)(?<!prof|capt))(?<=\w\w)"


def as_gossip(text: str, names: Names, party: str) -> str:
    """A third-person sentence without its full stop, or else a quotation."""
    if text.startswith(QUOTATION):
        return text
    typed = _SIGN_OFF.sub("", text.lower() if text.isupper() else text)
    said = _in_past_tense(typed, names) if looks_english(Tokens(typed, names)) else ""
    if "?" in text or not _can_be_told(Tokens(said, names)):
        return f"{QUOTATION}{text}’"
    said = _without_scene_setting(_without_remarks(names.spelled_in(said), names), names)
    if (deed := read_deed(said, names)) and not deed.subject:
        said = f"{_implied_subject(said, names)} {uncapitalised(said)}"
    said = in_third_person(said, names, party)
    said = re.sub(
        rf"{_SENTENCE_END}[.!]+ ((?i:then )?\w+)", lambda start: _run_on(start, names), said
    )
    return said if Tokens(said, names)[0].is_name else capitalised(said)


def mid_sentence(story: str, names: Names) -> str:
    tokens = Tokens(story, names)
    is_common = tokens[0].word in nouns() and tokens[1].text.islower()  # not "Brother Oum"
    is_grammar = tokens[0].word in words("determiners", "pronouns").union(counts())
    return uncapitalised(story) if is_common or is_grammar else story


def _implied_subject(text: str, names: Names) -> str:
    if re.search(r"(?i)\b(we|our|us|ourselves)\b", text):
        return "We"
    plays_alone = len(names.pcs) == len(names.absent_from(text).pcs) == 1
    return "I" if plays_alone or re.search(r"(?i)\b(i|my|me|myself)\b", text) else "We"


def _without_remarks(text: str, names: Names) -> str:
    """Drop later sentences that tell of nothing, such as “Sorry everyone”."""
    first, *later = re.split(rf"{_SENTENCE_END}(?=[.!]+ )", text)
    return first + "".join(sentence for sentence in later if _has_verb(Tokens(sentence, names)))


def _has_verb(tokens: Tokens) -> bool:
    every = tokens.between(0, len(tokens))
    return any(is_past(token) or token.word in words("presents") for token in every)


def _run_on(start: re.Match[str], names: Names) -> str:
    """A further sentence gets its capital, or joins the last if it has no subject of its own."""
    opening = Tokens(start[1], names)
    if is_past(opening[len(opening) - 1]):
        return f" and {start[1].lower()}"
    return f". {capitalised(start[1])}"


def _can_be_told(tokens: Tokens) -> bool:
    every = tokens.between(0, len(tokens))
    if find_verb(tokens, 0) and any(token.word in senses() for token in every):
        return True
    if any(token.word in words("english") for token in every):
        return True
    return _has_verb(tokens) and any(token.word in words("weak_english") for token in every)


def _in_past_tense(text: str, names: Names) -> str:
    """“Defeat of the lich king”, “Saving the mill” and “managed to slay it” as things done."""
    text = re.sub(r"\bmanaged to (\w+)", lambda verb: _past_of(verb[1]) or verb[0], text)
    headline = _HEADLINE.match(text)
    if not headline or Tokens(text, names)[0].is_name or re.search(r",| and | then ", text):
        return text
    if (word := headline[1].lower()) in words("false_friends"):
        return text
    verb = grammar().headlines.get(word) if headline[2] and word[-3:] != "ing" else _past_of(word)
    deed = read_deed(f"{verb} {text[headline.end() :]}", names) if verb else None
    return deed.text if deed and deed.feat and deed.target and deed.is_plain else text


def _past_of(verb: str) -> str | None:
    stem = verb.removesuffix("ing")
    guesses = (grammar().headlines.get(stem), stem + "ed", stem + "d", stem + stem[-1:] + "ed")
    return next((guess for guess in guesses if guess in senses()), None)


def _without_scene_setting(text: str, names: Names) -> str:
    """Drop “After three days in the marsh,” unless the rest refers back to it."""
    tokens = Tokens(text, names)
    if tokens[0].word not in words("openers"):
        return text
    for at in range(1, len(tokens)):
        speaker = tokens[at].word in ("we", "i") or tokens[at].text in names.pcs
        late = at > 1 or tokens[0].word not in words("asides")
        if (tokens[at - 1].word == "," or (speaker and late)) and find_verb(tokens, at):
            remainder = text[tokens[at].start :]
            deed = read_deed(remainder, names)
            return remainder if deed and deed.target else text
    return text


def abridged(text: str, limit: int) -> str:
    """A long text up to the end of a sentence, or failing that a clause, or failing that a word."""
    if len(text) <= limit:
        return text
    close = "’" if text.startswith(QUOTATION) else ""
    for boundary, mark in ((r"(?<=\w{3})[.!?] |[。！？]", ""), ("[,;] ", ""), (" ", "…")):
        ends = [match.start() for match in re.finditer(boundary, text[:limit])]
        if ends and ends[-1] > limit // 4:
            return text[: ends[-1]] + mark + close
    return text[: limit - 1] + "…" + close
