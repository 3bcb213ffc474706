"""What players say for a command whose words they don't know. Each pattern is a whole line."""

import re

from talemill_core.text.strings import ascii_punctuation, to_type

# These only look, so they are simply carried out.
_LOOKS = {
    "who am i": "whoami",
    "who|who(?:'s| is) (?:who|playing)|(?:the )?party|characters|chars": "pcs",
    "where|whereami|where (?:am i|are we)": "listen",
    "(?:whose|who's|whos) (?:turn|go)(?: is it)?|who(?:'s| is) next": "waiting",
    "catch me up|what (?:did i miss|have i missed)": "catchup",
}
_QUESTION_WORDS = (
    "am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|might"
)
# These would change the game, so they are only pointed to. {0} is the pattern's first group.
_MOVES = {
    r"(?:i am|i'm|im|play as) (\S+(?: \S+){0,3})": "To take a character: `iam {0}`",
    r"deed:? (.+)": "A deed is an exploit: `exploit add {0}`",
    r"quest:? (.+)": "A quest is a thread: `thread add {0}`",
    r"((?:genre|tone) \w+)": "That is a house rule, for an organiser: `rules {0}`",
    r"re-?roll": "`again` repeats your last roll or question, with new dice.",
    r"(?:gm|secret|private)roll (.+)": "To roll in secret: `secret roll {0}`",
    r"accept": "Did you mean `rumor accept` or `visitor accept`?",
    r"clock (.+ [-+]\d+)": "To move a clock: `tick {0}`",
    r"(?:untick|clock reset) (.+)": "To take back a segment, or more: `tick {0} -1`",
    r"(?:have|has) \w+ heard (?:of|about) (?:us|me)\??": "`rumor check` finds that out.",
    r"(\d*d(?:\d|%|f\b).*)": "That is not a command. To roll it: `roll {0}`",
    r"oracle:? (.+\?)": "To ask the oracle: `ask {0}`",
    rf"((?:{_QUESTION_WORDS})(?:n't)? .+\?)": "That is not a command. To ask the oracle: `ask {0}`",
    r"((?:who|what|where|when|why|how|which)\b\S* .+\?)": "That is not a command. To ask the "
    "oracle: `open {0}`",
}


def look_meant(text: str) -> str:
    """The command, or nothing."""
    said = ascii_punctuation(text).rstrip("?!. ")
    return next((line for one, line in _LOOKS.items() if re.fullmatch(one, said, re.I)), "")


def pointer_for(text: str) -> str:
    """How to put it, or nothing."""
    said = ascii_punctuation(text)
    for pattern, advice in _MOVES.items():
        if found := re.fullmatch(pattern, said, re.I):
            return advice.format(*map(to_type, found.groups()))
    return ""
