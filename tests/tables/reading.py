import pytest

from talemill_core.tables.readers.files import read_file
from talemill_core.text.errors import Refusal

WEATHER = ("d100", ["1–40 Rain", "41–99 Fog", "100 Sun"])


def read(text, file="weather.txt"):
    return read_file(file, text)


def summary(table):
    return table.dice, [f"{row.rolls} {row.text}" for row in table.rows]


def rows(text, file="weather.txt"):
    (table,) = read(text, file)
    return summary(table)


def refusal(text, file="weather.txt"):
    with pytest.raises(Refusal) as raised:
        read(text, file)
    return str(raised.value)
