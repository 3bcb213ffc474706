import re

import pytest

from tests.support import ALICE, BOB, CAROL, OWNER, Campaign, chat_caller


def test_once_players_are_named_the_others_can_only_look():
    game = Campaign()
    assert "organiser" in game.refusal("players add bob", BOB)
    game("players add Bob", ALICE)
    game("roll d6", BOB)
    for line in ("roll d6", "note: hi", "chaos 2", "iam Wren", "secret roll d6", "turn bob"):
        assert "look" in game.refusal(line, CAROL)
    assert "Chaos is 0" in game("chaos", CAROL).text
    assert "players anyone" in game.refusal("players remove bob", ALICE)
    assert "“carol”" in game.refusal("players add carl", ALICE)
    game("players anyone", ALICE)
    assert "id" in game("roll d6", CAROL)


def test_a_character_stands_in_the_journal_under_the_name_of_the_day():
    game = Campaign("pc add Strold")
    game("iam strold", BOB)
    game("roll d6", BOB)
    game("pc rename strold: Greycloak")
    game("roll d6", BOB)
    actors = [entry["actor"] for entry in game("log 3")["entries"]]
    assert actors == ["Strold (bob)", "terminal", "Greycloak (bob)"]


def test_only_players_in_character_are_recorded_and_only_when_it_is_on():
    game = Campaign()
    game.post("too early", BOB)
    game("record on", ALICE)
    game("players add bob", ALICE)
    for aside in ("((brb))", "// afk", "ooc: hi", "OOC hi", "[ooc] hi"):
        game.post(aside, BOB)
    game.post("a spectator", CAROL)
    game.post("Oocla draws near.\n((nice))", BOB)
    game.post("bows", BOB, is_action=True)
    assert [one["text"] for one in game("log")["entries"][2:]] == ["Oocla draws near.", "* bows"]
    assert "recording is on" in game("status").lines[0]


def test_undo_passes_over_other_peoples_posts():
    game = Campaign()
    game("record on", ALICE)
    game("chaos 3", BOB)
    game.post("Oh no.", CAROL)
    assert "Undid #2" in game("undo", BOB).text
    assert game.game.chaos == 0
    assert "organiser" in game.refusal("undo 3", BOB)
    game("undo 3", ALICE)
    assert "(undone by bob)" in game("log").text
    assert "(undone by alice)" in game("log").text
    assert "organiser" in game.refusal("redo", CAROL)


def test_players_edit_and_repeat_only_their_own():
    game = Campaign()
    game("ask: mine?", BOB)
    game("roll d6", CAROL)
    assert "organiser" in game.refusal("edit 1: yours?", CAROL)
    assert game("again", BOB)["question"] == "mine?"


def test_neither_a_note_nor_an_edit_can_pass_for_the_dice():
    game = Campaign()
    game("note: 20 · 1d20 [20]", BOB)
    game("ask: is he asleep?", BOB)
    game("edit 2: is he awake?", BOB)
    _, note, question, *_, edit = game("log").lines
    assert note == "#1 bob writes: 20 · 1d20 [20]"
    assert question.endswith("(reworded)")
    assert edit == "#3 bob: Reworded #2: “is he asleep?” is now “is he awake?”"


def test_saying_hello_does_not_wipe_out_a_catchup():
    game = Campaign()
    game("record on", ALICE)
    game("thread add Find Eohric")
    game.post("I am back!", BOB)
    assert game("catchup", BOB).lines[-1] == "#2 New thread: Find Eohric"


def test_a_turn_is_only_for_people_who_exist():
    game = Campaign()
    assert "“tomorrow”" in game.refusal("turn bob tomorrow", ALICE)
    assert "alice and bob" in game("players add me & bob", ALICE).text
    assert "alice and bob" in game("turn everyone 2d", ALICE).text


def test_a_turn_waits_until_each_has_moved():
    game = Campaign()
    game("turn bob and carol 1d 12h", ALICE)
    game.now += 7_500
    assert game("waiting", BOB).text == (
        "The table has waited on bob and carol for 2 hours 5 minutes. Due in 1 day 9 hours."
    )
    game("roll d6", BOB)
    assert "on carol for" in game("waiting", BOB).text
    game("note: here", CAROL)
    assert "nobody" in game("waiting", BOB).text
    game("undo", CAROL)
    assert "on carol for" in game("status").text


@pytest.mark.parametrize(("span", "seconds"), [("48h", 172_800), ("in 2 days", 172_800), ("2s", 2)])
def test_deadlines(span, seconds):
    game = Campaign()
    game(f"turn bob {span}", ALICE)
    assert game.game.group.wait.deadline == game.now + seconds


@pytest.mark.parametrize("span", ["48", "0h", "99w", "2 moons"])
def test_an_unclear_deadline_is_refused(span):
    assert "no deadline" in Campaign().refusal(f"turn bob {span}", ALICE)


@pytest.mark.parametrize("caller", [ALICE, BOB, CAROL])
def test_nothing_leaks_a_secret(caller):
    game = Campaign("npc add Hagar", "thread add Unmask Hagar", "scene: one", "scene: two")
    made = game("secret ask likely: is Hagar the traitor?", BOB)
    assert made == {"id": 5}
    said = [made.text, game.refusal("again", BOB), game.refusal("edit 5: x", BOB)]
    for line in ("log", "about hagar", "recap", "catchup", "status"):
        result = game(line, caller)
        said.append(result.text + str(result))
    said += [game("undo", BOB).text, game("redo", BOB).text, game("log all").text]
    assert not [text for text in said if "traitor" in text or "likely" in text]
    assert game("find traitor", caller)["entries"] == []
    assert 5 not in [entry["id"] for entry in game("about hagar", caller)["entries"]]
    assert "before the first scene" in game("recap", caller).text


def test_the_roller_or_an_organiser_reveals_it_as_it_was_rolled():
    game = Campaign()
    game("secret roll 7d1 stealth", BOB)
    assert "organiser" in game.refusal("reveal 1", CAROL)
    assert "7 · stealth" in game("reveal 1", BOB).text
    assert "7 · stealth" in game("reveal 1", ALICE).text
    assert "can't be undone" in game.refusal("undo", ALICE)
    assert "7 · stealth" in game("log")["entries"][0]["text"]


def test_a_later_bearer_of_a_bare_nick_cannot_reveal():
    game = Campaign()
    roller, successor = (chat_caller("bob", nick_token=token) for token in ("first", "second"))
    game("secret roll d20", roller)
    assert "password" in game.refusal("reveal 1", successor)
    assert "password" in game.refusal("reveal 1 0000000000", successor)
    assert "d20" in game(f"reveal 1 {game.entries[0].event.password}", successor).text
    assert "d20" in game("reveal 1", roller).text


SECRETS = (
    ("note: Hagar did it", "note: Idraf is innocent, and in Carrow"),
    ("npc note hagar: a spy", "place note carrow: a nest"),
    ("clock add Doom 2: war", "roll d20+5 vs 12; d6"),
    ("tick doom 2", "pick Hagar, Eohric"),
    ("name", "table reaction"),
)
AFTERWARDS = ("scene end", "scene: two", "clock add Doom 4", "undo", "track supply 3")
LOOKS = ("status", "recap", "log all", "catchup", "clocks", "sheet hagar", "about hagar", "map")
LOOKS += ("about carrow", "find spy", "scenes", "log scene 1", "npcs", "secrets", "tables")


@pytest.mark.parametrize("caller", [ALICE, CAROL, OWNER])
def test_campaigns_that_differ_only_in_their_secrets_look_alike(caller):
    def seen(secrets):
        game = Campaign("npc add Hagar", "thread add Unmask Hagar", "go Carrow", "scene: one")
        replies = [game(f"secret {line}", BOB) for line in secrets]
        game.dice.seed(1)
        looks = [line for line in LOOKS if line != "catchup" or caller is not OWNER]
        replies += [game(line, caller) for line in (*AFTERWARDS, *looks)]
        return [(reply.text, reply) for reply in replies]

    one, other = zip(*SECRETS, strict=True)
    assert seen(one) == seen(other)


def test_a_keeper_rereads_their_own_secrets():
    game = Campaign("npc add Hagar")
    for line in ("note: the priest did it", "clock add Doom 4", "tick doom"):
        game(f"secret {line}", BOB)
    assert all(words in game("secrets", BOB).text for words in ("the priest did it", "1/4"))
    assert "no secrets" in game("secrets", ALICE).text


def test_a_gm_speaks_for_an_npc():
    game = Campaign("npc add Prince Hagar")
    game("as hagar: Kneel.", ALICE)
    assert re.search("Prince Hagar.*Kneel", game("log").text)


def test_the_terminal_is_a_player_with_a_name():
    game = Campaign("callme Erin", "iam Wren")
    assert "7 ·" in game("secret roll 7d1").text
    assert "7 ·" not in game("log", BOB).text
    assert "Wren (Erin)" in game("reveal 3").text


def test_only_what_changes_nothing_can_be_secret():
    assert "roll, ask" in Campaign().refusal("secret chaos 4", BOB)


def test_catchup_starts_after_the_players_last_move_or_mark():
    game = Campaign("note: old")
    game("note: mine", BOB)
    game("iam Wren", BOB)
    game("note: a slip")
    game("undo")
    game("thread add Find Eohric")
    text = game("catchup", BOB).text
    assert "Find Eohric" in text
    assert not [word for word in ("old", "mine", "slip") if word in text]
    assert "missed nothing" in game("catchup", chat_caller("bob", caught_up=6)).text


def test_a_long_catchup_keeps_the_scenes_and_says_how_to_get_the_rest():
    game = Campaign("scene: the gate", "thread add Find Eohric", *["roll d6"] * 200, "note: dusk")
    lines = game("catchup", BOB).lines
    assert len(lines) <= 17
    assert "the gate" in lines[1]
    assert "Find Eohric" in lines[2]
    assert lines[-2] == "#203 dusk"
    assert lines[-1].startswith("For all of it: `log from 1`")
