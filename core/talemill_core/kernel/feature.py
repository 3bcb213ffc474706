"""What a feature declares: its commands, its events, and how its state is shown."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from talemill_core.kernel.appendix import Section, Timeline
from talemill_core.kernel.arguments import Choices
from talemill_core.kernel.command import Command, Request
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Event, Ref
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line
from talemill_core.text.strings import listed


class Summary(Struct, frozen=True):
    """Where a feature stands, for `status`, the greeting, the toolbar, `catchup` and JSON."""

    lines: Sequence[Line] = ()
    fields: Mapping[str, object] = {}
    headline: Line = ()  # its part of the one line that says where the game stands
    warning: Line = ()  # what `status` adds to that line
    pressing: Sequence[Line] = ()  # what a catch-up starts with, as it waits for someone to act
    reminders: Sequence[Line] = ()  # what a catch-up ends with
    toolbar: Sequence[str] = ()
    toolbar_list: str = ""  # it goes last, where a narrow screen cuts it short


class Profile(Struct, frozen=True):
    """One thing that `about` can gather entries on."""

    ref: Ref
    title: str
    lines: Sequence[Line]
    mentions: Collection[str]  # folded texts that mean it, wherever they stand
    played_as: str = ""  # entries made under this character's name count too
    is_place: bool = False  # and so do those made while the party was there


class Subjects(Struct, frozen=True):
    """One kind of thing that `about` knows. Each has a key."""

    words: tuple[str, ...]  # for the kind, as in `about thread eohric`
    by_name: Callable[[Game], Mapping[str, int]]
    profile: Callable[[Game, int], Profile]
    choices: Choices
    by_number: Callable[[Game, str], int] | None = None


class Feature(Struct, frozen=True, kw_only=True):
    """A part of the game. The views and the exports learn of it from this alone."""

    area: str  # its heading in the help; features may share one
    commands: tuple[Command, ...]
    events: tuple[type[Event], ...] = ()
    summary: Callable[[Game, int], Summary] = lambda game, now: Summary()
    # From the latest pages, newest first. Without one, a recap shows the summary's lines.
    recap: Callable[[Game, Sequence[Page]], Iterable[Line]] | None = None
    recap_order: int = 9
    subjects: Subjects | None = None
    names_in_prose: Choices | None = None  # what Tab offers in the middle of a sentence
    appendix: Callable[[Game, Timeline], Iterable[Section]] = lambda game, timeline: ()
    # The events that the start or the end of a scene sets off. They must be marked `is_aftermath`.
    aftermath: Callable[[Context, Event], Iterable[Event]] = lambda context, event: ()
    # For a line that leaves out the command's words, such as a bare question: the line in full.
    shorthand: Callable[[str, Request | None, Venue], str | None] | None = None
    # The same, for a line that is no command and can be understood only from the game's names.
    by_name_alone: Callable[[str, Game], str | None] | None = None
    bare_words: Choices | None = None  # what such a line may start with, for Tab
    # What it has to add of another feature's subject, such as a character's tracks.
    dossier: Callable[[Game, Ref], Iterable[Line]] = lambda game, ref: ()

    def __post_init__(self) -> None:
        for event in self.events:
            lacks = {
                # Left without a tag, msgspec would save the class's name.
                "a tag of its own": event.__struct_config__.tag == event.__name__,
                "a `kind`": not hasattr(event, "kind"),
                "a `tell` method": event.tell is Event.tell,
            }
            if missing := [what for what, is_missing in lacks.items() if is_missing]:
                raise TypeError(f"The event {event.__name__} needs {listed(missing)}.")


def events_of(features: Iterable[Feature]) -> tuple[type[Event], ...]:
    by_tag: dict[object, type[Event]] = {}
    for event in (event for feature in features for event in feature.events):
        if (other := by_tag.setdefault(event.__struct_config__.tag, event)) is not event:
            raise TypeError(f"The events {other.__name__} and {event.__name__} share a tag.")
    return tuple(by_tag.values())
