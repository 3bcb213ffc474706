from talemill_core.tables.importing import admit
from talemill_core.tables.options import parse_options
from talemill_core.tables.readers.files import read_file
from talemill_core.tables.report import ImportReport, ReadTable, Skipped
from talemill_core.text.errors import Refusal

WEATHER = ("d100", ["1–40 Rain", "41–99 Fog", "100 Sun"])


def report(text, file="weather.txt", options=""):
    """What an import into an empty library makes of one file."""
    try:
        found = list(read_file((file,), text, parse_options(options), lambda _: None))
    except Refusal as refusal:
        return ImportReport(skipped=[Skipped(file, str(refusal))])
    tables = [each for each in found if isinstance(each, ReadTable)]
    skipped = [each for each in found if isinstance(each, Skipped)]
    return admit(ImportReport(tables, skipped), {}, force=False)


def read(text, file="weather.txt", options=""):
    return [each.table for each in report(text, file, options).tables]


def summary(table):
    return table.dice, [f"{row.rolls} {row.text}" for row in table.rows]


def rows(text, file="weather.txt", options=""):
    (table,) = read(text, file, options)
    return summary(table)


def notes(text, file="weather.txt"):
    return " ".join(note for each in report(text, file).tables for note in each.notes)


def refusal(text, file="weather.txt"):
    found = report(text, file)
    assert not found.tables
    (skipped,) = found.skipped
    return f"{skipped.name}: {skipped.reason}"
