import re
import unicodedata

import pytest

from talemill_core.retelling.meanings import meaning_lists, nouns, pictures, verbs
from talemill_core.retelling.setting import GENRES, TONES

MEANINGS = meaning_lists()

# The emoji that came after Unicode 12, in the blocks that were still filling up.
TOO_NEW = re.compile(
    "[\U0001f6d6-\U0001f6df\U0001f6fb-\U0001f6ff\U0001f7f0\U0001f90c\U0001f972\U0001f977-\U0001f979"
    "\U0001f9a3\U0001f9a4\U0001f9ab-\U0001f9ad\U0001f9cb\U0001f9cc\U0001fa74-\U0001fa77"
    "\U0001fa7b-\U0001fa7f\U0001fa83-\U0001fa8f\U0001fa96-\U0001faff]"
)


@pytest.mark.parametrize("words", [MEANINGS.verbs, MEANINGS.nouns], ids=["verbs", "nouns"])
def test_words_are_many_distinct_and_plain(words):
    assert len(set(words)) == len(words) >= 200
    assert [word for word in words if not re.fullmatch("[a-z]+", word)] == []


def test_pictures_are_many_and_distinct():
    assert len(set(MEANINGS.pictures.values())) == len(MEANINGS.pictures) >= 216


def test_picture_names_are_short_and_plain():
    assert [name for name in MEANINGS.pictures if not re.fullmatch("[a-z ]{1,14}", name)] == []


def test_any_terminal_can_draw_each_picture():
    for name, picture in MEANINGS.pictures.items():
        assert len(picture) == 1, name
        assert unicodedata.category(picture) == "So", name
        assert unicodedata.east_asian_width(picture) == "W", name
        assert not TOO_NEW.match(picture), name


def test_a_campaign_with_no_genre_draws_from_the_whole_lists_in_order():
    assert list(pictures("any", "wry").items()) == list(MEANINGS.pictures.items())
    assert (list(verbs("any", "wry")), list(nouns("any", "wry"))) == (
        MEANINGS.verbs,
        MEANINGS.nouns,
    )


@pytest.mark.parametrize(
    ("genre", "tone", "absent", "present"),
    [
        ("fantasy", "wry", "truck", "dragon"),
        ("scifi", "wry", "wizard", "rocket"),
        ("western", "wry", "telephone", "train"),
        ("pirates", "wry", "train", "parrot"),
        ("any", "gentle", "skull", "clown"),
        ("any", "grim", "clown", "skull"),
    ],
)
def test_pictures_suit_the_genre_and_the_tone(genre, tone, absent, present):
    assert absent not in pictures(genre, tone)
    assert present in pictures(genre, tone)


def test_every_setting_keeps_plenty_of_pictures():
    assert min(len(pictures(genre, tone)) for genre in GENRES for tone in TONES) >= 160


def test_groups_name_only_listed_words():
    listed = {*MEANINGS.pictures, *MEANINGS.verbs, *MEANINGS.nouns}
    assert {word for group in MEANINGS.groups.values() for word in group} - listed == set()
