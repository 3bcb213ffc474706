"""What the config says of every room."""

from dataclasses import dataclass


@dataclass
class RoomSettings:
    """A reload changes it in place."""

    prefix: str
    commands_per_minute: int
