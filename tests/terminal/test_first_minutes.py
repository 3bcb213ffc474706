import pytest

from talemill_repl.prose import is_prose, remark_on
from tests.support import Campaign


@pytest.mark.parametrize(
    "line",
    [
        "I slip him two silver and keep my hood up.",
        '"Is anyone there?"',
        "“Stand back,” she says.",
        "we ride north through the rain",
        "Pick up the lantern, then run.",
        "Ask Maud about the bell.",
        "Track the ghoul for 3 miles",
        "Open the airlock",
        "Roll the body over and check the pockets.",
        'Kira says "who are you?"',
        "Listen to me, Hagar.",
        "Find him or die trying, I think.",
    ],
)
def test_story_is_prose(line):
    assert is_prose(line, Campaign().game)


@pytest.mark.parametrize(
    "line",
    [
        "aks is the door locked",
        "rumor chek",
        "thraed add Find the lost prince",
        "hp -4",
        "Is it locked?",
        "Note: it rains all day.",
        "stauts",
        "Pick the rider, a hound",
        "Open the box?",
        "deed Kira shot three of them",
    ],
)
def test_a_command_or_a_slip_is_not(line):
    assert not is_prose(line, Campaign().game)


def test_prose_is_kept_at_the_prompt_and_refused_from_a_pipe(talemill, open_prompt):
    line = "I slip him two silver and keep my hood up."
    assert "not a command" in talemill.refusal(line)
    open_prompt().play(line, "note")
    assert line in talemill.ok("log")["text"]


def test_the_tutorial_plays_through_and_keeps_nothing(talemill, open_prompt):
    screen = open_prompt()
    screen.type("tutorial\r")
    for step in range(1, 10):
        screen.see(f"{step} of 9.")
        screen.type("\r")
    screen.see("whole loop")
    assert "has heard" in screen.raw
    screen.play("note: mine", "#1")
    assert len(talemill.ok("log")["entries"]) == 1


def test_prose_that_sounds_like_a_step_says_that_it_was_not():
    game = Campaign("track fuel 3").game
    assert "no track has changed" in remark_on("We lose 1 fuel dodging debris.", game)
    assert "track" not in remark_on("We pass 3 wrecks.", game)
