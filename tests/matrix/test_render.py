"""Rows as HTML, and their size."""

import json
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from talemill_core.text.reply import Role, Span, bar, line, prose
from talemill_core.text.strings import printable
from talemill_relay import naming
from talemill_relay.matrix import render

costly_text = st.builds(
    str.__mul__, st.text('🐉&<" é\\a', min_size=1, max_size=3), st.integers(1, 3_000)
)
spans = st.builds(Span, st.text() | costly_text, st.sampled_from(Role))
lines = st.builds(tuple.__mul__, st.lists(spans, max_size=3).map(tuple), st.integers(1, 8))


class Reading(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@given(st.text() | st.text("<>&;/ab \"'"), st.sampled_from(Role))
def test_any_text_reads_back_as_itself(text, role):
    reading = Reading(render.html([(Span(text, role),)], ""))
    assert reading.text.replace("\xa0", " ") == printable(text).replace("\xa0", " ")
    assert reading.tags <= {"strong", "span", "code", "del"}


@settings(max_examples=40)
@given(st.lists(lines, min_size=1, max_size=4))
def test_a_page_and_a_row_more_is_one_event_even_encrypted(told):
    rows = [row for one in told for row in render.rows(one, "<&>")]
    page = rows[: render.page_length(rows, "<&>") + 1]
    assert len(list(render.parts(page, "<&>"))) == 1
    for part in render.parts(rows, "<&>"):
        size = len(json.dumps([render.body(part, "<&>"), render.html(part, "<&>")]))
        assert size * 4 / 3 < 65_536 - 8_000  # which leaves room for mentions and the envelope


def test_more_than_a_page_goes_whole_in_several_parts():
    rows = render.rows(line("&" * 20_000), "!")
    parts = list(render.parts(rows, "!"))
    assert len(parts) > 1
    assert [row for part in parts for row in part] == rows


def test_a_page_is_no_wall_of_text():
    assert render.page_length([line("a line")] * 100, "!") == 30
    assert render.page_length([line("word " * 200)] * 100, "!") == 4


def test_commands_indents_and_bars_keep_their_shape():
    assert render.html([prose("  Try `ask`")], "<") == "\xa0\xa0Try <code>&lt;ask</code>"
    full, empty = (render.html([bar("Yes, and", chance)], "!") for chance in (1, 0))
    assert full.startswith("<code>")
    assert full.index("%") == empty.index("%")


@given(st.text())
def test_a_label_is_short_typeable_and_new(title):
    first = naming.new_label(title, [])
    second = naming.new_label(title, [first])
    assert first != second
    assert len(second.encode()) <= 17
    assert second.split() == [second]
