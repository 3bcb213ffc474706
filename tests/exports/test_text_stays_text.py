"""Whatever a player writes, wherever it goes, the document has the structure that a word gives."""

import re
from functools import lru_cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talemill_core.dice.throw import Handful, Throw
from talemill_core.features.cast.events import CharacterAdded, CharacterNoted, CharacterRenamed
from talemill_core.features.group.recording import Posted
from talemill_core.features.journal.notes import Interpreted, Noted
from talemill_core.features.oracle.fate import Answer
from talemill_core.features.oracle.fate_roll import FateRoll
from talemill_core.features.oracle.questions import Asked, Opened
from talemill_core.features.rolls.events import Rolled
from talemill_core.features.rumors.check_events import RumorChecked
from talemill_core.features.rumors.exploits import ExploitAdded, ExploitLinked
from talemill_core.features.rumors.retelling_events import Cause, Retold
from talemill_core.features.scenes.events import ChaosSet, SceneEnded, SceneOutcome, SceneStarted
from talemill_core.features.table_rolls import Drawn
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.event import Actor
from talemill_core.kernel.game import Distortion, Side
from talemill_core.kernel.journal_events import Undone
from talemill_core.tables.drawing import Draw
from talemill_core.text.strings import tidy
from tests.exports.tale import FORMS, Document, export_events, fenced

SYNTAX = [
    *("<script>alert(1)</script>", '"><img src=x>', "</title>", "<!--", "{{ 7 * 7 }}", "&amp;"),
    *("[a](b)", "![a](b)", "[a]: b", "<http://a.example>", "[^1]", "&#42;", "\\", "a\\"),
    *("# a", "a #", "- a", "+ a", "* a", "1. a", "2) a", "> a", "    a", "\ta", "===", "---"),
    *("***", "*a*", "_a_", "**", "~~a~~", "`a`", "`", "```", "~~~", "a|b", "-|-", ":-:", "!"),
    *("### S9 *a*", "S9 *a*", "T1-S2", "d: 6 -> Yes", "tbl: a", "gen: a", "? a", "@ a", "=> a"),
    *("[N:Fake]", "[#N:Fake]", "a] [Thread:Fake|Open]", ") (note: a", 'PC (a): "b"', "\\---"),
    *("a\x1b[31m", "a\x00\x07", "a\u202eb", "a\rb", "a\u2028# b", "a\x85- b", "a\xa0"),
]
ROLL = FateRoll(0, 0, (2, 4, 6, 4, 1), Answer.YES, None, False)
NOTATION = re.compile(
    r"->|=>|```|\\?\[#?[A-Za-z]+:|\((?:note|retcon):|\b(?:d|tbl|gen):"
    r"|^(?:#+ )?(?:[ST][0-9]|\\?[?@]|PC \(|\\---)",
    re.MULTILINE,
)


# Every case is compared with the same few harmless exports.
parsed = lru_cache(Document)


@lru_cache
def everywhere(text, form, story):
    lines = f"{text}\n{text}\n\n{text}"
    throw = Throw("1d6", text, (3,), ((Handful((3,), "k"),),))
    events = [
        CharacterAdded(1, text, Side.PC, (text, text)),
        CharacterRenamed(1, text, text),
        CharacterNoted(1, text, text),
        ThreadAdded(1, text),
        SceneStarted(1, text, SceneOutcome.EXPECTED, ROLL),
        Noted(lines, (throw,)),
        Opened(text, (text, text)),
        Interpreted(lines),
        Posted(lines),
        Posted(lines, is_action=True),
        Asked(text, ROLL),
        Rolled(throw),
        Drawn(Draw(text, "d6", 3, text)),
        ExploitAdded(1, 1, text),
        ExploitLinked(1, 1, True, (1,), (text,)),
        RumorChecked((1,), (2,), False, (text,), text, None, Distortion.NONE, None),
        Retold(1, 1, Cause.OVERRIDE, text, place=text),
        SceneEnded(1, text, ChaosSet(0, 1)),
        Noted(lines),
        Undone(19, text),
    ]
    actor = Actor("id", text, text, text)
    return export_events(form, events, actor=actor, title=text, story=story)


def shape(form, source):
    elements = parsed(form, source).elements
    if form == "html":
        return [(tag, attrs) for tag, attrs in elements if "roomy" not in attrs.get("class", "")]
    return [tag for tag, _ in elements]


def assert_stays_text(text, form, story):
    source, harmless = (everywhere(words, form, story) for words in (text, "Quux"))
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202e]", source)
    assert shape(form, source) == shape(form, harmless)
    if form == "lonelog":
        assert NOTATION.findall(source) == NOTATION.findall(harmless)
        tags = [
            [re.sub(r"[^\[\]|]", "", one.partition("]")[0]) for one in fenced(log) if one[0] == "["]
            for log in (source, harmless)
        ]
        assert tags[0] == tags[1]
    else:
        expected = parsed(form, harmless).text.replace("Quux", tidy(text))
        assert bare(parsed(form, source).text) == bare(expected)


def bare(text):
    """Without what depends on how a sentence ends: spaces, stops and dashes."""
    return re.sub(r"[ .—]", "", text)


@pytest.mark.parametrize("text", SYNTAX)
def test_syntax_stays_text(text, form, story):
    assert_stays_text(text, form, story)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*SYNTAX, " "]), min_size=2, max_size=3).map("".join).filter(tidy),
    st.sampled_from(FORMS),
    st.booleans(),
)
def test_syntax_run_together_stays_text(text, form, story):
    assert_stays_text(text, form, story)


def test_bare_addresses_are_broken_for_renderers_that_link_them():
    source = export_events("markdown", [Noted("https://a.example www.a.example")])
    assert r"https\://a.example www\.a.example" in source


def test_ordinary_prose_needs_no_escapes(form):
    prose = "She said: well-met (at last), 2 + 2 = 4, 50% sure. Was it d20?"
    assert prose in export_events(form, [Noted(prose), Interpreted(prose)])
