"""The compiler's layers: each imports only those before it, and no modules import each other in a cycle."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name

import pytest
from front_support import ENVIRONMENT, ROOT

# The first is the package's own __init__.py.
LAYERS = ["", "files", "shell", "lang", "model", "check", "plan", "emit", "tools", "commands", "cli", "__main__"]


def read_sources():
    """The text of each module, by its dotted path. A package's ends in `.__init__`."""
    paths = (path.relative_to(ROOT / "codegen") for path in sorted((ROOT / "codegen/volery").rglob("*.py")))
    return {".".join(path.with_suffix("").parts): (ROOT / "codegen" / path).read_text("utf-8") for path in paths}


def import_graph(sources):
    """Imports inside functions count too."""
    graph = {path.removesuffix(".__init__"): set() for path in sources}
    for path, text in sources.items():
        imported = graph[path.removesuffix(".__init__")]
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), path.rpartition(".")[0])
                modules = (f"{origin}.{alias.name}" for alias in node.names)
                imported.update(module if module in graph else origin for module in modules)
        imported.intersection_update(graph)
    return graph


def faults(sources):
    graph = import_graph(sources)
    layers = {module: module.partition(".")[2].partition(".")[0] for module in graph}
    if strays := [f"{module} is in no layer" for module in graph if layers[module] not in LAYERS]:
        return strays
    found = [
        f"{module} may not import {other}"
        for module, imported in graph.items()
        for other in sorted(imported)
        if LAYERS.index(layers[other]) > LAYERS.index(layers[module])
    ]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append(f"a cycle: {' <- '.join(error.args[1])}")
    return found


def test_layers_import_only_those_before_them():
    assert faults(read_sources()) == []


@pytest.mark.parametrize(
    ("module", "planted", "expected"),
    [
        ("lang.lexer", "from .. import model", "volery.lang.lexer may not import volery.model"),
        ("model.__init__", "import volery.check.scope", "volery.model may not import volery.check.scope"),
        ("plan.steps", "def f():\n from ..emit.ctext import comment", "may not import volery.emit.ctext"),
        ("lang.lexer", "from .parser import parse", "a cycle: "),
        ("stray", "", "volery.stray is in no layer"),
    ],
)
def test_a_planted_fault_is_found(module, planted, expected):
    sources = read_sources()
    sources[f"volery.{module}"] = f"{sources.get(f'volery.{module}', '')}\n{planted}\n"
    assert any(expected in fault for fault in faults(sources))


def test_every_module_says_what_it_is():
    assert [module for module, text in read_sources().items() if not ast.get_docstring(ast.parse(text))] == []


@pytest.mark.parametrize(("command", "unwanted"), [("gen", "volery.tools"), ("check", "volery.plan")])
def test_a_command_loads_no_layer_that_it_does_not_need(command, unwanted):
    script = f"import sys, volery.cli, volery.commands.{command}; assert {unwanted!r} not in sys.modules"
    subprocess.run([sys.executable, "-c", script], env=ENVIRONMENT, check=True)
