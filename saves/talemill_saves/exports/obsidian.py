"""The book as linked notes for Obsidian: one for each scene and each subject, and an index."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count, groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from talemill_core.catalogue import FEATURES
from talemill_core.kernel.event import EventKind, Ref
from talemill_core.kernel.feature import Profile
from talemill_core.text.reply import plain
from talemill_core.text.strings import fold, tidy
from talemill_saves.exports.book import Book, Passage, title_of
from talemill_saves.exports.chapters import chapters
from talemill_saves.exports.disk_list import DiskList, disk_lists
from talemill_saves.exports.markdown import passage_text
from talemill_saves.exports.markup import alive, escape, guarded, inert, inline

_UNFIT_FOR_A_NAME = re.compile(r"[^\w ,'’()!&+-]|_")
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")
_LONGEST_NAME = 50  # characters, so at most 200 bytes


class Note(NamedTuple):
    path: PurePosixPath  # within the folder
    pieces: Iterable[str]  # to be read before the next note is asked for


class _Subject(NamedTuple):
    kind: str
    title: str
    aliases: list[str]
    profile: Profile
    name: str  # the note's


def notes(book: Book) -> Iterator[Note]:
    taken: set[str] = set()
    index = _free_name(f"{book.title} index", taken)
    subjects = {one.profile.ref: one for one in _subjects(book, taken)}
    with disk_lists() as database:
        appearances = database.new(str)
        for scene, passages, _ in chapters(book):
            title = f"Scene {scene.number}: {title_of(scene)}".rstrip(": ") if scene else "Prologue"
            name = _free_name(title.replace(":", ""), taken)
            appearances.add(name)
            properties = {
                "type": "scene",
                "campaign": book.title,
                "scene": scene.number if scene else 0,
            }
            body = _scene(book, passages, subjects, partial(_appear, appearances, name))
            yield _note(
                "Scenes",
                name,
                properties | ({"chaos": scene.chaos} if scene else {}),
                title,
                body,
                index,
            )
        for ref, one in subjects.items():
            dossier = (told for feature in FEATURES for told in feature.dossier(book.game, ref))
            lines = (
                f"\n{guarded(inert(inline(told)))}\n" for told in chain(one.profile.lines, dossier)
            )
            properties = {"type": one.kind, "campaign": book.title, "aliases": one.aliases}
            body = chain(lines, _links("Scenes", appearances.read(str(ref))))
            yield _note(f"{one.kind.title()}s", one.name, properties, one.title, body, index)
        kinds = groupby(subjects.values(), key=lambda one: one.kind)
        lists = (_links(f"{kind.title()}s", [one.name for one in group]) for kind, group in kinds)
        body = chain(_links("Scenes", appearances.read()), chain.from_iterable(lists))
        yield _note("", index, {"type": "index", "campaign": book.title}, book.title, body, None)


def _appear(appearances: DiskList[str], scene: str, ref: Ref) -> None:
    appearances.add(scene, str(ref))


def _subjects(book: Book, taken: set[str]) -> Iterator[_Subject]:
    for kind in (feature.subjects for feature in FEATURES if feature.subjects):
        names: defaultdict[int, list[str]] = defaultdict(list)
        for name, key in kind.by_name(book.game).items():
            names[key].append(name)
        for key in sorted(names):
            profile = kind.profile(book.game, key)
            aliases = [
                name for name in names[key] if name != profile.title and len(name) <= _LONGEST_NAME
            ]
            yield _Subject(
                kind.words[0], profile.title, aliases, profile, _free_name(profile.title, taken)
            )


def _free_name(title: str, taken: set[str]) -> str:
    """One that is a plain file's name everywhere, needs no escape in a link, and is no other's."""
    stem = tidy(_UNFIT_FOR_A_NAME.sub(" ", unicodedata.normalize("NFC", title)))[
        :_LONGEST_NAME
    ].strip(" -")
    stem = f"{stem} note".strip() if not stem or _RESERVED.fullmatch(stem) else stem
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    name = next(one for one in names if one.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _note(
    folder: str,
    name: str,
    properties: Mapping[str, object],
    title: str,
    body: Iterable[str],
    index: str | None,
) -> Note:
    # JSON is YAML. Escapes keep a plugin that scans the raw file from finding anything to run.
    values = (
        re.sub(
            r"[<`]|\[(?=\[)",
            lambda odd: f"\\u{ord(odd[0]):04x}",
            json.dumps(one, ensure_ascii=False),
        )
        for one in properties.values()
    )
    front = "".join(f"{key}: {value}\n" for key, value in zip(properties, values, strict=True))
    head = f"---\n{front}---\n\n# {inert(escape(title))}\n"
    return Note(
        PurePosixPath(folder, f"{name}.md"),
        chain([head], body, [f"\n[[{index}]]\n"] if index else []),
    )


def _scene(
    book: Book,
    passages: Iterable[Passage],
    subjects: Mapping[Ref, _Subject],
    on_meeting: Callable[[Ref], None],
) -> Iterator[str]:
    by_word = {word: ref for ref, one in subjects.items() for word in one.profile.mentions}
    longest = min(4, max((word.count(" ") + 1 for word in by_word), default=1))
    met: dict[Ref, None] = {}
    for passage in passages:
        is_own = passage.kind.is_prose and not passage.is_from_chat
        yield from map(inert, passage_text(passage, book.story, alive if is_own else inline))
        if passage.kind is not EventKind.VOID:
            words = re.findall(r"[^\W_]+", fold(" ".join(map(plain, passage.lines))))
            runs = (
                " ".join(words[at : at + size])
                for at in range(len(words))
                for size in range(1, longest + 1)
            )
            touched = (
                ref for event in passage.events for ref in (*event.needs(), *event.creates())
            )
            met |= dict.fromkeys(
                ref for ref in chain(touched, map(by_word.get, runs)) if ref and ref in subjects
            )
    for ref in met:
        on_meeting(ref)
    yield from _links("In this scene", (subjects[ref].name for ref in met))


def _links(heading: str, names: Iterable[str]) -> Iterator[str]:
    for at, name in enumerate(names):
        yield f"\n## {heading}\n\n" * (not at) + f"- [[{name}]]\n"
