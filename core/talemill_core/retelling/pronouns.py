"""A player writes “we” and “my”. Gossip says “the party” and “their”."""

import re

from talemill_core.retelling.english import words
from talemill_core.retelling.names import Names

_QUOTED = r"\"[^\"]*\"|“[^”]*”|(?<!\w)['‘].*?['’](?!\w)"
_SUBJECT = r"(?P<subject>[Ww]e|[Ii])(?P<short>['’](?:m|re|ve|d|ll))?(?: all| both)?"
_VERB = r"(?: (?P<verb>am|are|was|were|have|do)(?P<denied>n['’]?t)?\b)?"
_OTHER = r"(?P<other>[Mm]y(?:self)?|[Mm]e|us|[Oo]ur(?:s|selves)?)"
_SHORT = {"m": "am", "re": "are", "ve": "have", "d": "had", "ll": "will"}
_AFTER_A_NAME = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_AFTER_THEY = {"am": "are", "was": "were"}
_THEIRS = {"my": "their", "our": "their", "me": "them", "us": "them", "ours": "theirs",
           "myself": "themselves", "ourselves": "themselves"}  # fmt: skip
_GROUP = "(?:party|group|crew|team|gang|squad|investigators)"


def in_third_person(text: str, names: Names, party: str) -> str:
    """The heroes are named where they first appear, and are “they” wherever that is clear."""
    unnamed = names.absent_from(text).pcs
    speaker = unnamed[0] if len(unnamed) == 1 else ""
    text = _with_plain_subject(text, speaker or "a friend")
    introduced = bool(re.match(rf"(?i)the {_GROUP}\b|\S+ and ", text))

    def reworded(match: re.Match[str]) -> str:
        nonlocal introduced
        word, before = (match["subject"] or match["other"] or "").lower(), text[: match.start()]
        if not word or (word == "i" and re.search(r"(King|Queen|Mark) (\w+ )?$", before)):
            return match[0]
        if word in ("i", "me", "my") and speaker:
            name = speaker if word == "i" or not introduced else ""
        elif introduced:  # after a plural, "they" could be anyone
            name = party if word == "we" and re.search(r"[^s']s\b", before) else ""
        else:
            name = f"one of {party}" if word in ("i", "me") else party
        introduced = introduced or bool(before or match["subject"])
        if match["subject"]:
            return _with_verb(match, name)
        if name and not word.endswith(("self", "selves")):
            return name if word in ("me", "us") else f"{name}'s"
        return _THEIRS[word]

    pronoun = rf"(?<![\w.-])(?:{_SUBJECT}{_VERB}|{_OTHER})(?![\w-]|\.\w)"
    return re.sub(f"{_QUOTED}|{names.pattern(text)}|{pronoun}", reworded, text)


def _with_plain_subject(text: str, speaker: str) -> str:
    """“Our crew”, “my character”, “me and Brenna” and the like."""
    rewrites = {
        r"(?:me|i) and ((?:my |the )?\w+(?-i: [A-Z]\w+)*)": r"\1 and I",
        rf"(?:(?:our |my )?{_GROUP}(?!['’]| [a-z]+er\b)|they)\b": "We",
        r"my (?:character|pc|guy)\b": "I",
        rf"my (?=(?:{'|'.join(words('callings'))})\b)": "The ",
        r"((we|i) (?:(?!and |but )\S+ )+(?:and|but|then) (?:then )?)\2 (?!all )": r"\1",
    }
    for opening, plain in rewrites.items():
        text = re.sub(f"(?i)^{opening}", plain, text)
    pair = re.match(r"(?i)((?:\S+ ){1,3}and )(?:i|me)\b", text)
    return pair[1] + speaker + text[pair.end() :] if pair else text


def _with_verb(match: re.Match[str], name: str) -> str:
    verb = _SHORT[match["short"][1:]] if match["short"] else match["verb"] or ""
    verb = (_AFTER_A_NAME if name else _AFTER_THEY).get(verb, verb)
    second = f" {match['verb']}" if match["short"] and match["verb"] else ""
    return f"{name or 'they'} {verb}{second}{match['denied'] or ''}".rstrip()
