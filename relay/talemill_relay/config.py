"""What the relay's config may hold."""

from typing import Annotated

from msgspec import Meta, Struct

# The description completes "KEY must be …".
_Word = Annotated[str, Meta(pattern=r"^[^\s\x00-\x1f]+\Z", description="one word, in quotes")]
_File = Annotated[str, Meta(min_length=1, description="a file's path, in quotes")]
_Nick = Annotated[
    str,
    Meta(
        pattern=r"^[A-Za-z\[\]\\`_^{|}][A-Za-z0-9\[\]\\`_^{|}-]{0,29}\Z",
        description='a nick of up to 30 letters and digits, such as "talemill"',
    ),
]
_Channel = Annotated[str, Meta(pattern=r"^[#&][^\s,\x00-\x1f]{1,63}( [^\s,\x00-\x1f]+)?\Z")]
_MatrixUser = Annotated[
    str, Meta(pattern=r"^@[^:\s]+:\S+\Z", description='a full id, such as "@talemill:example.org"')
]
_MatrixRoom = Annotated[str, Meta(pattern=r"^(#[^:\s]+:\S+|!\S+)\Z")]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class IrcConfig(Section, frozen=True):
    name: Annotated[
        str, Meta(pattern=r"^\w[\w.-]{0,29}\Z", description='one short word, such as "home"')
    ]
    host: Annotated[
        str,
        Meta(
            pattern=r"^([\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)\Z",
            description='a host\'s name alone, such as "irc.example.org"; the port has its own key',
        ),
    ]
    nick: _Nick
    channels: Annotated[
        dict[_Channel, str], Meta(description='like { "#ravenhall" = "bird-of-wisdom" }')
    ]
    port: Annotated[int, Meta(ge=0, le=65_535, description="a number such as 6697")] = 0
    tls: Annotated[bool, Meta(description="true or false")] = True
    ca_file: _File = ""
    cert_file: _File = ""
    sasl_user: _Word = ""
    sasl_password_file: _File = ""
    server_password_file: _File = ""
    organiser_password_file: _File = ""
    send_interval: Annotated[float, Meta(ge=0, le=60, description="seconds, from 0 to 60")] = 1.0
    keepalive: Annotated[float, Meta(ge=1, le=3_600, description="seconds, from 1 to 3600")] = 30.0
    organisers: Annotated[tuple[_Word, ...], Meta(description='accounts, like ["alice"]')] = ()


class MatrixConfig(Section, frozen=True):
    homeserver: Annotated[
        str,
        Meta(
            pattern=r"^(https?://[^\s/]+\S*|([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?)\Z",
            description='a name such as "example.org", or an address such as "https://example.org"',
        ),
    ]
    user: _MatrixUser
    password_file: _File
    invite_from: Annotated[
        tuple[_MatrixUser, ...], Meta(description='full ids, like ["@alice:example.org"]')
    ] = ()
    rooms: Annotated[
        dict[_MatrixRoom, str],
        Meta(description='like { "#ravenhall:example.org" = "bird-of-wisdom" }'),
    ] = {}


class Config(Section, frozen=True):
    prefix: Annotated[
        str, Meta(pattern=r"^[^\s`\x00-\x1f]{1,8}\Z", description='a few characters, such as "!"')
    ] = "!"
    commands_per_minute: Annotated[int, Meta(ge=0, description="a whole number; 0 is no limit")] = (
        30
    )
    publish_dir: Annotated[
        str, Meta(pattern=r"^[^\x00-\x1f]+\Z", description="a folder's path, in quotes")
    ] = ""
    publish_url: Annotated[
        str,
        Meta(
            pattern=r"^https?://[^\s/?#\x00-\x1f][^\s?#\x00-\x1f]{0,200}\Z",
            description='the address of that folder, such as "https://example.org/tales"',
        ),
    ] = ""
    irc: Annotated[tuple[IrcConfig, ...], Meta(description="sections headed [[irc]]")] = ()
    matrix: Annotated[MatrixConfig | None, Meta(description="one section, headed [matrix]")] = None
