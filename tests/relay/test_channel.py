"""Playing in a channel, on ngIRCd."""

import re

from talemill_saves.locking import CampaignLock
from tests.relay.conftest import HALL


def test_an_answer_is_one_line_that_names_the_asker(relay, alice):
    answer = alice.play(HALL, "!ask very likely: is Hagar here? dice: 5 4 3 4 6 4 2")
    alice.settle(HALL)
    assert answer.startswith("alice: Yes, and…")
    assert "#1" in answer
    assert "is Hagar here?" in answer
    assert len(alice.heard(HALL)) == 1 + 2
    assert [entry["actor"] for entry in relay.entries("saga")] == ["alice"]


def test_a_twist_makes_it_two(relay, alice):
    alice.play(HALL, f"talemill: ask: {'is it so ' * 40}? dice: 2 2 2 1 1")
    alice.settle(HALL)
    assert [line[:7] for line in alice.heard(HALL)[:-2]] == ["alice: ", "| Twist"]


def test_it_is_silent_on_talk_notices_and_other_bots_commands(relay, alice):
    for text in ("hello", "is it so?", "!", "!!!", "! wow", "!seen bob", "!weather", "!stats"):
        alice.say(HALL, text)
    alice.say(HALL, "\x01ACTION !ask: is it?\x01")
    alice.say(HALL, "\x01VERSION\x01")
    alice.send(f"NOTICE {HALL} :!ask: is it?")
    alice.send("NOTICE talemill :help")
    alice.settle(HALL)
    assert len(alice.heard(HALL)) == 2
    assert alice.heard("alice") == []
    assert relay.entries("saga") == []


def test_it_corrects_near_misses_with_its_prefix(relay, alice):
    assert "`!ask`" in alice.play(HALL, "!aks is it?")
    assert "`!rumor check`" in alice.play(HALL, "!rumor chekc")


def test_a_question_put_to_it_by_name_gets_a_pointer(relay, alice):
    assert "`!ask is it locked?`" in alice.play(HALL, "@talemill is it locked?")


def test_the_room_sees_how_a_long_move_ends(relay, alice):
    alice.play(HALL, "!exploit add Slew a wolf")
    lead = alice.play(HALL, "!rumor spread 1 5")
    assert relay.terminal("saga", "status")[0]["exploits"][0]["told"][:40] in lead


def test_a_search_holds_up_only_its_own_player(relay, alice, bob):
    relay.terminal("saga", *[f"note: {'é ' * 2_000}"] * 200)
    for _ in range(20):
        bob.say(HALL, "!find nothing")
    bob.hear(HALL, "None")
    alice.play(HALL, "!roll d6")
    assert sum("None" in line for line in alice.heard(HALL)) < 20


def test_a_long_reply_goes_privately_a_page_at_a_time(relay, alice):
    relay.terminal("saga", *(f"note: line {number}." for number in range(1, 31)))
    assert "privately" in alice.play(HALL, "!log all")
    assert "`!more`" in alice.hear("alice", "more lines")
    assert len(alice.heard("alice")) == 21
    alice.say(HALL, "!more")
    alice.hear("alice", "line 30")
    assert re.findall(r"line (\d+)", " ".join(alice.heard("alice"))) == [
        str(n) for n in range(1, 31)
    ]
    assert "no more" in alice.play(HALL, "!more")


def test_long_cjk_text_arrives_whole(relay, alice):
    text = "竜が谷に降りた。" * 150
    relay.terminal("saga", f"note: {text}終")
    alice.play(HALL, "!log")
    alice.hear("alice", "終")
    received = "".join(line.removeprefix("| ") for line in alice.heard("alice")[1:])
    assert received == f"#1 {text}終"


def test_bytes_that_are_not_utf8_do_not_drop_the_link(relay, alice):
    alice.send(f"PRIVMSG {HALL} :!note: Señor".encode("latin-1"))
    alice.send(f"PRIVMSG {HALL} :!note: x{'竜' * 162}".encode())  # the server cuts this
    alice.settle(HALL)
    assert [entry["text"][:5] for entry in relay.entries("saga")] == ["Se�or", "x竜竜竜竜"]
    assert relay.log.count("connected as") == 1


def test_no_control_character_reaches_the_wire(relay, alice, tmp_path):
    (tmp_path / "trap.csv").write_text('roll,result\n1,"a\rQUIT :b\x01\x1b[31m"\n', newline="")
    relay.terminal("saga", f"table import {tmp_path / 'trap.csv'}")
    alice.play(HALL, "!table trap")
    answer = alice.play(HALL, "!npc add \x02\x0304,01Eve\x0f\x10rQUIT \x10nPART \x07\x1b[2J")
    alice.settle(HALL)
    assert "EverQUIT nPART" in answer
    assert all(line.isprintable() for line in alice.heard(HALL))
    assert relay.log.count("connected as") == 1


def test_no_line_starts_with_a_players_words(relay, alice):
    alice.play(HALL, f"!=> [[d1]] {'x' * 330} !op everyone")
    alice.say(HALL, "!iam !kick bob")
    alice.settle(HALL)
    assert all(line.startswith(("alice: ", "| ")) for line in alice.heard(HALL))


def test_only_organisers_change_rules_override_rumors_or_undo_others(relay, alice, bob):
    alice.play(HALL, "!exploit add Slew a wolf")
    for line in ("!rules die d6", "!rumor retell 1: Slew a god", "!rumor truth 1", "!undo"):
        assert "Only an organiser" in bob.play(HALL, line)
    assert "Only an organiser" in bob.play(HALL, "!record on")
    bob.play(HALL, "!roll d6")
    assert "Undid #2" in bob.play(HALL, "!undo")
    alice.send(f"MODE {HALL} +lo 50 bob")
    bob.expect("MODE")
    assert "die d6" in bob.play(HALL, "!rules die d6")
    alice.send(f"MODE {HALL} -lo bob")
    bob.expect("MODE")
    assert "Only an organiser" in bob.play(HALL, "!rules die d8")


def test_a_bare_nick_is_never_a_configured_organiser(ngircd, alice, serve, connect):
    serve(ngircd.port, alice, organisers=["bob"])
    assert "Only an organiser" in connect(ngircd.port, "bob", HALL).play(HALL, "!rules die d6")


def test_chat_never_names_a_file(relay, alice, tmp_path):
    for line in ("export json", "campaign backup", "table import", "campaign import"):
        assert "only in the terminal" in alice.play(HALL, f"!{line} {tmp_path / 'out'}")
    assert not (tmp_path / "out").exists()


def test_nicks_fold_as_the_server_folds_them(ngircd, relay, connect):
    square, curly = connect(ngircd.port, "x[", HALL), connect(ngircd.port, "x{", HALL)
    square.play(HALL, "!roll d6")
    assert "Only an organiser" in curly.play(HALL, "!undo")


def test_a_flood_is_limited_and_delays_nobody_else(ngircd, alice, serve, connect):
    relay = serve(ngircd.port, alice, commands_per_minute=12, send_interval=0.2)
    bob = connect(ngircd.port, "bob", HALL)
    for _ in range(40):
        bob.say(HALL, "!roll d6")
    bob.hear(HALL, "#2$")
    alice.play(HALL, "!chaos")
    alice.hear(HALL, "Slow down")
    said = alice.heard(HALL)
    assert next(at for at, line in enumerate(said) if line.startswith("alice")) < 10
    assert sum("Slow down" in line for line in said) == 1
    assert len(relay.entries("saga")) == 12


def test_a_locked_campaign_holds_up_no_other_channel(ngircd, alice, serve):
    relay = serve(ngircd.port, alice.join("#inn"), {HALL: "saga", "#inn": "other"})
    alice.await_bot("#inn")
    with CampaignLock(relay.data_dir / "campaigns" / "saga.msgpack").held():
        alice.say(HALL, "!roll d6")
        assert "#1" in alice.play("#inn", "!roll d6")
        assert alice.heard(HALL) == []
    assert "#1" in alice.hear(HALL)


def test_a_damaged_campaign_is_reported_and_the_daemon_lives(relay, alice):
    for _ in range(3):
        alice.play(HALL, "!note: something")
    path = relay.data_dir / "campaigns" / "saga.msgpack"
    path.write_bytes(path.read_bytes().replace(b"something", b"s0mething", 1))
    assert "damaged" in alice.play(HALL, "!roll d6")
    relay.terminal("saga", "campaign repair")
    assert "#4" in alice.play(HALL, "!roll d6")
