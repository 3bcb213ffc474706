"""Lines as a group types them: each does what was meant, or is told how to put it."""

import pytest

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Venue
from talemill_core.kernel.erasing import Eraser
from talemill_core.kernel.grammar import Unknown
from tests.support import ALICE, BOB, CAROL, Campaign, chat_caller


@pytest.fixture
def game():
    game = Campaign("npc add Hagar the innkeeper", "go Carrow")
    for caller, name in ((ALICE, "Strold"), (BOB, "Wren"), (CAROL, "Mother Oda")):
        game(f"iam {name}", caller)
    return game


def tracks(game):
    return {(one["owner"], one["name"]): one["value"] for one in game("status")["tracks"]}


def bring_visitor(game):
    for line in ("exploit add Slew two wolves", "go Saltmere"):
        game(line)
    while not game.game.visitor:
        game("scene: a day")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("whoami", "You play Wren."),
        ("iam", "You play Wren."),
        ("who am I?", "You play Wren."),
        ("party", "Mother Oda  played by carol"),
        ("characters", "Wren  played by bob"),
        ("players", "Strold (alice); Wren (bob)"),
        ("where are we?", "In Carrow"),
        ("whose turn", "waits on nobody"),
        ("catch me up", "since you were last here"),
        ("turn Oda", "waits on Mother Oda."),
        ("turn to carol", "waits on carol."),
        ("turn everyone", "alice, bob and carol"),
        ("help hp", "`track my hp"),
        ("exploit add I stole the mayor's seal", "doer: Wren"),
        ("boast I once outran a dragon", "doer: Wren"),
        ("exploit add Mother Oda healed me", "doer: Mother Oda · act: healed · object: Wren"),
        ("exploit add Healed the miller's son", "doer: the party"),
    ],
)
def test_it_does_what_was_meant(game, line, words):
    assert words in game(line, BOB).text


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("2d6+2", "`roll 2d6+2`"),
        ("is he friendly?", "`ask is he friendly?`"),
        ("who is by the fire?", "`open who is by the fire?`"),
        ("I’m Wren", "`iam Wren`"),
        ("deed Healed a boy", "`exploit add Healed a boy`"),
        ("genre fantasy", "`rules genre fantasy`"),
        ("reroll", "`again`"),
        ("spread rumor 2", "`rumor spread 2`"),
        ("npc Widow Pell", "`npc add Widow Pell`"),
        ("clock Flood 4", "`clock add Flood 4`"),
        ("thread Find `it`", "`thread add …`"),
        ("clock flood +1", "`tick flood +1`"),
    ],
)
def test_a_line_that_is_plainly_ours_is_pointed_to_its_command(line, advice):
    with pytest.raises(Unknown) as caught:
        GRAMMAR.parse(line, Venue.CHAT)
    assert caught.value.near_miss
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("as", "`as NAME: TEXT`"),
        ("as the door opens", "`as NAME: TEXT`"),
        ("as Hagar", "needs more"),
        ("as Guard: Halt!", "`npc add Guard`"),
        ("as Strold get out", "played by"),
        ("iam back", "`pc add back`"),
        ("iam hungry", "`pc add hungry`"),
        ("pass", "not waiting on you"),
        ("turn next", "no fixed order"),
        ("rumor check for Oda", "`rumor check +1 for Oda`"),
        ("secret I am her daughter", "`secret note: TEXT`"),
        ("go back", "Name the place"),
        ("purge last", "Your latest is #4"),
        ("hp 12", "`track hp 12/12`"),
    ],
)
def test_a_refusal_says_how_to_put_it(game, line, advice):
    assert advice in game.refusal(line, BOB)


@pytest.mark.parametrize(
    ("rest", "text"),
    [
        ("Hagar Get out of my inn", "Get out of my inn"),
        ('Hagar "And worse: wolves"', '"And worse: wolves"'),
        ("hagar, get out", "get out"),
        ('Hagar the innkeeper says "Go"', '"Go"'),
        ("Hagar the door is shut", "the door is shut"),
        ("Hagar Go.\nNow.", "Go.\nNow."),
    ],
)
def test_speech_needs_no_colon_in_chat(game, rest, text):
    game(f"as {rest}", BOB)
    spoke = game.entries[-1].event
    assert (spoke.name, spoke.text) == ("Hagar the innkeeper", text)


def test_players_who_type_the_same_track_each_get_their_own(game):
    game("track hp 8/8", BOB)
    game("track hp 12/12", ALICE)
    game("track my mana 3", BOB)
    game("track mana 5", ALICE)
    assert tracks(game) == {
        ("Wren", "hp"): 8,
        ("Strold", "hp"): 12,
        ("Wren", "mana"): 3,
        ("Strold", "mana"): 5,
    }
    assert "`iam NAME`" in game.refusal("track my hp 3", chat_caller("dana"))


def test_the_partys_track_is_not_overwritten_by_mistake(game):
    game("track supply 5", ALICE)
    assert "`track my supply 2`" in game.refusal("track supply 2", BOB)
    for line in ("track party supply 3", "track supply -1"):
        game(line, BOB)
    assert tracks(game) == {(None, "supply"): 2}


def test_an_undo_that_comes_too_late_says_who_has_moved(game):
    game("roll d20", BOB)
    game("roll d20", CAROL)
    for line in ("undo", "undo 6"):
        assert "Mother Oda (carol) has moved (#7) since your #6" in game.refusal(line, BOB)
    assert "Undid #7" in game("undo that", CAROL).text
    assert "Undid #6" in game("undo last", BOB).text


def test_passing_leaves_the_others_their_deadline(game):
    game("turn bob carol 1d", ALICE)
    before = game.game.group.wait
    game.now += 60
    assert "still waits on carol" in game("pass", BOB).text
    assert game.game.group.wait == before.but(people=before.people[1:])
    game("done", CAROL)
    assert game.game.group.wait is None


def test_a_denial_takes_the_only_lie_and_keeps_its_words():
    game = Campaign("exploit add Slew a wolf", "exploit add Freed a bear")
    assert "No lie" in game.refusal("rumor deny")
    game("rumor retell 2: Ate a bear")
    for doubtful in ("deny 2 very likley", "deny 2: I never did, very likely"):
        assert "rumor deny 1: very likely" in game.refusal(doubtful)
    denial = game("deny 2 I never did that dice: 1 1 2 3 5")
    assert "“I never did that”" in denial.text
    assert "never" not in str(Eraser(denial["id"]).clean(game.entries[-1]))
    assert "You deny exploit 2" in game("rumor deny").text


@pytest.mark.parametrize(
    ("line", "is_open"),
    [
        ("ask who is sitting by the fire?", True),
        ("ask: how many rats are there?", True),
        ("ask when does it open?", True),
        ("ask 50/50: who dares wins?", False),
        ("ask when night falls is he there?", False),
        ("ask what I saw was real?", False),
        ("ask who knows, is it real?", False),
    ],
)
def test_ask_answers_an_open_question_as_one(line, is_open):
    assert ("meaning" in Campaign()(line)) is is_open


def test_go_back_returns_to_the_place_before(game):
    game("go Saltmere")
    assert [game("go back")["place"] for _ in range(2)] == ["Carrow", "Saltmere"]


@pytest.mark.parametrize(
    ("line", "words"),
    [("visitor yes", "New thread"), ("accept visitor", "New thread"), ("visitor no", "goes home")],
)
def test_plain_answers_to_a_visitor(game, line, words):
    bring_visitor(game)
    assert words in game(line, BOB).text


def test_a_catchup_starts_with_what_waits_and_keeps_what_matters(game):
    bring_visitor(game)
    for line in ("boast I outran a dragon", "rumor spread 2", "go Highfell", "turn carol"):
        game(line, ALICE)
    for line in ("secret roll d6", "ask is it raining?") * 10:
        game(line, BOB)
    told = game("catchup", CAROL)
    assert "waited on carol" in told.lines[0]
    assert "Waiting to see you" in told.lines[1]
    assert all(words in told.text for words in ("A boast", "3 mouths", "You come to Highfell"))
    assert "secret roll" not in told.text
    assert "`story`" not in told.text
    assert "`story`" in game("catchup", chat_caller("carol", has_story_page=True)).text
    assert "Waiting to see you" in game("recap").text


def test_a_scenes_end_leaves_out_empty_lists(game):
    game("scene: the inn")
    assert game("scene end", BOB).lines[1:] == ["NPCs: Hagar the innkeeper"]
