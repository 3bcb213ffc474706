"""What the config says of every room."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class RoomSettings:
    """A reload changes it in place."""

    prefix: str
    commands_per_minute: int
    story_link: Callable[[str], str] = lambda campaign: ""  # empty while publishing is off
    has_pages: Callable[[], bool] = lambda: False  # unlike a link, it does not touch the disk
