import re
import sys

import pytest

import talemill_repl.prompt  # noqa: F401 (with it come all the modules that have such patterns)
from talemill_core.text.patterns import Regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    faulty = Regex("(")
    with pytest.raises(re.error):
        faulty.search("")


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("search", ("a1 B2", 1)),
        ("match", ("a1 B2", 3)),
        ("fullmatch", ("a1 B2", 3)),
        ("findall", ("a1 B2",)),
        ("split", ("a1 B2 c3", 2)),
        ("sub", (r"\1", "a1 B2 c3", 2)),
        ("subn", (r"\1", "a1 B2")),
    ],
)
def test_it_answers_as_a_compiled_one_does(method, arguments):
    ours, theirs = (make(r"[a-z](\d)", re.IGNORECASE) for make in (Regex, re.compile))
    assert repr(getattr(ours, method)(*arguments)) == repr(getattr(theirs, method)(*arguments))


def test_every_pattern_compiles():
    """Importing its module does not show that."""
    modules = [module for name, module in sys.modules.items() if name.startswith("talemill_")]
    found = [one for module in modules for one in vars(module).values() if isinstance(one, Regex)]
    assert found
    assert all(one.compiled for one in found)
