"""Making, stepping and removing tracks."""

import re
from collections.abc import Iterator

from talemill_core.dice.rolling import Roller
from talemill_core.features.cast.names import (
    cast_by_name,
    complete_cast,
    played_by_caller,
    require_player,
)
from talemill_core.features.tracks.events import (
    LARGEST,
    TrackAdded,
    TrackRemoved,
    TrackSet,
    show_value,
)
from talemill_core.features.tracks.names import (
    PERSONAL,
    find_track,
    in_play,
    no_such_track,
    own_character,
    owner_and_name,
)
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command, Request
from talemill_core.kernel.context import CompletionContext, Context, Venue
from talemill_core.kernel.game import Game, Side, Track
from talemill_core.kernel.grammar import BARE_DICE, Unknown
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, matches, near_name, whole_number
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Reply, Role, line
from talemill_core.text.strings import (
    MAX_NAME,
    ascii_punctuation,
    fold,
    nearest,
    quote,
    to_type,
    within,
)

MAX_TRACKS = 200
_LONGEST_NAME = 40
_NUMBER = r"[0-9]{1,10}"
_STEP = rf"[-+] ?(?:{_NUMBER}(?![\w/])|[0-9]{{0,4}}d[0-9%]\S*)"
_VALUE = rf"(?:= ?-?)?{_NUMBER}(?:(?: ?/ ?| of ){_NUMBER})?(?: min -?{_NUMBER})?(?![\w/])"
_CHANGE = Regex(rf"(?: |(?=[-+=]))({_STEP}|{_VALUE})(?: (?![-+=0-9])(.+))?$", re.IGNORECASE)
_SET = Regex(r"=? ?(-?\d+)(?:(?: ?/ ?| of )(\d+))?(?: min (-?\d+))?", re.IGNORECASE)
_MECHANICS = Regex(
    r"(?i)(?<!\w)(?:[-+x*/] ?[0-9]|[0-9]*d[0-9]|half\b|halved|double[d]?$|adv\b|dis\b)"
)
_HOW = "A line changes one track, as in `hp -4`, `ghoul hp -d6+1` or `hp 12/15`."


def _split_name(game: Game, rest: str) -> tuple[str, str]:
    rest = after_colon(rest)
    change = _CHANGE.search(ascii_punctuation(rest[: MAX_NAME * 2]))
    if change is None or len(rest) > MAX_NAME * 2:
        return rest, ""
    return rest[: change.start()].rstrip(": "), rest[change.start(1) :]


def _complete(context: CompletionContext) -> Iterator[Choice]:
    cast = context.game.cast
    for one in in_play(context.game):
        name = f"{cast[one.owner].name} {one.name}" if one.owner else one.name
        yield Choice(name, show_value(one.value, one.maximum))
    yield from complete_cast()(context)


_TRACK = Argument("[WHO] NAME", ArgumentKind.NEW_NAME, _split_name, choices=_complete)
_AMOUNT = Argument("VALUE[/MAX]|+STEP|-STEP", ArgumentKind.WORD)


@Command(
    "track",
    (_TRACK, _AMOUNT),
    "Keep a number, such as hit points or supply, and step it",
    ("track Strold hp 12/12", "track supply 5", "track Strold momentum 2/10 min -6"),
    detail="Once it exists, `hp -4`, `strold hp +2` or `hp -d6 arrow` steps it. A step stops at 0, "
    "or the minimum that you gave, and at the maximum. With no owner named, a new track is the "
    "party's, and a known one is your own character's or the only one of that name. After `iam`, "
    "hp, health and wounds are your own, as is any track after the word my.",
    aliases=("track add", "track set"),
)
def track(context: Context, words: str, amount: str) -> TrackSet:
    if _SET.match(amount) and not amount.startswith("-"):
        words = _with_owner(context, words, amount)
    known = find_track(context, words)
    if known and amount:
        return _changed(context, known, amount)
    given = _SET.fullmatch(_amount_and_label(amount)[0])
    if not given or (amount.startswith("-") and not given[3]):
        if amount:
            raise Refusal(no_such_track(context.game, words))
        raise Refusal("End with a number, as in `track Wren hp 12/12`. `sheet` shows the tracks.")
    return _changed(context, _new_track(context, words), amount, is_new=True)


def _with_owner(context: Context, words: str, amount: str) -> str:
    """Players who fill in their sheets with the same line must not overwrite each other."""
    game, mine = context.game, played_by_caller(context)
    namesakes = [one for one in in_play(game) if fold(one.name) == fold(words)]
    if mine is None or any(one.owner == mine.key for one in namesakes):
        return words
    if shared := next((one for one in namesakes if one.owner is None), None):
        maker = next(context.archive.forward(shared.key)).actor
        if maker.id != context.caller.actor.id:
            typed = to_type(f"{words} {amount}")
            raise Refusal(
                f"The party has {shared.name} {show_value(shared.value, shared.maximum)}, from "
                f"{maker.label}. For your own: `track my {typed}`. To change the party's: "
                f"`track party {typed}`"
            )
        return words
    others_have_it = any(one.owner and game.cast[one.owner].side is Side.PC for one in namesakes)
    return f"my {words}" if others_have_it or re.fullmatch(PERSONAL, fold(words)) else words


@Command(
    "track step",
    (_TRACK, _AMOUNT),
    "Step a track that exists; its name alone does too, as in “supply -1”",
    ("track step supply -1",),
    access=Access.OWN,
)
def step(context: Context, words: str, amount: str) -> TrackSet:
    """What `hp -4` stands for. In chat, any other word before a number may be another bot's."""
    if (known := find_track(context, words)) is None:
        if any(f" {fold(one.name)} " in f" {fold(words)} " for one in in_play(context.game)):
            raise Refusal(f"There is no track {quote(words)}. {_HOW}")
        if (first := fold(words.split()[0])) in context.game.macros.get(
            context.caller.actor.id, {}
        ):
            raise Refusal(f"A macro follows `roll`, as in `roll {first}`.")
        if context.game.tracks and fold(words.split()[0]) in ("heal", "damage", "hurt"):
            raise Refusal(f"No track has changed. {_HOW}")
        clocks = (one.name for one in context.game.clocks.values())
        if any(f" {fold(words)} " in f" {fold(name)} " for name in clocks):
            ticks = f" {amount}" if re.fullmatch(r"[-+][0-9]+", amount) else ""
            raise Refusal(f"That is a clock, which `tick {to_type(words)}{ticks}` moves.")
        if re.fullmatch(PERSONAL, fold(words)):
            raise Refusal(f"There is no track {quote(words)} yet. Make it: `track {words} 12/12`")
        meant = nearest(words.split()[0], context.command_words, cutoff=0.75)
        advice = f"Did you mean `{meant}`?" if meant else "`help` lists them."
        if context.game.tracks or context.game.clocks or " " not in words:
            advice += f" {no_such_track(context.game, words)}"
        raise Unknown(f"That is not a command. {advice}", near_miss=False)
    if not context.caller.may_play(context.game):
        raise Refusal("Only the `players` can do that, but you are welcome to look.")
    return _changed(context, known, amount)


def in_full(text: str, request: Request | None, venue: Venue) -> str | None:
    if request:
        return None
    words, amount = _split_name(Game(), text)
    is_step = amount[:1] and (not amount[0].isdigit() or " " not in amount)
    is_name = 0 < len(words.split()) < 6 and words[0].isalpha() and not BARE_DICE.match(words)
    return f"track step {text}" if is_name and is_step else None


@Command(
    "track show",
    (_TRACK.but(split=lambda _, rest: (after_colon(rest), "")),),
    "Show one track; its name alone does too",
    ("track show supply",),
    access=Access.LOOK,
)
def show(context: Context, words: str) -> Reply:
    if (known := find_track(context, words)) is None:
        raise Refusal(no_such_track(context.game, words))
    owner = context.game.cast[known.owner].name if known.owner else "The party"
    value = Role.ANSWER(show_value(known.value, known.maximum))
    return Reply([line(Role.NAME(owner), ": ", Role.TEXT(known.name), " ", value)])


def by_name_alone(text: str, game: Game) -> str | None:
    """`hp` or `Wren hp` shows a track. `Wren takes 2 damage` is told how to step one."""
    if not game.tracks or len(text) > MAX_NAME:
        return None
    words, names = text.rstrip("? "), {fold(one.name) for one in in_play(game)}
    if fold(words) in names or fold(words).removeprefix("my ") in names:
        return f"track show {words}"
    if any(fold(words).endswith(f" {name}") for name in names):
        named = owner_and_name(game, words)
        if named.has_owner and fold(named.name) in names:
            return f"track show {words}"
    if re.fullmatch(r"(?i).+ takes? \d+ damage", words):
        raise Unknown(f"No track has changed. {_HOW}", near_miss=True)
    return None


def _amount_and_label(text: str) -> tuple[str, str]:
    change = _CHANGE.fullmatch(" " + ascii_punctuation(text))
    return (change[1], text[change.start(2) - 1 :] if change[2] else "") if change else ("", "")


def _new_track(context: Context, words: str) -> Track:
    game = context.game
    owner, has_owner, name = owner_and_name(game, words, own_character(context))
    first = name.split()[0]
    if not has_owner and fold(first) == "my":
        raise Refusal("Say whom you play first, with `iam NAME`, or name the track's owner.")
    if not has_owner and " " in name and (meant := near_name(first, cast_by_name(game), 0.75)):
        raise Refusal(f"Did you mean {quote(meant)}? For the party's: `track party {name} 5`")
    if not has_owner and re.fullmatch(rf"(?i).+ ({PERSONAL})", name):
        raise Refusal(f"Nobody in the cast is {quote(first)}. `npc add` them first.")
    if fold(first) in context.command_words or BARE_DICE.match(name) or not name[0].isalpha():
        raise Refusal(
            f"{quote(first)} would be taken for a command or for dice. Choose another name."
        )
    if re.search(r"(?i) (max|min)(imum)?$", name):
        raise Refusal(
            "A track's ends go with its value: `track hp 12/20` or `track hp 2/10 min -6`"
        )
    if len(game.tracks) >= MAX_TRACKS:
        raise Refusal(f"A campaign can have {MAX_TRACKS} tracks. Make room: `track remove NAME`")
    within(name, _LONGEST_NAME, "A track's name")
    # The entry's id is a key that no track has had, not even one that was removed.
    return Track(context.ledger.last_id + 1, owner.key if owner else None, name, 0)


def _changed(context: Context, track: Track, text: str, *, is_new: bool = False) -> TrackSet:
    owner = _owner_name(context, track)
    amount, label = _amount_and_label(text)
    if not amount:
        raise Refusal(f"No track has changed. {_HOW}")
    _check_label(context, track, label)
    maximum, minimum, step, throw = track.maximum, track.minimum, None, None
    if amount[0] in "+-" and not is_new:
        if (step := whole_number(amount)) is None:
            throw = Roller(context.dice).roll(amount[1:])
            step = max(0, sum(throw.totals)) * (-1 if amount[0] == "-" else 1)
        value = max(minimum, min(track.value + step, LARGEST if maximum is None else maximum))
    else:
        given = _SET.fullmatch(amount)
        assert given
        value = int(given[1])
        maximum = int(given[2]) if given[2] else maximum
        minimum = int(given[3]) if given[3] else minimum
    kind = TrackAdded if is_new else TrackSet
    before = None if is_new else track.value
    event = kind(
        track.key,
        track.owner,
        owner,
        track.name,
        value,
        maximum,
        minimum,
        before,
        step,
        throw,
        label,
    )
    if not event.is_possible():
        top = f"{LARGEST:,}" if maximum is None else f"{min(maximum, LARGEST):,}"
        raise Refusal(
            f"That track runs from {minimum:,} to {top}. "
            f"To widen it: `track {track.name} 5/20 min -6`"
        )
    return event


def _check_label(context: Context, track: Track, label: str) -> None:
    """It is only a reason, so it must not look like more arithmetic, or like whose track it is."""
    if _MECHANICS.search(ascii_punctuation(label)):
        raise Refusal(f"{quote(label)} would change nothing. {_HOW}")
    name = re.sub(r"(?i)^(to|on|for) (the )?", "", label)
    for one in in_play(context.game) if label else ():
        owner = context.game.cast[one.owner].name if one.owner else "party"
        if one.key != track.key and one.name == track.name and matches(name, {owner: one}):
            raise Refusal(
                f"For that track, put the name first: `{name} {track.name} -1`. "
                f"For a reason, say `{track.name} -1 from {name}`."
            )


def _owner_name(context: Context, track: Track) -> str:
    if track.owner is None:
        return ""
    require_player(context, owner := context.game.cast[track.owner], "change their tracks")
    return owner.name


@Command(
    "track remove",
    (_TRACK.but(split=lambda _, rest: (after_colon(rest), "")),),
    "Stop keeping a track",
    ("track remove supply",),
    aliases=("track delete",),
)
def remove(context: Context, words: str) -> TrackRemoved:
    if (known := find_track(context, words)) is None:
        raise Refusal(no_such_track(context.game, words))
    return TrackRemoved(known.key, known.owner, _owner_name(context, known), known.name)
