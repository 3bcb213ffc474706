"""`export` in a room, on a Synapse that takes files."""

import http.client
from base64 import urlsafe_b64decode
from contextlib import closing
from hashlib import sha256

import pytest
from Crypto.Cipher import AES

from tests.matrix.support import answers, await_nothing_owed
from tests.servers.matrix import Synapse


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    server = Synapse(
        tmp_path_factory.mktemp("synapse"), enable_media_repo=True, max_upload_size="200K"
    )
    try:
        yield server.start()
    finally:
        server.kill()


def download(person, address):
    path = f"/_matrix/client/v1/media/download/{address.removeprefix('mxc://')}"
    with closing(http.client.HTTPConnection("127.0.0.1", person.server.port)) as link:
        link.request("GET", path, headers={"Authorization": f"Bearer {person.token}"})
        response = link.getresponse()
        return response.read(), str(response.headers)


def opened(person, content):
    """As the spec has a client do it, with none of the relay's code."""
    if "url" in content:
        return download(person, content["url"])[0].decode()
    file = content["file"]
    sealed, headers = download(person, file["url"])
    key, iv, digest = (
        urlsafe_b64decode(f"{one}==")
        for one in (file["key"]["k"], file["iv"], file["hashes"]["sha256"])
    )
    assert sha256(sealed).digest() == digest
    assert b"saga" not in sealed + headers.encode()
    return AES.new(key, AES.MODE_CTR, nonce=b"", initial_value=iv).decrypt(sealed).decode()


def exported(person, room, line):
    return person.hear(room, answering=person.say(room, line)).content


def test_the_file_is_encrypted_where_the_room_is_and_holds_no_secret(serve, alice, encrypted):
    relay, room = serve(encrypted=encrypted)
    long_notes = [f"note: {'Rain. ' * 300}"] * 50  # so that it takes several chunks
    relay.terminal("saga", "scene: The gate", *long_notes, "secret note: The butler did it.")
    content = exported(alice, room, "!export html")
    assert (content["msgtype"], content["body"]) == ("m.file", "saga.html")
    assert ("file" in content, "url" in content) == (encrypted, not encrypted)
    text = opened(alice, content)
    assert content["info"] == {"mimetype": "text/html", "size": len(text.encode())}
    assert "The gate" in text
    assert text.endswith("</html>\n")
    assert "butler" not in text


def test_its_options(serve, alice):
    relay, room = serve()
    relay.terminal("saga", "scene: Dawn", "scene: Noon", "roll d6 luck", "scene: Dusk")
    content = exported(alice, room, "!export Markdown scenes 2-9 story")
    assert content["body"] == "saga-story-scenes-2-3.md"
    text = opened(alice, content)
    assert [word in text for word in ("Dawn", "Noon", "luck", "Dusk")] == [False, True, False, True]
    assert "only in the terminal" in alice.play(room, "!export html secrets")
    assert "no such scene" in alice.play(room, "!export html scenes 7-9")
    assert "“pdf” is unclear" in alice.play(room, "!export pdf")


def test_one_that_is_too_large_says_what_to_do(serve, alice):
    relay, room = serve()
    relay.terminal("saga", *[f"note: {'Rain. ' * 300}"] * 120)
    assert "scenes 1-5" in alice.play(room, "!export html")


def test_a_slow_upload_holds_up_no_roll_and_outlasts_a_crash(serve, alice, proxy):
    relay, room = serve(url=proxy.url)
    held = proxy.add("media/v3/upload")
    asked = alice.say(room, "!export markdown")
    held.await_hits()
    assert "luck" in alice.play(room, "!roll d6 luck")
    relay.kill()
    held.lift()
    relay.start()
    assert "luck" in opened(alice, alice.hear(room, answering=asked).content)
    await_nothing_owed(relay)
    assert answers(alice, room, asked) == ["saga.md"]


def test_a_homeserver_that_refuses_it_is_reported(serve, alice, proxy):
    _, room = serve(url=proxy.url)
    proxy.add("media/v3/upload", 403, {"errcode": "M_FORBIDDEN"})
    assert "did not take it" in alice.play(room, "!export html")
