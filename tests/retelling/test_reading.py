"""Deeds as players type them, their readings, and corrections."""

import pytest

from talemill_core.kernel.claims import ACTION, EVENT, HABIT, QUOTED, TITLE
from talemill_core.retelling.corrections import correct_deed, describe_deed
from talemill_core.retelling.deed_slots import deed_slots
from talemill_core.retelling.genres import infer_genre
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.templates import DETAILS
from talemill_core.text.errors import Refusal
from tests.retelling.support import FANTASY, RATS


def slots(text, setting=FANTASY, boast=False):
    return deed_slots(read_deed(text, setting, boast=boast), setting)


def sentence(deed):
    return deed_slots(deed, FANTASY)["deed"]


def test_a_deed_is_read_in_parts():
    deed = read_deed("We drove 2 wolves from the ford, then slept", FANTASY)
    assert (deed.doer, deed.act, deed.object, deed.count) == ("the party", "drove", "2 wolves", 2)
    assert (deed.place, deed.rest, deed.kind) == ("the ford", ", then slept", "rout")
    assert deed.truth == "We drove 2 wolves from the ford, then slept"


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("marooned Vane, kept his parrot", "the party marooned Vane and kept his parrot"),
        ("bought a goat. named it Kevin.", "the party bought a goat and named it Kevin"),
        (
            "we talk our way in and steal the seal",
            "the party talked their way in and stole the seal",
        ),
        ("Wren gives her left eye to the crow", "Wren gave her left eye to the crow"),
        ("nat 1 on stealth, Wren fell through the roof", "Wren fell through the roof"),
        ("Wren forges a seal and promotes herself", "Wren forged a seal and promoted herself"),
        (
            "seance at Pell House, went badly",
            "you know about the seance at Pell House, which went badly",
        ),
        ("Wren sold the same cursed harp twice", "Wren sold the same cursed harp twice"),
        (
            "Wren hacks the gate and cancels everyone's fees",
            "Wren hacked the gate and cancelled everyone's fees",
        ),
        (
            "Wren forgot Granny Teasel's ninetieth birthday",
            "Wren forgot Granny Teasel's ninetieth birthday",
        ),
        ("brawl at Rourke's fundraiser", "you know about the brawl at Rourke's fundraiser"),
        ("Wren sold the horse, painted brown", "Wren sold the horse, painted brown"),
        ("Wren picks the lock, Grom kicks it", "Wren picked the lock; Grom kicked it"),
        ("grom keelhauls the cook lol", "Grom keelhauled the cook"),
        ("dragon slain, village saved", "the party slew the dragon and saved the village"),
        ("Theft of the crown", "the party stole the crown"),
        ("Stealing the crown jewels", "the party stole the crown jewels"),
        ("We've killed the lich!!", "the party killed the lich"),
        ("we were robbed", "the party was robbed"),
        ("we're wanted in Carrow", "the party is wanted in Carrow"),
        ("stole ship from dock", "the party stole the ship from the dock"),
        ("Hagar betrayed us", "Hagar betrayed the party"),
        ("our cleric fell down a well", "the party's cleric fell down a well"),
        ("I beat my brother", "one of the party beat their brother"),
        ("me and Tilda robbed a grave", "Tilda and a friend robbed a grave"),
        ("After a chase, we caught him", "after a chase, the party caught him"),
        ("roof leak, Wren patched it", "after the roof leak, Wren patched it"),
        ("Wren rams it and we limp home", "Wren rammed it and the party limped home"),
        ("KILLED THE DRAGON 🐉", "the party killed the dragon"),
        ("bar fight at the Goat", "you know about the bar fight at the Goat"),
        ("chased off by geese", "the party was chased off by geese"),
        ("goblin camp wiped out", "the goblin camp was wiped out"),
        ("car chase, wrecked 3 cars", "after the car chase, the party wrecked 3 cars"),
        ("Wren jury-rigs the pump", "Wren jury-rigged the pump"),
        ("big fight, two guards hurt", "you know about the big fight, with two guards hurt"),
        ("bar fight, bell got cracked", "you know about the bar fight, where the bell got cracked"),
        ("big fight, nobody died", "you know about the big fight, where nobody died"),
        ("we fly a flag and sail right past", "the party flew a flag and sailed right past"),
        ("Wren woos the guard and pockets the key", "Wren wooed the guard and pocketed the key"),
        ("Wren jailbreaks the door", "Wren jailbroke the door"),
        ("botched stakeout, wrong house", "the party botched the stakeout"),
        ("Wren tries to sing, rolls a 2", "Wren tried to sing"),
        ("swore, banned from the inn", "the party swore and got banned from the inn"),
        (
            "we wade in, lose the path, blame Wren",
            "the party waded in, lost the path and blamed Wren",
        ),
        ("Wren reads to Hagar until she nods off", "Wren read to Hagar until she nodded off"),
        ("Wren challenges a goat and yields", "Wren challenged a goat and yielded"),
        ("Wren plagiarises a lich", "Wren plagiarised a lich"),
        ("we say it's tripe", "the party said it was tripe"),
        ("Wren brags and is now a shrub", "Wren bragged and is now a shrub"),
        ("Wren takes the hat, coat and boots", "Wren took the hat, coat and boots"),
        (
            "I knocked, she thought I was a ghost",
            "one of the party knocked; she thought they were a ghost",
        ),
        ("dug up Vane. coffin was empty", "the party dug up Vane. The coffin was empty"),
        ("got a goose elected harbourmaster", "the party got a goose elected harbourmaster"),
        ("Wren swore, thinking the hall was empty", "Wren swore, thinking the hall was empty"),
        ("Wren contests Hagar's will, loses", "Wren contested Hagar's will and lost"),
        ("out of shot so we fired spoons", "out of shot so the party fired spoons"),
        ("fled, smoke everywhere, 12 dead", "the party fled, with 12 dead"),
        ("contested grandma's will", "the party contested grandma's will"),
        ("armour pawned again", "the armour was pawned again"),
        ("snail race, came last", "in the snail race, the party came last"),
        ("knitted a scarf, took all winter", "the party knitted a scarf, which took all winter"),
        ("fled from one enchanted broom", "the party fled from one enchanted broom"),
        (
            "camel promoted to cook, unanimous",
            "the story goes: ‘camel promoted to cook, unanimous’",
        ),
        (
            "robbed the bank and gave them our share",
            "the party robbed the bank and gave them the party's share",
        ),
        ("we ran and they caught us", "the party ran and they caught the party"),
        ("we told them we were priests", "the party told them they were priests"),
        ("Burned the mill. Sorry Nana", "the party burned the mill"),
        ("burned the mill, sorry Nana!", "the party burned the mill"),
        ("burned the mill (sorry about that)", "the party burned the mill"),
        ("fed a poor, sorry beggar", "the party fed a poor, sorry beggar"),
        ("Did we kill the king?", "the story goes: ‘Did we kill the king?’"),
    ],
)
def test_it_is_retold_as_a_third_person_sentence(typed, told):
    assert slots(typed)["deed"] == told


def test_a_word_after_an_article_is_not_taken_for_part_of_a_name():
    deed = read_deed("we picnicked under the plum tree", Setting(places=("Plum Hollow",)))
    assert deed.tail.endswith("the plum tree")


def test_a_name_that_is_also_a_verb_is_still_the_doer():
    deed = read_deed("Tuck understudies the dragon", Setting(pcs=("Tuck Farrow", "Wren")))
    assert (deed.doer, deed.act) == ("Tuck", "understudied")


@pytest.mark.parametrize(
    "text", ["Wren's last stand", "the death of Wren", "Wren died at the ford"]
)
def test_a_lone_player_character_does_not_mourn_their_own_death(text):
    filled = slots(text, Setting(pcs=("Wren Ash",)))
    assert (filled["lost"], filled["who"]) == ("Wren", "the party")


def test_a_lone_player_character_is_the_doer():
    alone = Setting(pcs=("Wren",))
    assert slots("I fixed my boat", alone)["deed"] == "Wren fixed their boat"
    assert slots("I said I lost my hat", alone)["deed"] == "Wren said they lost their hat"
    assert slots("I gave them my share", alone)["deed"] == "Wren gave them Wren's share"
    boast = slots("My daughter spins very fine thread", alone, boast=True)
    assert (boast["deed"], boast["they"]) == ("Wren's daughter spins very fine thread", "she")


@pytest.mark.parametrize(
    ("text", "form", "kind"),
    [
        (RATS, ACTION, "slay"),
        ("Killed Widow Pell", ACTION, "murder"),
        ("strangled the kennelmaster", ACTION, "murder"),
        ("killed the mood", ACTION, ""),
        ("broke Hagar out of jail", ACTION, "rescue"),
        ("almost stole the bell", ACTION, "fail"),
        ("the bridge collapsed", EVENT, ""),
        ("The great cheese incident", TITLE, ""),
        ("wedding crashed, cake stolen", QUOTED, ""),
        ("", QUOTED, ""),
    ],
)
def test_forms_and_kinds(text, form, kind):
    deed = read_deed(text, FANTASY)
    assert (deed.form, deed.kind) == (form, kind)


def test_only_a_boast_keeps_its_present_tense():
    assert read_deed("Wren spins thread", FANTASY, boast=True).form == HABIT
    assert read_deed("Wren spins thread", FANTASY).act == "spun"


@pytest.mark.parametrize(
    ("text", "did"),
    [
        ("accidentally flooded the cellar", "flooded the cellar"),
        ("traded our only horse for beans", "traded their only horse for beans"),
        ("broke the siege, lost the banner", "broke the siege and lost the banner"),
        ("dressed as a bishop and freed six prisoners from the gallows", None),
        ("marooned Vane for snoring", None),
        ("couldn't hold the gate", None),
        ("robbed the bank, vault was empty", None),
    ],
)
def test_a_later_mouth_repeats_an_act_only_if_it_is_brief_and_gives_no_reason(text, did):
    assert slots(text).get("did") == did


@pytest.mark.parametrize(
    ("text", "affair"),
    [
        ("traded the abbot's mule for a map", "that business with the abbot's mule"),
        ("Wren turned Hagar's bees blue", "that business with Hagar"),
        ("Wren pawned her dad's trumpet", "that business with the trumpet"),
        ("we moved the harbour buoys", "that whole business"),
        ("slept in the crow's nest", "that whole business"),
        ("gave the village food poisoning", "that whole business"),
        ("promised rain by Sunday", "that whole business"),
        ("Wren burned her brother's diaries", "that business with the diaries"),
        ("we gave Old Sabine a sea burial", "the loss of Old Sabine"),
        ("we mugged the wrong sailor", "that business with the sailor"),
        ("Wren dressed as a bishop at the gate", "that whole business"),
        ("tried to forge a will", "that business with the will"),
        ("the bridge collapsed", "that business with the bridge"),
        ("killed the wyvern nesting in the mill", "that business with the wyvern"),
        ("danced at Carrow", "that business at Carrow"),
        ("a night in the stocks", "the night in the stocks"),
        ("arrived too late at Carrow", "the tragedy at Carrow"),
        ("村を救った", "that whole business"),
    ],
)
def test_any_deed_can_be_mentioned_in_passing(text, affair):
    assert slots(text)["affair"] == affair


@pytest.mark.parametrize(
    ("text", "they"),
    [
        ("Wren buried her brother", "she"),
        ("Wren mourned her dead sister", "she"),
        ("Wren marooned Vane and kept his parrot", "Wren"),
    ],
)
def test_a_pronoun_is_used_only_if_the_deed_shows_it(text, they):
    assert slots(text)["they"] == they


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("Tilda died holding the bridge", "Tilda"),
        ("sat with Hagar until he died", "Hagar"),
        ("carried Hagar's body home", "Hagar"),
        ("couldn't cure Hagar and she died at dawn", "Hagar"),
        ("nursed a dying shepherd", "the shepherd"),
        ("we lost Grom in the mines", "Grom"),
        ("Buried Hagar under the oak", "Hagar"),
        ("couldn't get the medicine to Hagar in time", "Hagar"),
        ("Wren carried her dead brother home", "Wren's brother"),
        ("Half-Hitch drowned holding the rope", "Half-Hitch"),
        ("Wren told the miller's widow that her husband died", None),
        ("couldn't save the miners", None),
        ("Wren's last stand", "Wren"),
        ("the duke hanged my brother", None),
        ("the death of Hagar", "Hagar"),
    ],
)
def test_grave_deeds(text, lost):
    assert read_deed(text, FANTASY).grave
    assert slots(text).get("lost") == lost


@pytest.mark.parametrize(
    "text",
    [
        "nobody died",
        "buried the treasure",
        "lost the map",
        "swapped the coin dies",
        "put the guards to sleep",
        "danced at Vane's funeral",
        "won with bare hands",
        "Vane killed my song",
        "Hagar killed my brother's goat",
        RATS,
    ],
)
def test_deeds_that_are_not_grave(text):
    assert not read_deed(text, FANTASY).grave


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("waved at Hagar", {"person": "Hagar"}),
        ("locked Hagar in the mill", {"person": "Hagar", "victim": "Hagar", "site": "the mill"}),
        (
            "healed the miller's sick goat",
            {"person": "the miller", "friend": "the miller", "animal": "the miller's goat"},
        ),
        (
            "sold Vane the same mule twice",
            {"person": "Vane", "victim": "Vane", "animal": "the mule"},
        ),
        ("marooned Vane, kept his parrot", {"animal": "the parrot"}),
        ("pawned our only lute", {"item": "the lute", "goods": "the lute"}),
        ("argued with a troll on the barge", {"creature": "the troll", "vessel": "the barge"}),
        ("strangled Vane", {}),
        ("burned the ledger", {"goods": "the ledger"}),
        ("freed the miners and their mules", {}),
        ("freed nine miners", {"crowd": "the miners"}),
        ("counted the geese", {"herd": "the geese"}),
        ("hid while the mother was out", {}),
        ("forged the baron's will", {}),
        ("pretended to be a saint's ghost", {}),
        ("waved at Grom", {}),
        ("waved at the little girl", {}),
        ("brawled at the Gilded Eel", {}),
        ("hit the gong with a spoon", {}),
    ],
)
def test_a_detail_is_real_is_not_the_party_and_is_still_there(text, details):
    assert {slot: said for slot, said in slots(text).items() if slot in DETAILS} == details


def test_the_reading_is_one_short_line():
    assert describe_deed(read_deed(RATS, FANTASY)) == (
        "doer: the party · act: killed · object: the rats · place: Widow Pell's cellar"
    )
    assert describe_deed(read_deed("村を救った", FANTASY)) == "quoted whole"
    assert len(describe_deed(read_deed("stole " + "very " * 90 + "old cheese", FANTASY))) < 100


@pytest.mark.parametrize(
    ("part", "words", "told"),
    [
        ("doer", "Wren", "Wren killed the rats in Widow Pell's cellar"),
        ("act", "tame", "the party tamed the rats in Widow Pell's cellar"),
        ("object", "a bat", "the party killed a bat in Widow Pell's cellar"),
        ("count", "12", "the party killed a dozen rats in Widow Pell's cellar"),
        ("place", "the attic", "the party killed the rats in the attic"),
        ("place", "under the mill", "the party killed the rats under the mill"),
        ("place", "none", "the party killed the rats"),
        ("rest", "with a mop", "the party killed the rats in Widow Pell's cellar with a mop"),
        ("all", "we sang", "the party sang"),
        ("quoted", "yes", f"the story goes: ‘{RATS}’"),
    ],
)
def test_a_correction_changes_the_reading_and_never_the_truth(part, words, told):
    deed = correct_deed(read_deed(RATS, FANTASY), part, words, FANTASY)
    assert (sentence(deed), deed.truth) == (told, RATS)


def test_a_new_act_is_a_new_kind_and_graveness_can_be_set():
    deed = read_deed(RATS, FANTASY)
    assert correct_deed(deed, "act", "tamed").kind == "tame"
    assert correct_deed(deed, "grave", "yes").grave


@pytest.mark.parametrize(
    ("text", "part", "words", "refusal"),
    [
        (RATS, "colour", "red", "Choose doer, act, object"),
        (RATS, "count", "many", "whole number"),
        (RATS, "act", "spoon", "past tense"),
        (RATS, "grave", "perhaps", "yes or no"),
        (RATS, "object", "", "Give the words"),
        ("Killed Hagar", "count", "3", "can't be counted"),
        ("村を救った", "doer", "Wren", "plain sentence"),
    ],
)
def test_a_bad_correction_says_what_to_do(text, part, words, refusal):
    with pytest.raises(Refusal, match=refusal):
        correct_deed(read_deed(text, FANTASY), part, words)


@pytest.mark.parametrize(
    ("texts", "genre"),
    [
        (["Slew a goblin", "drank ale at the tavern"], "fantasy"),
        (["Tamsin", "fixed the reactor", "stole a shuttle"], "scifi"),
        (["robbed the stagecoach", "shot the sheriff"], "western"),
        (["Tamsin"], "any"),
        (["Baron Dragon", "walked the dog"], "any"),
        (["a goblin and a troll", "a robot and a laser"], "any"),
        ([], "any"),
    ],
)
def test_a_genre_comes_from_the_whole_campaign(texts, genre):
    assert infer_genre(texts) == genre


@pytest.mark.parametrize(
    ("typed", "count"), [("four hundred", 400), ("two dozen", 24), ("two" + " thousand" * 9, 0)]
)
def test_a_number_of_two_words_is_read_and_a_longer_one_is_not(typed, count):
    assert read_deed(f"drove {typed} sheep through the gate", FANTASY).count == count


def test_a_number_is_not_taken_for_a_name_that_has_it():
    setting = Setting(places=("the Three Herons",))
    assert "to three men" in slots("sold a mule to three men", setting)["deed"]


def test_a_present_verb_may_be_followed_by_a_participle():
    assert slots("Wren sells forged passes")["deed"] == "Wren sold forged passes"


@pytest.mark.parametrize(
    ("text", "grave"),
    [("sank the van with the money still in it", False), ("hit a kid and kept driving", True)],
)
def test_a_grim_deed_is_grave_only_if_somebody_is_hurt(text, grave):
    assert read_deed(text, Setting(tone="grim")).grave is grave


def test_a_toll_after_the_deed_makes_it_grave_and_is_told():
    deed = read_deed("We led forty pilgrims and misjudged the tide. Twelve drowned.", FANTASY)
    assert deed.grave
    assert sentence(deed).endswith("the tide, with twelve drowned")
    assert not read_deed("Swam the moat and nearly drowned", FANTASY).grave


@pytest.mark.parametrize(
    "toll", ["Twelve drowned", "Two died", "Fifteen perished", "Sixty drowned"]
)
def test_a_number_is_not_taken_for_the_name_of_somebody_who_died(toll):
    assert "lost" not in slots(f"We led the pilgrims over the flats. {toll}.")


def test_an_animal_that_was_lost_has_no_part_in_the_lie():
    assert "animal" not in slots("Wren played dice with the duke and lost her horse")


@pytest.mark.parametrize("text", ["caught the judge using loaded dice", "sold stolen treasure map"])
def test_no_article_comes_between_a_participle_and_its_noun(text):
    assert slots(text)["deed"] == f"the party {text}"


def test_two_objects_are_not_taken_for_one_topic():
    assert "business" not in slots("We served the diplomat soup")
