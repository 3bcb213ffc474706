"""When a reading of the journal pauses, by a clock that only the reading moves."""

import pytest

from talemill_relay import right_of_way
from talemill_relay.right_of_way import RightOfWay

ENTRY = 0.00001  # seconds


class Reader:
    def __init__(self):
        self.now, self.pauses, self.way = 100.0, [], RightOfWay()

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds

    def read(self, entries):
        """The pauses that it made."""
        self.pauses = []
        for entry_id in range(1, entries + 1):
            self.now += ENTRY
            self.way.give(entry_id, "Reading", 0)
        return self.pauses


@pytest.fixture
def reader(monkeypatch):
    reader = Reader()
    monkeypatch.setattr(right_of_way, "monotonic", lambda: reader.now)
    monkeypatch.setattr(right_of_way, "sleep", reader.sleep)
    return reader


def test_a_reading_pauses_often_and_briefly_with_no_command_in_hand(reader):
    pauses = reader.read(10_000)
    assert len(pauses) > 50
    assert sum(pauses) < 10_000 * ENTRY / 10


def test_a_reading_mostly_waits_for_a_command_and_then_goes_on(reader):
    reader.way.claim()
    assert sum(reader.read(500)) > 2 * 500 * ENTRY
    reader.now += 1
    assert sum(reader.read(500)) < 500 * ENTRY / 10
