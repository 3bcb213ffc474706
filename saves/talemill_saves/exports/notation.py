"""A passage as lines of Lonelog's notation."""

import re
from collections.abc import Iterable

from talemill_core.dice.throw import Throw
from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.group.secrets import Secret
from talemill_core.features.journal.notes import Noted
from talemill_core.features.oracle.fate import ODDS
from talemill_core.features.oracle.fate_roll import FateRoll
from talemill_core.features.oracle.meanings import show_meaning
from talemill_core.features.oracle.questions import Asked, Opened
from talemill_core.features.oracle.twists import Twisted
from talemill_core.features.rolls import Rolled
from talemill_core.features.rumors.checks import RumorChecked
from talemill_core.features.rumors.spreading import Summoned
from talemill_core.features.scenes import ChaosSet, SceneStarted
from talemill_core.features.table_rolls import Drawn
from talemill_core.features.threads import ThreadAdded, ThreadMoved
from talemill_core.kernel.event import Event
from talemill_core.kernel.game import Side
from talemill_core.text.reply import Line, Role, plain
from talemill_core.text.strings import tidy
from talemill_saves.exports import story
from talemill_saves.exports.book import Kind, Passage

# What a colon turns into a tag, a meta note, a roll or a table's result.
_KEYWORD = re.compile(
    r"(\[ ?#?[a-z]+|\( ?[a-z]+(?: rule)?|(?<![\w'’])(?:d|tbl|gen))( ?):", re.IGNORECASE
)
_SYMBOLS = {"->": "→", "=>": "⇒", "```": "ˋˋˋ"}
_IN_A_TAG = str.maketrans("[]|", "［］｜")
_IN_A_SPEAKER = str.maketrans("()", "（）")
_TAGS = {Side.PC: "PC", Side.NPC: "N"}


def defused(text: str) -> str:
    """On one line, and with nothing that is notation."""
    text = _KEYWORD.sub(r"\1\2：", tidy(text))
    for symbol, look_alike in _SYMBOLS.items():
        text = text.replace(symbol, look_alike)
    return text


def notate(passage: Passage, is_story: bool) -> list[str]:
    """Of a note, only its dice: the words are prose."""
    event = passage.events[-1]
    if passage.kind is Kind.VOID:
        return _meta("retcon", passage.lines)
    if isinstance(event, Noted):
        return _words(passage) + ([] if is_story else list(map(_roll, event.throws)))
    notation = _in_story if is_story else _in_full
    return [written for event in passage.events for written in notation(event)]


def _words(passage: Passage) -> list[str]:
    texts = [text for told in passage.lines if (text := tidy(plain(told)))]
    match passage.kind:
        case Kind.PROSE:
            return []
        case Kind.POST:
            who = defused(passage.speaker.translate(_IN_A_SPEAKER))
            return [f'PC ({who}): "{defused(text)}"' for text in texts]
        case Kind.ACTION:
            return [f"@ {defused(f'{passage.speaker} {text}')}" for text in texts]
        case _:
            return _consequences(passage.lines)


def _in_story(event: Event) -> list[str]:
    match event:
        case Asked():
            return [f"? {defused(event.question)}", f"-> {_answer(event.roll)}"]
        case Opened():
            return [f"? {defused(event.question)}"]
        case SceneStarted():
            return _consequences(story.departure(event))
        case Summoned():
            return _consequences(story.tell(event)) + _tags(event.patron) + _tags(event.thread)
        case _:
            return _tags(event) or _consequences(story.tell(event))


def _in_full(event: Event) -> list[str]:
    match event:
        case Secret(hidden, shown=True) if hidden:
            return ["(note: rolled in secret)", *_in_full(hidden)]
        case Secret() | ChaosSet():
            return _meta("note", event.tell())
        case Rolled(throw):
            return [_roll(throw)]
        case Drawn(draw):
            source = defused(f"{draw.table} {draw.notation}={draw.roll}")
            return [f'tbl: {source} -> "{defused(draw.result)}"']
        case Summoned():
            return _in_story(event)
        case _ if event.housekeeping:
            return _meta("note", event.tell())
        case _:
            return _oracle(event) or _tags(event) or _consequences(event.tell())


def _oracle(event: Event) -> list[str]:
    match event:
        case Asked(question, roll):
            answer = f"-> {_answer(roll)} ({_text(roll.show_dice())})"
            return [f"? {defused(question)} ({ODDS[roll.odds]})", answer, *_twist(roll)]
        case Opened(question, meaning):
            asked = [f"? {defused(question)}"] if question else []
            return [*asked, f"gen: Meaning -> {_text(show_meaning(meaning))}"]
        case SceneStarted(roll=roll):
            check = f"d: Scene check {_text(roll.show_dice())} -> {event.verdict.text.capitalize()}"
            return [check, *_twist(roll)]
        case Twisted(twist):
            return [f"gen: Twist -> {_text(twist.tell()[1:])}"]
        case RumorChecked():
            check = f"d: Reputation {_text(event.show_dice())} -> {_text(event.verdict)}"
            return [check, *_consequences(event.consequence())]
        case _:
            return []


def _tags(event: Event) -> list[str]:
    match event:
        case CharacterAdded():
            return [_tag(_TAGS[event.side], event.name, *event.qualities)]
        case ThreadAdded():
            return [_tag("Thread", event.name, "Open")]
        case ThreadMoved():
            return [_tag("Thread", event.name, "Open" if event.is_open else "Closed")]
        case _:
            return []


def _tag(kind: str, *fields: str) -> str:
    return f"[{kind}:{'|'.join(defused(field.translate(_IN_A_TAG)) for field in fields)}]"


def _answer(roll: FateRoll) -> str:
    words = roll.answer.words.capitalize()
    return f"{words}..." if "," in words else words


def _twist(roll: FateRoll) -> list[str]:
    return _oracle(Twisted(roll.twist)) if roll.twist else []


def _roll(throw: Throw) -> str:
    """A throw's own line has the result first, where Lonelog has it last."""
    spans = [span for told in throw.tell() for span in told]
    result = tuple(span for span in spans if span.role is Role.ANSWER)
    rest = tuple(span for span in spans if span.role is not Role.ANSWER)
    return f"d: {_text(rest).removeprefix('· ')} -> {_text(result)}"


def _consequences(lines: Iterable[Line]) -> list[str]:
    return [f"=> {text}" for text in map(_text, lines) if text]


def _meta(kind: str, lines: Iterable[Line]) -> list[str]:
    return [f"({kind}: {text})" for text in map(_text, lines) if text]


def _text(spans: Line) -> str:
    return defused(plain(spans))
