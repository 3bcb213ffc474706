"""How the charter and its open distortions are shown."""

from collections.abc import Iterator, Sequence

from talemill_core.features.rumors import (
    charter,
    checks,
    exploits,
    lineage,
    offers,
    patrons,
    retellings,
    spreading,
    visitor_events,
    visitors,
)
from talemill_core.features.rumors.check_events import RumorChecked
from talemill_core.features.rumors.exploits import quoted
from talemill_core.features.rumors.naming import complete_exploits, find_exploit
from talemill_core.features.rumors.retelling_events import Resuggested, Retold, RumorDropped
from talemill_core.kernel.event import Ref
from talemill_core.kernel.feature import Feature, Profile, Subjects, Summary
from talemill_core.kernel.game import Game, OpenRumor
from talemill_core.kernel.pages import Page
from talemill_core.text.reply import Line, Role, line, prose, roster
from talemill_core.text.strings import brief, counted, fold, listed, shorten

_RECAP_EXPLOITS = 2


def _summary(game: Game, now: int) -> Summary:
    lines = [_show_open(game, one) for one in game.open_rumors if one.scene == game.scene.number]
    if earlier := [one for one in game.open_rumors if one.scene != game.scene.number]:
        numbers = sorted({game.number_of(one.exploit) for one in earlier if one.exploit})
        of = f", of exploit {listed(map(str, numbers))}" if numbers else ""
        how = "`rumor accept` or `rumor drop`"
        lines.append(
            prose(f"Open from earlier scenes: {counted(len(earlier), 'distortion')}{of}. {how}")
        )
    lines += (waiting := _waiting(game))
    if held := game.charter:
        count = counted(len(held), "exploit")
        lines.insert(0, line(f"Charter: {count}, the latest ", quoted(held[-1].told)))
    toolbar = [counted(len(game.open_rumors), "open rumor")] if game.open_rumors else []
    toolbar += ["a visitor"] * bool(game.visitor)
    return Summary(
        lines, {"exploits": charter.charter_fields(game)}, pressing=waiting, toolbar=toolbar
    )


def _waiting(game: Game) -> list[Line]:
    if game.visitor is None:
        return []
    who, role = Role.NAME(game.visitor.visitor.name), game.visitor.visitor.role
    return [line("Waiting to see you: ", who, f" ({role})  ", Role.COMMAND("visitor"))]


def _show_open(game: Game, rumor: OpenRumor) -> Line:
    if rumor.exploit is None:
        return prose("Open: you control the narrative. `rumor retell NUMBER: …` or `rumor truth`")
    number = game.number_of(rumor.exploit)
    return line(
        f"Open: a {rumor.kind.name.lower()} distortion of exploit {number}, perhaps ",
        quoted(rumor.suggestions[-1]),
        *prose(f"  `rumor accept {number}` or `rumor retell {number}: …`"),
    )


def _recap(game: Game, pages: Sequence[Page]) -> Iterator[Line]:
    yield from _waiting(game)
    here = game.place.stories if game.place else {}
    for one in game.charter[-_RECAP_EXPLOITS:]:
        lead, told = (
            ("Said here: ", here[one.key].told) if one.key in here else ("They say: ", one.told)
        )
        yield line(lead, quoted(brief(told)))


def _dossier(game: Game, ref: Ref) -> Iterator[Line]:
    for number, one in enumerate(game.charter, 1):
        if ref.kind == "character" and ref.key in (one.giver, *one.involved):
            yield line(f"In exploit {number}: ", quoted(shorten(one.truth, 80)))
    if ref.kind == "exploit":
        told_in = [place.name for place in game.places.values() if ref.key in place.stories]
        yield from [roster("Told in", told_in)] * bool(told_in)


def _keys_by_wording(game: Game) -> dict[str, int]:
    return {text: key for key, one in game.exploits.items() for text in (one.truth, one.told)}


def _profile(game: Game, key: int) -> Profile:
    exploit = game.exploits[key]
    mentions = {fold(exploit.truth), fold(exploit.told)}
    return Profile(Ref("exploit", key), exploit.truth, charter.describe(game, exploit), mentions)


RUMORS = Feature(
    area="Reputation",
    commands=(
        charter.add,
        charter.boast,
        charter.giver,
        charter.involve,
        charter.edit,
        charter.correct,
        charter.retire,
        charter.bring_back,
        charter.show,
        checks.check,
        checks.odds,
        checks.gossip,
        retellings.retell,
        retellings.truth,
        offers.accept,
        offers.another,
        offers.drop,
        spreading.spread,
        patrons.hook,
        lineage.history,
        *visitors.COMMANDS,
    ),
    events=(
        exploits.ExploitAdded,
        exploits.ExploitEdited,
        exploits.ExploitLinked,
        exploits.ExploitRetired,
        exploits.ExploitReturned,
        RumorChecked,
        checks.Gossiped,
        Retold,
        Resuggested,
        RumorDropped,
        spreading.Spread,
        patrons.Summoned,
        visitor_events.VisitorCame,
        visitor_events.VisitorRedrawn,
        visitor_events.VisitorWelcomed,
        visitor_events.VisitorDropped,
        visitor_events.VisitorLapsed,
    ),
    summary=_summary,
    recap=_recap,
    recap_order=7,
    subjects=Subjects(
        ("exploit",),
        _keys_by_wording,
        _profile,
        complete_exploits,
        lambda game, number: find_exploit(game, number).key,
    ),
    dossier=_dossier,
    appendix=lineage.appendix,
)
