"""A room as its campaign sees it: somewhere to send news, and how much of it has been sent."""

from pathlib import Path

from talemill_relay.adapter import RoomAdapter
from talemill_relay.marks import MarksFile
from talemill_relay.paging import Pager


class LinkedRoom:
    def __init__(self, adapter: RoomAdapter, data_folder: Path, campaign: str) -> None:
        self.adapter = adapter
        self.pager = Pager(adapter)
        self.news_checked_to: int | None = None  # an entry's id; None until the bot has arrived
        self._marks_file = MarksFile(data_folder, campaign, adapter.label)
        self.marks = self._marks_file.marks

    def save_marks(self, *, durable: bool = True) -> None:
        self._marks_file.save(durable=durable)
