import asyncio
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from talemill_relay.backoff import Backoff
from talemill_relay.irc.outbox import IrcOutbox, NoTarget
from talemill_relay.rate_limit import RateLimit, Verdict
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
