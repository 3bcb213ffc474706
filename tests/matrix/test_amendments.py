"""Messages that are edited or deleted after they have entered the journal."""

from tests.matrix.support import edit, holds, redact, settle, texts


def test_an_edit_rewords_and_a_redaction_purges(serve, alice, bob, encrypted):
    relay, room = serve(bob, encrypted=encrypted)
    alice.play(room, "!record on")
    post = bob.say(room, "wrong room: my door code is 4711")
    edit(bob, room, post, "Good evening, 4712.")
    edit(alice, room, post, "forged")
    settle(bob, room)
    assert texts(relay)[1:] == ["Good evening, 4712.", "Reworded #2."]
    redact(bob, room, post)
    assert "Backups" in bob.hear(room, "Purged the words of #2").body
    assert (texts(relay)[1], holds(relay, "471")) == ("[purged #2]", False)


def test_an_edited_command_keeps_its_dice(serve, alice):
    relay, room = serve()
    asked = alice.say(room, "!ask likely: is it lokced?")
    rolled = alice.say(room, "!roll d1000000")
    settle(alice, room)
    before = texts(relay)
    edit(alice, room, rolled, "!roll d6")
    edit(alice, room, asked, "!ask likely: is it locked?")
    edit(alice, room, asked, "!chaos 4")
    alice.hear(room, "#1 keeps its words")
    assert texts(relay)[:2] == [before[0].replace("lokced", "locked"), before[1]]
    assert len(texts(relay)) == 3


def test_a_moderators_redaction_during_downtime_purges_and_others_do_nothing(serve, alice, bob):
    relay, room = serve(bob)
    note = bob.say(room, "!note: something vile")
    chat = bob.say(room, "unrecorded")
    settle(bob, room)
    relay.stop()
    redact(bob, room, chat)
    redact(alice, room, note)
    relay.start()
    alice.hear(room, "Purged the words of #1")
    assert (len(texts(relay)), holds(relay, "vile")) == (2, False)


def test_deleting_a_private_secret_purges_it(serve, alice):
    relay, room = serve()
    alice.play(room, "!secret roll d6")
    direct = alice.accept_direct()
    secret = alice.say(direct, "secret ask: is Bob the traitor?")
    alice.hear(direct, "Secret #2")
    redact(alice, direct, secret)
    alice.hear(room, "Purged the words of #2")
    assert not holds(relay, "traitor")


def test_a_roll_is_answered_ahead_of_anothers_long_reads_and_none_is_lost(serve, alice, bob):
    relay, room = serve(bob)
    relay.stop()
    relay.terminal("saga", *[f"note: {'wörd ' * 1_900}"] * 1_000)  # slow to search
    searches = [bob.say(room, f"!find nothing{number}") for number in range(6)]
    roll = alice.say(room, "!roll d6")
    relay.start()
    alice.hear(room, answering=roll)
    assert searches[-1] not in [event.answers for event in alice.heard(room)]
    relay.kill()
    relay.start()
    assert all("None" in bob.hear(room, answering=search).body for search in searches)
