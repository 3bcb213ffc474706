"""Reading a deed: who did what, to what, where, and whether it is grave."""

from msgspec.structs import replace

from talemill_core.kernel.claims import ACTION, EVENT, HABIT, QUOTED, TITLE, Deed
from talemill_core.retelling.acts import senses_of, suits
from talemill_core.retelling.clauses import (
    Sentence,
    after_adverbs,
    end_of_clause,
    end_of_phrase,
    expects_noun,
    find_verb,
    is_adverb,
)
from talemill_core.retelling.english import is_plural, pattern, words
from talemill_core.retelling.genres import party_of
from talemill_core.retelling.language import looks_english
from talemill_core.retelling.nouns import NAME, SITES, kinds_of, nouns, split_count
from talemill_core.retelling.past_tense import in_past_tense
from talemill_core.retelling.rewording import (
    from_headline,
    in_third_person,
    with_articles,
    with_clauses_joined,
    with_passive_mended,
    with_scene_set,
    without_chatter,
    without_perfect,
)
from talemill_core.retelling.sentence import (
    ARTICLES,
    Word,
    name_forms,
    split_words,
    text_of,
    word_at,
)
from talemill_core.retelling.setting import Setting
from talemill_core.retelling.verbs import is_past, past_of, third_person, verbs
from talemill_core.text.strings import tidy

_LONGEST_TITLE = 12
_LONGEST_READ = 120  # words


def read_deed(text: str, setting: Setting, *, boast: bool = False) -> Deed:
    """Never fails: what can't be read is quoted whole. A boast keeps its present tense."""
    plain = tidy(text)
    signs = ("grief",) if setting.tone == "wry" else ("grief", "loss")
    grave = any(pattern(sign).search(plain.lower()) for sign in signs)
    unread = Deed(text, QUOTED, grave=grave, boast=boast)
    names = (*setting.pcs, *setting.npcs, *setting.places)
    sentence = split_words(without_chatter(plain), names)
    if not 0 < len(sentence) <= _LONGEST_READ or plain.endswith("?") or not looks_english(sentence):
        return unread
    sentence = with_scene_set(with_passive_mended(from_headline(_uncapitalised(sentence))))
    start = _end_of_lead(sentence)
    verb = find_verb(sentence, start)
    if verb is None:
        return _read_title(unread, sentence, setting)
    return _read_sentence(unread, sentence, start, verb, setting)


def _uncapitalised(sentence: list[Word]) -> list[Word]:
    """The first word loses its capital, unless it seems to be a name."""
    if text_of(sentence).isupper():
        sentence = [word if word.is_name else word.spelled(word.key) for word in sentence]
    first, second = sentence[0], word_at(sentence, 1)
    if first.text[1:2].isupper():  # "ID'd"
        return sentence
    key = first.key.removesuffix("'s")
    closed = words("determiners", "prepositions", "pronouns", "openers", "denials", "subjects")
    common = key in nouns() or key in words("adjectives") or key in verbs().by_present
    named = second.is_proper and key in words("titles", "adjectives")
    named = named or (is_past(second.key) and not second.mark and key not in nouns())
    verbal = is_past(key) or key in verbs().by_gerund or is_adverb(first)
    if key in closed or verbal or split_count(f"{key} x")[0] or (common and not named):
        return [first.spelled(first.text[0].lower() + first.text[1:]), *sentence[1:]]
    return sentence


def _end_of_lead(sentence: Sentence) -> int:
    """Where the main clause starts, after a phrase that sets the scene."""
    if sentence[0].key not in words("openers"):
        keys = [word.key for word in sentence[:7]]  # "out of shot so we threw spoons"
        is_cause = "so" in keys and word_at(sentence, keys.index("so") + 1).key in ("we", "i")
        return keys.index("so") + 1 if is_cause and keys[0] in words("prepositions") else 0
    for index, word in enumerate(sentence[1:12], 1):
        subject = word.key in ("we", "i") or word.is_name
        subject = subject and find_verb(sentence, index) == after_adverbs(sentence, index + 1)
        if (subject and index > 1) or sentence[index - 1].mark == ",":
            return index
    return 1 if sentence[0].key in ("today", "tonight", "yesterday") else 0


def _read_title(unread: Deed, sentence: list[Word], setting: Setting) -> Deed:
    if sentence[0].key in ("that", "a", "an"):
        sentence = [sentence[0].spelled("the"), *sentence[1:]]
    comma = next((index for index, word in enumerate(sentence[:-1], 1) if word.mark == ","), 0)
    if comma > 1:
        before = [*sentence[: comma - 1], sentence[comma - 1].marked("")]
        read, remark = _read_title(unread, before, setting), _remark(sentence[comma:], setting)
        return replace(read, rest=remark) if read.form == TITLE else unread
    breaks = words("subordinators", "present_auxiliaries")
    if len(sentence) > _LONGEST_TITLE or sentence[0].key in words("prepositions", "denials"):
        return unread
    if any(word.mark or word.key in breaks or word.text in "-–—" for word in sentence):
        return unread
    if sentence[0].key == "rip":
        return unread
    if any(map(is_adverb, sentence[1:])) or (sentence[0].is_name and not sentence[0].owns):
        return unread
    if word_at(sentence, 1).key in ARTICLES:
        return unread  # the first word is a verb that is not listed
    if sentence[-1].key in words("particles") or sentence[-1].key in verbs().by_participle:
        return unread
    party = party_of(setting.genre)
    title = text_of(in_third_person(sentence, party, _speaker(setting), named=False))
    first = sentence[0]
    bare = not (expects_noun(first) or first.is_name or first.key in verbs().by_gerund)
    bare = bare or (first.key in words("adjectives") and not first.is_proper)
    place = _place_in(sentence, setting)
    return replace(unread, form=TITLE, object=f"the {title}" if bare else title, place=place)


def _remark(sentence: list[Word], setting: Setting) -> str:
    """What follows a title, as in "bar fight, two guards hurt" or "bar fight, the bell broke".

    Any other jotting is left out.
    """
    if any(word.mark for word in sentence[:-1]):
        return ""
    verb = find_verb(sentence)
    told = in_third_person(sentence, party_of(setting.genre), _speaker(setting), named=False)
    counted = split_count(text_of(sentence))[0] or sentence[0].key in ("no", "everyone", "nobody")
    # "Two guards hurt" can follow "with", and "nobody died" can't.
    if counted and verb in (None, len(sentence) - 1) and sentence[-1].key != "died":
        return f", with {text_of(told)}"
    if verb == 1 and sentence[0].key == "it":
        return f", which {text_of(told[1:])}"
    if verb and is_past(sentence[verb].key):
        return f", where {text_of(with_articles([Word('', ','), *told])[1:])}"
    return ""


def _speaker(setting: Setting) -> str:
    """Who "I" is."""
    return setting.pcs[0] if len(setting.pcs) == 1 else f"one of {party_of(setting.genre)}"


def _read_sentence(
    unread: Deed, sentence: list[Word], start: int, verb: int, setting: Setting
) -> Deed:
    act = verb
    while act > start and is_adverb(sentence[act - 1]):
        act -= 1
    doer, is_ours = _doer(sentence[start:act], setting, unread.boast)
    if word_at(sentence, verb + 1).key == "us" and doer not in name_forms(setting.pcs):
        is_ours = False  # "the captain gave us a ship"
    sentence = without_perfect(sentence, verb)
    form = ACTION if is_ours else EVENT
    if not is_past(key := sentence[verb].key):
        if unread.boast:
            form = HABIT
        elif verbs().by_present.get(key) in words("states_of_being"):
            form = EVENT  # "we are wanted" is still so, and is nothing that was done
        else:
            sentence = in_past_tense(sentence, verb)
    elif _is_jotted(sentence[start:], verb - start):
        return unread
    predicate = [word for word in sentence[act:verb] if word.key not in ("all", "both")]
    adverbs = len(predicate)
    predicate += [_agreeing(sentence[verb], doer), *sentence[verb + 1 :]]
    party, speaker = party_of(setting.genre), _speaker(setting)
    named = party in doer or doer.startswith(speaker) or (is_plural(doer) and is_ours)
    lead = in_third_person(sentence[:start], party, speaker, named=True)
    predicate = in_third_person(predicate, party, speaker, named, speaker_acts=doer == speaker)
    predicate = with_clauses_joined(with_articles(predicate))
    deed = replace(unread, form=form, doer=doer, lead=text_of(lead))
    return read_predicate(deed, predicate, adverbs, setting)


def _is_jotted(sentence: Sentence, verb: int) -> bool:
    """As in "3 goblins killed, 1 captured" and "camel promoted to cook, unanimous"."""
    subject, word = sentence[:verb], sentence[verb]
    if not subject or not any(one.mark for one in sentence[verb:-1]):
        return False
    if subject[0].key in words("determiners", "subjects") or subject[-1].key in words("callings"):
        return False
    has_object = not word.mark and word_at(sentence, verb + 1).key not in words("prepositions")
    is_passive = not has_object and verbs().by_past.get(word.key) not in words("intransitives")
    is_passive = is_passive or bool(word.mark and sentence[-1].key in verbs().by_participle)
    return is_passive and any(one.key in nouns() and not one.is_proper for one in subject)


def _agreeing(verb: Word, doer: str) -> Word:
    if is_plural(doer):
        return verb
    if not is_past(verb.key):
        return verb.spelled(third_person(verb.key))
    return verb.spelled({"were": "was", "weren't": "wasn't"}.get(verb.key, verb.key))


def _doer(subject: list[Word], setting: Setting, boast: bool) -> tuple[str, bool]:
    """The subject in the third person, and whether it is the party or some of it."""
    party, speaker = party_of(setting.genre), _speaker(setting)
    keys = " ".join(word.key or word.text for word in subject)
    if not subject:
        return (speaker if len(setting.pcs) == 1 else party), True
    if keys in ("i", "my character", "my pc"):
        return speaker, True
    if keys in words("subjects") or keys in words("groups"):
        return party, True
    if keys in ("he", "she"):
        return speaker, True
    first = subject[0]
    if first.key == "my" and len(setting.pcs) != 1:
        speaker = "the boaster" if boast else party
    if len(subject) == 1 and first.key.isalpha() and _is_unknown(first.key):
        first = first.spelled(first.text.capitalize())
    elif first.key in nouns() and not first.is_proper and not is_plural(keys):
        subject = [first := Word("the"), *subject]
    told = in_third_person([first, *subject[1:]], party, speaker, named=False)
    if first.key in ("me", "i") and word_at(subject, 1).key == "and":
        told = [*told[2:], told[1], told[0]]
    if told[-1].text.startswith("one of ") and len(told) > 2:
        told[-1] = Word("a friend")
    if any(word.owns for word in subject):
        return text_of(told), False
    pcs, others = name_forms(setting.pcs), name_forms((*setting.npcs, *setting.places))
    ours = any(word.text in pcs or word.key in ("us", "i", "me") for word in subject)
    calling = subject[-1].key in words("callings") and first.key in ("the", "our", "my")
    stranger = first.is_proper and not any(word.text in others for word in subject)
    return text_of(told), ours or calling or (stranger and kinds_of(first.text) == {NAME})


def _is_unknown(key: str) -> bool:
    return key not in nouns() and key not in words("pronouns", "denials") and not is_plural(key)


def read_predicate(deed: Deed, predicate: Sentence, verb: int, setting: Setting) -> Deed:
    """The deed, with its act and all that follows taken from these third-person words."""
    stop = end_of_clause(predicate, verb + 1)
    clause = [*predicate[: stop - 1], predicate[stop - 1].marked("")]
    rest = f"{predicate[stop - 1].mark} {text_of(predicate[stop:])}" if predicate[stop:] else ""
    cast = name_forms((*setting.pcs, *setting.npcs))
    kind, start = _kind_of(clause, verb, deed.form, cast)
    end = end_of_phrase(clause, start, stop)
    target = text_of(clause[start:end])
    if any(word.key in words("near_misses") for word in clause[:verb]):
        kind = "fail"
    return replace(
        deed,
        act=text_of(clause[:start]),
        object=target,
        count=split_count(target)[0],
        place=_place_in(clause[end:], setting),
        tail=text_of(clause[end:]),
        rest=rest,
        grave=deed.grave or (clause[verb].key == "lost" and target in cast),
        kind=kind,
    )


def _kind_of(clause: Sentence, verb: int, form: str, cast: list[str]) -> tuple[str, int]:
    """The kind of act, and where its object starts."""
    keys = [word.key for word in clause[verb:]]
    if form == HABIT:
        skipped = 1 if keys[0] == "can" and len(keys) > 1 else 0
        verb, keys = verb + skipped, [past_of(keys[skipped]), *keys[skipped + 1 :]]
    for sense in senses_of(keys):
        start = verb + len(sense.verb)
        end = end_of_phrase(clause, start, len(clause))
        target = text_of(clause[start:end])
        if suits(sense, target, text_of(clause[end:]), target in cast):
            return sense.kind, start
    particle = word_at(clause, verb + 1).key in ("up", "down", "off", "out", "away", "back")
    return "", verb + 1 + (particle and word_at(clause, verb + 2).key != "of")


def _place_in(tail: Sentence, setting: Setting) -> str:
    for index, word in enumerate(tail):
        if word.key in words("place_prepositions"):
            place = text_of(tail[index + 1 : end_of_phrase(tail, index + 1, len(tail))])
            kinds = (
                kinds_of(place) if place not in name_forms((*setting.pcs, *setting.npcs)) else ()
            )
            named = NAME in kinds and word.key in ("in", "at", "near")
            if place in setting.places or named or not SITES.isdisjoint(kinds):
                return place
    return ""
