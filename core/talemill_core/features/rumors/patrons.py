"""Someone important hears a story, and wants what it promises."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec.structs import replace

from talemill_core.features.cast.events import CharacterAdded
from talemill_core.features.cast.names import cast_by_name
from talemill_core.features.rumors.exploits import ExploitEvent, quoted
from talemill_core.features.rumors.naming import EXPLOIT
from talemill_core.features.rumors.tellers import Gossip, lies_in
from talemill_core.features.threads.events import ThreadAdded
from talemill_core.kernel.command import Command
from talemill_core.kernel.context import Context
from talemill_core.kernel.event import Entry, Ref, Tip
from talemill_core.kernel.game import Exploit, Game, Patronage, Side, Story, next_key, require
from talemill_core.text.errors import Refusal
from talemill_core.text.lonelog import Notation, consequences
from talemill_core.text.parsing import distinct
from talemill_core.text.reply import Line, Role, line

if TYPE_CHECKING:
    from talemill_core.retelling.patrons import Patron

_OFFERS_REMEMBERED = 16
_TIP = Tip(
    "patron", "The catch and the way out are for the GM. For a different patron: `rumor another`"
)


class Summoned(ExploitEvent, frozen=True, tag="patron"):
    """A patron's demand, with the NPC and the thread that come of it."""

    gossip_fields = ("told", "demand", "stake", "thread", "lie", "catch", "way_out")

    told: str
    truth: str
    patron: CharacterAdded
    demand: str
    stake: str
    thread: ThreadAdded
    lie: str | None = None
    catch: str = ""
    way_out: str = ""
    is_known: bool = False  # the patron was in the cast already
    replaces: int = 0  # the entry whose patron and thread give way to these

    def creates(self) -> list[Ref]:
        made = self.thread.creates() + ([] if self.is_known else self.patron.creates())
        return [*made, Ref("patron", self.thread.key)]

    def needs(self) -> list[Ref]:
        patron = self.patron.creates() if self.is_known else self.patron.needs()
        earlier = [Ref("patron", self.thread.key)] if self.replaces else []
        return super().needs() + patron + self.thread.needs() + earlier

    def apply(self, game: Game, entry: Entry) -> Game:
        offered: tuple[str, ...] = ()
        if self.replaces and (old := game.patron) and old.entry == self.replaces:
            offered = old.offered[-_OFFERS_REMEMBERED:]
            game = game.but(cast=game.cast.without(old.character))
        if self.is_known:
            require(game.cast, self.patron.key)
        else:
            game = self.patron.apply(game, entry)
        character = None if self.is_known else self.patron.key
        offered += (self.patron.name, self.demand)
        patron = Patronage(entry.id, self.key, character, self.thread.key, offered)
        return self.thread.apply(game, entry).but(patron=patron)

    def tell(self) -> list[Line]:
        truth = quoted(self.truth) if self.truth != self.told else "just as they heard it."
        catch = line("The truth: ", truth)
        if self.catch:
            catch = line(
                Role.FAINT("The catch: "), self.catch, Role.FAINT("  A way out: "), self.way_out
            )
        newcomer = () if self.is_known else line(". New NPC: ", Role.NAME(self.patron.name))
        instead = f" (in place of #{self.replaces})" if self.replaces else ""
        return [*self.story(), catch, line(*self.thread.tell()[0], *newcomer, Role.FAINT(instead))]

    def story(self) -> list[Line]:
        title = f", {', '.join(self.patron.qualities)}," if self.patron.qualities else ""
        return [
            line(Role.NAME(self.patron.name), title, " has heard: ", quoted(self.told)),
            line(Role.ANSWER(self.demand), f" {self.stake}"),
        ]

    def tips(self, game: Game) -> list[Tip]:
        return [_TIP] if self.catch else []

    def lonelog(self) -> list[Notation]:
        return [*consequences(self.tell()[:3]), *self.patron.lonelog(), *self.thread.lonelog()]

    def lonelog_story(self) -> list[Notation]:
        return [*consequences(self.story()), *self.patron.lonelog(), *self.thread.lonelog()]

    def fields(self) -> dict[str, object]:
        return {
            "patron": self.patron.name,
            "demand": self.demand,
            "stake": self.stake,
            "thread": self.thread.name,
            "truth": self.truth,
            "lie": self.lie,
            "catch": self.catch,
            "way_out": self.way_out,
        }


@Command(
    "rumor hook",
    (EXPLOIT,),
    "Have someone important hear the story as now told, and want what it promises",
    ("rumor hook 1",),
    detail="It opens a thread for the job, and adds the patron as an NPC. `rumor another` then "
    "swaps both for new ones.",
)
def hook(context: Context, exploit: Exploit) -> Summoned:
    return _summoned(context, exploit, None)


def swap(context: Context, old: Patronage) -> Summoned:
    theirs = [Ref("thread", old.thread), Ref("character", old.character)]
    steps = [step for step in context.ledger.steps if step.entry.id >= old.entry]
    later = (event for step in steps[1:] if step.stands for event in step.entry.events)
    exploit = context.game.exploits[old.exploit]
    is_recent = steps and steps[0].entry.id == old.entry and not exploit.retired
    if not is_recent or any(event.touches(ref) for event in later for ref in theirs):
        raise Refusal("That patron is part of the story by now. `rumor hook` brings a second.")
    return _summoned(context, exploit, old)


def _summoned(context: Context, exploit: Exploit, old: Patronage | None) -> Summoned:
    game = context.game
    story = exploit.story
    if story.told == exploit.truth:  # a lie told anywhere makes a better patron, and here best
        places = [*filter(None, [game.place]), *game.places.values()]
        local = (place.stories[exploit.key] for place in places if exploit.key in place.stories)
        story = next((one for one in local if one.told != exploit.truth), story)
    patron = patron_for(context, exploit, story, old.offered if old else ())
    cast = {key: one.name for key, one in game.cast.items() if not old or key != old.character}
    threads = [one.name for key, one in game.threads.items() if not old or key != old.thread]
    if patron.is_known:
        character = CharacterAdded(cast_by_name(game)[patron.name].key, patron.name, Side.NPC)
    else:
        key = (old and old.character) or next_key(game.cast)
        character = CharacterAdded(
            key, distinct(patron.name, cast.values()), Side.NPC, (patron.title,)
        )
    return Summoned(
        exploit.key,
        game.number_of(exploit.key),
        story.told,
        exploit.truth,
        character,
        patron.demand,
        patron.stake,
        ThreadAdded(
            old.thread if old else next_key(game.threads), distinct(patron.thread, threads)
        ),
        patron.lie,
        patron.catch,
        patron.way_out,
        patron.is_known,
        old.entry if old else 0,
    )


def patron_for(
    context: Context, exploit: Exploit, story: Story, avoid: Collection[str]
) -> "Patron":
    from talemill_core.retelling.patrons import draw_patron  # large, and not needed to start

    gossip = Gossip(context, exploit)
    claim = gossip.claim_of(story)
    patron = draw_patron(claim, gossip.setting, context.dice, avoid=avoid)
    if claim.deed.truth == exploit.truth:
        return patron
    # The library took a retelling for the deed, so it does not know what is true.
    catch = f"None of it happened so. The truth is only this: “{exploit.truth}”"
    return replace(patron, catch=catch, lie=patron.lie or lies_in(story, exploit)[0])
