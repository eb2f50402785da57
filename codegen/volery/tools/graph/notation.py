"""Spells a graph in Mermaid and in DOT. Labels hold only a schema's names and our own words, so none needs escaping."""

from __future__ import annotations

from collections.abc import Iterator

from .build import Graph, Group, Node, Shape

_MERMAID_SHAPES = {Shape.STEP: "[%s]", Shape.DATA: "([%s])", Shape.FLUSH: "{{%s}}"}
_DOT_SHAPES = {
    Shape.STEP: 'fillcolor="#e8eefc"',
    Shape.DATA: 'style="filled,rounded", fillcolor="#fdf3d8"',
    Shape.FLUSH: 'style="dashed"',
}


def _label(lines: list[str], line_break: str) -> str:
    return f'"{line_break.join(lines)}"'


def _mermaid_items(items: list[Node | Group], margin: str) -> Iterator[str]:
    for item in items:
        if isinstance(item, Node):
            yield margin + item.id + _MERMAID_SHAPES[item.shape] % _label(item.lines, "<br>")
        else:
            yield f'{margin}subgraph {item.id}["{item.title}"]'
            yield from _mermaid_items(item.items, margin + "  ")
            yield f"{margin}end"


def mermaid(graph: Graph) -> Iterator[str]:
    yield f"flowchart {'LR' if graph.sideways else 'TB'}"
    yield from _mermaid_items(graph.items, "  ")
    for edge in graph.edges:
        label = f"|{_label(edge.lines, '<br>')}|" if edge.lines else ""
        yield f"  {edge.source} -->{label} {edge.target}"


def _dot_label(lines: list[str]) -> str:
    return "label=" + _label([*lines, ""] if len(lines) > 1 else lines, r"\l")


def _dot_items(items: list[Node | Group], margin: str) -> Iterator[str]:
    for item in items:
        if isinstance(item, Node):
            yield f"{margin}{item.id} [{_dot_label(item.lines)}, {_DOT_SHAPES[item.shape]}];"
        else:
            yield f"{margin}subgraph cluster_{item.id} {{"
            yield f'{margin}  label="{item.title}";'
            yield from _dot_items(item.items, margin + "  ")
            yield f"{margin}}}"


def dot(graph: Graph) -> Iterator[str]:
    yield f'digraph "{graph.name}" {{'
    yield f'  graph [rankdir={"LR" if graph.sideways else "TB"}, fontname="sans-serif", labeljust=l, color=gray];'
    yield '  node [shape=box, style=filled, fontname="sans-serif", fontsize=12];'
    yield '  edge [fontname="sans-serif", fontsize=11];'
    yield from _dot_items(graph.items, "  ")
    for edge in graph.edges:
        label = f" [{_dot_label([f' {line}' for line in edge.lines])}]" if edge.lines else ""
        yield f"  {edge.source} -> {edge.target}{label};"
    yield "}"
