"""A deed is altered only if it is in English."""

from random import Random

import pytest

from talemill_core.kernel.claims import QUOTED
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from tests.retelling.sample import spread
from tests.retelling.support import tell

FOREIGN = {
    "German": [
        "Die Gruppe hat den Drachen erschlagen",
        "Sie fanden Gold in Bremen",
        "Hat den Troll besiegt",
        "Die Burg brannte",
        "Die Party in Berlin",
        "Was für ein Kampf",
    ],
    "Dutch": [
        "Met Jan naar het kasteel",
        "Won de race in Gent",
        "We hebben de draak gedood",
        "Van Dijk had een zwaard",
    ],
    "French": [
        "Pose la bombe sur le pont",
        "Sale temps pour les orcs",
        "On a tué le dragon",
        "Pose Marie au lit",
    ],
    "Spanish": [
        "Mate al dragón",
        "Sale de la cueva",
        "Come Pedro manzanas",
        "Van a Madrid con el oro",
    ],
    "Italian": ["Come abbiamo ucciso il drago", "Sale in cima alla torre", "Ho rubato a Marco"],
    "Portuguese": ["Mate o dragão", "Come a torta do rei", "Matamos o ogro no rio"],
    "Swedish": ["Den stora draken dog", "Vi slog trollet i skogen", "Sang i kyrkan hela natten"],
    "Danish": ["Vi fandt guld ved floden", "Bad kongen om at give os guld"],
    "Polish": ["Zabili smoka i to w nocy", "My ukradli konia"],
    "Czech": ["Ten drak a my jsme utekli", "Let do Prahy byl zrušen"],
    "Finnish": ["Me tapoimme lohikäärmeen", "He sang on kaunis laulu ja tanssi"],
    "Turkish": ["Ejderhayı öldürdük", "On at ve bir kılıç bulduk"],
}
ENGLISH = [
    "Won a hat",
    "Met Van Helsing at a sale",
    "Died",
    "Stole Cruella de Vil's coat",
    "Ate a jalapeño soufflé at the café",
    "grom yeeted a grung",
    "Killed The Dragon Of Der Wald",
    "Zoë defenestrated Björn and fled",
]


@pytest.mark.parametrize("language", FOREIGN)
def test_false_friends_do_not_make_a_deed_english(language):
    for deed in FOREIGN[language]:
        assert read_deed(deed, Setting()).form == QUOTED, deed
        assert tell(deed).told.startswith(f"The story goes: ‘{deed}’. ")


@pytest.mark.parametrize(
    "deed", ["Wir haben den Drachen im Wald erschlagen", "Nous avons tué le dragon"]
)
def test_a_foreign_deed_is_quoted_whole_and_once_in_every_telling(deed):
    for seed in range(50):
        chain = spread(read_deed(deed, Setting()), Setting(), Random(seed), mouths=5)
        assert [one.told.count(f"‘{deed}’") for _, one in chain] == [1] * 5


@pytest.mark.parametrize("deed", ENGLISH)
def test_odd_words_and_foreign_names_do_not_make_it_foreign(deed):
    assert read_deed(deed, Setting()).form != QUOTED
