"""What the config says of every room."""

from dataclasses import dataclass

from talemill_relay.publishing.replies import StoryLink


@dataclass
class RoomSettings:
    """A reload changes it in place."""

    prefix: str
    commands_per_minute: int
    story_link: StoryLink = lambda campaign: ""
