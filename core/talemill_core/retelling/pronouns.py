"""A player writes “we” and “my”. Gossip says “the party” and “their”."""

import re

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


def in_third_person(text: str, names: Names, party: str) -> str:
    """The heroes are named where they first appear, and are “they” from then on."""
    unnamed = names.absent_from(text).pcs
    speaker = unnamed[0] if len(unnamed) == 1 else f"one of {party}"
    text = re.sub(r"(?i)^(?:me|i) and ((?:my |the )?\w+(?-i: [A-Z]\w+)*)", r"\1 and I", text)
    text = re.sub(
        r"(?i)^(?:(?:our |my )?(?:party|group|crew|team|gang|squad)(?!['’]| [a-z]+er\b)|they)\b",
        "We",
        text,
    )
    text = re.sub(r"(?i)^my (?:character|pc|guy)\b", "I", text)
    text = re.sub(r"(?i)^((?:\S+ ){1,3}and) (?:i|me)\b", lambda m: _pair(m[1], unnamed), text)
    text = re.sub(
        r"(?i)^((we|i) (?:(?!and |but )\S+ )+(?:and|but|then) (?:then )?)\2 (?!all )", r"\1", text
    )
    introduced = bool(
        re.match(r"(?i)the (party|crew|investigators|team|group|gang)\b|\S+ and ", text)
    )

    def reworded(match: re.Match[str]) -> str:
        nonlocal introduced
        word = (match["subject"] or match["other"] or "").lower()
        if not word or (
            word == "i" and re.search(r"(King|Queen|Mark) (\w+ )?$", text[: match.start()])
        ):
            return match[0]
        # After a plural, or for one person, "they" could be anyone.
        unclear = match["subject"] and (
            word == "i" or re.search(r"[^s']s\b", text[: match.start()])
        )
        name = "" if introduced and not unclear else speaker if word in ("i", "me") else party
        if introduced and name == f"one of {party}":
            name = ""
        if word == "my" and name and len(unnamed) == 1 and match.start():
            name = speaker
        introduced = introduced or match.start() > 0 or bool(match["subject"])
        if match["subject"]:
            return _with_verb(match, name)
        if name and not word.endswith(("self", "selves")):
            return name if word in ("me", "us") else f"{name}'s"
        return _THEIRS[word]

    kept = rf"{_QUOTED}|{names.pattern(text)}"
    return re.sub(
        rf"{kept}|(?<![\w.-])(?:{_SUBJECT}{_VERB}|{_OTHER})(?![\w-]|\.\w)", reworded, text
    )


def _pair(companion_and: str, unnamed: tuple[str, ...]) -> str:
    return f"{companion_and} {unnamed[0] if len(unnamed) == 1 else 'a friend'}"


def _with_verb(match: re.Match[str], name: str) -> str:
    verb = _SHORT[match["short"][1:]] if match["short"] else match["verb"] or ""
    verb = (_AFTER_A_NAME if name else _AFTER_THEY).get(verb, verb)
    second = f" {match['verb']}" if match["short"] and match["verb"] else ""
    return f"{name or 'they'} {verb}{second}{match['denied'] or ''}".rstrip()
