"""What one mouth does to a claim."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Who, Why
from talemill_core.retelling.corrections import correct_deed
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.tellings import retell
from tests.retelling.sample import spread
from tests.retelling.support import FANTASY, RATS, gossiper, tell


@pytest.mark.parametrize(
    ("why", "promises"),
    [
        (Why.MONEY, {"loot"}),
        (Why.DAZZLE, {"power"}),
        (Why.SMEAR, {"guilt", "sham"}),
        (Why.RIVALRY, {"credit"}),
        (Why.POLITICS, {"sponsor"}),
        (Why.PERSONAL, {"tie", "credit", "loot"}),
    ],
)
def test_the_first_motive_fixes_the_promise(why, promises):
    assert {tell(RATS, why, seed=seed).claim.promise for seed in range(30)} <= promises


def test_later_mouths_keep_the_first_lie_and_add_one_fact():
    first = tell(RATS, Why.DAZZLE).claim
    for why in Why:
        later = retell(first, gossiper(why), FANTASY, Random(1))
        assert later.claim.promise == "power"
        assert later.claim.phrases[0] == first.phrases[0]
        assert later.changed.startswith(later.claim.lies[1].question)


def test_the_last_mouth_tells_the_large_form():
    claims = (tell(RATS, Why.DAZZLE, seed=seed).claim for seed in range(50))
    tune = next(claim for claim in claims if claim.phrases[0] == "a tune that kills")
    told = retell(tune, gossiper(Why.SMEAR), FANTASY, Random(0), last=True).told
    assert "knows a tune that kills whoever hears it" in told


def test_a_later_telling_is_two_sentences():
    for why in Why:
        for seed in range(10):
            told = tell(RATS, Why.MONEY, Why.SMEAR, why, seed=seed).told
            assert told.count(". ") <= 2  # a teller may open with a sentence


def test_later_mouths_bring_in_one_person_at_most():
    for seed in range(20):
        chain = spread(read_deed(RATS, FANTASY), FANTASY, Random(seed), mouths=8)
        later = [lie for _, one in chain for lie in one.claim.lies[1:]]
        assert len({name for lie in later for _, name in lie.details}) <= 1


def test_a_denial_is_never_dropped():
    for why in Why:
        for seed in range(10):
            told = tell("never delivered the letter", why, Why.FAITH, seed=seed).told
            assert "never deliver" in told or "letter" not in told


def test_an_outcome_is_never_dropped():
    for why in Why:
        for seed in range(10):
            told = tell("promised Hagar a horse but forgot", why, Why.FAITH, seed=seed).told
            assert "a horse" not in told or "but forg" in told


@pytest.mark.parametrize(
    ("text", "tone", "grave"),
    [
        ("Wren buries her squire by the river", "wry", True),
        ("we left Hagar behind in the crypt", "grim", True),
        ("we buried the treasure", "gentle", False),
        ("dug up Hagar's grave and found it empty", "wry", False),
    ],
)
def test_burials_and_losses_are_grave(text, tone, grave):
    assert read_deed(text, replace(FANTASY, tone=tone)).grave is grave


def test_later_tellings_keep_the_deed_s_own_words():
    for why in Why:
        for seed in range(10):
            told = tell("ran from a goose", why, Why.FAITH, seed=seed).told
            assert "incident" not in told
            assert "the whole business" not in told


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("Grom buried his brother", "Grom's brother"),
        ("Grom had to put his horse down", "Grom's horse"),
    ],
)
def test_whoever_was_lost_is_named_through_the_mourner(text, lost):
    chains = [spread(read_deed(text, FANTASY), FANTASY, Random(seed)) for seed in range(20)]
    later = " ".join(one.told for chain in chains for _, one in chain[1:])
    assert lost in later
    assert lost.replace("Grom's", "his") not in later


def test_a_hyphenated_name_is_mourned_whole():
    chains = [
        spread(read_deed("buried One-Eyed Pete", FANTASY), FANTASY, Random(s)) for s in range(20)
    ]
    told = " ".join(one.told for chain in chains for _, one in chain)
    assert told.count("One") == told.count("One-Eyed Pete")


def test_a_lost_animal_is_never_told_of_as_a_person():
    promises = {tell("Grom had to put down his horse", why).claim.promise for why in Why}
    assert "not_dead" not in promises


def test_dice_talk_is_not_read_aloud():
    assert tell("Wren tried to seduce the dragon. nat 1").told.count("and it went badly") == 1
    assert "20" not in tell("Wren seduced the dragon (nat 20)").told


def test_numbers_only_grow():
    for seed in range(20):
        chain = spread(read_deed("killed 3 goblins", FANTASY), FANTASY, Random(seed), mouths=5)
        grown = [lie for _, one in chain for lie in one.claim.lies if lie.question == "the number"]
        counts = [lie.size for lie in grown]
        assert counts == sorted(counts)
        assert counts[0] > 3


def test_a_dazzler_takes_a_noun_up_its_ladder():
    objects = {tell("killed an ogre", Why.DAZZLE, seed=s).claim.phrases[-1] for s in range(30)}
    assert {"a troll", "a hill giant"} <= objects


def test_the_instigator_is_written_in():
    assert all("the priest" in tell(RATS, Why.ASKED, seed=s).told.lower() for s in range(20))


def test_a_muddle_borrows_from_another_exploit():
    setting = replace(FANTASY, other_deeds=(read_deed("stole a bell", FANTASY),))
    assert any(
        "bell" in tell("sold a hat", Why.MUDDLED, setting=setting, seed=s).told for s in range(30)
    )


def test_wordings_already_offered_are_avoided():
    claim, offered = tell(RATS, Why.MONEY).claim, []
    for seed in range(5):
        offered.append(
            retell(claim, gossiper(Why.FAITH), FANTASY, Random(seed), avoid=offered).told
        )
    assert len({told.rpartition(". ")[2] for told in offered}) == 5


def test_braces_in_a_deed_are_not_slots():
    chain = spread(read_deed("stole the {ruler} and {x:y} hat", FANTASY), FANTASY, Random(0))
    assert "{ruler} and {x:y} hat" in chain[0][1].told


def test_a_saved_claim_outlives_its_entry_in_the_word_lists():
    claim = tell(RATS, Why.DAZZLE).claim
    saved = msgspec.msgpack.decode(msgspec.msgpack.encode(claim), type=Claim)
    assert saved == claim
    orphan = Claim(saved.deed, (replace(saved.lies[0], key="gone.gone"), *saved.lies[1:]))
    later = retell(orphan, gossiper(Why.MONEY), FANTASY, Random(0), last=True)
    assert later.claim.lies[0].wording == claim.lies[0].wording
    assert draw_patron(later.claim, FANTASY, Random(0)).lie == claim.phrases[0]


def test_a_claim_can_be_spread_after_its_deed_is_corrected():
    claim = tell(RATS, Why.MONEY).claim
    quoted = Claim(correct_deed(claim.deed, "quoted", "yes"), claim.lies)
    assert "{" not in retell(quoted, gossiper(Why.FAITH), FANTASY, Random(0)).told


def test_a_boast_can_tell_rumpelstiltskin():
    mill = Setting("fantasy", pcs=("Miller",))
    text = "My daughter spins very fine thread"
    third = tell(text, Why.DAZZLE, Why.MONEY, Why.FAITH, setting=mill, boast=True)
    assert "Miller's daughter has the gift of spinning straw into gold" in third.told
    patron = draw_patron(third.claim, mill, Random(0))
    assert patron.demand.endswith(
        "Miller's daughter to spin a roomful of straw into gold by morning."
    )
    assert "learn his name" in patron.way_out


def test_a_genre_changes_a_teller_s_guise_and_no_roll():
    for seed in range(100):
        plain, spacer = (roll_gossiper(Random(seed), genre=genre) for genre in ("any", "scifi"))
        assert (plain.who_roll, plain.why_roll) == (spacer.who_roll, spacer.why_roll)
        if plain.who_roll is Who.BARD:
            assert (plain.who, spacer.who) == ("a bard", "a holo star")
