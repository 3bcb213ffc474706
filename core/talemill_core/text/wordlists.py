"""The word lists that ship in `data/`. They are constants, read when first needed."""

from typing import TypeVar

import msgspec

Shape = TypeVar("Shape")


def load(name: str, shape: type[Shape]) -> Shape:
    from importlib.resources import files  # slow to import, and most commands need no list

    return msgspec.toml.decode(
        files("talemill_core").joinpath(f"data/{name}.toml").read_bytes(), type=shape
    )


def names_in(folder: str) -> frozenset[str]:
    from importlib.resources import files

    listed = files("talemill_core").joinpath(f"data/{folder}").iterdir()
    return frozenset(file.name.removesuffix(".toml") for file in listed)
