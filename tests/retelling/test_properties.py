"""What holds for every deed, over seeded spreads."""

import re
from collections import Counter
from random import Random
from statistics import mean

import msgspec
import pytest
from msgspec.structs import replace

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Why
from talemill_core.retelling.corrections import describe_deed
from talemill_core.retelling.english import pattern
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.plots import plot_of
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import TONES
from talemill_core.retelling.tellings import retell
from tests.retelling.sample import report, spread
from tests.retelling.support import CASES, FANTASY, RATS, gossiper

MALFORMED = re.compile(
    r"[{}]|  | [,.]|[,.?]\.|\b(the|a) (the|a)\b|^[a-z]|\. [a-z]|a certain someone|by doing it"
)


def chains(seed, cases=CASES, **how):
    dice = Random(seed)
    return [[one for _, one in spread(deed, setting, dice, **how)] for deed, setting in cases]


def test_tellings_are_short():
    lengths = [len(one.told.split()) for s in range(3) for chain in chains(s) for one in chain]
    assert mean(lengths) <= 26
    assert max(lengths) <= 45


@pytest.mark.parametrize("seed", range(5))
def test_no_seven_words_come_back_in_more_than_four_of_67_chains(seed):
    def runs(chain):
        tellings = [re.findall(r"[\w']+", one.told.lower()) for one in chain]
        return {" ".join(told[at : at + 7]) for told in tellings for at in range(len(told) - 6)}

    sample = Random(seed).sample(CASES, 67)
    counts = Counter(run for chain in chains(seed, sample) for run in runs(chain))
    assert [run for run, count in counts.items() if count > 4] == []


@pytest.mark.parametrize("seed", range(3))
def test_tellings_and_hooks_are_well_formed(seed):
    for (_, setting), chain in zip(CASES, chains(seed), strict=True):
        patron = draw_patron(chain[-1].claim, setting, Random(0))
        lines = [one.told for one in chain] + [patron.demand, patron.stake, patron.way_out]
        unquoted = [re.sub("‘.*’", "‘…’", line) for line in lines]
        assert [line for line in unquoted if MALFORMED.search(line)] == []
        assert patron.lie in chain[-1].claim.phrases


def test_a_story_stays_short_however_often_it_is_told():
    for chain in chains(1, CASES[::12], mouths=40):
        assert max(len(one.told.split()) for one in chain) <= 45
        assert max(len(one.claim.lies) for one in chain) <= 4
        assert len(msgspec.msgpack.encode(chain[-1].claim)) < 800


def test_a_long_deed_leaves_room_for_a_lie():
    for text in ("we robbed the bank, " * 25, "Wir haben " + "sehr " * 80, "sang " + "la-la " * 60):
        (chain,) = chains(0, [(read_deed(text, FANTASY), FANTASY)])
        assert max(len(one.told.split()) for one in chain) <= 45


def test_a_nameless_story_names_none_of_the_party():
    for (_, setting), chain in zip(CASES, chains(2, nameless=True), strict=True):
        names = [name.split()[-1] for name in setting.pcs] + ["the party", "the crew", "the posse"]
        said = " ".join(text for one in chain for text in (one.told, *one.claim.phrases)).lower()
        assert [name for name in names if re.search(rf"\b{name.lower()}\b", said)] == []


@pytest.mark.parametrize("tone", TONES)
@pytest.mark.parametrize(
    ("text", "boast"),
    [(RATS, False), ("村を救った", False), ("no survivors", False), ("I am tall", True)],
)
def test_every_motive_has_a_lie_in_every_tone(text, boast, tone):
    setting = replace(FANTASY, tone=tone)
    claim = Claim(read_deed(text, setting, boast=boast))
    for why in Why:
        first = retell(claim, gossiper(why), setting, Random(0)).claim
        if tone == "grim" or claim.deed.grave:
            assert not plot_of(first.lies[0].key).joke
        assert draw_patron(first, setting, Random(0)).lie == first.phrases[0]


def test_a_gentle_campaign_adds_no_deaths():
    gentle = [(deed, replace(setting, tone="gentle")) for deed, setting in CASES]
    gentle = [(deed, replace(setting, other_deeds=())) for deed, setting in gentle]
    harmless = [case for case in gentle if not pattern("death").search(case[0].truth)]
    for (_, setting), chain in zip(harmless, chains(3, harmless), strict=True):
        patron = draw_patron(chain[-1].claim, setting, Random(0))
        said = " ".join([*(one.told for one in chain), patron.demand, patron.stake, patron.way_out])
        assert not pattern("death").search(said.replace("Widow Pell", "")), said


def test_any_text_can_be_read_told_and_hooked():
    words = " ".join(deed.truth for deed, _ in CASES).split()
    words += [
        "{",
        "}",
        "{who}",
        "(",
        "'s",
        ",",
        ".",
        "-",
        "I",
        "and",
        "of",
        "\\1",
        "🐉",
        "9" * 30,
        "²",
    ]
    dice = Random(0)
    for _ in range(400):
        text = " ".join(dice.choices(words[-200:] + words, k=dice.randint(1, 9)))
        deed = read_deed(text, FANTASY, boast=dice.random() < 0.2)
        assert describe_deed(deed)
        chain = spread(deed, FANTASY, dice, mouths=2, nameless=dice.random() < 0.2)
        assert draw_patron(chain[-1][1].claim, FANTASY, dice).demand, text


def test_the_same_seed_gives_the_same_sample():
    assert list(report(CASES[:5], 1)) == list(report(CASES[:5], 1)) != list(report(CASES[:5], 2))
