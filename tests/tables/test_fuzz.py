from hypothesis import given, settings
from hypothesis import strategies as st

from talemill_core.tables.names import usable_name
from talemill_core.tables.readers.odds import understood
from tests.tables.reading import read

CELLS = [
    "1",
    "2",
    "3-6",
    "00",
    "10+",
    "2-Jan",
    "50%",
    "Rain",
    "d6",
    "2d6",
    "Weight",
    "max",
    "-",
    "",
]
CELLS += ["---", "# Sky", "- Fog", "1. Sun", '"', "[[d4]]", "sep=;"]
CELLS += ["5,6", "{a|b}", "^id", "Roll twice", "**Sky**", "Sky:"]
files = st.builds(
    lambda separator, lines: "\n".join(map(separator.join, lines)),
    st.sampled_from([",", "|", "\t", " ", "  "]),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5),
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(files, st.sampled_from(["a.txt", "a.md", "a.csv"]))
def test_any_file_is_refused_or_has_one_row_for_every_roll(text, file):
    for table in read(text, file):
        assert table.name == usable_name(table.name)
        for total in understood(table.dice)[1]:
            assert sum(row.low <= total <= row.high for row in table.rows) == 1
