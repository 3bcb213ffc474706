"""What the events of characters, threads and places share: a key, and a name of its own."""

from typing import ClassVar

from talemill_core.kernel.event import Event, EventKind, Ref
from talemill_core.text.strings import fold


class NamedEvent(Event, frozen=True):
    """Something that happened to one character, thread or place."""

    kind = EventKind.MOVE
    noun: ClassVar[str]

    key: int
    name: str

    def is_possible(self) -> bool:
        return self.key >= 1 and bool(self.name.strip())

    def needs(self) -> list[Ref]:
        return [self.ref()]

    def ref(self) -> Ref:
        return Ref(self.noun, self.key)

    def free_name(self, name: str) -> Ref:
        """Undoing a renaming must not leave two of a kind with one name."""
        return Ref(f"free {self.noun} name", fold(name))
