"""Players without accounts who change their nick."""

from tests.relay.conftest import HALL


def test_a_player_keeps_their_character_turn_and_undo(relay, alice, bob):
    alice.play(HALL, "!players add bob")
    bob.play(HALL, "!iam Strold")
    bob.play(HALL, "!roll d6")
    bob.rename("bob_afk")
    assert bob.play(HALL, "!undo").startswith("Strold (bob_afk): Undid #3")
    alice.play(HALL, "!turn bob")
    bob.rename("bob_back")
    assert "waited on bob" in alice.play(HALL, "!waiting")
    bob.play(HALL, "!roll d6")
    assert "bob" not in alice.play(HALL, "!waiting")


def test_whoever_takes_the_old_nick_meanwhile_is_someone_else(ngircd, relay, alice, bob, connect):
    alice.play(HALL, "!players add bob")
    bob.rename("bob_afk")
    assert "welcome to look" in connect(ngircd.port, "bob", HALL).play(HALL, "!roll d6")
    assert "#2" in bob.play(HALL, "!roll d6")


def test_one_who_returns_under_a_spare_nick_regains_their_seat_with_their_own(
    ngircd, relay, bob, connect
):
    bob.play(HALL, "!iam Strold")
    returned = connect(ngircd.port, "bob_", HALL)
    assert returned.play(HALL, "!roll d6").startswith("bob_: ")
    bob.quit()
    returned.rename("bob")
    assert returned.play(HALL, "!roll d6").startswith("Strold (bob): ")


def test_a_newcomer_is_known_by_the_nick_that_they_first_play_under(ngircd, relay, connect):
    guest = connect(ngircd.port, "guest7", HALL)
    guest.rename("dana")
    guest.play(HALL, "!iam Wren")
    guest.quit()
    assert connect(ngircd.port, "dana", HALL).play(HALL, "!roll d6").startswith("Wren (dana): ")
