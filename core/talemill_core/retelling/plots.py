"""Plots: each is one lie, with all that any mouth can add to it and the jobs that come of it."""

from functools import cache, cached_property

from msgspec import Struct
from msgspec.structs import astuple

from talemill_core.retelling.english import pattern
from talemill_core.retelling.setting import GENRES
from talemill_core.text.wordlists import load, names_in

# By motive. Of several lines, the first that suits the story is used.
Lines = dict[str, str | tuple[str, ...]]


class LaterLines(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What later mouths add: `next` follows a lie's short form, and `last` its large one."""

    next: Lines
    last: Lines

    def later(self, motive: str, final: bool) -> tuple[str, ...]:
        return alternatives((self.last if final else self.next)[motive])


class Hook(Struct, frozen=True, forbid_unknown_fields=True):
    """A patron's lines, before they are filled."""

    job: str
    stake: str
    catch: str
    way_out: str
    thread: str

    @property
    def is_harsh(self) -> bool:
        return any(map(pattern("menace").search, astuple(self)))


class Plot(LaterLines, frozen=True, kw_only=True, dict=True):
    """One table of a file in plots/. docs/retellings.md describes the fields."""

    promise: str
    changed: str
    phrase: str
    thing: str
    first: Lines
    short: str | tuple[str, ...]
    large: str | tuple[str, ...]
    hooks: tuple[Hook, ...]
    joke: bool = False
    dark: bool = False
    genres: tuple[str, ...] = GENRES
    unless: tuple[str, ...] = ()

    @cached_property
    def is_harsh(self) -> bool:
        """Whether a gentle campaign would rather have another."""
        menace = pattern("menace").search(alternatives(self.large)[-1])
        return bool(menace) or all(hook.is_harsh for hook in self.hooks)

    @cached_property
    def needed(self) -> tuple[str, ...]:
        """The lines that must all suit a story before the plot can start."""
        by_motive = (*self.first.values(), *self.next.values(), *self.last.values())
        hooks = (line for hook in self.hooks for line in astuple(hook))
        lie = self.phrase, self.thing, alternatives(self.short)[-1], alternatives(self.large)[-1]
        return *lie, *hooks, *(alternatives(lines)[-1] for lines in by_motive)


def alternatives(lines: str | tuple[str, ...]) -> tuple[str, ...]:
    return (lines,) if isinstance(lines, str) else lines


@cache
def topics() -> frozenset[str]:
    return names_in("retelling/plots")


@cache
def plots(topic: str) -> dict[str, Plot]:
    """By key, such as "slay.tune". Not every kind of act has plots of its own."""
    listed = load(f"retelling/plots/{topic}", dict[str, Plot]) if topic in topics() else {}
    return {f"{topic}.{name}": plot for name, plot in listed.items()}


def plot_of(key: str) -> Plot | None:
    """None for a saved lie whose plot has since been removed."""
    return plots(key.partition(".")[0]).get(key)


@cache
def general_lines(grave: bool) -> LaterLines:
    return load(f"retelling/later/{'grave' if grave else 'any'}", LaterLines)
