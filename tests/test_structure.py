"""Rules of the code's layout that no linter holds."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from talemill_core.catalogue import EVENTS, GRAMMAR
from talemill_core.kernel.command import Command
from talemill_core.kernel.event import Event

PACKAGES = sorted(Path(__file__).parents[1].glob("*/talemill_*"))


@pytest.mark.parametrize("package", PACKAGES, ids=lambda path: path.name)
def test_no_type_name_means_two_things(package):
    trees = (ast.parse(path.read_text("utf-8")) for path in package.rglob("*.py"))
    names = Counter(
        one.name for tree in trees for one in tree.body if isinstance(one, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_no_module_imports_itself_by_any_path():
    """import-linter's contract compares siblings, and so misses a package's own `__init__`."""
    graph = grimp.build_graph(*(package.name for package in PACKAGES), cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_every_command_and_event_is_in_a_feature():
    modules = (module for name, module in sys.modules.items() if name.startswith("talemill_core"))
    defined = [value for module in list(modules) for value in vars(module).values()]
    assert {one for one in defined if isinstance(one, Command)} <= set(GRAMMAR.commands)
    events = {one for one in defined if isinstance(one, type) and issubclass(one, Event)}
    assert {one for one in events if one.__struct_config__.tag != one.__name__} == set(EVENTS)
