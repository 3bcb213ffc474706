"""A deed cut into words, with each of the campaign's names kept in one piece."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from talemill_core.retelling.english import counts, words
from talemill_core.retelling.nouns import nouns
from talemill_core.retelling.verbs import verbs

ARTICLES = frozenset({"the", "a", "an"})
NOUN_OPENERS = ARTICLES | {"his", "her", "their", "our", "my"}
_MARKS = ",.;:!?"
_ABBREVIATION = re.compile(r"(?i:mrs?|ms|dr|st|mt|prof|sgt|lt|capt|vs)\.|(?:\w\.){2,}")


class Word(Struct, frozen=True):
    """A word as typed, and the punctuation after it."""

    text: str
    mark: str = ""
    is_name: bool = False  # one of the campaign's

    @property
    def key(self) -> str:
        """The form that is looked up. A name has none, so it is never read as a word."""
        return "" if self.is_name else self.text.lower().replace("’", "'")

    @property
    def is_proper(self) -> bool:
        return self.is_name or self.text[:1].isupper()

    @property
    def owns(self) -> bool:
        return self.text.endswith(("'s", "’s", "s'", "s’"))

    def spelled(self, text: str) -> "Word":
        return Word(text, self.mark)

    def marked(self, mark: str) -> "Word":
        return Word(self.text, mark, self.is_name)


END = Word(".", ".")


def word_at(sentence: Sequence[Word], index: int) -> Word:
    """Reading past either end gives a full stop."""
    return sentence[index] if 0 <= index < len(sentence) else END


def text_of(sentence: Iterable[Word]) -> str:
    return " ".join(word.text + word.mark for word in sentence)


def name_forms(names: Iterable[str]) -> list[str]:
    """Each name, and the single words that it may be shortened to, longest first."""
    forms = dict.fromkeys(names)
    for name in list(forms):
        parts = [part for part in name.split() if part[:1].isupper() and len(part) > 2]
        forms |= dict.fromkeys(part for part in parts if not _is_label(part.lower().rstrip(".")))
    return sorted((form for form in forms if form), key=len, reverse=True)


def _is_label(word: str) -> bool:
    """As "Old" and "Widow" are, though "Tuck" and "Mark" may be all that somebody is called."""
    listed = words("determiners", "prepositions", "titles", "adjectives", "subordinators")
    return word in nouns() or word in listed or word in counts()


def is_common(word: str) -> bool:
    """Whether a name in lower case is also an everyday word."""
    return _is_label(word) or word in verbs().by_present or word in verbs().by_past


def split_words(text: str, names: Iterable[str] = ()) -> list[Word]:
    """A name typed in lower case gets its capitals back, unless it is also a common word."""
    lowered = text.lower()
    spellings = {name.lower(): name for name in name_forms(names) if name.lower() in lowered}
    known = "|".join(map(re.escape, spellings)) or "(?!)"
    found: list[Word] = []
    for match in re.finditer(rf"((?i:{known}))(['’]s)?([{_MARKS}]*)(?!\S)|\S+", text):
        name = spellings.get((match[1] or "").lower())
        # "The plum tree" and "the thin ice" are no part of Plum Hollow or the Ice Warden.
        before = [word.key for word in found[-2:]]
        has_article = not ARTICLES.isdisjoint(before) and before[-1] not in nouns()
        if name and (match[1] == name or not (has_article or is_common(name.lower()))):
            found.append(Word(name + (match[2] or ""), match[3], is_name=True))
        elif _ABBREVIATION.fullmatch(match[0]):
            found.append(Word(match[0]))
        else:
            bare = match[0].rstrip(_MARKS) or match[0]
            found.append(Word(bare, match[0][len(bare) :]))
    return found
