"""Starting and ending scenes, and setting chaos."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random

from talemill_core.features.inventing.words import options
from talemill_core.features.oracle.fate_roll import roll_fate
from talemill_core.features.oracle.odds_words import starts_with_odds
from talemill_core.features.scenes.events import ChaosSet, SceneEnded, SceneOutcome, SceneStarted
from talemill_core.kernel.arguments import PROSE, REAL_DICE, Argument, ArgumentKind, choices
from talemill_core.kernel.command import Access, Command, Request
from talemill_core.kernel.context import Context, Venue
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import MAX_CHAOS, Game
from talemill_core.kernel.pages import oldest_first
from talemill_core.text.errors import Refusal
from talemill_core.text.parsing import (
    after_colon,
    around_colon,
    needed,
    scene_span,
    whole_number,
)
from talemill_core.text.patterns import Regex
from talemill_core.text.reply import Line, Reply, Role, line, prose
from talemill_core.text.strings import ascii_punctuation, brief, fold, nearest, quote, shorten

_SHIFTS = {"": 0, "same": 0, "chaotic": 1, "up": 1, "controlled": -1, "down": -1}
_SHIFTS |= {"in control": -1, "out of control": 1, "kept control": -1, "we kept control": -1}
_SHIFTS |= {"out of hand": 1, "things got out of hand": 1}
_NOT_A_SETUP = Regex(r"list|status|help|show|summary|undo|(rename|edit)\b.*")
_SUMMARY_AND_SHIFT = Regex(
    r"(.*[^ ,])(?<! to)(?<! at)(?<! by)(?<! is)(?<! of)[ ,]{1,3}\(?(?:chaos )?([+-]1)\)?\.?"
)
_MISTYPED_END = Regex(r"(edn|ned|en|ed|emd|ends|endd|close|done|over)( \S{1,2}| c\w+)?(:.*)?")


def _split_setup(game: Game, rest: str) -> tuple[str, str]:
    if _MISTYPED_END.fullmatch(fold(rest)):
        raise Refusal(f"Did you mean `scene end`? To start a scene, say `scene: {rest}`.")
    if _NOT_A_SETUP.fullmatch(fold(rest)):
        raise Refusal("`scenes` lists them, and `edit` rewords one. To start one: `scene: SETUP`")
    if after_colon(rest) == rest and starts_with_odds(rest):
        raise Refusal("A scene is always tested at 50/50, so it takes no odds: `scene: SETUP`")
    numbered = re.fullmatch(r"#?([0-9]{1,9}) ?(?::(?![0-9])| -|\.) ?(.*)", ascii_punctuation(rest))
    if numbered and int(numbered[1]) != game.scene.number + 1:
        raise Refusal(
            f"The next scene is number {game.scene.number + 1}. Start it with `scene: SETUP`, or "
            f"read an old one: `log scene {numbered[1]}`"
        )
    return rest[numbered.start(2) :] if numbered else after_colon(rest), ""


@Command(
    "scene",
    (
        Argument("SETUP", ArgumentKind.PROSE, _split_setup, optional=True, after_colon=True),
        REAL_DICE,
    ),
    "Start a scene, and find out whether it goes as you imagine",
    ("scene: Strold returns to Ravenhall", "scene: a night in the marsh dice: 1 5 5 6 4"),
    detail="Any Yes is the scene you expected, any No alters it, and a twist interrupts it with a "
    "new one. A scene that is still running ends first, with chaos unchanged.",
    aliases=("scene start", "new scene", "next scene"),
)
def start_scene(context: Context, setup: str, real_dice: str | None) -> list[Event]:
    scene = context.game.scene
    needed(setup or real_dice or "", "scene: Strold returns to Ravenhall")
    roll = roll_fate(context, 0, real_dice)
    imagined = SceneOutcome.EXPECTED if roll.answer.is_yes else SceneOutcome.ALTERED
    outcome = SceneOutcome.INTERRUPT if roll.twist else imagined
    alteration = ""
    if outcome is SceneOutcome.ALTERED:  # by the dice that fell, so that Epic rolls no others
        alteration = Random(f"{scene.number} {roll.dice}").choice(options("any", "alteration"))
    started = SceneStarted(scene.number + 1, setup, outcome, roll, alteration)
    if scene.running:
        return [SceneEnded(scene.number, "", _step(context.game, 0), implied=True), started]
    return [started]


def _split_shift(game: Game, rest: str) -> tuple[str, str]:
    rest = re.sub(r"(?i)^[, ]*(chaos (?=.))?", "", rest)
    word, summary = around_colon(rest)
    if _shift(word) is None:
        word, _, summary = rest.partition(" ")
        is_slip = whole_number(word) is not None or nearest(word, _SHIFTS, 0.75) or ":" in rest
        if _shift(word) is None and summary and not is_slip:
            word, summary = "", rest
    if not word and _shift(alone := fold(summary).removeprefix("chaos ")) is not None:
        word, summary = alone, ""
    elif not word and (late := _SUMMARY_AND_SHIFT.fullmatch(ascii_punctuation(summary))):
        word, summary = late[2], summary[: late.end(1)]
    return word, summary


def _read_shift(context: Context, word: str) -> int:
    if (shift := _shift(word)) is None:
        raise Refusal(
            f"A scene moves chaos by +1 (chaotic), -1 (controlled) or 0, not {quote(word)}. "
            "A summary follows a colon: `scene end +1: SUMMARY`."
        )
    return shift


_SHIFT_WORDS = choices(chaotic="chaos +1", controlled="chaos -1", same="chaos stays")


@Command(
    "scene end",
    (
        Argument(
            "+1|-1|0", ArgumentKind.WORD, _split_shift, _read_shift, _SHIFT_WORDS, optional=True
        ),
        PROSE.but(label="SUMMARY", optional=True, after_colon=True),
    ),
    "End the scene, and move chaos",
    ("scene end +1", "scene end controlled: Strold slips away unseen", "scene end"),
    detail="Chaos rises (+1, or chaotic) if events ran away from the player characters, and falls "
    "(-1, or controlled) if they were in control. Left out, it stays.",
    aliases=("end scene",),
)
def end_scene(context: Context, shift: int | None, summary: str) -> SceneEnded:
    scene = context.game.scene
    if not scene.running:
        raise Refusal("No scene is running. Start one: `scene: SETUP`.")
    return SceneEnded(scene.number, summary, _step(context.game, shift or 0))


@Command("chaos", (), "Show the chaos factor", ("chaos",), access=Access.LOOK)
def show_chaos(context: Context) -> Reply:
    chaos = context.game.chaos
    return Reply([prose(f"Chaos is {chaos}, of {MAX_CHAOS}.")], {"chaos": chaos})


@Command(
    "chaos",
    (Argument("LEVEL|+1|-1", ArgumentKind.WORD),),
    "Set the chaos factor, or step it",
    ("chaos 2", "chaos +1"),
    detail="Chaos runs from 0 to 4. It leans every question toward Yes, and brings more twists.",
)
def set_chaos(context: Context, word: str) -> ChaosSet:
    number = whole_number(word)
    if number is None:
        if fold(word) in ("up", "down"):
            return _step(context.game, _SHIFTS[fold(word)])
    elif ascii_punctuation(word[0]) in "+-":
        return _step(context.game, number)
    elif 0 <= number <= MAX_CHAOS:
        return ChaosSet(context.game.chaos, number)
    raise Refusal(f"Chaos runs from 0 to {MAX_CHAOS}: say `chaos 2`, or step it with `chaos +1`.")


def _shift(word: str) -> int | None:
    number = whole_number(word)
    return number if number in (-1, 0, 1) else _SHIFTS.get(fold(word))


def _step(game: Game, shift: int) -> ChaosSet:
    after = min(max(game.chaos + shift, 0), MAX_CHAOS)
    return ChaosSet(game.chaos, after, stopped=after != game.chaos + shift)


@Command("scenes", (), "List the scenes", ("scenes",), aliases=("scene list",), access=Access.LOOK)
def list_scenes(context: Context) -> Reply:
    if not context.game.scene.number:
        return Reply([prose("No scene yet. Start one: `scene: SETUP`.")], {"scenes": []})

    def scenes() -> Iterator[tuple[SceneStarted, str]]:
        standing = (page for page in oldest_first(context.archive) if page.stands)
        yield from with_summaries(event for page in standing for event in page.entry.events)

    heading = prose("The scenes. To read one: `log scene NUMBER`", Role.HEADING)
    fields = ({"number": one.number, "setup": one.setup, "summary": end} for one, end in scenes())
    return Reply(chain([heading], (show_scene(*pair) for pair in scenes())), {"scenes": fields})


def with_summaries(events: Iterable[Event]) -> Iterator[tuple[SceneStarted, str]]:
    started, summary = None, ""
    for event in events:
        if isinstance(event, SceneEnded):
            summary = event.summary
        elif isinstance(event, SceneStarted):
            if started:
                yield started, summary
            started, summary = event, ""
    if started:
        yield started, summary


def show_scene(started: SceneStarted, summary: str) -> Line:
    return line(
        f"{started.number}. ",
        Role.TEXT(shorten(started.setup, 80)),
        Role.FAINT(f" ({started.verdict.text})") if started.outcome else "",
        Role.TEXT(f" → {brief(summary)}") if summary else "",
    )


def in_full(text: str, request: Request | None, venue: Venue) -> str | None:
    """`scene 12` reads that scene, and must not start one called 12."""
    return f"log {text}" if scene_span(text) else None
