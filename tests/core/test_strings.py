import re
import sys

from talemill_core.text import strings


def test_the_quick_way_of_folding_agrees_with_the_full_one(monkeypatch):
    marks = [mark for mark in map(chr, range(sys.maxunicode)) if not strings._FOREIGN.search(mark)]
    texts = [f"Yes → {mark}A" for mark in marks]
    quickly = list(map(strings.fold, texts))
    monkeypatch.setattr(strings, "_FOREIGN", re.compile(""))
    assert quickly == list(map(strings.fold, texts))
