"""Backups, exports, links and odd names, through the real program."""

import json
import os
import stat

import pytest

COPIES = ["campaign backup out --force", "export json out --force", "export html out --force"]


@pytest.mark.parametrize("line", [*COPIES, "campaign check", "campaign repair"])
def test_no_copy_or_check_creates_a_campaign(talemill, line):
    done = talemill.run("-c", "ravenhall", line)
    assert (done.returncode, b"--data-dir" in done.stdout) == (1, True)
    assert list(talemill.folder.iterdir()) == []


def test_an_empty_campaign_replaces_nothing(talemill):
    talemill.ok("campaign new full", "note: one", "campaign new empty", "campaign backup nothing")
    (talemill.folder / "out").write_text("a good backup")
    for line in (
        *COPIES,
        "campaign rename full --force",
        "campaign import nothing as full --force",
    ):
        assert "empty" in talemill.refusal(line)
    assert (talemill.folder / "out").read_text() == "a good backup"
    assert len(talemill.ok("log", flags=["-c", "full"])["entries"]) == 1


def test_a_campaign_that_has_lost_entries_replaces_no_backup(talemill):
    talemill.ok(*["note: one of several"] * 9, "campaign backup out")
    good = (talemill.folder / "out").read_bytes()
    (talemill.data / "campaigns" / "game.msgpack").write_bytes(good[:-200] + bytes(200))
    assert "may hold what is lost" in talemill.refusal("campaign backup out --force")
    assert (talemill.folder / "out").read_bytes() == good
    assert talemill.ok("campaign import out as game --force", "note: on")["id"] == 10


@pytest.fixture
def link(talemill):
    talemill.ok("note: one", "campaign backup one.msgpack", "note: two")
    link, target = talemill.data / "campaigns" / "game.msgpack", talemill.folder / "usb" / "game"
    target.parent.mkdir()
    link.symlink_to(link.rename(target))
    return link


def test_a_link_is_left_alone_while_its_file_is_away(talemill, link):
    away = link.resolve().parent.rename(talemill.folder / "unplugged")
    lines = ["status", "note: three", "campaign backup out", "campaign check", "campaign rename x"]
    for line in (*lines, "campaign import one.msgpack as game --force"):
        assert "not there now" in talemill.refusal(line)
    assert "exists" in talemill.refusal("campaign new game")
    assert "not there now" in talemill.ok("campaign list")["text"]
    away.rename(talemill.folder / "usb")
    assert (talemill.ok("note: three")["id"], link.is_symlink()) == (3, True)


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        (["campaign import one.msgpack as game --force"], "one"),
        (["campaign new other", "note: new", "campaign rename game --force"], "new"),
        (["purge 1"], "Purged the words of #1."),
    ],
)
def test_a_link_stays_a_link_when_its_campaign_is_replaced(talemill, link, lines, last):
    assert talemill.ok(*lines, "log")["entries"][-1]["text"] == last
    assert link.is_symlink()


def test_odd_files_among_the_campaigns_block_nothing(talemill):
    talemill.ok("note: one")
    folder = talemill.data / "campaigns"
    for name in ("what?", "-x", "con", os.fsdecode(b"\xff"), "line\nbreak"):
        (folder / f"{name}.msgpack").write_bytes((folder / "game.msgpack").read_bytes())
    (folder / "folder.msgpack").mkdir()
    (folder / "loop.msgpack").symlink_to("loop.msgpack")
    assert "what?" in talemill.ok(*COPIES, "campaign list")["campaigns"]
    talemill.ok("campaign open what?", "campaign rename What")


@pytest.mark.parametrize(
    "path", ["tables/library.json", "campaigns/new.msgpack", "history", "relay.toml", "../alias"]
)
def test_an_export_never_lands_on_talemills_own_files(talemill, path):
    (talemill.folder / "weather.txt").write_text("Rain\nFog\n")
    (talemill.folder / "alias").symlink_to(talemill.data / "tables" / "library.json")
    talemill.ok("note: one", "table import weather.txt")
    assert "own files" in talemill.refusal(f"export json data/{path} --force")
    assert talemill.ok("export json data/beside.json", "tables")["tables"] == ["weather"]


@pytest.mark.parametrize(
    ("form", "before", "after"), [("html", 0o600, 0o600), ("json", 0o644, 0o600)]
)
def test_an_export_never_opens_up_the_file_that_it_replaces(talemill, form, before, after):
    (out := talemill.folder / "out").touch()
    out.chmod(before)
    talemill.ok("note: one", f"export {form} out --force")
    assert stat.S_IMODE(out.stat().st_mode) == after


def test_a_name_means_one_campaign_however_many_suffixes_it_has(talemill):
    talemill.ok("campaign new a.msgpack.msgpack", "note: one")
    assert talemill.ok("note: two")["id"] == 2
    folder = talemill.data / "campaigns"
    (folder / "b.msgpack.msgpack").write_bytes((folder / "a.msgpack").read_bytes())
    talemill.ok("campaign open b.msgpack")
    assert talemill.ok("note: three")["id"] == 3
    assert talemill.ok("campaign list")["campaigns"] == ["a", "b.msgpack"]


@pytest.mark.parametrize(
    "text", ["the sign says -c marks the spot", "use --json or --seed 4 there", "it ends in -c"]
)
def test_a_flag_inside_a_players_text_is_text(talemill, text):
    talemill.run("note:", *text.split())
    assert talemill.ok("log")["entries"][0]["text"] == text
    assert talemill.ok("campaign list")["campaigns"] == ["game"]


def test_a_closing_flag_after_text_starts_no_campaign(talemill):
    talemill.ok("campaign new saga", "campaign new other")
    done = talemill.run("note:", "the", "sign", "says", "-c", "marks")
    assert (done.returncode, b"in quotes" in done.stderr) == (2, True)
    assert json.loads(talemill.run("note:", "hi", "-c", "saga", "--json").stdout)["id"] == 1
    assert json.loads(talemill.run("ask", "--json", "-c", "saga", "is it?").stdout)["id"] == 2
