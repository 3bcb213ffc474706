import pytest

from talemill_core.kernel.context import CompletionContext
from talemill_repl.completer import COMPLETIONS
from tests.support import SETTING, Campaign

GAME = Campaign(*SETTING)
AROUND = CompletionContext(GAME.game, GAME.library, lambda: ["saga"])


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("ru", ["rumor", "rules"]),
        ("RUMOUR ch", ["RUMOUR check"]),
        ("catch", []),
        ("ask very l", ["ask very likely: "]),
        ("ask li", ["ask very likely: ", "ask somewhat likely: "]),
        ("odds no", ["odds no way"]),
        ("ask likely: is ha", ["ask likely: is Hagar"]),
        ("Is Str", ["Is Strold"]),
        ("npc note ha", ["npc note Prince Hagar: "]),
        ("npc return ", ["npc return Idraf"]),
        ("thread close eo", ["thread close Find Eohric"]),
        ("thread reopen ", ["thread reopen Escape the legion"]),
        ("rumor retell ", ["rumor retell 1: ", "rumor retell 2: "]),
        ("rumor spread wol", ["rumor spread 1"]),
        ("exploit giver 1: pr", ["exploit giver 1: Prince Hagar"]),
        ("help rumor ch", ["help rumor check"]),
        ("table we", ["table weather"]),
        ("rules meaning weather, om", ["rules meaning weather, omens"]),
        ("campaign open s", ["campaign open saga"]),
    ],
)
def test_what_fits_at_the_cursor(typed, completed):
    found = COMPLETIONS.suggestions(typed, AROUND)
    assert [typed[: len(typed) - one.replaces] + one.text for one in found] == completed
    assert all(one.description for one in found)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("ask", "50/50: 5 dice, 50% Yes · chaos 0"),
        ("ask very likely", "very likely: 7 dice, 77% Yes · chaos 0"),
        ("ask no way: is", "no way: 8 dice, 14% Yes · chaos 0"),
        ("Is it? (likely)", "somewhat likely: 6 dice, 66% Yes · chaos 0"),
        ("ask lkely: is", None),
        ("note: hi", None),
    ],
)
def test_the_forecast_of_a_question(typed, shown):
    assert COMPLETIONS.forecast(typed, GAME.game) == shown


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("table import ~/ta", "~/ta"),
        ("backup ", ""),
        ("export html secrets story my ta", "my ta"),
        ("export html stor", "stor"),
        ("export ht", None),
        ("campaign open sa", None),
    ],
)
def test_where_a_path_begins(typed, path):
    assert COMPLETIONS.path_so_far(typed) == path
