"""Whether two pieces of a retelling would contradict each other, or repeat a word."""

import re
from functools import lru_cache

from talemill_core.retelling.english import words
from talemill_core.retelling.voices import voices


def clash(line: str, story: str) -> bool:
    return bool(_themes(line) & _themes(story)) or echo(line, story)


def echo(*texts: str) -> bool:
    """Whether any two of them share a content word."""
    stems = [stem for text in texts for stem in _stems(text)]
    return len(stems) > len(set(stems))


@lru_cache(maxsize=2048)
def _themes(text: str) -> frozenset[str]:
    return frozenset(theme for theme in voices().themes if re.search(theme, _bare(text)))


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    empty = words("determiners", "prepositions", "pronouns", "subordinators", "unnoticed")
    content = set(re.findall(r"[a-z]{3,}", _bare(text))) - empty
    return frozenset(re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word) for word in content)


def _bare(text: str) -> str:
    return re.sub(r"\{\w+\}", "", text).lower()
