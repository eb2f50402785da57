"""A model in memory, and the two ways to turn it into points."""

from dataclasses import dataclass, field

import numpy as np

from .errors import InputError, warn
from .materials import Paint
from .points import GOLDEN, Floats, Formation, Ints, fit, hilbert_order, lengths, ranks
from .stroke import subdivide, trace

MOST_DEFAULT_PATH_POINTS = 20_000
_FEWEST_DEFAULT_PATH_POINTS = 2000
_WELD_CELLS = 1 << 19
_TOO_FEW_EDGES_TO_SIMPLIFY = 100
_MOST_SAMPLES = 2_000_000


@dataclass(frozen=True)
class Mesh:
    vertices: Floats
    corners: Ints  # the vertices of all faces, one face after another
    sizes: Ints  # the number of corners of each face
    lines: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    colors: Floats | None = None  # of the vertices
    paint: Paint | None = None  # in place of `colors`


def edge_stroke(mesh: Mesh, count: int | None, crease: float = 0) -> Formation:
    """One path along the edges. A mesh with more edges than the path can follow is simplified."""
    used = np.concatenate([mesh.corners, mesh.lines.ravel()])
    vertices, index = _weld(mesh.vertices, used)
    corners = index[mesh.corners]
    edges = np.stack([corners, corners[_following(mesh.sizes)]], axis=1)
    if crease and len(edges):
        edges = edges[_is_crease(vertices, edges, mesh.sizes, crease)]
    edges = _distinct(np.concatenate([edges, index[mesh.lines]]))
    if not len(edges):
        raise InputError("no edge is sharp enough; lower --crease" if crease else "no edge has length")
    if count is None:
        count = min(max(4 * len(edges), _FEWEST_DEFAULT_PATH_POINTS), MOST_DEFAULT_PATH_POINTS)
    room = max(count * 2 // 3, _TOO_FEW_EDGES_TO_SIMPLIFY)  # some edges are walked twice
    if len(edges) > max(count - 1, room):
        warn(f"{len(edges):,} edges do not fit {count:,} points, so the model was simplified")
        edges = _simplify(vertices, edges, room)
    route, jumps = trace(vertices, edges)
    return subdivide(Formation(vertices[route]), count, jumps)


def surface_cloud(mesh: Mesh, count: int) -> Formation:
    """Points spread by area: evenly among the triangles, and on a golden lattice within each."""
    vertices = fit(mesh.vertices)
    corners = mesh.corners
    if mesh.paint and mesh.paint.is_by_corner:
        vertices, corners = vertices[corners], np.arange(len(corners))
    triangles = _triangulate(vertices, corners, mesh.sizes)
    triangles = triangles[hilbert_order(sum(vertices[corner] for corner in triangles.T))]
    areas = lengths(_normals(vertices, triangles))
    running = np.cumsum(areas)
    if running[-1] == 0:
        raise InputError("the faces have no area; leave out --surface")

    def sample(count: int) -> Formation:
        """Give those of `count` points that are not on a clear part."""
        marks = (np.arange(count) + 0.5) / count * running[-1]
        chosen = np.searchsorted(running, marks)
        depth = np.sqrt(((running[chosen] - marks) / areas[chosen]).clip(0, 1))[:, None]
        side = (np.arange(count) * GOLDEN % 1)[:, None]
        a, b, c = triangles[chosen].T

        def blend(values: Floats) -> Floats:
            result: Floats = values[a] * (1 - depth) + (values[b] * (1 - side) + values[c] * side) * depth
            return result

        if mesh.paint is None:
            return Formation(blend(vertices), None if mesh.colors is None else blend(mesh.colors))

        def blend_inside(values: Floats) -> Floats:
            """On the very edge of a face, a texture would wrap round to its other side."""
            result: Floats = 0.9997 * blend(values) + 0.0001 * (values[a] + values[b] + values[c])
            return result

        with np.errstate(all="ignore"):
            colors, is_visible = mesh.paint.shade(a, blend_inside)
        return Formation(blend(vertices)[is_visible], colors[is_visible])

    tried, cloud = count, sample(count)
    while len(cloud.positions) < count and tried < max(_MOST_SAMPLES, 4 * count):
        tried = min(tried * count // max(len(cloud.positions), 1) + 1 + tried // 100, max(_MOST_SAMPLES, 4 * count))
        cloud = sample(tried)
    if not len(cloud.positions):
        raise InputError("nothing is left to show: every material is transparent")
    return cloud.as_cloud().picked(count)


def _cells(vertices: Floats, side: float) -> Ints:
    """Name the cell of each fitted vertex in a grid with `side` cells to a unit."""
    x, y, z = np.rint((vertices + 1) * side).astype(np.int64).T
    keys: Ints = x << 42 | y << 21 | z
    return keys


def _weld(vertices: Floats, used: Ints) -> tuple[Floats, Ints]:
    """Fit the vertices in use and merge those that coincide, as along seams and all over an STL."""
    kept = np.flatnonzero(np.bincount(used))
    fitted = fit(vertices[kept])
    _, first, merged = np.unique(_cells(fitted, _WELD_CELLS), True, True)
    index = np.zeros(len(vertices), np.int64)
    index[kept] = merged
    return fitted[first], index


def _keys(edges: Ints) -> Ints:
    keys: Ints = np.minimum(edges[:, 0], edges[:, 1]) << 32 | np.maximum(edges[:, 0], edges[:, 1])
    return keys


def _distinct(edges: Ints) -> Ints:
    keys = np.unique(_keys(edges[edges[:, 0] != edges[:, 1]]))
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)


def _simplify(vertices: Floats, edges: Ints, room: int) -> Ints:
    """Merge the vertices of each cell of a grid, coarser and coarser until the edges fit."""
    side, coarse = min(room / 2, _WELD_CELLS), edges
    while len(coarse) > room:
        cells = _cells(vertices, side)
        _, cell, members = np.unique(cells, return_inverse=True, return_counts=True)
        centres = np.stack([np.bincount(cell, column) / members for column in vertices.T], axis=1)
        by_distance = np.lexsort((lengths(vertices - centres[cell]), cell))
        merged = _distinct(by_distance[np.cumsum(members) - members][cell][edges])
        if not len(merged):  # every piece fell inside a cell
            return coarse[:: -(-len(coarse) // room)]
        coarse = merged
        side *= 0.95 * (room / len(coarse)) ** 0.5
    return coarse


def _following(sizes: Ints) -> Ints:
    """For each corner, the next one round its face."""
    following: Ints = np.arange(1, sizes.sum() + 1)
    following[np.cumsum(sizes) - 1] -= sizes
    return following


def _face_normals(vertices: Floats, edges: Ints, sizes: Ints) -> Floats:
    """Newell's normals, which hold for concave faces too."""
    turns = np.cross(vertices[edges[:, 0]], vertices[edges[:, 1]])
    normals: Floats = np.add.reduceat(turns, np.cumsum(sizes) - sizes)
    normals /= np.maximum(lengths(normals), 1e-300)[:, None]
    return normals


def _is_crease(vertices: Floats, edges: Ints, sizes: Ints, degrees: float) -> Ints:
    """Give the rows of the edges that are borders, or where faces meet at an angle."""
    normals = np.repeat(_face_normals(vertices, edges, sizes), sizes, axis=0)
    _, edge, faces = np.unique(_keys(edges), return_inverse=True, return_counts=True)
    # Faces that are wound alike cross their shared edge in opposite directions.
    signed = normals * np.sign(edges[:, :1] - edges[:, 1:])
    bend = lengths(np.stack([np.bincount(edge, column) for column in signed.T], axis=1))
    return np.flatnonzero(((faces != 2) | (bend >= 2 * np.sin(np.radians(degrees) / 2)))[edge])


def _normals(vertices: Floats, triangles: Ints) -> Floats:
    a, b, c = (vertices[corner] for corner in triangles.T)
    normals: Floats = np.cross(b - a, c - a)
    return normals


def _triangulate(vertices: Floats, corners: Ints, sizes: Ints) -> Ints:
    """Cut faces into fans, and clip ears off those where a fan would stick out."""
    if (sizes == 3).all():
        return corners.reshape(-1, 3)
    starts = np.cumsum(sizes) - sizes
    face = np.repeat(np.arange(len(sizes)), sizes - 2)
    second = starts[face] + ranks(sizes - 2) + 1
    fans: Ints = corners[np.stack([starts[face], second, second + 1], axis=1)]
    normals = _face_normals(vertices, np.stack([corners, corners[_following(sizes)]], 1), sizes)
    backwards = np.einsum("ij,ij->i", _normals(vertices, fans), normals[face]) < -1e-14
    for concave in np.unique(face[backwards]):
        ring = corners[starts[concave] : starts[concave] + sizes[concave]]
        first = starts[concave] - 2 * concave
        fans[first : first + len(ring) - 2] = _clip_ears(vertices, ring, normals[concave])
    return fans


def _clip_ears(vertices: Floats, ring: Ints, normal: Floats) -> list[Ints]:
    axis = int(np.abs(normal).argmax())
    x, y = vertices[ring, (axis + 1) % 3], vertices[ring, (axis + 2) % 3] * np.sign(normal[axis])

    def left_of(a: int, b: int) -> Floats:
        side: Floats = (x[b] - x[a]) * (y - y[a]) - (y[b] - y[a]) * (x - x[a])
        return side

    left, triangles, tries = list(range(len(ring))), [], 0
    while len(left) > 2:
        a, b, c = left[-1], left[0], left[1]
        inside = (left_of(a, b) > 0) & (left_of(b, c) > 0) & (left_of(c, a) >= -1e-14)
        # A face that crosses itself may have no ear; then any corner goes.
        if (left_of(a, b)[c] >= 0 and not inside[left[2:-1]].any()) or tries > len(left):
            triangles.append(ring[[a, b, c]])
            del left[0]
            tries = 0
        else:
            tries += 1
        left.append(left.pop(0))
    return triangles
