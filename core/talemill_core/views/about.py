"""Gathering all that the journal has on a character, a thread or an exploit."""

import re
from collections.abc import Callable, Iterable, Iterator

from talemill_core.features import threads
from talemill_core.features.cast import commands as cast
from talemill_core.features.cast.events import CharacterEvent
from talemill_core.features.rumors import charter
from talemill_core.features.rumors.checks import RumorChecked
from talemill_core.features.rumors.exploits import ExploitEvent
from talemill_core.kernel.command import Access, Choice, Command, CompletionContext, Context
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Character, Exploit, Game, Thread
from talemill_core.kernel.pages import Page, oldest_first
from talemill_core.text.parsing import after_colon, matches, needed, pick, whole_number
from talemill_core.text.reply import Line, Reply, Role, line
from talemill_core.text.strings import fold
from talemill_core.views.search import listing

# Words of a name that do not, alone, mean its bearer.
_TITLES = frozenset(
    {"the", "and", "von", "van", "old", "young", "sir", "lord", "lady", "king", "queen", "prince"}
    | {"princess", "captain", "doctor", "father", "mother", "brother", "sister", "master", "red"}
)

Subject = Character | Thread | Exploit


def _complete_subjects(context: CompletionContext) -> Iterator[Choice]:
    yield from cast.complete_cast()(context)
    yield from threads.complete_threads(is_open=True)(context)
    yield from charter.complete_exploits(context)


@Command(
    "about",
    "NAME",
    "Gather everything on a character, a thread or an exploit",
    ("about Hagar", "about 1"),
    detail="Former names count too. Where a word could mean several, a character comes first: say "
    "`about thread eohric` or `about exploit 1` for the others.",
    access=Access.LOOK,
    completes=(_complete_subjects,),
)
def about(context: Context, rest: str) -> Reply:
    game = context.game
    subject = _subject(game, needed(after_colon(rest), "about Hagar"))
    mention = _mention_of(game, subject)

    def found() -> Iterator[Page]:
        for page in oldest_first(context.archive):
            if page.stands and not page.entry.event.housekeeping and mention(page):
                yield page

    return listing(_profile(game, subject), found, "The journal has nothing more.")


def _subject(game: Game, wanted: str) -> Subject:
    kinds: dict[str, dict[str, Subject]] = {
        "character": _under_every_name(game.cast.values()),
        "thread": _under_every_name(game.threads.values()),
        "exploit": {
            wording: exploit
            for exploit in game.exploits.values()
            for wording in (exploit.truth, exploit.told)
        },
    }
    kind, _, name = wanted.partition(" ")
    kind = {"pc": "character", "npc": "character"}.get(fold(kind), fold(kind))
    if name and kind in kinds:
        kinds, wanted = {kind: kinds[kind]}, name
    if "exploit" in kinds and whole_number(wanted) is not None:
        return charter.find_exploit(game, wanted)[0]
    everything = {name: one for names in reversed(kinds.values()) for name, one in names.items()}
    in_running = matches(wanted, everything)
    for names in kinds.values():
        found = {names[name].key: name for name in in_running if name in names}
        if found:
            return pick(wanted, {name: names[name] for name in found.values()}, "name")
    return pick(wanted, everything, "character, thread or exploit")


def _under_every_name(subjects: Iterable[Character | Thread]) -> dict[str, Subject]:
    held = list(subjects)
    former: dict[str, Subject] = {name: one for one in held for name in one.former_names}
    return former | {one.name: one for one in held}


def _profile(game: Game, subject: Subject) -> list[Line]:
    if isinstance(subject, Exploit):
        return charter.describe(game, subject)
    if isinstance(subject, Character):
        title = cast.describe(subject)
        facts = [subject.side.name] + ([] if subject.active else ["retired"])
    else:
        title = line(Role.NAME(subject.name))
        facts = ["open thread" if subject.closed_in is None else "closed thread"]
    facts += [f"once {name}" for name in subject.former_names]
    return [line(*title, Role.FAINT(f"  {'; '.join(facts)}"))]


def _mention_of(game: Game, subject: Subject) -> Callable[[Page], bool]:
    """A test for the pages that act on the subject or speak of it."""
    names = "|".join(re.escape(name) for name in _telltales(game, subject))
    # Only Latin letters bound a name, since other scripts may have no spaces between words.
    pattern = re.compile(rf"(?<![a-z0-9])(?:{names})(?![a-z0-9])")
    return lambda page: (
        any(_acts_on(event, subject) for event in page.entry.events)
        or pattern.search(fold(page.text)) is not None
        or (isinstance(subject, Character) and page.entry.actor.character == subject.name)
    )


def _telltales(game: Game, subject: Subject) -> set[str]:
    """Its names in full, and for a character the words of them that nobody else bears."""
    if isinstance(subject, Exploit):
        return {fold(subject.truth), fold(subject.told)}
    names = {fold(name) for name in (subject.name, *subject.former_names)}
    if isinstance(subject, Thread):
        return names
    others = " ".join(one.name for one in game.cast.values() if one is not subject)
    shared = _TITLES | set(fold(others).split())
    words = (word for name in (subject.name, *subject.former_names) for word in name.split())
    return names | {fold(word) for word in words if word[0].isupper() and len(word) > 2} - shared


def _acts_on(event: Event, subject: Subject) -> bool:
    match event, subject:
        case (
            (CharacterEvent(key), Character())
            | (threads.ThreadEvent(key), Thread())
            | (ExploitEvent(key), Exploit())
        ):
            return key == subject.key
        case RumorChecked(), Exploit():
            return event.concerns(subject.key)
        case _:
            return False
