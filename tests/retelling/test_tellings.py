"""What one mouth does to a claim."""

import re
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Who, Why
from talemill_core.retelling.corrections import correct_deed
from talemill_core.retelling.genres import fillers
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.plots import general_lines, plot_of
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.slots import Slots
from talemill_core.retelling.tellings import retell
from talemill_core.retelling.templates import second_mention
from tests.retelling.sample import spread
from tests.retelling.support import FANTASY, RATS, gossiper, tell, the_tune


def test_an_act_s_own_plots_come_before_general_ones():
    keys = {tell(RATS, Why.DAZZLE, seed=seed).claim.lies[0].key for seed in range(30)}
    assert {key.partition(".")[0] for key in keys} == {"slay"}


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("burned the mill by accident", {"mishap"}),
        ("Grom buried his brother", {"loss"}),
        ("Grom had to put down his horse", {"loss_animal"}),
        ("couldn't save the miners", {"tragedy"}),
        ("gave our share to the captain's widow", {"sorrow"}),
        ("the bridge collapsed", {"aftermath"}),
        ("sang at dawn", {"reason", "aftermath"}),
        ("waved at Hagar", {"person"}),
    ],
)
def test_a_plot_suits_the_mood_of_its_deed(text, topics):
    keys = {tell(text, why, seed=seed).claim.lies[0].key for why in Why for seed in range(3)}
    assert {key.partition(".")[0] for key in keys} == topics


def test_later_mouths_keep_the_first_lie_and_add_one_fact():
    first = tell(RATS, Why.DAZZLE).claim
    for why in Why:
        later = retell(first, gossiper(why), FANTASY, Random(1))
        assert later.claim.promise == first.promise
        assert later.claim.phrases[0] == first.phrases[0]
        assert later.changed.startswith(later.claim.lies[1].question)


def test_a_later_mouth_adds_what_the_plot_has_for_its_motive():
    told = retell(the_tune(), gossiper(Why.DAZZLE), FANTASY, Random(0)).told
    assert told.endswith("just by whistling a tune. The second verse knocked down a forest.")


def test_the_last_mouth_tells_the_large_form_and_the_story_never_shrinks():
    last = retell(the_tune(), gossiper(Why.SMEAR), FANTASY, Random(0), last=True)
    assert last.told.endswith("nobody has seen Widow Pell since.")
    again = retell(last.claim, gossiper(Why.MONEY), FANTASY, Random(0))
    assert "a tune that slays anyone who hears it. Two armies are bidding" in again.told


def test_a_later_telling_is_two_sentences():
    for why in Why:
        for seed in range(10):
            told = tell(RATS, Why.MONEY, Why.SMEAR, why, seed=seed).told
            assert told.count(". ") <= 2  # a teller may open with a sentence


def test_a_story_keeps_its_cast_from_mouth_to_mouth():
    for seed in range(20):
        chain = spread(read_deed(RATS, FANTASY), FANTASY, Random(seed), mouths=8)
        cast = {pair for _, one in chain for lie in one.claim.lies for pair in lie.details}
        assert len(cast) == len(dict(cast)) == len({name for _, name in cast} | {"thing"}) - 1


def test_a_denial_is_never_dropped():
    for why in Why:
        for seed in range(10):
            told = tell("never delivered the letter", why, Why.FAITH, seed=seed).told
            assert "delivered the letter" not in told.replace("never delivered", "")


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


def test_the_second_mouth_keeps_the_deed_s_own_words():
    for why in Why:
        for seed in range(10):
            first = tell("ran from a goose", why, seed=seed).claim
            told = retell(first, gossiper(Why.FAITH), FANTASY, Random(seed)).told
            assert "goose" in told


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
    assert not re.search(r"Grom [^.]*Grom's", later)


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
    for seed in range(20):
        told = tell(RATS, Why.ASKED, seed=seed).told
        assert any(name in told for name in fillers("fantasy", "cleric"))


def told_only_by(teller):
    """The tellings of thirty chains."""
    for seed in range(30):
        claim = Claim(read_deed("rang a bell", FANTASY))
        for last in (False, False, True):
            telling = retell(claim, teller, FANTASY, Random(seed), last=last)
            claim = telling.claim
            yield telling.told


def test_an_enemy_never_speaks_fondly():
    for told in told_only_by(gossiper(Why.PERSONAL, Who.ENEMY)):
        assert not re.search(r"(?i)\b(dear|poor|brave|friend) (Wren|Grom|friend)", told)


def test_an_agent_of_the_state_does_not_attack_the_government():
    for told in told_only_by(gossiper(Why.POLITICS, Who.GOVERNMENT)):
        assert not re.search(r"(?i)\bthis \w+ government", told)


def test_a_double_name_is_never_cut():
    setting = replace(FANTASY, pcs=("Ruth Ann",))
    for seed in range(20):
        told = tell("Ruth Ann rang a bell", Why.SMEAR, Why.MONEY, setting=setting, seed=seed).told
        assert not re.search(r"(?<!Ruth )\bAnn\b", told)


@pytest.mark.parametrize("tone", ["wry", "grim", "gentle"])
def test_an_animal_s_death_is_never_told_as_a_disaster(tone):
    setting = replace(FANTASY, tone=tone)
    for why in Why:
        claim = tell("Wren buried her old pony", why, setting=setting).claim
        assert claim.lies[0].key.startswith("loss_animal."), why


def test_a_swarm_is_given_no_number():
    assert "the wasps" in tell("smoked the wasps out of the barn", Why.DAZZLE).told


def test_a_muddle_borrows_from_another_exploit():
    setting = replace(
        FANTASY,
        other_deeds=(read_deed("stole a bell", FANTASY), read_deed("fooled the mayor", FANTASY)),
    )
    claim = tell("waved a hat", Why.MONEY, setting=setting).claim
    told = retell(claim, gossiper(Why.MUDDLED), setting, Random(0)).told
    assert "the bell" in told or "the mayor" in told


def test_a_campaign_does_not_repeat_a_plot_while_another_would_do():
    in_use = frozenset()
    for seed in range(12):
        claim = tell(
            RATS, Why.MONEY, setting=replace(FANTASY, plots_in_use=in_use), seed=seed
        ).claim
        in_use |= {claim.lies[0].key}
    assert len(in_use) == 12


def test_the_deed_s_best_detail_can_become_the_story():
    told = (tell("marooned Vane, kept his parrot", Why.POLITICS, seed=s).told for s in range(9))
    assert any("kept his parrot. The parrot " in one for one in told)


@pytest.mark.parametrize("why", Why)
def test_a_person_in_the_deed_stays_in_the_story_and_in_its_hook(why):
    last = tell("waved at Hagar", why, Why.MONEY, Why.FAITH)
    patron = draw_patron(last.claim, FANTASY, Random(0))
    assert "Hagar" in last.told
    assert "Hagar" in patron.demand + patron.stake


def test_a_place_keeps_its_whole_name():
    assert second_mention("Tansy Market") == "Tansy Market"
    assert second_mention("Jory Redhand") == "Redhand"


def test_a_lie_about_the_means_never_contradicts_the_deed():
    claims = (tell("killed the rats with a ladle", Why.DAZZLE, seed=s).claim for s in range(30))
    assert "the means" not in {claim.lies[0].question for claim in claims}


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        ("paid the widow's rent anonymously", {"reason.signal", "reason.pickles"}),
        ("found a ring inside a pike", {"reason.paid", "reason.penance", "reason.hostage"}),
        ("freed twelve prisoners", {"rescue.lost_heir"}),
        ("pretended to be a saint's ghost", {"creature.obeys", "creature.warning"}),
        ("beheaded the pretender", {"slay.mother", "slay.guardian"}),
        ("failed to lift the curse", {"mishap.curse"}),
        ("left two scouts behind to die", {"tragedy.comfort"}),
    ],
)
def test_a_plot_that_misfits_the_deed_is_not_told(text, barred):
    keys = {tell(text, why, seed=seed).claim.lies[0].key for why in Why for seed in range(6)}
    assert keys.isdisjoint(barred)


def test_a_plot_keeps_to_its_genres_and_a_dark_one_out_of_gentle_campaigns():
    setting = replace(FANTASY, genre="pirates", tone="gentle")
    claims = (
        tell("rang a bell", why, setting=setting, seed=s).claim for why in Why for s in (0, 1)
    )
    plots = [plot_of(claim.lies[0].key) for claim in claims]
    assert all("pirates" in plot.genres and not plot.dark for plot in plots)


def test_a_party_with_no_names_is_spoken_of_fondly_all_the_same():
    for seed in range(40):
        told = tell("rang a bell", Why.MONEY, Why.PERSONAL, setting=Setting(), seed=seed).told
        assert not re.search(r"(?i)\b(dear|poor|brave|friend|wretch|snake|rat) the\b", told)


def test_wordings_already_offered_are_avoided():
    claim, offered = tell(RATS, Why.MONEY).claim, []
    for seed in range(4):
        offered.append(
            retell(claim, gossiper(Why.FAITH), FANTASY, Random(seed), avoid=offered).told
        )
    assert len({told.rpartition(". ")[2] for told in offered}) == 4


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
    assert "straw into gold" in third.told
    patron = draw_patron(third.claim, mill, Random(0))
    assert "Miller's daughter to spin a roomful of straw into gold by morning" in patron.demand


def test_a_genre_changes_a_teller_s_guise_and_no_roll():
    for seed in range(100):
        plain, spacer = (roll_gossiper(Random(seed), genre=genre) for genre in ("any", "scifi"))
        assert (plain.who_roll, plain.why_roll) == (spacer.who_roll, spacer.why_roll)
        if plain.who_roll is Who.BARD:
            assert (plain.who, spacer.who) == ("a bard", "a holo star")


def test_a_count_does_not_grow_if_another_number_depends_on_it():
    told = tell("led eleven pupils out, but only ten were enrolled", Why.DAZZLE).told
    assert "eleven pupils" in told


def test_an_enemy_s_spite_belongs_to_the_plot():
    general = " ".join(general_lines(False).later("personal", False))
    for seed in range(20):
        claim = tell("waved at Hagar", Why.MONEY, seed=seed).claim
        fact = retell(claim, gossiper(Why.PERSONAL, Who.ENEMY), FANTASY, Random(0)).claim.lies[1]
        assert fact.phrase[:16] not in general


def test_a_deed_with_no_sure_topic_is_not_called_that_whole_business():
    text = "moved the harbour buoys so that nobody could find the way in"
    claims = (tell(text, why, seed=seed).claim for why in Why for seed in range(4))
    told = (retell(claim, gossiper(Why.MONEY), FANTASY, Random(0)).told for claim in claims)
    assert [one for one in told if "business" in one] == []


def test_a_gentle_campaign_gets_gentle_plots_while_there_are_any():
    gentle = replace(FANTASY, tone="gentle")
    for why in Why:
        claim = tell("waved at Hagar", why, setting=gentle).claim
        assert not plot_of(claim.lies[0].key).is_harsh, why


@pytest.mark.parametrize(
    "typed", ["four hundred", "forty-two", "several thousand", "12,000,000,000"]
)
def test_a_new_number_is_never_put_before_the_old(typed):
    for seed in range(5):
        told = tell(f"drove {typed} sheep through the gate", Why.DAZZLE, seed=seed).told
        assert typed not in told or f"drove {typed} sheep" in told


def test_whoever_a_title_mourns_is_not_cast_as_one_of_the_party():
    deed = read_deed("Wren's last stand", FANTASY)
    for seed in range(10):
        slots = Slots(Claim(deed), deed, FANTASY, Random(seed))
        assert slots.casting.draw(["one"], adults=False)["one"] in ("Grom", "Tilda")
