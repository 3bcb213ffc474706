"""What the bot answers, how, and for whom."""

import json
import re
from urllib.parse import quote

from tests.matrix.support import answers, settle


def test_a_reply_is_one_notice_in_the_commands_thread(serve, alice, encrypted):
    _, room = serve(encrypted=encrypted)
    root = alice.say(room, "!ask: is it so? dice: 2 2 2 1 1")
    reply = alice.hear(room, "Twist", answering=root)
    assert reply.content["msgtype"] == "m.notice"
    assert reply.relation == {"m.in_reply_to": {"event_id": root}}
    thread = {"rel_type": "m.thread", "event_id": root}
    command = alice.say(room, "!help ask", **{"m.relates_to": thread})
    reply = alice.hear(room, answering=command)
    assert thread.items() < reply.relation.items()
    assert "`!ask: is it locked?`" in reply.body
    assert "<code>!ask: is it locked?</code>" in reply.content["formatted_body"]
    assert len(alice.heard(room)) == 3


def test_a_players_text_and_name_stay_text_and_ping_nobody(serve, alice, bob):
    _, room = serve(bob)
    alice.rename("<i>@room</i>")
    reply = alice.hear(
        room, answering=alice.say(room, f"!npc add <a href='x'>&amp; @room {bob.id}")
    )
    assert "<a href='x'>&amp; @room" in reply.body
    tags = set(re.findall(r"<(\w+)", reply.content["formatted_body"]))
    assert tags <= {"strong", "span", "code", "br"}
    assert "&lt;a href='x'&gt;&amp;amp;" in reply.content["formatted_body"]
    assert reply.content["m.mentions"] == {}
    alerts = bob.call("GET", "notifications")["notifications"]
    assert reply["event_id"] not in [alert["event"]["event_id"] for alert in alerts]


def test_two_commands_in_one_message_are_not_run_together(serve, alice):
    _, room = serve()
    both = alice.play(room, "!ask: is it so?\n!roll d6")
    assert "#1  “is it so?”" in both
    assert "#2" in both
    assert "#3" in alice.play(room, "!note: two lines\nof prose!")


def test_edits_notices_quotes_and_junk_roll_nothing(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    rolled = alice.say(room, "!roll d6")
    edit = {"m.relates_to": {"rel_type": "m.replace", "event_id": rolled}}
    edit["m.new_content"] = {"msgtype": "m.text", "body": "!roll d20"}
    quote = {"m.relates_to": {"m.in_reply_to": {"event_id": rolled}}}
    alice.say(room, "!roll d20", **edit)
    alice.say(room, "!roll d6", msgtype="m.notice")
    alice.say(room, "!roll d6", msgtype="m.emote")
    alice.say(room, "!roll d6", msgtype="m.image", url="mxc://localhost/x")
    alice.say(room, f"> <{alice.id}> see\n> !roll d6\n\nlucky!", **quote)
    alice.say(room, "hello", **{"m.relates_to": "junk"})
    alice.call("PUT", f"rooms/{room}/redact/{alice.say(room, 'oops')}/1", {})
    if encrypted:  # which hides these from Synapse's own checks
        for junk in ({}, {"msgtype": "m.text", "body": 7}, {"msgtype": [], "body": "!roll d6"}):
            alice.send(room, junk)
        assert "#2" in alice.play(room, "!note: half an \ud83d emoji")
    alice.play(room, f"> <{alice.id}> !roll d6\n>\n\n!note: a reply", **quote)
    entries = relay.entries("saga")
    assert len(entries) == len(alice.heard(room)) - 1 == 2 + encrypted
    assert entries[-1]["text"] == "a reply"


def test_the_costliest_text_fits_in_encrypted_events_a_page_at_a_time(serve, alice):
    relay, room = serve(encrypted=True)
    relay.stop()
    notes = ["🐉" * 9_000, "&" * 9_000, "é<" * 4_000]
    relay.terminal("saga", *(f"note: {note}" for note in notes))
    relay.start()
    pages = [alice.play(room, "!log all")]
    while "`!more`" in pages[-1]:
        pages.append(alice.play(room, "!more"))
    for character in "🐉&é<":
        assert "".join(pages).count(character) == "".join(notes).count(character)
    assert max(len(json.dumps(event)) for event in alice.heard(room)) < 65_536


def test_a_player_is_their_id_whatever_their_name(serve, alice, bob):
    relay, room = serve(bob)
    bob.play(room, "!roll d6")
    bob.rename("Robert")
    assert bob.play(room, "!undo").startswith("Robert: Undid #1")
    alice.play(room, "!roll d6")
    bob.rename("Alice")
    assert bob.play(room, "!undo").startswith(f"Alice ({bob.id}): Only an organiser")
    assert [entry["actor"] for entry in relay.entries("saga")] == ["bob", "Robert", "alice"]


def test_organisers_are_creators_and_those_with_power_at_the_time(serve, alice, bob):
    relay, room = serve(bob)
    assert alice.state(room, "m.room.create")["room_version"] == "12"
    assert "die d6" in alice.play(room, "!rules die d6")
    for level, is_organiser in ((49, False), (50, True), (None, False)):
        alice.set_power(room, bob.id, level)
        assert ("Only an organiser" in bob.play(room, "!rules die d8")) != is_organiser

    relay.stop()
    commands = []
    for level in (None, 50, None, 50):
        alice.set_power(room, bob.id, level)
        commands.append(bob.say(room, "!record on"))
    relay.start()
    settle(alice, room)
    refused = ["Only an organiser" in answers(bob, room, one)[0] for one in commands]
    assert refused == [True, False, True, False]


def test_a_question_costs_under_100_bytes_beyond_its_text(serve, alice):
    relay, room = serve()
    path = relay.data_dir / "campaigns" / "saga.msgpack"
    before = path.stat().st_size
    alice.play(room, "!ask: is it so? dice: 5 3 4 4 2")
    assert path.stat().st_size - before - len("is it so?") <= 100


def test_a_mention_works_however_an_app_writes_it(serve, alice, bob, bot):
    _, room = serve(bob)
    link = "[{}](https://matrix.to/#/{})".format
    for mention in (bot, f"{bot}:", f"{bot},", link(bot, bot), link("GM", quote(bot)) + ":"):
        assert "1d6" in alice.play(room, f"{mention} roll d6")
    assert "waits on bob," in alice.play(room, f"!turn {link('Bob', bob.id)} 48h")
