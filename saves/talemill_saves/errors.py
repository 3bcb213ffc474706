"""Why a campaign can't be used. Each is a refusal, with a message for the player."""

from collections.abc import Iterator
from contextlib import contextmanager

from talemill_core.text.errors import Refusal


class Unusable(Refusal):
    """The trouble is with a file, not with what the player typed. No message names a path."""


class Foreign(Unusable):
    def __init__(self) -> None:
        super().__init__("That file is not a talemill campaign. It has been left untouched.")


class Gone(Unusable):
    def __init__(self, *, is_link: bool) -> None:
        super().__init__(
            "The campaign's file is a link to something that is not there now. Is its drive "
            "mounted?"
            if is_link
            else "The campaign's file is gone. If it was renamed, it goes by its new name, in a "
            "relay's config too. To start afresh, use “campaign new” in the terminal."
        )


class TooNew(Unusable):
    def __init__(self) -> None:
        super().__init__(
            "A newer talemill wrote this campaign. It has been left untouched: upgrade to open it."
        )


class Damaged(Unusable):
    def __init__(self, offset: int) -> None:
        super().__init__(
            f"The campaign's file is damaged at byte {offset:,}, so nothing more will be written. "
            "In the terminal, “campaign check” says what is hurt, and “campaign repair” saves "
            "the rest."
        )


@contextmanager
def refusing(action: str) -> Iterator[None]:
    """Turn the system's complaint, a full disk say, into a refusal."""
    try:
        yield
    except OSError as error:
        raise Unusable(
            f"Can't {action}: {error.strerror or error}. Nothing has changed."
        ) from error
