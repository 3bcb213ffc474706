"""The base of every value that is written to a campaign."""

import msgspec


class Record(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """Saved as an array, so the order of fields is the file format (docs/format.md).

    A new field goes last and has a default.
    """

    is_derived = False  # it can be worked out again, so `purge` drops it whole

    def exploit_key(self) -> int | None:
        """Where an event tells of several exploits, the one that this part of it tells of."""
        return None

    def is_possible(self) -> bool:
        """Whether play could have made it. An import asks, since its file may have been edited."""
        return True
