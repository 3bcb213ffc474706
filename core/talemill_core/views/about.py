"""Gathering all that the journal has on one subject, such as a character."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.command import Access, Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Importance
from talemill_core.kernel.feature import Feature, Profile, Subjects
from talemill_core.kernel.game import Game
from talemill_core.kernel.pages import Page, oldest_first
from talemill_core.text.parsing import matches, needed, pick, whole_number
from talemill_core.text.reply import Line, Reply, Role, clipped, prose
from talemill_core.text.strings import counted, fold, listed

_LONGEST_LINE = 160


def about_command(features: Sequence[Feature]) -> Command:
    kinds = [feature.subjects for feature in features if feature.subjects]
    subject = Argument(
        "NAME",
        ArgumentKind.NAME,
        read=lambda context, text: _find(kinds, context.game, needed(text, "about Hagar")),
        choices=lambda context: (choice for kind in kinds for choice in kind.choices(context)),
    )
    return Command(
        "about",
        (subject,),
        f"Gather everything on any {_kinds_in_words(kinds)}",
        ("about Hagar", "about 1"),
        detail="Former names count too. Where a word could mean several, a character comes first: "
        "say `about thread eohric` or `about exploit 1` for the others.",
        access=Access.LOOK,
    )(partial(_about, features))


def _about(features: Sequence[Feature], context: Context, profile: Profile) -> Reply:
    names = "|".join(map(re.escape, profile.mentions))
    # Only Latin letters bound a name, since other scripts may have no spaces between words.
    mention = re.compile(rf"(?<![a-z0-9])(?:{names})(?![a-z0-9])")

    def concerns(page: Page) -> bool:
        return (
            any(event.touches(profile.ref) for event in page.entry.events)
            or mention.search(fold(page.text)) is not None
            or (bool(profile.played_as) and page.entry.actor.character == profile.played_as)
        )

    def found() -> Iterator[Page]:
        is_there = False
        for page in oldest_first(context.archive):
            event = page.entry.event
            if page.stands and not event.housekeeping:
                if profile.is_place and (place := event.moves_to()):
                    is_there = place == profile.ref
                if concerns(page) or (is_there and event.importance < Importance.DETAIL):
                    yield page

    def lines() -> Iterator[Line]:
        yield from profile.lines[:1]
        yield from (
            told for feature in features for told in feature.dossier(context.game, profile.ref)
        )
        yield from profile.lines[1:]
        passed_over = 0
        for page in found():
            event = page.entry.event
            if event.gossip_fields and not any(
                one.touches(profile.ref) for one in page.entry.events
            ):
                passed_over += 1  # a rumor that names them, told yet again
            else:
                alone = replace(page, entry=replace(page.entry, events=(event,)))
                yield clipped(alone.show()[0], _LONGEST_LINE)
        if passed_over:
            yield prose(
                f"Gossip names them {counted(passed_over, 'more time')}: `find`",
                Role.FAINT,
            )

    return Reply(lines(), {"entries": (page.fields() for page in found())})


def _find(all_kinds: Sequence[Subjects], game: Game, wanted: str) -> Profile:
    kinds = all_kinds
    word, _, name = wanted.partition(" ")
    if name and (named := [kind for kind in kinds if fold(word) in kind.words]):
        kinds, wanted = named, name
    for kind in kinds:
        if kind.by_number and whole_number(wanted) is not None:
            return kind.profile(game, kind.by_number(game, wanted))
    keys = [kind.by_name(game) for kind in kinds]
    every_name = {name: None for names in reversed(keys) for name in names}
    in_running = matches(wanted, every_name)
    if not in_running:
        pick(wanted, every_name, _kinds_in_words(all_kinds))  # which refuses, with advice
    kind, names = next(
        pair for pair in zip(kinds, keys, strict=True) if pair[1].keys() & in_running
    )
    one_name_each = {names[name]: name for name in in_running if name in names}
    return kind.profile(
        game, pick(wanted, {name: key for key, name in one_name_each.items()}, "name")
    )


def _kinds_in_words(kinds: Sequence[Subjects]) -> str:
    return listed((kind.words[0] for kind in kinds), "or")
