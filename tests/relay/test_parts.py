import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talemill_relay.adapter import Message, Player
from talemill_relay.backoff import Backoff
from talemill_relay.irc.outbox import IrcOutbox, NoTarget
from talemill_relay.parts import Post, parts_of
from talemill_relay.rate_limit import RateLimit, Verdict
from talemill_relay.spans import united
from talemill_relay.splitting import split_text


@given(st.text("ab 竜é🐉", max_size=200), st.integers(4, 40))
def test_splitting_loses_only_the_spaces_that_it_breaks_at(text, limit):
    pieces = list(split_text(text, limit))
    assert max(len(piece.encode()) for piece in pieces) <= limit
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_splitting_prefers_the_gaps_between_words():
    assert list(split_text("one two three four", 9)) == ["one two", "three", "four"]


def test_the_rate_limit_goes_by_when_lines_were_sent():
    limit = RateLimit()
    verdicts = [limit.judge("bob", sent_at, 2) for sent_at in (0, 1, 2, 3, 61, 3_600, 7_200)]
    allow, warn, ignore = Verdict
    assert verdicts == [allow, allow, warn, ignore, allow, allow, allow]


def test_backoff_grows_to_its_limit_with_jitter():
    backoff = Backoff(first=1, longest=8)
    delays = [backoff.delay() for _ in range(6)]
    assert all(
        0.75 <= delay / base <= 1.25 for delay, base in zip(delays, [1, 2, 4, 8, 8, 8], strict=True)
    )
    assert len(set(delays)) == 6


def test_an_outbox_is_bounded_and_says_what_it_dropped():
    async def overfill():
        sent, target = [], [NoTarget.WAIT]
        hall = SimpleNamespace(target=lambda: target[0])
        outbox = IrcOutbox(0, "dropped")
        outbox.connect(sent.append)
        outbox.put("bob", hall, map(str, range(5_000)), urgent=0)
        target[0] = "#hall"
        while outbox.is_busy:
            outbox.ponged()
        return [line for line in sent if line.startswith("PRIVMSG")]

    sent = asyncio.run(overfill())
    assert (len(sent), sent[0], sent[-1]) == (1_000, "PRIVMSG #hall :0", "PRIVMSG #hall :dropped")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wren looks.\n!roll d20 eyes", ["Wren looks.", ("roll", "d20 eyes")]),
        ("!roll d20\nWren looks.\nHard.", [("roll", "d20"), "Wren looks.\nHard."]),
        ("!note: one\ntwo\n!roll d6", [("note", ": one\ntwo"), ("roll", "d6")]),
        ("!scene:\nthe gate", [("scene", ": the gate")]),
        ("!secret note: one\ntwo", [("secret", "note: one\ntwo")]),
        ("!secret npc note hagar: one\ntwo", [("secret", "npc note hagar: one\ntwo")]),
        ("!secret roll d6\nShe hides.", [("secret", "roll d6"), "She hides."]),
        ("Hush.\ntalemill: roll d6", ["Hush.", ("roll", "d6")]),
        ("talemill:\nroll d6", [("roll", "d6")]),
        ("The sign says\n!DANGER!", ["The sign says\n!DANGER!"]),
        ("Try\n```\n!roll d6\n```", ["Try\n```\n!roll d6\n```"]),
        ("((brb))\n!roll d6", [("roll", "d6")]),
        ("!weather paris", []),
    ],
)
def test_a_message_divides_into_prose_and_commands(text, expected):
    parts = parts_of(Message(Player("bob", "bob"), text, 0), "!", ["talemill"])
    assert expected == [
        part.text if isinstance(part, Post) else (part.command.words, part.rest) for part in parts
    ]


@given(st.sets(st.integers(1, 60)))
def test_spans_hold_the_ids_that_went_in_and_never_touch(ids):
    spans = united((one - 1, one) for one in ids)
    assert [one for start, end in spans for one in range(start + 1, end + 1)] == sorted(ids)
    assert all(before[1] < after[0] for before, after in pairwise(spans))
