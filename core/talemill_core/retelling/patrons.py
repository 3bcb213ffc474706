"""Someone important hears the story, believes it, and has a job to match."""

from functools import cache
from random import Random

from msgspec import Struct

from talemill_core.retelling import slots
from talemill_core.retelling.feats import Tone
from talemill_core.retelling.genres import ANY, fillers, genre_of, genre_that_offers
from talemill_core.retelling.names import Names
from talemill_core.retelling.noun_phrases import read_noun_phrase
from talemill_core.retelling.nouns import kinds
from talemill_core.retelling.tales import Tale, read_tale
from talemill_core.retelling.tokens import Tokens
from talemill_core.retelling.twists import Heard, Spin, take_apart
from talemill_core.retelling.wording import as_gossip
from talemill_core.text import fold, shorten, tidy
from talemill_core.wordlists import load

_LONGEST_THREAD = 99


class Patron(Struct, frozen=True):
    name: str
    title: str
    demand: str
    stake: str
    thread: str


class Offers(Struct, frozen=True, forbid_unknown_fields=True):
    stakes: dict[str, list[str]]
    jobs: dict[str, list[tuple[str, str]]]


@cache
def offers() -> Offers:
    return load("retelling/patrons", Offers)


def draw_patron(told: str, names: Names, dice: Random) -> Patron:
    heard = take_apart(tidy(told), "", names)
    tale = read_tale(as_gossip(heard.story, names, "the party"), names)
    genre = genre_of(tale.text)
    if genre == ANY:
        genre = genre_that_offers(heard.values.values())
    title = dice.choice(fillers(genre, "title"))
    # With the title counted as part of the story, no job is aimed at the patron.
    choices = slots.world_choices(genre, names, f"{told} {title}") | slots.tale_choices(tale, genre)
    choices["name"] = [name := _new_name(genre, names, dice)]
    choices["affair"] = [_affair(tale, names)]
    choices["claimant"] = [heard.values["rival"]] if "rival" in heard.values else []
    topics, terms = _appeal(heard, tale)
    job, thread = dice.choice(_jobs(topics, choices))
    stake = dice.choice([s for s in offers().stakes[terms] if slots.can_fill(s, choices)])
    values = slots.draw(choices, dice, job, thread, stake)
    return Patron(
        name=name,
        title=title,
        demand=slots.fill(job, values),
        stake=slots.fill(stake, values),
        thread=shorten(slots.fill(thread, values), _LONGEST_THREAD),
    )


def _affair(tale: Tale, names: Names) -> str:
    """What to call the story: by its object, or else by the first thing that it mentions."""
    tokens = Tokens(tale.text, names)
    after_subject = tale.deed.start if tale.deed else 0
    mentioned = (
        phrase
        for at in range(len(tokens))
        if tokens[at].word in ("the", "a", "an") and tokens[at].start >= after_subject
        if (phrase := read_noun_phrase(tokens, at)) and phrase.noun
        if phrase.can_be_recalled(verb_is_known=False)
    )
    thing = tale.thing or next(mentioned, None)
    return f"the business with {thing.recalled}" if thing else "that episode"


def _appeal(heard: Heard, tale: Tale) -> tuple[list[str], str]:
    """What draws a patron to the story as now told, most particular first, and on what terms."""
    spin = heard.twist.spin if heard.twist else Spin.NEUTRAL
    if spin is Spin.USURPED:
        return ["usurped"], "chance"
    if tale.is_quoted:
        return ["quoted"], "reward"
    if tale.tone is Tone.CRIME:
        return [*tale.feat_topics, "crime"], "reward" if spin is Spin.PRAISE else "blackmail"
    if spin is Spin.ACCUSATION:
        return ["accused"], "blackmail"
    if tale.tone is Tone.BLUNDER:
        return [*tale.feat_topics, "blunder"], "reward"
    if spin is Spin.SCORN and tale.tone is Tone.TRIUMPH:
        return ["doubted"], "chance"
    topics = [*tale.feat_topics]
    if tale.thing and " but " not in tale.text:
        topics += [deed.feat_name for deed in tale.clauses if deed and deed.target is tale.thing]
    if heard.twist:
        topics.append(heard.twist.slant)
    if tale.tone is not Tone.UNKNOWN:
        topics.append(tale.tone)
    if tale.thing:
        topics += [kinds()[kind].topic for kind in tale.thing.kinds]
    return topics, "reward"


def _jobs(topics: list[str], choices: slots.Choices) -> list[tuple[str, str]]:
    """The jobs of the first topic that has any."""
    by_topic = (
        [job for job in offers().jobs.get(topic, ()) if slots.can_fill("".join(job), choices)]
        for topic in (*topics, "unknown")
    )
    return next(filter(None, by_topic))


def _new_name(genre: str, names: Names, dice: Random) -> str:
    taken = {fold(name) for name in names.pcs + names.npcs}
    in_use = {word for name in taken for word in name.split()}
    firsts = fillers(genre, "first")
    first = dice.choice([name for name in firsts if fold(name) not in in_use] or firsts)
    name = f"{first} {dice.choice(fillers(genre, 'last'))}"
    while fold(name) in taken:
        name = f"{dice.choice(firsts)} {name}"
    return name
