import pytest

from docs import make_reference
from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.arguments import ArgumentKind
from talemill_core.kernel.command import Access
from talemill_core.kernel.context import Venue
from tests.support import ALICE, BOB, OWNER, SETTING, WORLD, Campaign

# What some examples need first, beyond the setting.
BEFORE = {"redo": "undo", "reveal": "secret roll d6", "players remove": "players add alice bob"}
BEFORE |= {"place return": "place retire highfell"}
BEFORE |= {"undo all by": "roll d6", "exploit return": "exploit retire 1"}
BEFORE |= dict.fromkeys(("track step", "track show", "track remove"), "track supply 5")
BEFORE |= dict.fromkeys(("tick", "clock auto", "clock remove"), "clock add New moon 8")
BEFORE |= {"macro remove": "macro add knife: d4", "table remove": "table add weather: fog, mud"}
BEFORE |= {"turn done": "turn terminal"}
EXAMPLES = [
    pytest.param(command, example, id=example)
    for command in GRAMMAR.commands
    for example in command.examples
    if command.run  # the terminal's and the room's errands are run in their own tests
]


@pytest.mark.parametrize(("command", "example"), EXAMPLES)
def test_every_example_plays(command, example):
    caller = ALICE if command.only_in is Venue.CHAT or command.takes(ArgumentKind.PEOPLE) else OWNER
    game = Campaign(*([] if command.words == "reveal" else SETTING))
    if command in GRAMMAR.areas["Places"] or command.words.startswith("visitor"):
        for line in WORLD:
            game(line)
    while command.words.startswith("visitor") and not game.game.visitor:
        game("scene: a day")
    if command.words in BEFORE:
        game(BEFORE[command.words], BOB if command.words in ("reveal", "undo all by") else caller)
    assert GRAMMAR.parse(example, caller.venue).command is command
    result = game(example, caller)
    assert result.text
    assert ("id" in result) == (command.access is not Access.LOOK)


@pytest.mark.parametrize("command", GRAMMAR.commands, ids=lambda command: command.usage)
def test_every_command_has_help_with_an_example(command):
    assert command.examples[0] in Campaign()(f"help {command.words}").text


def test_help_says_how_to_phrase_a_question():
    assert "most interesting" in Campaign()("help").text
    assert "most interesting" in Campaign()("help ask").text


def test_help_lists_only_what_works_here():
    in_terminal, in_chat = Campaign()("help").text, Campaign()("help", ALICE).text
    assert ("quit" in in_terminal, "catchup" in in_terminal) == (True, False)
    assert ("quit" in in_chat, "catchup" in in_chat) == (False, True)


def test_the_reference_equals_the_command_table():
    assert make_reference.PAGE.read_text("utf-8") == make_reference.page()
