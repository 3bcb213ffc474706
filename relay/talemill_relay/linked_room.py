"""A room as its campaign sees it: somewhere to send news, and how much of it has been sent."""

from collections.abc import Iterable
from pathlib import Path

from talemill_core.kernel.ledger import Ledger
from talemill_relay.adapter import RoomAdapter
from talemill_relay.marks import MarksFile
from talemill_relay.paging import Pager

_MOST_FOLLOWED = 500  # members; the catch-up of any other may repeat what they have seen


class LinkedRoom:
    def __init__(self, adapter: RoomAdapter, data_folder: Path, campaign: str) -> None:
        self.adapter = adapter
        self.pager = Pager(adapter)
        self.news_checked_to: int | None = None  # an entry's id; None until the bot has arrived
        self._marks_file = MarksFile(data_folder, campaign, adapter.label)
        self.marks = self._marks_file.marks

    def member_ids(self) -> list[str]:
        """For the event loop alone."""
        return [person.id for person in self.adapter.members()[:_MOST_FOLLOWED]]

    def call_roll(self, members: Iterable[str], ledger: Ledger) -> None:
        """Note who is there to see what comes next."""
        if self.marks.seen is None:
            self.marks.rewind_to(ledger.last_id)
        if self.marks.shown is None:  # with no record, each has read up to their last move here
            self.marks.shown = {
                who: [(0, activity.last_move)]
                for who, activity in ledger.people.items()
                if activity.actor.place == self.adapter.label
            }
        self.marks.note_present(members)

    def save_marks(self, *, durable: bool = True) -> None:
        self._marks_file.save(durable=durable)
