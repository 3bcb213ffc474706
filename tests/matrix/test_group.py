"""One table on IRC, Matrix and a terminal at once."""

from tests.matrix.support import await_nothing_owed, settle
from tests.servers.relay import irc_section

HALL = "#hall"


def test_three_play_across_irc_matrix_and_a_terminal(serve, alice, bob, ngircd, connect):
    carol = connect(ngircd.port, "carol", HALL)
    relay, room = serve(bob, encrypted=True, irc=[irc_section(ngircd.port, {HALL: "saga"})])
    carol.await_bot(HALL)

    assert "Recording is on" in alice.play(room, "!record on")
    carol.hear(HALL, "#1 alice in Matrix #ravenhall: Recording is on")
    bob.play(room, "!iam Strold")
    bob.say(room, "draws his bow", msgtype="m.emote")
    bob.say(room, "((back in five))")
    assert bob.play(room, "!secret roll d20 ambush").startswith("Strold (bob): A secret roll")
    direct = bob.accept_direct()
    bob.hear(direct, "Secret #4.*ambush")
    carol.hear(HALL, r"#4 Strold \(bob\) in Matrix #ravenhall: A secret roll was made")
    carol.play(HALL, "!secret ask: is the miller a spy?")
    carol.hear("carol", "Secret #5")
    alice.hear(room, "#5 carol in home #hall: A secret roll was made")
    relay.terminal("saga", "note: snow begins to fall")
    alice.hear(room, "#6 terminal.*: snow")
    carol.hear(HALL, "#6 terminal.*: snow")
    assert "waits on alice" in carol.play(HALL, "!turn alice 2s")
    alice.hear(room, "#7 carol")
    await_nothing_owed(relay)

    relay.stop()
    relay.terminal("saga", "note: the wolves close in")
    during = bob.say(room, "!roll d6 arrows")
    relay.start()
    assert "#9" in bob.hear(room, answering=during).body
    carol.hear(HALL, "#8 terminal.*: the wolves")
    carol.hear(HALL, "#9 Strold")
    ping = alice.hear(room, "gentle nudge").content
    assert (ping["msgtype"], ping["m.mentions"]) == ("m.text", {"user_ids": [alice.id]})

    assert "sent privately" in alice.play(room, "!catchup")
    alices = alice.accept_direct()
    missed = alice.hear(alices).body
    assert all(words in missed for words in ("draws his bow", "snow", "wolves", "arrows"))
    for look in ("!log all", "!find miller", "!recap"):
        alice.play(room, look)
    carol.settle(HALL)
    settle(alice, room)

    on_matrix = [event.body for event in alice.heard(room)]
    seen_by_others = "\n".join([*on_matrix, missed, *carol.heard(HALL)])
    assert not any(secret in seen_by_others for secret in ("ambush", "a spy", "back in five"))
    assert "ambush" not in "\n".join(carol.heard("carol"))
    news = [event.body for event in alice.heard(room) if not event.answers]
    assert numbers("\n".join(news).splitlines()) == [5, 6, 7, 8]
    assert numbers(carol.heard(HALL)) == [1, 2, 3, 4, 6, 8, 9]
    assert sum("gentle nudge" in text for text in on_matrix + carol.heard(HALL)) == 1

    bob.play(room, "!reveal 4")
    carol.hear(HALL, "Secret #4.*ambush")


def test_a_scene_as_a_group_really_posts_it(serve, alice, ngircd, connect):
    bob = connect(ngircd.port, "bob", HALL)
    relay, room = serve(encrypted=True, irc=[irc_section(ngircd.port, {HALL: "saga"})])
    bob.await_bot(HALL).settle(HALL)
    relay.terminal("saga", "callme Dana", "npc add Hagar", "secret note: Hagar is the spy")
    alice.play(room, "!record on\n!iam Wren\n!track Wren hp 12/12")
    bob.play(HALL, "!iam Strold")
    bob.rename("bob_afk")
    bob.say(HALL, "Do NOT open the gate.")
    alice.hear(room, r"Strold \(bob_afk\) in home #hall writes: Do NOT open the gate")

    answer = alice.play(room, "Wren climbs [[7d1]] feet instead.\n!hp -4\n!turn Dana")
    assert all(words in answer for words in ("7", "8/12", "waits on Dana"))
    bob.hear(HALL, r"Wren \(alice\) in Matrix #ravenhall writes: Wren climbs 7 feet")
    assert "Dana" in relay.terminal("saga", "waiting", "as Hagar: Who goes there?")[0]["text"]
    bob.hear(HALL, "Dana writes: as Hagar: Who goes there")
    alice.hear(room, "Who goes there")

    alice.play(room, "!catchup")
    missed = alice.hear(alice.accept_direct()).body
    assert ("Who goes there" in missed, "climbs" in missed) == (True, False)
    assert "now plays Heist" in alice.play(room, "!campaign new Heist")
    bob.hear(HALL, "#ravenhall has left")
    said = "\n".join([*(event.body for event in alice.heard(room)), missed, *bob.lines])
    assert "spy" not in said
    assert not [line for line in bob.heard(HALL) if "NOT" in line]


def numbers(lines):
    return [int(line.split()[0][1:]) for line in lines if line.startswith("#")]
