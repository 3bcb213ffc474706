"""Making, stepping and removing tracks."""

import re
from collections.abc import Iterator

from talemill_core.dice.rolling import Roller
from talemill_core.features.cast.names import cast_by_name, complete_cast, require_player
from talemill_core.features.tracks.events import (
    LARGEST,
    TrackAdded,
    TrackRemoved,
    TrackSet,
    show_value,
)
from talemill_core.features.tracks.names import find_track, in_play, no_such_track, owner_and_name
from talemill_core.kernel.arguments import Argument, ArgumentKind, Choice
from talemill_core.kernel.command import Access, Command, Request
from talemill_core.kernel.context import CompletionContext, Context, Venue
from talemill_core.kernel.game import Game, Track
from talemill_core.kernel.grammar import BARE_DICE, Unknown
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import after_colon, matches, near_name, whole_number
from talemill_core.text.patterns import Regex
from talemill_core.text.strings import MAX_NAME, ascii_punctuation, fold, nearest, quote, within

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
    "party's, and a known one is your own character's or the only one of that name.",
    aliases=("track add", "track set"),
)
def track(context: Context, words: str, amount: str) -> TrackSet:
    known = find_track(context, words)
    if known and amount:
        return _changed(context, known, amount)
    given = _SET.fullmatch(_amount_and_label(amount)[0])
    if not given or (amount.startswith("-") and not given[3]):
        if amount:
            raise Refusal(no_such_track(context.game, words))
        raise Refusal("End with a number, as in `track Wren hp 12/12`. `sheet` shows the tracks.")
    return _changed(context, _new_track(context, words), amount, is_new=True)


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


def _amount_and_label(text: str) -> tuple[str, str]:
    change = _CHANGE.fullmatch(" " + ascii_punctuation(text))
    return (change[1], text[change.start(2) - 1 :] if change[2] else "") if change else ("", "")


def _new_track(context: Context, words: str) -> Track:
    game = context.game
    owner, has_owner, name = owner_and_name(game, words)
    first = name.split()[0]
    if not has_owner and " " in name and (meant := near_name(first, cast_by_name(game), 0.75)):
        raise Refusal(f"Did you mean {quote(meant)}? For the party's: `track party {name} 5`")
    if not has_owner and re.fullmatch(r"(?i).+ (hp|health|wounds|hit points)", name):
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
