"""The patron who believes a story."""

from random import Random

from msgspec.structs import replace

from talemill_core.kernel.claims import Claim
from talemill_core.kernel.gossip import Why
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.tellings import retell
from tests.retelling.support import CASES, FANTASY, RATS, gossiper, tell, the_tune


def test_the_patron_wants_what_the_lie_promises():
    patron = draw_patron(the_tune(), FANTASY, Random(0))
    assert f"{patron.name} wants " in patron.demand
    assert "you to whistle your deadly tune at " in patron.demand
    assert patron.lie == "a tune that kills"
    assert patron.catch == f"There is no deadly tune. All that really happened is this: “{RATS}”."
    assert "the tune" in patron.thread
    assert patron.title


def test_another_patron_has_another_name_and_job():
    claim, offered = tell(RATS, Why.MONEY).claim, []
    for seed in range(4):
        patron = draw_patron(claim, FANTASY, Random(seed), avoid=offered)
        offered += [patron.name, patron.demand]
    assert len({text.partition(" wants ")[2] or text for text in offered}) == 8


def test_a_second_patron_gets_the_plot_s_other_job_before_a_general_one():
    claim = tell("waved at Hagar", Why.MONEY, Why.SMEAR).claim
    first = draw_patron(claim, FANTASY, Random(0))
    second = draw_patron(claim, FANTASY, Random(0), avoid=[first.name, first.demand])
    assert first.thread != second.thread
    assert "This part is made up" not in first.catch + second.catch


def test_a_true_story_gets_a_patron_too():
    for deed, setting in CASES:
        patron = draw_patron(Claim(deed), setting, Random(0))
        assert patron.lie is None
        assert deed.truth in patron.catch
        assert "{" not in patron.demand + patron.stake + patron.way_out + patron.thread


def test_an_npc_of_rank_may_be_the_patron_unless_they_are_in_the_story():
    setting = replace(FANTASY, npcs=("Baron Aldric", "Hob"))

    def known(text):
        claim = tell(text, Why.MONEY, setting=setting).claim
        patrons = [draw_patron(claim, setting, Random(seed)) for seed in range(30)]
        return {(patron.name, patron.title) for patron in patrons if patron.is_known}

    assert known("stole a cow") == {("Baron Aldric", "")}
    assert known("robbed Baron Aldric") == set()


def test_a_second_patron_s_catch_denies_the_lie_and_not_the_deed():
    for seed in range(20):
        told = tell("stole a cow", Why.DAZZLE, Why.RIVALRY, seed=seed)
        first = draw_patron(told.claim, FANTASY, Random(seed))
        catch = draw_patron(told.claim, FANTASY, Random(seed), avoid=[first.demand]).catch
        assert catch.startswith(f"This part is made up: {first.lie}. All that really happened")


def test_a_patron_speaks_to_the_doer():
    claims = (tell("Grom buried his brother", why).claim for why in Why)
    demands = [draw_patron(claim, FANTASY, Random(0)).demand for claim in claims]
    tales, jobs = zip(*(demand.split(" wants ", 1) for demand in demands), strict=True)
    assert "your brother" in " ".join(jobs)
    assert "Grom's brother" not in " ".join(jobs)
    assert "your brother" not in " ".join(tales)


def test_a_patron_who_comes_early_has_heard_the_large_lie_that_the_job_rests_on():
    early = draw_patron(the_tune(), FANTASY, Random(0)).demand
    assert early.startswith("By now the tale has grown: ")
    assert "a tune that slays anyone who hears it. " in early
    claim = retell(the_tune(), gossiper(Why.MONEY), FANTASY, Random(0), last=True).claim
    late = draw_patron(claim, FANTASY, Random(0))
    assert late.demand.startswith(f"{late.name} wants ")


def test_a_saved_promise_that_is_not_known_still_brings_a_patron():
    claim = the_tune()
    unknown = replace(claim.lies[0], promise="glory", key="gone.plot")
    patron = draw_patron(Claim(claim.deed, (unknown,)), FANTASY, Random(0))
    assert patron.lie is None
    assert RATS in patron.catch
