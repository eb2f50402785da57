"""Paths. The show puts as many drones on each segment, so segments should be equally long."""

import numpy as np

from .points import Floats, Formation, Ints, hilbert_order, lengths, ranks, share

_MOST_PIECES_FOR_GREEDY_TOUR = 3000


def resample_curve(curve: Floats, count: int) -> Floats:
    """Give `count` points at equal distances along a smooth curve."""
    travelled = np.concatenate([[0], np.cumsum(lengths(np.diff(curve, axis=0)))])
    marks = np.linspace(0, travelled[-1], count)
    return np.stack([np.interp(marks, travelled, column) for column in curve.T], axis=1)


def subdivide(path: Formation, count: int, jumps: Ints | None = None) -> Formation:
    """Give a path of `count` points that keeps every corner, if there are that many points.

    The segments listed in `jumps` are never cut, so that the fewest drones land on them.
    """
    weights = lengths(np.diff(path.positions, axis=0))
    if jumps is not None:
        weights[jumps] = 0
    if count > len(weights):
        cuts = _cuts(weights, count - 1)
        segment = np.append(np.repeat(np.arange(len(cuts)), cuts), len(cuts) - 1)
        along = np.append(ranks(cuts) / np.repeat(cuts, cuts), 1)
    else:
        travelled = np.cumsum(weights)
        marks = np.linspace(0, travelled[-1], count)
        segment = np.searchsorted(travelled, marks)
        along = 1 - (travelled[segment] - marks) / np.maximum(weights[segment], 1e-300)

    def blend(values: Floats) -> Floats:
        start = values[segment]
        result: Floats = start + (values[segment + 1] - start) * along.clip(0, 1)[:, None]
        return result

    colors = None if path.colors is None else blend(path.colors)
    return Formation(blend(path.positions), colors, is_path=True)


def _cuts(weights: Floats, total: int) -> Ints:
    """Share `total` by weight, with one at least for each."""
    low, high = 0.0, total / float(weights.sum())
    for _ in range(40):
        middle = (low + high) / 2
        if np.maximum(1, weights * middle).sum() < total:
            low = middle
        else:
            high = middle
    extra = np.maximum(0, weights * high - 1)
    return 1 + share(total - len(weights), extra if extra.any() else weights)


def trace(vertices: Floats, edges: Ints) -> tuple[Ints, Ints]:
    """Walk along every edge. Give the vertices visited, and which segments are jumps.

    Within a connected piece the pen never lifts: it goes over some edges twice instead.
    """
    graph = _Graph(len(vertices), edges, lengths(vertices[edges[:, 0]] - vertices[edges[:, 1]]))
    pieces = graph.make_even()
    centres = np.array([vertices[piece].mean(axis=0) for piece in pieces])
    route: list[int] = []
    jumps: list[int] = []
    for index in _tour(centres):
        doors = [vertex for vertex in pieces[index] if graph.is_odd[vertex]] or pieces[index]
        door = doors[0]
        if route:
            door = doors[int(lengths(vertices[doors] - vertices[route[-1]]).argmin())]
            jumps.append(len(route) - 1)
        route += graph.walk(door)
    return np.array(route, np.int64), np.array(jumps, np.int64)


def _tour(centres: Floats) -> list[int]:
    """Order the pieces so that the jumps between them are short."""
    if len(centres) > _MOST_PIECES_FOR_GREEDY_TOUR:
        return list(hilbert_order(centres))
    order = [int(lengths(centres - centres.mean(axis=0)).argmax())]
    visited = np.zeros(len(centres))
    while len(order) < len(centres):
        visited[order[-1]] = np.inf
        order.append(int((lengths(centres - centres[order[-1]]) + visited).argmin()))
    return order


class _Graph:
    """Edges, each with the number of times that it is still to be walked."""

    def __init__(self, vertex_count: int, edges: Ints, edge_lengths: Floats) -> None:
        self.ends: list[list[int]] = edges[np.argsort(edge_lengths, kind="stable")].tolist()
        self.passes = [1] * len(edges)
        self.touching: list[list[int]] = [[] for _ in range(vertex_count)]
        for edge, (a, b) in enumerate(self.ends):
            self.touching[a].append(edge)
            self.touching[b].append(edge)
        self.is_odd = [len(around) % 2 == 1 for around in self.touching]

    def across(self, edge: int, vertex: int) -> int:
        a, b = self.ends[edge]
        return a + b - vertex

    def make_even(self) -> list[list[int]]:
        """Double edges until every vertex has an even number; give the connected pieces."""
        odd = self.is_odd.copy()
        for edge, (a, b) in enumerate(self.ends):  # shortest first
            if odd[a] and odd[b]:
                self.passes[edge], odd[a], odd[b] = 2, False, False
        # The odd vertices that are left pair up along a spanning tree.
        pieces = []
        came_by: dict[int, int] = {}
        for root, around in enumerate(self.touching):
            if root in came_by or not around:
                continue
            piece, came_by[root] = [root], -1
            for vertex in piece:
                for edge in self.touching[vertex]:
                    if (other := self.across(edge, vertex)) not in came_by:
                        came_by[other] = edge
                        piece.append(other)
            for vertex in piece[:0:-1]:
                if odd[vertex]:
                    edge = came_by[vertex]
                    self.passes[edge] = 3 - self.passes[edge]
                    odd[self.across(edge, vertex)] ^= True
            pieces.append(piece)
        return pieces

    def walk(self, start: int) -> list[int]:
        """Use up the piece that holds `start`, by Hierholzer's method."""
        # The stroke need not close, which saves one chain of doubled edges.
        vertex = start
        while doubled := [edge for edge in self.touching[vertex] if self.passes[edge] == 2]:
            self.passes[doubled[0]] = 1
            vertex = self.across(doubled[0], vertex)
        route, stack = [], [start]
        while stack:
            around = self.touching[stack[-1]]
            while around and not self.passes[around[-1]]:
                around.pop()
            if around:
                self.passes[around[-1]] -= 1
                stack.append(self.across(around[-1], stack[-1]))
            else:
                route.append(stack.pop())
        return route[::-1]
