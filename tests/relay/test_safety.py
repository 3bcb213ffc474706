"""Strangers, vandals and accidents on IRC."""

import subprocess

import pytest

from tests.relay.conftest import HALL
from tests.servers.process import wait_for

PASSWORD = "correct horse"


@pytest.fixture
def guarded(ngircd, alice, serve, tmp_path):
    (tmp_path / "organiser.secret").write_text(PASSWORD + "\n")
    return serve(ngircd.port, alice, organiser_password_file="organiser.secret")


def test_whoever_is_the_operator_reads_and_purges_nothing(relay, alice, bob):
    bob.play(HALL, "!secret ask: is it poisoned?")
    for line in ("!reveal 1", "!purge 1"):
        assert "operator is not enough" in alice.play(HALL, line)
    alice.play(HALL, "!players add alice")
    assert "look" in bob.play(HALL, "!roll d6")
    assert relay.terminal("saga", "players add bob")[0]["ok"]
    assert "#4" in bob.play(HALL, "!roll d6")


def test_the_password_makes_an_organiser_and_operators_then_do_not_count(
    ngircd, guarded, alice, connect
):
    bob = connect(ngircd.port, "bob", HALL)
    alice.play(HALL, "!secret roll 77d1")
    assert "organiser" in alice.play(HALL, "!record on")
    bob.say("talemill", f"organise {PASSWORD}")
    bob.hear("bob", "You are an organiser")
    assert "Recording is on" in bob.play(HALL, "!record on")
    assert "77" in bob.play(HALL, "!reveal 1")
    for slip in (f"!organise {PASSWORD}", "organise horse", "msg talemill organise horse"):
        assert "privately" in bob.play(HALL, slip)
    bob.quit()
    assert "organiser" in connect(ngircd.port, "bob", HALL).play(HALL, "!record off")
    kept = [path.read_bytes() for path in guarded.data_dir.rglob("*") if path.is_file()]
    assert not [text for text in (*kept, guarded.log.encode()) if b"horse" in text]


def test_guesses_are_slow_and_keep_nobody_else_out(ngircd, guarded, alice, connect):
    alice.say("talemill", "organise wrong")
    alice.hear("alice", "not the password")
    alice.say("talemill", f"organise {PASSWORD}")
    alice.hear("alice", "Not checked")
    bob = connect(ngircd.port, "bob", HALL)
    bob.say("talemill", f"!organize {PASSWORD}")
    bob.hear("bob", "You are an organiser")


def test_whoever_takes_an_absent_nick_changes_none_of_its_entries(ngircd, relay, bob, connect):
    bob.play(HALL, "!note: mine")
    bob.quit()
    impostor = connect(ngircd.port, "bob", HALL)
    for line in ("!undo", "!edit 1: forged", "!purge 1"):
        assert "earlier visit" in impostor.play(HALL, line)


def test_a_second_relay_on_one_folder_stops_at_once(relay, alice):
    second = subprocess.run(relay.command, capture_output=True, text=True, timeout=30)
    assert (second.returncode, "already running" in second.stderr) == (78, True)
    alice.settle(HALL)
    assert not [line for line in alice.lines if "talemill_" in line]


def test_a_campaign_that_was_renamed_away_is_not_started_afresh(relay, alice):
    alice.play(HALL, "!note: one")
    wait_for(lambda: list(relay.data_dir.glob("relay/saga.*")), "the room's marks")
    relay.stop()
    relay.terminal("saga", "campaign rename epic")
    assert "FAIL campaigns: saga" in relay.check().stdout
    relay.start().await_log("saga: The campaign's file is gone")
    relay.await_log("joined", 2)
    assert "is gone" in alice.play(HALL, "!roll d6")
    assert relay.terminal("epic", "campaign list")[0]["campaigns"] == ["epic"]
    relay.terminal("epic", "campaign rename saga")
    assert "#2" in alice.play(HALL, "!roll d6")


def test_a_line_that_the_client_split_is_one_line(relay, alice, bob):
    alice.play(HALL, "!record on")
    words = " ".join(f"word{number:03}" for number in range(110))
    first, second, third = words[:399], words[400:799], words[800:]
    cjk = "竜" * 130
    for piece in (f"(( {first}", f"{third} ))", f"(( {first} ))", "In character."):
        bob.say(HALL, piece)
    for piece in (f"!note: {first}", second, third, cjk, "竜", first, "!roll d1", second):
        bob.say(HALL, piece)
    wait_for(lambda: len(relay.entries("saga")) == 7, "the last long post")
    texts = [entry["text"] for entry in relay.entries("saga")[1:]]
    assert texts == ["In character.", words, cjk + "竜", first, "1 · 1d1 [1]", second]


def test_a_purge_empties_what_more_was_holding(relay, alice, bob):
    relay.terminal("saga", *["roll d6"] * 30, "note: door code 4711")
    bob.say("talemill", "log all")
    bob.hear("bob", "say `!more`")
    relay.terminal("saga", "purge 31")
    bob.say("talemill", "more")
    bob.hear("bob", "no more")


@pytest.mark.parametrize("value", ["9" * 5_000, "[" * 5_000 + "]" * 5_000])
def test_an_endless_value_in_the_config_is_named(make_relay, value):
    relay = make_relay()
    relay.config.write_text(f"commands_per_minute = {value}")
    assert "endless number" in relay.check().stderr
