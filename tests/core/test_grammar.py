import pytest

from talemill_core.catalogue import GRAMMAR
from talemill_core.kernel.context import Venue
from talemill_core.kernel.grammar import Unknown
from tests.support import ALICE, SETTING, Campaign


@pytest.mark.parametrize(
    ("line", "odds", "question"),
    [
        ("ask very likely: is Hagar here?", 2, "is Hagar here?"),
        ("  ASK   Very   Likely ：  Is it?  ", 2, "Is it?"),
        ("ask: is it locked?", 0, "is it locked?"),
        ("ask is it locked", 0, "is it locked"),
        ("ask -2: is it?", -2, "is it?"),
        ("ask −2: is it?", -2, "is it?"),
        ("ask +3 is it?", 3, "is it?"),
        ("ask Is it locked? (Very Unlikely)", -2, "Is it locked?"),
        ("ask is it locked (likely)?", 1, "is it locked?"),
        ("ask likely, isn’t it?", 1, "isn’t it?"),
        ("ask unlikely: so?", -1, "so?"),
        ("ask even: so?", 0, "so?"),
        ("ask fifty–fifty: so?", 0, "so?"),
        ("ask 50/50 is it?", 0, "is it?"),
        ("ask sure thing: so?", 3, "so?"),
        ("ask no way is it locked", -3, "is it locked"),
        ("ask no way out of here?", 0, "no way out of here?"),
        ("ask is it 3:00?", 0, "is it 3:00?"),
        ("ask the sign says this: keep out?", 0, "the sign says this: keep out?"),
        ("ask very likely does it say: run?", 2, "does it say: run?"),
        ("ask: likely: is it?", 1, "is it?"),
        ("ask: the riddle: easy?", 0, "the riddle: easy?"),
        ("ask Sven is here?", 0, "Sven is here?"),
        ("ask is he here (the prince)", 0, "is he here (the prince)"),
        ("ask: does he load the dice: yes or no?", 0, "does he load the dice: yes or no?"),
        ("ask is it dark? very unlikely", -2, "is it dark?"),
        ("ask is it dark? odds: -2", -2, "is it dark?"),
        ("ask so? odds: likely", 1, "so?"),
        ("ask is it dark? [likely].", 1, "is it dark?"),
        ("ask is it dark? I hope so", 0, "is it dark? I hope so"),
        ("ask: maybe he is here?", 0, "he is here?"),
        ("Is it dark? likely", 1, "Is it dark?"),
        ("Is it locked?", 0, "Is it locked?"),
        ("Is it locked? (no way)", -3, "Is it locked?"),
        ("very likely: is it?", 2, "is it?"),
        ("Help arrives?", 0, "Help arrives?"),
        ("Chaos reigns in town? (likely)", 1, "Chaos reigns in town?"),
        ("However hard, can he climb?", 0, "However hard, can he climb?"),
    ],
)
def test_ways_to_ask(line, odds, question):
    result = Campaign()(line)
    assert (result["odds"], result["question"]) == (odds, question)


@pytest.mark.parametrize(
    "line", ["Who is there?", "what's in it?", "HOW? (likely)", "open the box?"]
)
def test_open_questions(line):
    assert len(Campaign()(line)["meaning"]) == 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ask very likley: is it?", "very likely"),
        ("ask very likley is it?", "very likely"),
        ("ask is it? (very likley)", "very likely"),
        ("very likley: is it?", "very likely"),
        ("ask 75% is it?", "not odds"),
        ("ask likely there is a guard", "“likely:”"),
        ("ask is it? likley", "likely"),
        ("open: what? dice: 3 4", "no dice"),
        ("scene rename The Inn", "`edit`"),
        ("exploit edit Slew two big wolves", "Which exploit"),
        ("npc add Oda, Jory, Pell", "one name"),
        ("roll d6 and d8", "+"),
        ("roll 20", "`roll d20`"),
        ("edit 1: [[2d6]] guards", "rolls no dice"),
        ("another", "`rumor another`"),
        ("save", "no need"),
        ("I step onto the ferry.", "`note: …`"),
        ("exploit polish 1", "goes on with"),
        ("ask +4: is it?", "-3 to +3"),
        ("ask +4 is it?", "-3 to +3"),
        ("ask likely: is it? (unlikely)", "two odds"),
        ("ask", "ask very likely: "),
        ("ask very likely", "ask very likely:"),
        ("ask: is it? dice: 1 2 3", "5 dice"),
        ("ask: is it? dice: 1 2 3 4 7", "1 to 6"),
        ("ask: is it? dice: five fours", "1 to 6"),
        ("rumor check dice: 1 2 3", "slash"),
        ("rumor check dice: 1 / 3", "2 dice"),
        ("rumor check +1 dice: 1 2 / 3 11", "1 to 10"),
        ("rumor check +21", "20"),
        ("rumor check -1", "20"),
        ("rumor check " + "far, " * 21, "20"),
        ("rumor check +" + "9" * 5_000, "20"),
        ("aks is it so", "`ask`"),
        ("rumor chek", "`rumor check`"),
        ("npc", "add, rename"),
        ("rules dice d6", "`rules die`"),
        ("rules die d4", "d6 to d20"),
        ("rules cap 1", "Retire 1"),
        ("rules meaning wrods", "`rules meaning words`"),
        ("tikc moon 2", "`tick`"),
        ("rumor chek +2", "`rumor check`"),
        ("roll d6 dice: 4", "Real dice"),
        ("status now", "nothing after"),
        ("chaos 5", "0 to 4"),
        ("scene edn +1", "`scene end`"),
        ("scene end chaotc", "chaotic"),
        ("scene end +2", "chaotic"),
        ("npc note hagr: x", "Prince Hagar"),
        ("npc note strold: x", "`pc`"),
        ("npc add prince hagar", "already"),
        ("npc add Idraf", "`npc return`"),
        ("npc add " + "x" * 301, "300"),
        ("thread add " + "x" * 301, "300"),
        ("exploit add " + "x" * 301, "300"),
        ("note: " + "x" * 9_995, "10,000"),
        ("thread close escape", "closed already"),
        ("exploit giver 1: Hagor", "Prince Hagar"),
        ("exploit retire 3", "holds 2"),
        ("edit 99: x", "#14"),
        ("edit 14: x", "no note"),
        ("help rumr", "`help rumor"),
        ("catchup", "chat"),
    ],
)
def test_a_refusal_says_how_to_mend_the_line(line, words):
    assert words in Campaign(*SETTING).refusal(line)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("npc rename hagar King Hagar", "Prince Hagar is now King Hagar."),
        ("npc rename prince hagar to “King Hagar”", "Prince Hagar is now King Hagar."),
        ("npc note HAGAR is angry", "Of Prince Hagar: is angry"),
        ("npc note hágar: says: go", "Of Prince Hagar: says: go"),
        ("thread rename find eohric Save Eohric", "Find Eohric is now Save Eohric"),
        ("exploit giver wolves: hagar", "exploit 1: Prince Hagar"),
        ("exploit npc #2 Wren, idraf", "exploit 2: Wren and Idraf"),
        ("Rumour Check+2", "GM"),
        ("rumor check Saltmarsh", "Saltmarsh: They have"),
        ("exploit edit 1 to Slew a boar", "“Slew a boar”"),
        ("exploit edit 1 Said: no", "“Said: no”"),
        ("exploit npc 1: hagar and idraf", "exploit 1: Prince Hagar and Idraf"),
        ("pc qualities strold add Scarred", "Honorable, Hunter [+4], Scarred"),
        ("scene end: +1", "Scene 1 ends. Chaos rises"),
        ("scene end: we fled, +1", "Scene 1 ends: we fled. Chaos rises"),
        ("scene end, chaos +1", "Chaos rises"),
        ("npc add --help", "Add an NPC"),
        ("ask help", "most interesting"),
        ("help tables", "table import"),
        ("ask 50/50: what is in it?", "`open`"),
        ("=>so it goes", "Noted"),
    ],
)
def test_natural_phrasings(line, words):
    assert words in Campaign(*SETTING)(line).text


def test_an_ambiguous_name_lists_the_candidates_and_a_whole_name_wins():
    game = Campaign("npc add Prince Hagar", "npc add Prince Eohric")
    assert "“Prince Hagar” or “Prince Eohric”" in game.refusal("npc retire prince")
    game("npc add Prince")
    assert game("npc retire prince").text.startswith("Prince leaves")


def test_no_part_of_a_line_is_taken_for_something_else():
    game = Campaign("exploit add Slew a boar", "pc add Bram (Strong, Slow)", "scene 1: the ferry")
    game("exploit edit Slew a wild boar")
    status = game("status")
    assert (status["exploits"][0]["truth"], status["pcs"]) == ("Slew a wild boar", ["Bram"])
    assert game.game.scene.setup == "the ferry"


def test_a_thread_may_hold_a_colon():
    game = Campaign("thread add Quest: the bird")
    game("thread rename quest: the bird: Quest: the egg")
    assert game("status")["threads"] == ["Quest: the egg"]


def test_a_line_of_exactly_the_limit_is_played():
    assert Campaign()("note: " + "x" * 9_994)["id"] == 1


def test_control_characters_are_never_kept():
    game = Campaign("npc add \x1b[31mRed\x1b]0;title\x07\x00\u202e\ud800\x9b2J\tOne")
    assert game("status")["npcs"] == ["Red One"]


def test_a_bare_question_is_not_a_command_in_chat():
    assert "not a command" in Campaign().refusal("is it so?", ALICE)


@pytest.mark.parametrize(
    ("word", "near"),
    [("aks", True), ("rol", True), ("rumr", True), ("scnee", True), ("statuss", True)]
    + [(word, False) for word in ("seen", "tell", "poll", "vote", "quote", "stats", "8ball", "op")],
)
def test_near_misses(word, near):
    with pytest.raises(Unknown) as caught:
        GRAMMAR.parse(word, Venue.CHAT)
    assert caught.value.near_miss is near


def test_a_list_divides_only_outside_its_brackets():
    game = Campaign("pc add Wren: Hunter [+4, bow]; Sly (at night, mostly), Bold [, ,, Kind")
    assert game.game.cast[1].qualities == (
        "Hunter [+4, bow]",
        "Sly (at night, mostly)",
        "Bold [",
        "Kind",
    )
