"""Finding the people whom a command names."""

import re
from collections.abc import Iterable

from talemill_core.kernel.arguments import Argument, ArgumentKind
from talemill_core.kernel.context import Context, PeopleNearby
from talemill_core.kernel.game import Person
from talemill_core.text.errors import Refusal
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Role, Span
from talemill_core.text.strings import fold, listed, nearest, quote, shorten

MAX_PEOPLE = 50
_HANDLE = Regex(r"(?:^@|/~?)([^:]+)")  # alice, in @alice:example.org or home/alice
_FULL_ID = Regex(r"@[^:\s]+:\S+|[\w.-]+/\S+")


PEOPLE = Argument("PLAYER ...", ArgumentKind.PEOPLE)


def show_people(people: Iterable[Person]) -> Span:
    return Role.NAME(listed((person.name for person in people), most=MAX_PEOPLE))


def known_people(context: Context) -> list[Person]:
    """All who have made an entry from chat."""
    return [Person(who, seen.actor.name) for who, seen in context.ledger.people.items() if who]


def _by_full_id(name: str) -> Person | None:
    """For someone on another network, or named at the terminal."""
    handle = _HANDLE.search(name) if _FULL_ID.fullmatch(name) else None
    return Person(name if name.startswith("@") else name.lower(), handle[1]) if handle else None


def find_people(
    context: Context, text: str, first: Iterable[Person] = (), *, strangers: bool = False
) -> list[Person]:
    """`alice, Bob Smith and me`, or `alice bob`. Those in `first` are tried before the room."""
    nearby = context.caller.nearby or PeopleNearby((), lambda _: None)
    me, group, known = context.caller.actor, context.game.group, known_people(context)
    as_characters = [
        Person(who, context.game.cast[key].name) for who, key in group.characters.items()
    ]
    at_terminal = Person("", group.terminal_name or "terminal")
    groups = [list(first), *nearby.groups, group.players, known, [at_terminal], as_characters]

    def bearer(name: str) -> Person:
        if fold(name) in ("me", "terminal"):
            return Person(me.id, me.name) if me.id and fold(name) == "me" else at_terminal
        person = _nearest_bearer(name, groups)
        if person is None and strangers:
            person = nearby.absent(name) or _by_full_id(name)
        person = person or _player_of(name, as_characters)
        if person is None:
            meant = nearest(name, (one.name for people in groups for one in people), 0.75)
            advice = f" Did you mean {quote(meant)}?" if meant else ""
            if strangers and not me.id and not meant:
                advice = " Give an id: @bob:example.org, home/bob (an IRC account) or home/~bob."
            raise Refusal(f"I know nobody called {quote(name)}.{advice}")
        return Person(person.id, shorten(person.name, 60))

    phrases = list(filter(None, map(str.strip, re.split(r",|&| and ", text))))
    if len(text.split()) > 3 * MAX_PEOPLE or len(phrases) > MAX_PEOPLE:
        raise Refusal(f"Name at most {MAX_PEOPLE} people.")
    if not phrases:
        raise Refusal("Name someone.")
    names = (
        name for one in phrases for name in ([one] if _nearest_bearer(one, groups) else one.split())
    )
    return list({person.id: person for person in map(bearer, names)}.values())


def _player_of(word: str, as_characters: Iterable[Person]) -> Person | None:
    """`Oda`, for whoever plays Mother Oda."""
    found = [one for one in as_characters if fold(word) in fold(one.name).split()]
    if len(found) > 1:
        names = listed(dict.fromkeys(quote(one.name) for one in found), "or")
        raise Refusal(f"{quote(word)} could be any player of {names}.")
    return found[0] if found else None


def _nearest_bearer(name: str, groups: Iterable[Iterable[Person]]) -> Person | None:
    wanted = {fold(name), fold(name).strip("@:")}
    for people in groups:
        bearers = {
            person.id: person
            for person in people
            if wanted & {fold(one) for one in (person.id, person.name, *_HANDLE.findall(person.id))}
        }
        if len(bearers) > 1:
            raise Refusal(f"{quote(name)} could be {listed(bearers, 'or')}. Give one of those.")
        if bearers:
            return next(iter(bearers.values()))
    return None
