"""Prints deeds, their tellings and their hooks as a player would see them, for judging.

    python -m tests.retelling.sample FILE [SEED]

FILE holds a JSON list of {"deed", "genre", "tone", "pcs", "npcs", "places", "boast"}, of which only
"deed" is needed. Deeds with the same genre and player characters share a campaign.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from talemill_core.kernel.claims import Claim, Deed
from talemill_core.kernel.gossip import Gossiper
from talemill_core.retelling.corrections import describe_deed
from talemill_core.retelling.gossipers import roll_gossiper
from talemill_core.retelling.patrons import draw_patron
from talemill_core.retelling.reading import read_deed
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.tellings import Retelling, retell


class Case(msgspec.Struct, frozen=True):
    """A deed and its campaign."""

    deed: str
    genre: str = "any"
    tone: str = "wry"
    pcs: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    boast: bool = False


def load_cases(path: Path) -> list[tuple[Deed, Setting]]:
    cases = msgspec.json.decode(path.read_bytes(), type=list[Case])
    settings = [Setting(c.genre, c.tone, c.pcs, c.npcs, c.places) for c in cases]
    read = [(read_deed(c.deed, s, boast=c.boast), s) for c, s in zip(cases, settings, strict=True)]

    def with_others(setting: Setting) -> Setting:
        shared = (deed for deed, s in read if (s.genre, s.pcs) == (setting.genre, setting.pcs))
        return replace(setting, other_deeds=tuple(shared))

    return [(deed, with_others(setting)) for deed, setting in read]


def spread(
    deed: Deed,
    setting: Setting,
    dice: Random,
    mouths: int = 3,
    nameless: bool = False,
) -> list[tuple[Gossiper, Retelling]]:
    claim, chain = Claim(deed), list[tuple[Gossiper, Retelling]]()
    for mouth in range(1, mouths + 1):
        gossiper = roll_gossiper(dice, genre=setting.genre)
        heard = [retelling.told for _, retelling in chain]
        retelling = retell(
            claim, gossiper, setting, dice, last=mouth == mouths, nameless=nameless, avoid=heard
        )
        chain.append((gossiper, retelling))
        claim = retelling.claim
    return chain


def report(cases: Sequence[tuple[Deed, Setting]], seed: int) -> Iterator[str]:
    campaigns: dict[tuple[str, ...], set[str]] = {}
    for number, (deed, setting) in enumerate(cases, 1):
        in_use = campaigns.setdefault((setting.genre, *setting.pcs), set())
        dice = Random(f"{seed} {number}")
        yield f"{number}. {deed.truth}  [{setting.genre}, {setting.tone}]"
        yield f"   Read as: {describe_deed(deed)}"
        chain = spread(deed, replace(setting, plots_in_use=frozenset(in_use)), dice)
        in_use.add(chain[-1][1].claim.lies[0].key)
        for gossiper, one in chain:
            yield f"   {gossiper.who}, {gossiper.why}: “{one.told}” (changed: {one.changed})"
        patron = draw_patron(chain[-1][1].claim, setting, dice)
        who = f"{patron.name}, {patron.title}," if patron.title else patron.name
        yield f"   {who} has heard it. {patron.demand} {patron.stake}"
        yield f"   The catch: {patron.catch} A way out: {patron.way_out}"
        yield f"   New thread: {patron.thread}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Print tellings and hooks for a list of deeds.")
    parser.add_argument("file", type=Path)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    print(*report(load_cases(arguments.file), arguments.seed), sep="\n")


if __name__ == "__main__":
    main()
