"""The story's page, from the real daemon."""

import os
import re
import signal
import stat

import pytest

from tests.relay.conftest import HALL
from tests.servers.process import wait_for
from tests.servers.relay import irc_section

URL = "https://tales.example/ours"


class Site:
    def __init__(self, folder, make_relay, port, alice):
        self.folder, self._port, self._alice = folder, port, alice
        self.relay = make_relay()
        self.configure()

    def configure(self, campaign="saga", **settings):
        settings = {"publish_dir": self.folder, "publish_url": f"{URL}/"} | settings
        given = {key: value for key, value in settings.items() if value}
        self.relay.configure(irc=[irc_section(self._port, {HALL: campaign})], **given)

    def start(self):
        umask = os.umask(0o077)  # as under systemd
        self.relay.start()
        os.umask(umask)
        self._alice.await_bot(HALL)

    def reload(self, **settings):
        reloads = self.relay.log.count("reloaded")
        self.configure(**settings)
        self.relay.send_signal(signal.SIGHUP)
        self.relay.await_log("reloaded", reloads + 1)

    def page(self):
        link = self._alice.play(HALL, "!story")
        return self.folder / re.search(rf"{URL}/([0-9a-f]{{32}}\.html)#latest$", link)[1]


def showing(page, words):
    def read():
        text = page.read_text("utf-8") if page.exists() else ""
        assert not text or text.endswith("</html>\n")
        return words in text and text

    return wait_for(read, f"{words!r} on the page")


@pytest.fixture
def site(tmp_path, make_relay, ngircd, alice):
    return Site(tmp_path / "www", make_relay, ngircd.port, alice)


@pytest.fixture
def page(site, alice):
    site.start()
    for line in ("!scene: The gate", "!note: Rudeword", "!note: It rains."):
        alice.play(HALL, line)
    showing(page := site.page(), "It rains.")
    return page


def test_it_is_off_until_set(relay, alice):
    assert "publish_dir" in alice.play(HALL, "!story")
    assert list(relay.data_dir.parent.rglob("*.html")) == []


def test_on_irc_export_points_to_the_page(site, alice):
    site.start()
    assert "!story" in alice.play(HALL, "!export html")
    assert "only in the terminal" in alice.play(HALL, "!export html secrets")


def test_a_long_catchup_points_to_both(site, alice):
    site.start()
    site.relay.terminal("saga", *["roll d6"] * 30)
    alice.say(HALL, "!catchup")
    assert re.search("!story.*!export html", alice.hear("alice", "For all of it"))


def test_the_page_follows_play_and_holds_no_secret(site, page, alice):
    alice.say(HALL, "!secret note: The butler did it.")
    alice.hear("alice", "butler")
    site.relay.terminal("saga", "scene: The cellar")
    text = showing(page, "The cellar")
    assert "butler" not in text
    assert '<div id="latest"></div>\n<section class="scene" id="scene-2">' in text
    assert 'content="noindex"' in text
    assert [stat.S_IMODE(one.stat().st_mode) for one in (site.folder, page)] == [0o711, 0o644]


def test_a_purge_at_the_terminal_reaches_it(site, page):
    site.relay.terminal("saga", "purge 2", "note: Later.")
    assert "Rudeword" not in showing(page, "Later.")
    wait_for(lambda: list(site.folder.iterdir()) == [page], "the drafts to go")


def test_the_link_outlasts_a_restart_and_a_purge_meanwhile_reaches_it(site, page):
    site.relay.stop()
    site.relay.terminal("saga", "purge 2")
    site.start()
    assert site.page() == page
    assert "Rudeword" not in showing(page, "It rains.")


def test_a_campaign_that_is_put_aside_keeps_its_page_until_a_purge(site, page):
    site.reload(campaign="other")
    (other,) = wait_for(lambda: set(site.folder.glob("*.html")) - {page}, "the other's page")
    site.relay.terminal("saga", "note: On my own.")
    site.relay.terminal("other", "note: Anew.")
    showing(other, "Anew.")
    assert "On my own." not in showing(page, "Rudeword")
    site.relay.terminal("saga", "purge 2")
    wait_for(lambda: not page.exists(), "the page to go")


def test_a_new_key_or_folder_moves_the_page_and_no_folder_takes_it_down(site, page):
    site.relay.stop()
    (site.relay.data_dir / "relay" / ".story-key").unlink()
    site.start()
    showing(moved := site.page(), "It rains.")
    assert not page.exists()
    site.folder = site.folder.with_name("elsewhere")
    site.reload()
    showing(site.folder / moved.name, "It rains.")
    assert not moved.exists()
    site.reload(publish_dir="", publish_url="")
    wait_for(lambda: not list(site.folder.iterdir()), "the page to go")


def test_a_folder_that_cant_be_written_is_reported_and_stops_no_play(site, alice):
    site.folder.write_text("a file in the way")
    assert "FAIL story pages" in site.relay.check().stdout
    site.start()
    site.relay.await_log("can't write its story page")
    assert "can't write" in alice.play(HALL, "!story")
    alice.play(HALL, "!note: It rains.")
    assert site.relay.log.count("can't write its story page") == 1
    site.folder.unlink()
    showing(site.page(), "It rains.")
    assert "ok   story pages" in site.relay.check().stdout


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"publish_url": ""}, "go together"),
        ({"publish_url": "tales.example"}, "publish_url must be"),
        ({"publish_dir": "."}, "holds this config"),
        ({"publish_dir": "data"}, "own files"),
        ({"publish_dir": "data/campaigns"}, "own files"),
    ],
)
def test_a_mistake_in_the_config_is_explained(site, settings, advice):
    site.configure(**settings)
    done = site.relay.check()
    assert (done.returncode, advice in done.stderr) == (1, True)
